//! Racelogic's VBO: a table in the section `[data]`, whose header is in `[column names]`.

use super::heading::{Heading, TIME, Z};
use super::lines::Lines;
use crate::error::{FormatError, Result};
use crate::limits::MAX_PREAMBLE_LINES;
use crate::text;

/// The name of the section that a line begins, in lower case.
pub fn section(line: &[u8]) -> Option<String> {
    let name = line.trim_ascii().strip_prefix(b"[")?.strip_suffix(b"]")?;
    Some(text::narrow(name).to_lowercase())
}

/// Whether a line is the first sign of a VBO file. Other loggers' tables have a `[header]` and `[data]` too.
pub fn begins(line: &[u8], lines: &mut Lines<'_>) -> bool {
    let has_names = |line: &[u8]| section(line).as_deref() == Some("column names");
    match section(line).as_deref() {
        Some("column names") => true,
        Some("header") => (0..MAX_PREAMBLE_LINES).any(|index| lines.peek(index).is_some_and(has_names)),
        _ => false,
    }
}

/// Reads from the section in `line` up to the first row, and gives the header and its line.
pub fn header(line: &[u8], lines: &mut Lines<'_>) -> Result<(Vec<Heading>, u64)> {
    let (mut current, mut line) = (section(line), Vec::new());
    let (mut headings, mut header_line) = (Vec::new(), lines.number);
    while current.as_deref() != Some("data") {
        line.clear();
        if lines.number >= MAX_PREAMBLE_LINES as u64 || !lines.read(&mut line)? {
            return Err(FormatError::at(lines.number, "the VBO file has no [data] section up to here"));
        }
        if let Some(next) = section(&line) {
            current = Some(next);
        } else if current.as_deref() == Some("column names") && !line.trim_ascii().is_empty() {
            // Where there is a name on each line, a name may have spaces.
            let names = text::narrow(&line);
            if headings.len() == header_line.abs_diff(lines.number) as usize && !headings.is_empty() {
                headings.push(Heading::new(names.trim()));
            } else {
                header_line = if headings.is_empty() { lines.number } else { header_line };
                headings.extend(names.split_whitespace().map(Heading::new));
            }
        }
    }
    for heading in &mut headings {
        if heading.is("time") {
            heading.assign(TIME, Some("hhmmss"));
        } else if heading.is("height") {
            heading.assign(Z, None);
        }
    }
    Ok((headings, header_line))
}

/// Latitude and longitude in degrees from a VBO's numbers, which are minutes of arc with west positive.
/// Some programs write plain degrees. As minutes those would be in the ocean, within 3 degrees of 0, 0.
pub fn to_degrees(latitude: f64, longitude: f64) -> [f64; 2] {
    let is_plain = latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
    if is_plain { [latitude, longitude] } else { [latitude / 60.0, -longitude / 60.0] }
}

/// The two points of the start line, as latitude and longitude in degrees. Racelogic writes the longitude
/// first and some programs do not, so there are two readings.
pub fn start_lines(text: &str) -> Option<[[[f64; 2]; 2]; 2]> {
    let is_heading = |line: &&str| section(line.as_bytes()).as_deref() == Some("laptiming");
    let mut lines = text.split(['\r', '\n']).skip_while(|line| !is_heading(line)).skip(1);
    let start = lines
        .find(|line| line.trim_start().starts_with(['[']) || line.to_lowercase().starts_with("start"))?;
    let numbers: Vec<f64> = start.split_whitespace().skip(1).map_while(|word| word.parse().ok()).collect();
    let &[a, b, c, d] = numbers.first_chunk()?;
    Some([[to_degrees(b, a), to_degrees(d, c)], [to_degrees(a, b), to_degrees(c, d)]])
}
