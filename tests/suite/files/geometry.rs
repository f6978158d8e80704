//! Meshes, pairs of edges and drivelines.

use std::f64::consts::TAU;

use trackspace::formats::{TrackFormat, TrackReader};
use trackspace::{Axes, Generator, Status, Track, TrackKind};
use trackspace_core::internal::Random;

use super::{assert_refused, read, shuffle, written};
use crate::shapes::*;

/// A ribbon 10 wide along an arc of radius 100 in y-up axes, anticlockwise from above, with shuffled faces.
pub fn ribbon(gates: usize, columns: usize, closed: bool, triangles: bool) -> String {
    let mut text = String::from("mtllib missing.mtl\no road\n");
    for (gate, across) in (0..gates).flat_map(|gate| fractions(columns).map(move |across| (gate, across))) {
        let [x, y, _] = on_circle(95.0 + 10.0 * across, TAU * gate as f64 / 60.0);
        text += &format!("v {x} 2 {}\n", -y);
    }
    let (mut faces, random) = (Vec::new(), &mut Random::new(3, 0));
    for (gate, column) in
        (0..gates - usize::from(!closed)).flat_map(|gate| (0..columns).map(move |column| (gate, column)))
    {
        let [a, d] = [gate, (gate + 1) % gates].map(|gate| gate * (columns + 1) + column + 1);
        let [b, c] = [a + 1, d + 1];
        faces.extend(match (triangles, random.below(2)) {
            (false, _) => vec![format!("f {a}/1/1 {b}/1/1 {c}/1/1 {d}/1/1\n")],
            (true, 0) => vec![format!("f {a} {b} {c}\n"), format!("f {a} {c} {d}\n")],
            (true, _) => vec![format!("f {a}//1 {b}//1 {d}//1\n"), format!("f {b} {c} {d}\n")],
        });
    }
    shuffle(&mut faces, random);
    text + &faces.concat()
}

#[test]
fn ribbons_of_every_kind() {
    for (gates, closed) in [(60, true), (25, false), (3, false)] {
        for (columns, triangles) in
            [(1, false), (1, true), (3, false), (3, true)].into_iter().filter(|kind| kind.0 < gates - 1)
        {
            let track = read(ribbon(gates, columns, closed, triangles)).unwrap();
            let segments = gates - usize::from(!closed);
            assert_eq!(
                (track.segments(), track.is_closed(), track.axes(), track.warnings()),
                (segments, closed, Axes::YUp, &[][..])
            );
            near(track.length(), segments as f64 * 200.0 * (TAU / 120.0).sin(), 1e-9);
            near_point(track.place(0.0, 1.0, 1.0), [105.0, 3.0, 0.0], 1e-9);
        }
    }
}

#[test]
fn split_vertices_and_scenery() {
    let quad = |x: i32| format!("v {x} 0 -5\nv {x} 0 5\nv {0} 0 5\nv {0} 0 -5\nf -4 -3 -2 -1\n", x + 10);
    let road: String = (0..8).map(|index| quad(10 * index)).collect();
    assert_eq!(read(&road).unwrap().length(), 80.0);
    let mut reader = TrackReader::new();
    assert_eq!(
        reader.read_bytes("", format!("o sign\n{}o road\n{road}", quad(500)).as_bytes()).unwrap().length(),
        80.0
    );
    assert!(reader.notes()[0].contains("8 of 9 faces"));
    assert_refused(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4",
        None,
        "not a ribbon",
    );
    assert_refused("v 0 0 0\nv 1 0 0\nf 1 2 3", Some(3), "not defined");
}

#[test]
fn polylines_in_any_order() {
    let vertices = "v 0 0 0\nv 100 0 0\nv 100 0 -100\nv 0 0 -100\n";
    let open = read(format!("{vertices}l 3 2\nl 1 2\n")).unwrap();
    let closed = read(format!("{vertices}l 3 4\nl 2 1\nl 4 1\nl 2 3\n")).unwrap();
    assert_eq!(
        (open.length(), closed.length(), closed.section(50.0).centre),
        (200.0, 400.0, [50.0, 0.0, 0.0])
    );
    assert_refused(format!("{vertices}l 1 2\nl 2 3\nl 2 4\n"), Some(2), "forks");
}

