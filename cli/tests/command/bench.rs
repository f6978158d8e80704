//! `bench`, for its answers and never for its times.

use crate::shell::Shell;

#[test]
fn digests_do_not_depend_on_the_engine() {
    let shell = Shell::with(&[]);
    let [wide, scalar] = ["--threads 2", "--simd scalar"]
        .map(|engine| shell.ok(&format!("bench --cars 50 --length 3000 --json {engine}")).json());
    assert_eq!(
        (&wide["threads"], &scalar["threads"], &scalar["simd"]),
        (&2.into(), &1.into(), &"scalar".into())
    );
    for (index, name) in ["resolve", "cold", "standings", "contacts", "terrain"].into_iter().enumerate() {
        let (wide, scalar) = (&wide["scenarios"][index], &scalar["scenarios"][index]);
        assert!(wide["name"] == name && wide["cars"] == 50 && wide["ns_per_car"].is_f64());
        assert_eq!(wide["digest"].as_str().unwrap(), scalar["digest"]);
    }
}

#[test]
fn bad_options() {
    let shell = Shell::with(&[]);
    shell.fails(
        if cfg!(target_arch = "aarch64") { "bench --simd sse2" } else { "bench --simd neon" },
        1,
        "this processor has no",
    );
    for usage in ["bench --simd mmx", "bench --cars 0", "bench --threads 0", "bench --scenario none"] {
        shell.fails(usage, 2, "invalid value");
    }
}
