//! Cone maps, and edges whose points are in no order.

use trackspace::Track;
use trackspace::formats::TrackReader;
use trackspace_core::internal::Random;

use super::{assert_refused, read_with, shuffle};
use crate::shapes::*;

type Cone = (&'static str, Point);

/// A circuit 3.5 m wide with three bays, whose legs pass near each other.
fn circuit() -> Track {
    let point = |t: f64| {
        let angle = std::f64::consts::TAU * t;
        on_circle(30.0 + 14.0 * (3.0 * angle).cos(), angle)
    };
    line(fractions(600).map(point), 3.5).build().unwrap().with_start_at(20.0).unwrap()
}

/// About 3 m apart, shuffled, with none within 4 m of the start line.
fn cones(track: &Track, random: &mut Random) -> Vec<Cone> {
    let mut cones = Vec::new();
    for (tag, v, spacing) in [("blue", -1.0, 3.0), ("yellow", 1.0, 3.4)] {
        let count = (track.length() / spacing) as usize;
        cones.extend(fractions(count).map(|t| (tag, track.place(4.0 + t * (track.length() - 8.0), v, 0.0))));
        cones.extend([-0.3, 0.3].map(|s| ("big_orange", track.place(s, 1.2 * v, 0.0))));
    }
    shuffle(&mut cones, random);
    cones
}

fn table(cones: &[Cone]) -> String {
    cones.iter().map(|(tag, [x, y, _])| format!("{tag},{x:.3},{y:.3},0,0.01,0.01,0\n")).collect()
}

pub fn cone_map() -> String {
    table(&cones(&line(circle_points(12.0, 60), 3.5).build().unwrap(), &mut Random::new(0, 0)))
}

/// Cars on the true road run forward along the found one, at the same place across it.
#[track_caller]
fn assert_same_road(found: &Track, truth: &Track) {
    near(found.length(), truth.length(), 0.01 * truth.length());
    let fixes = drive(found, fractions(800).map(|t| truth.place(t * truth.length(), 0.3, 0.0)));
    assert!(found.is_closed() && fixes[1..].iter().all(|fix| fix.step > 0.0));
    fixes.iter().for_each(|fix| near(fix.v, 0.3, 0.45));
}

#[test]
fn cones_in_any_order_and_dialect() {
    let truth = circuit();
    for seed in 0..4 {
        let cones = cones(&truth, &mut Random::new(seed, 0));
        let last: String = cones
            .iter()
            .map(|(tag, [x, y, _])| format!("{x:.2};{y:.2};{}_CONE\r\n", tag.to_uppercase()))
            .collect();
        for file in [
            table(&cones),
            format!(
                "tag,x,y,direction,x_variance,y_variance,xy_covariance\n{}car_start,9,9,0,0,0,0",
                table(&cones)
            ),
            format!("# a map\ncone_type,X,Y,Z,std_X,std_Y,std_Z\n{}", table(&cones)),
            format!("x;y;color\r\n{}", last.replace('.', ",")),
            last,
        ] {
            let (track, _) = read_with(TrackReader::new().strict(true), file);
            assert_same_road(&track, &truth);
            near_point(track.section(0.0).centre, truth.section(0.0).centre, 0.4);
        }
    }
}

#[test]
fn missing_stray_and_miscoloured_cones() {
    let truth = circuit();
    for seed in 0..12 {
        let mut cones = cones(&truth, &mut Random::new(seed, 1));
        cones.retain(|cone| cone.0 != "big_orange");
        cones.truncate(cones.len() - 4);
        cones[0].0 = if cones[0].0 == "blue" { "yellow" } else { "blue" };
        cones.extend([
            ("blue", [90.0, 90.0, 0.0]),
            ("unknown", [1.0, 2.0, 0.0]),
            (cones[1].0, cones[1].1.map(|x| x + 0.05)),
        ]);
        let (track, notes) = read_with(TrackReader::new(), table(&cones));
        assert_same_road(&track, &truth);
        assert!(
            notes.contains("the first at 90.0 90.0")
                && notes.contains("1 cones stand in the row of the other"),
            "{notes}"
        );
        assert!(TrackReader::new().strict(true).read_bytes("file", table(&cones).as_bytes()).is_err());
    }
}

#[test]
fn an_open_course_stays_open() {
    let truth = circuit();
    for share in [0.1, 0.5, 0.85] {
        let mut cones = cones(&truth, &mut Random::new(0, 2));
        cones.retain(|cone| locate(&truth, cone.1).s < share * truth.length());
        let track = read_with(TrackReader::new(), table(&cones)).0;
        assert!(!track.is_closed());
        near(track.length(), share * truth.length() - 5.0, 2.5);
        near_point(track.section(0.0).centre, truth.section(4.0).centre, 0.1);
    }
}

#[test]
fn two_edges_in_no_order_or_with_a_gap_at_the_start() {
    let truth = circuit();
    let mut cones = cones(&truth, &mut Random::new(0, 3));
    for is_sorted in [false, true] {
        cones.sort_by_key(|cone| (is_sorted).then(|| (100.0 * locate(&truth, cone.1).s) as i64));
        let [blue, yellow] = ["blue", "yellow"].map(|tag| {
            cones
                .iter()
                .filter(|cone| cone.0 == tag)
                .map(|(_, [x, y, _])| format!("{x},{y}\n"))
                .collect::<String>()
        });
        let mut reader = TrackReader::new();
        assert_same_road(
            &reader.read_edge_bytes(("a", blue.as_bytes()), ("b", yellow.as_bytes())).unwrap(),
            &truth,
        );
        assert_eq!(reader.notes().concat().contains("in no order"), !is_sorted);
    }
}

#[test]
fn bad_cone_maps_are_refused() {
    assert_refused(
        format!("{}blue,1,north,0,0,0,0", cone_map()),
        Some(cone_map().lines().count() as u64 + 1),
        "\"north\"",
    );
    assert_refused("blue,0,0\nblue,1,0\nyellow,2,0\nyellow,3,0", None, "do not form the two sides");
}

#[test]
fn a_cone_with_a_mistyped_tag_is_told_of() {
    let (_, notes) = read_with(TrackReader::new(), format!("{}bleu,40,0,0,0,0,0\n", cone_map()));
    assert!(
        notes.lines().any(|note| note.starts_with("a tag is") && note.ends_with("40.0 0.0")),
        "{notes:?}"
    );
}
