//! Tables of track coordinates.

use std::io::Read;

use trackspace_core::Track;

use crate::error::{FormatError, Result};
use crate::table::heading::{Quantity, Role};
use crate::table::{Column, Table};

const S: Role = Role::new(Quantity::Length, &["s"]);
const V: Role = Role::new(Quantity::Plain, &["v"]);
const OFFSET: Role = Role::new(Quantity::Length, &["offset"]);
const HEIGHT: Role = Role::new(Quantity::Length, &["height"]);
const ROUTE: Role = Role::new(Quantity::Plain, &["route"]);
const WANTED: &str = "s and v or offset, and optionally height and route";

/// Some rows of coordinates.
#[derive(Default)]
#[allow(missing_docs, reason = "named after the columns")]
pub struct CoordinateRows {
    pub s: Vec<f64>,
    /// `v` or `offset`; see [`CoordinateReader::has_offsets`].
    pub across: Vec<f64>,
    pub height: Vec<f64>,
    pub route: Vec<u16>,
    pub lines: Vec<u64>,
}

/// Streams a table of coordinates.
pub struct CoordinateReader<'a> {
    table: Table<'a>,
    name: String,
    routes: usize,
    s: Column,
    across: Column,
    has_offsets: bool,
    height: Option<Column>,
    route: Option<Column>,
}

impl<'a> CoordinateReader<'a> {
    /// Reads the header. If both `offset` and `v` are there, `offset` is used: its digits count for more.
    pub fn new(name: &str, source: impl Read + 'a, track: &Track) -> Result<Self> {
        let open = || {
            let table = Table::open(source, |headings| S.is_among(headings), WANTED)?;
            let missing = || table.header_error(format!("expected a header with the columns {WANTED}"));
            let offset = table.column(OFFSET)?;
            Ok(Self {
                name: name.to_owned(),
                routes: track.routes().len(),
                s: table.column(S)?.ok_or_else(missing)?,
                across: offset.or(table.column(V)?).ok_or_else(missing)?,
                has_offsets: offset.is_some(),
                height: table.column(HEIGHT)?,
                route: table.column(ROUTE)?,
                table,
            })
        };
        open().map_err(|error: FormatError| error.in_file(name))
    }

    /// Whether `across` holds offsets rather than `v`.
    pub fn has_offsets(&self) -> bool {
        self.has_offsets
    }

    /// Replaces the rows with the next ones; with none at the end. After an error, the good rows are there.
    pub fn read(&mut self, rows: &mut CoordinateRows, most: usize) -> Result<()> {
        *rows = CoordinateRows::default();
        let mut fill = || {
            while rows.s.len() < most && self.table.next_row()? {
                let table = &self.table;
                let optional = |column: Option<Column>| column.map_or(Ok(0.0), |column| table.number(column));
                let (s, across) = (table.number(self.s)?, table.number(self.across)?);
                let (height, route) = (optional(self.height)?, optional(self.route)?);
                if route.fract() != 0.0 || !(0.0..self.routes as f64).contains(&route) {
                    return Err(table.error(format!(
                        "there is no route {route}; the track's are 0 to {}",
                        self.routes - 1
                    )));
                }
                rows.s.push(s);
                rows.across.push(across);
                rows.height.push(height);
                rows.route.push(route as u16);
                rows.lines.push(table.line());
            }
            Ok(())
        };
        fill().map_err(|error| error.in_file(&self.name))
    }
}
