//! Real tracks and logs, from the folder that `TRACKSPACE_DATA` names. They run with `--include-ignored`.

use std::path::PathBuf;

use trackspace::drive::{Course, LinePlanner, Method, Vehicle};
use trackspace::formats::{LogReader, TrackReader, load_speed_table};
use trackspace::{Fix, Status, Track, Tracker, overlaps};
use trackspace_core::internal::RouteCells;

use crate::lines::assert_keeps_margin;
use crate::shapes::*;
use crate::walls::brute_force::check_track;
use crate::{bots, junctions};

const DRIVELINES: [(&str, usize); 5] = [
    ("black_forest", 7),
    ("cocoa_temple", 6),
    ("cornfield_crossing", 1),
    ("gran_paradiso_island", 4),
    ("xr591", 2),
];

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TRACKSPACE_DATA").expect("TRACKSPACE_DATA names the folder of the data"))
        .join(path)
}

fn files(folder: &str, ending: &str) -> Vec<String> {
    let names =
        data(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let paths: Vec<String> =
        names.filter(|name| name.ends_with(ending)).map(|name| format!("{folder}/{name}")).collect();
    assert!(!paths.is_empty());
    paths
}

fn load(path: &str) -> Track {
    TrackReader::new().width(8.0).read(data(path)).unwrap()
}

fn putnam() -> Track {
    TrackReader::new()
        .read_edges(data("putnam/putnam_inner_bound.csv"), data("putnam/putnam_outer_bound.csv"))
        .unwrap()
}

/// A log without heights, as one car's.
fn follow(track: &Track, log: &str) -> Vec<Fix> {
    let mut tracker = Tracker::new(track, 1);
    let mut fix = |[x, y, _]: Point| tracker.update(&[[x, y]], 0.04).unwrap().get(0).unwrap();
    LogReader::open(data(log), track).unwrap().map(|sample| fix(sample.unwrap().position)).collect()
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn racing_lines_advance_at_every_step_and_add_up_to_a_lap() {
    let tum =
        files("tum/racelines", ".csv").into_iter().map(|line| (line.replace("racelines", "tracks"), line));
    let small = files("f1tenth", "raceline.csv")
        .into_iter()
        .map(|line| (line.replace("raceline", "centerline"), line));
    for (track, line) in tum
        .chain(small)
        .chain([("assetto_corsa/monza.csv".into(), "assetto_corsa/monza-racing_line.csv".into())])
    {
        let track = load(&track);
        let fixes = follow(&track, &line);
        assert!(fixes[1..].iter().all(|fix| fix.step > 0.0 && !fix.relocated), "{line}");
        let closing = track.length() - (last(&fixes).progress - fixes[0].progress);
        assert!((-0.01..2.0 * last(&fixes).step).contains(&closing), "{line}: {closing}");
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn tracks_have_their_published_lengths_and_shapes() {
    let published = [
        ("tum/tracks/Monza.csv", 5790.202, 1e-7, true),
        ("tum_3d/mount_panorama_bounds_3d.csv", 6249.9, 1e-4, true),
        ("tum_3d/LVMS_2d_centerline_banking.csv", 2471.7, 1e-4, true),
        ("blender/road.obj", 5051.0, 1e-3, true),
        ("tour_de_france/trace_2022_11.geojson", 152_900.0, 0.002, false),
        ("tour_de_france/trace_2022_20.geojson", 40_800.0, 0.002, false),
    ];
    for (path, length, share, closed) in published {
        near(load(path).length(), length, length * share);
        assert_eq!(load(path).is_closed(), closed, "{path}");
    }
    for path in files("geojson", ".geojson") {
        let file: serde_json::Value = serde_json::from_slice(&std::fs::read(data(&path)).unwrap()).unwrap();
        let official = file["features"][0]["properties"]["length"].as_f64().unwrap();
        near(load(&path).length(), official, 0.005 * official);
    }
    assert_eq!(overlaps(&load("tum/tracks/Suzuka.csv")).len(), 1);
    assert_eq!(
        overlaps(&load("supertuxkart/xr591")).iter().filter(|overlap| overlap.clearance > 2.0).count(),
        5
    );
    assert!(load("tum_3d/LVMS_2d_centerline_banking.csv").gates(0).all(|gate| gate.left[2] < gate.right[2]));
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn every_track_can_be_driven() {
    let folders =
        [("tum/tracks", ".csv"), ("tum_3d", ".csv"), ("f1tenth", "centerline.csv"), ("geojson", ".geojson")];
    let more = [("blender", ".obj"), ("assetto_corsa", "monza.csv"), ("tour_de_france", ".geojson")];
    let paths = folders.into_iter().chain(more).flat_map(|(folder, ending)| files(folder, ending));
    for path in paths.chain(DRIVELINES.map(|(name, _)| format!("supertuxkart/{name}"))) {
        println!("{path}");
        let track = load(&path);
        assert_eq!(track.is_closed(), !path.starts_with("tour"), "{path}");
        assert_drivable(&track, track.ranges().width[1] / 40.0);
    }
    assert_drivable(&putnam(), 0.2);
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn occupancy_maps_match_their_centrelines_and_walls() {
    for path in files("f1tenth", "_map.yaml") {
        let (track, centreline) = (load(&path), load(&path.replace("map.yaml", "centerline.csv")));
        near(track.length(), centreline.length(), 0.02 * centreline.length());
        assert_drivable(&track, 0.05);
        let yaml = std::fs::read_to_string(data(&path)).unwrap();
        let numbers: Vec<f64> =
            yaml.split([' ', '\n', '[', ',']).filter_map(|word| word.trim().parse().ok()).collect();
        let (cell, origin) = (numbers[0], [numbers[1], numbers[2]]);
        let file = std::io::Cursor::new(std::fs::read(data(&path.replace("yaml", "png"))).unwrap());
        let mut picture = png::Decoder::new(file).read_info().unwrap();
        let mut greys = vec![0; picture.output_buffer_size().unwrap()];
        let side = picture.next_frame(&mut greys).unwrap().width as usize;
        let middle = |index: usize| [(index % side) as f64 + 0.5, (side - index / side) as f64 - 0.5];
        let walls = rstar::RTree::bulk_load(
            (0..greys.len()).filter(|&index| greys[index] < 128).map(middle).collect(),
        );
        for [x, y, _] in
            fractions(20_000).flat_map(|t| [-1.0, 1.0].map(|v| track.place(t * track.length(), v, 0.0)))
        {
            let place = [(x - origin[0]) / cell, (y - origin[1]) / cell];
            assert!(walls.locate_within_distance(place, 4.0).next().is_some(), "{path} {x} {y}");
        }
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn progress_is_smooth_through_every_real_fork_and_join() {
    let tracks = DRIVELINES.iter().flat_map(|(name, _)| {
        [false, true]
            .map(|reverse| TrackReader::new().reverse(reverse).read(data(&format!("supertuxkart/{name}"))))
    });
    for track in tracks.map(Result::unwrap) {
        for (number, route) in track.routes().iter().enumerate().skip(1) {
            let [from, to] = route.s_range();
            for share in [0.15, 0.3, 0.5, 0.7, 0.85] {
                let at = |s: f64| {
                    let section = track.section_on(number, s).unwrap();
                    [0, 1, 2].map(|axis| {
                        section.left_edge[axis] * (1.0 - share)
                            + section.right_edge[axis] * share
                            + 0.3 * section.up[axis]
                    })
                };
                // The car changes its line over some metres before the fork and after the join, without cutting a bend.
                let inside = fractions(400).map(|t| from + 1e-3 + t * (to - from - 2e-3));
                let corners: Vec<Point> = [from - 12.0, from - 10.0, from - 7.0, from - 5.0]
                    .into_iter()
                    .chain(inside)
                    .chain([to + 10.0, to + 12.0])
                    .map(at)
                    .collect();
                junctions::assert_smooth(&drive(&track, junctions::through(&corners)), 1.5);
            }
        }
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn the_putnam_log_is_two_and_a_half_laps() {
    let track = putnam();
    let fixes = follow(&track, "putnam/Putnam_park2023_run4_2.csv");
    near((last(&fixes).progress - fixes[0].progress) / track.length(), 2.57, 0.01);
    assert_eq!((relocations(&fixes), track.is_closed(), track.warnings()), (0, true, &[][..]));
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn lines_beat_the_published_ones() {
    let (mut energies, mut times) = (Vec::new(), Vec::new());
    for path in files("tum/tracks", ".csv") {
        let track = load(&path);
        let planner = LinePlanner::new(&track).margin(0.75);
        let log = LogReader::open(data(&path.replace("tracks", "racelines")), &track).unwrap();
        let published =
            planner.profile(&log.map(|sample| sample.unwrap().position).collect::<Vec<_>>()).unwrap();
        let [hinge, curvature, time] =
            [Method::Hinge, Method::Curvature, Method::Time].map(|method| planner.plan(method).unwrap());
        [&hinge, &curvature, &time].into_iter().for_each(|line| assert_keeps_margin(&track, line, 0.75));
        assert!((1.0..=1.05).contains(&(hinge.bending_energy() / curvature.bending_energy())), "{path}");
        energies.push(curvature.bending_energy() / published.bending_energy());
        times.push(time.lap_time() / published.lap_time());
        for (_, seconds) in
            [("Monza", 118.339), ("Spa", 156.698)].into_iter().filter(|(name, _)| path.contains(name))
        {
            near(published.lap_time(), seconds, 0.02 * seconds);
        }
    }
    for (mut ratios, median, worst) in [(energies, 1.0, 1.015), (times, 0.995, 1.0)] {
        ratios.sort_by(f64::total_cmp);
        assert!(ratios[ratios.len() / 2] <= median && ratios[ratios.len() - 1] <= worst, "{ratios:?}");
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn lines_on_real_roads_in_three_dimensions() {
    let mut vehicle = Vehicle::default();
    vehicle.grip_by_speed = load_speed_table(data("tum/ggv.csv")).unwrap();
    vehicle.accel_by_speed = load_speed_table(data("tum/ax_max_machines.csv")).unwrap();
    for path in [
        "tum_3d/mount_panorama_bounds_3d.csv",
        "tum_3d/LVMS_2d_centerline_banking.csv",
        "supertuxkart/cocoa_temple",
    ] {
        let track = load(path);
        for route in 0..track.routes().len() {
            let planner = LinePlanner::new(&track).margin(0.5).vehicle(vehicle.clone()).route(route);
            let line = planner.plan(Method::Time).unwrap();
            assert!(line.lap_time() < 0.99 * planner.centreline().unwrap().lap_time(), "{path} {route}");
            assert!(line.length() / line.lap_time() > 15.0, "{path} {route}");
            if route == 0 {
                assert_keeps_margin(&track, &line, 0.5);
            }
        }
    }
}

/// The centre points from the start line through a whole route, and on to the line again.
fn lap_through(track: &Track, route: usize) -> Vec<Point> {
    let mut legs = vec![(route, track.routes()[route].s_range())];
    while let Some(fork) = track.routes()[legs[0].0].fork() {
        legs.insert(0, (fork.route, [track.routes()[fork.route].s_range()[0], fork.s]));
    }
    while let Some(join) = track.routes()[legs[legs.len() - 1].0].join() {
        legs.push((join.route, [join.s, track.routes()[join.route].s_range()[1]]));
    }
    let points = |(route, [from, to]): (usize, [f64; 2])| {
        fractions((4.0 * (to - from)) as usize + 1)
            .map(move |t| track.section_on(route, from + (to - from) * t).unwrap().at_v(0.0, 0.3))
    };
    legs.into_iter().flat_map(points).collect()
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn every_branch_of_a_driveline_completes_one_lap() {
    for (name, routes) in DRIVELINES {
        let track = load(&format!("supertuxkart/{name}"));
        assert_eq!(track.routes().len(), routes);
        for route in 1..routes {
            let fixes = drive(&track, lap_through(&track, route));
            assert!(
                fixes.iter().all(|fix| fix.status == Status::On && (-0.1..2.0).contains(&fix.step)),
                "{name} {route}"
            );
            near(last(&fixes).progress - fixes[0].progress, track.length(), 1e-3);
            assert!(fixes.iter().any(|fix| fix.route == route) && relocations(&fixes) == 0, "{name} {route}");
        }
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn bots_race_every_tum_circuit() {
    let mut shares = Vec::new();
    for path in files("tum/tracks", ".csv") {
        let course = Course::new(&load(&path), &Vehicle::default()).unwrap();
        let alone = bots::finish(bots::simulate(&course, 1, |options| options.rules.laps = Some(2)));
        let ratio = alone.race().laps(0)[1].seconds / course.ideal_lap_time();
        assert!((1.0..1.05).contains(&ratio) && alone.totals().off_track_ticks == 0, "{path}: {ratio}");

        let field = bots::finish(bots::simulate(&course, 20, |options| options.rules.laps = Some(3)));
        assert!(
            bots::off_track_share(&field) < 0.01 && field.totals().respawns == 0,
            "{path}: {:?}",
            field.totals()
        );
        shares.push(bots::share_passed(&field));
    }
    assert!(
        shares.iter().all(|&share| share > 0.5) && shares.iter().sum::<f64>() > 0.8 * shares.len() as f64,
        "{shares:?}"
    );
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn bots_drive_the_f1tenth_circuits_with_both_models() {
    let single_track = Vehicle::preset("f1tenth").unwrap();
    let mut point = Vehicle::default();
    (point.grip, point.accel, point.top_speed, point.boost, point.grip_mode) = (10.29, 9.51, 20.0, 0.0, 0.0);
    (point.length, point.width) = (0.58, 0.31);
    for path in files("f1tenth", "_centerline.csv") {
        for (vehicle, most) in [(&point, 1.05), (&single_track, 1.1)] {
            let course = Course::new(&load(&path), vehicle).unwrap();
            let alone = bots::finish(bots::simulate(&course, 1, |options| options.rules.laps = Some(2)));
            let ratio = alone.race().laps(0)[1].seconds / course.ideal_lap_time();
            assert!((1.0..most).contains(&ratio) && alone.totals().off_track_ticks == 0, "{path}: {ratio}");
        }
        let course = Course::new(&load(&path), &point).unwrap();
        let four =
            bots::simulate(&course, 4, |options| (options.rules.laps, options.walls) = (Some(3), true));
        assert_eq!(bots::finish(four).totals().wall_hits, 0, "{path}");
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn bots_finish_the_mountain_and_the_drivelines() {
    let drivelines = DRIVELINES.map(|(name, _)| format!("supertuxkart/{name}"));
    let mut on_branches = 0;
    for path in drivelines.into_iter().chain(["tum_3d/mount_panorama_bounds_3d.csv".into()]) {
        let course = Course::new(&load(&path), &Vehicle::default()).unwrap();
        for cars in [1, 12] {
            let mut simulation = bots::simulate(&course, cars, |options| options.rules.laps = Some(2));
            bots::finish_watching(&mut simulation, |now| {
                on_branches += usize::from(now.race().tracker().fixes().route()[0] > 0)
            });
            assert!(
                bots::off_track_share(&simulation) < 0.02 && simulation.totals().respawns < cars as u64,
                "{path}"
            );
        }
    }
    assert!(on_branches > 500);
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn scans_agree_with_brute_force_on_real_circuits() {
    for path in files("f1tenth", "centerline.csv") {
        check_track(&load(&path), 600, &[(1080, 4.7, 30.0)]);
    }
    for path in files("tum/tracks", ".csv").into_iter().chain(["geojson/jp-1962.geojson".into()]) {
        check_track(&load(&path), 500, &[(19, 3.0, 200.0), (360, 6.0, 100.0)]);
    }
}

#[test]
#[ignore = "needs TRACKSPACE_DATA"]
fn a_real_outing_gives_the_surveyed_circuit() {
    let outing = TrackReader::new().from_laps(true).read(data("putnam/Putnam_park2023_run4_2.csv")).unwrap();
    let surveyed = putnam();
    near(outing.length() / surveyed.length(), 1.0, 0.01);
    let centres: Vec<[f64; 2]> =
        outing.gates(0).filter_map(|gate| gate.centre).map(|[x, y, _]| [x, y]).collect();
    assert!(trackspace::Locator::new(&surveyed).locate(&centres).iter().all(|fix| fix.status == Status::On));
}
