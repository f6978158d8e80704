use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use trackspace::Vectors;
use trackspace::race::{
    CarSize, Detail, Event, EventKind, EventSet, Gap, LogResult, LogTimer, RaceRules, Standing, TrackLimits,
};
use trackspace_formats::internal::{LogReplay, write_whole};

use super::score::ScoringOptions;
use crate::failure::{Failure, Outcome};
use crate::input::{is_standard, name_of};
use crate::logs::{LogInput, OpenLog, as_input, needs_times, runs_backwards};
use crate::options::positive;
use crate::output::{check_apart, clock, last_part, print_json, print_table, printable};
use crate::rules::RuleOptions;

/// Events that the readable output lists.
const EVENTS_SHOWN: usize = 40;

#[derive(Clone, Copy, ValueEnum)]
enum Limits {
    /// Its centre is past an edge
    Centre,
    /// Any of its width is
    AnyPart,
    /// All of its width is
    WholeCar,
}

fn penalty(text: &str) -> Result<(String, f64), String> {
    let (car, seconds) = text.rsplit_once('=').ok_or("expected CAR=SECONDS")?;
    Ok((car.to_owned(), positive(seconds)?))
}

/// Work out a race's result from a position log: order, laps, times and events
///
/// With one file, the circuit is found in the log's own laps, as by --from-laps.
#[derive(Args)]
#[command(
    override_usage = "trackspace timing [OPTIONS] <TRACK> <POSITIONS>\n       trackspace timing [OPTIONS] --edges <A> <B> <POSITIONS>\n       trackspace timing [OPTIONS] <LOG>"
)]
pub struct Timing {
    /// The laps after which a car finishes [default: none finishes a circuit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    laps: Option<u32>,
    /// The s at which each sector but the last ends
    #[arg(long, value_name = "S,S", value_delimiter = ',', value_parser = positive)]
    sectors: Vec<f64>,
    /// When a car is off the track
    #[arg(long, default_value = "centre")]
    limits: Limits,
    /// The width of the cars, for --limits
    #[arg(long, value_name = "M", default_value_t = CarSize::default().width(), value_parser = positive)]
    car_width: f64,
    /// The kinds of event to report [default: all]
    #[arg(long, value_name = "KIND,KIND", value_delimiter = ',')]
    events: Vec<EventKind>,
    /// Score precision, and add this time to a finisher's for each point under 100
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    precision_penalty: Option<f64>,
    /// Add time to the result of the car with this name in the log (repeatable)
    #[arg(long, value_name = "CAR=SECONDS", value_parser = penalty)]
    penalty: Vec<(String, f64)>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Write a page that plays the log in a browser
    #[arg(long, value_name = "FILE.html")]
    replay: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scoring: ScoringOptions,
    #[command(flatten)]
    input: LogInput,
}

