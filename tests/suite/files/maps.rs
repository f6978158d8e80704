//! ROS occupancy maps.

use std::f64::consts::{PI, TAU};

use trackspace::Track;
use trackspace::formats::{FormatError, TrackReader};
use trackspace_core::internal::Random;

use super::assert_refused;
use crate::shapes::*;

const CELL: f64 = 0.05;
const SIZE: [usize; 2] = [360, 220];
const ORIGIN: [f64; 2] = [-9.0, -2.5];
pub const YAML: &str =
    "image: map.pgm\nresolution: 0.05\norigin: [-9.0, -2.5, 0.0]\nnegate: 0\nfree_thresh: 0.25\n";
const LENGTH: f64 = 16.0 + TAU * 3.0;
const FREE: u8 = 254;
const UNKNOWN: u8 = 205;

/// Metres outward from the centreline of a stadium, whose bottom straight runs from -4 to 4 along y = 0.
fn outward(x: f64, y: f64) -> f64 {
    distance([x, y, 0.0], [x.clamp(-4.0, 4.0), 3.0, 0.0]) - 3.0
}

fn picture(mut grey: impl FnMut(f64, f64) -> u8) -> Vec<u8> {
    let middle = |axis: usize, index: usize| ORIGIN[axis] + (index as f64 + 0.5) * CELL;
    let cells = (0..SIZE[1]).rev().flat_map(|row| (0..SIZE[0]).map(move |column| (column, row)));
    cells.map(|(column, row)| grey(middle(0, column), middle(1, row))).collect()
}

/// A road 2 m wide between thin walls.
fn stadium(x: f64, y: f64, beyond: u8) -> u8 {
    match outward(x, y).abs() {
        ..1.0 => FREE,
        ..1.1 => 0,
        _ => beyond,
    }
}

fn pgm(pixels: &[u8]) -> Vec<u8> {
    [format!("P5\n# CREATOR: a saver\n{} {}\n255\n", SIZE[0], SIZE[1]).as_bytes(), pixels].concat()
}

pub fn png(pixels: &[u8], [width, height]: [usize; 2], colour: png::ColorType) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

pub fn load(mut reader: TrackReader, yaml: &[u8], image: &[u8]) -> Result<(Track, String), FormatError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.yaml"), yaml).unwrap();
    std::fs::write(folder.path().join("map.pgm"), image).unwrap();
    reader.read(folder.path().join("map.yaml")).map(|track| (track, reader.notes().join("\n")))
}

fn load_picture(grey: impl FnMut(f64, f64) -> u8) -> Result<(Track, String), FormatError> {
    load(TrackReader::new(), YAML.as_bytes(), &pgm(&picture(grey)))
}

#[track_caller]
fn assert_stadium(track: &Track, cells: f64) {
    near(track.length(), LENGTH, 0.01 * LENGTH);
    for [x, y, _] in track.gates(0).flat_map(|gate| [gate.left, gate.right]) {
        near(outward(x, y).abs(), 1.0, cells * CELL);
    }
    assert!(track.is_closed());
    assert_drivable(track, 0.05);
}

#[test]
fn every_kind_of_picture_gives_the_road() {
    let pixels = picture(|x, y| stadium(x, y, FREE));
    let each =
        |change: &dyn Fn(u8) -> Vec<u8>| pixels.iter().flat_map(|&grey| change(grey)).collect::<Vec<u8>>();
    let header = |kind: &str, white: u32| format!("{kind} {} {} {white}\n", SIZE[0], SIZE[1]).into_bytes();
    let in_blocks = "---\n\"image\": /home/someone/maps/map.pgm # saved\r\nmode: trinary\r\norigin:\r\n- -9\r\n- -2.5\r\n- -nan\r\nresolution: 5e-2";
    for (yaml, image) in [
        (YAML.into(), pgm(&pixels)),
        (YAML.into(), pgm(&picture(|x, y| if outward(x, y).abs() < 1.0 { FREE } else { UNKNOWN }))),
        (in_blocks.into(), png(&pixels, SIZE, png::ColorType::Grayscale)),
        (YAML.into(), png(&each(&|grey| vec![255, 255, 255, grey]), SIZE, png::ColorType::Rgba)),
        (YAML.replace("negate: 0", "negate: true"), pgm(&each(&|grey| vec![!grey]))),
        (format!("{YAML}mode: raw"), pgm(&each(&|grey| vec![if grey == 0 { 100 } else { 0 }]))),
        (YAML.into(), [header("P2", 255), each(&|grey| format!("{grey} ").into_bytes())].concat()),
        (YAML.into(), [header("P5", 65_535), each(&|grey| vec![grey, 7])].concat()),
    ] {
        let (track, notes) = load(TrackReader::new().strict(true), String::as_bytes(&yaml), &image).unwrap();
        assert_stadium(&track, 0.8);
        near_point(track.section(0.0).centre, [0.0; 3], 0.03);
        assert!(track.section(0.0).forward[0] > 0.99 && notes.is_empty());
    }
}

