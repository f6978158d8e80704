//! Runs wasm-bindgen. As a crate of the workspace it always has the module's version, which an installed command might not.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: trackspace-wasm-pack MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .out_name("trackspace")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false);
    // JavaScript then refuses a freed object before the call. Refused inside it, the other objects would stay borrowed.
    bindgen.debug(true);
    Ok(bindgen.generate(folder)?)
}
