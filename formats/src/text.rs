//! Bytes to text, whatever the encoding, and files to bytes within the limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{FormatError, Result};
use crate::foreign;
use crate::limits::MAX_FILE_BYTES;

pub fn cannot_read(error: std::io::Error) -> FormatError {
    FormatError::new(format!("cannot read it: {error}"))
}

fn too_large() -> FormatError {
    FormatError::new(format!("it is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30))
}

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES { Err(too_large()) } else { Ok(()) }
}

pub fn read_all(source: impl Read, expected_bytes: u64) -> Result<Vec<u8>> {
    check_size(expected_bytes)?;
    let mut bytes = Vec::with_capacity(expected_bytes as usize);
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

/// A stream's bytes, within the limit. The name is for messages.
pub fn read_whole(name: &str, source: impl Read) -> Result<Vec<u8>> {
    read_all(source, 0).map_err(|error| error.in_file(name))
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(cannot_read);
    let read = |file: File| read_all(&file, file.metadata().map_or(0, |about| about.len()));
    file.and_then(read).map_err(|error| error.in_file(path.display()))
}

/// UTF-16 shows by its byte order mark, or else by the zero bytes of its first ASCII characters.
fn wide_encoding(start: &[u8]) -> Result<Option<&'static Encoding>> {
    foreign::check_start(start).map_err(FormatError::new)?;
    Ok(match start {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    })
}

/// Text that is not UTF-8 is taken as Windows-1252, in which every byte has a meaning.
pub fn narrow(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// A whole file as text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Ok(match wide_encoding(bytes)? {
        Some(encoding) => encoding.decode_with_bom_removal(bytes).0,
        None => narrow(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)),
    })
}

/// The first bytes of a stream, and the whole stream again.
pub fn peek<'a>(mut source: impl Read + 'a, count: u64) -> Result<(Vec<u8>, impl Read + 'a)> {
    let mut start = Vec::new();
    source.by_ref().take(count).read_to_end(&mut start).map_err(cannot_read)?;
    Ok((start.clone(), Cursor::new(start).chain(source)))
}

/// A stream with UTF-16 turned into UTF-8 and no byte order mark. Other bytes pass unchanged.
pub fn decoding<'a>(source: impl Read + 'a) -> Result<impl Read + 'a> {
    let (start, source) = peek(source, foreign::SIGNATURE_BYTES)?;
    let encoding = wide_encoding(&start)?;
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(source))
}
