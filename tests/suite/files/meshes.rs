//! Roads from level editors: their barriers, kerbs and thickness, and the scenery round them.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use trackspace::formats::TrackReader;
use trackspace::{Axes, Generator, Status, Track, TrackKind};

use super::{assert_refused, read_with};
use crate::shapes::*;

/// The length of 48 chords of a circle of radius 200.
const RING: f64 = 1255.7402;

/// Each point is an offset to the right and a height.
type Profile<'a> = &'a [[f64; 2]];

const FLAT: Profile<'_> = &[[-5.0, 0.0], [5.0, 0.0]];
pub const WALLS: Profile<'_> = &[[-5.0, 2.0], [-5.0, 0.0], [5.0, 0.0], [5.0, 2.0]];
const SLAB: Profile<'_> = &[[-5.0, 0.0], [5.0, 0.0], [5.0, -0.5], [-5.0, -0.5], [-5.0, 0.0]];

/// With y up, a share of the way round the ring.
fn on_road(t: f64, [offset, height]: [f64; 2]) -> Point {
    let [x, y, _] = on_circle(200.0 + offset, TAU * t);
    [x, height, -y]
}

/// The quads between rows of points. Each has its own vertices, as after flat shading.
fn quads(rows: &[Vec<Point>], triangles: bool) -> String {
    let mut text = String::new();
    for (pair, column) in
        rows.windows(2).flat_map(|pair| (1..pair[0].len()).map(move |column| (pair, column)))
    {
        for [x, y, z] in [pair[0][column - 1], pair[0][column], pair[1][column], pair[1][column - 1]] {
            writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap();
        }
        text += if triangles { "f -4 -3 -2\nf -4 -2 -1\n" } else { "f -4 -3 -2 -1\n" };
    }
    text
}

fn rows(profile: Profile<'_>, gates: std::ops::RangeInclusive<usize>) -> Vec<Vec<Point>> {
    gates.map(|gate| profile.iter().map(|&point| on_road(gate as f64 / 48.0, point)).collect()).collect()
}

pub fn swept(profile: Profile<'_>) -> String {
    quads(&rows(profile, 0..=48), false)
}

fn ground(cells: usize) -> String {
    let row = |z: f64| fractions(cells).map(|x| [600.0 * x - 300.0, -0.1, 600.0 * z - 300.0]).collect();
    quads(&fractions(cells).map(row).collect::<Vec<_>>(), false)
}

fn load(file: &str) -> (Track, String) {
    read_with(TrackReader::new().width(10.0), file)
}

/// The road is 10 m wide at height 0, and runs anticlockwise for a share of the ring.
#[track_caller]
fn assert_floor(track: &Track, share: f64) {
    let ranges = track.ranges();
    near(track.length(), share * RING, 1e-3);
    near_point(
        [ranges.width[0], ranges.width[1], ranges.height[0].abs() + ranges.height[1].abs()],
        [10.0, 10.0, 0.0],
        1e-4,
    );
    let fix = locate(track, on_road(0.125, [2.0, 0.3]));
    assert_eq!((fix.status, track.is_closed(), track.warnings()), (Status::On, share == 1.0, &[][..]));
    near_point([fix.s, fix.offset, fix.height], [RING / 8.0, 2.0, 0.3], 1e-3);
}

#[test]
fn the_floor_is_found_in_every_profile() {
    let mirrored = |half: Profile<'_>| {
        half.iter().rev().map(|&[x, y]| [-x, y]).chain(half.iter().copied()).collect::<Vec<_>>()
    };
    let solid = |half: Profile<'_>| [mirrored(half), mirrored(half)[..1].to_vec()].concat();
    let reversed = |profile: Vec<[f64; 2]>| profile.into_iter().rev().collect();
    let channel = solid(&[[5.0, 0.0], [5.0, 1.0], [5.5, 1.0], [5.5, -1.0]]);
    let profiles = [
        ("walls", WALLS.to_vec()),
        ("one wall", WALLS[1..].to_vec()),
        ("walls higher than the road is wide", mirrored(&[[5.0, 0.0], [5.0, 15.0]])),
        ("sloping barriers", mirrored(&[[5.0, 0.0], [5.2, 0.3], [5.3, 1.0], [5.5, 1.0], [5.8, 0.0]])),
        ("low kerbs", mirrored(&[[5.0, 0.0], [6.0, 0.12]])),
        ("kerbs and walls", mirrored(&[[5.0, 0.0], [6.0, 0.12], [6.0, 2.0]])),
        ("pavements", mirrored(&[[5.0, 0.0], [5.0, 0.15], [8.0, 0.15]])),
        ("wide verges", mirrored(&[[5.0, 0.0], [5.0, 0.15], [20.0, 0.15]])),
        ("slab", SLAB.to_vec()),
        ("slab inside out", reversed(SLAB.to_vec())),
        ("bevelled slab", solid(&[[5.0, 0.0], [5.2, -0.2], [5.2, -0.8], [5.0, -1.0]])),
        ("embankment", solid(&[[5.0, 0.0], [12.0, -4.0]])),
        ("channel inside out", reversed(channel.clone())),
        ("channel", channel),
        ("tunnel", solid(&[[5.0, 0.0], [5.0, 6.0]])),
    ];
    for (name, profile) in profiles {
        for (last, triangles) in [(48, false), (48, true), (24, false), (24, true)] {
            println!("{name}, {last} segments, triangles: {triangles}");
            let file = quads(&rows(&profile, 0..=last), triangles);
            let (track, notes) = read_with(TrackReader::new().strict(true), file);
            assert_floor(&track, last as f64 / 48.0);
            assert!(notes.contains("left out"));
        }
    }
}

