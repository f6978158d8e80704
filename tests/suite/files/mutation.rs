//! Every reader is fed truncated and mutated files, and must answer with a track or an error.

use proptest::prelude::*;
use trackspace::formats::{LogReader, Plot, TrackFormat, TrackReader};
use trackspace::race::LogTimer;
use trackspace::{Locator, Track, Tracker};
use trackspace_core::internal::Random;
use trackspace_formats::internal::{CoordinateReader, CoordinateRows};

use super::{baked, cones, earth, geometry, gltf, maps, meshes, pieces, read, written};
use crate::recordings;
use crate::shapes::*;

const SPLINTERS: [&str; 20] = [
    "\"",
    ",",
    ";",
    "\n",
    "\r",
    "-",
    "e99",
    "e-320",
    "e5",
    "NaN",
    "0",
    "9",
    "<",
    "]",
    " ",
    ":",
    "\u{0}",
    "é",
    "#",
    "99999999999999999999",
];

fn mutated(file: impl AsRef<[u8]>, random: &mut Random) -> Vec<u8> {
    let mut bytes = file.as_ref().to_vec();
    for _ in 0..=random.below(3) {
        let start = random.below(bytes.len() + 1);
        let end = (start + random.below(40)).min(bytes.len());
        let digit = (start..bytes.len()).find(|&index| bytes[index].is_ascii_digit());
        match (random.below(9), digit) {
            (0, _) => bytes.truncate(start),
            (1, _) => drop(bytes.drain(start..end)),
            (2, _) => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            (3, _) => drop(bytes.splice(start..end.min(start + 1), [random.word() as u8])),
            (4..=6, Some(index)) => bytes[index] = b'0' + random.below(10) as u8,
            _ => drop(bytes.splice(start..start, SPLINTERS[random.below(SPLINTERS.len())].bytes())),
        }
    }
    bytes
}

/// Whatever is accepted must work.
fn exercise(outcome: Result<Track, trackspace::formats::FormatError>) {
    match outcome {
        Ok(track) => {
            let points: Vec<Point> =
                fractions(20).map(|t| track.place(t * track.length(), 2.0 * t, t)).collect();
            let cold: Vec<_> = Locator::new(&track).locate(&points).iter().collect();
            assert!(
                drive(&track, points)
                    .iter()
                    .chain(&cold)
                    .all(|fix| (fix.progress + fix.offset + fix.height).is_finite())
            );
            assert!(track.length() > 1e4 || !Plot::new(&track).to_svg().contains("NaN"));
        }
        Err(error) => assert!(!error.file().is_empty() && !error.cause().is_empty()),
    }
}

