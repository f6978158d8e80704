//! Lines and their fields, in bounded memory.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use crate::error::{FormatError, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::text;

/// Stands for any run of spaces and tabs.
pub const WHITESPACE: u8 = b' ';

/// The most that is kept of lines that have only been looked at.
const MOST_BYTES_AHEAD: usize = 4 * MAX_LINE_BYTES;

/// Reads lines that end in LF, CRLF or CR.
pub struct Lines<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    /// Of the last line read, from 1.
    pub number: u64,
    after_return: bool,
    /// Lines that have been looked at but not read, and the error that follows them.
    ahead: VecDeque<Vec<u8>>,
    bytes_ahead: usize,
    failure: Option<FormatError>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Result<Self> {
        let source: Box<dyn Read + 'a> = Box::new(text::decoding(source)?);
        Ok(Self {
            source: BufReader::with_capacity(1 << 16, source),
            number: 0,
            after_return: false,
            ahead: VecDeque::new(),
            bytes_ahead: 0,
            failure: None,
        })
    }

    /// A line that is still to be read, counted from 0. `None` if it is too far ahead, or cannot be read.
    pub fn peek(&mut self, index: usize) -> Option<&[u8]> {
        while self.ahead.len() <= index && self.failure.is_none() && self.bytes_ahead < MOST_BYTES_AHEAD {
            let mut line = Vec::new();
            match self.take(&mut line) {
                Ok(true) => {
                    self.bytes_ahead += line.len();
                    self.ahead.push_back(line);
                }
                Ok(false) => break,
                Err(error) => self.failure = Some(error),
            }
        }
        self.ahead.get(index).map(Vec::as_slice)
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.read(&mut Vec::new()).map(drop))
    }

    /// Appends the next line without its end. False at the end of the file.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        let any = if let Some(next) = self.ahead.pop_front() {
            self.bytes_ahead -= next.len();
            line.extend_from_slice(&next);
            true
        } else {
            self.failure.take().map_or_else(|| self.take(line), Err)?
        };
        self.number += u64::from(any);
        Ok(any)
    }

    fn take(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        let mut any = false;
        loop {
            let buffer = self.source.fill_buf().map_err(text::cannot_read)?;
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (at_end, taken) = (buffer.is_empty(), end.unwrap_or(buffer.len()));
            line.extend_from_slice(&buffer[..taken]);
            self.after_return = buffer.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                let cause = format!(
                    "the row is longer than the limit of {} MiB; is this a text table?",
                    MAX_LINE_BYTES >> 20
                );
                return Err(FormatError::at(self.number + self.ahead.len() as u64 + 1, cause));
            }
            any |= !at_end;
            if at_end || end.is_some() {
                return Ok(any);
            }
        }
    }
}

/// The fields of one row, without their quotes and padding.
pub struct Fields {
    delimiter: u8,
    quoted: csv_core::Reader,
    text: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

impl Fields {
    pub fn new(delimiter: u8) -> Self {
        let quoted = ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\r')).build();
        Self { delimiter, quoted, text: Vec::new(), ranges: Vec::new() }
    }

    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// False if the line ends inside quotes.
    pub fn split(&mut self, line: &[u8]) -> bool {
        self.ranges.clear();
        self.text.clear();
        if line.contains(&b'"') {
            return self.split_quoted(line);
        }
        self.text.extend_from_slice(line);
        let mut start = 0;
        for field in
            line.split(|&byte| byte == self.delimiter || (self.delimiter == WHITESPACE && byte == b'\t'))
        {
            if self.delimiter != WHITESPACE || !field.is_empty() {
                self.ranges.push(start..start + field.len());
            }
            start += field.len() + 1;
        }
        true
    }

    fn split_quoted(&mut self, line: &[u8]) -> bool {
        let ended = [line, b"\r"].concat();
        let (mut rest, mut written) = (ended.as_slice(), 0);
        self.text.resize(ended.len(), 0);
        self.quoted.reset();
        loop {
            // Padding before an opening quote would make it part of the text.
            rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            let (result, read, length) = self.quoted.read_field(rest, &mut self.text[written..]);
            let ReadFieldResult::Field { record_end } = result else { return false };
            self.ranges.push(written..written + length);
            (rest, written) = (&rest[read..], written + length);
            if record_end {
                return true;
            }
        }
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        self.ranges.get(index).map(|range| trim(&self.text[range.clone()]))
    }

    /// The fields up to the last that is not empty.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.filled()).filter_map(|index| self.get(index))
    }

    /// The number of fields up to the last that is not empty.
    pub fn filled(&self) -> usize {
        (0..self.ranges.len()).rfind(|&index| self.get(index) != Some(b"")).map_or(0, |index| index + 1)
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }
}

/// Removes spaces, no-break ones too, and the zero bytes with which some loggers pad their fields.
fn trim(mut field: &[u8]) -> &[u8] {
    const NO_BREAK: &[u8] = "\u{A0}".as_bytes();
    loop {
        field = field.trim_ascii();
        match field.strip_prefix(NO_BREAK).or(field.strip_suffix(NO_BREAK)).or(field.strip_suffix(&[0])) {
            Some(shorter) => field = shorter,
            None => return field,
        }
    }
}

/// These begin like a comment, but are a broken cell of a row.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!"];

/// The text of a comment line.
pub fn uncommented(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    let rest = [b"#".as_slice(), b"//", b"%"].into_iter().find_map(|mark| line.strip_prefix(mark))?;
    (!SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error.as_bytes()))).then_some(rest)
}

/// Whether a line has nothing but delimiters and padding.
pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| b",;|\"".contains(byte) || byte.is_ascii_whitespace())
}
