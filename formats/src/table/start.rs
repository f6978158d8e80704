//! Finds where a table starts, and its delimiter.

use super::choice::{self, ColumnChoice};
use super::header::Header;
use super::heading::{Heading, LIKELY_TIME, TIME};
use super::lines::{Fields, Lines, WHITESPACE, is_blank, uncommented};
use super::{value, vbo};
use crate::error::{FormatError, Result, excerpt};
use crate::limits::MAX_PREAMBLE_LINES;
use crate::{foreign, text};

/// The comma comes late because it may be a decimal mark.
const DELIMITERS: [u8; 5] = [b';', b'\t', b'|', b',', WHITESPACE];
/// Lines over which a header can run, if its cells have line breaks.
const MOST_HEADER_LINES: usize = 100;

/// What a reader takes for a header.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub is_header: fn(&[Heading]) -> bool,
    /// The columns, for a message.
    pub names: &'a str,
    pub choices: &'a [ColumnChoice],
}

pub struct Start {
    pub header: Header,
    /// The first row, if it was read while looking for the header.
    pub first_row: Option<Vec<u8>>,
    pub is_vbo: bool,
}

/// A line of the file, with its number.
type Numbered = (u64, Vec<u8>);

pub fn find(lines: &mut Lines<'_>, wanted: Wanted<'_>) -> Result<Start> {
    let foreign = lines.peek(0).and_then(|line| foreign::check_first_line(line).err());
    search(lines, wanted).map_err(|error| foreign.map_or(error, FormatError::new))
}

/// Titles and comments can name columns too. So a header that could be prose is only a candidate, and the
/// table's header is the last candidate that the first row fits.
fn search(lines: &mut Lines<'_>, wanted: Wanted<'_>) -> Result<Start> {
    let start = |header: Header, first_row: Option<Vec<u8>>| Start { header, first_row, is_vbo: false };
    let mut search = Search { wanted, splitters: DELIMITERS.map(Fields::new) };
    let mut candidates: Vec<Header> = Vec::new();
    let (mut last_text, mut last_comment): (Option<Numbered>, Option<Numbered>) = (None, None);
    let mut line = Vec::new();
    while lines.number < MAX_PREAMBLE_LINES as u64 && {
        line.clear();
        lines.read(&mut line)?
    } {
        foreign::check_line(&line).map_err(|cause| FormatError::at(lines.number, cause))?;
        if vbo::begins(&line, lines) {
            let (mut headings, number) = vbo::header(&line, lines)?;
            choice::apply(wanted.choices, &mut headings);
            return Ok(Start { is_vbo: true, ..start(Header::new(number, WHITESPACE, headings), None) });
        }
        let is_comment = uncommented(&line).is_some();
        match search.header_from(&line, lines)? {
            Some(header) if !is_comment && header.delimiter != WHITESPACE => {
                return Ok(start(annotated(header, lines)?, None));
            }
            Some(header) => candidates.push(annotated(header, lines)?),
            None if is_comment => last_comment = Some((lines.number, line.clone())),
            None if is_blank(&line) => {}
            None => {
                if let Some(index) = candidates.iter().rposition(|candidate| candidate.fits(&line)) {
                    return Ok(start(candidates.swap_remove(index), Some(line)));
                }
                let Some((delimiter, count)) = search.numbers_in(&line) else {
                    last_text = last_text
                        .filter(|_| line.iter().any(u8::is_ascii_digit))
                        .or(Some((lines.number, line.clone())));
                    continue;
                };
                // Below some text, numbers may be a summary of the table that follows.
                if let Some(skipped) = last_text.as_ref().and_then(|_| search.header_ahead(lines, count)) {
                    lines.skip(skipped)?;
                    continue;
                }
                let header = without_header(Header::new(lines.number, delimiter, Vec::new()), count, wanted);
                check_above(&header, count, [last_text, last_comment], wanted)?;
                return Ok(start(header, Some(line)));
            }
        }
    }
    match (candidates.pop(), last_text) {
        (Some(header), Some((line, _))) if line > header.line => {
            Err(FormatError::at(line, format!("the row does not fit the header on line {}", header.line)))
        }
        (Some(header), _) => Ok(start(header, None)),
        (None, Some(text)) => Err(unknown_header(&text, wanted)),
        (None, None) => {
            Err(FormatError::new(format!("it holds no table; expected the columns {}", wanted.names)))
        }
    }
}

struct Search<'a> {
    wanted: Wanted<'a>,
    splitters: [Fields; 5],
}

