//! Finds where each car of a log loses time against the racing line.
//!
//! `cargo run --release --example telemetry -- TRACK LOG`, for a log with times and heights.

use std::error::Error;

use trackspace::drive::{LinePlanner, Method, RacingLine};
use trackspace::formats::{LogReader, load_track};
use trackspace::{Car, Fix, Hint, Status, Tracker};

/// The lap is compared in this many equal parts.
const PARTS: usize = 20;

#[derive(Default)]
struct Stint {
    last_time: Option<f64>,
    seconds_off_road: f64,
    /// Against the line, over all laps.
    seconds_lost: [f64; PARTS],
}

impl Stint {
    fn add(&mut self, fix: &Fix, seconds: f64, line: &RacingLine) {
        if fix.status == Status::Off {
            self.seconds_off_road += seconds;
        }
        if fix.step > 0.0 {
            let ideal = fix.step / line.at(fix.s - fix.step / 2.0).speed.max(1.0);
            self.seconds_lost[((fix.u * PARTS as f64) as usize).min(PARTS - 1)] += seconds - ideal;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, track, log] = &arguments[..] else { return Err("usage: telemetry TRACK LOG".into()) };
    let track = load_track(track)?;
    let (mut log, line) = (LogReader::open(log, &track)?, LinePlanner::new(&track).plan(Method::Curvature)?);
    if !log.has_height() {
        return Err("the log has no heights".into());
    }
    let (mut tracker, mut stints) = (Tracker::new(&track, 0), Vec::new());
    for sample in &mut log {
        let sample = sample?;
        if sample.car == stints.len() {
            tracker.add(Car::new(sample.car as u64))?;
            stints.push(Stint::default());
        }
        if sample.reset {
            tracker.reset(sample.car, Hint::none())?;
        }
        let (stint, time) = (&mut stints[sample.car], sample.time.ok_or("the log has no times")?);
        let seconds = stint.last_time.replace(time).map_or(0.0, |last| time - last);
        if let Some(fix) = tracker.update_rows(&[sample.car], &[sample.position], &[seconds])?.get(sample.car)
        {
            stint.add(&fix, seconds, &line);
        }
    }

    println!("the line takes {:.3} s a lap", line.lap_time());
    for (car, Stint { seconds_off_road, seconds_lost, .. }) in stints.iter().enumerate() {
        let worst = (0..PARTS).max_by(|&a, &b| seconds_lost[a].total_cmp(&seconds_lost[b])).unwrap_or(0);
        println!(
            "{}: {seconds_off_road:.1} s off the road; lost {:.2} s, and the most ({:.2} s) from s = {:.0} m",
            log.car_name(car),
            seconds_lost.iter().sum::<f64>(),
            seconds_lost[worst],
            track.length() * worst as f64 / PARTS as f64,
        );
    }
    println!("digest {:016x}", tracker.digest());
    Ok(())
}
