//! Positions and clocks that are wrong for a while.

use trackspace::formats::limits::MAX_ROWS_AHEAD;
use trackspace_core::internal::{Random, lerp};
use ultraviolet::DVec3;

use super::*;

fn changed(hertz: u32, change: impl FnOnce(&mut Vec<Row>)) -> Vec<Row> {
    let mut rows = driven(hertz);
    change(&mut rows);
    rows
}

#[test]
fn a_position_that_repeats_and_catches_up_is_a_dropout() {
    let frozen = changed(2, |rows| (131..150).for_each(|row| rows[row].1 = rows[130].1));
    for file in [in_metres(&frozen), in_degrees(&frozen)] {
        timed(&file).assert_three_laps(Some("19 rows from line 133"));
        assert_eq!(samples(&file, &LogOptions::new().strict(true)).unwrap_err().line(), Some(133));
        assert!(
            samples(&file, &LogOptions::new().raw(true))
                .unwrap()
                .iter()
                .all(|row| row.position[0].is_finite())
        );
    }
    for hold in [2, 7, 13] {
        let held = changed(10, |rows| (0..rows.len()).for_each(|row| rows[row].1 = rows[row - row % hold].1));
        timed(&in_metres(&held)).assert_three_laps(Some("catches up"));
    }
}

#[test]
fn an_exact_log_passes_unchanged() {
    // It waits, sets off at once, stops dead, is rescued to a standstill, creeps, and teleports.
    let progress = |time: f64| match time {
        ..5.0 => 0.0,
        ..15.0 => 30.0 * (time - 5.0),
        ..18.0 => 300.0,
        ..20.0 => 380.0,
        ..30.0 => 380.0 + ((time - 20.0) * 10.0).floor() / 100.0,
        ..35.0 => 381.0 + 4.0 * (time - 30.0) * (time - 30.0),
        _ => 800.0 + 40.0 * (time - 35.0),
    };
    let rows: Vec<Row> = fractions(2400).map(|t| (40.0 * t, on_ring(progress(40.0 * t), 1.0))).collect();
    let read = samples(&in_metres(&rows), &LogOptions::new().strict(true)).unwrap();
    assert_eq!(read.iter().map(|row| (row.time.unwrap(), row.position)).collect::<Vec<_>>(), rows);
    assert!(samples(&in_degrees(&rows), &LogOptions::new().strict(true)).is_ok());
}

#[test]
fn zeros_and_leaps_are_no_fixes() {
    for wrong in [0..3, 130..131, 170..176] {
        let is_wrong = |time: f64| wrong.contains(&((2.0 * time) as usize));
        let file = on_earth("time,lat,lon", &driven(2), |time, [north, east, _]| match is_wrong(time) {
            true => format!("{time},0,0"),
            false => format!("{time},{north},{east}"),
        });
        timed(&file).assert_three_laps(Some("no fix"));
        let far = changed(2, |rows| wrong.clone().for_each(|row| rows[row].1[0] -= 2000.0));
        timed(&in_degrees(&far)).assert_three_laps(Some("leaps"));
    }
    timed(&in_degrees(&changed(2, |rows| rows[101].1 = rows[108].1))).assert_three_laps(Some("leaps"));
    let late = changed(2, |rows| (0..3).for_each(|row| rows[row].1 = [0.0; 3]));
    timed(&in_metres(&late)).assert_three_laps(Some("no fix"));
}

#[test]
fn a_clock_rolls_over() {
    let forms: [fn(f64) -> String; 3] = [
        |time| clock(86_340.0 + time, ":"),
        |time| clock(3540.0 + time, ":")[3..].to_owned(),
        |time| ((604_740.0 + time) % 604_800.0).to_string(),
    ];
    for form in forms {
        let file = table("time,x,y", &driven(2), |time, [x, y, _]| format!("{},{x},{y}", form(time)));
        timed(&file).assert_three_laps(Some("starts again from zero, on line 122"));
    }
    let one_after_another = samples("time,car,x,y\n86399,a,0,0\n0,b,0,0", &LogOptions::new()).unwrap();
    assert_eq!(one_after_another[1].time, Some(0.0));
}

#[test]
fn a_few_rows_out_of_order_are_skipped_and_many_are_not() {
    for (row, error) in [(150, -0.504), (150, -70.0), (150, 1e6), (1, -0.6), (311, -0.6)] {
        let wobbly = changed(2, |rows| rows[row].0 += error);
        timed(&in_metres(&wobbly)).assert_three_laps(Some(&format!("out of order, on line {}", row + 2)));
    }
    let leap_second = changed(10, |rows| rows[1530..].iter_mut().for_each(|row| row.0 -= 1.0));
    timed(&in_metres(&leap_second)).assert_three_laps(Some("out of order"));
    let disorders: [fn(&mut Vec<Row>); 3] = [
        |rows| rows.reverse(),
        |rows| rows.rotate_left(100),
        |rows| rows.chunks_exact_mut(2).for_each(<[Row]>::reverse),
    ];
    for disorder in disorders {
        let rows = changed(2, disorder);
        let read = samples(&in_metres(&rows), &LogOptions::new()).unwrap();
        assert!(read.iter().zip(&rows).all(|(sample, row)| sample.time == Some(row.0)));
    }
}

