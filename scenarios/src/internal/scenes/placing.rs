//! From coordinates back to the world: positions, and motion in the road's frame.

use trackspace::{Engine, Fixes, Motion, Placer, Tracker};
use trackspace_core::internal::Digest;
use ultraviolet::DVec3;

use crate::internal::constants::TICK;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch};
use crate::internal::workload::{Workload, round_trip};

/// Metres, metres per second and radians within which an answer is right.
const TOLERANCE: f64 = 1e-4;
/// The `s` over which the mapping is differenced, and the share within which a rate must agree with that.
const NUDGE: f64 = 1e-5;
const RATE_TOLERANCE: f64 = 1e-3;

/// Times one question to a placer on each tick, and gives the last fixes. The tracker's tick is the `resolve` scenario.
pub fn time_placer(
    workload: &Workload,
    engine: &Engine,
    (watch, stage): (&mut Stopwatch, &'static str),
    mut ask: impl FnMut(usize, &Placer, &Fixes) -> Checked,
) -> Checked<Fixes> {
    let mut tracker = Tracker::new(&workload.track, workload.cars()).with_engine(engine.clone());
    let placer = Placer::new(&workload.track).with_engine(engine.clone());
    for (tick, positions) in workload.ticks.iter().enumerate() {
        let fixes = tracker.update(positions, TICK)?;
        watch.stage(stage, positions.len(), || ask(tick, &placer, fixes))?;
    }
    if watch.checks_the_end() {
        workload.check(workload.ticks.len() - 1, tracker.fixes())?;
    }
    Ok(tracker.fixes().clone())
}

/// Checked against the track's own sections, in f64.
pub fn place(workload: &Workload, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
    let mut positions = Vec::new();
    let fixes = time_placer(workload, engine, (&mut watch, "place"), |_, placer, fixes| {
        Ok(placer.place(fixes, &mut positions)?)
    })?;
    let mut digest = Digest::default();
    for (car, (fix, &position)) in fixes.iter().zip(&positions).enumerate() {
        let is_right = || round_trip(&workload.track, &fix, position).mag() <= TOLERANCE;
        if watch.checks_the_end() && !is_right() {
            return Err(format!("car {car} is not at {position:?}, but at {fix:?}").into());
        }
        position.iter().for_each(|part| digest.add(part.to_bits()));
    }
    Ok(watch.finish(digest.value(), positions))
}

/// Cars whose velocity is that of their last step, and whose nose points along the step before.
pub struct Movers {
    workload: Workload,
    /// On each tick, and one before the first.
    velocities: Vec<Vec<[f32; 3]>>,
}

impl Movers {
    pub fn new(workload: Workload) -> Self {
        let step = |tick: usize| {
            let (from, to) = (&workload.ticks[tick.max(2) - 2], &workload.ticks[tick.max(2) - 1]);
            from.iter()
                .zip(to)
                .map(|(from, to)| [0, 1, 2].map(|axis| ((to[axis] - from[axis]) / TICK) as f32))
                .collect()
        };
        Self { velocities: (0..=workload.ticks.len()).map(step).collect(), workload }
    }

    pub fn run(&self, engine: &Engine, mut watch: Stopwatch) -> Checked<Pass> {
        let mut motions = Vec::new();
        let fixes = time_placer(&self.workload, engine, (&mut watch, "motion"), |tick, placer, fixes| {
            Ok(placer.motion(fixes, &self.velocities[tick + 1], &self.velocities[tick], &mut motions)?)
        })?;
        if watch.checks_the_end() {
            self.check(&fixes, &motions)?;
        }
        let mut digest = Digest::default();
        for motion in &motions {
            let parts =
                [motion.along, motion.across, motion.vertical, motion.progress_rate, motion.heading_error];
            parts.iter().for_each(|part| digest.add(part.to_bits().into()));
        }
        Ok(watch.finish(digest.value(), motions))
    }

    /// Against the track's own sections in f64, and against the mapping's difference quotient.
    fn check(&self, fixes: &Fixes, motions: &[Motion]) -> Checked {
        let (track, last) = (&self.workload.track, self.velocities.len() - 1);
        for (car, (fix, motion)) in fixes.iter().zip(motions).enumerate() {
            let [heading, velocity] =
                [last - 1, last].map(|tick| DVec3::from(self.velocities[tick][car].map(f64::from)));
            let section = |s: f64| track.section_on(fix.route, s).ok_or("a fix has no route");
            let road = section(fix.s)?;
            let [forward, right, up] = [road.forward, road.right, road.up].map(DVec3::from);
            let angle = libm::atan2(-heading.dot(right), heading.dot(forward));
            let found = [motion.along, motion.across, motion.vertical, motion.heading_error].map(f64::from);
            let expected = [velocity.dot(forward), velocity.dot(right), velocity.dot(up), angle];

            let at = |v: f64, height: f64| DVec3::from(road.at_v(v, height));
            let (here, plane) =
                (at(fix.v, fix.height), (at(0.0, 1.0) - at(0.0, 0.0)).cross(at(1.0, 0.0) - at(0.0, 0.0)));
            // At a gate the rate has two values, one from each side.
            let mut has_rate = false;
            for nudge in [NUDGE, -NUDGE] {
                let per_s = (DVec3::from(section(fix.s + nudge)?.at_v(fix.v, fix.height)) - here) / nudge;
                let rate = velocity.dot(plane) / per_s.dot(plane);
                has_rate |= (f64::from(motion.progress_rate) - rate).abs()
                    <= RATE_TOLERANCE * (rate.abs() + velocity.mag());
            }
            let is_close =
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= TOLERANCE);
            if !is_close || !(has_rate || self.workload.ambiguous) {
                return Err(format!("car {car} moves at {velocity:?}, but got {motion:?}").into());
            }
        }
        Ok(())
    }
}
