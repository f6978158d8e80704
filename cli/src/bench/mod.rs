//! The stress benchmark.

mod chart;
pub mod measure;
pub mod report;
pub mod selection;
pub mod summary;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use trackspace_formats::internal::write_whole;
use trackspace_scenarios::internal::REFERENCE_VERSION;
use trackspace_scenarios::internal::rounds::Effort;

use crate::document::{Destinations, check_folder};
use crate::failure::{Failure, Outcome};
use crate::input::progress_bar;
use crate::output::{check_apart, tell};
use measure::{Entry, measure};
use report::{FORMAT_VERSION, MOST_ROUNDS, Machine, Measured, Report};
use selection::{Plan, Selection, input_digest};

/// Scenes are timed in turns while together they have no more cars and segments than this: about a gigabyte.
const SITTING: f64 = 3e6;
/// A default run outlasts most slow spells of a shared machine, so that its rounds have met a quiet one.
const SHORTEST_RUN: Duration = Duration::from_secs(12);

/// Run the stress scenarios, check their answers, and show their speed
#[derive(Args)]
pub struct Bench {
    /// Describe the scenarios, and run none
    #[arg(long)]
    list: bool,
    /// The time to spend on each scenario; a round always has one whole pass [default: 0.5, and at least 12 for all together]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The samples that each scenario gives; `compare` judges the noise by them
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=MOST_ROUNDS as i64))]
    rounds: u8,
    #[command(flatten)]
    destinations: Destinations,
    /// Also draw a sweep as SVG
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected seconds, from 0 to 3600".into())
}

impl Bench {
    pub(crate) fn run(self) -> Outcome {
        self.destinations.check()?;
        check_apart(self.destinations.markdown.iter().chain(&self.chart), self.selection.files())?;
        if self.list {
            let (list, table) = summary::list();
            return self.destinations.write(&list, "trackspace scenarios", &[table]);
        }
        let swept = self.selection.swept();
        if let Some(path) = &self.chart {
            if swept.is_empty() || path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("svg")) {
                let cause = "--chart needs a file that ends in .svg, and a sweep such as --cars 1000,10000";
                return Err(Failure::Usage(cause.into()));
            }
            check_folder(path)?;
        }
        let plan = self.selection.plan()?;
        let report = Report {
            version: FORMAT_VERSION,
            trackspace: env!("CARGO_PKG_VERSION").into(),
            machine: Machine::this(),
            simd: plan.engines[0].simd().name().into(),
            threads: plan.engines[0].threads(),
            scenarios: self.measure_all(&plan)?,
            track: plan.track,
            reference_version: Some(REFERENCE_VERSION),
        };
        let printed = self.destinations.write(&report, "trackspace bench", &summary::blocks(&report));
        if let (Some(path), [axis, others @ ..]) = (&self.chart, &swept[..]) {
            let svg = chart::draw(&report, *axis, others)
                .map_err(|cause| Failure::Input(format!("{}: cannot draw it: {cause}", path.display())))?;
            write_whole(path, |out| out.write_all(svg.as_bytes()))?;
        }
        printed
    }

    fn measure_all(&self, Plan { cases, engines, .. }: &Plan) -> Outcome<Vec<Measured>> {
        let usual = (SHORTEST_RUN / (cases.len() * engines.len()) as u32).max(Duration::from_millis(500));
        let effort = Effort { rounds: self.rounds.into(), time: self.seconds.unwrap_or(usual) };
        let steps = (engines.len() * (1 + effort.sweeps())) as u64;
        let bar = progress_bar(Some(cases.len() as u64 * steps), "{bar:20} {msg}");
        let (mut measured, mut sitting, mut size) = (Vec::new(), Vec::new(), 0.0);
        // A scenario that does not suit the setting is left out, unless it was asked for by name at one size.
        let is_demanded = !self.selection.scenario.is_empty() && cases.len() <= self.selection.scenario.len();
        let mut notes = HashSet::new();
        for (scenario, setting) in cases {
            // A scene's positions take about as much as 100,000 cars, however few it has.
            let more = setting.cars.unwrap_or(scenario.default_cars()).max(100_000) as f64
                + setting.length.unwrap_or(scenario.default_length()) / 4.0;
            if size + more > SITTING {
                measured.extend(measure(&std::mem::take(&mut sitting), engines, effort, &bar)?);
                size = 0.0;
            }
            bar.set_message(format!("preparing {scenario}"));
            match scenario.scene(setting) {
                Ok(scene) => sitting.push(Entry {
                    scenario: *scenario,
                    scene,
                    input: input_digest(*scenario, setting),
                }),
                Err(cause) => {
                    let message = format!("{scenario} cannot run: {cause}");
                    if is_demanded {
                        return Err(Failure::Input(message));
                    }
                    if notes.insert(message.clone()) {
                        bar.suspend(|| tell("note", message));
                    }
                    bar.inc(steps);
                }
            }
            size += more;
        }
        measured.extend(measure(&sitting, engines, effort, &bar)?);
        if measured.is_empty() { Err(Failure::Input("no scenario could run".into())) } else { Ok(measured) }
    }
}