#[test]
fn a_last_row_that_is_cut_short_is_left_out() {
    timed(&(in_metres(&driven(2)) + "156,18")).assert_three_laps(Some("middle of a row, on line 314"));
}

#[test]
fn rows_are_handed_on_before_the_log_ends() {
    /// The rows that are read before the first comes out, of a log whose second car falls silent at once.
    fn rows_ahead(silent_car: &str) -> usize {
        let rows = (0..200_000).map(|tick| format!("{:.4},a,{:06},0\n", f64::from(tick) / 1e4, tick));
        let file = format!("time,car,x,y\n{silent_car}{}", rows.collect::<String>());
        let mut rest = file.as_bytes();
        LogOptions::new().read("log", &mut rest, &straight(1000.0)).unwrap().next().unwrap().unwrap();
        200_000 - rest.iter().filter(|&&byte| byte == b'\n').count()
    }
    assert!(rows_ahead("") < 8000 && rows_ahead("0,b,5,0\n") < MAX_ROWS_AHEAD + 8000);
}

#[test]
fn a_receivers_heights_do_not_spoil_laps() {
    let drifting = changed(2, |rows| rows.iter_mut().for_each(|row| row.1[2] += row.0 / 20.0 - 2.5));
    let on_earth = timed(&in_degrees(&drifting));
    on_earth.assert_laps(&[50.0; 3], 2e-3);
    assert!(on_earth.result.race.laps(0).iter().all(|lap| lap.clean));
    assert_eq!(
        (on_earth.warnings(), on_earth.result.events.len()),
        (vec![LogWarningKind::HeightsIgnored], 3)
    );
    let lowered: Vec<Row> = drifting.iter().map(|&(time, point)| (time, raised(point, -100.0))).collect();
    assert_eq!(
        time_on(&ring(), &in_metres(&lowered), &LogOptions::new()).unwrap().warnings(),
        [LogWarningKind::Heights]
    );
}

/// Four straights 50 m apart, joined by hairpins and a long bend.
fn serpentine() -> Track {
    let arc = |[x, y]: [f64; 2], radius: f64, from: f64, turn: f64| {
        fractions(24)
            .map(move |t| on_circle(radius, (from + turn * t).to_radians()))
            .map(move |point| [x + point[0], y + point[1], 0.0])
    };
    let bends = [
        arc([300.0, 25.0], 25.0, -90.0, 180.0),
        arc([100.0, 75.0], 25.0, -90.0, -180.0),
        arc([300.0, 125.0], 25.0, -90.0, 180.0),
        arc([0.0, 75.0], 75.0, 90.0, 180.0),
    ];
    line([[100.0, 0.0, 0.0]].into_iter().chain(bends.into_iter().flatten()), 10.0)
        .closed(true)
        .build()
        .unwrap()
}

#[test]
fn an_error_larger_than_the_road_loses_no_lap() {
    let (track, mut corrected) = (serpentine(), 0);
    for seed in 0..12 {
        let random = &mut Random::new(seed, 0);
        let mut metres = || random.below(81) as f64 - 40.0;
        let errors: Vec<DVec3> = (0..23).map(|_| DVec3::new(metres(), metres(), 0.0)).collect();
        let row = |second: usize| {
            let error = lerp(errors[second / 15], errors[second / 15 + 1], (second % 15) as f64 / 15.0);
            let point = track.place(track.length() * second as f64 / 60.0 - 100.0, 0.0, 0.0);
            (second as f64, (DVec3::from(point) + error).into())
        };
        let timed =
            time_on(&track, &in_metres(&(0..312).map(row).collect::<Vec<_>>()), &LogOptions::new()).unwrap();
        timed.assert_laps(&[60.0; 5], 3.0);
        corrected += usize::from(timed.warnings() == [LogWarningKind::Wander]);
    }
    assert!(corrected >= 6, "{corrected}");
}

#[test]
fn a_car_that_cuts_across_the_infield_is_not_put_back_on_the_road() {
    let corners = [
        [50.0, 0.0, 0.0],
        [200.0, 0.0, 0.0],
        [200.0, 150.0, 0.0],
        [0.0, 150.0, 0.0],
        [-75.0, 75.0, 0.0],
        [0.0; 3],
    ];
    let path = glide(&corners.repeat(4));
    let rows: Vec<Row> =
        path.into_iter().zip(0..).map(|(point, tick)| (f64::from(tick) * TICK, point)).collect();
    let timed = time_on(&serpentine(), &in_metres(&rows), &LogOptions::new()).unwrap();
    assert!(!timed.warnings().contains(&LogWarningKind::Wander));
    assert!(timed.result.race.laps(0).iter().all(|lap| !lap.clean));
}

#[test]
fn a_car_starts_where_it_joins_the_road_and_not_beside_the_paddock() {
    let track = serpentine();
    let paddock = (0..30).map(|second| [150.0 - 4.0 * f64::from(second), 35.0 - f64::from(second), 0.0]);
    let laps = (0..130).map(|second| track.place(track.length() * f64::from(second) / 60.0 - 70.0, 0.0, 0.0));
    let rows: Vec<Row> =
        paddock.chain(laps).zip(0..).map(|(point, second)| (f64::from(second), point)).collect();
    time_on(&track, &in_metres(&rows), &LogOptions::new()).unwrap().assert_laps(&[60.0; 2], 1e-2);
}
