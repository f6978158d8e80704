//! `resolve` and `place`.

use std::io::Read;
use std::process::Stdio;

use crate::shell::{STRAIGHT, Shell, all_near};

#[test]
fn one_row_out_for_each_row_in() {
    let log = "time,car,x,y,z,reset\n0,a,10,2,0.5,0\n0,b,20,-6,0,0\n1,b,21,0,0,0\n1,a,,2,0,0\n2,a,900,0,0,0\n3,a,5,0,0,1\n";
    let output = Shell::with(&[("road.csv", STRAIGHT), ("log.csv", log)]).ok("resolve road.csv - <log.csv");
    let expected = "time,car,s,u,v,offset,height,left,right,progress,route,status,relocated\n\
                    0.000000,a,10.000000,0.0100";
    assert!(output.out.starts_with(expected), "{}", output.out);
    assert_eq!(output.column("car"), ["a", "b", "b", "a", "a", "a"]);
    assert_eq!(output.column("status"), ["on", "off", "on", "invalid", "on", "on"]);
    assert_eq!(output.column("relocated"), ["0", "0", "0", "0", "1", "0"]);
    all_near(&output.numbers("progress"), &[10.0, 20.0, 21.0, 10.0, 900.0, 5.0], 1e-5);
    all_near(&output.numbers("right"), &[7.0, -1.0, 5.0, 7.0, 5.0, 5.0], 1e-5);
}

#[test]
fn the_order_of_cars_within_a_tick_does_not_matter() {
    let shell = Shell::with(&[]);
    shell.ok("generate figure8 --length 600 -o eight.csv");
    let coordinates: String = (0..400)
        .flat_map(|tick| (0..20).map(move |car| format!("{},0.3\n", 2 * tick + 30 * car + 9)))
        .collect();
    shell.write("coords.csv", &format!("s,v\n{coordinates}"));
    let placed = shell.ok("place eight.csv coords.csv").out;
    let mut rows: Vec<String> = placed
        .lines()
        .skip(1)
        .zip(0..)
        .map(|(xyz, row)| format!("{},{},{xyz}\n", row / 20, row % 20))
        .collect();
    let mut results = Vec::new();
    for _ in 0..2 {
        shell.write("log.csv", &format!("time,car,x,y,z\n{}", rows.concat()));
        let mut lines: Vec<String> =
            shell.ok("resolve eight.csv log.csv").out.lines().map(Into::into).collect();
        lines.sort();
        results.push(lines);
        rows.sort_by_key(|row| row.split(',').nth(1).map(str::to_owned));
    }
    assert_eq!(results[0], results[1]);
    assert!(
        results[0].iter().any(|line| line.starts_with("399.000000,0,207.0000") && line.contains(",807.0000"))
    );
}

#[test]
fn printed_values_stay_under_the_length() {
    let square = "x,y,width\n0,0,2\n10,0,2\n20,0,2\n20,20,2\n-20,20,2\n-20,0,2\n-10,0,2\n";
    let output = Shell::with(&[("square.csv", square), ("points.csv", "x,y\n-0.0000001,0\n-0.000004,0\n")])
        .ok("resolve square.csv points.csv");
    assert!(output.numbers("s").iter().all(|&s| s < 120.0) && output.numbers("u").iter().all(|&u| u < 1.0));
    assert_eq!(output.column("time"), ["", ""]);
}

#[test]
fn axes_apply_to_the_track_the_positions_and_the_output() {
    let files = [
        ("road.csv", "x,y,z,width\n0,0,0,10\n0,0,100,10\n"),
        ("log.csv", "x,z\n3,10\n"),
        ("coords.csv", "s,offset,height\n10,3,0.5\n"),
    ];
    let shell = Shell::with(&files);
    all_near(&shell.ok("resolve road.csv log.csv --axes y-up").numbers("offset"), &[-3.0], 1e-6);
    assert_eq!(
        shell.ok("place road.csv coords.csv --axes y-up-left").out,
        "x,y,z\n3.000000,0.500000,10.000000\n"
    );
}

