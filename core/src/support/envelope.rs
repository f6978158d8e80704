//! The envelope of every stored binary format: a magic number, a version, the payload in postcard's encoding, and
//! a CRC-32 of all that. Numbers are little-endian.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// One stored format.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// The first bytes of every file.
    pub magic: &'static [u8; 8],
    /// The latest version. Those from 1 up to it are opened.
    pub newest: u32,
}

/// Why bytes could not be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum EnvelopeError {
    #[error("its magic number is wrong")]
    Magic,
    #[error("it is cut short")]
    Short,
    #[error("its checksum does not match")]
    Checksum,
    #[error("its contents make no sense")]
    Contents,
    #[error("it is of the newer version {0}")]
    Newer(u32),
}

impl Envelope {
    /// The bytes of a payload of this version.
    pub fn seal(self, version: u32, payload: &impl Serialize) -> Vec<u8> {
        let mut bytes = encode(payload, [self.magic.as_slice(), &version.to_le_bytes()].concat());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The version and the payload, for [`decode`]. The checksum comes first, so that a damaged version number is
    /// not taken for a newer file.
    pub fn open(self, bytes: &[u8]) -> Result<(u32, &[u8]), EnvelopeError> {
        let rest = bytes.strip_prefix(self.magic).ok_or(EnvelopeError::Magic)?;
        let (version, rest) = rest.split_first_chunk().ok_or(EnvelopeError::Short)?;
        let (payload, checksum) = rest.split_last_chunk().ok_or(EnvelopeError::Short)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(EnvelopeError::Checksum);
        }
        match u32::from_le_bytes(*version) {
            0 => Err(EnvelopeError::Contents),
            version if version > self.newest => Err(EnvelopeError::Newer(version)),
            version => Ok((version, payload)),
        }
    }
}

/// Appends the encoding of a value.
pub fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("plain data encodes into memory")
}

/// The value that takes up all of a payload.
pub fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, EnvelopeError> {
    match postcard::take_from_bytes(payload) {
        Ok((value, [])) => Ok(value),
        _ => Err(EnvelopeError::Contents),
    }
}
