//! Tables as people save them: any delimiter, decimal mark and encoding, with titles and comments.

mod choice;
mod header;
pub mod heading;
mod lines;
mod marks;
pub mod point;
mod start;
mod times;
mod unit;
pub mod value;
pub mod vbo;

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Read;

use crate::error::{FormatError, Result, excerpt};
use crate::text;
pub use choice::ColumnChoice;
use heading::{Heading, Quantity, Role};
use lines::{Fields, Lines, is_blank, uncommented};
use marks::DecimalMarks;
pub use start::Wanted;
use unit::{Notation, Unit};

/// Lines that are looked at where one row cannot settle a question.
const LOOK_AHEAD: usize = 1000;
/// Headings that a message lists.
const HEADINGS_SHOWN: usize = 30;

/// A column that was found.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    index: usize,
    quantity: Quantity,
    unit: Unit,
}

impl Column {
    /// Whether the file or the user says what its numbers are.
    pub fn has_unit(self) -> bool {
        self.unit.notation != Notation::Unstated
    }
}

/// A table, read row by row.
pub struct Table<'a> {
    lines: Lines<'a>,
    /// Empty until [`Self::assume`] if the table has no header.
    headings: Vec<Heading>,
    header_line: u64,
    is_vbo: bool,
    line: Vec<u8>,
    fields: Fields,
    row_line: u64,
    /// `fields` holds a row that was read while looking for the header.
    row_waiting: bool,
    /// What the first column is read as, if it is read.
    first_column: Cell<Option<Quantity>>,
    /// Whether some row does not begin like a comment, once that is known.
    has_unmarked_rows: Option<bool>,
    marks: DecimalMarks,
}

impl<'a> Table<'a> {
    /// Finds the header, which is the line that `is_header` accepts. `names` are the columns for a message.
    pub fn open(source: impl Read + 'a, is_header: fn(&[Heading]) -> bool, names: &str) -> Result<Self> {
        Self::open_with(source, Wanted { is_header, names, choices: &[] })
    }

    /// As [`Self::open`], with the user's choice of columns. A chosen column that is not there is no error yet.
    pub fn open_with(source: impl Read + 'a, wanted: Wanted<'_>) -> Result<Self> {
        let mut lines = Lines::new(source)?;
        let start::Start { header, first_row, is_vbo } = start::find(&mut lines, wanted)?;
        Ok(Self {
            row_line: lines.number,
            lines,
            fields: header.split(first_row.as_deref().unwrap_or_default()),
            headings: header.headings,
            header_line: header.line,
            is_vbo,
            line: Vec::new(),
            row_waiting: first_row.is_some(),
            first_column: Cell::new(None),
            has_unmarked_rows: first_row.map(|_| true),
            marks: DecimalMarks::new(header.delimiter),
        })
    }

    /// Refuses a choice of a column that is not there.
    pub fn check_choices(&self, choices: &[ColumnChoice]) -> Result<()> {
        let Some(cause) = choices.iter().find_map(|choice| choice.missing(&self.headings)) else {
            return Ok(());
        };
        let shown: Vec<String> =
            self.headings.iter().take(HEADINGS_SHOWN).map(|heading| excerpt(&heading.text)).collect();
        let more = if shown.len() < self.headings.len() { " and more" } else { "" };
        Err(self.header_error(format!("{cause}; the columns are {}{more}", shown.join(", "))))
    }

    /// Leaves every column that has one of these roles without a role.
    pub fn hide(&mut self, roles: &[Role]) {
        let has_role = |heading: &&mut Heading| roles.iter().any(|role| role.rank(heading).is_some());
        self.headings.iter_mut().filter(has_role).for_each(Heading::hide);
    }

