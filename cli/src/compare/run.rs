//! What the gate knows of a run, whichever program made it.

use serde::Serialize;
use trackspace_scenarios::internal::median::median;

use crate::bench::report::{Case, Counters, MOST_ROUNDS, Machine, Report};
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

#[derive(Clone)]
pub struct Series {
    pub subject: Subject,
    pub digest: Option<String>,
    /// From 1 to [`MOST_ROUNDS`] times, in nanoseconds.
    pub samples: Vec<f64>,
    pub reference_ns: Option<f64>,
    pub work: Option<Counters>,
}

impl Series {
    /// More samples than the rank tests can count become the medians of their consecutive parts.
    pub fn of_samples(name: String, samples: &[f64]) -> Self {
        let parts = samples.len().min(MOST_ROUNDS);
        let part = |index: usize| {
            median(samples[index * samples.len() / parts..(index + 1) * samples.len() / parts].to_vec())
        };
        Self {
            subject: Subject::Other { name, input: None },
            digest: None,
            samples: (0..parts).map(part).collect(),
            reference_ns: None,
            work: None,
        }
    }

    pub fn typical(&self) -> f64 {
        median(self.samples.clone())
    }
}

/// Where a run comes from. Only `trackspace bench` says its version and its machine.
#[derive(Clone, Serialize)]
pub struct Origin {
    pub source: String,
    pub trackspace: Option<String>,
    pub machine: Option<Machine>,
}

pub struct Run {
    pub origin: Origin,
    pub scenarios: Vec<Series>,
}

impl Run {
    pub fn of_other(source: &str, scenarios: Vec<Series>) -> Self {
        Self { origin: Origin { source: source.into(), trackspace: None, machine: None }, scenarios }
    }

    pub fn of_report(source: &str, report: Report) -> Self {
        let scenarios = report.scenarios.into_iter().map(|row| Series {
            samples: row.rounds.iter().map(|round| round * row.ns_per_car).collect(),
            subject: Subject::Ours(row.case),
            digest: Some(row.digest),
            reference_ns: Some(row.reference_ns),
            work: row.work,
        });
        let origin = Origin {
            source: source.into(),
            trackspace: Some(report.trackspace),
            machine: Some(report.machine),
        };
        Self { origin, scenarios: scenarios.collect() }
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
            for first in &run.scenarios {
                if all.find(&first.subject).is_some() {
                    continue;
                }
                let each = || runs.iter().filter_map(|other| Some((other, other.find(&first.subject)?)));
                if let Some((other, _)) = each().find(|(_, series)| series.digest != first.digest) {
                    return differs(other, &format!("its digest of {}", first.subject.name()));
                }
                let pooled: Vec<f64> =
                    each().flat_map(|(_, series)| series.samples.iter().copied()).collect();
                let shares = first.samples.len().max(ENOUGH_SAMPLES).min(pooled.len());
                let best = |share: usize| {
                    pooled[share..].iter().step_by(shares).copied().fold(f64::INFINITY, f64::min)
                };
                let reference_ns = each().filter_map(|(_, series)| series.reference_ns).reduce(f64::min);
                all.scenarios.push(Series {
                    samples: (0..shares).map(best).collect(),
                    reference_ns,
                    ..first.clone()
                });
            }
        }
        Ok(all)
    }
}