#[test]
fn latitude_and_longitude_go_both_ways() {
    let shell = Shell::with(&[
        ("road.json", r#"{"type":"LineString","coordinates":[[6,45],[6.01,45]]}"#),
        ("coords.csv", "s,v\n0,0\n300,-1\n"),
    ]);
    let placed = shell.ok("place road.json coords.csv --width 8");
    all_near(&[placed.numbers("lat")[0], placed.numbers("lon")[0]], &[45.0, 6.0], 1e-10);
    shell.write("log.csv", &format!("lat,lon\n{},{}\n", placed.column("lat")[1], placed.column("lon")[1]));
    let fix = shell.ok("resolve road.json log.csv --width 8");
    all_near(&[fix.numbers("s")[0], fix.numbers("offset")[0]], &[300.0, -4.0], 1e-5);
}

#[test]
fn the_rules_are_adjustable() {
    let shell = Shell::with(&[("road.csv", STRAIGHT), ("log.csv", "time,x,y,z\n0,10,0,7\n1,60,0,7\n")]);
    let usual = shell.ok("resolve road.csv log.csv");
    let changed =
        shell.ok("resolve road.csv log.csv --height-band -2 8 --teleport-distance 10 --teleport-speed 5");
    assert_eq!([usual.column("status")[1], usual.column("relocated")[1]], ["off", "0"]);
    assert_eq!([changed.column("status")[1], changed.column("relocated")[1]], ["on", "1"]);
    assert_eq!(shell.ok("resolve road.csv log.csv --ignore-height").column("status"), ["on", "on"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let log = "car,x,y\n=1+1,1,0\n-7,1,0\n\"a,\"\"b\",1,0\n";
    let out = Shell::with(&[("road.csv", STRAIGHT), ("log.csv", log)]).ok("resolve road.csv log.csv").out;
    assert!(["\n,'=1+1,", "\n,-7,", "\n,\"a,\"\"b\","].iter().all(|field| out.contains(field)), "{out}");
}

#[test]
fn the_rows_before_a_bad_one_are_not_lost() {
    let shell = Shell::with(&[
        ("road.csv", STRAIGHT),
        ("log.csv", "x,y\n1,0\n2,oops\n"),
        ("coords.csv", "s,v,route\n1,0,0\n2,0,1\n"),
    ]);
    assert_eq!(
        shell
            .fails("resolve road.csv log.csv", 1, "log.csv, line 3: the column \"y\" holds \"oops\"")
            .column("s")
            .len(),
        1
    );
    assert_eq!(
        shell
            .fails("place road.csv coords.csv", 1, "coords.csv, line 3: there is no route 1")
            .column("x")
            .len(),
        1
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let shell =
        Shell::with(&[("road.csv", STRAIGHT), ("log.csv", &format!("x,y\n{}", "1,0\n".repeat(100_000)))]);
    let mut child = shell
        .command("resolve road.csv log.csv --open")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn the_digest_is_that_of_a_tracker_with_the_same_input() {
    let log = "time,car,x,y,z\n0,a,10,2,0.5\n0,b,20,-6,0\n1,b,21,0,0\n1,a,12,2,0\n";
    let shell = Shell::with(&[("road.csv", STRAIGHT), ("log.csv", log), ("points.csv", "x,y\n1,2\n")]);
    let track = trackspace::formats::load_track(shell.path("road.csv")).unwrap();
    let mut tracker = trackspace::Tracker::new(&track, 2);
    tracker.update(&[[10.0, 2.0, 0.5], [20.0, -6.0, 0.0]], 0.0).unwrap();
    tracker.update(&[[12.0, 2.0, 0.0], [21.0, 0.0, 0.0]], 1.0).unwrap();
    assert_eq!(shell.ok("resolve road.csv log.csv --digest").out, format!("{:016x}\n", tracker.digest()));
    shell.fails("resolve road.csv points.csv --digest", 1, "needs cars");
}
