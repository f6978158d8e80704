//! Runs contestants under criterion, and then in turns for their ratios.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use trackspace_scenarios::internal::median::median_ns_per_car;

const ROUNDS: usize = 15;

/// A named way to do some work.
pub struct Contestant<'a> {
    name: String,
    items: usize,
    /// Does the work several times, checks it, and gives the time of each.
    pass: Box<dyn FnMut() -> Vec<Duration> + 'a>,
    /// The median nanoseconds per item in each round.
    rounds: Vec<f64>,
}

impl<'a> Contestant<'a> {
    pub fn new(name: &str, items: usize, pass: impl FnMut() -> Vec<Duration> + 'a) -> Self {
        Self { name: name.to_owned(), items, pass: Box::new(pass), rounds: Vec::new() }
    }

    /// Makes each pass of this many, so that a short one outlasts the slow start of idle vector units.
    #[allow(dead_code, reason = "most benchmarks have no short pass")]
    pub fn repeated(self, passes: usize) -> Self {
        let mut pass = self.pass;
        Self { pass: Box::new(move || (0..passes).flat_map(|_| pass()).collect()), ..self }
    }
}

#[derive(Default)]
pub struct Contest<'a> {
    contestants: Vec<Contestant<'a>>,
    ratios: Vec<[String; 2]>,
}

impl<'a> Contest<'a> {
    pub fn add(&mut self, contestant: Contestant<'a>) {
        self.contestants.push(contestant);
    }

    /// Asks for the cost of one contestant divided by that of another.
    pub fn ratio(&mut self, numerator: &str, denominator: &str) {
        self.ratios.push([numerator.to_owned(), denominator.to_owned()]);
    }

    /// `item` is what the costs are per. A word on the command line keeps only what has it in its name, and the
    /// other sides of those ratios.
    pub fn run(mut self, name: &str, item: &str) {
        let second = Duration::from_secs(1);
        let mut criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(second / 4)
            .measurement_time(second)
            .configure_from_args();
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        for Contestant { name, items, pass, .. } in &mut self.contestants {
            let mut times = std::iter::repeat_with(pass).flatten();
            group.throughput(Throughput::Elements(*items as u64));
            group.bench_function(name.as_str(), |bencher| {
                bencher.iter_custom(|count| times.by_ref().take(count as usize).sum())
            });
        }
        group.finish();
        criterion.final_summary();
        let given = |flag: &str| std::env::args().any(|argument| argument == flag);
        if given("--bench") && !given("--test") && !given("--list") {
            self.take_turns(item);
        }
    }

    fn take_turns(&mut self, item: &str) {
        let word = std::env::args().nth(1).filter(|word| !word.starts_with('-')).unwrap_or_default();
        self.ratios.retain(|names| names.iter().any(|name| name.contains(&word)));
        self.contestants
            .retain(|one| one.name.contains(&word) || self.ratios.as_flattened().contains(&one.name));
        for _ in 0..ROUNDS {
            for Contestant { items, pass, rounds, .. } in &mut self.contestants {
                rounds.push(median_ns_per_car(&mut pass(), *items));
            }
        }
        println!("\n{:<60} {:>9}   range over {ROUNDS} rounds", format!("ns per {item}"), "median");
        self.contestants
            .iter()
            .for_each(|contestant| print_spread(&contestant.name, contestant.rounds.clone()));
        println!("\nratio of costs");
        for names in &self.ratios {
            let [above, below] = names
                .each_ref()
                .map(|name| &self.contestants.iter().find(|one| one.name == *name).unwrap().rounds);
            print_spread(
                &names.join(" / "),
                above.iter().zip(below).map(|(above, below)| above / below).collect(),
            );
        }
    }
}

fn print_spread(name: &str, mut values: Vec<f64>) {
    values.sort_by(f64::total_cmp);
    println!(
        "{name:<60} {:>9.2}   {:.2} to {:.2}",
        values[values.len() / 2],
        values[0],
        values[values.len() - 1]
    );
}
