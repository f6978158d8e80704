//! Whether what a snapshot holds can be the state of a race. A checksum only shows that the bytes are as written.
//!
//! A wild position or a tiny time step can overflow a speed or a gain, and a genuine snapshot must always open. So
//! such numbers may be infinite. No number may be NaN.

use trackspace_spatial::{Fix, Tracker};

use crate::data::{CarState, Cars, Heat, Latest, Record, Run, Trip};
use crate::rules::CarSize;
use crate::scoring::Tally;

/// Counts stay far enough below their type's limit that no race can overflow them.
const MOST_COUNTED: u64 = 1 << 56;

fn are_finite(numbers: impl IntoIterator<Item = f64>) -> bool {
    numbers.into_iter().all(f64::is_finite)
}

fn are_numbers(numbers: impl IntoIterator<Item = f64>) -> bool {
    !numbers.into_iter().any(f64::is_nan)
}

pub fn is_sound(tracker: &Tracker, heat: &Heat, cars: &Cars) -> bool {
    let routes = tracker.track().routes().len();
    let is_sound_row = |(row, fix): (usize, Fix)| {
        let record = &cars.records[row];
        (tracker.active()[row] || (record.state == CarState::Waiting && !record.has_position))
            && are_numbers([fix.step, fix.v, fix.offset, fix.height, fix.left, fix.right])
            && is_sound_latest(&cars.latest.get(row), routes)
            && is_sound_record(record, routes)
            && are_numbers(cars.laps[row].iter().map(|lap| lap.seconds))
            && cars.tallies.get(row).is_none_or(is_sound_tally)
    };
    is_sound_heat(heat) && tracker.fixes().iter().enumerate().all(is_sound_row)
}

fn is_sound_heat(heat: &Heat) -> bool {
    let mut samples = heat.past.frames().flat_map(|(_, samples)| samples);
    heat.time.is_finite()
        && heat.exit_number < MOST_COUNTED
        && heat.flags.0.iter().all(|flag| flag.time.is_finite() && flag.cars > 0)
        && heat.past.frames().map(|(time, _)| time).chain([heat.time]).is_sorted()
        && samples.all(|sample| are_numbers([sample.distance, sample.rate.into(), sample.age.into()]))
}

fn is_sound_latest(latest: &Latest, routes: usize) -> bool {
    usize::from(latest.route) < routes
        && are_finite([
            latest.distance,
            latest.unearned,
            latest.x,
            latest.y,
            latest.z,
            latest.allowance.into(),
        ])
        && are_numbers([latest.v, latest.to_edge, latest.height, latest.gain, latest.speed].map(f64::from))
        && !latest.wide_until.is_nan()
        && latest.time < f64::INFINITY
        && latest.metres_per_s > 0.0
        && latest.metres_per_s.is_finite()
}

fn is_sound_record(record: &Record, routes: usize) -> bool {
    let (offences, shortcuts) = (&record.offences, &record.offences.shortcuts);
    let is_sound_trip = match record.trip {
        Trip::None => true,
        Trip::Off(route, s) => usize::from(route) < routes && s.is_finite(),
        Trip::Returning(since) => since.is_finite(),
    };
    is_sound_trip
        && CarSize::new(record.size.length(), record.size.width()).is_ok()
        && (record.state != CarState::Waiting || (record.run == Run::Ordinary && !record.has_position))
        && [record.next_line, record.next_checkpoint].iter().all(|next| next.unsigned_abs() < MOST_COUNTED)
        && record.exit_number < MOST_COUNTED
        && are_finite([record.joined, record.lap_start, record.sector_start, record.finish_time])
        && are_finite([record.reversed, record.jumped, record.forfeited, record.precision_penalty])
        && are_finite([shortcuts.gained, shortcuts.jumped, shortcuts.joined_at].map(f64::from))
        && are_numbers(record.last_seen.into_iter().chain([record.gain_off_track]))
        && offences.seconds >= 0.0
}

fn is_sound_tally(Tally { coverage, cursor, .. }: &Tally) -> bool {
    let last = coverage
        .last
        .iter()
        .flat_map(|last| [last.progress, last.offset].into_iter().chain(last.step.into_iter().flatten()));
    are_numbers(last.chain(coverage.before_skip.into_iter().flatten()))
        && are_finite(coverage.covered)
        && are_numbers([
            coverage.points,
            coverage.area,
            coverage.skipped_to,
            cursor.sum,
            cursor.last_award,
            cursor.points,
        ])
}
