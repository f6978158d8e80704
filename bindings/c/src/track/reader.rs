//! Reading tracks with every option, and with the reader's notes.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::Track;
use trackspace::formats::TrackReader;

use crate::support::memory::{create, give_text, input, required, text};
use crate::support::options::{defaults, or_defaults, sized, unless_nan, with};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};
use crate::track::build;
use crate::track::build::TrackspaceTrackOptions;

/// How track files are read. Begin with `trackspace_reader_options()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceReaderOptions {
    pub size: usize,
    pub track: TrackspaceTrackOptions,
    /// The name of the road's object in a mesh, or of its line in GeoJSON or GPX. With NULL the likeliest is taken.
    pub object: *const c_char,
    /// Which columns of a recording hold what, each as "ROLE=HEADING" or "ROLE=HEADING:UNIT".
    pub columns: *const *const c_char,
    pub column_count: usize,
    /// A place on the road of an occupancy map, where the start line is to be; NaN for 0, 0.
    pub map_start: [f64; 2],
    /// The track is driven the other way.
    pub reverse: bool,
    /// The file is a recording of a whole outing, and the track is the circuit that it laps.
    pub from_laps: bool,
}

sized!(TrackspaceReaderOptions);

impl Default for TrackspaceReaderOptions {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            track: TrackspaceTrackOptions::default(),
            object: null(),
            columns: null(),
            column_count: 0,
            map_start: [f64::NAN; 2],
            reverse: false,
            from_laps: false,
        }
    }
}

impl TrackspaceReaderOptions {
    unsafe fn read(&self) -> Outcome<TrackReader> {
        let own = build::reader(Some(&self.track))?.reverse(self.reverse).from_laps(self.from_laps);
        let mut own =
            with(own, unless_nan(self.map_start[0]).map(|_| self.map_start), TrackReader::map_start);
        // SAFETY: passed on from the caller.
        unsafe {
            for &choice in input(self.columns, self.column_count, "columns")? {
                own = own.column(text(choice, "a column")?.parse().map_err(Failure::argument)?);
            }
            Ok(if self.object.is_null() { own } else { own.object(text(self.object, "object")?) })
        }
    }
}

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_reader_options(
    options: Option<&mut MaybeUninit<TrackspaceReaderOptions>>,
    size: usize,
) -> TrackspaceResult {
    defaults(options, size)
}

/// The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_new(
    options: Option<&TrackspaceReaderOptions>,
    reader: Option<&mut MaybeUninit<Option<Box<TrackReader>>>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        create(reader, "reader", || unsafe { or_defaults(options)?.read() })
    })
}

/// Frees a reader.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_reader_free(reader: Option<Box<TrackReader>>) {
    drop(reader);
}

/// Reads a track file or folder of any format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_load(
    reader: Option<&mut TrackReader>,
    path: *const c_char,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes a C string.
        create(track, "track", || Ok(required(reader, "reader")?.read(unsafe { text(path, "path") }?)?))
    })
}

/// Reads the contents of a track file. The name is for messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_read(
    reader: Option<&mut TrackReader>,
    name: *const c_char,
    bytes: *const u8,
    count: usize,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        create(track, "track", || unsafe {
            Ok(required(reader, "reader")?.read_bytes(text(name, "name")?, input(bytes, count, "bytes")?)?)
        })
    })
}

/// Reads the contents of two files that each hold one edge of the road. The first gives the start and the direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_read_edges(
    reader: Option<&mut TrackReader>,
    first: *const u8,
    first_count: usize,
    second: *const u8,
    second_count: usize,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(track, "track", || {
            // SAFETY: the caller describes its memory truly.
            let (first, second) =
                unsafe { (input(first, first_count, "first")?, input(second, second_count, "second")?) };
            Ok(required(reader, "reader")?
                .read_edge_bytes(("the first edge", first), ("the second edge", second))?)
        })
    })
}

/// Reads the contents of a SuperTuxKart track's quads.xml and graph.xml.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_read_driveline(
    reader: Option<&mut TrackReader>,
    quads: *const u8,
    quad_count: usize,
    graph: *const u8,
    graph_count: usize,
    track: Option<&mut MaybeUninit<Option<Box<Track>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(track, "track", || {
            // SAFETY: the caller describes its memory truly.
            let (quads, graph) =
                unsafe { (input(quads, quad_count, "quads")?, input(graph, graph_count, "graph")?) };
            Ok(required(reader, "reader")?.read_driveline_bytes(quads, graph)?)
        })
    })
}

/// What the last read had to assume or leave out, one note per line, with a final zero. Repairs are the track's warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_reader_notes(
    reader: Option<&TrackReader>,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller has that much room.
        unsafe { give_text(required(reader, "reader")?.notes().join("\n"), text, capacity, count) }
    })
}
