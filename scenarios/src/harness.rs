//! Times the user's code as the scenarios are timed.

use std::hint::black_box;
use std::time::Duration;

use serde_json::json;

use crate::internal::constants::WARM_UP_TICKS;
use crate::internal::median::{median, median_ns_per_car};
use crate::internal::rounds::{Effort, PassTime, in_rounds};
use crate::internal::stopwatch::{Checks, Stopwatch};
use crate::ticks::{ScenarioError, Tick, Ticks};

const ROUNDS: usize = 10;

/// The code to time. Any `FnMut(&Tick)` is one, with no digest.
pub trait Backend {
    /// Only this is timed.
    fn tick(&mut self, tick: &Tick);

    /// Any text that stands for its results after the last tick. The gate fails if it changes.
    fn digest(&self) -> Option<String> {
        None
    }
}

impl<F: FnMut(&Tick)> Backend for F {
    fn tick(&mut self, tick: &Tick) {
        self(tick);
    }
}

/// Runs a new backend through all ticks under a stopwatch, and gives its digest.
type Pass<'a, E> = Box<dyn FnMut(&mut Stopwatch) -> Result<Option<String>, E> + 'a>;

/// One scenario of a harness, in any language.
#[allow(missing_docs)]
pub struct Timed<'a, E> {
    pub name: String,
    pub ticks: &'a Ticks,
    pub pass: Pass<'a, E>,
}

/// Times backends on ticks, and gives the JSON that `trackspace compare` reads.
///
/// A backend is made afresh for each pass through its ticks. That is not timed, and nor are the first two ticks. Each
/// tick is a fresh copy, as if a simulation had just written it. A sample is the median tick of the best pass of a round.
pub struct Harness<'a> {
    seconds: f64,
    scenarios: Vec<Timed<'a, ScenarioError>>,
}

impl Default for Harness<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Harness<'a> {
    /// One that spends a second on each scenario, which suits `compare --commands`.
    pub fn new() -> Self {
        Self { seconds: 1.0, scenarios: Vec::new() }
    }

    /// The time for each scenario, though each gets at least ten passes. A run that is to be stored should last 10 s in all.
    #[must_use]
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Adds a scenario. `start` makes a backend that has seen no ticks.
    pub fn add<B: Backend>(
        &mut self,
        name: &str,
        ticks: &'a Ticks,
        mut start: impl FnMut(&'a Ticks) -> B + 'a,
    ) {
        let mut copy = Tick::default();
        let pass = move |watch: &mut Stopwatch| {
            let mut backend = start(ticks);
            for tick in ticks.all() {
                copy.clone_from(tick);
                let timed = watch.stage("tick", 1, || {
                    backend.tick(black_box(&copy));
                    Ok(())
                });
                timed.map_err(ScenarioError::new)?;
            }
            Ok(black_box(backend).digest())
        };
        self.scenarios.push(Timed { name: name.into(), ticks, pass: Box::new(pass) });
    }

    /// Times all scenarios, in turns. Print the result, and nothing else, on standard output.
    ///
    /// # Errors
    /// If there are none, two have one name, the seconds are not from 0 to 3,600, or a digest differs between passes.
    pub fn run(mut self) -> Result<String, ScenarioError> {
        time_backends(&mut self.scenarios, self.seconds)
    }
}

