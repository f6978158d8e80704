//! Recordings that serve as tracks.

use trackspace::formats::TrackReader;
use trackspace_core::internal::Random;

use super::*;

/// The track, and its notes as one text.
fn read(reader: TrackReader, file: &str) -> Result<(Track, String), FormatError> {
    let mut reader = reader;
    reader.read_bytes("file", file.as_bytes()).map(|track| (track, reader.notes().join("\n")))
}

fn wide() -> TrackReader {
    TrackReader::new().width(10.0)
}

fn from_laps() -> TrackReader {
    TrackReader::new().from_laps(true)
}

#[track_caller]
fn assert_ring((track, notes): &(Track, String), tolerance: f64, note: &str) {
    assert!(track.is_closed() && notes.contains(note), "{notes}");
    near(track.length(), 1000.0, tolerance);
}

/// A receiver that stands at a place for 10 s, up to time 0.
fn parked(mut place: Point, step: f64) -> Vec<Row> {
    let random = &mut Random::new(7, 0);
    let wander = |tick: i32| {
        let before = place;
        place = [1.0, 1.0, 3.0].map(|scale| scale * step * (random.below(201) as f64 / 100.0 - 1.0));
        place = [0, 1, 2].map(|axis| before[axis] + place[axis]);
        (-0.1 * f64::from(tick), before)
    };
    let mut rows: Vec<Row> = (1..=100).map(wander).collect();
    rows.reverse();
    rows
}

/// From the paddock, through some laps of which the second has the pit lane, and back.
pub fn outing(laps: u32, hertz: u32) -> Vec<Row> {
    let end = 1000.0 * f64::from(laps) + 500.0;
    let row = |tick: u32| {
        let s = 20.0 * f64::from(tick) / f64::from(hertz);
        let paddock = 80.0 * (1.0 - s.min(end - s) / 150.0).max(0.0);
        let pits = 20.0 * (2.0 - (s - 1600.0).abs() / 50.0).clamp(0.0, 1.0);
        let line = 2.0 * (std::f64::consts::TAU * s / f64::from(1000 * laps)).sin();
        (s / 20.0, raised(on_ring(s, paddock + pits + line), 100.0 + s / 400.0))
    };
    let driven: Vec<Row> = (0..(end / 20.0) as u32 * hertz).map(row).collect();
    [parked(driven[0].1, 0.2), driven].concat()
}

#[test]
fn the_circuit_of_an_outing_has_no_paddock_or_pits() {
    for (laps, hertz) in [(3, 1), (3, 25), (8, 5)] {
        let rows = outing(laps, hertz);
        for file in [in_metres(&rows), in_degrees(&rows)] {
            let found = read(from_laps(), &file).unwrap();
            assert_ring(&found, 3.0, &format!("mean of {laps} laps"));
            let (track, ranges) = (&found.0, found.0.ranges());
            assert!(ranges.radius[0] > 50.0 && ranges.height[1] - ranges.height[0] < 1.0, "{ranges:?}");
            near(ranges.width[0], 12.0, 1e-6);
            time_on(track, &file, &LogOptions::new()).unwrap().assert_laps(&vec![50.0; laps as usize], 0.02);
            assert!(read(wide(), &file).unwrap().1.contains("--from-laps"));
        }
    }
    assert_ring(&read(from_laps(), &in_metres(&driven(2)[..100])).unwrap(), 1.0, "");
    assert!(read(from_laps(), &in_metres(&driven(2)[..70])).unwrap_err().cause().contains("no lap"));
}

#[test]
fn a_circuit_that_crosses_itself_is_found_at_any_scale() {
    let length = eight(1.0).length();
    for scale in [0.02, 1.0, 20.0] {
        let row = |t: f64| {
            (100.0 * t, on_eight(3.4 * length * t % length, (40.0 * t).sin()).map(|metres| scale * metres))
        };
        let file = in_metres(&fractions(3000).map(row).collect::<Vec<_>>());
        near(read(from_laps().width(10.0 * scale), &file).unwrap().0.length() / scale, length, 0.01 * length);
    }
}

