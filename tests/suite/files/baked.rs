//! The baked format.

use trackspace::formats::{TrackFormat, TrackReader, load_track, save_track};
use trackspace::{Axes, GeoOrigin, Locator, Track, WarningKind};

use super::{assert_refused, read, written};
use crate::shapes::*;

/// Frozen: every later release must open it, with these results.
pub const VERSION_1: &[u8] = include_bytes!("../../fixtures/version-1.track");

/// A track that has one of everything.
fn sample() -> Track {
    let corners =
        [[0, 0], [150, 0], [150, 0], [220, 40], [220, 110], [150, 150], [0, 150], [-70, 110], [-70, 40]];
    let lane = [[-35, 20], [-10, -12], [30, -20], [70, -14], [100, 0]];
    let point = |[x, z]: [i32; 2]| [f64::from(x), f64::from(z.max(20) - 20) / 16.0, f64::from(z)];
    let builder = line(corners.map(point), 12.0)
        .closed(true)
        .axes(Axes::YUpLeft)
        .geo_origin(GeoOrigin::new(50.25, 6.5).unwrap());
    builder.branch(branch(lane.map(point), 6.0)).gap(0, 400.0, 430.0).build().unwrap()
}

fn digest(track: &Track) -> u64 {
    let grid = (-40..120).flat_map(|x| (-15..80).map(move |z| [2.0 * f64::from(x), 3.0, 2.0 * f64::from(z)]));
    Locator::new(track).locate(&grid.collect::<Vec<_>>()).digest()
}

#[test]
fn results_are_bit_identical_after_loading() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.TRACK");
    for track in [sample(), ring_with_pit_lane(), hairpin()] {
        save_track(&track, &path).unwrap();
        let loaded = load_track(&path).unwrap();
        assert_eq!(
            (digest(&loaded), loaded.warnings(), loaded.gaps(0)),
            (digest(&track), track.warnings(), track.gaps(0))
        );
        assert_eq!(written(&loaded, TrackFormat::Baked), std::fs::read(&path).unwrap());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn version_1_keeps_opening() {
    let track = read(VERSION_1).unwrap();
    assert_eq!(
        (track.is_closed(), track.axes(), track.geo_origin()),
        (true, Axes::YUpLeft, GeoOrigin::new(50.25, 6.5))
    );
    assert_eq!(
        (track.routes().len(), track.gaps(0).len(), track.warnings()[0].kind),
        (2, 1, WarningKind::RepeatedPoint)
    );
    assert_eq!((track.length(), digest(&track)), (762.8603632691804, 16673527944804969727));
}

#[test]
fn damage_is_refused() {
    for length in 4..VERSION_1.len() {
        assert_refused(&VERSION_1[..length], None, "damaged");
    }
    for index in 4..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] ^= 0x10;
        assert_refused(bytes, None, "damaged");
    }
    let mut newer = [&VERSION_1[..8], &[9], &VERSION_1[9..VERSION_1.len() - 4]].concat();
    newer.extend(crc32fast::hash(&newer).to_le_bytes());
    assert_refused(newer, None, "newer");
}

#[test]
fn options_cannot_change_a_baked_track() {
    let new = TrackReader::new;
    for mut reader in [new().closed(false), new().axes(Axes::ZUp), new().scale(2.0), new().strict(true)] {
        assert!(reader.read_bytes("", VERSION_1).unwrap_err().cause().contains("baked"));
    }
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.csv");
    std::fs::write(&path, "old").unwrap();
    let failing = |out: &mut dyn std::io::Write| {
        out.write_all(&[0; 200_000]).and(Err(std::io::Error::other("disk full")))
    };
    assert!(
        trackspace_formats::internal::write_whole(&path, failing).unwrap_err().cause().contains("disk full")
    );
    assert_eq!(
        (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
    assert!(save_track(&hairpin(), folder.path().join("missing/new.csv")).is_err());
}
