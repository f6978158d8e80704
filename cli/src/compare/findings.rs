//! Pairs the scenarios of two runs, and says what can be said without timing them.

use serde::Serialize;

use trackspace_scenarios::internal::median::median;
use trackspace_scenarios::internal::rounds::SAME_STATE;

use super::decision::{Gate, Ratio, Verdict, of_work};
use super::run::{Run, Series, Subject, drift, typical};
use crate::bench::measure::rounded;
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
    pub subject: Subject,
    pub verdict: Verdict,
    pub reason: Option<String>,
    #[serde(flatten)]
    times: Times,
    pub ratio: Option<Ratio>,
    /// The times of `[base, new]`, in each turn of two programs.
    pub pairs: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Times {
    PerCar { base_ns_per_car: Option<f64>, new_ns_per_car: Option<f64> },
    Whole { base_ns: Option<f64>, new_ns: Option<f64> },
}

impl Times {
    fn new(subject: &Subject, times: [Option<f64>; 2]) -> Self {
        let [base, new] = times.map(|time| time.map(rounded));
        match subject {
            Subject::Ours(_) => Self::PerCar { base_ns_per_car: base, new_ns_per_car: new },
            Subject::Other { .. } => Self::Whole { base_ns: base, new_ns: new },
        }
    }
}

impl Finding {
    fn new(subject: &Subject, runs: [Option<&Series>; 2], verdict: Verdict, reason: Option<String>) -> Self {
        let times = Times::new(subject, runs.map(|run| run.map(|run| typical(&run.samples))));
        Self { subject: subject.clone(), verdict, reason, times, ratio: None, pairs: vec![] }
    }

    /// In nanoseconds, of the base and the new one.
    pub fn times(&self) -> [Option<f64>; 2] {
        let (Times::PerCar { base_ns_per_car: base, new_ns_per_car: new }
        | Times::Whole { base_ns: base, new_ns: new }) = self.times;
        [base, new]
    }

    pub fn judge(&mut self, gate: Gate, ratio: Ratio) {
        (self.verdict, self.ratio) = (gate.verdict(ratio), Some(ratio));
    }

    /// A run that never found the machine quiet can still be compared with the other's slow spell. Spells differ among
    /// themselves, which must not raise an alarm, so they can only show a pass.
    pub fn judge_stored(&mut self, gate: Gate, [base, new]: [&Series; 2]) {
        self.judge(gate, gate.of_runs(&base.samples, &new.samples));
        let are_alike = |both| drift(both).map(|drift| (1.0 / SAME_STATE..SAME_STATE).contains(&drift));
        let spells = [&base.slow_spell[..], &new.slow_spell];
        let are_both_quiet = are_alike([&base.samples, &new.samples]) == Some(true)
            && are_alike([&base.samples, spells[0]]) == Some(false);
        if self.verdict == Verdict::Inconclusive && !are_both_quiet && are_alike(spells) == Some(true) {
            let ratio = gate.of_runs(spells[0], spells[1]);
            if gate.verdict(ratio) == Verdict::Pass {
                self.times = Times::new(&self.subject, spells.map(|samples| Some(typical(samples))));
                self.reason = Some("in slow spells of the machine".into());
                self.judge(gate, ratio);
            }
        }
    }

    /// Each side's own median may come from another spell of the machine. So the two times that are shown are those of
    /// a typical pair, set apart by the estimated ratio.
    pub fn judge_pairs(&mut self, gate: Gate) {
        let ratio = gate.of_pairs(&self.pairs);
        let (level, half) = (
            median(self.pairs.iter().map(|[base, new]| (base * new).sqrt()).collect()),
            ratio.estimate.sqrt(),
        );
        self.times = Times::new(&self.subject, [Some(level / half), Some(level * half)]);
        self.judge(gate, ratio);
    }
}

