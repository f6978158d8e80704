//! GeoJSON (RFC 7946): lines and polygons.

use geojson::{Feature, GeoJson, Geometry, GeometryValue, Position};
use serde_json::Value;

use super::path::{EarthPath, EarthPoint, PathKind, check_place};
use crate::error::{FormatError, Result};
use crate::json;

pub fn paths(text: &str) -> Result<Vec<EarthPath>> {
    let document: GeoJson = json::parse(text, "GeoJSON").or_else(|error| {
        let mut value: Value = json::parse(text, "GeoJSON")?;
        drop_null_elevations(&mut value);
        serde_json::from_value(value).map_err(|_| error)
    })?;
    let named = |feature: Feature| {
        let name = ["name", "Name", "NAME"].into_iter().find_map(|key| feature.property(key)?.as_str());
        let name = name.map(str::to_owned);
        feature.geometry.map(|geometry| (geometry, name))
    };
    let geometries = match document {
        GeoJson::Geometry(geometry) => vec![(geometry, None)],
        GeoJson::Feature(feature) => named(feature).into_iter().collect(),
        GeoJson::FeatureCollection(all) => all.features.into_iter().filter_map(named).collect(),
    };
    let mut paths = Vec::new();
    for (geometry, name) in geometries {
        collect(geometry, name.as_deref(), &mut paths)?;
    }
    Ok(paths)
}

/// The standard forbids `[11, 48, null]`, but exporters write it for a missing elevation.
fn drop_null_elevations(value: &mut Value) {
    match value {
        Value::Array(items) if matches!(items[..], [Value::Number(_), Value::Number(_), ..]) => {
            items.truncate(items.iter().position(Value::is_null).unwrap_or(items.len()));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_null_elevations),
        Value::Object(fields) => fields.values_mut().for_each(drop_null_elevations),
        _ => {}
    }
}

fn collect(geometry: Geometry, name: Option<&str>, paths: &mut Vec<EarthPath>) -> Result<()> {
    let (kind, shapes) = match geometry.value {
        GeometryValue::LineString { coordinates } => (PathKind::Line, vec![vec![coordinates]]),
        GeometryValue::MultiLineString { coordinates } => (PathKind::Line, vec![coordinates]),
        GeometryValue::Polygon { coordinates } => (PathKind::Area, vec![coordinates]),
        GeometryValue::MultiPolygon { coordinates } => (PathKind::Area, coordinates),
        GeometryValue::GeometryCollection { geometries } => {
            return geometries.into_iter().try_for_each(|geometry| collect(geometry, name, paths));
        }
        GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => return Ok(()),
    };
    for parts in shapes {
        let part = |part: &Vec<Position>| part.iter().enumerate().map(point).collect();
        let parts = parts.iter().map(part).collect::<Result<_>>()?;
        paths.push(EarthPath { name: name.map(str::to_owned), kind, parts });
    }
    Ok(())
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