impl Timing {
    pub fn run(self) -> Outcome {
        if self.replay.as_deref().is_some_and(is_standard) {
            return Err(Failure::Usage(
                "--replay needs a file, since the result goes to standard output".into(),
            ));
        }
        check_apart(&self.replay, self.input.files())?;
        let OpenLog { path, mut log, tracker, flat } = self.input.open_maybe_alone()?;
        let (axes, size) =
            (tracker.track().axes(), CarSize::new(CarSize::default().length(), self.car_width)?);
        let mut replay = self.replay.as_ref().map(|file| (file, LogReplay::new(tracker.clone())));
        let (mut timer, mut last_times) = (LogTimer::new(tracker, self.rules(), size)?, Vec::new());
        while let Some(sample) = log.next().transpose()? {
            let time = sample.time.ok_or_else(|| needs_times(path, "timing"))?;
            last_times.resize(last_times.len().max(sample.car + 1), f64::MIN);
            if time < std::mem::replace(&mut last_times[sample.car], time) {
                return Err(runs_backwards(path, sample.line));
            }
            if sample.retired {
                timer.retire(sample.car)?;
            }
            let position = as_input(sample.position, flat, axes);
            timer.add(
                sample.car,
                time,
                Vectors::strided(&position, if flat { 2 } else { 3 }, 3)?,
                sample.reset,
            )?;
            if let Some((_, replay)) = &mut replay {
                replay.add(
                    sample.car,
                    time,
                    &position[..if flat { 2 } else { 3 }],
                    sample.reset,
                    sample.retired,
                )?;
            }
        }
        for (name, seconds) in &self.penalty {
            let unknown =
                || Failure::Usage(format!("--penalty names the car {name:?}, which is not in the log"));
            timer.add_penalty(
                (0..last_times.len()).find(|&car| log.car_name(car) == name).ok_or_else(unknown)?,
                *seconds,
            )?;
        }
        let (result, name) = (timer.finish(), |car: usize| log.car_name(car).to_owned());
        let warnings = self.input.report(path, &log, &result.warnings)?;
        if let Some((file, replay)) = replay {
            write_whole(file, |out| {
                replay.write(
                    &result,
                    (last_part(&name_of(path)), start_of(&result.standings)),
                    size,
                    &name,
                    out,
                )
            })?;
        }
        if !self.json {
            return Ok(print_result(&result, &name)?);
        }
        let mut object = as_json(&result, &name);
        object["warnings"] = warnings;
        Ok(print_json(&object)?)
    }

    fn rules(&self) -> RaceRules {
        let mut rules = RaceRules::default();
        (rules.laps, rules.sectors) = (self.laps, self.sectors.clone());
        rules.limits = match self.limits {
            Limits::Centre => TrackLimits::Centre,
            Limits::AnyPart => TrackLimits::AnyPart,
            Limits::WholeCar => TrackLimits::WholeCar,
        };
        rules.events =
            if self.events.is_empty() { EventSet::ALL } else { self.events.iter().copied().collect() };
        rules.scoring = self.precision_penalty.map(|_| self.scoring.scoring());
        rules.precision_penalty = self.precision_penalty.unwrap_or(0.0);
        self.rules.apply(&mut rules);
        rules
    }
}

type Names<'a> = &'a dyn Fn(usize) -> String;

/// The fields of an event's detail, and the same in words.
fn detail(event: &Event, name: Names<'_>) -> (Value, String) {
    match event.detail {
        Detail::Lap(lap) => (
            json!({ "lap": lap.number, "lap_time": lap.seconds, "clean": lap.clean, "partial": lap.partial }),
            format!("{} in {}", lap.number, clock(lap.seconds)),
        ),
        Detail::Sector { lap, sector, seconds, .. } => (
            json!({ "lap": lap, "sector": sector, "sector_time": seconds }),
            format!("{sector} of lap {lap} in {}", clock(seconds)),
        ),
        Detail::Cut { gained, .. } => (json!({ "gained": gained }), format!("gained {gained:.1} m")),
        Detail::Teleport { jump, .. } => (json!({ "jump": jump }), format!("by {jump:+.1} m")),
        Detail::Route { from, .. } => (json!({ "from": from }), format!("from {from} to {}", event.route)),
        Detail::Overtake { row, .. } => {
            (json!({ "other": name(row) }), format!("passed {}", printable(&name(row))))
        }
        Detail::GateMissed { gate, .. } => (json!({ "gate": gate }), format!("gate {gate}")),
        Detail::Speeding { limit, speed, .. } => {
            (json!({ "limit": limit, "speed": speed }), format!("{speed:.1} m/s under limit {limit}"))
        }
        Detail::Penalty { seconds, .. } => (json!({ "seconds": seconds }), format!("{seconds:+.3} s")),
        _ => (json!({}), String::new()),
    }
}

