//! The WebAssembly module. Its doc comments and `types.d.ts` become the package's TypeScript types.
//!
//! Arguments arrive as `JsValue` or `f64`, and `value` checks them: wasm-bindgen itself would turn -1 or 1.5 into some
//! row, and `undefined` into 0.

mod arrays;
#[cfg(feature = "bench")]
mod bench;
mod course;
mod fixes;
mod line;
mod options;
mod orders;
mod race;
mod results;
mod rules;
mod scanner;
mod simulation;
mod track;
mod tracker;
mod value;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");
