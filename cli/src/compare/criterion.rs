//! Reads the results that Criterion leaves in a folder.

use std::fs::File;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::read::{refused, samples_fault, text};
use super::run::{Run, Series};
use crate::failure::Outcome;
use crate::input::name_of;

#[derive(Deserialize)]
struct Benchmark {
    full_id: String,
}

/// The nanoseconds that each number of iterations took.
#[derive(Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// Each benchmark's latest run is in a folder called `new`, beside its saved baselines. One of those can be named itself.
pub fn read_folder(folder: &Path) -> Outcome<Run> {
    let (name, mut scenarios) = (name_of(folder), Vec::<Series>::new());
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| refused(&name, &format!("cannot read it: {error}")))?;
        if (entry.depth() == 0 || entry.file_name() == "new") && entry.path().join("sample.json").is_file() {
            let series = read_benchmark(entry.path())?;
            if scenarios.iter().any(|earlier| earlier.subject == series.subject) {
                return Err(refused(
                    &name,
                    &format!("it has {} twice; name the folder of one run", series.subject.name()),
                ));
            }
            scenarios.push(series);
        }
    }
    if scenarios.is_empty() {
        return Err(refused(
            &name,
            "it is a folder, but has none of Criterion's results; name a copy of target/criterion",
        ));
    }
    Ok(Run::of_other(&name, scenarios))
}

fn read_benchmark(folder: &Path) -> Outcome<Series> {
    let (Benchmark { full_id }, path) =
        (read_json(&folder.join("benchmark.json"))?, folder.join("sample.json"));
    let Samples { iters, times } = read_json(&path)?;
    let samples: Vec<f64> = times.iter().zip(&iters).map(|(time, iterations)| time / iterations).collect();
    let uneven = (iters.len() != times.len()).then(|| "it has not as many times as iters".into());
    match uneven.or(samples_fault(&samples, "times per iteration")) {
        Some(fault) => Err(refused(&name_of(&path), &fault)),
        None => Ok(Series::of_times(full_id, &samples, None)),
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Outcome<T> {
    let bytes = File::open(path).map_err(|error| format!("cannot read it: {error}")).and_then(text);
    let parse = |bytes: Vec<u8>| {
        serde_json::from_slice(&bytes).map_err(|error| format!("it is not one of Criterion's files: {error}"))
    };
    bytes.and_then(parse).map_err(|cause| refused(&name_of(path), &cause))
}
