//! The columns that together hold a point.

use trackspace_core::Axes;

use super::heading::{ELEVATION, LATITUDE, LONGITUDE, Quantity, Role};
use super::unit::ARC_MINUTE;
use super::{Column, Table, vbo};
use crate::error::Result;

/// The roles of a point's three columns, each under every prefix.
macro_rules! point_roles {
    ($quantity:ident: $($prefix:literal),+) => {
        [
            Role::new(Quantity::$quantity, &[$(concat!($prefix, "_x")),+]),
            Role::new(Quantity::$quantity, &[$(concat!($prefix, "_y")),+]),
            Role::new(Quantity::$quantity, &[$(concat!($prefix, "_z")),+]),
        ]
    };
}
pub(crate) use point_roles;

pub const UP: [Role; 3] = point_roles!(Plain: "up");

/// Some loggers give degrees without a sign, and these beside them.
const HEMISPHERES: [Role; 2] =
    [Role::new(Quantity::Text, &["ns", "n_s"]), Role::new(Quantity::Text, &["ew"])];

/// Three components, or only the two horizontal ones.
#[derive(Clone, Copy)]
pub struct PointColumns {
    components: [Option<Column>; 3],
    /// Set for a place on Earth.
    hemispheres: Option<[Option<Column>; 2]>,
}

impl PointColumns {
    /// When y is up, a pair of horizontal components may be called `x,z` or `x,y`.
    pub fn find(table: &Table<'_>, [x, y, z]: [Role; 3], axes: Axes) -> Result<Option<Self>> {
        let [y, z] = [y, z].map(|role| beside(table, x, role));
        let (has_y, third) = (y.is_among(table.headings()), table.column(z)?);
        let components = if axes.is_y_up() && !(has_y && third.is_some()) {
            table.columns([x, if has_y { y } else { z }])?.map(|[x, z]| [Some(x), None, Some(z)])
        } else {
            table.columns([x, y])?.map(|[x, y]| [Some(x), Some(y), third])
        };
        Ok(components.map(|components| Self { components, hemispheres: None }))
    }

    /// Latitude, longitude and perhaps elevation.
    pub fn find_on_earth(table: &Table<'_>) -> Result<Option<Self>> {
        if !(LATITUDE.is_among(table.headings()) && LONGITUDE.is_among(table.headings())) {
            return Ok(None);
        }
        // A z in g is no elevation.
        let elevation = Some(beside(table, LATITUDE, ELEVATION)).filter(|&role| {
            let is_named = |name: &&str| *name != "z" && table.headings().iter().any(|own| own.is(name));
            role.names.iter().any(is_named) || !table.candidates(role).is_empty()
        });
        let elevation = elevation.map_or(Ok(None), |role| table.column(role))?;
        Ok(Some(Self {
            components: [table.column(LATITUDE)?, table.column(LONGITUDE)?, elevation],
            hemispheres: Some(HEMISPHERES.map(|role| table.column(role).ok().flatten())),
        }))
    }

    pub fn is_flat(&self) -> bool {
        self.components.iter().any(Option::is_none)
    }

    /// Whether a point that was read is a position. A place on Earth can do without its elevation.
    pub fn is_known(&self, point: [f64; 3]) -> bool {
        let lacks_elevation = self.hemispheres.is_some() && point[2].is_nan();
        point[..if lacks_elevation { 2 } else { 3 }].iter().all(|component| component.is_finite())
    }

    /// Leaves out a column of heights that is empty beside positions that are not.
    pub fn without_empty_height(self, table: &mut Table<'_>, axes: Axes) -> Self {
        let up = if axes.is_y_up() && self.hemispheres.is_none() { 1 } else { 2 };
        let [first, height] =
            [0, up].map(|component| self.components[component].is_some_and(|column| table.is_unused(column)));
        if height && !first { self.without(up) } else { self }
    }

    /// Leaves out one component.
    pub fn without(mut self, component: usize) -> Self {
        self.components[component] = None;
        self
    }

    /// Refuses a component that is not finite. An absent column gives 0.
    pub fn read(&self, table: &Table<'_>) -> Result<[f64; 3]> {
        self.read_with(table, |column| table.number(column))
    }

    /// Gives NaN for an empty field. An absent column gives 0.
    pub fn read_loosely(&self, table: &Table<'_>) -> Result<[f64; 3]> {
        self.read_with(table, |column| Ok(table.optional_number(column)?.unwrap_or(f64::NAN)))
    }

    fn read_with(&self, table: &Table<'_>, number: impl Fn(Column) -> Result<f64>) -> Result<[f64; 3]> {
        let [x, y, z] = self.components.map(|column| column.map_or(Ok(0.0), &number));
        let mut point = [x?, y?, z?];
        let Some(hemispheres) = self.hemispheres else { return Ok(point) };
        match self.components {
            [Some(north), Some(east), _] if table.is_vbo && !north.has_unit() && !east.has_unit() => {
                [point[0], point[1]] = vbo::to_degrees(point[0], point[1]);
            }
            [_, Some(east), _] if table.is_vbo && east.unit.factor == ARC_MINUTE => point[1] = -point[1],
            _ => {}
        }
        for (degrees, column) in point.iter_mut().zip(hemispheres) {
            if column.is_some_and(|column| matches!(table.field(column), Ok(b"S" | b"W"))) {
                *degrees = -degrees.abs();
            }
        }
        Ok(point)
    }
}

/// Beside a plain `x`, a `target_pos_z` is some other point's.
fn beside(table: &Table<'_>, first: Role, role: Role) -> Role {
    if first.exactly().is_among(table.headings()) { role.exactly() } else { role }
}
