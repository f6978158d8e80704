//! The user's own position log, held in memory so that reading it is not timed.

use std::path::Path;

use trackspace::formats::Sample;
use trackspace::{Engine, Fix, Hint, Locator, Status, Track, Tracker, Vectors};
use trackspace_core::internal::{AxesConversion, Digest, plan};
use trackspace_spatial::internal::{CountsWork, last_fixes};

use crate::bench::stopwatch::{Checked, Pass, Stopwatch};
use crate::bench::workload::round_trip;
use crate::failure::{Failure, Outcome};
use crate::input::name_of;
use crate::logs::{LogFormat, as_input};
use crate::options::TrackOptions;
use crate::output::tell;

const MOST_ROWS: usize = 2_000_000;
/// Independent points that are looked up together.
const BATCH: usize = 10_000;

#[derive(Default)]
struct Tick {
    rows: Vec<usize>,
    /// As the log has them, and as the engine takes them.
    world: Vec<[f64; 3]>,
    positions: Vec<[f64; 3]>,
    seconds: Vec<f64>,
    resets: Vec<usize>,
}

pub struct Log {
    track: Track,
    ticks: Vec<Tick>,
    has_history: bool,
    flat: bool,
    /// With no history, the points of the largest batch.
    pub cars: usize,
    /// Of everything that the engine is given.
    pub digest: u64,
}

impl Log {
    pub fn read(path: &Path, track: &Track) -> Outcome<Self> {
        let mut reader = LogFormat::default().open(path, track, &TrackOptions::default(), false)?;
        let mut samples: Vec<Sample> = reader.by_ref().take(MOST_ROWS).collect::<Result<_, _>>()?;
        if reader.next().is_some() {
            tell("note", format_args!("{}: only the first {MOST_ROWS} rows are used", name_of(path)));
        }
        let (has_history, flat) = (reader.has_history(), !reader.has_height());
        if !has_history {
            samples.iter_mut().enumerate().for_each(|(index, sample)| sample.car = index % BATCH);
        }
        let Some(cars) = samples.iter().map(|sample| sample.car + 1).max() else {
            return Err(Failure::Input(format!("{}: it has no positions", name_of(path))));
        };
        let (mut ticks, mut digest) = (Vec::new(), Digest::default());
        // Each car's last time, and the tick of its last row. A tick ends where a car comes again.
        let (mut seen, mut start) = (vec![(None, usize::MAX); cars], 0);
        for end in 0..=samples.len() {
            if samples.get(end).is_none_or(|sample| seen[sample.car].1 == ticks.len()) {
                let mut tick = Tick::default();
                // In order of car, a tick that has them all takes the tracker's wide path.
                samples[start..end].sort_by_key(|sample| sample.car);
                for sample in &samples[start..end] {
                    let last = std::mem::replace(&mut seen[sample.car].0, sample.time);
                    let elapsed = sample.time.zip(last).map_or(0.0, |(now, last): (f64, f64)| now - last);
                    tick.push(sample, as_input(sample.position, flat, track.axes()), elapsed, &mut digest);
                }
                ticks.push(tick);
                start = end;
            }
            samples.get(end).inspect(|sample| seen[sample.car].1 = ticks.len());
        }
        digest.add(u64::from(has_history) << 1 | u64::from(flat));
        Ok(Self { track: track.clone(), ticks, has_history, flat, cars, digest: digest.value() })
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let cars = if self.has_history { self.cars } else { 0 };
        let mut tracker = Tracker::new(&self.track, cars).with_engine(engine.clone());
        let (mut locator, mut digest) =
            (Locator::new(&self.track).with_engine(engine.clone()), Digest::default());
        watch.warm_up = if self.has_history { watch.warm_up.min(self.ticks.len() - 1) } else { 0 };
        for (number, tick) in self.ticks.iter().enumerate() {
            let positions =
                Vectors::strided(tick.positions.as_flattened(), if self.flat { 2 } else { 3 }, 3)?;
            let fixes = if self.has_history {
                tick.resets.iter().try_for_each(|&row| tracker.reset(row, Hint::none()))?;
                watch.stage("resolve", tick.rows.len(), || {
                    Ok(tracker.update_rows(&tick.rows, positions, &tick.seconds).map(drop)?)
                })?;
                watch.count(tracker.work());
                tracker.fixes()
            } else {
                watch.stage("lookup", tick.rows.len(), || {
                    locator.locate(positions);
                    Ok(())
                })?;
                watch.count(locator.work());
                last_fixes(&locator)
            };
            for (&row, &position) in tick.rows.iter().zip(&tick.world) {
                let across =
                    u64::from(fixes.v()[row].to_bits()) << 32 | u64::from(fixes.height()[row].to_bits());
                let words = [fixes.progress()[row].to_bits(), across, fixes.status()[row] as u64];
                words.into_iter().for_each(|word| digest.add(word));
                if watch.checks(number, self.ticks.len()) {
                    fixes.get(row).map_or(Ok(()), |fix| self.check(&fix, position))?;
                }
            }
        }
        Ok(watch.finish(digest.value(), (tracker, locator)))
    }

    /// A log has no truth, but coordinates on the road must lead back to their position.
    fn check(&self, fix: &Fix, position: [f64; 3]) -> Checked {
        let error = self.track.axes().to_internal(round_trip(&self.track, fix, position).into());
        if fix.status != Status::On || (if self.flat { plan(error) } else { error }).mag() <= 1e-3 {
            Ok(())
        } else {
            Err(format!("{fix:?} does not lead back to {position:?}").into())
        }
    }
}

impl Tick {
    /// Time that runs backwards counts as none, as in the `resolve` command.
    fn push(&mut self, sample: &Sample, position: [f64; 3], elapsed: f64, digest: &mut Digest) {
        let seconds = elapsed.clamp(0.0, f64::MAX);
        self.rows.push(sample.car);
        self.world.push(sample.position);
        self.positions.push(position);
        self.seconds.push(seconds);
        self.resets.extend(sample.reset.then_some(sample.car));
        position.into_iter().chain([seconds]).for_each(|number| digest.add(number.to_bits()));
        digest.add((sample.car as u64) << 1 | u64::from(sample.reset));
    }
}
