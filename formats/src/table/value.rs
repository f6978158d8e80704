//! Numbers and times as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::unit::Notation;

const HALF_DAY: f64 = 43_200.0;

/// The number in a field, and its decimal mark if it has one.
pub fn number(field: &[u8]) -> Option<(f64, Option<u8>)> {
    if let Ok(value) = fast_float2::parse(field) {
        return Some((value, field.contains(&b'.').then_some(b'.')));
    }
    let text = std::str::from_utf8(field).ok()?.replace('\u{2212}', "-");
    let mark = [b',', b'.'].into_iter().find(|mark| field.contains(mark));
    Some((fast_float2::parse(text.replace(',', ".")).ok()?, mark))
}

/// As [`number`], for degrees with a letter for their hemisphere, such as `48.2069N`.
pub fn with_hemisphere(field: &[u8]) -> Option<(f64, Option<u8>)> {
    let is_letter = |(letter, _): &(&u8, &[u8])| b"NSEW".contains(letter);
    let (letter, rest) = field.split_last().filter(is_letter).or(field.split_first().filter(is_letter))?;
    let rest = rest.trim_ascii();
    let (degrees, mark) = number(rest.strip_suffix("°".as_bytes()).unwrap_or(rest))?;
    (degrees >= 0.0).then_some((if b"SW".contains(letter) { -degrees } else { degrees }, mark))
}

/// Whether a field such as `1,234` could have a thousands separator as well as a decimal comma.
pub fn may_be_grouped(field: &[u8]) -> bool {
    let digits = field.strip_prefix(b"-").unwrap_or(field);
    let Some((whole, [b',', rest @ ..])) = digits.split_last_chunk::<4>() else { return false };
    matches!(whole, [b'1'..=b'9', ..]) && whole.len() <= 3 && whole.iter().chain(rest).all(u8::is_ascii_digit)
}

/// Whether a field says that there is no value.
pub fn is_missing(field: &[u8]) -> bool {
    let words = ["", "na", "n/a", "#n/a", "null", "none", "nat"];
    words.iter().any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a field is a number or a time, and so belongs to a row rather than to a header.
pub fn is_value(field: &[u8]) -> bool {
    number(field).is_some() || std::str::from_utf8(field).is_ok_and(|text| clock_time(text).is_some())
}

/// Seconds from a time such as `95801.5` for 9:58:01.5.
pub fn unpack_time(packed: f64) -> Option<f64> {
    let (hours, minutes) = ((packed / 1e4).floor(), (packed / 100.0).floor() % 100.0);
    // To the nanosecond, so that the digits of the seconds stay as they were written.
    let seconds = (packed % 100.0 * 1e9).round() / 1e9;
    (packed >= 0.0 && minutes < 60.0 && seconds <= 60.0).then_some(3600.0 * hours + 60.0 * minutes + seconds)
}

/// Degrees from `4659.5` for 46 degrees and 59.5 minutes.
pub fn unpack_degrees(packed: f64) -> f64 {
    (packed / 100.0).trunc() + packed % 100.0 / 60.0
}

/// Seconds from `h:mm:ss`, `m:ss.f` or `2 days h:mm:ss`, or Unix seconds from a date and time with the year
/// first, taken as UTC if it has no offset. `12:30` could be either of the first two, and is refused.
pub fn clock_time(text: &str) -> Option<f64> {
    if !text.contains([':', 'T']) {
        return None;
    }
    let text = text.replace(',', ".");
    elapsed(&text).or_else(|| instant(&text)).or_else(|| with_days(&text)).or_else(|| loose_instant(&text))
}

/// As [`clock_time`], for a column that may say how its dates are ordered.
pub fn time(text: &str, notation: Notation) -> Option<f64> {
    let reordered = || {
        let (date, rest) = text.split_once([' ', 'T'])?;
        let parts: Vec<u32> =
            date.trim_end_matches(',').split(['/', '.', '-']).flat_map(str::parse).collect();
        let (day, month, year) = match (notation, &parts[..]) {
            (Notation::DayFirst, &[day, month, year]) | (Notation::MonthFirst, &[month, day, year]) => {
                (day, month, if year < 100 { 2000 + year } else { year })
            }
            _ => return None,
        };
        clock_time(&format!("{year:04}-{month:02}-{day:02} {rest}"))
    };
    clock_time(text).or_else(reordered)
}

fn elapsed(text: &str) -> Option<f64> {
    let digits = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then(|| part.parse::<f64>().ok())?
    };
    let sixtieths = |part: &str| digits(part).filter(|&value| value < 60.0);
    let halves = [("AM", 0.0), ("am", 0.0), ("PM", HALF_DAY), ("pm", HALF_DAY)];
    let half =
        halves.into_iter().find_map(|(ending, start)| Some((text.strip_suffix(ending)?.trim_end(), start)));
    let seconds = match half.map_or(text, |(clock, _)| clock).split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => {
            3600.0 * digits(hours)? + 60.0 * sixtieths(minutes)? + sixtieths(seconds)?
        }
        [minutes, seconds] if seconds.contains('.') => 60.0 * digits(minutes)? + sixtieths(seconds)?,
        _ => return None,
    };
    seconds.is_finite().then(|| half.map_or(seconds, |(_, start)| start + seconds % HALF_DAY))
}

/// As pandas and Python write durations: `0 days 00:00:01.5`, `-1 days +23:59:59` and `1 day, 2:03:04`.
fn with_days(text: &str) -> Option<f64> {
    let (days, rest) = text.split_once(" day")?;
    let clock = rest.trim_start_matches(['s', '.', ' ', '+']);
    Some(86_400.0 * f64::from(days.parse::<i32>().ok()?) + elapsed(clock)?)
}

fn instant(text: &str) -> Option<f64> {
    let civil = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let instant = text.parse::<Timestamp>().ok().or_else(civil)?;
    Some(instant.as_second() as f64 + f64::from(instant.subsec_nanosecond()) / 1e9)
}

/// With slashes in the date, a twelve-hour clock, or a space before the zone: `2026/03/19 10:00:00 +0100`.
fn loose_instant(text: &str) -> Option<f64> {
    let (date, rest) = text.split_once([' ', 'T'])?;
    let is_zone =
        |(_, zone): &(&str, &str)| zone.starts_with(['+', '-']) || ["UTC", "GMT", "Z"].contains(zone);
    let (clock, zone) = rest.rsplit_once(' ').filter(is_zone).unwrap_or((rest, "Z"));
    let zone = if zone.starts_with(['+', '-']) { zone } else { "Z" };
    let midnight = instant(&format!("{}T00:00:00{zone}", date.replace(['/', '.'], "-")))?;
    let seconds = elapsed(clock).filter(|&seconds| seconds < 86_400.0 && clock.matches(':').count() == 2)?;
    Some(midnight + seconds)
}
