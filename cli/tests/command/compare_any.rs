//! `compare` on other programs' results, on folders of Criterion's, and on several files a side.

use serde_json::{Value, json};

use crate::compare::{AGAIN, BASE, edited, expect, scale};
use crate::shell::Shell;

fn samples(name: &str, samples_ns: impl IntoIterator<Item = f64>) -> Value {
    json!({ "name": name, "samples_ns": samples_ns.into_iter().collect::<Vec<_>>(), "digest": "same" })
}

/// With ten samples within 1% of a time.
fn results(ns: f64) -> String {
    json!({ "scenarios": [samples("tick", (0..10).map(|step| ns * (1.0 + f64::from(step) / 1000.0)))] })
        .to_string()
}

#[test]
fn any_programs_results_get_the_same_verdicts() {
    let many = json!({ "version": "its own", "scenarios": [samples("tick", (0..5000).map(|step| 2e5 + f64::from(step % 7)))] });
    let shell = Shell::with(&[
        ("base.json", &results(81_000.0)),
        ("same.json", &results(82_000.0)),
        ("slow.json", &many.to_string()),
        ("changed.json", &results(1000.0).replace("same", "other")),
        ("unchecked.json", &results(81_000.0).replace("digest", "note")),
        ("input.json", &results(81_000.0).replace("\"digest\"", "\"input\":\"b\",\"digest\"")),
        ("few.json", &json!({ "scenarios": [samples("tick", [2e5])] }).to_string()),
        ("zero.json", &json!({ "scenarios": [samples("tick", [0.0])] }).to_string()),
        ("none.json", &json!({ "scenarios": [samples("tick", [])] }).to_string()),
        ("ours.json", BASE),
    ]);
    expect(shell.run("compare base.json same.json --markdown -"), 0, "| tick | 81.4 µs | 82.4 µs | +1.2% |");
    expect(shell.run("compare base.json slow.json"), 3, "200 µs");
    expect(shell.run("compare base.json changed.json"), 4, "digest same is now other");
    expect(shell.run("compare base.json unchecked.json"), 5, "the new run has no digest");
    expect(shell.run("compare unchecked.json same.json"), 0, "Verdict: pass");
    expect(shell.run("compare base.json input.json"), 5, "the input differs");
    expect(shell.run("compare base.json few.json"), 5, "Take ten on each side");
    expect(shell.run("compare base.json ours.json"), 5, "the new run lacks it");
    shell.fails(
        "compare base.json zero.json",
        1,
        "zero.json: scenario 1 (tick): each of the samples_ns must be positive",
    );
    shell.fails("compare base.json none.json", 1, "it has no samples_ns");
}

#[test]
fn the_estimate_is_the_ratio_of_the_times_that_are_shown() {
    // Two heaps of samples, as a machine with slow spells gives.
    let heaps = |low: usize| json!({ "scenarios": [samples("tick", (0..10).map(|step| if step < low { 10.0 } else { 14.0 } + step as f64 / 99.0))] });
    let shell = Shell::with(&[("a.json", &heaps(4).to_string()), ("b.json", &heaps(1).to_string())]);
    let row = &shell.run("compare a.json b.json --json").json()["scenarios"][0];
    assert_eq!((&row["base_ns"], &row["ratio"]["estimate"]), (&row["new_ns"], &json!(1.0)));
}

#[test]
fn a_second_file_makes_up_for_a_run_in_a_slow_spell() {
    let in_a_slow_spell = edited(|report| {
        _ = ["ns_per_car", "reference_ns"].map(|time| scale(&mut report["scenarios"][0][time], 1.5))
    });
    let slower = edited(|report| scale(&mut report["scenarios"][0]["ns_per_car"], 2.0));
    let other = edited(|report| report["scenarios"][0]["digest"] = json!("00"));
    let shell = Shell::with(&[
        ("base.json", BASE),
        ("spell.json", &in_a_slow_spell),
        ("again.json", AGAIN),
        ("slower.json", &slower),
        ("other.json", &other),
    ]);
    expect(shell.run("compare base.json spell.json"), 5, "slower during the new run. Repeat that run");
    expect(shell.run("compare --base base.json --new spell.json again.json"), 0, "Verdict: pass");
    expect(shell.run("compare --base spell.json base.json --new slower.json"), 3, "Verdict: slower");
    shell.fails(
        "compare --base base.json other.json --new again.json",
        1,
        "its digest of resolve differs from that of other.json",
    );
    for usage in [
        "--base base.json",
        "--new base.json",
        "base.json again.json --new again.json",
        "--commands true",
        "",
    ] {
        shell.fails(&format!("compare {usage}"), 2, "error");
    }
}

