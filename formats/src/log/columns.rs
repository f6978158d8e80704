//! The columns of a CSV log.

use trackspace_core::{Projection, Track};

use super::{Cars, NOT_ON_EARTH, Sample, has_elevations, projection_of};
use crate::error::Result;
use crate::table::heading::{Quantity, Role, X, Y, Z};
use crate::table::point::PointColumns;
use crate::table::{Column, Table};

pub const WANTED: &str = "x,y or lat,lon, and optionally z, time, car and reset";
const TIME: Role = Role::new(Quantity::Time, &["time", "timestamp", "datetime"]);
const CAR: Role = Role::new(Quantity::Text, &["car", "carid"]);
const RESET: Role = Role::new(Quantity::Plain, &["reset"]);

pub struct LogColumns {
    point: PointColumns,
    /// Set if the point is on Earth.
    projection: Option<Projection>,
    time: Option<Column>,
    car: Option<Column>,
    reset: Option<Column>,
}

impl LogColumns {
    pub fn find(table: &mut Table<'_>, track: &Track, notes: &mut Vec<String>) -> Result<Self> {
        if let Some(count) = table.unnamed_columns() {
            let ambiguous =
                || format!("the table has {count} columns and no header; add one that names them: {WANTED}");
            let names = ["x", "y", "z"].get(..count).ok_or_else(|| table.header_error(ambiguous()))?;
            notes.push(format!("no header, so the columns are taken as {}", names.join(",")));
            table.assume(names);
        }
        let on_earth = PointColumns::find_on_earth(table)?;
        let projection = on_earth.and(projection_of(track));
        let point = match on_earth.filter(|_| projection.is_some()) {
            Some(point) if has_elevations(track) => point,
            Some(point) => point.without(2),
            None if X.is_among(table.headings()) => PointColumns::find(table, [X, Y, Z], track.axes())?
                .ok_or_else(|| table.header_error(WANTED))?,
            None => return Err(table.header_error(NOT_ON_EARTH)),
        };
        Ok(Self {
            point,
            projection,
            time: table.column(TIME)?,
            car: table.column(CAR)?,
            reset: table.column(RESET)?,
        })
    }

    pub fn has_history(&self) -> bool {
        self.time.is_some() || self.car.is_some()
    }

    pub fn has_height(&self) -> bool {
        !self.point.is_flat()
    }

    pub(super) fn read(&self, table: &Table<'_>, cars: &mut Cars) -> Result<Sample> {
        let mut position = self.point.read_loosely(table)?;
        if let Some(projection) = &self.projection {
            let on_earth = position[0].abs() <= 90.0 && position[1].abs() <= 360.0;
            position = if on_earth { projection.to_world(position) } else { [f64::NAN; 3] };
        }
        Ok(Sample {
            time: self.time.map(|column| table.time(column)).transpose()?,
            car: self.car.map_or(Ok(0), |column| table.text(column).map(|name| cars.number(&name)))?,
            position,
            reset: self.reset.map_or(Ok(false), |column| flag(table, column))?,
            line: table.line(),
        })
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
