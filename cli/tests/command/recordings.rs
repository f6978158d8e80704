//! Logs that need options, repairs or warnings.

use std::f64::consts::TAU;

use crate::shell::{Shell, all_near};

fn on_ring(s: f64, scale: f64) -> String {
    let (y, x) = libm::sincos(TAU * s / 1000.0);
    format!("{:.4},{:.4}", scale * x * 1000.0 / TAU, scale * y * 1000.0 / TAU)
}

/// With `ring.csv`, and `log.csv` in decimetres and milliseconds, which has three laps of 50 s and a frozen feed.
fn shell() -> Shell {
    let ring: String = (0..200).map(|gate| format!("{},10\n", on_ring(5.0 * f64::from(gate), 1.0))).collect();
    let row = |tick: i32| {
        let s = 10.0 * f64::from(if (130..136).contains(&tick) { 130 } else { tick }) - 40.0;
        format!("{},{}\n", 500 * tick, on_ring(s, 10.0))
    };
    let log: String = (0..312).map(row).collect();
    Shell::with(&[("ring.csv", &format!("x,y,width\n{ring}")), ("log.csv", &format!("tick,x,y\n{log}"))])
}

#[test]
fn options_say_what_the_header_does_not() {
    let shell = shell();
    for arguments in [
        "ring.csv log.csv --column time=tick:ms --column x=x:dm --column y=y:dm",
        "ring.csv log.csv --rate 2 --log-scale 0.1",
        "log.csv log.csv --from-laps --column time=tick:ms --scale 0.1 --log-scale 0.1",
        "log.csv --column time=tick:ms --column x=x:dm --column y=y:dm",
        "- --rate 2 --log-scale 0.1 <log.csv",
    ] {
        let output = shell.ok(&format!("timing --json {arguments}"));
        let result = output.json();
        let laps = result["cars"][0]["lap_times"].as_array().unwrap();
        all_near(&laps.iter().map(|lap| lap.as_f64().unwrap()).collect::<Vec<_>>(), &[50.0; 3], 1e-2);
        assert!(output.err.contains("catches up") && result["warnings"][0]["kind"] == "repair");
    }
    shell.fails("timing ring.csv log.csv", 1, "--rate");
    shell.fails("timing ring.csv log.csv --rate 2 --strict", 1, "line 133");
    shell.fails("timing ring.csv log.csv --column speed=v", 2, "ROLE=HEADING");
    shell.fails("timing ring.csv", 2, "expected TRACK POSITIONS");
}

#[test]
fn every_command_says_why_a_log_does_not_fit() {
    let shell = shell();
    shell.write("empty.csv", "time,x,y\n");
    for command in ["timing", "score", "resolve"] {
        assert!(shell.ok(&format!("{command} ring.csv log.csv --rate 2")).err.contains("--log-scale 0.1"));
        assert!(shell.ok(&format!("{command} ring.csv empty.csv")).err.contains("no rows"));
    }
    let rows = shell.ok("resolve ring.csv log.csv --rate 2 --log-scale 0.1");
    assert_eq!(rows.column("status")[129..137].join(" "), "on on invalid invalid invalid invalid invalid on");
}

#[test]
fn a_files_name_cannot_command_the_terminal() {
    let shell = shell();
    std::fs::copy(shell.path("ring.csv"), shell.path("\u{1B}[2J.csv")).unwrap();
    for line in [
        "info \u{1B}[2J.csv",
        "info \u{1B}[1m",
        "resolve ring.csv \u{7}",
        "info a \u{7}",
        "convert ring.csv -o \u{7}/a.csv",
    ] {
        let output = shell.run(line);
        let text = output.out + &output.err;
        assert!(!text.is_empty() && !text.contains(['\u{1B}', '\u{7}']), "{text:?}");
    }
}

#[cfg(unix)]
#[test]
fn writing_destroys_nothing_that_it_should_keep() {
    use std::os::unix::fs::PermissionsExt;

    let shell = shell();
    shell.write("all.txt", "earlier\n");
    let all = std::fs::File::options().append(true).open(shell.path("all.txt")).unwrap();
    assert!(shell.command("generate oval -o /dev/stdout").stdout(all).status().unwrap().success());
    assert!(std::fs::read_to_string(shell.path("all.txt")).unwrap().starts_with("earlier\nleft_x"));

    let set_mode =
        |mode| std::fs::set_permissions(shell.path("kept.csv"), PermissionsExt::from_mode(mode)).unwrap();
    shell.write("kept.csv", "mine");
    set_mode(0o444);
    shell.fails("generate oval -o kept.csv", 1, "kept.csv: cannot write it");
    assert_eq!(std::fs::read_to_string(shell.path("kept.csv")).unwrap(), "mine");
    set_mode(0o640);
    shell.ok("generate oval -o kept.csv");
    assert_eq!(std::fs::metadata(shell.path("kept.csv")).unwrap().permissions().mode() & 0o777, 0o640);
}