#[test]
fn written_tracks_are_read_back() {
    let track = Generator::new(TrackKind::Coaster).axes(Axes::YUp).build().unwrap();
    let reread = |format| {
        TrackReader::new().axes(Axes::YUp).strict(true).read_bytes("", &written(&track, format)).unwrap()
    };
    for (format, tolerance) in [(TrackFormat::GateCsv, 1e-9), (TrackFormat::Obj, 1e-6)] {
        let again = reread(format);
        fractions(999).for_each(|t| {
            near_point(again.place(t * 5000.0, 0.7, 0.5), track.place(t * 5000.0, 0.7, 0.5), tolerance)
        });
    }
    near(
        read(written(&ring_with_pit_lane().with_gap(0, 5.0, 50.0).unwrap(), TrackFormat::Obj))
            .unwrap()
            .length(),
        1000.0,
        1e-6,
    );
    let unlikely =
        line([[0.0; 3], [100.0, 0.0, 0.0], [100.0, 100.0, 0.0]], 4.0).closed(true).build().unwrap();
    assert!(read(written(&unlikely, TrackFormat::GateCsv)).unwrap().is_closed());
}

fn between(first: &[Point], second: &[Point]) -> Track {
    let table = |edge: &[Point]| edge.iter().map(|[x, y, z]| format!("{x},{y},{z}\n")).collect::<String>();
    TrackReader::new()
        .strict(true)
        .read_edge_bytes(("a", table(first).as_bytes()), ("b", table(second).as_bytes()))
        .unwrap()
}

#[test]
fn edges_with_other_counts_starts_and_directions() {
    let inner = circle_points(45.0, 170);
    for (count, shift, reverse) in [(170, 0, false), (170, 40, true), (333, 100, false), (61, 7, true)] {
        let mut outer = circle_points(55.0, count);
        outer.rotate_left(shift);
        if reverse {
            outer.reverse();
        }
        for (track, turn) in
            [(between(&inner, &outer), 1.0), (between(&outer, &inner), if reverse { -1.0 } else { 1.0 })]
        {
            near(track.length(), TAU * 50.0, 0.15);
            assert!(track.is_closed() && (count != 170 || track.segments() == 170));
            near(locate(&track, on_circle(53.0, 2.0)).offset, 3.0 * turn, 0.05);
            track.ranges().width.iter().for_each(|&width| near(width, 10.0, 0.1));
        }
    }
}

#[test]
fn edges_that_end_unevenly_are_trimmed() {
    let arc = |radius: f64, from: f64, to: f64| {
        fractions(300).map(|t| on_circle(radius, from + (to - from) * t)).collect::<Vec<_>>()
    };
    let lapped = between(&arc(95.0, 0.0, 7.0), &arc(105.0, 1.0, 9.5));
    let staggered = between(&arc(95.0, 0.0, 3.0), &arc(105.0, 4.0, 1.0));
    near_point([lapped.length(), staggered.length(), 0.0], [TAU * 100.0, 200.0, 0.0], 0.2);
    [lapped, staggered]
        .iter()
        .flat_map(|track| track.ranges().width)
        .for_each(|width| near(width, 10.0, 0.1));
}

#[test]
fn sparse_cones_round_a_hairpin_and_through_a_crossing() {
    let (hairpin, eight) = (hairpin(), eight(0.5));
    for track in [hairpin, eight] {
        let cones = |v: f64, count: usize| {
            let all = fractions(count).take(count + usize::from(!track.is_closed()));
            all.map(|t| track.place(t * track.length(), v, 0.0)).collect::<Vec<_>>()
        };
        let paired = between(&cones(1.0, 131), &cones(-1.0, 97));
        near(paired.length(), track.length(), 0.003 * track.length());
        assert_eq!(paired.is_closed(), track.is_closed());
        let fixes = drive(
            &paired,
            fractions(900).skip(30).map(|t| track.place(t * 0.999 * track.length(), 0.5, 0.0)),
        );
        assert!(
            fixes[1..]
                .iter()
                .all(|fix| fix.status == Status::On && fix.step > 0.0 && (fix.v - 0.5).abs() < 0.15)
        );
    }
}

