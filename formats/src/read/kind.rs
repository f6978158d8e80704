//! Tells a track file's format from its first bytes.

use crate::{baked, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Baked,
    Json,
    Xml,
    Driveline,
    Obj,
    Table,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Self {
        if baked::is_baked(bytes) {
            return Self::Baked;
        }
        let start = text::decode(&bytes[..bytes.len().min(1 << 16)]).unwrap_or_default();
        let is_vertex = |line: &str| {
            let mut words = line.split_ascii_whitespace();
            words.next() == Some("v") && words.next().is_some_and(|word| word.parse::<f64>().is_ok())
        };
        match start.trim_start().chars().next() {
            Some('{') => Self::Json,
            Some('<') if start.contains("<quads") && !start.contains("<gpx") => Self::Driveline,
            Some('<') => Self::Xml,
            _ if start.split(['\n', '\r']).any(is_vertex) => Self::Obj,
            _ => Self::Table,
        }
    }
}
