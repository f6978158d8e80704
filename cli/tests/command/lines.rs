//! `line`, and lines in `plot`.

use crate::shell::{STRAIGHT, Shell, all_near};

#[test]
fn a_written_line_profiles_to_its_own_time() {
    let shell = Shell::with(&[]);
    shell.ok("generate endurance --length 3500 -o track.csv");
    let found = shell.ok("line track.csv --margin 0.75 -o line.csv --json").json();
    let given = shell.ok("line track.csv --given line.csv --json").json();
    all_near(
        &["lap_time", "length"].map(|name| given[name].as_f64().unwrap() - found[name].as_f64().unwrap()),
        &[0.0; 2],
        1e-3,
    );
    assert_eq!(
        shell.ok("line track.csv --margin 0.75").out,
        std::fs::read_to_string(shell.path("line.csv")).unwrap()
    );
    assert!(shell.ok("plot track.csv --line -o -").out.contains(">hard braking<"));
    shell.fails("line track.csv --margin 7 -o none.csv", 1, "at s = 0.00: the road is 12.00 m wide");
    assert!(!shell.path("none.csv").exists());
}

#[test]
fn a_vehicle_comes_from_files_and_options() {
    let files = [
        ("road.csv", STRAIGHT),
        ("car.json", r#"{"accel": 2, "top_speed": 200}"#),
        ("typo.json", "{\n\"gripp\": 2}"),
        ("engine.csv", "accel,speed\n8,0\n"),
    ];
    let shell = Shell::with(&files);
    let time = |options: &str| {
        shell.ok(&format!("line road.csv --vehicle car.json --json {options}")).json()["lap_time"]
            .as_f64()
            .unwrap()
    };
    all_near(
        &[time(""), time("--accel 5"), time("--ax-max engine.csv")],
        &[1000_f64.sqrt(), 20.0, 250_f64.sqrt()],
        1e-6,
    );
    shell.fails("line road.csv --vehicle typo.json", 1, "typo.json, line 2");
    shell.fails("line road.csv --ggv engine.csv", 1, "engine.csv, line 1: the table has 2 columns");
}
