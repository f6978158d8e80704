//! Numbers and times as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// The number in a field, and its decimal mark if it has one.
pub fn number(field: &[u8]) -> Option<(f64, Option<u8>)> {
    if let Ok(value) = fast_float2::parse(field) {
        return Some((value, field.contains(&b'.').then_some(b'.')));
    }
    let text = std::str::from_utf8(field).ok()?.replace('\u{2212}', "-");
    let mark = [b',', b'.'].into_iter().find(|mark| field.contains(mark));
    Some((fast_float2::parse(text.replace(',', ".")).ok()?, mark))
}

/// Whether a field says that there is no value.
pub fn is_missing(field: &[u8]) -> bool {
    ["", "na", "n/a", "#n/a", "null", "none"].iter().any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
}

/// Seconds from `h:mm:ss` or `m:ss.f`, or Unix seconds from an ISO 8601 date and time, taken as UTC if it
/// has no offset. `12:30` could be either of the first two, and is refused.
pub fn clock_time(text: &str) -> Option<f64> {
    let text = text.replace(',', ".");
    let digits = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then(|| part.parse::<f64>().ok())?
    };
    let sixtieths = |part: &str| digits(part).filter(|&value| value < 60.0);
    let elapsed = match text.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => digits(hours)
            .zip(sixtieths(minutes))
            .zip(sixtieths(seconds))
            .map(|((h, m), s)| 3600.0 * h + 60.0 * m + s),
        [minutes, seconds] if seconds.contains('.') => {
            digits(minutes).zip(sixtieths(seconds)).map(|(m, s)| 60.0 * m + s)
        }
        _ => None,
    };
    elapsed.or_else(|| {
        let civil = || {
            Offset::UTC
                .to_timestamp(text.parse::<DateTime>().ok().filter(|_| text.contains([':', 'T']))?)
                .ok()
        };
        let instant = text.parse::<Timestamp>().ok().or_else(civil)?;
        Some(instant.as_second() as f64 + f64::from(instant.subsec_nanosecond()) / 1e9)
    })
}
