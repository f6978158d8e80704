//! Tells a track file's format from its first bytes.

use super::{cones, map};
use crate::{baked, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Baked,
    Json,
    Xml,
    Driveline,
    Obj,
    Gltf,
    Map,
    Picture,
    Cones,
    Table,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Self {
        if baked::is_baked(bytes) {
            return Self::Baked;
        }
        if bytes.starts_with(b"glTF") {
            return Self::Gltf;
        }
        if map::is_picture(bytes) {
            return Self::Picture;
        }
        let start = text::decode(&bytes[..bytes.len().min(1 << 16)]).unwrap_or_default();
        let is_vertex = |line: &str| {
            let mut words = line.split_ascii_whitespace();
            words.next() == Some("v") && words.next().is_some_and(|word| word.parse::<f64>().is_ok())
        };
        match start.trim_start().chars().next() {
            Some('{') if is_gltf(bytes) => Self::Gltf,
            Some('{') => Self::Json,
            Some('<') if start.contains("<quads") && !start.contains("<gpx") => Self::Driveline,
            Some('<') => Self::Xml,
            _ if start.split(['\n', '\r']).any(is_vertex) => Self::Obj,
            _ if map::is_description(&start) => Self::Map,
            _ if cones::is_cone_map(&start) => Self::Cones,
            _ => Self::Table,
        }
    }
}

/// Every glTF file has an `asset`, though it may come after megabytes of data.
fn is_gltf(bytes: &[u8]) -> bool {
    text::decode(bytes).is_ok_and(|text| !text.contains("\"coordinates\"") && text.contains("\"asset\""))
}
