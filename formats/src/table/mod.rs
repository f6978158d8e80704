//! Tables as people save them: any delimiter, decimal mark and encoding, with titles and comments.

pub mod heading;
mod lines;
pub mod point;
mod start;
pub mod value;

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Read;

use crate::error::{FormatError, Result, excerpt};
use crate::text;
use heading::{Heading, Quantity, Role};
use lines::{Fields, Lines};

/// A column that was found.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    index: usize,
    factor: f64,
}

/// A table, read row by row.
pub struct Table<'a> {
    lines: Lines<'a>,
    /// Empty until [`Self::assume`] if the table has no header.
    headings: Vec<Heading>,
    header_line: u64,
    line: Vec<u8>,
    fields: Fields,
    row_line: u64,
    /// `fields` holds a row that was read while looking for the header.
    row_waiting: bool,
    /// Whether the first column is read as numbers.
    number_first: Cell<bool>,
    decimal_mark: Cell<Option<u8>>,
}

impl<'a> Table<'a> {
    /// Finds the header, which is the line that `is_header` accepts. `wanted` names the columns for a message.
    pub fn open(source: impl Read + 'a, is_header: fn(&[Heading]) -> bool, wanted: &str) -> Result<Self> {
        let mut lines = Lines::new(source)?;
        let start::Start { headings, header_line, fields, row_waiting } =
            start::find(&mut lines, is_header, wanted)?;
        let row_line = lines.number;
        let (line, decimal_mark) = (Vec::new(), Cell::new(None));
        Ok(Self {
            lines,
            headings,
            header_line,
            line,
            fields,
            row_line,
            row_waiting,
            number_first: Cell::new(false),
            decimal_mark,
        })
    }

    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The number of columns, if the table has no header.
    pub fn unnamed_columns(&self) -> Option<usize> {
        self.headings.is_empty().then(|| self.fields.filled())
    }

    /// Names the columns of a table that has no header.
    pub fn assume(&mut self, names: &[&str]) {
        self.headings = names.iter().map(|name| Heading::new(name)).collect();
    }

