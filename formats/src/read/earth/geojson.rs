//! GeoJSON (RFC 7946): lines, and the outer rings of polygons.

use geojson::{GeoJson, Geometry, GeometryValue, Position};

use super::line::{EarthPath, EarthPoint, check_place};
use crate::error::{FormatError, Result};
use crate::limits::MAX_NESTING;
use crate::xml::line_at;

pub fn paths(text: &str) -> Result<Vec<EarthPath>> {
    check_nesting(text)?;
    let document: GeoJson = serde_json::from_str(text).map_err(|error| {
        FormatError::at(error.line().max(1) as u64, format!("it is not valid GeoJSON: {error}"))
    })?;
    let geometries = match document {
        GeoJson::Geometry(geometry) => vec![geometry],
        GeoJson::Feature(feature) => feature.geometry.into_iter().collect(),
        GeoJson::FeatureCollection(all) => {
            all.features.into_iter().filter_map(|feature| feature.geometry).collect()
        }
    };
    let (mut lines, mut rings) = (Vec::new(), Vec::new());
    collect(geometries, &mut lines, &mut rings);
    // Beside a line, a polygon is a building or a boundary.
    let path = |parts: Vec<Vec<Position>>| {
        let part = |part: &Vec<Position>| part.iter().enumerate().map(point).collect();
        Ok(EarthPath { name: None, parts: parts.iter().map(part).collect::<Result<_>>()? })
    };
    if lines.is_empty() { rings } else { lines }.into_iter().map(path).collect()
}

type Parts = Vec<Vec<Position>>;

fn collect(geometries: Vec<Geometry>, lines: &mut Vec<Parts>, rings: &mut Vec<Parts>) {
    let outer = |polygon: Parts| polygon.into_iter().take(1).collect();
    for geometry in geometries {
        match geometry.value {
            GeometryValue::LineString { coordinates } => lines.push(vec![coordinates]),
            GeometryValue::MultiLineString { coordinates } => lines.push(coordinates),
            GeometryValue::Polygon { coordinates } => rings.push(outer(coordinates)),
            GeometryValue::MultiPolygon { coordinates } => rings.extend(coordinates.into_iter().map(outer)),
            GeometryValue::GeometryCollection { geometries } => collect(geometries, lines, rings),
            GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => {}
        }
    }
}

fn point((index, position): (usize, &Position)) -> Result<EarthPoint> {
    let refuse = |cause: &str| FormatError::new(format!("point {} of a line: {cause}", index + 1));
    let place = match *position.as_slice() {
        [longitude, latitude] => [latitude, longitude, f64::NAN],
        [longitude, latitude, elevation, ..] => [latitude, longitude, elevation],
        _ => return Err(refuse("it needs a longitude and a latitude")),
    };
    check_place(place).map_err(|cause| refuse(&cause))?;
    Ok(EarthPoint { place, time: None, line: 0 })
}

fn check_nesting(text: &str) -> Result<()> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(FormatError::at(
                line_at(text, offset),
                format!("values are nested deeper than the limit of {MAX_NESTING}"),
            ));
        }
    }
    Ok(())
}