/// As [`Harness::run`].
pub fn time_backends<E: From<ScenarioError>>(
    scenarios: &mut [Timed<'_, E>],
    seconds: f64,
) -> Result<String, E> {
    let refuse = |cause: String| E::from(ScenarioError(cause));
    let is_repeat =
        |&index: &usize| scenarios[..index].iter().any(|earlier| earlier.name == scenarios[index].name);
    if let Some(index) = (0..scenarios.len()).find(is_repeat) {
        return Err(refuse(format!("two scenarios are called {:?}", scenarios[index].name)));
    } else if scenarios.is_empty() {
        return Err(refuse("there is no scenario to time".into()));
    } else if !(0.0..=3600.0).contains(&seconds) {
        return Err(refuse(format!("the seconds must be from 0 to 3600, but are {seconds}")));
    }
    let (count, mut digests) = (scenarios.len(), vec![None; scenarios.len()]);
    let pass = |index: usize| {
        let (Timed { name, ticks, pass }, mut watch) = (&mut scenarios[index], Stopwatch::new(Checks::None));
        watch.warm_up = WARM_UP_TICKS.min(ticks.all().len() - 1);
        let digest = pass(&mut watch)?;
        if *digests[index].get_or_insert_with(|| digest.clone()) != digest {
            return Err(refuse(format!(
                "the digest of {name:?} differs between passes, though the ticks are the same"
            )));
        }
        let mut times = watch.finish(0, ()).ticks;
        Ok(PassTime { cost: median_ns_per_car(&mut times, 1).round().max(1.0), ticks: times.len() })
    };
    let rounds =
        in_rounds(count, Effort { rounds: ROUNDS, time: Duration::from_secs_f64(seconds) }, pass, || {})?;
    let row = |index: usize| {
        let (Timed { name, ticks, .. }, best) = (&scenarios[index], rounds[index].best());
        json!({
            "name": name,
            "samples_ns": best.iter().map(|reading| reading.cost).collect::<Vec<_>>(),
            "digest": digests[index],
            "input": format!("{:016x}", ticks.digest()),
            "reference_ns": median(best.iter().map(|reading| reading.reference_ns).collect()),
        })
    };
    Ok(json!({ "scenarios": (0..count).map(row).collect::<Vec<_>>() }).to_string())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use trackspace::formats::LogReader;
    use trackspace::{Status, Tracker};

    use super::*;

    struct Counter(usize);

    impl Backend for Counter {
        fn tick(&mut self, tick: &Tick) {
            self.0 += tick.rows.len();
        }

        fn digest(&self) -> Option<String> {
            Some(self.0.to_string())
        }
    }

    #[test]
    fn each_pass_gives_a_new_backend_every_tick() {
        let (ticks, passes) = (Ticks::lobbies(2).unwrap(), Cell::new(0));
        let mut harness = Harness::new().seconds(0.0);
        harness.add("count \"all\"", &ticks, |_| {
            passes.set(passes.get() + 1);
            Counter(0)
        });
        let json: serde_json::Value = serde_json::from_str(&harness.run().unwrap()).unwrap();
        let scenario = &json["scenarios"][0];
        assert_eq!([&scenario["name"], &scenario["digest"]], ["count \"all\"", "2880"]);
        assert_eq!((scenario["samples_ns"].as_array().unwrap().len(), passes.get()), (10, 10));

        let mut harness = Harness::new().seconds(0.0);
        harness.add("leaky", &ticks, |_| Counter(passes.replace(passes.get() + 1)));
        assert!(harness.run().unwrap_err().to_string().contains("differs between passes"));
    }

    #[test]
    fn the_cars_of_each_race_are_on_its_track_and_move_as_their_velocities_say() {
        for ticks in [Ticks::lobbies(3).unwrap(), Ticks::race(12).unwrap()] {
            let [.., before, last] = ticks.all() else { panic!("too few ticks") };
            for (race, track) in ticks.tracks().iter().enumerate() {
                assert_eq!(ticks.races()[12 * race..][..12], [race; 12]);
                let mut tracker = Tracker::new(track, 12);
                assert_eq!(
                    tracker.update(&last.positions[12 * race..][..12], 0.0).unwrap().status(),
                    [Status::On; 12]
                );
            }
            let speed = (last.positions[5][0] - before.positions[5][0]) / last.seconds[5];
            assert!((speed - f64::from(last.velocities[5][0])).abs() < 0.5);
        }
        assert!(Ticks::race(0).is_err() && Ticks::lobbies(usize::MAX).is_err());
    }

    #[test]
    fn a_logs_tick_ends_where_a_car_comes_again() {
        let track = crate::internal::tracks::endurance(3000.0).unwrap();
        let text = "time,car,x,y\n0,a,0,0\n0,b,1,0\n0.5,b,2,0\n1,b,3,0\n1,a,4,0\n";
        let ticks = Ticks::log(&track, &mut LogReader::new("log", text.as_bytes(), &track).unwrap()).unwrap();
        let rows: Vec<&[usize]> = ticks.all().iter().map(|tick| &tick.rows[..]).collect();
        assert_eq!((rows, &ticks.all()[2].seconds[..]), (vec![&[0, 1][..], &[1], &[0, 1]], &[1.0, 0.5][..]));
        assert!(!ticks.has_height());
    }
}