impl Search<'_> {
    fn header_in(&mut self, line: &[u8], number: u64) -> Option<Header> {
        self.splitters.iter_mut().find_map(|fields| {
            fields.split(uncommented(line).unwrap_or(line));
            if fields.iter().any(|field| value::number(field).is_some()) {
                return None;
            }
            let mut headings: Vec<Heading> =
                fields.iter().map(|field| Heading::new(&text::narrow(field))).collect();
            choice::apply(self.wanted.choices, &mut headings);
            (self.wanted.is_header)(&headings).then(|| Header::new(number, fields.delimiter(), headings))
        })
    }

    /// The header that begins on the line just read. If a quoted cell runs on, the further lines are read.
    fn header_from(&mut self, line: &[u8], lines: &mut Lines<'_>) -> Result<Option<Header>> {
        let quotes = |line: &[u8]| line.iter().filter(|&&byte| byte == b'"').count();
        let (number, mut joined, mut open) = (lines.number, line.to_vec(), quotes(line) % 2 == 1);
        for index in (0..MOST_HEADER_LINES).take_while(|_| uncommented(line).is_none()) {
            let Some(next) = open.then(|| lines.peek(index)).flatten() else { break };
            joined.push(b'\n');
            joined.extend_from_slice(next);
            open ^= quotes(next) % 2 == 1;
            if let Some(header) = (!open).then(|| self.header_in(&joined, number)).flatten() {
                return lines.skip(index + 1).map(|()| Some(header));
            }
        }
        Ok(self.header_in(line, number))
    }

    /// The lines before a header further down, unless rows of `count` numbers would belong under it.
    fn header_ahead(&mut self, lines: &mut Lines<'_>, count: usize) -> Option<usize> {
        let mut follows_break = false;
        for index in 0..MAX_PREAMBLE_LINES - lines.number as usize {
            let line = lines.peek(index)?;
            follows_break |= is_blank(line);
            let is_plain = |header: &Header| uncommented(line).is_none() && header.delimiter != WHITESPACE;
            if let Some(header) = self.header_in(line, 0).filter(is_plain) {
                return (header.headings.len() != count || follows_break).then_some(index);
            }
        }
        None
    }

    /// The delimiter with which a line is two or more numbers, and how many.
    fn numbers_in(&mut self, line: &[u8]) -> Option<(u8, usize)> {
        // Where the columns are chosen by number, the others may hold anything.
        let is_numbered = self.wanted.choices.iter().any(|choice| choice.number().is_some());
        self.splitters.iter_mut().find_map(|fields| {
            fields.split(line);
            let numbers = fields.iter().filter(|field| value::number(field).is_some()).count();
            (numbers >= 2 && (is_numbered || numbers == fields.filled()))
                .then(|| (fields.delimiter(), fields.filled()))
        })
    }
}

/// Reads past the lines under a header that describe its columns.
fn annotated(mut header: Header, lines: &mut Lines<'_>) -> Result<Header> {
    let mut index = 0;
    while let Some(line) = lines.peek(index).filter(|_| index < MOST_HEADER_LINES) {
        let is_empty = is_blank(line);
        if !is_empty && (uncommented(line).is_some() || !header.annotate(line)) {
            break;
        }
        index += 1;
        if !is_empty {
            lines.skip(std::mem::take(&mut index))?;
        }
    }
    Ok(header)
}

/// Columns that are chosen by number need no header.
fn without_header(mut header: Header, count: usize, wanted: Wanted<'_>) -> Header {
    let mut numbered: Vec<Heading> = (1..=count).map(|number| Heading::new(&number.to_string())).collect();
    choice::apply(wanted.choices, &mut numbered);
    if (wanted.is_header)(&numbered) {
        header.headings = numbered;
    }
    header
}

/// Text with as many fields as the numbers below it is a header that was not understood, or a bad first row.
/// So is such a comment if it names a time, which would else be taken for a coordinate.
fn check_above(
    header: &Header,
    count: usize,
    [text, comment]: [Option<Numbered>; 2],
    wanted: Wanted<'_>,
) -> Result<()> {
    let names_time = |(_, line): &Numbered| {
        let fields = header.split(uncommented(line).unwrap_or(line));
        let headings: Vec<Heading> = fields.iter().map(|field| Heading::new(&text::narrow(field))).collect();
        headings.len() == count && (TIME.is_among(&headings) || LIKELY_TIME.is_among(&headings))
    };
    match text.filter(|(_, line)| header.split(line).filled() == count).or(comment.filter(names_time)) {
        Some(above) if header.headings.is_empty() => Err(unknown_header(&above, wanted)),
        _ => Ok(()),
    }
}

fn unknown_header((line, text): &Numbered, wanted: Wanted<'_>) -> FormatError {
    let found = excerpt(&text::narrow(text));
    let advice = if (wanted.is_header)(&["x", "y"].map(Heading::new)) {
        "; name the columns of a recording with --column ROLE=HEADING"
    } else {
        ""
    };
    FormatError::at(
        *line,
        format!("expected a header with the columns {}, but found {found}{advice}", wanted.names),
    )
}
