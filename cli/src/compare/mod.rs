//! The regression gate.

mod advice;
mod against;
mod commands;
mod criterion;
mod decision;
mod findings;
mod ranks;
mod read;
mod run;
mod summary;
mod turns;

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde::Serialize;

use crate::document::Destinations;
use crate::failure::{Failure, Outcome};
use crate::input::is_standard;
use crate::output::check_apart;
use against::{Builds, Forwarded};
use commands::Commands;
use decision::{Gate, Verdict};
use findings::{Finding, Measure, pair};
use read::read_path;
use run::{Origin, Run};
use turns::Rivals;

/// Judge whether a new build is slower than a base, or gives other results
///
/// The exit status is 0 for a pass, 3 if it is slower, 4 if its results changed, and 5 if the comparison is
/// inconclusive or the runs are not comparable.
#[derive(Args)]
#[command(
    group(ArgGroup::new("sides").required(true).args(["base", "bases", "against", "commands"])),
    override_usage = "trackspace compare [OPTIONS] <BASE.json> <NEW.json>
       trackspace compare [OPTIONS] --base <FILE>... --new <FILE>...
       trackspace compare [OPTIONS] --commands <BASE> <NEW>
       trackspace compare [OPTIONS] --against <BINARY>"
)]
pub struct Compare {
    /// The results before the change: of `bench --json`, of your own program, or a folder of Criterion's
    #[arg(value_name = "BASE.json", requires = "new")]
    base: Option<PathBuf>,
    /// The same, after it
    #[arg(value_name = "NEW.json")]
    new: Option<PathBuf>,
    /// Several runs of the base, which withstand more noise than one
    #[arg(long = "base", value_name = "FILE", num_args = 1.., requires = "news")]
    bases: Vec<PathBuf>,
    /// Several runs of the new build
    #[arg(long = "new", value_name = "FILE", num_args = 1.., conflicts_with_all = ["base", "against", "commands"])]
    news: Vec<PathBuf>,
    /// Run any two commands in turns, with no shell. Each prints its samples as JSON, or is timed as a whole
    #[arg(long, value_names = ["BASE", "NEW"], num_args = 2, action = clap::ArgAction::Set)]
    commands: Vec<String>,
    /// Take this trackspace program as the base, and run the two in turns
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    /// The new program [default: this one]
    #[arg(long, value_name = "BINARY", conflicts_with_all = ["base", "bases", "commands"])]
    candidate: Option<PathBuf>,
    /// The growth in cost that still passes
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    threshold: f64,
    /// What cost means
    #[arg(long, value_name = "MEASURE", default_value = "time")]
    by: Measure,
    #[command(flatten)]
    destinations: Destinations,
    #[command(flatten)]
    selection: Forwarded,
}

fn percent(text: &str) -> Result<f64, String> {
    let value =
        text.strip_suffix('%').unwrap_or(text).parse().ok().filter(|value| (0.0..=1e4).contains(value));
    value.ok_or_else(|| "expected a percentage from 0 to 10000, such as 10".into())
}

#[derive(Serialize)]
struct Comparison {
    /// Of this format.
    version: u32,
    verdict: Verdict,
    by: Measure,
    /// In percent.
    threshold: f64,
    base: Origin,
    new: Origin,
    scenarios: Vec<Finding>,
    advice: Option<String>,
}

impl Compare {
    /// Gives the exit status of the verdict.
    pub(crate) fn run(self) -> Outcome<u8> {
        self.destinations.check()?;
        let files = [(&self.base, &self.bases), (&self.new, &self.news)]
            .map(|(one, many)| one.iter().chain(many).collect::<Vec<_>>());
        let programs = self.against.iter().chain(&self.candidate);
        check_apart(
            &self.destinations.markdown,
            files.concat().into_iter().chain(programs).chain(&self.selection.files),
        )?;
        if files.concat().iter().filter(|path| is_standard(path)).count() > 1 {
            return Err(Failure::Usage("BASE.json and NEW.json cannot both be standard input".into()));
        }
        let read_all = |paths: &[&PathBuf]| {
            Run::merged(&paths.iter().map(|path| read_path(path)).collect::<Outcome<Vec<_>>>()?)
        };
        let rivals = self.rivals()?;
        let mut runs = match &rivals {
            Some(rivals) => turns::survey(&**rivals)?,
            None => [read_all(&files[0])?, read_all(&files[1])?],
        };
        Run::drop_unlike_references(&mut runs);
        let limit = 1.0 + self.threshold / 100.0;
        let paired = pair(runs.each_ref(), self.by, limit);
        let gate = Gate { limit, scenarios: paired.iter().filter(|(_, runs)| runs.is_some()).count() };
        let mut scenarios = Vec::new();
        for (mut finding, runs) in paired {
            if let (Some(both), None) = (runs, &rivals) {
                finding.judge_stored(gate, both);
            }
            scenarios.push(finding);
        }
        rivals.map_or(Ok(()), |rivals| turns::settle(&*rivals, &runs, &mut scenarios, gate))?;

        let verdict = scenarios.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::NotComparable);
        let advice = advice::advice(verdict, self.by, &runs, &scenarios);
        let [base, new] = runs.map(|run| run.origin);
        let comparison = Comparison {
            version: 1,
            verdict,
            by: self.by,
            threshold: self.threshold,
            base,
            new,
            scenarios,
            advice,
        };
        let title = format!("trackspace compare: {}", verdict.words());
        match self.destinations.write(&comparison, &title, &summary::blocks(&comparison)) {
            // `compare ... | head` must not turn a failure into a pass.
            Ok(()) | Err(Failure::ClosedPipe) => Ok(verdict.status()),
            Err(failure) => Err(failure),
        }
    }

    fn rivals(&self) -> Outcome<Option<Box<dyn Rivals + '_>>> {
        match &self.against {
            Some(_) if self.selection.reads_standard_input() => Err(Failure::Usage(
                "--against runs each program many times, so it cannot read standard input".into(),
            )),
            Some(base) => {
                let new = self.candidate.clone().map_or_else(this_program, Ok)?;
                Ok(Some(Box::new(Builds { programs: [base.clone(), new], options: &self.selection })))
            }
            None if !self.selection.is_empty() => {
                Err(Failure::Usage("the options that choose what to measure go with --against".into()))
            }
            None if self.commands.is_empty() => Ok(None),
            None => Ok(Some(Box::new(Commands::new(&self.commands)?))),
        }
    }
}

/// Under the Python package the executable is the interpreter, and the command is the script that it runs.
fn this_program() -> Outcome<PathBuf> {
    let is_python = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("python"))
    };
    let program = match std::env::current_exe() {
        Ok(path) if is_python(&path) => {
            let script = std::env::args_os().nth(1).map(PathBuf::from);
            script.filter(|script| {
                script.is_file() && script.file_stem().is_some_and(|stem| stem == "trackspace")
            })
        }
        path => path.ok(),
    };
    program
        .ok_or_else(|| Failure::Usage("cannot tell where this program is; name it with --candidate".into()))
}