    pub fn header_error(&self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::at(self.header_line, cause)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> FormatError {
        FormatError::at(self.row_line, cause)
    }

    /// The line on which the current row begins.
    pub fn line(&self) -> u64 {
        self.row_line
    }

    pub fn column(&self, role: Role) -> Result<Option<Column>> {
        for name in role.names {
            let mut named = self.headings.iter().enumerate().filter(|(_, heading)| heading.is(name));
            let Some((index, heading)) = named.next() else { continue };
            if let Some((_, twin)) = named.next() {
                let (first, second) = (excerpt(&heading.text), excerpt(&twin.text));
                return Err(
                    self.header_error(format!("the columns {first} and {second} mean the same; remove one"))
                );
            }
            self.number_first.set(self.number_first.get() || (index == 0 && role.quantity != Quantity::Text));
            let unknown = || {
                self.header_error(format!(
                    "the unit of the column {} is not understood",
                    excerpt(&heading.text)
                ))
            };
            return Ok(Some(Column { index, factor: heading.factor(role.quantity).ok_or_else(unknown)? }));
        }
        Ok(None)
    }

    /// The column at an index, whatever its name.
    #[cfg(feature = "drive")]
    pub fn nth(&self, index: usize) -> Column {
        self.number_first.set(true);
        Column { index, factor: 1.0 }
    }

    /// Columns that come all together or not at all.
    pub fn columns<const N: usize>(&self, roles: [Role; N]) -> Result<Option<[Column; N]>> {
        let found: Vec<Column> =
            roles.iter().filter_map(|&role| self.column(role).transpose()).collect::<Result<_>>()?;
        match (found.first(), roles.iter().find(|role| !role.is_among(&self.headings))) {
            (Some(&present), Some(absent)) => {
                let (present, absent) = (excerpt(self.heading(present)), absent.names[0]);
                Err(self.header_error(format!("the column {present} needs a column {absent} to go with it")))
            }
            _ => Ok(found.try_into().ok()),
        }
    }

    pub fn heading(&self, column: Column) -> &str {
        &self.headings[column.index].text
    }

    /// Moves to the next row, past empty rows, comments and repeats of the header. False at the end.
    pub fn next_row(&mut self) -> Result<bool> {
        while std::mem::take(&mut self.row_waiting) || self.read_row()? {
            let (filled, expected) = (self.fields.filled(), self.headings.len());
            let repeats_header =
                self.fields.iter().eq(self.headings.iter().map(|heading| heading.text.as_bytes()));
            if filled == 0 || repeats_header {
                continue;
            }
            if filled > expected {
                return Err(self.error(format!(
                    "the row has {filled} fields, but the table has {expected} columns; \
                     quote text that holds the delimiter, and separate decimal commas with semicolons"
                )));
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn read_row(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            if !self.lines.read(&mut self.line)? {
                return Ok(false);
            }
            self.row_line = self.lines.number;
            let mut complete = self.fields.split(&self.line);
            if start::uncommented(&self.line).is_some_and(|rest| !self.is_row_after_all(rest)) {
                continue;
            }
            // Only a line with a quote can end a quoted field.
            while !complete {
                let before = self.line.len();
                self.line.push(b'\n');
                if !self.lines.read(&mut self.line).unwrap_or(false)
                    || self.lines.number > self.row_line + 100
                {
                    return Err(self.error("a quote opens here and is not closed"));
                }
                complete = self.line[before..].contains(&b'"') && self.fields.split(&self.line);
            }
            return Ok(true);
        }
    }

    /// `#44,1.5,2.5` is a row if its first column holds text. `rest` is what follows the comment's mark.
    fn is_row_after_all(&self, rest: &[u8]) -> bool {
        let numbers = self
            .fields
            .iter()
            .skip(1)
            .filter(|field| value::number(field).is_some() || value::is_missing(field));
        !self.number_first.get() && !rest.starts_with(b" ") && numbers.count() >= 2
    }

    fn field(&self, column: Column) -> Result<&[u8]> {
        self.fields.get(column.index).ok_or_else(|| {
            self.error(format!(
                "the row ends before the column {}; is the file cut short?",
                excerpt(self.heading(column))
            ))
        })
    }

    pub fn text(&self, column: Column) -> Result<Cow<'_, str>> {
        self.field(column).map(text::narrow)
    }

    pub fn bad_value(&self, column: Column, expected: &str) -> FormatError {
        let found = self.text(column).map_or_else(|_| String::new(), |text| excerpt(&text));
        self.error(format!(
            "the column {} holds {found}, which is not {expected}",
            excerpt(self.heading(column))
        ))
    }

    /// `None` for an empty field. NaN and infinity pass.
    pub fn optional_number(&self, column: Column) -> Result<Option<f64>> {
        let field = self.field(column)?;
        match value::number(field) {
            Some((value, mark)) => self.check_mark(column, mark).map(|()| Some(value * column.factor)),
            None if value::is_missing(field) => Ok(None),
            None => Err(self.bad_value(column, "a number")),
        }
    }

    pub fn number(&self, column: Column) -> Result<f64> {
        self.optional_number(column)?
            .filter(|value| value.is_finite())
            .ok_or_else(|| self.bad_value(column, "a finite number"))
    }

    /// In seconds.
    pub fn time(&self, column: Column) -> Result<f64> {
        self.number(column).or_else(|error| match self.text(column)? {
            text if value::number(text.as_bytes()).is_some() => Err(error),
            text => value::clock_time(&text)
                .ok_or_else(|| self.bad_value(column, "seconds, h:mm:ss or an ISO 8601 time")),
        })
    }

    /// Where both marks occur, one of them groups thousands, and `1,234` could be either.
    fn check_mark(&self, column: Column, mark: Option<u8>) -> Result<()> {
        match (self.decimal_mark.get(), mark) {
            (Some(usual), Some(mark)) if usual != mark => Err(self.bad_value(
                column,
                &format!("written with the decimal {:?} of the numbers before it", char::from(usual)),
            )),
            (usual, _) => {
                self.decimal_mark.set(usual.or(mark));
                Ok(())
            }
        }
    }
}
