//! `generate`, `info`, `convert` and `plot`.

use crate::shell::{STRAIGHT, Shell, all_near};

#[test]
fn a_generated_track_survives_every_format() {
    let shell = Shell::with(&[]);
    shell.ok("generate coaster --length 3000 --seed 4 -o a.csv");
    assert_eq!(
        shell.ok("generate coaster --length 3000 --seed 4 -o -").out,
        std::fs::read_to_string(shell.path("a.csv")).unwrap()
    );
    shell.ok("convert a.csv -o b.track");
    shell.ok("convert b.track -o c.obj");
    assert!(shell.ok("convert c.obj -o d.csv").err.contains("--axes y-up"));
    for track in ["a.csv", "b.track", "c.obj", "d.csv --axes y-up", "- <b.track"] {
        let info = shell.ok(&format!("info {track} --strict --json")).json();
        all_near(&[info["length"].as_f64().unwrap()], &[3000.0], 1e-6);
        assert!(
            info["segments"] == 1500
                && info["closed"] == true
                && info["routes"] == 1
                && info["warnings"] == serde_json::json!([])
        );
        assert!(info["height"]["max"].as_f64().unwrap() > 30.0 && info["overlaps"][0]["clearance"].is_f64());
    }
}

#[test]
fn guesses_and_repairs_are_reported() {
    let shell = Shell::with(&[("line.csv", "x,y\n0,0\n0,0\n30,40\n")]);
    let output = shell.ok("info line.csv --width 8 --json");
    assert!(
        output.err.contains("guessed to be open")
            && output.json()["warnings"][0].as_str().unwrap().contains("repeated point at s = 0.00")
    );
    assert!(
        shell
            .ok("info line.csv --width 8 --scale 2")
            .out
            .contains("length    100.000 m\nshape     open (guessed)")
    );
    shell.fails("info line.csv --width 8 --strict", 1, "line.csv, line 3: repeated point");
    shell.fails("info line.csv", 1, "--width");
    shell.fails("info missing.csv", 1, "missing.csv: cannot read it");
}

#[test]
fn a_track_is_edited_on_the_way_in() {
    let shell = Shell::with(&[
        ("road.csv", STRAIGHT),
        ("lane.csv", "x,y,width\n100,0,6\n200,30,6\n300,30,6\n400,0,6\n"),
    ]);
    let warned = shell.ok("convert road.csv --branch lane.csv -o flat.csv").err;
    assert!(warned.contains("does not keep its branches"));
    shell.ok("convert road.csv --branch lane.csv --gap 600 640 --resample 5 --reverse -o all.track");
    let info = shell.ok("info all.track --json").json();
    let numbers =
        [&info["branches"][0]["fork"]["s"], &info["branches"][0]["join"]["s"], &info["gaps"][0]["from_s"]];
    all_near(&numbers.map(|number| number.as_f64().unwrap()), &[600.0, 900.0, 360.0], 1e-6);
    shell.fails("info road.csv --start 5", 1, "road.csv: the start line can only be moved on a circuit");
}

#[test]
fn edges_stand_in_for_the_track() {
    let shell = Shell::with(&[
        ("a.csv", "0,-4\n50,-4\n100,-4\n"),
        ("b.csv", "100,4\n0,4\n"),
        ("log.csv", "x,y\n30,1\n"),
    ]);
    assert_eq!(shell.ok("resolve --edges a.csv b.csv log.csv").column("offset"), ["-1.000000"]);
    shell.ok("plot --edges a.csv b.csv --log log.csv -o map.svg");
    assert!(std::fs::read_to_string(shell.path("map.svg")).unwrap().contains("<circle"));
    shell.fails("resolve --edges a.csv b.csv a.csv log.csv", 2, "either TRACK or --edges");
}

#[test]
fn wrong_usage_writes_nothing() {
    let shell = Shell::with(&[("road.csv", STRAIGHT)]);
    let lines = [
        "",
        "info",
        "resolve road.csv",
        "resolve - -",
        "info road.csv --open --closed",
        "info road.csv --width 0",
    ];
    for line in lines.into_iter().chain([
        "generate square -o new.csv",
        "convert road.csv -o new.png",
        "plot road.csv -o new.png",
    ]) {
        assert_eq!(shell.fails(line, 2, "").out, "");
    }
    assert_eq!(shell.path("").read_dir().unwrap().count(), 1);
}
