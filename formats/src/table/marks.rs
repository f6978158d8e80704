//! Tells decimal commas from thousands separators, which are refused.

use std::cell::Cell;

use super::lines::Fields;
use super::value;

/// What a table's numbers have shown so far.
#[derive(Clone)]
pub struct DecimalMarks {
    delimiter: u8,
    usual: Cell<Option<u8>>,
    /// A bit for each column, modulo 64, that has had a number with no mark.
    whole_columns: Cell<u64>,
    /// The rows ahead have been looked at, and none has a comma that must be decimal.
    is_weighed: bool,
}

impl DecimalMarks {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, usual: Cell::new(None), whole_columns: Cell::new(0), is_weighed: false }
    }

    /// Whether a row has the table's first number such as `1,234`, with nothing yet to say what that means.
    /// Semicolons are used because the comma is decimal, so they say enough.
    pub fn needs_evidence(&self, row: &Fields) -> bool {
        let is_open = self.usual.get().is_none() && !self.is_weighed && self.delimiter != b';';
        is_open && row.iter().any(value::may_be_grouped)
    }

    /// Takes in the evidence of a row, and gives whether more is needed.
    pub fn weigh(&mut self, row: &Fields) -> bool {
        self.is_weighed = true;
        for (index, field) in row.iter().enumerate() {
            match value::number(field) {
                Some((_, Some(b','))) if !value::may_be_grouped(field) => self.is_weighed = false,
                Some((_, None)) => self.note_whole(index),
                _ => {}
            }
        }
        self.usual.set((!self.is_weighed).then_some(b','));
        self.is_weighed
    }

    fn note_whole(&self, column: usize) {
        self.whole_columns.set(self.whole_columns.get() | 1 << (column % 64));
    }

    /// Checks a number's mark. The error says what the field is not.
    pub fn check(&self, column: usize, field: &[u8], mark: Option<u8>) -> Result<(), String> {
        match (self.usual.get(), mark) {
            (None, None) => self.note_whole(column),
            (_, None) => {}
            // Where both marks occur, one of them groups thousands.
            (Some(usual), Some(mark)) if usual != mark => {
                return Err(format!(
                    "written with the decimal {:?} of the numbers before it",
                    char::from(usual)
                ));
            }
            (None, Some(_)) if self.is_weighed && value::may_be_grouped(field) && self.has_whole(column) => {
                return Err("clear: it is ambiguous whether the comma is decimal or separates thousands; \
                            write numbers without thousands separators, and with a decimal point"
                    .into());
            }
            (_, mark) => self.usual.set(mark),
        }
        Ok(())
    }

    /// A program that writes three decimals writes them everywhere, and one that groups thousands does not.
    /// Where commas also delimit, a whole number in any column is reason enough for doubt.
    fn has_whole(&self, column: usize) -> bool {
        let columns = if self.delimiter == b',' { u64::MAX } else { 1 << (column % 64) };
        self.whole_columns.get() & columns != 0
    }
}
