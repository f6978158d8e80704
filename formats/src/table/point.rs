//! The columns that together hold a point.

use trackspace_core::Axes;

use super::heading::{ELEVATION, LATITUDE, LONGITUDE, Role};
use super::{Column, Table};
use crate::error::Result;

/// Three components, or only the two horizontal ones.
#[derive(Clone, Copy)]
pub struct PointColumns([Option<Column>; 3]);

impl PointColumns {
    /// When y is up, a pair of horizontal components may be called `x,z` or `x,y`.
    pub fn find(table: &Table<'_>, [x, y, z]: [Role; 3], axes: Axes) -> Result<Option<Self>> {
        let (has_y, third) = (y.is_among(table.headings()), table.column(z)?);
        Ok(if axes.is_y_up() && !(has_y && third.is_some()) {
            table.columns([x, if has_y { y } else { z }])?.map(|[x, z]| Self([Some(x), None, Some(z)]))
        } else {
            table.columns([x, y])?.map(|[x, y]| Self([Some(x), Some(y), third]))
        })
    }

    /// Latitude, longitude and perhaps elevation.
    pub fn find_on_earth(table: &Table<'_>) -> Result<Option<Self>> {
        if !(LATITUDE.is_among(table.headings()) && LONGITUDE.is_among(table.headings())) {
            return Ok(None);
        }
        Ok(Some(Self([table.column(LATITUDE)?, table.column(LONGITUDE)?, table.column(ELEVATION)?])))
    }

    pub fn is_flat(&self) -> bool {
        self.0.iter().any(Option::is_none)
    }

    /// Leaves out one component.
    pub fn without(mut self, component: usize) -> Self {
        self.0[component] = None;
        self
    }

    /// Refuses a component that is not finite. An absent column gives 0.
    pub fn read(&self, table: &Table<'_>) -> Result<[f64; 3]> {
        self.read_with(|column| table.number(column))
    }

    /// Gives NaN for an empty field. An absent column gives 0.
    pub fn read_loosely(&self, table: &Table<'_>) -> Result<[f64; 3]> {
        self.read_with(|column| Ok(table.optional_number(column)?.unwrap_or(f64::NAN)))
    }

    fn read_with(&self, number: impl Fn(Column) -> Result<f64>) -> Result<[f64; 3]> {
        let [x, y, z] = self.0.map(|column| column.map_or(Ok(0.0), &number));
        Ok([x?, y?, z?])
    }
}
