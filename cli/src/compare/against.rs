//! Two trackspace programs, whose `bench` is run with the options that were typed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches};

use super::read::read;
use super::run::{Run, Series};
use super::turns::{Rivals, output_of};
use crate::bench::selection::Selection;
use crate::failure::Outcome;

/// One run is short, so that the two of a pair meet the machine in the same state.
const SAMPLE: [&str; 2] = ["--rounds=3", "--seconds=0.12"];
const SURVEY: [&str; 2] = ["--rounds=1", "--seconds=0"];

/// The options of [`Selection`] as they were typed, for the two programs.
pub struct Forwarded {
    scenarios: Vec<OsString>,
    others: Vec<OsString>,
    /// Those that the programs read.
    pub files: Vec<PathBuf>,
}

impl Forwarded {
    pub fn is_empty(&self) -> bool {
        self.scenarios.is_empty() && self.others.is_empty()
    }

    pub fn reads_standard_input(&self) -> bool {
        self.others.iter().any(|word| word == "-")
    }
}

impl Args for Forwarded {
    fn augment_args(command: clap::Command) -> clap::Command {
        Selection::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Selection::augment_args_for_update(command)
    }
}

impl FromArgMatches for Forwarded {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let files = Selection::from_arg_matches(matches)?.files().cloned().collect();
        let mut forwarded = Self { scenarios: Vec::new(), others: Vec::new(), files };
        for option in Selection::augment_args(clap::Command::new("")).get_arguments() {
            let (id, Some(long)) = (option.get_id().as_str(), option.get_long()) else { continue };
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let words = if id == "scenario" { &mut forwarded.scenarios } else { &mut forwarded.others };
            for values in matches.get_raw_occurrences(id).into_iter().flatten() {
                let values: Vec<OsString> = values.map(Into::into).collect();
                words.push(format!("--{long}").into());
                match option.get_value_delimiter() {
                    _ if !option.get_action().takes_values() => {}
                    Some(_) => words.push(values.join(",".as_ref())),
                    None => words.extend(values),
                }
            }
        }
        Ok(forwarded)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|forwarded| *self = forwarded)
    }
}

pub struct Builds<'a> {
    /// The base and the new one.
    pub programs: [PathBuf; 2],
    pub options: &'a Forwarded,
}

impl Rivals for Builds<'_> {
    fn runs_one_scenario(&self) -> bool {
        true
    }

    fn run(&self, side: usize, scenario: Option<&str>) -> Outcome<Run> {
        let (name, mut command) =
            (self.programs[side].display().to_string(), Command::new(&self.programs[side]));
        command.args(["bench", "--json"]);
        match scenario {
            Some(scenario) => command.args(SAMPLE).arg(format!("--scenario={scenario}")),
            None => command.args(SURVEY).args(&self.options.scenarios),
        };
        read(&format!("the output of {name}"), &output_of(&name, command.args(&self.options.others))?[..])
    }

    /// Other work on the machine only ever adds time, so the best round is the least disturbed.
    fn time(&self, series: &Series) -> f64 {
        series.samples.iter().map(|sample| sample.ns).fold(f64::INFINITY, f64::min)
    }
}
