//! What the gate knows of a run, whichever program made it.

use serde::Serialize;
use trackspace_scenarios::internal::median::median;

use crate::bench::report::{Case, Counters, MOST_ROUNDS, Machine, Measured, Report};
use crate::failure::{Failure, Outcome};
use crate::output::printable;

/// The samples of several runs are merged into no fewer than this, which is enough for any verdict.
const ENOUGH_SAMPLES: usize = 10;

/// What was measured.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Subject {
    /// A scenario of `trackspace bench`, whose times are per car.
    Ours(Case),
    Other {
        name: String,
        input: Option<String>,
    },
}

impl Subject {
    pub fn name(&self) -> &str {
        match self {
            Self::Ours(Case { name, .. }) | Self::Other { name, .. } => name,
        }
    }

    pub fn case(&self) -> Option<&Case> {
        match self {
            Self::Ours(case) => Some(case),
            Self::Other { .. } => None,
        }
    }
}

/// A time, and that of the reference beside it.
#[derive(Clone, Copy, PartialEq)]
pub struct Sample {
    pub ns: f64,
    pub reference_ns: Option<f64>,
}

pub fn typical(samples: &[Sample]) -> f64 {
    median(samples.iter().map(|sample| sample.ns).collect())
}

/// How many times as long the reference took beside the new samples as beside the base's.
pub fn drift(both: [&[Sample]; 2]) -> Option<f64> {
    let [base, new] =
        both.map(|samples| samples.iter().map(|sample| sample.reference_ns).collect::<Option<Vec<_>>>());
    base.zip(new)
        .filter(|(base, new)| !base.is_empty() && !new.is_empty())
        .map(|(base, new)| median(new) / median(base))
}

#[derive(Clone)]
pub struct Series {
    pub subject: Subject,
    pub digest: Option<String>,
    /// From 1 to [`MOST_ROUNDS`].
    pub samples: Vec<Sample>,
    /// From when the machine was at its slowest, if that is known.
    pub slow_spell: Vec<Sample>,
    pub work: Option<Counters>,
}

impl Series {
    /// More times than the rank tests can count become the medians of their consecutive parts.
    pub fn of_times(name: String, times: &[f64], reference_ns: Option<f64>) -> Self {
        let parts = times.len().min(MOST_ROUNDS);
        let part = |index: usize| Sample {
            ns: median(times[index * times.len() / parts..(index + 1) * times.len() / parts].to_vec()),
            reference_ns,
        };
        Self {
            subject: Subject::Other { name, input: None },
            digest: None,
            samples: (0..parts).map(part).collect(),
            slow_spell: Vec::new(),
            work: None,
        }
    }

    fn of_ours(row: Measured) -> Self {
        let samples = |rounds: &[f64], references: &[f64]| -> Vec<Sample> {
            let both = rounds.iter().zip(references.iter().chain(std::iter::repeat(&1.0)));
            both.map(|(round, reference)| Sample {
                ns: round * row.ns_per_car,
                reference_ns: Some(reference * row.reference_ns),
            })
            .collect()
        };
        Self {
            samples: samples(&row.rounds, &row.references),
            slow_spell: row
                .slow_spell
                .as_ref()
                .map_or(Vec::new(), |spell| samples(&spell.rounds, &spell.references)),
            subject: Subject::Ours(row.case),
            digest: Some(row.digest),
            work: row.work,
        }
    }
}

/// Where a run comes from. Only `trackspace bench` says its version and its machine.
#[derive(Clone, Serialize)]
pub struct Origin {
    pub source: String,
    pub trackspace: Option<String>,
    pub machine: Option<Machine>,
    #[serde(skip)]
    reference_version: Option<u32>,
}

pub struct Run {
    pub origin: Origin,
    pub scenarios: Vec<Series>,
}

impl Run {
    pub fn of_other(source: &str, scenarios: Vec<Series>) -> Self {
        Self {
            origin: Origin {
                source: source.into(),
                trackspace: None,
                machine: None,
                reference_version: None,
            },
            scenarios,
        }
    }

    pub fn of_report(source: &str, report: Report) -> Self {
        let scenarios = report.scenarios.into_iter().map(Series::of_ours);
        let origin = Origin {
            source: source.into(),
            trackspace: Some(report.trackspace),
            machine: Some(report.machine),
            reference_version: report.reference_version,
        };
        Self { origin, scenarios: scenarios.collect() }
    }

    /// The times of two different loops say nothing about the machine.
    pub fn drop_unlike_references(both: &mut [Self; 2]) {
        if both[0].origin.reference_version != both[1].origin.reference_version {
            for series in both.iter_mut().flat_map(|run| &mut run.scenarios) {
                series.samples.iter_mut().for_each(|sample| sample.reference_ns = None);
                series.slow_spell.clear();
            }
        }
    }

    pub fn find(&self, subject: &Subject) -> Option<&Series> {
        self.scenarios.iter().find(|series| series.subject == *subject)
    }

    /// Several runs of one build as one. Their samples are dealt out in turn, and the best of each share is kept, so a run
    /// that met a slow spell does no harm.
    pub fn merged(runs: &[Self]) -> Outcome<Self> {
        let mut all = Self { origin: runs[0].origin.clone(), scenarios: Vec::new() };
        all.origin.source = runs.iter().map(|run| run.origin.source.as_str()).collect::<Vec<_>>().join(", ");
        for run in runs {
            let differs = |other: &Self, what: &str| {
                let (one, other) = (&run.origin.source, &other.origin.source);
                Err(Failure::Input(printable(&format!(
                    "{one}: {what} differs from that of {other}, so the two cannot stand for one build"
                ))))
            };
            if run.origin.machine != all.origin.machine {
                return differs(&runs[0], "its machine");
            }
            if run.origin.reference_version != all.origin.reference_version {
                return differs(&runs[0], "its reference loop");
            }
            for first in &run.scenarios {
                if all.find(&first.subject).is_some() {
                    continue;
                }
                let each = || runs.iter().filter_map(|other| Some((other, other.find(&first.subject)?)));
                if let Some((other, _)) = each().find(|(_, series)| series.digest != first.digest) {
                    return differs(other, &format!("its digest of {}", first.subject.name()));
                }
                let pooled: Vec<Sample> =
                    each().flat_map(|(_, series)| series.samples.iter().copied()).collect();
                let shares = first.samples.len().max(ENOUGH_SAMPLES).min(pooled.len());
                let best = |share: usize| {
                    pooled[share..].iter().step_by(shares).copied().min_by(|a, b| a.ns.total_cmp(&b.ns))
                };
                all.scenarios
                    .push(Series { samples: (0..shares).filter_map(best).collect(), ..first.clone() });
            }
        }
        Ok(all)
    }
}
