//! The envelope of every snapshot: a magic number, a version, the postcard encoding, and a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::SnapshotError;

pub fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("plain data encodes into memory")
}

/// Puts a value in an envelope.
pub fn seal(magic: &[u8; 8], version: u32, value: &impl Serialize) -> Vec<u8> {
    let mut bytes = encode(value, [magic.as_slice(), &version.to_le_bytes()].concat());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Takes a value of this version out of its envelope.
pub fn unseal<T: DeserializeOwned>(magic: &[u8; 8], version: u32, bytes: &[u8]) -> Result<T, SnapshotError> {
    let (found, rest) =
        bytes.strip_prefix(magic).and_then(<[u8]>::split_first_chunk).ok_or(SnapshotError::Damaged)?;
    let (payload, checksum) = rest.split_last_chunk().ok_or(SnapshotError::Damaged)?;
    let is_intact = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
    match u32::from_le_bytes(*found) {
        found if is_intact && found == version => {
            postcard::from_bytes(payload).map_err(|_| SnapshotError::Damaged)
        }
        newer if is_intact && newer > version => Err(SnapshotError::Newer(newer)),
        _ => Err(SnapshotError::Damaged),
    }
}