    pub fn is_vbo(&self) -> bool {
        self.is_vbo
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

    /// The column whose heading names a role best. Of the same column in several units, that in the usual one.
    pub fn column(&self, role: Role) -> Result<Option<Column>> {
        let mut candidates = self.candidates(role).into_iter();
        let Some((rank, first)) = candidates.next() else {
            let Some(heading) = self.headings.iter().find(|heading| role.rank(heading).is_some()) else {
                return Ok(None);
            };
            return Err(self.header_error(format!(
                "the unit of the column {} is not understood; it can be {}",
                excerpt(&heading.text),
                unit::list(role.quantity)
            )));
        };
        let is_twin = |other: &Column| {
            other.unit.factor == first.unit.factor
                || !self.headings[other.index].is_like(&self.headings[first.index])
        };
        if let Some((_, twin)) = candidates.find(|(other_rank, other)| *other_rank == rank && is_twin(other))
        {
            let (name, twin_name) = (excerpt(self.heading(first)), excerpt(self.heading(twin)));
            return Err(self.header_error(format!(
                "the columns {name} and {twin_name} mean the same; remove one, or in a recording choose one with \
                 --column, by its heading or as number {} or {}",
                first.index + 1,
                twin.index + 1
            )));
        }
        Ok(Some(self.used(first)))
    }

    /// The columns whose names and units fit a role, each with its rank, the best first.
    fn candidates(&self, role: Role) -> Vec<(usize, Column)> {
        let fit = |(index, heading): (usize, &Heading)| {
            let (rank, quantity) = (role.rank(heading)?, role.quantity);
            Some((rank, Column { index, quantity, unit: heading.unit(quantity)? }))
        };
        let mut candidates: Vec<(usize, Column)> = self.headings.iter().enumerate().filter_map(fit).collect();
        candidates.sort_by_key(|(rank, column)| (*rank, column.unit.factor != 1.0));
        candidates
    }

    /// The column at an index, whatever its name, with a unit of the first of these quantities that fits it.
    #[cfg(feature = "drive")]
    pub fn nth(&self, index: usize, quantities: &[Quantity]) -> Result<Column> {
        let unit_of =
            |quantity| self.headings.get(index).map_or(Some(Unit::UNSTATED), |own| own.unit(quantity));
        let column = quantities
            .iter()
            .find_map(|&quantity| Some(Column { index, quantity, unit: unit_of(quantity)? }));
        column.map(|column| self.used(column)).ok_or_else(|| {
            let heading = excerpt(&self.headings[index].text);
            self.header_error(format!("the unit of the column {heading} is not understood"))
        })
    }

    fn used(&self, column: Column) -> Column {
        if column.index == 0 {
            self.first_column.set(Some(column.quantity));
        }
        column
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
            // The channels at the end of a VBO's rows often lack names.
            if filled > expected && !self.is_vbo {
                return Err(self.error(format!(
                    "the row has {filled} fields, but the table has {expected} columns; \
                     quote text that holds the delimiter, and separate decimal commas with semicolons"
                )));
            }
            if self.marks.needs_evidence(&self.fields) {
                let mut marks = self.marks.clone();
                if marks.weigh(&self.fields) {
                    self.look_ahead(|fields| marks.weigh(fields));
                }
                self.marks = marks;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the current row is the last, and lacks fields: the writer was cut off in the middle of it.
    pub fn is_cut_short(&mut self) -> bool {
        self.fields.len() < self.headings.len() && self.lines.peek(0).is_none()
    }

    /// Whether a column has no value in the first rows, of which there are enough to tell.
    pub fn is_unused(&mut self, column: Column) -> bool {
        const FEWEST_ROWS: usize = 10;
        let (mut rows, mut is_empty) = (0, true);
        self.look_ahead(|fields| {
            let is_nan = |field| value::number(field).is_some_and(|(number, _)| number.is_nan());
            is_empty = fields.get(column.index).is_none_or(|field| value::is_missing(field) || is_nan(field));
            rows += 1;
            is_empty
        });
        is_empty && rows >= FEWEST_ROWS
    }

    /// Shows the coming rows to `visit` for as long as it returns true.
    fn look_ahead(&mut self, mut visit: impl FnMut(&Fields) -> bool) {
        if self.row_waiting && !visit(&self.fields) {
            return;
        }
        let mut fields = Fields::new(self.fields.delimiter());
        for index in 0..LOOK_AHEAD {
            let Some(line) = self.lines.peek(index) else { return };
            let is_comment = uncommented(line).is_some_and(|rest| rest.starts_with(b" "));
            if !is_comment && !is_blank(line) && fields.split(line) && !visit(&fields) {
                return;
            }
        }
    }

    fn read_row(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            if !self.lines.read(&mut self.line)? {
                return Ok(false);
            }
            self.row_line = self.lines.number;
            let mut complete = self.fields.split(&self.line);
            if self.is_vbo && vbo::section(&self.line).is_some() {
                return Ok(false);
            }
            if uncommented(&self.line).is_none() {
                self.has_unmarked_rows =
                    self.has_unmarked_rows.or((self.fields.filled() > 0).then_some(true));
            } else if !self.is_row_after_all() {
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

    /// `#44,1.5,2.5` is a row if its first column names a car, or is not read and has the mark in every row.
    fn is_row_after_all(&mut self) -> bool {
        let is_number = |field: &&[u8]| value::number(field).is_some() || value::is_missing(field);
        let is_prose = uncommented(&self.line).is_some_and(|rest| rest.starts_with(b" "));
        if is_prose || self.fields.iter().skip(1).filter(is_number).count() < 2 {
            return false;
        }
        if let Some(quantity) = self.first_column.get() {
            return quantity == Quantity::Text;
        }
        if self.has_unmarked_rows.is_none() {
            let mut is_marked = true;
            self.look_ahead(|fields| {
                is_marked = fields.get(0).and_then(uncommented).is_some();
                is_marked
            });
            self.has_unmarked_rows = Some(!is_marked);
        }
        self.has_unmarked_rows == Some(false)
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
        let lettered = || value::with_hemisphere(field).filter(|_| column.quantity == Quantity::Degrees);
        let Some((value, mark)) = value::number(field).or_else(lettered) else {
            return if value::is_missing(field) { Ok(None) } else { Err(self.bad_value(column, "a number")) };
        };
        self.marks.check(column.index, field, mark).map_err(|expected| self.bad_value(column, &expected))?;
        let value = match column.unit.notation {
            Notation::PackedDegrees => value::unpack_degrees(value),
            Notation::PackedTime if value.is_finite() => {
                value::unpack_time(value).ok_or_else(|| self.bad_value(column, "a time as hhmmss"))?
            }
            _ => value,
        };
        Ok(Some(value * column.unit.factor))
    }

    pub fn number(&self, column: Column) -> Result<f64> {
        self.optional_number(column)?
            .filter(|value| value.is_finite())
            .ok_or_else(|| self.bad_value(column, "a finite number"))
    }

    pub fn numbers<const N: usize>(&self, columns: [Column; N]) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (number, column) in numbers.iter_mut().zip(columns) {
            *number = self.number(column)?;
        }
        Ok(numbers)
    }
}
