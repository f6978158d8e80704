//! Moving frames, contacts and heightfields.

mod body;
mod contacts;
mod frames;
mod terrain;

use trackspace::{Engine, Simd};

fn levels() -> impl Iterator<Item = Engine> {
    Simd::available().map(|level| Engine::new().with_simd(level).unwrap())
}
