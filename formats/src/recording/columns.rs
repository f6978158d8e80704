//! The columns of a recording that say when, and of which car.

use super::sample::Cars;
use crate::error::{Result, excerpt};
use crate::table::heading::{CAR, LIKELY_TIME, TIME};
use crate::table::{Column, Table};

pub struct HistoryColumns {
    pub time: Option<Column>,
    pub car: Option<Column>,
}

impl HistoryColumns {
    pub fn find(table: &mut Table<'_>, notes: &mut Vec<String>) -> Result<Self> {
        let mut time = table.column(TIME)?.or_else(|| table.column_of_times(LIKELY_TIME));
        if let Some((column, unit)) = time.and_then(|column| table.guess_time_unit(column)) {
            notes.push(format!("the column {} is taken as {unit}", excerpt(table.heading(column))));
            time = Some(column);
        }
        Ok(Self { time, car: table.column(CAR)? })
    }

    /// The row's time, if it has one, and its car.
    pub fn read(&self, table: &Table<'_>, cars: &mut Cars) -> Result<(Option<f64>, usize)> {
        let time = self.time.map_or(Ok(None), |column| table.time(column))?;
        Ok((time, self.car.map_or(Ok(0), |column| table.text(column).map(|name| cars.number(&name)))?))
    }
}
