//! The replay in headless browsers. `CHROMIUM` and `FIREFOX` name them if they are not on the path.
#![cfg(unix)]

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::shell::*;

#[derive(Clone, Copy)]
enum Browser {
    /// With WebGL, or without.
    Chromium(bool),
    Firefox,
}

/// What one of the checks in `browser.js` sees on a page.
fn seen_in(browser: Browser, shell: &Shell, page: &str, check: &str) -> Value {
    let script = format!("<script data-check={check}>{}</script></body>", include_str!("browser.js"));
    shell.write("test.html", &std::fs::read_to_string(shell.path(page)).unwrap().replace("</body>", &script));
    let (profile, program) = (shell.path("profile"), |variable: &str, usual: &str| {
        Command::new(std::env::var_os(variable).unwrap_or(usual.into()))
    });
    std::fs::create_dir_all(&profile).unwrap();
    let mut command = match browser {
        Browser::Chromium(has_webgl) => {
            let mut chromium = program("CHROMIUM", "chromium");
            let quiet = "--headless --no-first-run --disable-background-networking --disable-component-update --disable-sync";
            chromium.args(quiet.split(' ')).args(["--window-size=1200,800", "--dump-dom"]);
            chromium.args(if has_webgl {
                ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
            } else {
                ["--disable-gpu", "--disable-3d-apis"]
            });
            // Its sandbox refuses to start for root.
            chromium.args((profile.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
            chromium.arg(format!("--user-data-dir={}", profile.display()));
            chromium
        }
        Browser::Firefox => {
            shell.write("profile/user.js", r#"user_pref("browser.dom.window.dump.enabled", true);"#);
            let mut firefox = program("FIREFOX", "firefox-esr");
            firefox
                .args(["--headless", "--offline", "--window-size=1200,800", "--profile"])
                .arg(&profile)
                .env("HOME", &profile);
            firefox.arg("--screenshot").arg(shell.path("page.png"));
            firefox
        }
    };
    let output = command
        .arg(format!("file://{}", shell.path("test.html").display()))
        .output()
        .expect("the browser starts");
    let printed = String::from_utf8(output.stdout).unwrap();
    let report = printed
        .rsplit_once("<pre id=\"report\">")
        .and_then(|(_, rest)| rest.split_once("</pre>"))
        .expect("the page ran")
        .0;
    let escaped = matches!(browser, Browser::Chromium(_))
        .then(|| report.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
    serde_json::from_str(escaped.as_deref().unwrap_or(report)).expect("the check ran to its end")
}

fn order_of(standings: &Value) -> Value {
    standings.as_array().unwrap().iter().map(|car| car["car"].clone()).collect()
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_replay_plays_in_a_browser() {
    let (shell, name) = (Shell::with(&[]), "x<img>&amp;<!--<script>.csv");
    shell.ok(&format!("generate figure8 --length 800 -o ./{name}"));
    let result =
        shell.ok(&format!("race {name} --cars 8 --laps 1 --grid reversed --replay race.html --json")).json();
    for browser in [Browser::Chromium(true), Browser::Firefox] {
        let seen = seen_in(browser, &shell, "race.html", "controls");
        assert_eq!(
            [&seen["title"], &seen["images"], &seen["thinned"]],
            [&json!(name), &json!(0), &json!("")]
        );
        assert_eq!(seen["clocks"], json!(["0.000", "2.000", "2.000", "10.000"]));
        assert_eq!(seen["link"], json!(["12.000", false, "Car nobody was not filmed."]));
        assert_eq!((&seen["order"], &seen["laps"][7]), (&order_of(&result["standings"]), &"done".into()));
        assert_eq!(
            seen["gaps"][0],
            format!("{:.3}", result["standings"][0]["finish_time"].as_f64().unwrap())
        );
        for check in ["carsMove", "refits", "zooms", "pinches", "followedIsCentred", "debugDraws"] {
            assert_eq!(seen[check], true, "{check}");
        }
        for reason in
            ["Accelerating", "Braking for a corner or a limit", "Braking for a car or an obstacle ahead"]
        {
            assert!(seen["reasons"].as_array().unwrap().contains(&reason.into()), "{}", seen["reasons"]);
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_follows_a_car_through_a_loop_or_falls_back_to_the_map() {
    let shell = Shell::with(&[]);
    shell.ok("generate coaster -o coaster.csv");
    shell.ok("race coaster.csv --cars 2 --laps 1 --method hinge --replay race.html");
    for has_webgl in [true, false] {
        let seen = seen_in(Browser::Chromium(has_webgl), &shell, "race.html", "coaster");
        assert!(
            seen["detail"].as_str().unwrap().contains("m up · upside down")
                && seen["leastForward"].as_f64().unwrap() > 0.5,
            "{seen}"
        );
        assert_eq!(
            [&seen["hasWebGl"], &seen["view3dIsShown"], &seen["mapIsShown"]],
            [has_webgl, has_webgl, true]
        );
        assert!(!has_webgl || seen["roadIsBelow"] == true && seen["camerasDiffer"] == true, "{seen}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_the_whole_field_and_its_first_cars() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval -o oval.csv");
    let result = shell
        .ok("race oval.csv --cars 1500 --ghost --grid random --ticks 2400 --replay race.html --json")
        .json();
    let seen = seen_in(Browser::Chromium(false), &shell, "race.html", "field");
    assert_eq!(
        seen["order"].as_array().unwrap()[..20],
        order_of(&result["standings"]).as_array().unwrap()[..20]
    );
    assert!(seen["counted"] == 1500 && (seen["share"].as_f64().unwrap() - 0.5).abs() < 0.03, "{seen}");
    assert!(seen["crowd"].as_str().unwrap().contains(", 0 to 23 m: "), "{}", seen["crowd"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_plays_a_sparse_log_on_the_road_and_as_the_race_was() {
    let shell = Shell::with(&[]);
    shell.ok("generate circuit --length 900 -o track.csv");
    shell.ok("race track.csv --cars 4 --laps 1 --record log.csv --replay race.html");
    let timed = shell.ok("timing track.csv log.csv --laps 1 --replay log.html --json").json();
    let [race, log] =
        ["race.html", "log.html"].map(|page| seen_in(Browser::Chromium(false), &shell, page, "log"));
    assert_eq!((&log["order"], &log["gaps"]), (&order_of(&timed["cars"]), &race["gaps"]));
    let numbers = |seen: &Value| {
        seen["points"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|car| car.as_array().unwrap())
            .map(|part| part.as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert!(numbers(&race).into_iter().zip(numbers(&log)).all(|(a, b)| (a - b).abs() < 0.1), "{race} {log}");

    // A row for each car every three seconds, which is over 100 m.
    let rows = std::fs::read_to_string(shell.path("log.csv")).unwrap();
    let kept = rows.lines().enumerate().filter(|(index, _)| *index == 0 || (index - 1) / 4 % 180 == 0);
    shell.write("sparse.csv", &kept.map(|(_, row)| row).collect::<Vec<_>>().join("\n"));
    shell.ok("timing track.csv sparse.csv --replay sparse.html");
    assert!(
        seen_in(Browser::Chromium(false), &shell, "sparse.html", "log")["widest"].as_f64().unwrap() < 1.0
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_tells_of_a_gridlock_as_the_command_does() {
    let shell = Shell::with(&[]);
    shell.ok("generate oval --length 800 -o oval.csv");
    shell.ok("race oval.csv --cars 2 --laps 1 --obstacle 200:0:4:14 --replay race.html");
    let seen = seen_in(Browser::Chromium(false), &shell, "race.html", "gridlock");
    assert!(
        seen["note"].as_str().unwrap().starts_with("stopped, since the cars still racing cannot get on"),
        "{seen}"
    );
    assert!(seen["reasons"].as_str().unwrap().contains("an obstacle ahead: it wants 0 km/h"), "{seen}");
}
