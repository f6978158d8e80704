//! Reading and writing files.

mod baked;
mod cones;
mod earth;
mod geometry;
mod gltf;
mod logs;
mod maps;
mod meshes;
mod mutation;
mod pieces;
mod plots;
mod tables;

use trackspace::Track;
use trackspace::formats::{FormatError, TrackFormat, TrackReader, TrackWriter};
use trackspace_core::internal::Random;

fn read(bytes: impl AsRef<[u8]>) -> Result<Track, FormatError> {
    TrackReader::new().width(10.0).read_bytes("file", bytes.as_ref())
}

/// A track, and the reader's notes as one text.
#[track_caller]
fn read_with(mut reader: TrackReader, bytes: impl AsRef<[u8]>) -> (Track, String) {
    (reader.read_bytes("file", bytes.as_ref()).unwrap(), reader.notes().join("\n"))
}

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    (1..items.len()).for_each(|index| items.swap(index, random.below(index + 1)));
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
