//! Opens stored results, and refuses those that make no sense.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use crate::bench::report::{FORMAT_VERSION, MOST_ROUNDS, Measured, Report};
use crate::failure::{Failure, Outcome};
use crate::input::{self, name_of};
use crate::output::printable;

/// Far more than the largest sweep needs.
const MOST_BYTES: u64 = 1 << 24;
/// Times and their factors lie between this and its inverse, so that no product or ratio of them overflows.
const GREATEST: f64 = 1e15;

pub fn read_file(path: &Path) -> Outcome<Report> {
    read(&name_of(path), input::open(path, false)?)
}

/// PowerShell writes redirected output as UTF-16, or with a byte order mark.
pub fn read(name: &str, source: impl Read) -> Outcome<Report> {
    let mut bytes = Vec::new();
    let text = DecodeReaderBytes::new(source).take(MOST_BYTES + 1).read_to_end(&mut bytes);
    let report = match text {
        Err(error) => Err(format!("cannot read it: {error}")),
        Ok(length) if length as u64 > MOST_BYTES => {
            Err(format!("it is larger than {} MiB", MOST_BYTES >> 20))
        }
        Ok(_) => parse(&bytes),
    };
    report.map_err(|cause| Failure::Input(printable(&format!("{name}: {cause}"))))
}

fn parse(bytes: &[u8]) -> Result<Report, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let foreign =
        |error: serde_json::Error| format!("it is not the output of `trackspace bench --json`: {error}");
    let Versioned { version } = serde_json::from_slice(bytes).map_err(foreign)?;
    if version != FORMAT_VERSION {
        return Err(format!(
            "its format is version {version}, and this trackspace reads version {FORMAT_VERSION}; use a newer one"
        ));
    }
    let report: Report = serde_json::from_slice(bytes).map_err(foreign)?;
    if report.scenarios.is_empty() {
        return Err("it has no scenarios".into());
    }
    for (index, row) in report.scenarios.iter().enumerate() {
        let is_repeated = report.scenarios[..index].iter().any(|earlier| earlier.case == row.case);
        if let Some(fault) = fault(row).or(is_repeated.then(|| "it repeats an earlier one".into())) {
            return Err(format!("scenario {} ({}): {fault}", index + 1, row.case.name));
        }
    }
    Ok(report)
}

fn fault(row: &Measured) -> Option<String> {
    let times = [("ns_per_car", row.ns_per_car), ("reference_ns", row.reference_ns)];
    let mut numbers = times.into_iter().chain(row.rounds.iter().map(|&round| ("each of the rounds", round)));
    if let Some((name, value)) = numbers.find(|(_, value)| !(1.0 / GREATEST..GREATEST).contains(value)) {
        Some(format!("{name} must be positive and under {GREATEST:e}, not {value:?}"))
    } else if !(1..=MOST_ROUNDS).contains(&row.rounds.len()) {
        Some(format!("it must have 1 to {MOST_ROUNDS} rounds, not {}", row.rounds.len()))
    } else if row.digest.is_empty() {
        Some("its digest is empty".into())
    } else {
        None
    }
}
