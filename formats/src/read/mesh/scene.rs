//! What a mesh file holds, whatever its format.

use std::collections::HashMap;

use trackspace_core::Axes;
use ultraviolet::DVec3;

use super::face::Element;
use crate::error::{FormatError, Result};
use crate::limits::{MAX_MESH_FACES, MAX_MESH_VERTICES};
use crate::read::reading::{is_named, no_such_object, words};

/// Letters. Many parts may share a name, so a longer one could fill the memory.
const LONGEST_NAME: usize = 200;
const ROAD_WORDS: [&str; 12] = [
    "road",
    "roadway",
    "track",
    "racetrack",
    "asphalt",
    "tarmac",
    "street",
    "circuit",
    "raceway",
    "driveline",
    "drivable",
    "driveable",
];
const SCENERY_WORDS: [&str; 20] = [
    "ground",
    "terrain",
    "landscape",
    "grass",
    "sand",
    "gravel",
    "water",
    "sky",
    "verge",
    "runoff",
    "barrier",
    "wall",
    "fence",
    "rail",
    "railing",
    "guardrail",
    "armco",
    "sidewalk",
    "roof",
    "ceiling",
];

/// What a part's names say that it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Road,
    Unknown,
    Scenery,
}

/// Elements that have all their names in common.
pub struct Part {
    /// Parts of one object have the same number.
    pub object: usize,
    /// Empty if it has none.
    pub material: String,
    /// Those of its group, its object and the nodes above that, in this order.
    pub names: Vec<String>,
    pub purpose: Purpose,
}

impl Part {
    pub fn new(object: usize, material: &str, names: &[&str]) -> Self {
        let short = |name: &str| name.chars().take(LONGEST_NAME).collect::<String>();
        let names: Vec<String> =
            names.iter().filter(|name| !name.is_empty()).map(|name| short(name)).collect();
        let material = short(material);
        // The material is the most exact: an object called "Track" may have its grass.
        let purpose_of = |name: &String| {
            let has = |known: &[&str]| {
                words(name).any(|word| {
                    known
                        .iter()
                        .any(|known| word.strip_suffix('s').unwrap_or(&word) == *known || word == *known)
                })
            };
            has(&SCENERY_WORDS)
                .then_some(Purpose::Scenery)
                .or_else(|| has(&ROAD_WORDS).then_some(Purpose::Road))
        };
        let purpose = [&material].into_iter().chain(names.iter().take(2)).find_map(purpose_of);
        Self { object, material, names, purpose: purpose.unwrap_or(Purpose::Unknown) }
    }

    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().chain([&self.material]).map(String::as_str).filter(|name| !name.is_empty())
    }
}

#[derive(Default)]
pub struct Scene {
    /// In the file's axes.
    pub vertices: Vec<DVec3>,
    /// The line of the file for each vertex, if the format has lines.
    pub lines: Vec<u64>,
    pub faces: Vec<Element>,
    pub polylines: Vec<Element>,
    pub parts: Vec<Part>,
    /// If the file says so.
    pub axes: Option<Axes>,
}

impl Scene {
    /// Refuses a scene that would pass a limit with so many more vertices and faces.
    pub fn check_room(&self, vertices: usize, faces: usize) -> Result<()> {
        let too_many = |what: &str, limit: usize| {
            Err(FormatError::new(format!(
                "the mesh has more {what} than the limit of {limit}; export the road alone"
            )))
        };
        if self.vertices.len().saturating_add(vertices) > MAX_MESH_VERTICES {
            return too_many("vertices", MAX_MESH_VERTICES);
        }
        if (self.faces.len() + self.polylines.len()).saturating_add(faces) > MAX_MESH_FACES {
            return too_many("faces", MAX_MESH_FACES);
        }
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(Part::all_names)
    }

    /// Leaves only the parts that have this name. It counts as a road's name, even if it is "Gravel".
    pub fn keep_only(&mut self, wanted: &str) -> Result<()> {
        let is_wanted: Vec<bool> =
            self.parts.iter().map(|part| part.all_names().any(|name| is_named(name, wanted))).collect();
        self.faces.retain(|face| is_wanted[face.part]);
        self.polylines.retain(|line| is_wanted[line.part]);
        if self.faces.is_empty() && self.polylines.is_empty() {
            return Err(no_such_object(wanted, self.names()));
        }
        let is_it = |part: &&mut Part| {
            let most_exact =
                part.all_names().last().filter(|_| !part.material.is_empty()).or(part.all_names().next());
            most_exact.is_some_and(|name| is_named(name, wanted))
        };
        self.parts.iter_mut().filter(is_it).for_each(|part| part.purpose = Purpose::Road);
        Ok(())
    }

    /// The elements with all vertices at one place made one, as exporters split them for shading. Objects that
    /// were moved into place meet only to within the rounding of single precision.
    pub fn welded(&self, elements: &[Element]) -> Vec<Element> {
        let mut places =
            elements.iter().flat_map(|element| &element.corners).map(|&vertex| self.vertices[vertex]);
        let first = places.next().unwrap_or_default();
        let size = places.map(|place| (place - first).mag()).fold(0.0, f64::max);
        let tolerance = (1e-6 * size).clamp(1e-5, 2e-3);
        let cell_of =
            |place: DVec3| <[f64; 3]>::from(place / (16.0 * tolerance)).map(|x| (x + 0.37).floor() as i64);
        let mut kept_in: HashMap<[i64; 3], Vec<usize>> = HashMap::new();
        let mut known: HashMap<usize, usize> = HashMap::new();
        let mut find = |vertex: usize| {
            let place = self.vertices[vertex];
            let [low, high] = [-tolerance, tolerance].map(|shift| cell_of(place + DVec3::broadcast(shift)));
            let cells = (low[0]..=high[0]).flat_map(|x| {
                (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z]))
            });
            let mut near = cells.filter_map(|cell| kept_in.get(&cell)).flatten().copied();
            near.find(|&other| (self.vertices[other] - place).mag() <= tolerance).unwrap_or_else(|| {
                kept_in.entry(cell_of(place)).or_default().push(vertex);
                vertex
            })
        };
        let mut weld = |&vertex: &usize| *known.entry(vertex).or_insert_with(|| find(vertex));
        let element =
            |own: &Element| Element { corners: own.corners.iter().map(&mut weld).collect(), part: own.part };
        elements.iter().map(element).collect()
    }
}
