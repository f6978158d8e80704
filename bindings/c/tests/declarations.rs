//! The committed C header and C# declarations are what this source makes.

mod csharp;

use std::path::Path;

#[test]
fn the_header_and_the_csharp_declarations_are_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let (bindings, mut header) = (builder.generate().unwrap(), Vec::new());
    bindings.write(&mut header);
    // The C# tests compare their structures with what this prints.
    std::fs::write(
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("layout.c"),
        csharp::layout_printer(&bindings),
    )
    .unwrap();

    let declarations = csharp::declarations(&bindings).into_bytes();
    for (file, generated) in
        [("include/trackspace.h", header), ("../csharp/Trackspace/Runtime/Native.g.cs", declarations)]
    {
        if std::env::var_os("UPDATE_DECLARATIONS").is_some() {
            std::fs::write(folder.join(file), &generated).unwrap();
        }
        let is_current = std::fs::read(folder.join(file)).unwrap() == generated;
        assert!(is_current, "{file} has drifted; run UPDATE_DECLARATIONS=1 cargo test -p trackspace-c");
    }
}
