//! `compare`, on recorded results and never on the clock.

use serde_json::{Value, json};

use crate::shell::{Output, Shell};

/// Two real runs of one build. Every later release must open them.
pub const BASE: &str = include_str!("../fixtures/bench-version-1.json");
pub const AGAIN: &str = include_str!("../fixtures/bench-version-1-again.json");

pub fn edited(change: impl FnOnce(&mut Value)) -> String {
    let mut report = serde_json::from_str(AGAIN).unwrap();
    change(&mut report);
    report.to_string()
}

pub fn scale(number: &mut Value, factor: f64) {
    *number = json!(number.as_f64().unwrap() * factor);
}

/// Compares the base with the second run, whose first scenario has been changed.
fn compare(options: &str, change: impl FnOnce(&mut Value)) -> Output {
    let new = edited(|report| change(&mut report["scenarios"][0]));
    Shell::with(&[("base.json", BASE), ("new.json", &new)])
        .run(&format!("compare base.json new.json {options}"))
}

#[track_caller]
pub fn expect(output: Output, status: i32, words: &str) {
    let said = output.out + &output.err;
    assert!(output.status == status && said.contains(words), "{} {said}", output.status);
}

#[test]
fn time_is_judged_against_the_threshold() {
    let slowed = |options: &str, factor: f64| compare(options, |row| scale(&mut row["ns_per_car"], factor));
    expect(slowed("", 1.0), 0, "Verdict: pass");
    expect(slowed("", 0.5), 0, "Verdict: pass");
    expect(slowed("", 1.1), 5, "Verdict: inconclusive");
    expect(slowed("", 1.25), 3, "Verdict: slower");
    expect(slowed("--threshold 40%", 1.25), 0, "threshold of 40%");
    let json = slowed("--json", 1.25).json();
    assert_eq!([&json["verdict"], &json["scenarios"][1]["verdict"]], ["slower", "pass"]);
}

#[test]
fn noise_makes_it_inconclusive() {
    let slowed = |row: &mut Value, field: &str, value: Value| {
        scale(&mut row["ns_per_car"], 1.25);
        row[field] = value;
    };
    let noisy = json!([0.7, 1.3, 0.8, 1.0, 1.4, 0.75, 1.0, 1.2, 0.72, 1.1]);
    expect(compare("", |row| slowed(row, "rounds", noisy)), 5, "Verdict: inconclusive");
    expect(compare("", |row| slowed(row, "rounds", json!([1.0]))), 5, "too few rounds");
    expect(Shell::with(&[("a.json", BASE)]).run("compare a.json a.json --threshold 0"), 0, "the same run");
    let on_a_slow_machine =
        |row: &mut Value| ["ns_per_car", "reference_ns"].map(|time| scale(&mut row[time], 1.3));
    expect(compare("", |row| _ = on_a_slow_machine(row)), 5, "Verdict: inconclusive");
}

#[test]
fn changed_results_fail_even_when_faster_or_elsewhere() {
    let new = edited(|report| {
        report["machine"]["processor"] = json!("another");
        report["scenarios"][0]["digest"] = json!("0123456789abcdef");
        scale(&mut report["scenarios"][0]["ns_per_car"], 0.5);
    });
    let shell = Shell::with(&[("base.json", BASE), ("new.json", &new)]);
    expect(shell.run("compare base.json - <new.json"), 4, "is now 0123456789abcdef");
}

#[test]
fn other_machines_and_workloads_are_not_comparable_by_time() {
    let other_version = |row: &mut Value| (row["version"], row["digest"]) = (json!(2), json!("00"));
    expect(compare("", other_version), 5, "workload version 1 is now 2");
    expect(compare("", |row| row["input"] = json!("12")), 5, "the track or the log differs");
    expect(compare("", |row| row["simd"] = json!("neon")), 5, "the base ran with");
    expect(compare("", |row| row["cars"] = json!(7)), 5, "the new run lacks it");
    let elsewhere = edited(|report| report["machine"]["cores"] = json!(64));
    let shell = Shell::with(&[("base.json", BASE), ("new.json", &elsewhere)]);
    expect(shell.run("compare base.json new.json"), 5, "the machines or the builds differ");
    expect(shell.run("compare base.json new.json --by work"), 0, "Verdict: pass");
}

