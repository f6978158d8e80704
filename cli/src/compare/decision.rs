//! From samples to a verdict. Nothing here reads a clock; docs/gate.md gives the method.

use serde::Serialize;

use super::ranks::Shift;
use super::run::{Sample, typical};
use crate::bench::report::Counters;

/// The chance of calling any scenario of a comparison slower when none is, and of passing one that is.
const FALSE_ALARM: f64 = 0.01;
const FALSE_PASS: f64 = 0.05;
/// The rounds of a stored run share one process, and so hide what differs between processes, such as where
/// their memory lies. This much, as log ratios, is allowed for it below and above. Now and then a whole
/// process is a tenth slower than the rest, which must not raise an alarm.
const BETWEEN_PROCESSES: [f64; 2] = [0.06, 0.03];
/// The numbers of pairs of runs at which an open scenario is judged. Seven are the fewest that can pass.
pub const LOOKS: [usize; 4] = [7, 14, 24, 40];

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The base does not have the scenario.
    New,
    Pass,
    Inconclusive,
    NotComparable,
    Slower,
    Changed,
}

impl Verdict {
    pub fn status(self) -> u8 {
        match self {
            Self::New | Self::Pass => 0,
            Self::Slower => 3,
            Self::Changed => 4,
            Self::Inconclusive | Self::NotComparable => 5,
        }
    }

    pub fn words(self) -> &'static str {
        ["new", "pass", "inconclusive", "not comparable", "slower", "results changed"][self as usize]
    }
}

/// The new cost over the base's, and the bounds that noise leaves for it; `None` where there is none.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ratio {
    pub estimate: f64,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Gate {
    /// The greatest ratio of costs that passes.
    pub limit: f64,
    /// They share the risk of a false alarm. That of a false pass is not shared, as all must pass.
    pub scenarios: usize,
}

impl Gate {
    pub fn verdict(self, ratio: Ratio) -> Verdict {
        match (ratio.at_least, ratio.at_most) {
            (Some(least), _) if least > self.limit => Verdict::Slower,
            (_, Some(most)) if most <= self.limit => Verdict::Pass,
            _ => Verdict::Inconclusive,
        }
    }

    /// From the times of runs that were made in turns, `[base, new]`. Every look gets its share of the risks.
    pub fn of_pairs(self, pairs: &[[f64; 2]]) -> Ratio {
        let differences: Vec<f64> = pairs.iter().map(|[base, new]| libm::log(new / base)).collect();
        self.bounds(&Shift::of_pairs(&differences), LOOKS.len(), [0.0; 2])
    }

    /// From two stored runs. The machine may have been faster or slower during a sample, as its reference shows. That
    /// may or may not be the cause of a difference, so the bounds hold both for the times and for the times over their references.
    pub fn of_runs(self, base: &[Sample], new: &[Sample]) -> Ratio {
        let has_references = base.iter().chain(new).all(|sample| sample.reference_ns.is_some());
        let [plain, corrected] = [false, has_references].map(|corrects| {
            let log = |sample: &Sample| {
                libm::log(sample.ns / sample.reference_ns.filter(|_| corrects).unwrap_or(1.0))
            };
            let [base, new] = [base, new].map(|samples| samples.iter().map(log).collect::<Vec<_>>());
            self.bounds(&Shift::between(&base, &new), 1, BETWEEN_PROCESSES)
        });
        // The rank test's own estimate can be far from the two medians that are shown, if the samples lie in two heaps.
        let estimate = typical(new) / typical(base);
        Ratio {
            estimate,
            at_least: plain.at_least.zip(corrected.at_least).map(|(a, b)| a.min(b).min(estimate)),
            at_most: plain.at_most.zip(corrected.at_most).map(|(a, b)| a.max(b).max(estimate)),
        }
    }

