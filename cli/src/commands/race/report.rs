//! A bot race's result.

use std::io::{self, BufWriter, Write};

use serde_json::json;
use trackspace::drive::{Course, Simulation, Trouble};
use trackspace::race::{CarState, RaceOrder, Standing};

use super::session::Session;
use crate::commands::timing::{gap_json, gap_text, result_text};
use crate::output::{clock, print_json, print_table, printable, tell};

/// Says where the vehicle cannot drive the main road, which explains its respawns and its ideal lap.
pub fn warn_of_trouble(course: &Course) {
    let spots = course.line(0).into_iter().flat_map(|line| line.trouble_spots());
    let mut impassable = spots.filter(|spot| {
        matches!(spot.trouble, Trouble::TooSteep | Trouble::TooSlowForLoop | Trouble::TooSlowForJump)
    });
    if let Some(spot) = impassable.next() {
        let (from, to, why, others) = (spot.from_s, spot.to_s, spot.trouble.name(), impassable.count());
        let more =
            if others > 0 { format!(", and {}", count(others as u64, "more place")) } else { String::new() };
        tell("warning", format_args!("the vehicle may not get from s = {from:.0} to {to:.0} ({why}){more}"));
    }
}

/// A car's quickest whole lap. It must be clean only if it ranks the car.
fn best_lap(simulation: &Simulation, row: usize) -> Option<f64> {
    let any_will_do = simulation.race().rules().order != RaceOrder::BestLap;
    simulation
        .race()
        .laps(row)
        .iter()
        .filter(|lap| !lap.partial && (lap.clean || any_will_do))
        .map(|lap| lap.seconds)
        .reduce(f64::min)
}

struct Summary {
    finished: usize,
    best_lap: Option<f64>,
    off_track_share: f64,
    /// `None` if there was no tick.
    ns_per_car: Option<f64>,
}

impl Summary {
    fn of(Session { simulation, elapsed, .. }: &Session) -> Self {
        let (rows, totals, race) = (0..simulation.cars(), simulation.totals(), simulation.race());
        let car_ticks = simulation.ticks() as f64 * simulation.cars() as f64;
        Self {
            finished: rows
                .clone()
                .filter_map(|row| race.timing(row))
                .filter(|timing| timing.state == CarState::Finished)
                .count(),
            best_lap: rows.filter_map(|row| best_lap(simulation, row)).reduce(f64::min),
            off_track_share: totals.off_track_ticks as f64 / totals.car_ticks.max(1) as f64,
            ns_per_car: (car_ticks > 0.0).then(|| elapsed.as_secs_f64() * 1e9 / car_ticks),
        }
    }
}

pub fn print_as_json(session: &Session) -> io::Result<()> {
    let (simulation, summary) = (&session.simulation, Summary::of(session));
    let (race, engine) = (simulation.race(), simulation.race().tracker().engine());
    let car = |Standing { position, row, timing, to_next, to_leader, .. }: Standing| {
        json!({
            "car": row.to_string(),
            "position": position,
            "state": timing.state.name(),
            "laps": timing.laps,
            "lap_times": race.laps(row).iter().map(|lap| lap.seconds).collect::<Vec<_>>(),
            "progress": timing.distance,
            "finish_time": timing.finish_time,
            "penalty": timing.penalty,
            "best_lap": timing.best_lap,
            "to_next": gap_json(to_next),
            "to_leader": gap_json(to_leader),
            "class": simulation.body(row).map(|body| body.class),
            "pace": simulation.driver(row).map(|driver| driver.pace),
            "skill": simulation.driver(row).map(|driver| driver.skill),
        })
    };
    print_json(&json!({
        "digest": format!("{:016x}", simulation.digest()),
        "cars": simulation.cars(),
        "ticks": simulation.ticks(),
        "finished": summary.finished,
        "gridlocked": session.gridlocked,
        "ideal_lap_time": simulation.course().ideal_lap_time(),
        "ideal_lap_times": simulation.classes().iter().map(Course::ideal_lap_time).collect::<Vec<_>>(),
        "best_lap_time": summary.best_lap,
        "off_track_share": summary.off_track_share,
        "contacts": simulation.totals().contacts,
        "wall_hits": simulation.totals().wall_hits,
        "missed_checkpoints": session.missed_checkpoints,
        "respawns": simulation.totals().respawns,
        "ns_per_car": summary.ns_per_car,
        "simd": engine.simd().name(),
        "threads": engine.threads(),
        "standings": race.standings(0).map(car).collect::<Vec<_>>(),
    }))
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn print(session: &Session, name: &str, top: usize) -> io::Result<()> {
    let (simulation, summary, mut out) =
        (&session.simulation, Summary::of(session), BufWriter::new(io::stdout().lock()));
    let (race, totals, cars) = (simulation.race(), simulation.totals(), simulation.cars());
    let kilometres = simulation.course().track().length() / 1e3;
    writeln!(
        out,
        "{} on {} ({kilometres:.3} km), after {:.1} s\n",
        count(cars as u64, "bot"),
        printable(name),
        race.time()
    )?;
    let line = |Standing { position, row, timing, to_leader, .. }: Standing| {
        vec![
            position.to_string(),
            row.to_string(),
            timing.laps.to_string(),
            format!("{:.1}", timing.distance),
            result_text(&timing, 0.0),
            gap_text(to_leader),
            best_lap(simulation, row).map(clock).unwrap_or_default(),
        ]
    };
    print_table(
        &mut out,
        &[">pos", ">car", ">laps", ">metres", ">time", ">gap", ">best lap"],
        race.standings(0).take(top).map(line),
    )?;
    if cars > top {
        writeln!(out, "and {} more; --top or --json lists them", cars - top)?;
    }
    let best = summary.best_lap.map(|seconds| format!("best lap {}, ", clock(seconds))).unwrap_or_default();
    writeln!(
        out,
        "\n{} finished; {best}ideal lap {}",
        summary.finished,
        clock(simulation.course().ideal_lap_time())
    )?;
    let (mut contacts, respawns) = (count(totals.contacts, "contact"), count(totals.respawns, "respawn"));
    if totals.wall_hits > 0 {
        contacts = format!("{contacts}, {}", count(totals.wall_hits, "wall hit"));
    }
    if !race.rules().checkpoints.is_empty() {
        contacts = format!("{contacts}, {}", count(session.missed_checkpoints, "missed checkpoint"));
    }
    writeln!(
        out,
        "{contacts}, {respawns}, {:.3}% off the track; digest {:016x}",
        100.0 * summary.off_track_share,
        simulation.digest()
    )?;
    if let Some(ns) = summary.ns_per_car {
        let (engine, seconds) = (race.tracker().engine(), session.elapsed.as_secs_f64());
        writeln!(
            out,
            "{} in {seconds:.2} s: {ns:.0} ns per car, {:.1} million cars a second, {:.0} times real time ({}, {})",
            count(simulation.ticks(), "tick"),
            1e3 / ns,
            race.time() / seconds,
            engine.simd(),
            count(engine.threads() as u64, "thread"),
        )?;
    }
    out.flush()
}