#[test]
fn work_is_judged_exactly() {
    let more =
        |row: &mut Value| row["work"]["segments"] = json!(row["work"]["segments"].as_u64().unwrap() + 1);
    expect(compare("--by work --threshold 0", more), 3, "more segments");
    expect(compare("--by work", more), 0, "Verdict: pass");
    expect(compare("--by work", |row| row["work"]["lookups"] = json!(1)), 3, "more lookups");
}

#[test]
fn a_scenario_may_be_added_and_its_name_stays_text() {
    let new = edited(|report| {
        let mut row = report["scenarios"][0].clone();
        (row["name"], row["a later field"]) = (json!("a|b\u{1b}[31m <i>"), json!(1));
        report["scenarios"].as_array_mut().unwrap().push(row);
    });
    let shell = Shell::with(&[("base.json", BASE), ("new.json", &new)]);
    assert!(!shell.ok("compare base.json new.json --markdown summary.md").out.contains('\u{1b}'));
    let summary = std::fs::read_to_string(shell.path("summary.md")).unwrap();
    assert!(summary.contains("| a\\|b\u{FFFD}\\[31m \\<i\\> |"), "{summary}");
}

#[test]
fn files_from_powershell() {
    let shell = Shell::with(&[("marked.json", &format!("\u{FEFF}{BASE}"))]);
    let wide: Vec<u8> = format!("\u{FEFF}{AGAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(shell.path("wide.json"), wide).unwrap();
    expect(shell.run("compare marked.json wide.json"), 0, "Verdict: pass");
}

#[test]
fn bad_files_and_options() {
    expect(
        compare("", |row| row["ns_per_car"] = json!(0)),
        1,
        "new.json: scenario 1 (resolve): ns_per_car must be",
    );
    expect(compare("", |row| row["rounds"] = json!([])), 1, "1 to 60 rounds");
    expect(compare("", |row| row["digest"] = json!(5)), 1, "expected a string at line 1");
    let later = edited(|report| report["version"] = json!(2));
    let twice = edited(|report| report["scenarios"][1] = report["scenarios"][0].clone());
    let shell = Shell::with(&[
        ("a.json", BASE),
        ("cut.json", &BASE[..500]),
        ("later.json", &later),
        ("twice.json", &twice),
    ]);
    shell.fails("compare a.json cut.json", 1, "cut.json: it is not the output");
    shell.fails("compare later.json a.json", 1, "its format is version 2");
    shell.fails("compare a.json twice.json", 1, "repeats an earlier one");
    shell.fails("compare a.json none.json", 1, "none.json: cannot read it");
    shell.fails("compare --against ./none", 1, "./none: cannot run it");
    for usage in
        ["a.json", "- -", "a.json a.json --cars 5", "a.json --against x", "a.json a.json --threshold=-1"]
    {
        shell.fails(&format!("compare {usage}"), 2, "error");
    }
}

#[test]
fn against_itself_by_work() {
    let program = env!("CARGO_BIN_EXE_trackspace");
    let shell = Shell::with(&[("road.csv", "x,y\n0,0\n900,0\n")]);
    let options = "compare --by work --json --scenario cold,erratic --cars 5,9 --track road.csv --width 8 --open --gap 5 9";
    let output = shell.command(options).args(["--against", program]).output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((json["verdict"].as_str(), json["scenarios"].as_array().unwrap().len()), (Some("pass"), 4));
}

/// The two programs are scripts that replay recorded results, and note each run.
#[cfg(unix)]
#[test]
fn against_alternates_and_reruns_only_the_suspects() {
    let slower = edited(|report| scale(&mut report["scenarios"][0]["ns_per_car"], 1.25));
    let shell = Shell::with(&[("old.json", BASE), ("new.json", &slower)]);
    // A shell writes them: a file that this process held open could not be run while another test forks.
    let script = r#"for side in old new; do
        printf '#!/bin/sh\necho %s "$5" >>runs\ncat %s.json\n' $side $side >$side; chmod +x $side
    done"#;
    let mut write = std::process::Command::new("sh");
    assert!(write.args(["-c", script]).current_dir(shell.path("")).status().unwrap().success());
    expect(shell.run("compare --against ./old --candidate ./new"), 3, "Verdict: slower");
    let runs = std::fs::read_to_string(shell.path("runs")).unwrap();
    let sides = |name: &str| runs.lines().filter_map(|line| line.strip_suffix(name)).collect::<Vec<_>>();
    assert_eq!(sides(" --scenario=cold")[..4], ["old", "new", "new", "old"]);
    assert_eq!([sides(" --scenario=cold").len(), sides(" --scenario=resolve").len()], [14, 28]);
}