#[test]
fn folders_of_criterions_results() {
    let shell = Shell::with(&[]);
    let write = |folder: &str, id: &str, ns: f64| {
        let (folder, iters) = (shell.path(folder), (1..=100).map(f64::from));
        let times: Vec<f64> = iters.clone().map(|count| count * ns + 3.0).collect();
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("benchmark.json"), json!({ "full_id": id }).to_string()).unwrap();
        std::fs::write(
            folder.join("sample.json"),
            json!({ "iters": iters.collect::<Vec<_>>(), "times": times }).to_string(),
        )
        .unwrap();
    };
    for (run, sort) in [("before", 500.0), ("after", 700.0)] {
        write(&format!("{run}/sort/1000/new"), "sort/1000", sort);
        write(&format!("{run}/sort/1000/base"), "sort/1000", 1.0);
        write(&format!("{run}/new/new"), "new", 100.0 + sort / 700.0);
    }
    let json = shell.run("compare before after --json").json();
    let verdicts: Vec<_> =
        json["scenarios"].as_array().unwrap().iter().map(|row| [&row["name"], &row["verdict"]]).collect();
    assert_eq!(verdicts, [["new", "pass"], ["sort/1000", "slower"]]);
    expect(shell.run("compare after before"), 0, "Verdict: pass");
    expect(shell.run("compare after/sort/1000/base after/sort/1000/new"), 3, "Verdict: slower");
    shell.fails("compare . after", 1, "twice");
    std::fs::write(shell.path("after/new/new/sample.json"), "{\"iters\": [1").unwrap();
    shell.fails("compare before after", 1, "sample.json: it is not one of Criterion's files");
    std::fs::create_dir(shell.path("empty")).unwrap();
    shell.fails("compare before empty", 1, "none of Criterion's results");
}

/// The commands replay recorded samples. Where a run is timed as a whole, only its name is checked.
#[cfg(unix)]
#[test]
fn commands_run_in_turns_with_no_shell() {
    let shell = Shell::with(&[
        ("the base.json", &results(1000.0)),
        ("$new.json", &results(1300.0)),
        ("bad.json", &results(-1.0)),
    ]);
    let run = |base: &str, new: &str| {
        let output = shell.command("compare --json --commands").args([base, new]).output().unwrap();
        let json = serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default();
        (
            output.status.code().unwrap(),
            json["scenarios"][0].clone(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let (base, new) = ("cat 'the base.json'", "cat $new.json");
    let (status, row, _) = run(base, new);
    assert_eq!((status, &row["base_ns"], &row["new_ns"]), (3, &json!(1004.5), &json!(1305.85)));
    assert_eq!(run(new, base).0, 0);

    let varying =
        "sh -c 'echo >>runs; [ $(wc -l <runs) -lt 3 ] && cat \\$new.json || sed s/same/other/ \\$new.json'";
    let (status, row, _) = run(base, varying);
    assert_eq!((status, &row["reason"]), (4, &json!("the digest of the new program varies from run to run")));
    let (_, row, said) = run("true", "echo starting... samples_ns");
    assert!(
        row["name"] == "wall time"
            && row["pairs"].as_array().unwrap().len() >= 7
            && said.contains("the whole run is timed")
    );
    for (command, status, words) in [
        ("sh -c 'echo out of fuel >&2; exit 3'", 1, "out of fuel"),
        ("./none", 1, "./none: cannot run it"),
        ("cat bad.json", 1, "must be positive"),
        ("cat 'open", 2, "quotation"),
        (" ", 2, "is empty"),
    ] {
        let (found, _, said) = run(base, command);
        assert!(found == status && said.contains(words), "{command}: {found} {said}");
    }
}

#[test]
fn a_run_that_never_found_the_machine_quiet_is_compared_with_the_others_slow_spell() {
    // The cost and the reference at their best, and the cost while the reference takes 1.8 times as long as at first.
    let run = |best: f64, reference: f64, slowed: f64| {
        edited(|report| {
            let row = &mut report["scenarios"][0];
            scale(&mut row["ns_per_car"], best);
            scale(&mut row["reference_ns"], reference);
            row["slow_spell"] =
                json!({ "rounds": vec![slowed / best; 10], "references": vec![1.8 / reference; 10] });
        })
    };
    let shell = Shell::with(&[
        ("quiet.json", &run(1.0, 1.0, 1.5)),
        ("same.json", &run(1.4, 1.8, 1.5)),
        ("worse.json", &run(1.7, 1.8, 1.8)),
        ("twice.json", &run(2.8, 1.8, 3.0)),
        ("worse-when-quiet.json", &run(1.12, 1.0, 1.5)),
    ]);
    expect(shell.run("compare quiet.json same.json"), 0, "pass: in slow spells");
    expect(shell.run("compare same.json quiet.json"), 0, "pass: in slow spells");
    expect(shell.run("compare quiet.json worse.json"), 5, "Verdict: inconclusive");
    expect(shell.run("compare quiet.json worse-when-quiet.json"), 5, "Verdict: inconclusive");
    expect(shell.run("compare quiet.json twice.json"), 3, "Verdict: slower");
}

#[test]
fn the_first_releases_reference_is_not_compared_with_a_later_one() {
    let later = edited(|report| {
        report["reference_version"] = json!(2);
        scale(&mut report["scenarios"][0]["reference_ns"], 0.4);
    });
    let shell = Shell::with(&[("base.json", BASE), ("later.json", &later)]);
    expect(shell.run("compare base.json later.json"), 0, "Verdict: pass");
}