fn as_json(LogResult { race, standings, events, .. }: &LogResult, name: Names<'_>) -> Value {
    let car = |&Standing { position, row, timing, to_next, to_leader, .. }: &Standing| {
        json!({
            "car": name(row),
            "position": position,
            "state": timing.state.name(),
            "laps": timing.laps,
            "lap_times": race.laps(row).iter().map(|lap| lap.seconds).collect::<Vec<_>>(),
            "laps_clean": race.laps(row).iter().map(|lap| lap.clean && !lap.partial).collect::<Vec<_>>(),
            "best_lap": timing.best_lap,
            "progress": timing.distance,
            "finish_time": timing.finish_time,
            "penalty": timing.penalty,
            "precision": race.score(row).map(|score| score.precision),
            "to_next": gap_json(to_next),
            "to_leader": gap_json(to_leader),
        })
    };
    let event = |event: &Event| {
        let mut fields = detail(event, name).0;
        (fields["time"], fields["car"]) = (event.time.into(), name(event.row).into());
        (fields["kind"], fields["route"]) = (event.kind.name().into(), event.route.into());
        fields
    };
    json!({ "cars": standings.iter().map(car).collect::<Vec<_>>(), "events": events.iter().map(event).collect::<Vec<_>>() })
}

pub fn gap_json(gap: Option<Gap>) -> Option<Value> {
    gap.map(|gap| json!({ "metres": gap.metres, "seconds": gap.seconds, "laps": gap.laps }))
}

/// A finisher's time since `start` or else the car's state, with any penalty.
pub fn result_text(timing: &trackspace::race::Timing, start: f64) -> String {
    let penalty = if timing.penalty > 0.0 { format!(" +{:.3}", timing.penalty) } else { String::new() };
    timing.finish_time.map_or(timing.state.name().into(), |time| clock(time - start)) + &penalty
}

pub fn gap_text(gap: Option<Gap>) -> String {
    match gap {
        None | Some(Gap { metres: 0.0, seconds: None, .. }) => String::new(),
        Some(Gap { laps: 1, .. }) => "+1 lap".into(),
        Some(Gap { laps: laps @ 2.., .. }) => format!("+{laps} laps"),
        Some(Gap { seconds: Some(seconds), .. }) => format!("{seconds:+.3} s"),
        Some(Gap { metres, .. }) => format!("{metres:+.1} m"),
    }
}

/// Times count from the first sample, since a log's own clock may be the date.
fn start_of(standings: &[Standing]) -> f64 {
    standings.iter().filter_map(|standing| standing.timing.joined).reduce(f64::min).unwrap_or(0.0)
}

fn print_result(LogResult { race, standings, events, .. }: &LogResult, name: Names<'_>) -> io::Result<()> {
    let start = start_of(standings);
    let mut out = BufWriter::new(io::stdout().lock());
    let car = |&Standing { position, row, timing, to_leader, .. }: &Standing| {
        let laps = race.laps(row);
        let shown = laps[laps.len().saturating_sub(5)..].iter();
        let times: Vec<String> =
            shown.map(|lap| clock(lap.seconds) + if lap.clean && !lap.partial { "" } else { "*" }).collect();
        vec![
            position.to_string(),
            printable(&name(row)),
            timing.laps.to_string(),
            format!("{:.1}", timing.distance),
            result_text(&timing, start),
            gap_text(to_leader),
            timing.best_lap.map(clock).unwrap_or_default(),
            times.join("  "),
        ]
    };
    print_table(
        &mut out,
        &[
            ">pos",
            "car",
            ">laps",
            ">metres",
            ">time",
            ">gap",
            ">best lap",
            "last laps (* not clean or whole)",
        ],
        standings.iter().map(car),
    )?;
    let notable: Vec<&Event> =
        events.iter().filter(|event| !matches!(event.kind, EventKind::Lap | EventKind::Finish)).collect();
    if !notable.is_empty() {
        writeln!(out)?;
        let row = |event: &&Event| {
            vec![
                clock(event.time - start),
                printable(&name(event.row)),
                event.kind.to_string(),
                detail(event, name).1,
            ]
        };
        print_table(&mut out, &[">time", "car", "event", ""], notable.iter().take(EVENTS_SHOWN).map(row))?;
    }
    if notable.len() > EVENTS_SHOWN {
        writeln!(out, "and {} more; --json lists them all", notable.len() - EVENTS_SHOWN)?;
    }
    out.flush()
}
