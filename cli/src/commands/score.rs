use std::io;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use trackspace::race::{ClassicRule, FairRule, Score, Scorer, Scoring};

use crate::failure::{Failure, Outcome};
use crate::feed::Feed;
use crate::logs::{LogInput, OpenLog, needs_times, runs_backwards};
use crate::options::finite;
use crate::output::{print_json, print_table, printable};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Rule {
    /// Points for each metre of course, by the offset there
    Fair,
    /// The published look-ahead rule, for points about 5 m apart
    Classic,
}

#[derive(Args)]
#[command(next_help_heading = "Scoring options")]
pub struct ScoringOptions {
    /// How precision is scored
    #[arg(long, default_value = "fair")]
    rule: Rule,
    /// fair: the offset up to which a metre earns its whole point
    #[arg(long, value_name = "M", default_value_t = FairRule::default().full_within, value_parser = finite)]
    full_within: f64,
    /// fair: the offset from which it earns nothing
    #[arg(long, value_name = "M", default_value_t = FairRule::default().none_from, value_parser = finite)]
    none_from: f64,
    /// classic: the squared distance that the cursor keeps ahead
    #[arg(long, value_name = "M2", default_value_t = ClassicRule::default().look_ahead, value_parser = finite)]
    look_ahead: f64,
    /// The mean offset (fair) or mean squared distance (classic) that disqualifies [default: 30 or 4000]
    #[arg(long, value_name = "LIMIT", value_parser = finite)]
    disqualify_over: Option<f64>,
}

impl ScoringOptions {
    pub fn scoring(&self) -> Scoring {
        let (mut fair, mut classic) = (FairRule::default(), ClassicRule::default());
        (fair.full_within, fair.none_from, classic.look_ahead) =
            (self.full_within, self.none_from, self.look_ahead);
        fair.disqualifying_offset = self.disqualify_over.unwrap_or(fair.disqualifying_offset);
        classic.disqualifying = self.disqualify_over.unwrap_or(classic.disqualifying);
        if self.rule == Rule::Fair { Scoring::Fair(fair) } else { Scoring::Classic(classic) }
    }
}

/// Score how precisely each car of a log follows the course's centreline
#[derive(Args)]
#[command(
    override_usage = "trackspace score [OPTIONS] <TRACK> <POSITIONS>\n       trackspace score [OPTIONS] --edges <A> <B> <POSITIONS>"
)]
pub struct Precision {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scoring: ScoringOptions,
    #[command(flatten)]
    input: LogInput,
}

impl Precision {
    pub fn run(self) -> Outcome {
        let OpenLog { path, log, tracker, flat } = self.input.open(false)?;
        let mut scorer = Scorer::new(tracker.track(), self.scoring.scoring())
            .map_err(|error| Failure::Usage(error.to_string()))?;
        let mut feed = Feed::new(log, tracker, flat);
        // Bare points are one car's run here.
        feed.has_history = true;
        let mut names: Vec<String> = Vec::new();
        feed.for_each(|log, sample, fix| {
            if sample.time.is_none() && self.scoring.rule == Rule::Classic {
                return Err(needs_times(path, "the classic rule"));
            }
            names.extend((names.len() == sample.car).then(|| log.car_name(sample.car).to_owned()));
            scorer.update_row(sample.car, fix, sample.time.unwrap_or(0.0));
            Ok(())
        })?;
        if let Some(line) = feed.first_backward_line {
            return Err(runs_backwards(path, line));
        }
        let warnings = self.input.report(path, &feed.log, &feed.check.warnings())?;
        let scores = names.iter().enumerate().map(|(car, name)| (name, scorer.score(car)));
        Ok(if self.json { print_scores_as_json(scores, warnings) } else { print_scores(scores) }?)
    }
}

fn print_scores_as_json<'a>(
    scores: impl Iterator<Item = (&'a String, Score)>,
    warnings: Value,
) -> io::Result<()> {
    let car = |(name, score): (&String, Score)| {
        json!({
            "car": name,
            "precision": score.precision,
            "points": score.points,
            "mean_offset": score.mean_offset,
            "disqualified": score.disqualified,
            "distance": score.distance,
            "mean_square": score.mean_square,
            "band": score.band.map(|band| band.name()),
        })
    };
    print_json(&json!({ "cars": scores.map(car).collect::<Vec<_>>(), "warnings": warnings }))
}

fn print_scores<'a>(scores: impl Iterator<Item = (&'a String, Score)>) -> io::Result<()> {
    let row = |(name, score): (&String, Score)| {
        let verdict =
            if score.disqualified { "disqualified" } else { score.band.map_or("", |band| band.name()) };
        let numbers = [
            format!("{:.2}", score.precision),
            format!("{:.1}", score.points),
            format!("{:.3}", score.mean_offset),
        ];
        [printable(name)]
            .into_iter()
            .chain(numbers)
            .chain([format!("{:.1}", score.distance), verdict.into()])
            .collect()
    };
    print_table(
        &mut io::stdout().lock(),
        &["car", ">precision", ">points", ">mean offset", ">metres", ""],
        scores.map(row),
    )
}