#[test]
fn barriers_along_part_of_the_road() {
    let wall = |offset: f64, gates| quads(&rows(&[[offset, 0.0], [offset, 1.5]], gates), true);
    assert_floor(&load(&(swept(FLAT) + &wall(5.0, 3..=20) + &wall(-5.0, 15..=40))).0, 1.0);
}

#[test]
fn a_walled_road_may_loop_and_bank() {
    let coaster = Generator::new(TrackKind::Coaster).length(3000.0).axes(Axes::YUp).build().unwrap();
    let walls = vec![[-1.0, 1.5], [-1.0, 0.0], [1.0, 0.0], [1.0, 1.5]];
    let slab = vec![[-1.0, 0.0], [1.0, 0.0], [1.0, -0.5], [-1.0, -0.5], [-1.0, 0.0]];
    for profile in [walls, slab] {
        let row = |t: f64| profile.iter().map(|&[v, height]| coaster.place(t * 3000.0, v, height)).collect();
        let track = load(&quads(&fractions(1500).map(row).collect::<Vec<_>>(), true)).0;
        fractions(99).for_each(|t| {
            near_point(track.place(t * 2990.0, 0.5, 1.0), coaster.place(t * 2990.0, 0.5, 1.0), 0.02)
        });
    }
}

#[test]
fn the_road_is_chosen_among_objects() {
    let others = [
        ground(10),
        quads(&rows(&[[7.0, 0.0], [7.0, 0.5], [7.0, 1.0]], 0..=48), false),
        swept(&[[5.2, 0.0], [5.6, 0.05], [6.2, 0.05]]),
        swept(&[[7.0, 0.0], [7.0, 1.0], [7.6, 1.0], [7.6, 0.0]]),
        swept(&[[-5.0, -0.5], [5.0, -0.5]]),
    ];
    for other in others.iter().chain([&others.concat()]) {
        for file in [format!("o A\n{other}o B\n{}", swept(FLAT)), swept(FLAT) + other] {
            assert_floor(&load(&file).0, 1.0);
        }
    }
    // Only its name tells a verge from the road that it lies level with.
    let verge = swept(&[[5.0, 0.0], [30.0, 0.0]]);
    for file in [
        format!("o Track\nusemtl Asphalt\n{}usemtl grass.001\n{verge}", swept(FLAT)),
        format!("g one\n{}g TrackGrass\n{verge}", swept(FLAT)),
    ] {
        let (track, notes) = load(&file);
        assert_floor(&track, 1.0);
        assert!(notes.contains("48 of 96 faces") && notes.contains("--object"), "{notes}");
    }
    let file = format!("o Road\n{}o Gravel\n{verge}", swept(FLAT));
    near(read_with(TrackReader::new().object("gravel"), &file).0.ranges().width[0], 25.0, 1e-4);
    let error = TrackReader::new().object("Cube").read_bytes("file", file.as_bytes()).unwrap_err();
    assert!(error.cause().contains("it has \"Road\", \"Gravel\""), "{error}");
    // Lanes and the line between them are one road.
    let lanes = [("road", [-5.0, -0.1]), ("paint", [-0.1, 0.1]), ("road", [0.1, 5.0])]
        .map(|(name, sides)| format!("usemtl {name}\n{}", swept(&sides.map(|offset| [offset, 0.0]))));
    assert_floor(&load(&lanes.concat()).0, 1.0);
}

#[test]
fn a_curve_is_chosen_over_a_plane_or_a_cube() {
    let mut curve = String::from("o Curve\n");
    rows(&[[0.0, 0.0]], 0..=48)
        .concat()
        .iter()
        .for_each(|[x, y, z]| writeln!(curve, "v {x} {y} {z}").unwrap());
    (1..=48).rev().for_each(|back| writeln!(curve, "l -{} -{back}", back + 1).unwrap());
    let cube = "v 0 0 0\nv 0 0 1\nv 0 1 0\nv 0 1 1\nv 1 0 0\nv 1 0 1\nv 1 1 0\nv 1 1 1\n\
                f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
    for other in [ground(1), cube.into()] {
        let (track, notes) = load(&format!("o Other\n{other}{curve}"));
        assert_floor(&track, 1.0);
        assert!(notes.contains("the curve is used"));
    }
    assert_refused(cube, None, "not a ribbon");
}

