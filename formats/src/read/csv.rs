//! Tracks in tables: gates, a centreline with widths, or a bare line.

use trackspace_core::internal::unit_or_zero;
use trackspace_core::{Axes, CentrePoint, Gate};
use ultraviolet::DVec3;

use super::course::{Course, Shape, check_count};
use super::earth;
use super::reading::Reading;
use crate::error::{FormatError, Result};
use crate::table::heading::{Heading, Quantity, Role, X, Y, Z, has_position};
use crate::table::point::PointColumns;
use crate::table::{Column, Table};

const WANTED: &str =
    "x,y (with z, width, width_left,width_right or banking), lat,lon, or left_x,left_y,right_x,right_y";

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

const LEFT: [Role; 3] = point_roles!(Length: "left", "leftbound", "leftborder", "leftedge");
const RIGHT: [Role; 3] = point_roles!(Length: "right", "rightbound", "rightborder", "rightedge");
const CENTRE: [Role; 3] = point_roles!(Length: "centre", "center");
const UP: [Role; 3] = point_roles!(Plain: "up");
const WIDTH: Role = Role::new(Quantity::Length, &["width", "trackwidth"]);
const WIDTH_LEFT: Role = Role::new(Quantity::Length, &["width_left", "w_tr_left", "left_width", "w_left"]);
const WIDTH_RIGHT: Role =
    Role::new(Quantity::Length, &["width_right", "w_tr_right", "right_width", "w_right"]);
const BANKING: Role = Role::new(Quantity::Angle, &["banking"]);

/// The columns of a gate table as it is written.
pub const GATE_COLUMNS: [&str; 12] = [
    "left_x", "left_y", "left_z", "right_x", "right_y", "right_z", "up_x", "up_y", "up_z", "centre_x",
    "centre_y", "centre_z",
];

fn has_edges(headings: &[Heading]) -> bool {
    LEFT[0].is_among(headings) || RIGHT[0].is_among(headings)
}

pub fn read(bytes: &[u8], reading: &mut Reading) -> Result<Course> {
    let mut table = Table::open(bytes, |headings| has_edges(headings) || has_position(headings), WANTED)?;
    let unnamed = table.unnamed_columns();
    let ambiguous = table.header_error(format!(
        "the table has {} columns and no header, and could be read in several ways; add a header: {WANTED}",
        unnamed.unwrap_or(0)
    ));
    if let Some(count) = unnamed {
        let names = match count {
            2 | 3 => &["x", "y", "z"][..count],
            6 | 9 | 12 => &GATE_COLUMNS[..count],
            _ => return Err(ambiguous),
        };
        reading.notes.push(format!("no header, so the columns are taken as {}", names.join(",")));
        table.assume(names);
    }
    let axes = reading.axes.unwrap_or_default();
    let course =
        if has_edges(table.headings()) { gates(&mut table, axes) } else { centreline(&mut table, axes) }?;
    match &course.shape {
        Shape::Gates(gates) if unnamed.is_some() && !look_like_gates(gates) => Err(ambiguous),
        _ => Ok(course),
    }
}

fn rows<T>(table: &mut Table<'_>, read: impl Fn(&Table<'_>) -> Result<T>) -> Result<(Vec<T>, Vec<u64>)> {
    let (mut items, mut lines) = (Vec::new(), Vec::new());
    while table.next_row()? {
        items.push(read(table)?);
        lines.push(table.line());
        check_count(items.len(), table.line())?;
    }
    if items.is_empty() {
        return Err(table.header_error("there are no rows under the header"));
    }
    Ok((items, lines))
}

fn up_vector(table: &Table<'_>, columns: Option<[Column; 3]>) -> Result<Option<[f64; 3]>> {
    columns.map(|[x, y, z]| Ok([table.number(x)?, table.number(y)?, table.number(z)?])).transpose()
}

