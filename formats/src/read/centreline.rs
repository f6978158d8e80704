//! A table of points along the road: a centreline with widths, a bare line, or a recording.

use trackspace_core::{Axes, CentrePoint, GeoOrigin};

use super::course::{Course, Shape, check_count};
use super::earth::{check_place, fill_elevations, origin_of, real_fixes};
use super::reading::Reading;
use super::recorded::{Recorded, retain};
use crate::error::{FormatError, Result};
use crate::recording::{Cars, HistoryColumns};
use crate::table::heading::{Heading, Quantity, Role, X, Y, Z};
use crate::table::point::{PointColumns, UP};
use crate::table::{Column, Table};

const WIDTH: Role = Role::new(Quantity::Length, &["width", "trackwidth"]);
const WIDTH_LEFT: Role = Role::new(Quantity::Length, &["width_left", "w_tr_left", "left_width", "w_left"]);
const WIDTH_RIGHT: Role =
    Role::new(Quantity::Length, &["width_right", "w_tr_right", "right_width", "w_right"]);
const BANKING: Role = Role::new(Quantity::Angle, &["banking"]);
/// The banking of TU Munich's 3D tracks, whose right width is negative. Elsewhere it is a heading.
const PHI: Role = Role::new(Quantity::Angle, &["phi"]);
const LAP: Role = Role::new(Quantity::Plain, &["lap", "lap_number", "lap_num", "lap_index", "lap_count"]);

/// Changes of the lap's number that are offered as the start line.
const MOST_LAP_MARKS: usize = 16;

pub fn has_widths(headings: &[Heading]) -> bool {
    [WIDTH, WIDTH_LEFT, WIDTH_RIGHT].iter().any(|role| role.is_among(headings))
}

/// The columns of the road's cross-section.
#[derive(Default)]
struct SectionColumns {
    width: Option<Column>,
    sides: Option<[Column; 2]>,
    banking: Option<Column>,
    /// The data sets that spell it `banking_rad` measure their widths on the map.
    is_horizontal: bool,
    phi: Option<Column>,
    up: Option<[Column; 3]>,
}

impl SectionColumns {
    fn find(table: &Table<'_>) -> Result<Self> {
        let (width, sides) = (table.column(WIDTH)?, table.columns([WIDTH_LEFT, WIDTH_RIGHT])?);
        let (banking, up) = (table.column(BANKING)?, table.columns(UP)?);
        let is_horizontal =
            banking.is_some_and(|column| table.heading(column).eq_ignore_ascii_case("banking_rad"));
        let phi = sides.filter(|_| banking.is_none()).and_then(|_| table.column(PHI).ok().flatten());
        Ok(Self { width, sides, banking, is_horizontal, phi, up })
    }

    fn read(&self, table: &Table<'_>, position: [f64; 3]) -> Result<CentrePoint> {
        let [left, mut right] = match (self.sides, self.width) {
            (Some(sides), _) => table.numbers(sides)?,
            (None, Some(width)) => [table.number(width)? / 2.0; 2],
            (None, None) => [f64::NAN; 2],
        };
        let phi = self.phi.filter(|_| right < 0.0);
        right = if phi.is_some() { -right } else { right };
        let banking = self.banking.or(phi).map_or(Ok(0.0), |column| table.number(column))?;
        if banking.abs() > if self.is_horizontal { 1.5 } else { 2.0 * std::f64::consts::TAU } {
            return Err(table.error(format!(
                "the banking is {banking} radians; for degrees, name the column banking_deg"
            )));
        }
        let stretch = if self.is_horizontal { 1.0 / libm::cos(banking) } else { 1.0 };
        let mut point = CentrePoint::with_sides(position, left * stretch, right * stretch);
        (point.banking, point.up) = (banking, self.up.map(|columns| table.numbers(columns)).transpose()?);
        Ok(point)
    }
}

#[derive(Clone, Copy)]
struct Row {
    point: CentrePoint,
    line: u64,
    time: f64,
    car: usize,
    lap: f64,
}

