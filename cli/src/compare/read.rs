//! Opens stored results, and refuses those that make no sense.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::criterion;
use super::run::{Run, Series, Subject};
use crate::bench::report::{FORMAT_VERSION, MOST_ROUNDS, Measured, Report};
use crate::failure::{Failure, Outcome};
use crate::input::{self, is_standard, name_of};
use crate::output::printable;

/// Far more than the largest sweep needs.
const MOST_BYTES: u64 = 1 << 24;
/// Times and their factors lie between this and its inverse, so that no product or ratio of them overflows.
const GREATEST: f64 = 1e15;

/// A file, or a folder of Criterion's.
pub fn read_path(path: &Path) -> Outcome<Run> {
    if path.is_dir() && !is_standard(path) {
        criterion::read_folder(path)
    } else {
        read(&name_of(path), input::open(path, false)?)
    }
}

pub fn read(name: &str, source: impl Read) -> Outcome<Run> {
    text(source).and_then(|bytes| parse(name, &bytes)).map_err(|cause| refused(name, &cause))
}

pub fn refused(name: &str, cause: &str) -> Failure {
    Failure::Input(printable(&format!("{name}: {cause}")))
}

/// PowerShell writes redirected output as UTF-16, or with a byte order mark.
pub fn text(source: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match DecodeReaderBytes::new(source).take(MOST_BYTES + 1).read_to_end(&mut bytes) {
        Err(error) => Err(format!("cannot read it: {error}")),
        Ok(length) if length as u64 > MOST_BYTES => {
            Err(format!("it is larger than {} MiB", MOST_BYTES >> 20))
        }
        Ok(_) => Ok(bytes),
    }
}

/// The fields that tell the kinds of results apart.
#[derive(Deserialize)]
struct Kind {
    trackspace: Option<IgnoredAny>,
    scenarios: Option<Vec<KindOfScenario>>,
}

#[derive(Deserialize)]
struct KindOfScenario {
    samples_ns: Option<IgnoredAny>,
}

/// Whether a program's output is meant to be results, sound or not.
pub fn is_results(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes).is_ok_and(|Kind { trackspace, scenarios }| {
        scenarios.is_some_and(|all| trackspace.is_some() || all.iter().any(|row| row.samples_ns.is_some()))
    })
}

fn foreign(error: serde_json::Error) -> String {
    format!("it is not the output of `trackspace bench --json`, nor scenarios with samples_ns: {error}")
}

pub fn parse(name: &str, bytes: &[u8]) -> Result<Run, String> {
    let Kind { trackspace, scenarios } = serde_json::from_slice(bytes).map_err(foreign)?;
    let has_samples = scenarios.iter().flatten().any(|row| row.samples_ns.is_some());
    let run = match trackspace {
        Some(_) if !has_samples => Run::of_report(name, report(bytes)?),
        _ => Run::of_other(name, of_any_program(bytes)?),
    };
    if run.scenarios.is_empty() { Err("it has no scenarios".into()) } else { Ok(run) }
}

fn of_any_program(bytes: &[u8]) -> Result<Vec<Series>, String> {
    #[derive(Deserialize)]
    struct Results {
        scenarios: Vec<Row>,
    }
    #[derive(Deserialize)]
    struct Row {
        name: String,
        samples_ns: Vec<f64>,
        digest: Option<String>,
        input: Option<String>,
        reference_ns: Option<f64>,
    }
    let (Results { scenarios }, mut names) =
        (serde_json::from_slice(bytes).map_err(foreign)?, HashSet::new());
    let series = |(index, Row { name, samples_ns, digest, input, reference_ns }): (usize, Row)| {
        let repeat = (!names.insert(name.clone())).then(|| "it repeats an earlier one".into());
        let reference = out_of_range(reference_ns.map(|ns| ("reference_ns", ns)));
        match samples_fault(&samples_ns, "samples_ns").or(reference).or(repeat) {
            Some(fault) => Err(format!("scenario {} ({name}): {fault}", index + 1)),
            None => Ok(Series {
                subject: Subject::Other { name, input },
                digest,
                ..Series::of_times(String::new(), &samples_ns, reference_ns)
            }),
        }
    };
    scenarios.into_iter().enumerate().map(series).collect()
}

pub fn samples_fault(samples: &[f64], name: &str) -> Option<String> {
    let each = format!("each of the {name}");
    out_of_range(samples.iter().map(|&sample| (each.as_str(), sample)))
        .or(samples.is_empty().then(|| format!("it has no {name}")))
}

fn out_of_range<'a>(numbers: impl IntoIterator<Item = (&'a str, f64)>) -> Option<String> {
    let (name, value) = numbers.into_iter().find(|(_, value)| !(1.0 / GREATEST..GREATEST).contains(value))?;
    Some(format!("{name} must be positive and under {GREATEST:e}, not {value:?}"))
}

fn report(bytes: &[u8]) -> Result<Report, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_slice(bytes).map_err(foreign)?;
    if version != FORMAT_VERSION {
        return Err(format!(
            "its format is version {version}, and this trackspace reads version {FORMAT_VERSION}; use a newer one"
        ));
    }
    let report: Report = serde_json::from_slice(bytes).map_err(foreign)?;
    for (index, row) in report.scenarios.iter().enumerate() {
        let is_repeated = report.scenarios[..index].iter().any(|earlier| earlier.case == row.case);
        if let Some(fault) = fault(row).or(is_repeated.then(|| "it repeats an earlier one".into())) {
            return Err(format!("scenario {} ({}): {fault}", index + 1, row.case.name));
        }
    }
    Ok(report)
}

fn fault(row: &Measured) -> Option<String> {
    let slow_spell = row.slow_spell.as_ref().and_then(|spell| rounds_fault(&spell.rounds, &spell.references));
    out_of_range([("ns_per_car", row.ns_per_car), ("reference_ns", row.reference_ns)])
        .or(rounds_fault(&row.rounds, &row.references))
        .or(slow_spell.map(|fault| format!("in its slow_spell, {fault}")))
        .or(row.digest.is_empty().then(|| "its digest is empty".into()))
}

fn rounds_fault(rounds: &[f64], references: &[f64]) -> Option<String> {
    let wrong_count = || format!("it must have 1 to {MOST_ROUNDS} rounds, not {}", rounds.len());
    let count = (!(1..=MOST_ROUNDS).contains(&rounds.len())).then(wrong_count);
    count
        .or(samples_fault(rounds, "rounds"))
        .or(out_of_range(references.iter().map(|&one| ("each of the references", one))))
}
