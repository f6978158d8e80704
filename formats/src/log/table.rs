//! The rows of a log that is a table.

use std::io::Read;

use trackspace_core::{Projection, Track};

use super::layout::{Layout, NOT_ON_EARTH, has_elevations, projection_of};
use crate::error::{FormatError, Result};
use crate::recording::{Cars, HistoryColumns, Sample};
use crate::table::heading::{RESET, X, Y, Z, has_position};
use crate::table::point::PointColumns;
use crate::table::{Column, ColumnChoice, Table, Wanted};

const WANTED: &str = "x,y or lat,lon, and optionally z, time, car and reset";

pub struct TableRows<'a> {
    table: Table<'a>,
    point: PointColumns,
    /// Set if the point is on Earth.
    projection: Option<Projection>,
    /// A receiver that sees few satellites has a place but no elevation, and then the last one holds.
    last_elevation: f64,
    history: HistoryColumns,
    reset: Option<Column>,
}

impl<'a> TableRows<'a> {
    pub fn open(
        source: impl Read + 'a,
        choices: &[ColumnChoice],
        track: &Track,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut table = Table::open_with(source, Wanted { is_header: has_position, names: WANTED, choices })?;
        if let Some(count) = table.unnamed_columns() {
            let ambiguous = || {
                table.header_error(format!(
                    "the table has {count} columns and no header; add one that names them ({WANTED}), or give \
                     their numbers, as in --column time=1 --column x=2 --column y=3"
                ))
            };
            let names = ["x", "y", "z"].get(..count).filter(|_| choices.is_empty()).ok_or_else(ambiguous)?;
            notes.push(format!("no header, so the columns are taken as {}", names.join(",")));
            table.assume(names);
        }
        table.check_choices(choices)?;
        let projection = projection_of(track);
        let on_earth = if projection.is_some() { PointColumns::find_on_earth(&table)? } else { None };
        let point = match on_earth {
            Some(point) if has_elevations(track) => point,
            Some(point) => point.without(2),
            None if X.is_among(table.headings()) => PointColumns::find(&table, [X, Y, Z], track.axes())?
                .ok_or_else(|| table.header_error(WANTED))?,
            None => return Err(table.header_error(NOT_ON_EARTH)),
        };
        let point = point.without_empty_height(&mut table, track.axes());
        let (history, reset) = (HistoryColumns::find(&mut table, notes)?, table.column(RESET)?);
        Ok(Self {
            table,
            point,
            projection: on_earth.and(projection),
            last_elevation: f64::NAN,
            history,
            reset,
        })
    }

    pub fn layout(&self) -> Layout {
        Layout {
            has_times: self.history.time.is_some(),
            has_cars: self.history.car.is_some(),
            has_height: !self.point.is_flat(),
            on_earth: self.projection.is_some(),
        }
    }

    pub fn next(&mut self, cars: &mut Cars) -> Result<Option<Sample>> {
        if !self.table.next_row()? {
            return Ok(None);
        }
        let table = &self.table;
        let mut position = self.point.read_loosely(table)?;
        if let Some(projection) = &self.projection {
            position[2] = if position[2].is_nan() { self.last_elevation } else { position[2] };
            self.last_elevation = position[2];
            let on_earth = position[0].abs() <= 90.0 && position[1].abs() <= 360.0;
            position = if on_earth { projection.to_world(position) } else { [f64::NAN; 3] };
        }
        let (time, car) = self.history.read(table, cars)?;
        let retired = self.reset.is_some_and(|column| matches!(table.optional_number(column), Ok(Some(2.0))));
        let reset = retired || self.reset.map_or(Ok(false), |column| flag(table, column))?;
        Ok(Some(Sample { time, car, position, reset, retired, line: table.line() }))
    }

    /// What to say of the current row, which has no time, if it turns out that none has.
    pub fn no_time(&self) -> Option<FormatError> {
        self.history.time.map(|column| self.table.bad_time(column))
    }

    /// The line of the current row, if the logger was cut off in the middle of it.
    pub fn line_cut_short(&mut self) -> Option<u64> {
        self.table.is_cut_short().then(|| self.table.line())
    }
}

fn flag(table: &Table<'_>, column: Column) -> Result<bool> {
    match table.optional_number(column) {
        Ok(None | Some(0.0)) => Ok(false),
        Ok(Some(1.0)) => Ok(true),
        _ => match table.text(column)?.to_lowercase().as_str() {
            "false" | "no" => Ok(false),
            "true" | "yes" => Ok(true),
            _ => Err(table.bad_value(column, "0 or 1")),
        },
    }
}
