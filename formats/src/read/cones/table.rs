//! The table of a cone map: a tag and a position in each row, with or without a header.

use trackspace_core::internal::AxesConversion;
use trackspace_core::{Axes, GeoOrigin};
use ultraviolet::DVec3;

use crate::error::{FormatError, Result};
use crate::limits::MAX_CONES;
use crate::read::earth;
use crate::read::reading::words;
use crate::table::Table;
use crate::table::heading::{Quantity, Role, X, Y, Z, has_position};
use crate::table::point::PointColumns;

const TAG: Role = Role::new(
    Quantity::Text,
    &[
        "tag",
        "cone_type",
        "cone_color",
        "cone_colour",
        "color",
        "colour",
        "cone",
        "type",
        "class",
        "label",
        "side",
    ],
);
const WANTED: &str = "tag,x,y";

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Left,
    Right,
    /// A large orange cone.
    StartLine,
    CarStart,
    /// A small orange cone, one of unknown colour, or a planner's mark.
    Other,
    /// A tag that is none of these, such as a mistyped one.
    NotUnderstood,
}

impl Tag {
    fn of(field: &str) -> Option<Self> {
        let words: Vec<String> = words(field).filter(|word| word != "cone").collect();
        Some(match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["blue"] => Self::Left,
            ["yellow"] => Self::Right,
            ["big" | "large", "orange"] | ["orange", "big" | "large"] => Self::StartLine,
            ["car", "start"] => Self::CarStart,
            ["orange" | "unknown" | "midpoint"] | ["small", "orange"] | ["orange", "small"] => Self::Other,
            _ => return None,
        })
    }
}

/// The delimiter of a line, and the place of its tag, if it is a cone's row.
fn layout(line: &str) -> Option<(char, usize, Tag)> {
    let delimiter =
        [';', '\t', '|', ','].into_iter().find(|&delimiter| line.contains(delimiter)).unwrap_or(' ');
    let has_numbers = fields(line, delimiter)
        .filter(|field| field.contains(|letter: char| letter.is_ascii_digit()))
        .count()
        >= 2;
    let tagged = |(index, field): (usize, &str)| Some((delimiter, index, Tag::of(field)?));
    fields(line, delimiter).enumerate().find_map(tagged).filter(|_| has_numbers)
}

fn fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    line.split(delimiter).filter(move |field| delimiter != ' ' || !field.is_empty())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r'])
        .filter(|line| line.contains(char::is_alphanumeric) && !line.trim_start().starts_with('#'))
}

/// Whether a file begins with rows that are mostly blue and yellow cones. A line with widths is no cone map,
/// whatever its colours.
pub fn is_cone_map(start: &str) -> bool {
    let count =
        |tag: Tag| lines(start).filter(|line| layout(line).is_some_and(|(.., own)| own == tag)).count();
    let lower = start.to_lowercase();
    lower.contains("blue") && lower.contains("yellow") && !lower.contains("width") && {
        let (left, right) = (count(Tag::Left), count(Tag::Right));
        left.min(right) >= 2 && 3 * (left + right) > lines(start).count()
    }
}

/// The cones in the internal axes, and the origin if they are in latitudes and longitudes.
type Cones = (Vec<(Tag, DVec3)>, Option<GeoOrigin>);

pub fn read(text: &str, axes: Axes) -> Result<Cones> {
    let is_header = |line: &str| words(line).any(|word| ["x", "lat", "latitude"].contains(&word.as_str()));
    let mut above_rows = text.split(['\n', '\r']).take_while(|line| layout(line).is_none());
    let first_row = lines(text).find_map(|line| Some((line, layout(line)?)));
    match first_row.filter(|_| !above_rows.any(is_header)) {
        None => rows(text, axes),
        Some((line, (delimiter, tag, _))) => {
            let mut coordinates = ["x", "y"].into_iter();
            let name =
                |index: usize| if index == tag { "tag" } else { coordinates.next().unwrap_or("other") };
            let header: Vec<&str> = (0..fields(line, delimiter).count()).map(name).collect();
            let with_header = format!("{}\n{text}", header.join(&delimiter.to_string()));
            rows(&with_header, axes).map_err(|error| match error.line() {
                Some(line) => FormatError::at(line.max(2) - 1, error.cause()),
                None => error,
            })
        }
    }
}

fn rows(text: &str, axes: Axes) -> Result<Cones> {
    let mut table = Table::open(text.as_bytes(), has_position, WANTED)?;
    let in_world =
        if X.is_among(table.headings()) { PointColumns::find(&table, [X, Y, Z], axes)? } else { None };
    let position = if in_world.is_some() { in_world } else { PointColumns::find_on_earth(&table)? };
    let (tag, position) = table.column(TAG)?.zip(position).ok_or_else(|| {
        table.header_error(format!("the rows look like cones, which need the columns {WANTED}"))
    })?;
    let mut cones = Vec::new();
    while table.next_row()? {
        let point = position.read(&table)?;
        if in_world.is_none() {
            earth::check_place(point).map_err(|cause| table.error(cause))?;
        }
        cones.push((Tag::of(&table.text(tag)?).unwrap_or(Tag::NotUnderstood), point));
        if cones.len() > MAX_CONES {
            return Err(table.error(format!("the map has more cones than the limit of {MAX_CONES}")));
        }
    }
    let places: Vec<[f64; 3]> = cones.iter().map(|cone| cone.1).filter(|_| in_world.is_none()).collect();
    let origin = earth::origin_of(&places);
    let projection = origin.map(|origin| origin.projection(axes));
    let placed = |(tag, point)| (tag, axes.to_internal(projection.map_or(point, |map| map.to_world(point))));
    Ok((cones.into_iter().map(placed).collect(), origin))
}