#[test]
fn the_loggers_own_start_line_is_used() {
    let rows = outing(3, 5);
    let minutes = |s: f64, offset: f64| {
        let [north, east, _] = to_earth(on_ring(s, offset));
        format!("{:+.6} {:+.6}", -60.0 * east, 60.0 * north)
    };
    let across = format!("Start {} {} Start / Finish", minutes(300.0, -8.0), minutes(300.0, 8.0));
    let along = format!("Start {} {} Start / Finish", minutes(300.0, 0.0), minutes(270.0, 0.0));
    let counted = on_earth("time,Lap #,lat,lon", &rows, |time, [north, east, _]| {
        format!("{time},{},{north},{east}", ((time + 34.9) / 50.0).floor())
    });
    for (file, tolerance) in [(vbo(&rows, &across), 0.1), (vbo(&rows, &along), 0.1), (counted, 2.5)] {
        let (track, notes) = read(from_laps(), &file).unwrap();
        let start = track.geo_origin().unwrap().projection(Axes::ZUp).to_earth(track.section(0.0).centre);
        let [x, y, _] = origin().projection(Axes::ZUp).to_world(start);
        near(locate(&ring(), [x, y, 0.0]).s, 300.0, tolerance);
        assert!(notes.contains("own start line"));
    }
}

#[test]
fn a_parked_receiver_adds_nothing() {
    let lap = &driven(10)[20..520];
    for step in [0.02, 0.3] {
        let rows = [parked(lap[0].1, step), lap.to_vec()].concat();
        let untimed = table("x,y,z", &rows, |_, [x, y, z]| format!("{x},{y},{z}"));
        for file in [in_degrees(&rows), untimed] {
            assert_ring(&read(wide(), &file).unwrap(), 1.0, "stood still");
            assert!(read(wide().strict(true), &file).is_err());
        }
    }
}

#[test]
fn a_lap_that_ends_beside_or_below_its_start_is_closed() {
    let lap = |aside: f64, lower: f64| {
        let point = |t: f64| (t, raised(on_ring(997.5 * t, aside * (10.0 * t - 9.0).max(0.0)), -lower * t));
        in_metres(&fractions(800).map(point).collect::<Vec<_>>())
    };
    for file in [lap(2.6, 0.0), lap(0.0, 4.0), lap(-5.0, -3.0)] {
        assert_ring(&read(wide(), &file).unwrap(), 1.0, "bent to meet");
        assert!(!read(wide().closed(false), &file).unwrap().0.is_closed());
    }
    assert!(!read(wide(), &lap(0.0, 12.0)).unwrap().0.is_closed());
}

#[test]
fn a_noisy_line_is_as_quick_as_the_line_that_was_driven() {
    let (track, random) = (eight(1.0), &mut Random::new(3, 0));
    let planner = trackspace::drive::LinePlanner::new(&track);
    for (count, noise) in [(1000, 0.03), (4000, 0.01), (300, 0.2)] {
        let exact: Vec<Point> =
            fractions(count).take(count).map(|t| on_eight(t * track.length(), 0.0)).collect();
        let mut error = || noise * (random.below(2001) as f64 / 1000.0 - 1.0);
        let noisy: Vec<Point> = exact.iter().map(|&[x, y, z]| [x + error(), y + error(), z]).collect();
        let [exact, noisy] = [exact, noisy].map(|points| planner.profile(&points).unwrap());
        assert!(exact.smoothing().is_none() && noisy.smoothing().is_some());
        near(noisy.lap_time() / exact.lap_time(), 1.0, 0.02);
    }
}

#[test]
fn wrong_fixes_do_not_move_the_origin() {
    let lap = in_degrees(&driven(2)[4..104]);
    for (wrong, note) in [("0,0", "no fix"), ("-33.5,151", "")] {
        assert_ring(
            &read(wide(), &lap.replace("\n20,", &format!("\n19.7,{wrong},100\n20,"))).unwrap(),
            0.3,
            note,
        );
    }
}

#[test]
fn accelerations_are_not_taken_for_positions() {
    let lap = &driven(2)[4..104];
    let forces = on_earth("Latitude,Longitude,X,Y,Z", lap, |time, [north, east, _]| {
        format!("{north},{east},{},{},{}", time.sin(), time.cos(), 1.0 + time.sin())
    });
    let found = read(wide(), &forces).unwrap();
    assert_ring(&found, 0.3, "latitudes");
    assert_eq!(found.0.ranges().height, [0.0; 2]);
    let simulated =
        table("x,y,lat,long", lap, |time, [x, y, _]| format!("{x},{y},{},{}", time.sin(), time.cos()));
    assert_ring(&read(wide(), &simulated).unwrap(), 0.3, "");
}

#[test]
fn degrees_without_a_header_are_not_taken_for_metres() {
    let file = on_earth("", &driven(2)[4..104], |_, [north, east, _]| format!("{north},{east},0.2"));
    assert!(read(wide(), &file).unwrap_err().cause().contains("look like degrees"));
    let named =
        ["lat=1", "lon=2"].iter().fold(wide(), |reader, choice| reader.column(choice.parse().unwrap()));
    assert_ring(&read(named, &file).unwrap(), 0.3, "");
}
