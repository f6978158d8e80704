//! Logs that do not fit their track.

use trackspace::race::LogWarningKind::*;

use super::*;

#[track_caller]
fn assert_warns(file: &str, kind: LogWarningKind, words: &str) {
    let warnings = timed(file).result.warnings;
    assert!(
        warnings.first().is_some_and(|first| first.kind == kind && first.message.contains(words)),
        "{warnings:?}"
    );
}

fn each_row(change: impl Fn(Row) -> Row) -> String {
    table("time,x,y", &driven(2).into_iter().map(change).collect::<Vec<_>>(), |time, [x, y, _]| {
        format!("{time},{x},{y}")
    })
}

#[test]
fn each_mistake_is_named_with_its_option() {
    assert_warns(
        &each_row(|(time, point)| (time, point.map(|metres| 10.0 * metres))),
        OtherScale,
        "--log-scale 0.1",
    );
    assert_warns(&each_row(|(time, [x, y, z])| (time, [x, -y, z])), Backwards, "--reverse");
    assert_warns(&each_row(|(time, [x, y, z])| (time, [x + 90.0, y, z])), OffRoad, "moved by -90.0");
    assert_warns(&each_row(|(time, point)| (1e3 * time, point)), NotSeconds, "time=HEADING:ms");
    assert_warns(&each_row(|(time, point)| (time / 60.0, point)), NotSeconds, ":min");
    assert_warns(&each_row(|(time, _)| (time, [f64::NAN; 3])), NoPositions, "--column");
    assert_warns("time,x,y\n", NoPositions, "no rows");
    assert_warns(&in_metres(&driven(2)[..60]), NoLap, "1,000 m");
    let west =
        on_earth("time,lat,lon", &driven(2), |time, [north, east, _]| format!("{time},{north},{}", -east));
    assert_warns(&west, FarAway, "1,218 km from the track; it fits if west is positive");
    let two =
        table("time,x,y", &driven(2), |time, [x, y, _]| format!("{time},{x},{y}\n{time},{},{}", -x, -y));
    assert_warns(&two, TwoPlaces, "--column car=");
}
