//! Reads a track from any supported format.

mod centreline;
mod cones;
mod course;
mod csv;
mod departure;
mod earth;
mod edges;
mod kind;
mod map;
mod mesh;
mod pieces;
mod reading;
mod recorded;
mod start_line;
mod supertuxkart;

use std::path::Path;

use trackspace_core::{Axes, Track};

use crate::error::{FormatError, Result, check_positive};
use crate::table::ColumnChoice;
use crate::{baked, text};
use course::{Course, Edges};
pub use csv::GATE_COLUMNS;
use earth::geojson;
pub use earth::{EarthPath, EarthPoint, gpx};
use kind::Kind;
pub use mesh::obj::AXES_COMMENT;
use mesh::{gltf, obj};
use reading::{Direction, Reading};

/// Reads a track with the default options.
///
/// # Errors
/// Names the file, the line and the cause.
pub fn load_track(path: impl AsRef<Path>) -> Result<Track> {
    TrackReader::new().read(path)
}

/// Makes a reader take the branches of the other direction, for a caller that reverses the track itself.
pub fn reversed_later(mut reader: TrackReader) -> TrackReader {
    reader.reading.direction = Direction::ReversedLater;
    reader
}

/// Makes a reader use its columns only if the file is a recording, for a caller that named them for a log.
pub fn sharing_columns(mut reader: TrackReader) -> TrackReader {
    reader.reading.columns_are_shared = true;
    reader
}

/// Reads tracks: CSV, cone maps, GPX, GeoJSON, Wavefront OBJ, glTF, ROS occupancy maps, SuperTuxKart drivelines
/// and baked `.track` files. The format is told from the contents.
/// Every error names the file, the line if there is one, and the cause.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TrackReader {
    reading: Reading,
}

impl TrackReader {
    /// A reader with no option set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the track is a circuit. By default the file says so, or it is guessed.
    pub fn closed(mut self, closed: bool) -> Self {
        self.reading.closed = Some(closed);
        self
    }

    /// The full width in metres of the road along a bare line. It is not scaled.
    pub fn width(mut self, metres: f64) -> Self {
        self.reading.width = Some(metres);
        self
    }

    /// Multiplies the file's coordinates and widths.
    pub fn scale(mut self, factor: f64) -> Self {
        self.reading.scale = Some(factor);
        self
    }

    /// The axes of the file, and so of the track. The default is y up for OBJ and glTF, y up and left-handed for
    /// SuperTuxKart, and else z up.
    pub fn axes(mut self, axes: Axes) -> Self {
        self.reading.axes = Some(axes);
        self
    }

    /// Takes the file's points as control points; see [`TrackBuilder::spline`](trackspace_core::TrackBuilder::spline).
    pub fn spline(mut self, tolerance: f64) -> Self {
        self.reading.spline = Some(tolerance);
        self
    }

    /// Whether to refuse a track that needs a repair, or that departs from the mesh or the map that it is made of.
    pub fn strict(mut self, strict: bool) -> Self {
        self.reading.strict = strict;
        self
    }

    /// Takes the road from the objects of this name, in any case: an object, group, node or material of a mesh, a
    /// GeoJSON feature, or a GPX track or route. By default the one that is most like a road is chosen.
    pub fn object(mut self, name: impl Into<String>) -> Self {
        self.reading.object = Some(name.into());
        self
    }

    /// A place on the road of an occupancy map, in the map's own metres; by default 0, 0. The start line is
    /// there, and the lap runs the way that is nearer to +x.
    pub fn map_start(mut self, place: [f64; 2]) -> Self {
        self.reading.map_start = Some(place);
        self
    }

    /// Whether the track is driven the other way. Unlike [`Track::reversed`], this also exchanges the branches
    /// that a SuperTuxKart track has for one direction only.
    pub fn reverse(mut self, reverse: bool) -> Self {
        self.reading.direction = if reverse { Direction::Reversed } else { Direction::AsDrawn };
        self
    }

    /// Whether the file is a recording of a whole outing. The track is then the circuit that it laps, averaged
    /// over its laps, without the paddock, the pits or the out-lap. It is 12 m wide unless a width is given.
    pub fn from_laps(mut self, from_laps: bool) -> Self {
        self.reading.from_laps = from_laps;
        self
    }

    /// Says which column of a table has a role, as [`LogOptions::column`](crate::LogOptions::column) does.
    pub fn column(mut self, choice: ColumnChoice) -> Self {
        self.reading.columns.push(choice);
        self
    }

    /// What the last read had to assume or leave out. Repairs are in [`Track::warnings`].
    pub fn notes(&self) -> &[String] {
        &self.reading.notes
    }

    /// Reads a file, or the folder of a SuperTuxKart track.
    pub fn read(&mut self, path: impl AsRef<Path>) -> Result<Track> {
        let path = path.as_ref();
        let path = if path.is_dir() { &path.join("quads.xml") } else { path };
        let (bytes, graph) = (text::read_file(path)?, path.with_file_name("graph.xml"));
        let name = path.display().to_string();
        if Kind::of(&bytes) == Kind::Driveline && graph.exists() {
            return self
                .driveline((&name, &bytes), (&graph.display().to_string(), &text::read_file(&graph)?));
        }
        self.reading.folder = path.parent().map(Path::to_owned);
        let track = self.read_bytes(&name, &bytes);
        self.reading.folder = None;
        track
    }