/// One finding for each scenario of either run. Those that are left inconclusive are ready to be judged by
/// time, and come with their two series.
pub fn pair([base, new]: [&Run; 2], by: Measure, limit: f64) -> Vec<(Finding, Option<[&Series; 2]>)> {
    let (mut findings, mut answered) = (Vec::new(), Vec::new());
    for run in &new.scenarios {
        let Some(earlier) = counterpart(&run.subject, base) else {
            findings.push((Finding::new(&run.subject, [None, Some(run)], Verdict::New, None), None));
            continue;
        };
        answered.push(&earlier.subject);
        let finding =
            |verdict, reason| Finding::new(&run.subject, [Some(earlier), Some(run)], verdict, reason);
        let obstacle =
            (base.origin.machine != new.origin.machine).then(|| "the machines or the builds differ".into());
        findings.push(
            match (other_workload(&earlier.subject, &run.subject), other_digest(earlier, run), by) {
                (Some(reason), ..) => (finding(Verdict::NotComparable, Some(reason)), None),
                (_, Some((verdict, reason)), _) => (finding(verdict, Some(reason)), None),
                (.., Measure::Work) => (by_work(finding(Verdict::Pass, None), [earlier, run], limit), None),
                (.., Measure::Time) => match obstacle.or(other_engine(&earlier.subject, &run.subject)) {
                    Some(reason) => (finding(Verdict::NotComparable, Some(reason)), None),
                    None if is_same_run(earlier, run) => {
                        (finding(Verdict::Pass, Some("both are the same run".into())), None)
                    }
                    None => (finding(Verdict::Inconclusive, None), Some([earlier, run])),
                },
            },
        );
    }
    for run in &base.scenarios {
        // Work and digests are the same on every engine, so any stands for all.
        let answers = |subject: &&Subject| {
            **subject == run.subject || by == Measure::Work && is_same_scene(subject, &run.subject)
        };
        if !answered.iter().any(answers) {
            let reason = Some("the new run lacks it".into());
            findings
                .push((Finding::new(&run.subject, [Some(run), None], Verdict::NotComparable, reason), None));
        }
    }
    findings
}

fn is_same_scene(a: &Subject, b: &Subject) -> bool {
    let size = |subject: &Subject| subject.case().map(|case| (case.cars, case.length));
    a.name() == b.name() && size(a) == size(b)
}

/// Two measurements never agree to the last digit, so these are one, and no noise lies between them.
fn is_same_run(a: &Series, b: &Series) -> bool {
    a.samples.len() > 1 && a.samples == b.samples
}

/// The series of the same scene, on the same engine if there is one.
fn counterpart<'a>(subject: &Subject, run: &'a Run) -> Option<&'a Series> {
    let scenes = run.scenarios.iter().filter(|series| is_same_scene(&series.subject, subject));
    scenes.min_by_key(|series| {
        series.subject.case().zip(subject.case()).map(|(a, b)| (a.threads != b.threads, a.simd != b.simd))
    })
}

fn other_workload(base: &Subject, new: &Subject) -> Option<String> {
    match base.case().zip(new.case()) {
        Some((base, new)) if base.version != new.version => {
            Some(format!("workload version {} is now {}", base.version, new.version))
        }
        Some((base, new)) => (base.input != new.input).then(|| "the track or the log differs".into()),
        None => (base != new).then(|| "the input differs".into()),
    }
}

/// A base with no digest promises nothing. One that has a digest must not lose it unseen.
fn other_digest(base: &Series, new: &Series) -> Option<(Verdict, String)> {
    match (base.digest.as_ref()?, &new.digest) {
        (base, Some(new)) => (base != new).then(|| (Verdict::Changed, format!("digest {base} is now {new}"))),
        (_, None) => Some((Verdict::NotComparable, "the new run has no digest".into())),
    }
}

fn other_engine(base: &Subject, new: &Subject) -> Option<String> {
    let (base, new) = base.case().zip(new.case())?;
    ((&base.simd, base.threads) != (&new.simd, new.threads))
        .then(|| format!("the base ran with {} on {}", base.simd, threads(base.threads)))
}

fn by_work(mut finding: Finding, [base, new]: [&Series; 2], limit: f64) -> Finding {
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
