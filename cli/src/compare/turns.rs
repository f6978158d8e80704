//! Runs two programs in turns on this machine, until each scenario has a verdict.

use std::process::{Command, Stdio};

use super::decision::{Gate, LOOKS, Verdict};
use super::findings::Finding;
use super::read::refused;
use super::run::{Run, Series};
use crate::bench::measure::rounded;
use crate::bench::selection::distinct;
use crate::failure::Outcome;
use crate::input::progress_bar;
use crate::output::printable;

/// The base, which is side 0, and the new program.
pub trait Rivals {
    /// If not, every run gives all scenarios.
    fn runs_one_scenario(&self) -> bool;

    /// With no scenario, this is the first run, which is for the digests and counters of all.
    fn run(&self, side: usize, scenario: Option<&str>) -> Outcome<Run>;

    /// The one time that stands for a run's samples.
    fn time(&self, series: &Series) -> f64;
}

/// One run of each, which also warms the machine's caches of files.
pub fn survey(rivals: &dyn Rivals) -> Outcome<[Run; 2]> {
    let bar = progress_bar(Some(2), "{bar:20} checking the answers of both programs");
    let run = |side: usize| {
        bar.tick();
        rivals.run(side, None).inspect(|_| bar.inc(1))
    };
    Ok([run(0)?, run(1)?])
}

fn is_open(finding: &&mut Finding) -> bool {
    finding.verdict == Verdict::Inconclusive
}

/// Times the inconclusive findings. Each look reruns only those that are still open, going round them, so that
/// a slow spell is shared out. Which program goes first alternates too.
pub fn settle(rivals: &dyn Rivals, surveys: &[Run; 2], findings: &mut [Finding], gate: Gate) -> Outcome {
    let mut done = 0;
    for look in LOOKS {
        let open: Vec<String> =
            findings.iter_mut().filter(is_open).map(|finding| finding.subject.name().into()).collect();
        let mut names = distinct(&open);
        names.truncate(if rivals.runs_one_scenario() { usize::MAX } else { 1 });
        let bar = progress_bar(Some(((look - done) * names.len()) as u64), "{bar:20} {msg}");
        for (turn, name) in (done..look).flat_map(|turn| names.iter().map(move |name| (turn, name))) {
            bar.set_message(format!("{}, pair {} of {look}", printable(name), turn + 1));
            let mut runs = [rivals.run(turn % 2, Some(name))?, rivals.run(1 - turn % 2, Some(name))?];
            runs.rotate_left(turn % 2);
            for finding in findings.iter_mut().filter(is_open) {
                if finding.subject.name() == name || !rivals.runs_one_scenario() {
                    add_pair(rivals, surveys, &runs, finding)?;
                }
            }
            bar.inc(1);
        }
        findings.iter_mut().filter(is_open).for_each(|finding| finding.judge_pairs(gate));
        done = look;
    }
    Ok(())
}

fn add_pair(rivals: &dyn Rivals, surveys: &[Run; 2], runs: &[Run; 2], finding: &mut Finding) -> Outcome {
    let mut pair = [0.0; 2];
    for (side, run) in runs.iter().enumerate() {
        let lacks =
            || refused(&run.origin.source, &format!("it left out {} on a later run", finding.subject.name()));
        let series = run.find(&finding.subject).ok_or_else(lacks)?;
        pair[side] = rounded(rivals.time(series));
        if surveys[side].find(&finding.subject).is_some_and(|first| first.digest != series.digest) {
            let (verdict, whose) =
                [(Verdict::NotComparable, "base"), (Verdict::Changed, "new program")][side];
            (finding.verdict, finding.reason) =
                (verdict, Some(format!("the digest of the {whose} varies from run to run")));
            return Ok(());
        }
    }
    finding.pairs.push(pair);
    Ok(())
}

/// What a program prints on standard output. If it fails, the error quotes its own message.
pub fn output_of(name: &str, command: &mut Command) -> Outcome<Vec<u8>> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| refused(name, &format!("cannot run it: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let last_line = || said.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("note: "));
    let cause = said.lines().find_map(|line| line.strip_prefix("error: ")).or_else(last_line);
    Err(refused(name, &format!("it failed ({}): {}", output.status, cause.unwrap_or("no message"))))
}