    /// Reads a file's contents. The name is for messages.
    pub fn read_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<Track> {
        self.attempt(name, |reader| match Kind::of(bytes) {
            Kind::Baked => reader.check_baked(baked::read(bytes)?),
            _ => reader.course(bytes)?.build(&mut reader.reading),
        })
    }

    /// Reads a stream to its end. The name is for messages.
    pub fn read_stream(&mut self, name: &str, source: impl std::io::Read) -> Result<Track> {
        self.read_bytes(name, &text::read_whole(name, source)?)
    }

    /// Reads the contents of a SuperTuxKart track's `quads.xml` and `graph.xml`.
    pub fn read_driveline_bytes(&mut self, quads: &[u8], graph: &[u8]) -> Result<Track> {
        self.driveline(("quads.xml", quads), ("graph.xml", graph))
    }

    /// Reads the two edges of a road, each a bare line with any number of points, and pairs them into gates.
    /// The first gives the start and the driving direction; either may be the left.
    pub fn read_edges(&mut self, first: impl AsRef<Path>, second: impl AsRef<Path>) -> Result<Track> {
        let [first, second] =
            [first.as_ref(), second.as_ref()].map(|path| (path.display().to_string(), text::read_file(path)));
        self.read_edge_bytes((&first.0, &first.1?), (&second.0, &second.1?))
    }

    /// As [`Self::read_edges`], from each file's name and contents.
    pub fn read_edge_bytes(&mut self, first: (&str, &[u8]), second: (&str, &[u8])) -> Result<Track> {
        self.attempt(&format!("{} and {}", first.0, second.0), |reader| {
            let [first, second] = [first, second].map(|(name, bytes)| {
                reader.course(bytes).and_then(Course::into_bare_line).map_err(|error| error.in_file(name))
            });
            reader.reading.notes.dedup();
            let mut edges = Edges::new(first?, second?)?;
            let closed = cones::put_in_order(&mut edges, &mut reader.reading)?;
            edges.into_course(closed)?.build(&mut reader.reading)
        })
    }

    fn driveline(&mut self, quads: (&str, &[u8]), graph: (&str, &[u8])) -> Result<Track> {
        self.attempt(quads.0, |reader| {
            supertuxkart::read(&text::decode(quads.1)?, Some(graph), &mut reader.reading)?
                .build(&mut reader.reading)
        })
    }

    fn attempt(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<Track>) -> Result<Track> {
        self.reading.notes.clear();
        let sizes =
            check_positive("width", self.reading.width).and(check_positive("scale", self.reading.scale));
        sizes.map_err(|error| error.in_file(name))?;
        let directed = read(self).and_then(|track| match self.reading.direction {
            Direction::Reversed => track.reversed().map_err(FormatError::new),
            Direction::AsDrawn | Direction::ReversedLater => Ok(track),
        });
        directed.map_err(|error| error.in_file(name))
    }

    fn course(&mut self, bytes: &[u8]) -> Result<Course> {
        text::check_size(bytes.len() as u64)?;
        let reading = &mut self.reading;
        let kind = Kind::of(bytes);
        if reading.object.is_some() && !matches!(kind, Kind::Obj | Kind::Gltf | Kind::Json | Kind::Xml) {
            reading.notes.push("the file has no named objects, so the object given is not used".into());
        }
        if reading.map_start.is_some() && kind != Kind::Map {
            reading.notes.push("the file is no occupancy map, so the start given is not used".into());
        }
        match kind {
            Kind::Baked => Err(FormatError::new("a baked track is not a bare line")),
            Kind::Table => csv::read(bytes, reading),
            Kind::Json => earth::course(geojson::paths(&text::decode(bytes)?)?, reading),
            Kind::Xml => earth::course(gpx::tracks_and_routes(&text::decode(bytes)?)?, reading),
            Kind::Driveline => supertuxkart::read(&text::decode(bytes)?, None, reading),
            Kind::Obj => mesh::course(obj::scene(&text::decode(bytes)?)?, reading),
            Kind::Cones => cones::read(&text::decode(bytes)?, reading),
            Kind::Map => map::read(&text::decode(bytes)?, reading),
            Kind::Picture => {
                Err(FormatError::new("it is a picture; for a ROS map, give the YAML file that names it"))
            }
            Kind::Gltf => mesh::course(gltf::scene(bytes, reading)?, reading),
        }
    }

    /// A baked track is finished, so an option can only agree with it.
    fn check_baked(&self, track: Track) -> Result<Track> {
        let repair = track.warnings().iter().find(|warning| self.reading.strict && warning.kind.is_repair());
        let conflict = if self.reading.closed.is_some_and(|closed| closed != track.is_closed()) {
            format!("as {}", if track.is_closed() { "closed" } else { "open" })
        } else if self.reading.axes.is_some_and(|axes| axes != track.axes()) {
            format!("with the axes {}", track.axes())
        } else if self.reading.scale.is_some_and(|scale| scale != 1.0) {
            "at its final scale".into()
        } else if self.reading.spline.is_some() {
            "with its final gates".into()
        } else if self.reading.from_laps {
            "as a whole road, and is no recording".into()
        } else if let Some(repair) = repair {
            format!("with a repair ({repair})")
        } else {
            return Ok(track);
        };
        Err(FormatError::new(format!(
            "it was baked {conflict}; drop the option, or convert its source again"
        )))
    }
}
