//! Reading and writing files.

mod baked;
mod earth;
mod geometry;
mod logs;
mod mutation;
mod plots;
mod tables;

use trackspace::Track;
use trackspace::formats::{FormatError, TrackFormat, TrackReader, TrackWriter};

fn read(bytes: impl AsRef<[u8]>) -> Result<Track, FormatError> {
    TrackReader::new().width(10.0).read_bytes("file", bytes.as_ref())
}

fn written(track: &Track, format: TrackFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    TrackWriter::new(format).write(track, &mut bytes).unwrap();
    bytes
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, line: Option<u64>, cause: &str) {
    let error = read(bytes).unwrap_err();
    assert!(error.file() == "file" && error.line() == line && error.cause().contains(cause), "{error}");
}
