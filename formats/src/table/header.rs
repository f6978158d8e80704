//! A table's header, with the rows of units and sources that loggers put under it.

use super::heading::{Heading, bare_unit};
use super::lines::{Fields, is_blank};
use super::{unit, value};
use crate::text;

/// Units, sources, channel numbers and a repeat of the header.
const MOST_ANNOTATIONS: usize = 4;

pub struct Header {
    pub line: u64,
    pub delimiter: u8,
    /// Empty if the table has no header.
    pub headings: Vec<Heading>,
    annotations: usize,
    has_units: bool,
    is_repeated: bool,
}

impl Header {
    pub fn new(line: u64, delimiter: u8, headings: Vec<Heading>) -> Self {
        Self { line, delimiter, headings, annotations: 0, has_units: false, is_repeated: false }
    }

    pub fn split(&self, line: &[u8]) -> Fields {
        let mut fields = Fields::new(self.delimiter);
        fields.split(line);
        fields
    }

    /// Whether a line can be a row under this header.
    pub fn fits(&self, line: &[u8]) -> bool {
        let fields = self.split(line);
        (fields.filled()..=fields.len()).contains(&self.headings.len())
            && fields.iter().any(|field| value::number(field).is_some())
    }

    /// Takes in the next line if it describes the columns, and gives whether it does.
    pub fn annotate(&mut self, line: &[u8]) -> bool {
        let fields = self.split(line);
        if self.annotations == MOST_ANNOTATIONS || is_blank(line) || fields.filled() > self.headings.len() {
            return false;
        }
        let cells: Vec<String> = fields.iter().map(|field| text::narrow(field).into_owned()).collect();
        let describes = if cells.iter().eq(self.headings.iter().map(|heading| &heading.text)) {
            self.is_repeated = true;
            true
        } else if cells.iter().all(|cell| cell.chars().all(|letter| letter == '-')) {
            // A rule under the header, or a row that says that no column has a unit.
            true
        } else if fields.iter().any(value::is_value) {
            // AiM's older exports repeat the header, and then number their channels under the units.
            let mut numbered = cells.iter().filter(|cell| !cell.is_empty()).zip(1..);
            self.has_units && self.is_repeated && numbered.all(|(cell, number)| cell.parse() == Ok(number))
        } else if !self.has_units && cells.iter().any(|cell| unit::is_known(&bare_unit(cell))) {
            for (heading, cell) in self.headings.iter_mut().zip(&cells).filter(|(_, cell)| *cell != "-") {
                heading.offer_unit(cell);
            }
            self.has_units = true;
            true
        } else {
            self.has_units && !fields.iter().all(value::is_missing)
        };
        self.annotations += usize::from(describes);
        describes
    }
}
