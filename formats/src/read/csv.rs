//! Tracks in tables: gates, a centreline with widths, or a bare line.

use trackspace_core::internal::unit_or_zero;
use trackspace_core::{Axes, Gate};
use ultraviolet::DVec3;

use super::centreline::{self, has_widths};
use super::course::{Course, Shape, check_count};
use super::reading::Reading;
use crate::error::Result;
use crate::table::heading::{
    Heading, LATITUDE, LIKELY_TIME, LONGITUDE, Quantity, Role, TIME, X, Y, Z, has_position,
};
use crate::table::point::{PointColumns, UP, point_roles};
use crate::table::{ColumnChoice, Table, Wanted, vbo};
use crate::text;

/// The most that an accelerometer reads in a car, in m/s² and so also in g.
const MOST_ACCELERATION: f64 = 160.0;

const WANTED: &str =
    "x,y (with z, width, width_left,width_right or banking), lat,lon, or left_x,left_y,right_x,right_y";

const LEFT: [Role; 3] = point_roles!(Length: "left", "leftbound", "leftborder", "leftedge");
const RIGHT: [Role; 3] = point_roles!(Length: "right", "rightbound", "rightborder", "rightedge");
const CENTRE: [Role; 3] = point_roles!(Length: "centre", "center");

/// The columns of a gate table as it is written.
pub const GATE_COLUMNS: [&str; 12] = [
    "left_x", "left_y", "left_z", "right_x", "right_y", "right_z", "up_x", "up_y", "up_z", "centre_x",
    "centre_y", "centre_z",
];

fn has_edges(headings: &[Heading]) -> bool {
    LEFT[0].is_among(headings) || RIGHT[0].is_among(headings)
}

fn open<'a>(bytes: &'a [u8], choices: &[ColumnChoice]) -> Result<Table<'a>> {
    let is_header = |headings: &[Heading]| has_edges(headings) || has_position(headings);
    Table::open_with(bytes, Wanted { is_header, names: WANTED, choices })
}

/// Columns that were named for a log apply only if this file is a recording too, or makes no sense without them.
fn open_as_chosen<'a>(bytes: &'a [u8], reading: &Reading) -> Result<Table<'a>> {
    let chosen = open(bytes, &reading.columns);
    if !reading.columns_are_shared {
        return chosen.and_then(|table| table.check_choices(&reading.columns).map(|()| table));
    }
    let is_recording = |headings: &[Heading]| {
        let has_times = TIME.is_among(headings) || LIKELY_TIME.is_among(headings);
        reading.from_laps || has_times && !has_widths(headings) && !has_edges(headings)
    };
    match (chosen, open(bytes, &[])) {
        (Ok(table), plain) if plain.is_err() || is_recording(table.headings()) => Ok(table),
        (_, plain) => plain,
    }
}

/// Whether a table's x and y are an accelerometer's, as loggers have them beside latitude and longitude.
fn has_accelerations(mut table: Table<'_>) -> Result<bool> {
    let Some(on_earth) = PointColumns::find_on_earth(&table).ok().flatten() else { return Ok(false) };
    let Ok(Some(in_world)) = PointColumns::find(&table, [X, Y, Z], Axes::ZUp) else { return Ok(true) };
    let mut ranges = [[f64::INFINITY, f64::NEG_INFINITY]; 4];
    while table.next_row()? {
        let (Ok([north, east, _]), Ok([x, y, _])) = (on_earth.read(&table), in_world.read(&table)) else {
            continue;
        };
        for ([least, most], value) in
            ranges.iter_mut().zip([north, east, x, y]).filter(|_| [north, east] != [0.0; 2])
        {
            (*least, *most) = (least.min(value), most.max(value));
        }
    }
    let [north, east, x, y] = ranges.map(|[least, most]| most - least);
    // It can be the other way round: `lat` and `long` are also the names of accelerations.
    let are_places = north.max(east) < 0.1 || ranges[..2].iter().any(|[least, most]| least * most > 0.0);
    let metres = 111_000.0 * north.max(east * libm::cos(ranges[0][0].to_radians()));
    Ok(are_places && x.max(y) < (2.0 * MOST_ACCELERATION).min(metres / 3.0))
}

/// Refuses a line that is much smaller than its width, and whose numbers could be those of places.
fn check_not_degrees(course: &Course, reading: &Reading) -> std::result::Result<(), &'static str> {
    let (Shape::Line(points), None) = (&course.shape, course.origin) else { return Ok(()) };
    let [x, y, _] = points[0].position;
    let size = |axis: usize| points.iter().map(move |point| (point.position[axis] - [x, y][axis]).abs());
    let size = size(0).chain(size(1)).fold(0.0, f64::max);
    let (least, most) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    let is_tiny = size * reading.scale.unwrap_or(1.0) < reading.width.unwrap_or(f64::INFINITY) / 4.0;
    if is_tiny && size > 0.0 && size < (most / 10.0).min(1.0) && least <= 90.0 && most <= 180.0 {
        return Err(
            "the numbers look like degrees, not metres; name the columns lat and lon in a header, or \
                    by their numbers, as in --column lat=1 --column lon=2",
        );
    }
    Ok(())
}

pub fn read(bytes: &[u8], reading: &mut Reading) -> Result<Course> {
    let mut table = open_as_chosen(bytes, reading)?;
    let has_both = [X, LATITUDE, LONGITUDE].iter().all(|role| role.is_among(table.headings()));
    if has_both
        && !has_edges(table.headings())
        && has_accelerations(open_as_chosen(bytes, reading)?).unwrap_or(false)
    {
        reading.notes.push("x and y do not match its latitudes and longitudes, so those are used".into());
        table.hide(&[X, Y, Z]);
    }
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
    let course = if has_edges(table.headings()) {
        gates(&mut table, axes)?
    } else {
        let start_lines = table.is_vbo().then(|| vbo::start_lines(&text::decode(bytes).ok()?)).flatten();
        centreline::read(&mut table, start_lines.as_slice().as_flattened(), axes, reading)?
    };
    check_not_degrees(&course, reading).map_err(|cause| table.header_error(cause))?;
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

fn gates(table: &mut Table<'_>, axes: Axes) -> Result<Course> {
    let (left, right) = (PointColumns::find(table, LEFT, axes)?, PointColumns::find(table, RIGHT, axes)?);
    let Some((left, right)) = left.zip(right).filter(|(left, right)| left.is_flat() == right.is_flat())
    else {
        return Err(table.header_error("the left and the right edge need the same columns: x,y or x,y,z"));
    };
    let (centre, up) = (PointColumns::find(table, CENTRE, axes)?, table.columns(UP)?);
    let (gates, lines) = rows(table, |table| {
        let mut gate = Gate::new(left.read(table)?, right.read(table)?);
        (gate.centre, gate.up) = (
            centre.map(|centre| centre.read(table)).transpose()?,
            up.map(|up| table.numbers(up)).transpose()?,
        );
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
