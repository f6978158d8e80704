//! Any two programs, which print their own samples or else are timed as a whole.

use std::process::Command;
use std::time::Instant;

use super::read::{is_results, parse, refused, text};
use super::run::{Run, Series, typical};
use super::turns::{Rivals, output_of};
use crate::failure::{Failure, Outcome};
use crate::output::{printable, tell};

/// The name of the one scenario of a program that prints no results.
const WALL_TIME: &str = "wall time";

pub struct Commands {
    typed: Vec<String>,
    words: Vec<Vec<String>>,
}

impl Commands {
    /// The base's and the new one's.
    pub fn new(typed: &[String]) -> Outcome<Self> {
        let split = |command: &String| {
            let cause = match shlex::split(command) {
                Some(words) if !words.is_empty() => return Ok(words),
                Some(_) => "is empty",
                None => "ends inside a quotation, or after a backslash",
            };
            Err(Failure::Usage(printable(&format!("the command {command:?} {cause}"))))
        };
        Ok(Self { words: typed.iter().map(split).collect::<Outcome<_>>()?, typed: typed.to_vec() })
    }
}

impl Rivals for Commands {
    fn runs_one_scenario(&self) -> bool {
        false
    }

    fn run(&self, side: usize, scenario: Option<&str>) -> Outcome<Run> {
        let (name, words, start) = (&self.typed[side], &self.words[side], Instant::now());
        let output = output_of(name, Command::new(&words[0]).args(&words[1..]))?;
        let wall_time = start.elapsed().as_nanos().max(1) as f64;
        let printed = text(&output[..]).unwrap_or_default();
        if is_results(&printed) {
            return parse(name, &printed).map_err(|cause| refused(&format!("the output of {name}"), &cause));
        }
        if scenario.is_none() && String::from_utf8_lossy(&output).contains("samples_ns") {
            let cause =
                "its output has samples_ns, but is not one JSON object of results, so the whole run is timed";
            tell("warning", printable(&format!("{name}: {cause}")));
        }
        Ok(Run::of_other(name, vec![Series::of_times(WALL_TIME.into(), &[wall_time], None)]))
    }

    fn time(&self, series: &Series) -> f64 {
        typical(&series.samples)
    }
}
