//! Shares a run's time among the things that it measures, and makes steady samples of their passes.
//!
//! A machine that seems idle is often slowed for seconds at a time, as when another tenant gets the other half of a
//! core. That only ever adds time. So the run goes round everything many times, and deals each one's visits out to its
//! rounds in turn. Every round thus has visits from all over the run, and keeps the best.

use std::time::{Duration, Instant};

use super::reference::Reference;

/// At most. Work whose passes are long for its time gets fewer.
const VISITS_PER_ROUND: usize = 8;
/// Work ends early after this many ticks a round, so that their times take little memory.
const MOST_TICKS_PER_ROUND: usize = 200_000;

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

pub struct Rounds {
    /// For each thing, the least cost in each of its rounds.
    pub best: Vec<Vec<f64>>,
    /// The least time of the reference loop, which shows how fast the machine was at its best.
    pub reference_ns: f64,
}

#[derive(Clone, Default)]
struct Spent {
    visits: usize,
    ticks: usize,
    time: Duration,
}

/// Calls `pass` with the index of each of `count` things, many times over, and `swept` after each time round them all.
pub fn in_rounds<E>(
    count: usize,
    effort: Effort,
    mut pass: impl FnMut(usize) -> Result<PassTime, E>,
    mut swept: impl FnMut(),
) -> Result<Rounds, E> {
    let (reference, sweeps, mut all) = (Reference::new(), effort.sweeps(), vec![Spent::default(); count]);
    let mut rounds =
        Rounds { best: vec![vec![f64::INFINITY; effort.rounds]; count], reference_ns: f64::INFINITY };
    for sweep in 1..=sweeps {
        rounds.reference_ns = rounds.reference_ns.min(reference.time());
        let (due_visits, due_time) =
            ((sweep * effort.rounds).div_ceil(sweeps), effort.time.mul_f64(sweep as f64 / sweeps as f64));
        let has_time = |spent: &Spent| {
            spent.time < due_time && spent.ticks < MOST_TICKS_PER_ROUND * effort.rounds / sweeps * sweep
        };
        for (index, spent) in all.iter_mut().enumerate() {
            if spent.visits >= due_visits && !has_time(spent) {
                continue;
            }
            let best = &mut rounds.best[index][spent.visits % effort.rounds];
            spent.visits += 1;
            loop {
                let (start, PassTime { cost, ticks }) = (Instant::now(), pass(index)?);
                (*best, spent.ticks, spent.time) =
                    (best.min(cost), spent.ticks + ticks, spent.time + start.elapsed());
                if !has_time(spent) {
                    break;
                }
            }
        }
        swept();
    }
    Ok(rounds)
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
        assert_eq!(in_rounds(2, effort, pass, || {}).unwrap().best, [[1.0; 3], [2.0; 3]]);
        assert_eq!(order, [0, 1].repeat(24));
    }
}
