//! glTF and GLB.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use trackspace::formats::TrackReader;
use trackspace::{Axes, Track};

use super::{assert_refused, read, read_with};
use crate::shapes::*;

/// A quarter of a ring of radius 100 in 12 segments, 5 wide. Four nodes under one that doubles and moves them
/// make a whole ring. Each vertex is followed by a normal.
pub fn scene() -> (Value, Vec<u8>) {
    let mut buffer = Vec::new();
    for (gate, radius) in (0..=12).flat_map(|gate| [(gate, 97.5), (gate, 102.5)]) {
        let [x, y, _] = on_circle(radius, TAU * f64::from(gate) / 48.0);
        buffer.extend([x, 0.0, -y, 0.0, 1.0, 0.0].iter().flat_map(|&number| (number as f32).to_le_bytes()));
    }
    let corners = (0..12_u16).flat_map(|gate| [0, 1, 3, 0, 3, 2].map(|corner| 2 * gate + corner));
    buffer.extend(corners.flat_map(u16::to_le_bytes));
    let document = json!({
        "asset": {"version": "2.0"},
        "scene": 1,
        "scenes": [{"nodes": [5]}, {"nodes": [0]}],
        "nodes": [
            {"name": "Level", "translation": [30, 7, -40], "scale": [2, 2, 2], "children": [1, 2, 3, 4]},
            {"name": "First", "mesh": 0},
            {"mesh": 0, "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2]},
            {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1]},
            {"mesh": 0, "scale": [1, 1, -1]},
            {"mesh": 0, "scale": [9, 9, 9]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 26, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 72, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 624, "byteStride": 24},
            {"buffer": 0, "byteOffset": 624, "byteLength": 144},
        ],
        "buffers": [{"byteLength": 768}],
    });
    (document, buffer)
}

pub fn glb((document, buffer): &(Value, Vec<u8>)) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let total = word(28 + text.len() + buffer.len());
    [&b"glTF"[..], &word(2), &total, &word(text.len()), b"JSON", &text, &word(buffer.len()), b"BIN\0", buffer]
        .concat()
}

fn changed(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut scene = scene();
    change(&mut scene.0);
    glb(&scene)
}

#[track_caller]
fn assert_ring(track: &Track) {
    assert_eq!(
        (track.is_closed(), track.segments(), track.axes(), track.warnings()),
        (true, 48, Axes::YUp, &[][..])
    );
    near(track.length(), 48.0 * 400.0 * (TAU / 96.0).sin(), 1e-3);
    near_point(track.place(0.0, 1.0, 0.0), [235.0, 7.0, -40.0], 1e-3);
    near_point(track.place(track.length() / 4.0, -1.0, 0.0), [30.0, 7.0, -235.0], 1e-3);
}

#[test]
fn meshes_are_placed_by_their_nodes_wherever_the_data_is() {
    let (mut document, buffer) = scene();
    assert_ring(&read(glb(&scene())).unwrap());
    document["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&buffer)).into();
    assert_ring(&read(document.to_string()).unwrap());
    document["buffers"][0]["uri"] = "my%20road.bin".into();
    assert_refused(document.to_string(), None, "must be read by its path");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("road.gltf");
    std::fs::write(&path, document.to_string()).unwrap();
    assert!(
        TrackReader::new()
            .read(&path)
            .unwrap_err()
            .cause()
            .contains("\"my road.bin\", which is not beside it")
    );
    std::fs::write(folder.path().join("my road.bin"), buffer).unwrap();
    assert_ring(&TrackReader::new().read(&path).unwrap());
}

#[test]
fn strips_lines_and_names() {
    assert_ring(
        &read(changed(|file| {
            file["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": 0}, "mode": 5})
        }))
        .unwrap(),
    );
    assert_ring(&read_with(TrackReader::new().object("level"), glb(&scene())).0);
    let quarter = read_with(TrackReader::new().object("First"), glb(&scene())).0;
    assert_eq!((quarter.is_closed(), quarter.segments()), (false, 12));
    let inner_edge = changed(|file| {
        file["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": 0}, "mode": 3});
        (file["accessors"][0]["count"], file["bufferViews"][0]["byteStride"]) = (13.into(), 48.into());
    });
    near(read(inner_edge).unwrap().length(), 48.0 * 390.0 * (TAU / 96.0).sin(), 1e-3);
}

#[test]
fn sparse_and_quantised_positions() {
    let (mut document, mut buffer) = scene();
    // A road from x = 0 to 1, whose first vertex is left at zero by the sparse accessor.
    buffer.extend(
        [0_i16, 0, 3277, 32_767, 0, 0, 32_767, 0, 3277].iter().flat_map(|number| number.to_le_bytes()),
    );
    buffer.extend([1, 2, 3]);
    document["bufferViews"] = json!([{"buffer": 0, "byteOffset": 768, "byteLength": 21}]);
    let sparse = json!({"count": 3, "values": {"bufferView": 0}, "indices": {"bufferView": 0, "byteOffset": 18, "componentType": 5121}});
    document["accessors"] =
        json!([{"componentType": 5122, "normalized": true, "count": 4, "type": "VEC3", "sparse": sparse}]);
    document["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": 0}, "mode": 5});
    document["scene"] = 0.into();
    let track = read(glb(&(document, buffer))).unwrap();
    near_point([track.length(), track.ranges().width[0], 0.0], [9.0, 0.9, 0.0], 1e-3);
}

#[test]
fn bad_files_are_refused() {
    let whole = glb(&scene());
    assert_refused(&whole[..whole.len() - 10], None, "cut short");
    assert_refused(
        changed(|file| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
        None,
        "without compression",
    );
    assert_refused(changed(|file| file["nodes"][1]["children"] = json!([0])), None, "its own ancestor");
    assert_refused(changed(|file| file["nodes"][1]["mesh"] = 4.into()), None, "mesh 4, which does not exist");
    assert_refused(
        changed(|file| file["accessors"][0]["count"] = 20.into()),
        None,
        "node \"First\": it uses vertex 21",
    );
    assert_refused(changed(|file| file["accessors"][0]["count"] = 27.into()), None, "past the end");
    assert_refused(changed(|file| file["accessors"][0]["count"] = 4_000_000_000_u64.into()), None, "limit");
    assert_refused(changed(|file| file["scenes"][1]["nodes"] = json!([])), None, "no faces");
}
