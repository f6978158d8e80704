//! The largest files that are read. Those on the track itself are in the core's `limits`.

/// Bytes in a track file or a GPX log, which are read whole. CSV logs are streamed, and have no limit.
pub const MAX_FILE_BYTES: u64 = 4 << 30;
/// Bytes in one row of a table.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// Lines of titles and comments above a table's header.
pub const MAX_PREAMBLE_LINES: usize = 1000;
/// Levels of XML elements or JSON values inside one another.
pub const MAX_NESTING: usize = 64;
/// Rows, and seconds of a log, that are read ahead to tell whether a position was stale.
pub const MAX_ROWS_AHEAD: usize = 1 << 16;
/// See [`MAX_ROWS_AHEAD`].
pub const MAX_SECONDS_AHEAD: f64 = 300.0;
/// Vertices in an OBJ or glTF scene. A mesh counts once for each node that shows it.
pub const MAX_MESH_VERTICES: usize = 40_000_000;
/// Faces and lines in an OBJ or glTF scene.
pub const MAX_MESH_FACES: usize = 40_000_000;
/// Cells in the picture of an occupancy map.
pub const MAX_MAP_CELLS: usize = 100_000_000;
/// Cones in a cone map.
pub const MAX_CONES: usize = 1_000_000;
