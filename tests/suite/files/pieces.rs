//! GeoJSON and GPX files whose road comes in pieces, among other lines.

use std::f64::consts::TAU;

use serde_json::{Value, json};
use trackspace::formats::TrackReader;
use trackspace::{Axes, GeoOrigin, Track};
use trackspace_core::internal::Random;

use super::{read_with, shuffle};
use crate::shapes::*;

/// Longitude and latitude.
type Place = [f64; 2];

/// The length of 48 chords of a circle of radius 200.
const RING: f64 = 1255.740;

fn place(point: Point) -> Place {
    let [latitude, longitude, _] = GeoOrigin::new(48.0, 11.0).unwrap().projection(Axes::ZUp).to_earth(point);
    [longitude, latitude]
}

fn arc(radius: f64, from: usize, to: usize) -> Vec<Place> {
    (from..=to).map(|step| place(on_circle(radius, TAU * (step % 48) as f64 / 48.0))).collect()
}

/// From the ring's point 12 to its point 24, outside it.
fn pit_lane() -> Vec<Place> {
    [arc(200.0, 12, 12), arc(215.0, 13, 23), arc(200.0, 24, 24)].concat()
}

fn feature(name: &str, kind: &str, coordinates: Value) -> Value {
    json!({"type": "Feature", "properties": {"name": name}, "geometry": {"type": kind, "coordinates": coordinates}})
}

fn collection(features: impl IntoIterator<Item = Value>) -> String {
    json!({"type": "FeatureCollection", "features": features.into_iter().collect::<Vec<_>>()}).to_string()
}

fn points(tag: &str, line: &[Place]) -> String {
    line.iter().map(|[lon, lat]| format!("<{tag} lat=\"{lat}\" lon=\"{lon}\"/>\n")).collect()
}

/// As features, as one geometry, as tracks, and as one track's segments.
fn files_of(lines: &[Vec<Place>]) -> [String; 4] {
    let segments: Vec<String> =
        lines.iter().map(|line| format!("<trkseg>{}</trkseg>", points("trkpt", line))).collect();
    [
        collection(lines.iter().map(|line| feature("", "LineString", json!(line)))),
        json!({"type": "MultiLineString", "coordinates": lines}).to_string(),
        format!("<gpx><trk>{}</trk></gpx>", segments.join("</trk><trk>")),
        format!("<gpx><trk>{}</trk></gpx>", segments.concat()),
    ]
}

pub fn ways_with_a_pit_lane() -> String {
    let [features, ..] = files_of(&[arc(200.0, 24, 48), pit_lane(), arc(200.0, 0, 12), arc(200.0, 12, 24)]);
    features
}

fn load(file: &str) -> (Track, String) {
    read_with(TrackReader::new().width(10.0).strict(true), file)
}

