//! Checks and times scenes, in rounds.

use std::time::Duration;

use indicatif::ProgressBar;
use trackspace::Engine;

use super::report::{Case, Counters, Measured, Spell, Stage};
use crate::failure::{Failure, Outcome};
use trackspace_scenarios::internal::constants::TICK;
use trackspace_scenarios::internal::median::median;
use trackspace_scenarios::internal::rounds::{Effort, PassTime, Reading, Readings, in_rounds};
use trackspace_scenarios::internal::scenario::{Scenario, Scene};
use trackspace_scenarios::internal::stopwatch::{Checks, Pass};

/// A scene that is ready to be measured.
pub struct Entry {
    pub scenario: Scenario,
    pub scene: Scene,
    /// The digest of the user's files that it runs on.
    pub input: Option<u64>,
}

/// The times of one scene on one engine, in nanoseconds.
struct Series<'a> {
    entry: &'a Entry,
    engine: &'a Engine,
    checked: Pass,
    ticks: Vec<f64>,
    per_car: Vec<f64>,
    stages: Vec<Vec<f64>>,
    /// One for each pass.
    serial_shares: Vec<f64>,
}

pub fn measure(
    entries: &[Entry],
    engines: &[Engine],
    effort: Effort,
    bar: &ProgressBar,
) -> Outcome<Vec<Measured>> {
    let mut all: Vec<Series<'_>> = Vec::new();
    for entry in entries {
        bar.set_message(format!("checking {}", entry.scenario));
        let first = all.len();
        for engine in engines {
            let series = Series::new(entry, engine)?;
            all.get(first).map_or(Ok(()), |first| first.expect_same(&series.checked, engine))?;
            all.push(series);
            bar.inc(1);
        }
    }
    bar.set_message("timing");
    let count = all.len();
    let readings = in_rounds(count, effort, |index| all[index].pass(), || bar.inc(count as u64))?;
    Ok(all.into_iter().zip(&readings).map(|(series, readings)| series.summary(readings)).collect())
}

fn wrong(entry: &Entry, engine: &Engine, cause: impl std::fmt::Display) -> Failure {
    let (scenario, simd, threads) = (entry.scenario, engine.simd(), engine.threads());
    Failure::Input(format!("{scenario} (--simd {simd} --threads {threads}) gave a wrong answer: {cause}"))
}

impl<'a> Series<'a> {
    fn new(entry: &'a Entry, engine: &'a Engine) -> Outcome<Self> {
        let checked = entry.scene.pass(engine, Checks::EveryTick).map_err(|why| wrong(entry, engine, why))?;
        let stages = vec![Vec::new(); checked.stages.len()];
        let [ticks, per_car, serial_shares] = Default::default();
        Ok(Self { entry, engine, checked, ticks, per_car, stages, serial_shares })
    }

    fn expect_same(&self, pass: &Pass, engine: &Engine) -> Outcome {
        if (pass.digest, pass.work) == (self.checked.digest, self.checked.work) {
            Ok(())
        } else {
            Err(wrong(self.entry, engine, "its digest or its work differs from that of the first pass"))
        }
    }

    fn pass(&mut self) -> Outcome<PassTime> {
        let (first, entry, engine) = (self.ticks.len(), self.entry, self.engine);
        let pass = entry.scene.pass(engine, Checks::None).map_err(|why| wrong(entry, engine, why))?;
        self.expect_same(&pass, engine)?;
        let per_car = |(&time, &cars): (&Duration, &usize)| nanoseconds(time) / cars as f64;
        self.serial_shares.push(1.0 - nanoseconds(pass.divisible) / nanoseconds(pass.ticks.iter().sum()));
        self.ticks.extend(pass.ticks.iter().copied().map(nanoseconds));
        self.per_car.extend(pass.ticks.iter().zip(&pass.cars).map(per_car));
        for (all, (_, times)) in self.stages.iter_mut().zip(&pass.stages) {
            all.extend(times.iter().zip(&pass.cars).map(per_car));
        }
        Ok(PassTime { cost: median(self.per_car[first..].to_vec()), ticks: pass.ticks.len() })
    }

    fn summary(mut self, readings: &Readings) -> Measured {
        let (Entry { scenario, scene, input }, ns_per_car) = (self.entry, median(self.per_car));
        self.ticks.sort_unstable_by(f64::total_cmp);
        let percentile = |percent: usize| self.ticks[(self.ticks.len() * percent).div_ceil(100) - 1];
        let stage = |((name, _), times): (&(&str, _), Vec<f64>)| Stage {
            name: name.to_string(),
            ns_per_car: rounded(median(times)),
        };
        let (best, slow) = (readings.best(), readings.in_slow_spells());
        let reference_ns = median(best.iter().map(|reading| reading.reference_ns).collect());
        let stored = |readings: &[Reading]| Spell {
            rounds: readings.iter().map(|reading| rounded(reading.cost / ns_per_car)).collect(),
            references: readings.iter().map(|reading| rounded(reading.reference_ns / reference_ns)).collect(),
        };
        let Spell { rounds, references } = stored(&best);
        Measured {
            case: Case {
                name: scenario.to_string(),
                version: scenario.version(),
                cars: scene.cars,
                length: scene.length,
                input: input.map(|digest| format!("{digest:016x}")),
                simd: self.engine.simd().name().into(),
                threads: self.engine.threads(),
            },
            digest: format!("{:016x}", self.checked.digest),
            ns_per_car: rounded(ns_per_car),
            stages: self.checked.stages.iter().zip(self.stages).map(stage).collect(),
            serial_share: Some(rounded(median(self.serial_shares).max(0.0))),
            ticks: self.ticks.len(),
            median_tick_ns: percentile(50),
            p99_tick_ns: percentile(99),
            worst_tick_ns: percentile(100),
            cars_per_frame: (TICK * 1e9 / ns_per_car) as u64,
            memory_bytes: self.checked.bytes,
            track_bytes: scene.track_bytes,
            work: self.checked.work.map(|work| Counters {
                positions: self.checked.cars.iter().sum::<usize>() as u64,
                segments: work.segments,
                misses: work.misses,
                lookups: work.lookups,
            }),
            rounds,
            references,
            reference_ns: rounded(reference_ns),
            slow_spell: (!slow.is_empty()).then(|| stored(&slow)),
        }
    }
}

/// At least 1, because a coarse clock can show no time for a tiny tick, and times are divided by each other.
fn nanoseconds(time: Duration) -> f64 {
    time.as_nanos().max(1) as f64
}

/// To four decimals, and not to zero.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round().max(1.0) / 1e4
}
