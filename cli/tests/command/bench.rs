//! `bench`, for its answers and never for its times.

use serde_json::{Value, json};

use crate::shell::{STRAIGHT, Shell};

const QUICK: &str = "bench --rounds 1 --seconds 0";

fn scenarios(shell: &Shell, options: &str) -> Vec<Value> {
    shell.ok(&format!("{QUICK} --json {options}")).json()["scenarios"].as_array().unwrap().clone()
}

fn texts<'a>(rows: &'a [Value], field: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[field].as_str().unwrap()).collect()
}

#[test]
fn every_listed_scenario_runs_and_is_the_same_on_every_engine() {
    let shell = Shell::with(&[]);
    let listed = shell.ok("bench --list --json").json()["scenarios"].as_array().unwrap().clone();
    let mut names = texts(&listed, "name");
    names.retain(|&name| name != "million" && name != "log");
    let [wide, scalar] = ["--threads 2", "--simd scalar"]
        .map(|engine| scenarios(&shell, &format!("--cars 50 --length 3000 {engine}")));
    assert_eq!(texts(&wide, "name"), names);
    for (wide, scalar) in wide.iter().zip(&scalar) {
        assert!(wide["cars"] == 50 && wide["threads"] == 2 && scalar["simd"] == "scalar");
        assert_eq!([&wide["digest"], &wide["work"]], [&scalar["digest"], &scalar["work"]]);
        let ticks = ["median", "p99", "worst"].map(|name| wide[format!("{name}_tick_ns")].as_f64().unwrap());
        assert!(ticks.is_sorted() && wide["memory_bytes"].as_u64().unwrap() >= 50 * 20, "{wide}");
    }
}

#[test]
fn the_hard_scenarios_cause_the_work_that_they_are_for() {
    let options = "--scenario resolve,erratic,teleports,off-road,uneven,standings --cars 500 --length 5000";
    let rows = scenarios(&Shell::with(&[]), options);
    let each = |row: usize, counter: &str| {
        rows[row]["work"][counter].as_f64().unwrap() / rows[row]["work"]["positions"].as_f64().unwrap()
    };
    assert!(each(0, "segments") < 1.01 && each(0, "lookups") == 0.0);
    assert!(each(1, "segments") > 1.8);
    assert!((0.009..0.012).contains(&each(2, "lookups")));
    assert!(each(3, "lookups") >= 1.0, "so far from the road, no clearance spares the search");
    assert!(each(4, "segments") < 1.05, "uneven segments must not defeat the guess");
    assert_eq!(texts(rows[5]["stages"].as_array().unwrap(), "name"), ["resolve", "standings"]);
}

#[test]
fn a_sweep_has_every_combination_a_chart_and_a_summary() {
    let shell = Shell::with(&[]);
    let sweep = "--scenario resolve,terrain --cars 10,40,10 --length 2000,3000 --threads 1,2";
    let rows = scenarios(&shell, &format!("{sweep} --chart sweep.svg --markdown sweep.md"));
    let count = |name: &str| rows.iter().filter(|row| row["name"] == name).count();
    assert_eq!([count("resolve"), count("terrain")], [8, 4]);
    let [chart, summary] =
        ["sweep.svg", "sweep.md"].map(|name| std::fs::read_to_string(shell.path(name)).unwrap());
    assert!(chart.starts_with("<svg") && chart.contains("resolve, 3 km, 2 threads"));
    assert!(summary.contains("| resolve | 40 | 3 | 2 |"), "{summary}");
}

#[test]
fn the_users_track_and_log() {
    let row = |tick: usize, car: usize| format!("{tick},c{car},{},{car}\n", 10 * tick + car);
    let rows: String = (0..10).flat_map(|tick| [2, 0, 1].map(|car| row(tick, car))).collect();
    let log = format!("time,car,x,y\n{rows}");
    let shell = Shell::with(&[("<b>|@me.csv", STRAIGHT), ("road.csv", STRAIGHT), ("log.csv", &log)]);
    shell.write("points.csv", "x,y\n5,1\n7,40\n");
    let on_road = scenarios(&shell, "--track road.csv --cars 20");
    assert!(on_road.iter().all(|row| row["length"] == 1000.0 && row["input"].is_string()));
    assert!(texts(&on_road, "name").contains(&"grid") && !texts(&on_road, "name").contains(&"decks"));

    let [followed, points] = ["log", "points"]
        .map(|name| scenarios(&shell, &format!("--track road.csv --log {name}.csv")).remove(0));
    assert_eq!([&followed["name"], &followed["cars"]], [&json!("log"), &json!(3)]);
    assert_eq!([&followed["work"]["positions"], &points["work"]["positions"]], [24, 2]);
    assert_ne!(followed["input"], points["input"]);

    let summary =
        shell.ok(&format!("{QUICK} --track=<b>|@me.csv --scenario resolve --cars 5 --markdown -")).out;
    assert!(summary.contains("track \\<b\\>\\|@\u{2060}me.csv"), "{summary}");
}

#[test]
fn a_scenario_that_does_not_suit_is_left_out_unless_it_is_asked_for() {
    let shell = Shell::with(&[]);
    let output = shell.ok(&format!("{QUICK} --cars 5 --length 200"));
    assert!(output.err.contains("note: teleports cannot run") && !output.out.contains("teleports"));
    shell.fails("bench --scenario teleports --length 200", 1, "too small to teleport on");
    shell.fails("bench --scenario contacts --cars 5000 --length 200", 1, "at most 10 cars per metre");
    shell.fails("bench --scenario log", 1, "needs --track and --log");
}

#[test]
fn bad_options() {
    let shell = Shell::with(&[("road.csv", STRAIGHT), ("empty.csv", "x,y\n")]);
    shell.fails(
        if cfg!(target_arch = "aarch64") { "bench --simd sse2" } else { "bench --simd neon" },
        1,
        "this processor has no",
    );
    for usage in
        ["--simd mmx", "--cars 5,0", "--threads 0", "--scenario none", "--rounds 61", "--seconds nan"]
    {
        shell.fails(&format!("bench {usage}"), 2, "invalid value");
    }
    shell.fails("bench --chart a.svg", 2, "a sweep");
    shell.fails("bench --log empty.csv", 2, "--log needs");
    shell.fails("bench --width 5", 2, "--track FILE");
    shell.fails("bench --track road.csv --length 500", 2, "cannot be used with");
    shell.fails("bench --track road.csv --log empty.csv", 1, "empty.csv");
    shell.fails("bench --markdown nowhere/a.md", 1, "its folder does not exist");
}