fn places() -> Vec<Point> {
    circle_points(0.002, 12).into_iter().map(|[x, y, _]| [45.0 + x, 6.0 + y, 100.0]).collect()
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn track_readers(seed: u64) {
        let random = &mut Random::new(seed, 0);
        let gates = written(&line(circle_points(50.0, 8), 10.0).build().unwrap(), TrackFormat::GateCsv);
        let centreline = "# x_m;y_m;z;width;banking\n0;0;0;8;0\n20,5;1;0;8;0,1\n40;9;1;7;0,2\n50;30;2;8;0\n";
        let polyline = "v 0 0 0\nv 90 0 0\nv 90 0 90\nv 0 1 90\nl 1 2\nl 3 4\nl 2 3\n";
        let texts = [centreline.into(), polyline.into(), earth::gpx(&places()), earth::geojson(&places()), geometry::ribbon(6, 1, false, true), pieces::ways_with_a_pit_lane()];
        for file in texts.map(String::into_bytes).into_iter().chain([gates, baked::VERSION_1.to_vec()]) {
            exercise(read(mutated(file, random)));
        }
        let [quads, graph] = geometry::driveline();
        exercise(TrackReader::new().read_driveline_bytes(&mutated(&quads, random), graph.as_bytes()));
        exercise(TrackReader::new().read_driveline_bytes(quads.as_bytes(), &mutated(&graph, random)));
        let edge = |radius: f64, count: usize| circle_points(radius, count).iter().map(|[x, y, _]| format!("{x:.1},{y:.1}\n")).collect::<String>();
        exercise(TrackReader::new().read_edge_bytes(("a", &mutated(edge(40.0, 12), random)), ("b", edge(50.0, 17).as_bytes())));
    }

    #[test]
    fn scenes_and_cones(seed: u64) {
        let random = &mut Random::new(seed, 3);
        let scene = format!("o Road\n{}usemtl grass\n{}", meshes::swept(meshes::WALLS), geometry::ribbon(6, 2, false, true));
        let (document, buffer) = gltf::scene();
        let document = serde_json::from_slice(&mutated(document.to_string(), random)).unwrap_or(document);
        for file in [mutated(scene, random), mutated(cones::cone_map(), random), mutated(gltf::glb(&gltf::scene()), random), gltf::glb(&(document, buffer))] {
            exercise(read(file));
        }
    }

    #[test]
    fn occupancy_maps(seed: u64) {
        let random = &mut Random::new(seed, 4);
        let is_road = |cell: usize| (5.0..12.0).contains(&distance([(cell % 28) as f64, (cell / 28) as f64, 0.0], [13.5, 13.5, 0.0]));
        let noise = [0, 20, 150][random.below(3)];
        let pixels: Vec<u8> = (0..28 * 28).map(|cell| if is_road(cell) == (random.below(1000) >= noise) { 254 } else { 0 }).collect();
        let yaml = maps::YAML.replace("-9.0, -2.5", "-0.7, -0.25").into_bytes();
        let (pgm, png) = ([b"P5 28 28 255\n", &pixels[..]].concat(), maps::png(&pixels, [28, 28], png::ColorType::Grayscale));
        for (yaml, image) in [(&mutated(&yaml, random), &pgm), (&yaml, &mutated(&pgm, random)), (&yaml, &mutated(&png, random)), (&yaml, &pgm)] {
            exercise(maps::load(TrackReader::new(), yaml, image).map(|(track, _)| track));
        }
    }

    #[test]
    fn the_baked_reader_behind_its_checksum(seed: u64) {
        let mut bytes = mutated(&baked::VERSION_1[..baked::VERSION_1.len() - 4], &mut Random::new(seed, 1));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        exercise(read(bytes));
    }

    #[test]
    fn recordings(seed: u64) {
        let (random, rows) = (&mut Random::new(seed, 9), &recordings::outing(1, 1)[80..]);
        let vbo = recordings::vbo(rows, "Start -480.12 +2820.0 -480.13 +2820.0");
        let row = |(time, [x, y, z]): &recordings::Row| format!("{time:.1},{},{x:.1},{y:.1},{z:.1}\n", *time as u32 / 50);
        let table = format!("Title\n\"time\n\",lap,x,y,z\ns,,m,m,ft\n{}", rows.iter().map(row).collect::<String>());
        for file in [vbo, table].map(|file| mutated(file, random)) {
            exercise(read(&file));
            let Ok(track) = TrackReader::new().from_laps(true).read_bytes("file", &file) else { continue };
            let mut timer = LogTimer::new(Tracker::new(&track, 0), Default::default(), Default::default()).unwrap();
            for sample in LogReader::new("log", file.as_slice(), &track).into_iter().flatten().flatten() {
                let _ = timer.add(sample.car, sample.time.unwrap_or(0.0), &[sample.position], sample.reset);
            }
            let result = timer.finish();
            assert!(!result.warnings.is_empty() || result.standings[0].timing.laps > 0);
            exercise(Ok(track));
        }
    }

    #[test]
    fn log_readers(seed: u64) {
        let (random, track) = (&mut Random::new(seed, 2), read(earth::gpx(&places())).unwrap());
        let table = "time,car,lat,lon,reset\n0:00:01.5,\"a, b\",45.0,6.0,0\n2026-01-01T00:00:00Z,c,45.001,6.001,1\n";
        for file in [mutated(table, random), mutated(earth::gpx(&places()), random)] {
            let lines = file.iter().filter(|byte| b"\r\n<".contains(byte)).count();
            assert!(LogReader::new("log", file.as_slice(), &track).map_or(0, Iterator::count) <= lines + 1);
        }
        let (file, mut rows) = (mutated("s,v,height,route\n10.5,0.5,1,0\n20,-1,0,0\n", random), CoordinateRows::default());
        let _ = CoordinateReader::new("coordinates", file.as_slice(), &track).and_then(|mut reader| reader.read(&mut rows, 100));
        assert!(rows.s.iter().all(|s| s.is_finite()) && rows.route.iter().all(|&route| route == 0));
    }
}