#[track_caller]
fn assert_ring(file: &str, note: &str) {
    let (track, notes) = load(file);
    near(track.length(), RING, 0.01);
    assert!(track.is_closed() && notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
}

#[test]
fn pieces_in_any_order_and_direction() {
    for seed in 0..40 {
        let random = &mut Random::new(seed, 0);
        let mut lines = [0, 5, 12, 24, 25, 40, 48]
            .windows(2)
            .map(|ends| arc(200.0, ends[0], ends[1]))
            .collect::<Vec<_>>();
        let extras = [
            (vec![], ""),
            (vec![pit_lane()], "left out"),
            (lines.clone(), "left out"),
            (vec![[arc(200.0, 5, 5), arc(500.0, 5, 9)].concat()], "left out"),
            (vec![[arc(190.0, 0, 0), arc(210.0, 0, 0)].concat()], "left out"),
        ];
        let (extra, note) = &extras[seed as usize % extras.len()];
        lines.extend(extra.clone());
        shuffle(&mut lines, random);
        lines.iter_mut().filter(|_| random.below(3) == 0).for_each(|line| line.reverse());
        files_of(&lines).iter().for_each(|file| assert_ring(file, note));
    }
}

#[test]
fn the_start_and_the_direction_come_from_the_file() {
    let mut backward = arc(200.0, 12, 20);
    backward.reverse();
    let [file, ..] = files_of(&[backward, arc(200.0, 20, 30), arc(200.0, 30, 60)]);
    let track = load(&file).0;
    near_point(track.section(0.0).centre, [0.0, 200.0, 0.0], 0.01);
    assert!(track.section(100.0).curvature > 0.0);
}

#[test]
fn gaps_are_bridged_or_left_and_noted() {
    // Each piece stops one point short of the next.
    files_of(&[arc(200.0, 20, 35), arc(200.0, 0, 19), arc(200.0, 36, 47)])
        .iter()
        .for_each(|file| assert_ring(file, ""));
    let [.., lost_signal] = files_of(&[arc(200.0, 0, 10), arc(200.0, 16, 30)]);
    let (track, notes) = load(&lost_signal);
    near(track.length(), RING / 2.0 + 400.0 * (TAU / 16.0).sin(), 0.01);
    assert!(notes.contains("a gap of 153 m"), "{notes}");
    files_of(&[arc(200.0, 0, 48), arc(700.0, 0, 2)]).iter().for_each(|file| assert_ring(file, "left out"));
    // The two edges of an open road are not one road that turns back.
    let [edges, ..] = files_of(&[arc(200.0, 0, 24), arc(190.0, 0, 24)]);
    near(load(&edges).0.length(), RING / 2.0, 0.01);
}

#[test]
fn polygons_are_a_course_a_surface_or_a_boundary() {
    let circuit = feature("Circuit", "Polygon", json!([arc(200.0, 0, 48)]));
    let start_line = feature("start", "LineString", json!([arc(190.0, 0, 0), arc(210.0, 0, 0)].concat()));
    assert_ring(&collection([circuit.clone(), start_line]), "left out");
    assert_ring(&collection([circuit, feature("pits", "LineString", json!(pit_lane()))]), "left out");
    let boundary = feature("Grounds", "Polygon", json!([arc(800.0, 0, 48)]));
    let both = collection([boundary, feature("Circuit", "LineString", json!(arc(200.0, 0, 48)))]);
    assert_ring(&both, "\"Grounds\", \"Circuit\"");
    near(read_with(TrackReader::new().width(9.0).object("grounds"), &both).0.length(), 4.0 * RING, 0.05);
    let error = TrackReader::new().object("Oval").read_bytes("file", both.as_bytes()).unwrap_err();
    assert!(error.cause().contains("it has \"Grounds\", \"Circuit\""), "{error}");

    let mut hole = arc(194.0, 7, 55);
    hole.reverse();
    let (track, _) =
        read_with(TrackReader::new(), feature("", "Polygon", json!([arc(206.0, 0, 48), hole])).to_string());
    near(track.length(), RING, 0.01);
    track.ranges().width.iter().for_each(|&width| near(width, 12.0, 0.01));
}

#[test]
fn a_null_elevation_is_a_missing_one() {
    let line: Vec<Value> = arc(200.0, 0, 48).iter().map(|[lon, lat]| json!([lon, lat, null])).collect();
    assert_ring(&feature("", "LineString", json!(line)).to_string(), "");
}

#[test]
fn routes_count_beside_a_stub_of_a_track_and_have_their_shape() {
    let track = |line: &[Place]| format!("<trk><trkseg>{}</trkseg></trk>", points("trkpt", line));
    let route = |line: &[Place]| format!("<rte>{}</rte>", points("rtept", line));
    let stub = [place([0.0; 3]), place([5.0, 0.0, 0.0])];
    assert_ring(&format!("<gpx>{}{}</gpx>", route(&arc(200.0, 0, 48)), track(&stub)), "left out");
    assert_ring(
        &format!("<gpx>{}{}</gpx>", route(&arc(201.0, 0, 48)), track(&arc(200.0, 0, 48))),
        "left out",
    );
    let leg = |from: usize| {
        let shape = points("g:rpt", &arc(200.0, from, from + 12));
        points("rtept", &arc(200.0, from, from))
            .replace("/>", &format!("><extensions>{shape}</extensions></rtept>"))
    };
    let planned = format!(
        "<gpx xmlns:g=\"g\"><rte>{}{}{}</rte></gpx>",
        leg(0),
        leg(12),
        points("rtept", &arc(200.0, 24, 24))
    );
    near(load(&planned).0.length(), RING / 2.0, 0.01);
}
