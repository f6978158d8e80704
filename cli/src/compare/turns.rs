//! Runs two programs in turns on this machine, until each scenario has a verdict.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches};

use super::decision::{Gate, LOOKS, Verdict};
use super::findings::Finding;
use super::read::read;
use crate::bench::measure::rounded;
use crate::bench::median::median;
use crate::bench::report::{Case, Report};
use crate::bench::selection::{Selection, distinct};
use crate::failure::{Failure, Outcome};
use crate::input::progress_bar;
use crate::output::printable;

/// One run is short, so that the two of a pair meet the machine in the same state.
const SAMPLE: [&str; 2] = ["--rounds=3", "--seconds=0.12"];
const SURVEY: [&str; 2] = ["--rounds=1", "--seconds=0"];

/// The options of [`Selection`] as they were typed, for the two programs.
pub struct Forwarded {
    scenarios: Vec<OsString>,
    others: Vec<OsString>,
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
        let mut forwarded = Self { scenarios: Vec::new(), others: Vec::new() };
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

pub struct Rivals<'a> {
    /// The base and the new one.
    pub programs: [PathBuf; 2],
    pub options: &'a Forwarded,
}

impl Rivals<'_> {
    /// One quick run of each, for its scenarios, digests and counters.
    pub fn survey(&self) -> Outcome<[Report; 2]> {
        let bar = progress_bar(Some(2), "{bar:20} checking the answers of both programs");
        let run = |program: &Path| {
            bar.tick();
            self.run(program, &SURVEY, &self.options.scenarios).inspect(|_| bar.inc(1))
        };
        Ok([run(&self.programs[0])?, run(&self.programs[1])?])
    }

    /// Times the inconclusive findings. Each look reruns only those that are still open, going round them, so that
    /// a slow spell is shared out. Which program goes first alternates too.
    pub fn settle(&self, findings: &mut [Finding], gate: Gate) -> Outcome {
        let mut done = 0;
        for look in LOOKS {
            let open = findings.iter().filter(|finding| finding.verdict == Verdict::Inconclusive);
            let names = distinct(&open.map(|finding| finding.case.name.clone()).collect::<Vec<_>>());
            let bar = progress_bar(Some(((look - done) * names.len()) as u64), "{bar:20} {msg}");
            for (turn, name) in (done..look).flat_map(|turn| names.iter().map(move |name| (turn, name))) {
                bar.set_message(format!("{}, pair {} of {look}", printable(name), turn + 1));
                self.take_turn(findings, name, turn % 2)?;
                bar.inc(1);
            }
            for finding in findings.iter_mut().filter(|finding| finding.verdict == Verdict::Inconclusive) {
                [finding.base_ns_per_car, finding.new_ns_per_car] = [0, 1]
                    .map(|side| Some(rounded(median(finding.pairs.iter().map(|pair| pair[side]).collect()))));
                finding.judge(gate, gate.of_pairs(&finding.pairs));
            }
            done = look;
        }
        Ok(())
    }

    fn take_turn(&self, findings: &mut [Finding], name: &str, first: usize) -> Outcome {
        let run =
            |side: usize| self.run(&self.programs[side], &SAMPLE, &[format!("--scenario={name}").into()]);
        let mut reports = [run(first)?, run(1 - first)?];
        reports.rotate_left(first);
        let is_open =
            |finding: &&mut Finding| finding.verdict == Verdict::Inconclusive && finding.case.name == name;
        for finding in findings.iter_mut().filter(is_open) {
            let time = |side: usize| {
                let lacks = || failed(&self.programs[side], &format!("it left out {name} on a later run"));
                best_round(&reports[side], &finding.case).ok_or_else(lacks)
            };
            finding.pairs.push([time(0)?, time(1)?]);
        }
        Ok(())
    }

    fn run(&self, program: &Path, effort: &[&str], scenarios: &[OsString]) -> Outcome<Report> {
        let mut command = Command::new(program);
        command.args(["bench", "--json"]).args(effort).args(scenarios).args(&self.options.others);
        let output = command.stdin(Stdio::null()).output();
        let output = output.map_err(|error| failed(program, &format!("cannot run it: {error}")))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().find_map(|line| line.strip_prefix("error: ")).or(said.lines().next());
            return Err(failed(
                program,
                &format!("`bench` failed ({}): {}", output.status, cause.unwrap_or("no message")),
            ));
        }
        read(&format!("the output of {}", program.display()), &output.stdout[..])
    }
}

/// Other work on the machine only ever adds time, so the best round is the least disturbed.
fn best_round(report: &Report, case: &Case) -> Option<f64> {
    let run = report.scenarios.iter().find(|run| run.case == *case)?;
    run.rounds.iter().copied().reduce(f64::min).map(|round| rounded(round * run.ns_per_car))
}

fn failed(program: &Path, cause: &str) -> Failure {
    Failure::Input(printable(&format!("{}: {cause}", program.display())))
}
