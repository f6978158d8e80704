//! Writes the page, from the frames of a simulation or of a log.

use std::collections::HashMap;
use std::io::{self, Write};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use trackspace_race::{Race, Standing};

use super::car::{CAR_BYTES, CarBytes};
use super::field::Field;

pub const MOST_CARS: usize = 400;
/// The first cars of the result, which are always filmed.
pub const TOP_CARS: usize = 20;
/// Of all frames. As text they take a third more, and the rest of a page takes at most 5 MB.
pub const MOST_BYTES: usize = 8_000_000;
/// What a frame or a scan costs beside its numbers.
pub const LISTING_BYTES: usize = 32;

/// In the order in which they need each other.
const SCRIPTS: [&str; 11] = [
    include_str!("page/data.js"),
    include_str!("page/road.js"),
    include_str!("page/film.js"),
    include_str!("page/debug.js"),
    include_str!("page/field.js"),
    include_str!("page/map.js"),
    include_str!("page/meshes.js"),
    include_str!("page/view3d.js"),
    include_str!("page/standings.js"),
    include_str!("page/gestures.js"),
    include_str!("page/player.js"),
];

#[derive(Clone, Debug)]
pub struct Frame {
    pub time: f64,
    pub cars: Vec<CarBytes>,
    /// A car's place in the frame, and the metres forward and left to the end of each beam, as f32. The first is the sensor.
    pub scans: Vec<(usize, Vec<u8>)>,
}

impl Frame {
    pub fn size(&self) -> usize {
        LISTING_BYTES
            + self.cars.len() * CAR_BYTES
            + self.scans.iter().map(|scan| LISTING_BYTES + scan.1.len()).sum::<usize>()
    }
}

pub struct Page<'a> {
    pub title: &'a str,
    pub note: &'a str,
    /// As it ended, and the time on its clock that the page calls 0.
    pub race: &'a Race,
    pub start: f64,
    pub standings: &'a [Standing],
    pub all_cars: usize,
    /// For each filmed car its place in a frame, its row and its name.
    pub filmed: Vec<(usize, usize, String)>,
    /// The length and the width of each class of car.
    pub sizes: Vec<[f64; 2]>,
    pub frames: Vec<&'a Frame>,
    /// The seconds between frames, and whether that is longer than usual.
    pub interval: (f64, bool),
    pub field: &'a Field,
    pub scenery: Value,
}

impl Page<'_> {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        // Only in strings can the JSON have these, and no markup can begin without them.
        let data = self.data().to_string().replace('<', "\\u003c").replace('&', "\\u0026");
        let mut page = include_str!("page/page.html").split("/*PART*/");
        for part in [include_str!("page/page.css"), &data, &SCRIPTS.join("\n"), ""] {
            write!(out, "{}{part}", page.next().unwrap_or_default())?;
        }
        Ok(())
    }

    fn data(&self) -> Value {
        let (track, field) = (self.race.tracker().track(), self.field);
        let gaps: HashMap<_, _> = self.standings.iter().map(|line| (line.row, line.to_leader)).collect();
        let result = |&(_, row, _): &(usize, usize, String)| {
            let (timing, gap) = (self.race.timing(row)?, gaps.get(&row).copied().flatten());
            let (laps, seconds) = (gap.map_or(0, |gap| gap.laps), gap.and_then(|gap| gap.seconds));
            Some(
                json!({ "time": timing.finish_time? - self.start, "penalty": timing.penalty, "lapsBehind": laps, "secondsBehind": seconds }),
            )
        };
        let cars = self.frames.iter().flat_map(|frame| self.filmed.iter().flat_map(|car| frame.cars[car.0]));
        let scans = self.frames.iter().enumerate().flat_map(|(number, frame)| {
            frame.scans.iter().filter_map(move |(place, beams)| {
                let index = self.filmed.iter().position(|car| car.0 == *place)?;
                Some(json!([number, index, STANDARD.encode(beams)]))
            })
        });
        json!({
            "title": self.title,
            "note": self.note,
            "length": track.length(),
            "closed": track.is_closed(),
            "laps": if track.is_closed() { self.race.rules().laps } else { Some(1) },
            "sizes": self.sizes,
            "allCars": self.all_cars,
            "names": self.filmed.iter().map(|car| &car.2).collect::<Vec<_>>(),
            "results": self.filmed.iter().map(result).collect::<Vec<_>>(),
            "times": self.frames.iter().map(|frame| frame.time).collect::<Vec<_>>(),
            "thinned": self.interval.1 || self.filmed.len() < self.all_cars,
            "interval": self.interval.0,
            "frames": STANDARD.encode(cars.collect::<Vec<u8>>()),
            "scans": scans.collect::<Vec<_>>(),
            "field": {
                "stretches": field.stretches,
                "times": field.samples.iter().map(|sample| sample.0).collect::<Vec<_>>(),
                "samples": STANDARD.encode(field.samples.iter().flat_map(|sample| &sample.1).copied().collect::<Vec<u8>>()),
            },
            "scenery": self.scenery,
        })
    }
}

pub fn shortened(text: &str) -> String {
    text.chars().take(200).collect()
}
