//! The YAML file of a map, as ROS's map server defines it.

use std::collections::HashMap;

use ultraviolet::DVec2;
use yaml_rust2::parser::{Event, Parser};

use crate::error::{FormatError, Result, excerpt};
use crate::limits::MAX_NESTING;

/// What ROS's map savers write for a cell that was never seen.
const UNKNOWN_GREY: f64 = 205.0;

pub struct Description {
    pub image: String,
    /// Metres per cell.
    resolution: f64,
    /// The lower left corner of the picture.
    origin: DVec2,
    /// The direction of the picture's rows.
    along: DVec2,
    negate: bool,
    /// The likelihood of an obstacle below which a cell is free.
    free_below: f64,
    /// The greys are likelihoods in percent.
    is_raw: bool,
}

/// Whether a file begins like a map's description.
pub fn is_description(start: &str) -> bool {
    let has = |key: &str| {
        let mut lines = start.split(['\n', '\r']).map(|line| line.trim_start_matches([' ', '\t', '"', '\'']));
        lines.any(|line| {
            line.strip_prefix(key)
                .is_some_and(|rest| rest.trim_start_matches([' ', '"', '\'']).starts_with(':'))
        })
    };
    has("image") && (has("resolution") || has("origin"))
}

/// For each top-level key: its line, and its value or the items of its list. Aliases are not expanded.
fn entries(text: &str) -> Result<HashMap<String, (u64, Vec<String>)>> {
    let (mut parser, mut entries) = (Parser::new_from_str(text), HashMap::new());
    let (mut depth, mut key) = (0_usize, None::<String>);
    loop {
        let (event, place) = parser.next_token().map_err(|error| {
            FormatError::at(error.marker().line() as u64, format!("it is not valid YAML: {}", error.info()))
        })?;
        match event {
            Event::StreamEnd | Event::DocumentEnd => return Ok(entries),
            Event::MappingStart(..) | Event::SequenceStart(..) if depth == MAX_NESTING => {
                let cause = format!("values are nested deeper than the limit of {MAX_NESTING}");
                return Err(FormatError::at(place.line() as u64, cause));
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                depth += 1;
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => depth = depth.saturating_sub(1),
            Event::Scalar(value, ..) => match key.as_ref().and_then(|key| entries.get_mut(key)) {
                Some((_, values)) => Vec::push(values, value),
                None => {
                    entries.insert(value.clone(), (place.line() as u64, Vec::new()));
                    key = Some(value);
                    continue;
                }
            },
            _ => {}
        }
        key = key.filter(|_| depth > 1);
    }
}

impl Description {
    pub fn parse(text: &str) -> Result<Self> {
        let entries = entries(text)?;
        let needed =
            |key: &str| entries.get(key).ok_or_else(|| FormatError::new(format!("the map has no {key}")));
        let word = |key: &str| {
            entries.get(key).and_then(|(_, values)| values.first()).map(|word| word.to_lowercase())
        };
        let refuse = |key: &str, expected: &str| {
            let (line, values) = &entries[key];
            FormatError::at(*line, format!("{key} is {}; expected {expected}", excerpt(&values.join(", "))))
        };
        let numbers = |key: &str| {
            let number = |text: &String| text.parse::<f64>().ok().filter(|number| number.is_finite());
            needed(key).map(|(_, values)| {
                values.iter().map(number).collect::<Option<Vec<f64>>>().unwrap_or_default()
            })
        };
        let resolution = match numbers("resolution")?[..] {
            [metres] if (1e-6..=1e3).contains(&metres) => metres,
            _ => return Err(refuse("resolution", "the metres per cell, such as 0.05")),
        };
        // Some savers write a yaw that is not a number for a map that is not turned.
        let is_unturned = needed("origin")?.1.get(2).is_some_and(|yaw| yaw.to_lowercase().ends_with("nan"));
        let origin: Vec<Option<f64>> = needed("origin")?
            .1
            .iter()
            .map(|text| text.parse().ok().filter(|x: &f64| x.is_finite()))
            .collect();
        let (x, y, yaw) = match origin[..] {
            [Some(x), Some(y), Some(yaw)] => (x, y, yaw),
            [Some(x), Some(y)] => (x, y, 0.0),
            [Some(x), Some(y), None] if is_unturned => (x, y, 0.0),
            _ => return Err(refuse("origin", "[x, y, yaw]")),
        };
        let free_below = match numbers("free_thresh").as_deref() {
            Err(_) => 0.196,
            Ok(&[share]) if (0.0..=1.0).contains(&share) => share,
            Ok(_) => return Err(refuse("free_thresh", "a number from 0 to 1")),
        };
        let negate = match word("negate").as_deref() {
            None | Some("0" | "false") => false,
            Some("1" | "true") => true,
            Some(_) => return Err(refuse("negate", "0 or 1")),
        };
        let is_raw = match word("mode").as_deref() {
            None | Some("trinary" | "scale") => false,
            Some("raw") => true,
            Some(_) => return Err(refuse("mode", "trinary, scale or raw")),
        };
        let image = needed("image")?.1.first().cloned().unwrap_or_default();
        let (sin, cos) = libm::sincos(yaw);
        Ok(Self {
            image,
            resolution,
            origin: DVec2::new(x, y),
            along: DVec2::new(cos, sin),
            negate,
            free_below,
            is_raw,
        })
    }

    /// Whether a cell with a grey from 0 to 255 is known to be free.
    pub fn is_free(&self, grey: f64) -> bool {
        let likelihood = match (self.is_raw, self.negate) {
            (true, _) => grey / 100.0,
            (false, true) => grey / 255.0,
            (false, false) => 1.0 - grey / 255.0,
        };
        // ROS 2 saves a threshold of 0.25, by which its own grey for unknown cells would be free.
        likelihood < self.free_below.max(1e-9) && grey != UNKNOWN_GREY
    }

    /// From cells, where whole numbers are the middles of cells and y runs up the picture.
    pub fn to_metres(&self, cells: DVec2) -> DVec2 {
        let DVec2 { x, y } = (cells + DVec2::broadcast(0.5)) * self.resolution;
        self.origin + self.along * x + DVec2::new(-self.along.y, self.along.x) * y
    }

    pub fn to_cells(&self, metres: DVec2) -> DVec2 {
        let offset = (metres - self.origin) / self.resolution;
        DVec2::new(offset.dot(self.along), offset.dot(DVec2::new(-self.along.y, self.along.x)))
            - DVec2::broadcast(0.5)
    }
}
