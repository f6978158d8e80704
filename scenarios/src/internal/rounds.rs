//! Shares a run's time among the things that it measures, and makes steady samples of their passes.
//!
//! A machine that seems idle is often slowed for seconds at a time, as when another tenant gets the other half of a
//! core. That only ever adds time. So the run goes round everything many times, and deals each one's passes out to its
//! rounds in turn. Every round thus has passes from all over the run, and keeps the best.

use std::time::{Duration, Instant};

use super::reference::Reference;

/// At most. Work whose passes are long for its time gets fewer.
const VISITS_PER_ROUND: usize = 8;
/// Work ends early after this many ticks a round, so that their times take little memory.
const MOST_TICKS_PER_ROUND: usize = 200_000;
/// The reference loop runs before a pass, unless it ran this recently.
const REFERENCE_LASTS: Duration = Duration::from_millis(10);
/// The machine counts as being in one state while the reference stays within this ratio.
pub const SAME_STATE: f64 = 1.15;

#[derive(Clone, Copy)]
pub struct Effort {
    pub rounds: usize,
    /// For each thing that is measured, over all rounds. A round always has one whole pass.
    pub time: Duration,
}

impl Effort {
    pub fn sweeps(self) -> usize {
        self.rounds * if self.time.is_zero() { 1 } else { VISITS_PER_ROUND }
    }
}

/// What one pass through some ticks took.
pub struct PassTime {
    /// Of its median tick, in any unit.
    pub cost: f64,
    pub ticks: usize,
}

/// The best of the passes that followed one run of the reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub reference_ns: f64,
    pub cost: f64,
}

/// The passes of one thing.
#[derive(Clone)]
pub struct Readings {
    all: Vec<Reading>,
    rounds: usize,
    ticks: usize,
    time: Duration,
}

impl Readings {
    /// The best of each round.
    pub fn best(&self) -> Vec<Reading> {
        self.dealt(&self.all, 0.0)
    }

    /// The middle one of each round, of just the readings from the slowest state that the machine spent a tenth of the run
    /// in. They are for comparing with a run that never found it quiet. There are none if that would leave a round empty.
    pub fn in_slow_spells(&self) -> Vec<Reading> {
        let mut references: Vec<f64> = self.all.iter().map(|reading| reading.reference_ns).collect();
        let slow = *references.select_nth_unstable_by(self.all.len() * 9 / 10, f64::total_cmp).1;
        let alike =
            self.all.iter().filter(|reading| (slow / SAME_STATE..=slow).contains(&reading.reference_ns));
        self.dealt(&alike.copied().collect::<Vec<_>>(), 0.5)
    }

    fn dealt(&self, readings: &[Reading], quantile: f64) -> Vec<Reading> {
        let of_round = |round: usize| {
            let mut share: Vec<Reading> = readings.iter().skip(round).step_by(self.rounds).copied().collect();
            share.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            share.get((share.len() as f64 * quantile) as usize).copied()
        };
        (0..self.rounds).map(of_round).collect::<Option<_>>().unwrap_or_default()
    }
}

/// Calls `pass` with the index of each of `count` things, many times over, and `swept` after each time round them all.
pub fn in_rounds<E>(
    count: usize,
    effort: Effort,
    mut pass: impl FnMut(usize) -> Result<PassTime, E>,
    mut swept: impl FnMut(),
) -> Result<Vec<Readings>, E> {
    let (reference, sweeps, rounds) = (Reference::new(), effort.sweeps(), effort.rounds);
    let mut things = vec![Readings { all: Vec::new(), rounds, ticks: 0, time: Duration::ZERO }; count];
    for sweep in 1..=sweeps {
        let (due_readings, due_time) =
            ((sweep * rounds).div_ceil(sweeps), effort.time.mul_f64(sweep as f64 / sweeps as f64));
        let has_time = |own: &Readings| {
            own.time < due_time && own.ticks < MOST_TICKS_PER_ROUND * rounds / sweeps * sweep
        };
        for (index, own) in things.iter_mut().enumerate() {
            while own.all.len() < due_readings || has_time(own) {
                let (start, before) = (Instant::now(), own.time);
                let mut reading = Reading { reference_ns: reference.time(), cost: f64::INFINITY };
                while reading.cost.is_infinite() || has_time(own) && start.elapsed() < REFERENCE_LASTS {
                    let PassTime { cost, ticks } = pass(index)?;
                    (reading.cost, own.ticks, own.time) =
                        (reading.cost.min(cost), own.ticks + ticks, before + start.elapsed());
                }
                own.all.push(reading);
            }
        }
        swept();
    }
    Ok(things)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The passes are so long that their ticks end each visit, and not the clock.
    #[test]
    fn a_slow_spell_spoils_no_round_while_a_quiet_one_fills_them_all() {
        let (effort, mut order) = (Effort { rounds: 3, time: Duration::from_secs(3600) }, Vec::new());
        let pass = |index: usize| {
            order.push(index);
            let slowing = if (20..26).contains(&(order.len() - 1)) { 1.0 } else { 1.6 };
            Ok::<_, ()>(PassTime {
                cost: slowing * (1 + index) as f64,
                ticks: MOST_TICKS_PER_ROUND / VISITS_PER_ROUND,
            })
        };
        let things = in_rounds(2, effort, pass, || {}).unwrap();
        let costs =
            |index: usize| things[index].best().iter().map(|reading| reading.cost).collect::<Vec<_>>();
        assert_eq!([costs(0), costs(1)], [[1.0; 3], [2.0; 3]]);
        assert_eq!(order, [0, 1].repeat(24));
    }

    #[test]
    fn a_pass_that_a_slow_spell_only_began_in_does_not_stand_for_it() {
        let passes = [(5.0, 8.0), (5.2, 8.1), (9.0, 8.2), (9.0, 12.0), (8.5, 13.0), (9.0, 12.5)];
        let all = passes.map(|(reference_ns, cost)| Reading { reference_ns, cost });
        let readings = Readings { all: all.into(), rounds: 2, ticks: 6, time: Duration::ZERO };
        assert_eq!([readings.best(), readings.in_slow_spells()], [[all[0], all[1]], [all[4], all[5]]]);
    }
}