    fn bounds(self, shift: &Shift, looks: usize, [down, up]: [f64; 2]) -> Ratio {
        let ratio = |log: f64| log.is_finite().then(|| libm::exp(log));
        Ratio {
            estimate: libm::exp(shift.estimate()),
            at_least: ratio(shift.at_least(FALSE_ALARM / (looks * self.scenarios) as f64) - down),
            at_most: ratio(shift.at_most(FALSE_PASS / looks as f64) + up),
        }
    }
}

/// The counter that grew most, and by what ratio. They are exact, so that is its own bounds. A counter that was
/// zero counts as a half, so that any growth from there is large.
pub fn of_work(base: Counters, new: Counters) -> (&'static str, Ratio) {
    let counters = [
        ("lookups", base.lookups, new.lookups),
        ("misses", base.misses, new.misses),
        ("segments", base.segments, new.segments),
    ];
    let ratios = counters.map(|(name, base, new)| (name, (new as f64).max(0.5) / (base as f64).max(0.5)));
    let (name, ratio) = ratios.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(ratios[0]);
    (name, Ratio { estimate: ratio, at_least: Some(ratio), at_most: Some(ratio) })
}

#[cfg(test)]
mod tests {
    use trackspace_core::internal::Random;

    use super::*;

    /// The verdict of the first look that has one.
    fn decide(gate: Gate, pairs: &[[f64; 2]]) -> Verdict {
        let mut verdicts = LOOKS.iter().map(|&count| gate.verdict(gate.of_pairs(&pairs[..count])));
        verdicts.find(|&verdict| verdict != Verdict::Inconclusive).unwrap_or(Verdict::Inconclusive)
    }

    /// The share of a verdict among simulated scenarios, in which one run in five is disturbed by up to 60%.
    fn share(wanted: Verdict, scenarios: usize, true_ratio: f64, trials: u32) -> f64 {
        let mut random = Random::new(7, 0);
        let mut noise =
            || random.between(0.97, 1.03) * [random.between(1.0, 1.6), 1.0][random.below(5).min(1)];
        let verdict = |_| {
            let pairs: Vec<[f64; 2]> = (0..40).map(|_| [noise(), true_ratio * noise()]).collect();
            decide(Gate { limit: 1.1, scenarios }, &pairs)
        };
        (0..trials).map(verdict).filter(|&verdict| verdict == wanted).count() as f64 / f64::from(trials)
    }

    #[test]
    fn the_risks_hold_right_at_the_threshold() {
        assert!(share(Verdict::Slower, 1, 1.1, 1000) <= FALSE_ALARM);
        assert!(share(Verdict::Slower, 15, 1.1, 15_000) <= FALSE_ALARM / 15.0);
        assert!(share(Verdict::Pass, 15, 1.1, 1000) <= FALSE_PASS);
    }

    #[test]
    fn clear_cases_are_mostly_decided_and_never_wrongly() {
        assert!(share(Verdict::Pass, 15, 1.0, 1000) >= 0.9);
        assert!(share(Verdict::Slower, 15, 1.25, 1000) >= 0.75);
        assert_eq!([share(Verdict::Slower, 15, 1.0, 1000), share(Verdict::Pass, 15, 1.25, 1000)], [0.0; 2]);
    }

    /// From a busy machine: a build against itself, and against a slower one.
    #[test]
    fn recorded_pairs_get_their_verdicts() {
        let recorded: std::collections::HashMap<String, Vec<Vec<[f64; 2]>>> =
            serde_json::from_str(include_str!("../../tests/fixtures/recorded-pairs.json")).unwrap();
        for (name, expected) in [
            ("same", Verdict::Pass),
            ("slower", Verdict::Slower),
            ("slower, in heavy noise", Verdict::Inconclusive),
        ] {
            assert!(!recorded[name].is_empty());
            for pairs in &recorded[name] {
                assert_eq!(decide(Gate { limit: 1.1, scenarios: 3 }, pairs), expected, "{pairs:?}");
            }
        }
    }
}
