//! The stress benchmark.
#![allow(missing_docs, reason = "shared only with this project's own benchmarks and tests")]

pub mod collisions;
pub mod scenarios;
pub mod workload;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use serde::Serialize;
use trackspace::Engine;

use crate::failure::{Failure, Outcome};
use crate::input::progress_bar;
use crate::options::{EngineOptions, positive};
use crate::output::{print_json, print_table};
use scenarios::Scenario;
use workload::{STANDARD_CARS, STANDARD_LENGTH, TICK, Workload};

/// A scenario repeats its ticks for at least this long.
const LEAST_TIME: Duration = Duration::from_millis(500);
const MOST_CARS: i64 = 10_000_000;

/// Resolve a field of cars on a generated track, check the answers, and show the speed (one thread by default)
#[derive(Args)]
pub struct Bench {
    /// Run only this scenario (repeatable) [default: all]
    #[arg(long, value_name = "NAME")]
    scenario: Vec<Scenario>,
    /// The number of cars
    #[arg(long, value_name = "N", default_value_t = STANDARD_CARS as u32, value_parser = clap::value_parser!(u32).range(1..=MOST_CARS))]
    cars: u32,
    /// The length of the track
    #[arg(long, value_name = "M", default_value_t = STANDARD_LENGTH, value_parser = positive)]
    length: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Serialize)]
struct Report {
    /// Of this format.
    version: u32,
    simd: &'static str,
    threads: usize,
    length: f64,
    scenarios: Vec<Measured>,
}

#[derive(Serialize)]
struct Measured {
    name: &'static str,
    cars: usize,
    /// In the median tick.
    ns_per_car: f64,
    ticks: usize,
    digest: String,
}

impl Bench {
    pub(crate) fn run(self) -> Outcome {
        let engine = self.engine.engine(Engine::single_threaded())?;
        let scenarios = if self.scenario.is_empty() { Scenario::value_variants() } else { &self.scenario };
        let bar =
            progress_bar(Some(scenarios.len() as u64), "{bar:20} {msg}").with_message("making positions");
        bar.tick();
        let workload = Workload::standard(self.cars as usize, self.length)?;
        let mut report = Report {
            version: 1,
            simd: engine.simd().name(),
            threads: engine.threads(),
            length: self.length,
            scenarios: Vec::new(),
        };
        for &scenario in scenarios {
            bar.set_message(scenario.name());
            let wrong = |cause: String| {
                Failure::Input(format!("the scenario {} gave a wrong answer: {cause}", scenario.name()))
            };
            report.scenarios.push(measure(scenario, &workload, &engine).map_err(wrong)?);
            bar.inc(1);
        }
        drop(bar);
        Ok(if self.json { print_json(&report) } else { print_report(&report) }?)
    }
}

fn measure(scenario: Scenario, workload: &Workload, engine: &Engine) -> Result<Measured, String> {
    let start = Instant::now();
    let mut pass = scenario.pass(workload, engine)?;
    while start.elapsed() < LEAST_TIME {
        pass.ticks.extend(scenario.pass(workload, engine)?.ticks);
    }
    Ok(Measured {
        name: scenario.name(),
        cars: workload.cars(),
        ticks: pass.ticks.len(),
        ns_per_car: median_ns_per_car(&mut pass.ticks, workload.cars()),
        digest: format!("{:016x}", pass.digest),
    })
}

pub fn median_ns_per_car(ticks: &mut [Duration], cars: usize) -> f64 {
    ticks.select_nth_unstable(ticks.len() / 2).1.as_secs_f64() * 1e9 / cars as f64
}

fn print_report(report: &Report) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let threads = if report.threads == 1 { "1 thread".into() } else { format!("{} threads", report.threads) };
    writeln!(
        out,
        "{} km endurance track, {}, {threads}; all answers checked\n",
        report.length / 1e3,
        report.simd
    )?;
    let row = |Measured { name, cars, ns_per_car, digest, .. }: &Measured| {
        vec![
            name.to_string(),
            cars.to_string(),
            format!("{ns_per_car:.1}"),
            format!("{:.0}", TICK * 1e9 / ns_per_car),
            digest.clone(),
        ]
    };
    print_table(
        &mut out,
        &["scenario", ">cars", ">ns per car", ">cars per 60 Hz frame", "digest"],
        report.scenarios.iter().map(row),
    )
}
