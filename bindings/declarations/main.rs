//! Writes the C header and the C# declarations from the C library's source. With `--check` it only compares them.
//! With `--layout` it prints a C program, whose output the C# tests compare their structures with.

mod csharp;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, mode) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), std::env::args().nth(1));
    let builder =
        cbindgen::Builder::new().with_config(cbindgen::Config::from_file(folder.join("c/cbindgen.toml"))?);
    let (bindings, mut header) = (builder.with_src(folder.join("c/src/lib.rs")).generate()?, Vec::new());
    bindings.write(&mut header);
    let declarations = csharp::declarations(&bindings).into_bytes();
    let files = [("c/include/trackspace.h", header), ("csharp/Trackspace/Runtime/Native.g.cs", declarations)];
    match mode.as_deref() {
        None => files.iter().try_for_each(|(file, text)| std::fs::write(folder.join(file), text))?,
        Some("--layout") => print!("{}", csharp::layout_printer(&bindings)),
        Some("--check") => {
            for (file, text) in files {
                if std::fs::read(folder.join(file))? != text {
                    return Err(
                        format!("{file} is out of date; run cargo run -p trackspace-declarations").into()
                    );
                }
            }
        }
        Some(_) => return Err("usage: declarations [--check | --layout]".into()),
    }
    Ok(())
}
