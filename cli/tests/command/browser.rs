//! The replay in headless Chromium, which `CHROMIUM` names if it is not on the path.

use std::process::Command;

use crate::shell::*;

#[test]
#[ignore = "needs Chromium"]
#[cfg(unix)]
fn the_replay_plays_in_a_browser() {
    use std::os::unix::fs::MetadataExt;

    let (shell, name) = (Shell::with(&[]), "x<img>&amp;<!--<script>.csv");
    shell.ok(&format!("generate figure8 --length 800 -o ./{name}"));
    let result = shell.ok(&format!("race {name} --cars 8 --laps 1 --replay race.html --json")).json();
    let page = std::fs::read_to_string(shell.path("race.html")).unwrap();
    shell.write(
        "test.html",
        &page.replace("</body>", &format!("<script>{}</script></body>", include_str!("browser.js"))),
    );

    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    let quiet = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    chromium.args(quiet.split(' ')).args(["--window-size=1200,800", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", shell.path("profile").display())).arg(shell.path("test.html"));
    // Its sandbox refuses to start for root.
    chromium.args((shell.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let dom = String::from_utf8(chromium.output().expect("Chromium starts").stdout).unwrap();
    let report = dom
        .split_once("<pre id=\"report\">")
        .and_then(|(_, rest)| rest.split_once("</pre>"))
        .expect("the page ran")
        .0;
    let seen: serde_json::Value =
        serde_json::from_str(&report.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
            .unwrap();

    assert_eq!((&seen["title"], &seen["images"], &seen["thinned"]), (&name.into(), &0.into(), &false.into()));
    assert_eq!(seen["clocks"], serde_json::json!(["0:00.0", "0:02.0", "0:02.0", "0:10.0"]));
    let order: Vec<_> =
        result["standings"].as_array().unwrap().iter().map(|car| car["car"].clone()).collect();
    assert_eq!((seen["order"].as_array().unwrap(), &seen["lastLap"]), (&order, &"done".into()));
    for check in ["carsMove", "zooms", "followedIsCentred", "debugDraws"] {
        assert_eq!(seen[check], true, "{check}");
    }
}
