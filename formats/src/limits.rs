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
