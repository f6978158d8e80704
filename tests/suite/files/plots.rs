//! SVG maps.

use trackspace::formats::Plot;
use trackspace::{Generator, TrackKind};

use super::{baked, read};
use crate::shapes::*;

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(document.descendants().all(|node| node.tag_name().name() != "script"));
    document
        .descendants()
        .filter(|node| node.tag_name().name() == "text")
        .map(|node| node.text().unwrap().to_owned())
        .collect()
}

#[test]
fn a_plot_names_what_the_track_has() {
    let found = texts(&Plot::new(&read(baked::VERSION_1).unwrap()).to_svg());
    for expected in ["Start", "branch 1", "gap", "repaired (2)", "100 m", "N", "Height profile"] {
        assert!(found.iter().any(|text| text == expected), "{expected} is not among {found:?}");
    }
    let found = texts(&Plot::new(&helix(1.0)).to_svg());
    assert!(
        ["Finish", "overpass", "6.0 m above"]
            .iter()
            .all(|&expected| found.iter().any(|text| text == expected))
    );
}

#[test]
fn users_text_stays_text() {
    let mut plot = Plot::new(&hairpin()).title("</text><script>\"&\u{1}");
    plot.add_position(0, "<script/>", [1.0, 2.0, 0.0]);
    let found = texts(&plot.to_svg());
    assert!(found[0] == "</text><script>\"&\u{FFFD}" && found.iter().any(|text| text == "<script/>"));
}

#[test]
fn a_long_track_and_log_make_a_small_file() {
    let track = Generator::new(TrackKind::Endurance).build().unwrap();
    let mut plot = Plot::new(&track);
    fractions(500_000).for_each(|t| plot.add_position(0, "", track.place(t * track.length(), 0.0, 0.0)));
    assert!(plot.to_svg().len() < 600_000);
}
