//! Pairs the scenarios of two reports, and says what can be said without timing them.

use serde::Serialize;

use super::decision::{Gate, Ratio, Verdict, of_work};
use crate::bench::report::{Case, Measured, Report};
use crate::bench::summary::threads;

/// What "slower" is judged by.
#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The median tick, which only one machine can compare
    Time,
    /// The work counters, which are exact and the same on every machine
    Work,
}

/// The comparison of one scenario.
#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub case: Case,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub base_ns_per_car: Option<f64>,
    pub new_ns_per_car: Option<f64>,
    pub ratio: Option<Ratio>,
    /// The ns per car of `[base, new]`, in each turn of two programs.
    pub pairs: Vec<[f64; 2]>,
}

impl Finding {
    fn new(
        case: &Case,
        [base, new]: [Option<&Measured>; 2],
        verdict: Verdict,
        reason: Option<String>,
    ) -> Self {
        let [base_ns_per_car, new_ns_per_car] = [base, new].map(|run| run.map(|run| run.ns_per_car));
        Self {
            case: case.clone(),
            verdict,
            reason,
            base_ns_per_car,
            new_ns_per_car,
            ratio: None,
            pairs: vec![],
        }
    }

    pub fn judge(&mut self, gate: Gate, ratio: Ratio) {
        (self.verdict, self.ratio) = (gate.verdict(ratio), Some(ratio));
    }
}

/// One finding for each scenario of either report. Those that are left inconclusive are ready to be judged by
/// time, and come with their two runs.
pub fn pair([base, new]: [&Report; 2], by: Measure, limit: f64) -> Vec<(Finding, Option<[&Measured; 2]>)> {
    let (mut findings, mut answered) = (Vec::new(), Vec::new());
    for run in &new.scenarios {
        let Some(earlier) = counterpart(&run.case, base) else {
            findings.push((Finding::new(&run.case, [None, Some(run)], Verdict::New, None), None));
            continue;
        };
        answered.push(&earlier.case);
        let finding = |verdict, reason| Finding::new(&run.case, [Some(earlier), Some(run)], verdict, reason);
        let obstacle = (base.machine != new.machine).then(|| "the machines or the builds differ".into());
        findings.push(match (other_workload(&earlier.case, &run.case), by) {
            (Some(reason), _) => (finding(Verdict::NotComparable, Some(reason)), None),
            _ if earlier.digest != run.digest => (
                finding(Verdict::Changed, Some(format!("digest {} is now {}", earlier.digest, run.digest))),
                None,
            ),
            (None, Measure::Work) => (by_work(finding(Verdict::Pass, None), [earlier, run], limit), None),
            (None, Measure::Time) => match obstacle.or(other_engine(&earlier.case, &run.case)) {
                Some(reason) => (finding(Verdict::NotComparable, Some(reason)), None),
                None if is_same_run(earlier, run) => {
                    (finding(Verdict::Pass, Some("both are the same run".into())), None)
                }
                None => (finding(Verdict::Inconclusive, None), Some([earlier, run])),
            },
        });
    }
    for run in &base.scenarios {
        // Work and digests are the same on every engine, so any stands for all.
        let answers =
            |case: &&Case| **case == run.case || by == Measure::Work && is_same_scene(case, &run.case);
        if !answered.iter().any(answers) {
            let reason = Some("the new run lacks it".into());
            findings.push((Finding::new(&run.case, [Some(run), None], Verdict::NotComparable, reason), None));
        }
    }
    findings
}

fn is_same_scene(a: &Case, b: &Case) -> bool {
    (&a.name, a.cars, a.length) == (&b.name, b.cars, b.length)
}

/// Two measurements never agree to the last digit, so these are one, and no noise lies between them.
fn is_same_run(a: &Measured, b: &Measured) -> bool {
    a.rounds.len() > 1
        && (&a.rounds, a.ns_per_car, a.reference_ns) == (&b.rounds, b.ns_per_car, b.reference_ns)
}

/// The run of the same scene, on the same engine if there is one.
fn counterpart<'a>(case: &Case, report: &'a Report) -> Option<&'a Measured> {
    let scenes = report.scenarios.iter().filter(|run| is_same_scene(&run.case, case));
    scenes.min_by_key(|run| (run.case.threads != case.threads, run.case.simd != case.simd))
}

fn other_workload(base: &Case, new: &Case) -> Option<String> {
    if base.version != new.version {
        Some(format!("workload version {} is now {}", base.version, new.version))
    } else {
        (base.input != new.input).then(|| "the track or the log differs".into())
    }
}

fn other_engine(base: &Case, new: &Case) -> Option<String> {
    ((&base.simd, base.threads) != (&new.simd, new.threads))
        .then(|| format!("the base ran with {} on {}", base.simd, threads(base.threads)))
}

fn by_work(mut finding: Finding, [base, new]: [&Measured; 2], limit: f64) -> Finding {
    match (base.work, new.work) {
        (Some(base), Some(new)) => {
            let (counter, ratio) = of_work(base, new);
            finding.judge(Gate { limit, scenarios: 1 }, ratio);
            finding.reason = (ratio.estimate > 1.0).then(|| format!("more {counter}"));
        }
        (Some(_), None) => {
            (finding.verdict, finding.reason) =
                (Verdict::NotComparable, Some("the new run has no counters".into()));
        }
        (None, _) => finding.reason = Some("no counters; only the digest was compared".into()),
    }
    finding
}
