//! The user's own position log, held in memory so that reading it is not timed.

use trackspace::formats::{FormatError, LogReader, Sample};
use trackspace::{Engine, Fix, Hint, Locator, Status, Track, Tracker, Vectors};
use trackspace_core::internal::{AxesConversion, Digest, plan};
use trackspace_spatial::internal::{CountsWork, last_fixes};

use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::round_trip;
use crate::ticks::Tick;

pub const MOST_ROWS: usize = 2_000_000;
/// Independent points that are looked up together.
const BATCH: usize = 10_000;

pub struct Log {
    track: Track,
    pub(crate) ticks: Vec<Tick>,
    /// The positions of each tick as the engine takes them: with the two horizontal components first, if only those count.
    inputs: Vec<Vec<[f64; 3]>>,
    has_history: bool,
    pub(crate) flat: bool,
    /// With no history, the points of the largest batch.
    pub cars: usize,
    /// Of everything that the engine is given.
    pub digest: u64,
}

impl Log {
    /// Takes up to [`MOST_ROWS`], and gives `None` if there are none.
    pub fn read(reader: &mut LogReader<'_>, track: &Track) -> Result<Option<Self>, FormatError> {
        let mut samples: Vec<Sample> = reader.take(MOST_ROWS).collect::<Result<_, _>>()?;
        let (has_history, flat) = (reader.has_history(), !reader.has_height());
        if !has_history {
            samples.iter_mut().enumerate().for_each(|(index, sample)| sample.car = index % BATCH);
        }
        let Some(cars) = samples.iter().map(|sample| sample.car + 1).max() else {
            return Ok(None);
        };
        let as_input =
            |[x, y, z]: [f64; 3]| if flat && track.axes().is_y_up() { [x, z, y] } else { [x, y, z] };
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
                    push(&mut tick, sample, as_input(sample.position), elapsed, &mut digest);
                }
                ticks.push(tick);
                start = end;
            }
            samples.get(end).inspect(|sample| seen[sample.car].1 = ticks.len());
        }
        digest.add(u64::from(has_history) << 1 | u64::from(flat));
        let inputs =
            ticks.iter().map(|tick| tick.positions.iter().copied().map(as_input).collect()).collect();
        Ok(Some(Self {
            track: track.clone(),
            ticks,
            inputs,
            has_history,
            flat,
            cars,
            digest: digest.value(),
        }))
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let cars = if self.has_history { self.cars } else { 0 };
        let mut tracker = Tracker::new(&self.track, cars).with_engine(engine.clone());
        let (mut locator, mut digest) =
            (Locator::new(&self.track).with_engine(engine.clone()), Digest::default());
        watch.warm_up = if self.has_history { watch.warm_up.min(self.ticks.len() - 1) } else { 0 };
        for (number, tick) in self.ticks.iter().enumerate() {
            let positions =
                Vectors::strided(self.inputs[number].as_flattened(), if self.flat { 2 } else { 3 }, 3)?;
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
            for (&row, &position) in tick.rows.iter().zip(&tick.positions) {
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

/// Time that runs backwards counts as none, as in the `resolve` command.
fn push(tick: &mut Tick, sample: &Sample, input: [f64; 3], elapsed: f64, digest: &mut Digest) {
    let seconds = elapsed.clamp(0.0, f64::MAX);
    tick.rows.push(sample.car);
    tick.positions.push(sample.position);
    tick.seconds.push(seconds);
    tick.resets.extend(sample.reset.then_some(sample.car));
    input.into_iter().chain([seconds]).for_each(|number| digest.add(number.to_bits()));
    digest.add((sample.car as u64) << 1 | u64::from(sample.reset));
}