fn gates(table: &mut Table<'_>, axes: Axes) -> Result<Course> {
    let (left, right) = (PointColumns::find(table, LEFT, axes)?, PointColumns::find(table, RIGHT, axes)?);
    let Some((left, right)) = left.zip(right).filter(|(left, right)| left.is_flat() == right.is_flat())
    else {
        return Err(table.header_error("the left and the right edge need the same columns: x,y or x,y,z"));
    };
    let (centre, up) = (PointColumns::find(table, CENTRE, axes)?, table.columns(UP)?);
    let (gates, lines) = rows(table, |table| {
        let mut gate = Gate::new(left.read(table)?, right.read(table)?);
        (gate.centre, gate.up) =
            (centre.map(|centre| centre.read(table)).transpose()?, up_vector(table, up)?);
        Ok(gate)
    })?;
    Ok(Course::new(Shape::Gates(gates), lines, axes))
}

/// Whether numbers without a header are gates: of similar widths, across the road, with unit up vectors.
fn look_like_gates(gates: &[Gate]) -> bool {
    let across = |gate: &Gate| DVec3::from(gate.right) - DVec3::from(gate.left);
    let fits = |pair: &&[Gate]| {
        let step = DVec3::from(pair[1].left) - DVec3::from(pair[0].left);
        unit_or_zero(step).dot(unit_or_zero(across(&pair[0]))).abs() < 0.5
            && (0.2..5.0).contains(&(across(&pair[1]).mag() / across(&gates[0]).mag()))
            && pair[0].up.is_none_or(|up| (DVec3::from(up).mag() - 1.0).abs() < 0.01)
    };
    10 * gates.windows(2).filter(fits).count() >= 9 * (gates.len() - 1)
}

fn centreline(table: &mut Table<'_>, axes: Axes) -> Result<Course> {
    let in_world =
        if X.is_among(table.headings()) { PointColumns::find(table, [X, Y, Z], axes)? } else { None };
    let position = match in_world {
        Some(position) => position,
        None => PointColumns::find_on_earth(table)?.ok_or_else(|| table.header_error(WANTED))?,
    };
    let (width, sides) = (table.column(WIDTH)?, table.columns([WIDTH_LEFT, WIDTH_RIGHT])?);
    let (banking, up) = (table.column(BANKING)?, table.columns(UP)?);
    // The data sets that have this spelling measure their widths on the map.
    let horizontal = banking.is_some_and(|column| table.heading(column).eq_ignore_ascii_case("banking_rad"));
    let (mut points, lines) = rows(table, |table| {
        let banking = banking.map_or(Ok(0.0), |column| table.number(column))?;
        if banking.abs() > if horizontal { 1.5 } else { 2.0 * std::f64::consts::TAU } {
            return Err(table.error(format!(
                "the banking is {banking} radians; for degrees, name the column banking_deg"
            )));
        }
        let stretch = if horizontal { 1.0 / libm::cos(banking) } else { 1.0 };
        let [left, right] = match (sides, width) {
            (Some([left, right]), _) => [table.number(left)?, table.number(right)?],
            (None, Some(width)) => [table.number(width)? / 2.0; 2],
            (None, None) => [f64::NAN; 2],
        };
        let mut point = CentrePoint::with_sides(position.read(table)?, left * stretch, right * stretch);
        (point.banking, point.up) = (banking, up_vector(table, up)?);
        Ok(point)
    })?;
    let mut origin = None;
    if in_world.is_none() {
        for (point, &line) in points.iter().zip(&lines) {
            earth::check_place(point.position).map_err(|cause| FormatError::at(line, cause))?;
        }
        origin = earth::origin_of(points.iter().map(|point| point.position));
        if let Some(projection) = origin.map(|origin| origin.projection(axes)) {
            points.iter_mut().for_each(|point| point.position = projection.to_world(point.position));
        }
    }
    let shape =
        if width.is_some() || sides.is_some() { Shape::Centreline(points) } else { Shape::Line(points) };
    Ok(Course { origin, ..Course::new(shape, lines, axes) })
}
