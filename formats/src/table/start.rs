//! Finds where a table starts, and its delimiter.

use super::heading::Heading;
use super::lines::{Fields, Lines, WHITESPACE};
use super::value;
use crate::error::{FormatError, Result, excerpt};
use crate::limits::MAX_PREAMBLE_LINES;
use crate::text;

/// The comma comes late because it may be a decimal mark.
const DELIMITERS: [u8; 5] = [b';', b'\t', b'|', b',', WHITESPACE];

/// These begin like a comment, but are a broken cell of a row.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!"];

pub struct Start {
    /// Empty if there is no header.
    pub headings: Vec<Heading>,
    pub header_line: u64,
    pub fields: Fields,
    /// `fields` holds the first row.
    pub row_waiting: bool,
}

/// The text of a comment line.
pub fn uncommented(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    if SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error.as_bytes())) {
        return None;
    }
    [b"#".as_slice(), b"//", b"%"].into_iter().find_map(|mark| line.strip_prefix(mark))
}

/// A line that may be the header. Titles and comments can name columns too, so the table's header is the
/// last such line that the first row fits.
struct Candidate {
    line: u64,
    delimiter: u8,
    headings: Vec<Heading>,
}

pub fn find(lines: &mut Lines<'_>, is_header: fn(&[Heading]) -> bool, wanted: &str) -> Result<Start> {
    let mut splitters = DELIMITERS.map(Fields::new);
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut last_text: Option<(u64, Vec<u8>)> = None;
    let mut line = Vec::new();
    while lines.number < MAX_PREAMBLE_LINES as u64 && {
        line.clear();
        lines.read(&mut line)?
    } {
        if line.contains(&0) {
            return Err(FormatError::at(lines.number, "this is not a text file"));
        }
        let comment = uncommented(&line);
        let header = DELIMITERS.into_iter().zip(&mut splitters).find_map(|(delimiter, fields)| {
            fields.split(comment.unwrap_or(&line));
            let headings: Vec<Heading> =
                fields.iter().map(|field| Heading::new(&text::narrow(field))).collect();
            let has_number = fields.iter().any(|field| value::number(field).is_some());
            (is_header(&headings) && !has_number).then_some(Candidate {
                line: lines.number,
                delimiter,
                headings,
            })
        });
        match header {
            // Only a comment or words between spaces can be mere prose.
            Some(header) if comment.is_none() && header.delimiter != WHITESPACE => {
                return Ok(header.into_start(None));
            }
            Some(header) => candidates.push(header),
            None if comment.is_some()
                || line.iter().all(|byte| b",;|\"".contains(byte) || byte.is_ascii_whitespace()) => {}
            None => {
                if let Some(index) = candidates.iter().rposition(|candidate| candidate.fits(&line)) {
                    return Ok(candidates.swap_remove(index).into_start(Some(&line)));
                }
                if let Some(delimiter) = numeric_delimiter(&mut splitters, &line) {
                    return without_header(delimiter, &line, lines.number, last_text, wanted);
                }
                last_text = last_text
                    .filter(|_| line.iter().any(u8::is_ascii_digit))
                    .or(Some((lines.number, line.clone())));
            }
        }
    }
    match (candidates.pop(), last_text) {
        (Some(header), Some((line, _))) if line > header.line => {
            Err(FormatError::at(line, format!("the row does not fit the header on line {}", header.line)))
        }
        (Some(header), _) => Ok(header.into_start(None)),
        (None, Some((line, text))) => Err(unknown_header(line, &text, wanted)),
        (None, None) => Err(FormatError::new(format!("it holds no table; expected the columns {wanted}"))),
    }
}

impl Candidate {
    fn fits(&self, line: &[u8]) -> bool {
        let mut fields = Fields::new(self.delimiter);
        fields.split(line);
        (fields.filled()..=fields.len()).contains(&self.headings.len())
            && fields.iter().any(|field| value::number(field).is_some())
    }

    fn into_start(self, first_row: Option<&[u8]>) -> Start {
        let mut fields = Fields::new(self.delimiter);
        fields.split(first_row.unwrap_or_default());
        Start { headings: self.headings, header_line: self.line, fields, row_waiting: first_row.is_some() }
    }
}

/// The delimiter with which a line is two or more numbers.
fn numeric_delimiter(splitters: &mut [Fields; 5], line: &[u8]) -> Option<u8> {
    DELIMITERS.into_iter().zip(splitters).find_map(|(delimiter, fields)| {
        fields.split(line);
        (fields.filled() >= 2 && fields.iter().all(|field| value::number(field).is_some()))
            .then_some(delimiter)
    })
}

/// Text with as many fields as the numbers below it is a header that was not understood, or a bad first row.
fn without_header(
    delimiter: u8,
    row: &[u8],
    line: u64,
    above: Option<(u64, Vec<u8>)>,
    wanted: &str,
) -> Result<Start> {
    let start = Candidate { line, delimiter, headings: Vec::new() }.into_start(Some(row));
    if let Some((line, text)) = above {
        let mut fields = Fields::new(delimiter);
        fields.split(&text);
        if fields.filled() == start.fields.filled() {
            return Err(unknown_header(line, &text, wanted));
        }
    }
    Ok(start)
}

fn unknown_header(line: u64, text: &[u8], wanted: &str) -> FormatError {
    FormatError::at(
        line,
        format!("expected a header with the columns {wanted}, but found {}", excerpt(&text::narrow(text))),
    )
}
