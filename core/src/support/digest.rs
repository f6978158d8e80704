//! The hash behind every digest. Users pin its values, so it may never change.

use super::random::{GOLDEN, mix};

/// A running hash of words, sensitive to their order. It detects change, not tampering.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(u64);

impl Digest {
    /// Takes in a word.
    #[inline]
    pub fn add(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(GOLDEN) ^ word);
    }

    /// Takes in bytes as little-endian words, the last filled up with zeros.
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.add(chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    /// The hash so far.
    pub fn value(self) -> u64 {
        self.0
    }
}