/// A loop of 12 quads, and a shortcut of two from the end of quad 1 to the start of quad 6.
pub fn driveline() -> [String; 2] {
    let corner = |radius: f64, gate: usize| {
        let [x, z, _] = on_circle(radius, TAU * gate as f64 / 12.0);
        format!("{x:.3} 0 {z:.3}")
    };
    let mut quads =
        String::from("<?xml version=\"1.0\"?>\n<quads>\n<height-testing min=\"-1\" max=\"5\"/>\n");
    for quad in 0..12 {
        let [p0, p1] = if quad == 0 {
            [corner(95.0, 0), corner(105.0, 0)]
        } else {
            [3, 2].map(|end| format!("{}:{end}", quad - 1))
        };
        quads += &format!(
            "<quad p0=\"{p0}\" p1=\"{p1}\" p2=\"{}\" p3=\"{}\"/>\n",
            corner(105.0, quad + 1),
            corner(95.0, quad + 1)
        );
    }
    quads += "<quad p0=\"30 0 72\" p1=\"30 0 80\" p2=\"-30 0 52\" p3=\"-28 0 44\"/>\n";
    quads += "<quad invisible=\"yes\" p0=\"12:3\" p1=\"12:2\" p2=\"-86 0 16\" p3=\"-80 0 11\"/>\n</quads>";
    let graph = "<graph>\n<node-list from-quad=\"0\" to-quad=\"13\"/>\n<edge-loop from=\"0\" to=\"11\"/>\n\
                 <edge from=\"1\" to=\"12\"/>\n<edge-line from=\"12\" to=\"13\"/>\n<edge from=\"13\" to=\"6\"/>\n</graph>";
    [quads, graph.into()]
}

#[test]
fn a_driveline_with_a_shortcut() {
    let ([quads, graph], folder) = (driveline(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("quads.xml"), &quads).unwrap();
    std::fs::write(folder.path().join("graph.xml"), &graph).unwrap();
    for path in [folder.path().to_owned(), folder.path().join("quads.xml")] {
        let track = TrackReader::new().read(path).unwrap();
        assert_eq!((track.routes().len(), track.is_closed(), track.axes()), (2, true, Axes::YUpLeft));
        near(track.length(), 2400.0 * (TAU / 24.0).sin(), 0.01);
        near(locate(&track, [103.0, 0.5, 0.0]).offset, 3.0, 1e-3);
        let fixes =
            drive(&track, fractions(2000).map(|t| track.section_on(1, t * track.length()).unwrap().centre));
        near(last(&fixes).progress, track.length(), 1e-3);
        assert!(relocations(&fixes) == 0 && fixes.iter().any(|fix| fix.route == 1));
    }
    let error = TrackReader::new()
        .read_driveline_bytes(quads.as_bytes(), graph.replace("to=\"6\"", "to=\"60\"").as_bytes())
        .unwrap_err();
    assert_eq!((error.file(), error.line()), ("graph.xml", Some(6)));
    assert_refused(quads.replace("\"3:2\"", "\"9:2\""), Some(8), "earlier quad");
}

#[test]
fn drivelines_as_the_exporter_writes_them() {
    let [quads, graph] = driveline();
    let graph = format!("<?xml version=\"1.0\"?> encoding=\"utf-8\"?>\n<!-- pit--lane\n -->{graph}");
    let routes = |quads: &str, reverse: bool| {
        let track =
            TrackReader::new().reverse(reverse).read_driveline_bytes(quads.as_bytes(), graph.as_bytes());
        track.unwrap().routes().len()
    };
    for (direction, expected) in [("both", [2, 2]), ("forward", [2, 1]), ("reverse", [1, 2])] {
        let quads = quads.replace("invisible=\"yes\"", &format!("direction=\"{direction}\""));
        assert_eq!([false, true].map(|reverse| routes(&quads, reverse)), expected, "{direction}");
    }
    let bad = graph.replace("to=\"6\"", "to=\"60\"");
    assert_eq!(
        TrackReader::new().read_driveline_bytes(quads.as_bytes(), bad.as_bytes()).unwrap_err().line(),
        Some(8)
    );
}