#[test]
fn sections_of_a_kit_are_joined() {
    let section = |index: usize| {
        let mut rows = rows(WALLS, 4 * index..=4 * index + 4);
        rows[4].iter_mut().for_each(|point| point[1] += 0.02);
        format!("o piece.{index}\n{}", quads(&rows, true))
    };
    let (track, notes) = load(&[0, 7, 3, 9, 1, 11, 5, 2, 10, 4, 8, 6].map(section).concat());
    near(track.length(), RING, 0.01);
    assert!(track.is_closed() && notes.contains("12 sections"), "{notes}");
}

#[test]
fn a_road_with_a_fault_is_not_replaced_by_its_kerb() {
    let lanes = swept(&[[-5.0, 0.0], [-2.0, 0.0]]) + &swept(&[[2.0, 0.0], [5.0, 0.0]]);
    let link = |gate: usize| quads(&rows(&[[-2.0, 0.0], [2.0, 0.0]], gate..=gate + 1), false);
    assert_refused(
        lanes.clone() + &link(0) + &link(24) + &swept(&[[6.0, 0.0], [6.5, 0.0]]),
        None,
        "4 borders",
    );
    let (track, notes) = load(&(lanes + &(1..48).map(link).collect::<String>()));
    assert_floor(&track, 1.0);
    assert!(notes.contains("holes"), "{notes}");
}

#[test]
fn a_curved_cross_section_is_measured() {
    let arc = |turn: f64, count: usize| {
        fractions(count)
            .map(|t| [-10.0 * (turn * t).cos(), 10.0 - 10.0 * (turn * t).sin()])
            .collect::<Vec<_>>()
    };
    let camber = vec![[-5.0, 0.0], [0.0, 0.15], [5.0, 0.0]];
    for (profile, expected) in
        [(arc(PI, 8), "10.00 m below"), (arc(TAU, 16), "10.00 m"), (camber, "0.15 m above")]
    {
        let notes = load(&swept(&profile)).1;
        assert!(notes.contains("cross-section is curved") && notes.contains(expected), "{notes}");
        let error =
            TrackReader::new().strict(true).read_bytes("file", swept(&profile).as_bytes()).unwrap_err();
        assert!(error.cause().contains(expected), "{error}");
    }
    let mut bumpy = rows(&[[-5.0, 0.0], [0.0, 0.0], [5.0, 0.0]], 0..=48);
    bumpy[12][1][1] = 0.4;
    let notes = read_with(TrackReader::new().scale(2.0), quads(&bumpy, true)).1;
    assert!(notes.contains("0.80 m above the track, at s = 628"), "{notes}");
}

#[test]
fn a_fill_between_two_curves_keeps_its_width() {
    let (mut text, count) = (String::new(), 96);
    let angle = |side: usize, index: usize| {
        let even = TAU * index as f64 / count as f64;
        even + 0.12 * side as f64 * (2.0 * even).sin()
    };
    for (side, index) in (0..2).flat_map(|side| (0..count).map(move |index| (side, index))) {
        let [x, y, _] = on_circle([44.0, 56.0][side], angle(side, index));
        writeln!(text, "v {x} 0 {}", -y).unwrap();
    }
    let mut at = [0, 0];
    while at != [count; 2] {
        let side =
            usize::from(at[0] == count || (at[1] < count && angle(1, at[1] + 1) < angle(0, at[0] + 1)));
        let vertex = |side: usize, index: usize| side * count + index % count + 1;
        writeln!(text, "f {} {} {}", vertex(0, at[0]), vertex(1, at[1]), vertex(side, at[side] + 1)).unwrap();
        at[side] += 1;
    }
    load(&text).0.ranges().width.iter().for_each(|&width| near(width, 12.0, 0.05));
}

#[test]
fn a_road_that_stands_on_edge_names_the_axes() {
    for profile in [FLAT, WALLS, SLAB] {
        let turned = |row: Vec<Point>| row.into_iter().map(|[x, y, z]| [x, -z, y]).collect();
        let file = quads(&rows(profile, 0..=48).into_iter().map(turned).collect::<Vec<_>>(), false);
        assert!(load(&file).1.contains("--axes z-up"));
        let (track, notes) = read_with(TrackReader::new().axes(Axes::ZUp), &file);
        near(track.length(), RING, 1e-3);
        assert!(!notes.contains("--axes"));
    }
}
