use crate::shell::*;

#[test]
fn a_race_reports_its_fixed_fields_and_one_digest() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval --length 800 -o oval.csv");
    let result = shell.ok("race oval.csv --cars 6 --laps 2 --seed 4 --json").json();
    assert_eq!(
        (&result["finished"], &result["respawns"], &result["off_track_share"]),
        (&6.into(), &0.into(), &0.0.into())
    );
    let [best, ideal] = ["best_lap_time", "ideal_lap_time"].map(|name| result[name].as_f64().unwrap());
    assert!(ideal < best && best < 1.1 * ideal && result["contacts"].is_u64());
    assert_eq!(result["ideal_lap_time"], shell.ok("line oval.csv --json").json()["lap_time"]);
    let digest = |options: &str| {
        shell.ok(&format!("race oval.csv --cars 6 --laps 2 --json {options}")).json()["digest"].clone()
    };
    assert_eq!(digest("--seed 4 --simd scalar --threads 3"), result["digest"]);
    for other in [
        "",
        "--seed 4 --ghost",
        "--seed 4 --obstacle 300:-2",
        "--seed 4 --rubber-band 2",
        "--seed 4 --boost 0",
    ] {
        assert_ne!(digest(other), result["digest"], "{other}");
    }
    assert_eq!(shell.ok("race oval.csv --json").json()["ticks"], 3600);
    let text = shell.ok("race --cars 30 --ticks 5 --top 3").out;
    assert!(
        text.contains("30 bots on the generated endurance track (100.000 km)")
            && text.contains("and 27 more")
            && text.contains("ns per car")
    );
}

#[test]
fn timing_reproduces_the_result_from_the_record() {
    let shell = Shell::with(&[("straight.csv", STRAIGHT)]);
    shell.ok("generate coaster --length 3000 --axes y-up-left -o coaster.csv");
    // Without a grip mode, the cars that traffic slows fall off.
    let races = [
        ("coaster.csv --axes y-up-left --laps 1", "--cars 40 --grip-mode 0 --top-speed 48", true),
        ("straight.csv", "--cars 5", false),
    ];
    for (track, options, has_respawns) in races {
        let race = shell.ok(&format!("race {track} {options} --ticks 9000 --record log.csv --json")).json();
        let timed = shell.ok(&format!("timing {track} log.csv --events finish --json")).json();
        let resets = std::fs::read_to_string(shell.path("log.csv"))
            .unwrap()
            .lines()
            .filter(|line| line.ends_with(",1"))
            .count();
        assert!(
            (resets > 0) == has_respawns
                && resets as u64 >= race["respawns"].as_u64().unwrap()
                && race["finished"] != 0
        );
        let cars = [&race["standings"], &timed["cars"]].map(|cars| cars.as_array().unwrap());
        assert_eq!(cars[0].len(), cars[1].len());
        for (raced, timed) in cars[0].iter().zip(cars[1]).filter(|(raced, _)| raced["state"] != "retired") {
            assert_eq!(
                [&raced["car"], &raced["laps"], &raced["state"]],
                [&timed["car"], &timed["laps"], &timed["state"]]
            );
            let numbers = |car: &serde_json::Value| {
                ["progress", "finish_time"].map(|name| car[name].as_f64().unwrap_or(0.0))
            };
            all_near(&numbers(raced), &numbers(timed), 1e-4);
        }
    }
}

#[test]
fn what_cannot_be_raced_is_explained() {
    let shell = Shell::with(&[("straight.csv", STRAIGHT), ("keep.html", "kept")]);
    let error = shell.fails("race straight.csv --cars 5000", 1, "not 5000").err;
    assert!(error.contains("--ghost") && error.contains("longer track"));
    assert_eq!(shell.ok("race straight.csv --cars 5000 --ghost --ticks 2 --json").json()["cars"], 5000);
    shell.fails("race straight.csv --laps 2", 1, "open track");
    shell.fails("race straight.csv --cars 0", 2, "--cars");
    shell.fails("race straight.csv --obstacle 5000:0", 1, "obstacle's s");
    shell.fails("race straight.csv --rubber-band 20", 1, "rubber band");
    shell.fails("race straight.csv --replay keep.html --record missing/log.csv", 1, "missing/log.csv");
    assert_eq!(std::fs::read_to_string(shell.path("keep.html")).unwrap(), "kept");
    let blocked = shell.ok("race straight.csv --cars 2 --laps 1 --obstacle 500:0:1:20 --json");
    assert!(blocked.err.contains("cannot get on") && blocked.err.contains("at s = 48"));
    assert!(blocked.json()["finished"] == 0 && blocked.json()["gridlocked"] == true);
    shell.fails("race --scale 2", 2, "need a track file");
    assert!(shell.ok("race straight.csv --gap 300 700 --ticks 1").err.contains("too_slow_for_jump"));
}