#[test]
fn the_start_and_the_yaw_are_obeyed() {
    let image = pgm(&picture(|x, y| stadium(x, y, UNKNOWN)));
    let top = load(TrackReader::new().map_start([1.0, 6.7]), YAML.as_bytes(), &image).unwrap().0;
    near_point(top.section(0.0).centre, [1.0, 6.0, 0.0], 0.03);
    near_point(top.place(2.0, -1.0, 0.0), [3.0, 7.0, 0.0], 0.05);
    let turned = YAML.replace("[-9.0, -2.5, 0.0]", &format!("[9, 2.5, {PI}]"));
    let track = load(TrackReader::new(), turned.as_bytes(), &image).unwrap().0;
    near_point(track.section(LENGTH / 2.0).centre, [0.0, -6.0, 0.0], 0.05);
    for (place, cause) in [([0.0, 3.0], "not in free space"), ([50.0, 0.0], "outside the map")] {
        let error = load(TrackReader::new().map_start(place), YAML.as_bytes(), &image).unwrap_err();
        assert!(error.cause().contains(cause) && error.cause().contains("--map-start"), "{error}");
    }
    let thin = pgm(&picture(|x, y| stadium(x, y, FREE)));
    for (place, cause) in [([0.0, 3.0], "no road that leads round"), ([-8.0, -2.0], "outside the walls")] {
        let error = load(TrackReader::new().map_start(place), YAML.as_bytes(), &thin).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn noise_gaps_obstacles_and_side_rooms_are_passed_over() {
    for seed in 0..6 {
        let random = &mut Random::new(seed, 0);
        let beyond = [FREE, UNKNOWN][seed as usize % 2];
        let gap = random.below(60) as f64 / 10.0 - 3.0;
        let (track, notes) = load_picture(|x, y| {
            let rough = (random.below(100) as f64 / 100.0 - 0.5) * CELL;
            match random.below(1000) {
                0..5 => 0,
                5..10 => UNKNOWN,
                _ if (x - gap).abs() < 0.2 && y < 3.0 && beyond == FREE => FREE,
                // Beams that passed through the walls.
                _ if (x - gap).abs() < 0.06 && y < 3.0 => FREE,
                _ if (x - 2.0).abs() < 0.15 && (y - 6.2).abs() < 0.15 => 0,
                _ if beyond == UNKNOWN && (-3.0..-1.0).contains(&x) && y > 6.0 => FREE,
                10..80 if outward(x, y).abs() < 1.1 => FREE,
                _ => stadium(x + rough, y + rough, beyond),
            }
        })
        .unwrap();
        assert!(notes.contains("specks"), "{notes}");
        near(track.length(), LENGTH, 0.02 * LENGTH);
        let is_by_door = |[x, y, _]: &Point| (-3.3..-0.7).contains(x) && *y > 6.0;
        for [x, y, _] in
            track.gates(0).flat_map(|gate| [gate.left, gate.right]).filter(|point| !is_by_door(point))
        {
            near(outward(x, y).abs(), 1.0, 3.0 * CELL);
        }
    }
}

#[test]
fn square_corners_and_a_thin_divider_with_a_gap() {
    let (track, _) = load_picture(|x, y| {
        let is_divider = x.abs() < 5.0 && (y - 1.0).abs() < 0.04 && (x - 2.0).abs() > 0.2;
        if x.abs() < 7.0 && (-1.0..3.0).contains(&y) && !is_divider { FREE } else { 0 }
    })
    .unwrap();
    // Between a round turn at each end of the divider and a square one.
    assert!((20.0 + TAU..32.0).contains(&track.length()));
    for corner in [[6.8, 2.8, 0.0], [-6.8, -0.8, 0.0], [2.0, 0.85, 0.0], [2.0, 1.15, 0.0]] {
        assert!(locate(&track, corner).v.abs() < 1.0, "{corner:?}");
    }
    assert_drivable(&track, 0.05);
}

#[test]
fn a_long_side_corridor_is_left_out() {
    let (track, notes) =
        load_picture(|x, y| if x.abs() < 0.9 && (0.0..4.6).contains(&y) { FREE } else { stadium(x, y, 0) })
            .unwrap();
    assert_stadium(&track, 2.0);
    assert!(notes.contains("1 dead ends"), "{notes}");
}

#[test]
fn bad_maps_are_refused() {
    let image = pgm(&picture(|x, y| stadium(x, y, FREE)));
    for (yaml, image, line, cause) in [
        (YAML.replace("0.05", "0,05"), &image[..], Some(2), "metres per cell"),
        (YAML.replace("-2.5,", "south,"), &image, Some(3), "[x, y, yaw]"),
        (YAML.replace("0.0]", "0.0"), &image, Some(4), "not valid YAML"),
        (YAML.replace("map.pgm", "other.png"), &image, None, "\"other.png\", which is not beside it"),
        (YAML.into(), &image[..5000], None, "cut short"),
        (YAML.into(), b"P5 60000 60000 255\n", None, "60000 by 60000"),
        (YAML.into(), b"\xFF\xD8\xFF", None, "neither PNG nor PGM"),
    ] {
        let error = load(TrackReader::new(), yaml.as_bytes(), image).unwrap_err();
        assert!(error.line() == line && error.cause().contains(cause), "{error}");
    }
    assert_refused(&image, None, "give the YAML file");
}
