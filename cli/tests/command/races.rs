//! `timing` and `score`.

use std::f64::consts::TAU;

use crate::shell::{STRAIGHT, Shell, all_near};

const RADIUS: f64 = 100.0;

fn on_circle(s: f64) -> String {
    let (y, x) = libm::sincos(s / RADIUS);
    format!("{:.6},{:.6}", RADIUS * x, RADIUS * y)
}

fn circuit() -> String {
    format!(
        "x,y,width\n{}",
        (0..2000)
            .map(|gate| format!("{},10\n", on_circle(TAU * RADIUS * f64::from(gate) / 2000.0)))
            .collect::<String>()
    )
}

/// One car after the other: a fast one at 3 Hz from behind the line, and a slow one at 20 Hz with a dropout.
fn two_cars() -> String {
    let row = |name: &str, time: f64, s: f64| format!("{},{name},{}\n", 500.0 + time, on_circle(s));
    let fast = (0..100)
        .map(|tick| f64::from(tick) / 3.0 + 0.01 * f64::from(tick % 3))
        .map(|time| row("fast", time, 50.0 * time - 30.0));
    let slow = (0..600)
        .filter(|tick| !(50..80).contains(tick))
        .map(|tick| f64::from(tick) / 20.0)
        .map(|time| row("slow", time, 40.0 * time));
    format!("time,car,x,y\n{}", slow.chain(fast).collect::<String>())
}

#[test]
fn a_race_from_a_ragged_log() {
    let shell = Shell::with(&[("ring.csv", &circuit()), ("log.csv", &two_cars())]);
    let (result, lap) = (shell.ok("timing ring.csv log.csv --laps 2 --json").json(), TAU * RADIUS);
    let (first, second) = (&result["cars"][0], &result["cars"][1]);
    assert!(
        first["car"] == "fast"
            && first["laps"] == 2
            && second["position"] == 2
            && second["laps"] == 1
            && second["finish_time"].is_null()
    );
    let numbers = [
        &first["finish_time"],
        &first["lap_times"][0],
        &first["lap_times"][1],
        &second["lap_times"][0],
        &second["progress"],
    ];
    let expected = [500.0 + (2.0 * lap + 30.0) / 50.0, lap / 50.0, lap / 50.0, lap / 40.0, 1198.0];
    all_near(&numbers.map(|number| number.as_f64().unwrap()), &expected, 1e-3);
    let events = result["events"].as_array().unwrap();
    assert_eq!(
        events.iter().map(|event| event["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["overtake", "lap", "lap", "lap", "finish"]
    );
    all_near(&[events[0]["time"].as_f64().unwrap()], &[503.0], 1e-3);

    let table =
        shell.ok("timing ring.csv log.csv --laps 2 --sectors 300 --events sector --checkpoint 50:0.5:1").out;
    assert!(
        table.contains("  1  fast     2  1256.6   25.733")
            && table.contains("12.566*")
            && table.contains("sector  2 of lap 1"),
        "{table}"
    );
}

#[test]
fn time_must_be_there_and_run_forwards() {
    let files = [
        ("road.csv", STRAIGHT),
        ("back.csv", "time,car,x,y\n1,a,0,0\n0,b,0,0\n0.5,a,1,0\n"),
        ("bare.csv", "x,y\n0,2\n50,2\n"),
    ];
    let shell = Shell::with(&files);
    for command in ["timing", "score"] {
        assert_eq!(
            shell
                .fails(&format!("{command} road.csv back.csv"), 1, "back.csv, line 4: the time is before")
                .out,
            ""
        );
    }
    shell.fails("timing road.csv bare.csv", 1, "needs a column named time");
    shell.fails("score road.csv bare.csv --rule classic", 1, "needs a column named time");
    shell.fails("timing road.csv back.csv --laps 2", 1, "1 on an open track");
    assert!(shell.ok("score road.csv bare.csv").out.contains("96.55"));
}

#[test]
fn precision_can_change_the_result() {
    let row = |tick: i32| format!("{tick},wide,{},4.9\n{tick},neat,{},0\n", 50 * tick, 49 * tick);
    let shell = Shell::with(&[
        ("road.csv", STRAIGHT),
        ("log.csv", &format!("time,car,x,y\n{}", (0..23).map(row).collect::<String>())),
    ]);
    let wide = &shell.ok("score road.csv log.csv --json").json()["cars"][0];
    let numbers = ["precision", "points", "mean_offset"].map(|name| wide[name].as_f64().unwrap());
    all_near(&numbers, &[100.0 * 25.1 / 29.0, 1000.0 * 25.1 / 29.0, 4.9], 1e-3);
    assert!(wide["car"] == "wide" && wide["disqualified"] == false);
    let winner = |options: &str| {
        shell.ok(&format!("timing road.csv log.csv --json {options}")).json()["cars"][0]["car"].clone()
    };
    assert_eq!([winner(""), winner("--precision-penalty 0.1")], ["wide", "neat"]);
}