#[test]
fn no_result_takes_the_place_of_an_input_or_of_another_result() {
    let shell = Shell::with(&[("straight.csv", STRAIGHT)]);
    for line in [
        "race straight.csv --record ./straight.csv",
        "race straight.csv --record both --replay both",
        "line straight.csv -o straight.csv",
        "bench --track straight.csv --markdown straight.csv",
        "compare straight.csv new.json --markdown straight.csv",
    ] {
        shell.fails(line, 2, "the same file");
    }
    assert_eq!(std::fs::read_to_string(shell.path("straight.csv")).unwrap(), STRAIGHT);
}

#[test]
#[cfg(target_os = "linux")]
fn a_race_that_is_killed_leaves_no_file() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval -o oval.csv");
    let mut race =
        shell.command("race oval.csv --laps 100000 --record log.csv --replay race.html").spawn().unwrap();
    // The log has no name yet, so it is found among the files that the process has open.
    let (folder, open_files) = (shell.path("").canonicalize().unwrap(), format!("/proc/{}/fd", race.id()));
    let is_growing_log = |file: std::path::PathBuf| {
        file.read_link().is_ok_and(|name| name.starts_with(&folder) && !name.ends_with("oval.csv"))
            && file.metadata().is_ok_and(|about| about.is_file() && about.len() > 100_000)
    };
    while !std::fs::read_dir(&open_files).unwrap().flatten().any(|file| is_growing_log(file.path())) {
        assert_eq!(race.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    race.kill().unwrap();
    race.wait().unwrap();
    assert_eq!(std::fs::read_dir(shell.path("")).unwrap().count(), 1);
}

#[test]
fn a_large_replay_is_thinned_and_needs_no_network() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval -o oval.csv");
    shell.ok("race oval.csv --cars 450 --ghost --ticks 4000 --replay race.html");
    let page = std::fs::read_to_string(shell.path("race.html")).unwrap();
    assert!(
        (1_000_000..16_000_000).contains(&page.len())
            && page.contains(r#""thinned":true"#)
            && page.contains(r#""interval":0.2"#)
    );
    assert!(!page.contains("http://") && !page.contains("https://") && !page.contains(" src="));
}

#[test]
#[cfg(target_os = "linux")]
fn a_field_that_does_not_fit_in_memory_is_refused() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval -o oval.csv");
    let output = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 6000000; exec "$0" race "$1" --cars 10000000 --ghost"#])
        .args([env!("CARGO_BIN_EXE_trackspace").into(), shell.path("oval.csv")])
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains("10000000 cars need about"), "{message}");
}

#[test]
fn classes_models_grids_and_checkpoints_are_options() {
    let truck = r#"{"length": 9, "width": 2.6, "mass": 7000, "top_speed": 20, "chassis": {"wheelbase": 5}}"#;
    let shell =
        Shell::with(&[("car.json", "{}"), ("truck.json", truck), ("odd.json", r#"{"model": "boat"}"#)]);
    shell.ok("generate oval --length 800 -o oval.csv");
    let race = |options: &str| shell.ok(&format!("race oval.csv --cars 4 --laps 2 --json {options}")).json();
    let mixed =
        race("--vehicle car.json --vehicle truck.json --model single-track --grid reversed --tick 0.02");
    let classes: Vec<_> =
        mixed["standings"].as_array().unwrap().iter().map(|car| car["class"].as_u64().unwrap()).collect();
    assert!(
        classes == [0, 0, 1, 1] && mixed["ideal_lap_times"][1].as_f64() > mixed["ideal_lap_time"].as_f64()
    );
    let slalom = race("--checkpoint 100:-0.9:-0.4 --checkpoint 160:0.4:0.9 --mistakes 1 --margin 1.5");
    assert_eq!((&slalom["missed_checkpoints"], &slalom["finished"]), (&0.into(), &4.into()));
    assert_eq!(race("--checkpoint 100:2:3")["missed_checkpoints"], 8);
    assert_eq!(shell.ok("race oval.csv --cars 1 --vehicle f1tenth --json").json()["ticks"], 6000);
    shell.fails("race oval.csv --vehicle odd.json", 1, "single-track");
    shell.fails("race oval.csv --vehicle car.json --vehicle f1tenth", 2, "--model");
    shell.fails("race oval.csv --mistakes 2", 1, "from 0 to 1");
    shell.fails("race oval.csv --pit-lanes 1", 1, "pit lane");
    shell.fails("line oval.csv --vehicle car.json --vehicle truck.json", 2, "only a race");
}