/// `start_lines` are in latitudes and longitudes.
pub fn read(
    table: &mut Table<'_>,
    start_lines: &[[[f64; 2]; 2]],
    axes: Axes,
    reading: &mut Reading,
) -> Result<Course> {
    let in_world =
        if X.is_among(table.headings()) { PointColumns::find(table, [X, Y, Z], axes)? } else { None };
    let position = match in_world {
        Some(position) => position,
        None => PointColumns::find_on_earth(table)?
            .ok_or_else(|| table.header_error("expected the columns x,y or lat,lon"))?,
    };
    let position = if reading.from_laps { position.without_empty_height(table, axes) } else { position };
    let section = if reading.from_laps { SectionColumns::default() } else { SectionColumns::find(table)? };
    let mut rows = read_rows(table, position, &section, reading)?;
    if reading.from_laps {
        rows.sort_by_key(|row| row.car);
    }
    let origin = if in_world.is_none() { bring_from_earth(&mut rows, axes, reading)? } else { None };
    let projection = origin.map(|origin| origin.projection(axes));
    let in_file = start_lines.iter().filter_map(|line| {
        projection.map(|projection| line.map(|[north, east]| projection.to_world([north, east, 0.0])))
    });
    let recorded = Recorded {
        times: rows.iter().map(|row| row.time).collect(),
        start_lines: in_file.chain(lap_marks(&rows)).collect(),
    };
    let (points, lines) = rows.iter().map(|row| (row.point, row.line)).unzip();
    let has_widths = section.width.is_some() || section.sides.is_some();
    let shape = if has_widths { Shape::Centreline(points) } else { Shape::Line(points) };
    Ok(Course { origin, recorded, ..Course::new(shape, lines, axes) })
}

fn read_rows(
    table: &mut Table<'_>,
    position: PointColumns,
    section: &SectionColumns,
    reading: &mut Reading,
) -> Result<Vec<Row>> {
    // Times and cars only help here, so a fault in them is no reason to refuse a track.
    let history = HistoryColumns::find(table, &mut Vec::new()).ok();
    let is_recording = reading.from_laps
        || !has_widths(table.headings()) && history.as_ref().is_some_and(|history| history.time.is_some());
    let lap = table.column(LAP).ok().flatten().filter(|_| reading.from_laps);
    let (mut rows, mut cars, mut unplaced) = (Vec::new(), Cars::default(), 0);
    while table.next_row()? {
        let place = match if is_recording { position.read_loosely(table) } else { position.read(table) } {
            Err(_) if is_recording && table.is_cut_short() => [f64::NAN; 3],
            place => place?,
        };
        if !position.is_known(place) {
            unplaced += 1;
            continue;
        }
        let (time, car) =
            history.as_ref().and_then(|history| history.read(table, &mut cars).ok()).unwrap_or_default();
        let (time, lap) = (time.unwrap_or(f64::NAN), lap.and_then(|column| table.number(column).ok()));
        rows.push(Row {
            point: section.read(table, place)?,
            line: table.line(),
            time,
            car,
            lap: lap.unwrap_or(f64::NAN),
        });
        check_count(rows.len(), table.line())?;
    }
    match (rows.len(), unplaced) {
        (0, 0) => Err(table.header_error("there are no rows under the header")),
        (0, _) => Err(table.header_error("no row has a position")),
        (_, 0) => Ok(rows),
        _ => reading
            .doubt(format!("the rows that have no position are left out, which are {unplaced}"))
            .map(|()| rows),
    }
}

fn bring_from_earth(rows: &mut Vec<Row>, axes: Axes, reading: &mut Reading) -> Result<Option<GeoOrigin>> {
    for row in rows.iter() {
        check_place(row.point.position).map_err(|cause| FormatError::at(row.line, cause))?;
    }
    let mut places: Vec<[f64; 3]> = rows.iter().map(|row| row.point.position).collect();
    let keep = real_fixes(&places, reading)?;
    retain(rows, &keep);
    retain(&mut places, &keep);
    fill_elevations(&mut places, &mut reading.notes);
    let origin = origin_of(&places);
    if let Some(projection) = origin.map(|origin| origin.projection(axes)) {
        rows.iter_mut().zip(places).for_each(|(row, place)| row.point.position = projection.to_world(place));
    }
    Ok(origin)
}

/// Where the logger's count of laps goes up. The first time may be at the exit of the pits, so it comes last.
fn lap_marks(rows: &[Row]) -> Vec<[[f64; 3]; 2]> {
    let counts_on = |pair: &&[Row]| pair[0].car == pair[1].car && pair[1].lap == pair[0].lap + 1.0;
    let between = |pair: &[Row]| {
        [std::array::from_fn(|axis| pair[0].point.position[axis].midpoint(pair[1].point.position[axis])); 2]
    };
    let mut marks: Vec<_> = rows.windows(2).filter(counts_on).take(MOST_LAP_MARKS).map(between).collect();
    let first = marks.len().min(1);
    marks.rotate_left(first);
    marks
}
