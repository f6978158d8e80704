//! GPX, GeoJSON and WGS84, against map_3d.

use map_3d::{Ellipsoid, geodetic2ecef};
use trackspace::formats::LogReader;
use trackspace::{Axes, GeoOrigin, Status};

use super::{assert_refused, read};
use crate::shapes::*;

/// Latitude, longitude and elevation along about 150 km.
fn stage(latitude: f64, longitude: f64) -> Vec<Point> {
    let place = |t: f64| {
        let east = longitude + t * 1.1 / latitude.to_radians().cos();
        [
            latitude + 0.7 * t + 0.01 * (40.0 * t).sin(),
            (east + 180.0).rem_euclid(360.0) - 180.0,
            300.0 + 900.0 * t,
        ]
    };
    fractions(3000).map(place).collect()
}

fn coordinates(places: &[Point]) -> String {
    format!(
        "{:?}",
        places
            .iter()
            .map(|&[latitude, longitude, elevation]| [longitude, latitude, elevation])
            .collect::<Vec<_>>()
    )
}

pub fn geojson(places: &[Point]) -> String {
    let geometry = format!(r#"{{"type": "LineString", "coordinates": {}}}"#, coordinates(places));
    format!(r#"{{"type": "Feature", "properties": {{"name": "[[\"" }}, "geometry": {geometry}}}"#)
}

pub fn gpx(places: &[Point]) -> String {
    let point = |(index, [latitude, longitude, elevation]): (usize, &Point)| {
        let time = format!("2026-07-14T{:02}:{:02}:00Z", index / 60 % 24, index % 60);
        format!(
            "<trkpt lat=\"{latitude}\" lon=\"{longitude}\"><ele>{elevation}</ele><time>{time}</time></trkpt>\n"
        )
    };
    let points: String = places.iter().enumerate().map(point).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<gpx xmlns=\"http://www.topografix.com/GPX/1/1\"><trk><name>Ann</name><trkseg>\n{points}</trkseg></trk></gpx>"
    )
}

#[test]
fn lengths_are_true_anywhere_on_earth() {
    for (latitude, longitude) in [(45.0, 6.0), (-0.3, -70.0), (-77.0, 20.0), (64.0, 179.2)] {
        let places = stage(latitude, longitude);
        let in_space = |&[latitude, longitude, elevation]: &Point| -> Point {
            geodetic2ecef(latitude.to_radians(), longitude.to_radians(), elevation, Ellipsoid::WGS84).into()
        };
        let length: f64 =
            places.windows(2).map(|pair| distance(in_space(&pair[0]), in_space(&pair[1]))).sum();
        let table: String = places
            .iter()
            .map(|[latitude, longitude, elevation]| format!("{latitude},{longitude},{elevation}\n"))
            .collect();
        for file in [geojson(&places), gpx(&places), format!("lat,lon,ele\n{table}")] {
            let track = read(file).unwrap();
            assert!(length > 145e3 && !track.is_closed());
            near(track.length(), length, 2e-4 * length);
            near_point([track.ranges().height[0], track.ranges().height[1], 0.0], [300.0, 1200.0, 0.0], 1e-6);
        }
    }
}

#[test]
fn x_is_east_and_the_projection_inverts() {
    let origin = GeoOrigin::new(52.0, -1.0).unwrap();
    let (latitude, longitude) = (52.003_f64, -0.996_f64);
    let [from, to] = [[52.0, -1.0], [latitude, longitude]].map(|place| place.map(f64::to_radians));
    let (east, north, _) = map_3d::geodetic2enu(to[0], to[1], 0.0, from[0], from[1], 0.0, Ellipsoid::WGS84);
    near_point(origin.projection(Axes::ZUp).to_world([latitude, longitude, 7.0]), [east, north, 7.0], 1e-5);
    near_point(origin.projection(Axes::YUp).to_world([latitude, longitude, 7.0]), [east, 7.0, -north], 1e-5);
    let projection = origin.projection(Axes::YUpLeft);
    for place in [[52.0, -1.0, 0.0], [54.5, 3.0, 100.0], [40.0, -20.0, -5.0]] {
        near_point(projection.to_earth(projection.to_world(place)), place, 1e-12);
    }
}

#[test]
fn logs_land_in_the_tracks_frame() {
    let places = stage(45.0, 6.0);
    let track = read(geojson(&places)).unwrap();
    let [latitude, longitude, elevation] = places[20];
    for file in
        [gpx(&places[20..22]), format!("Latitude,Longitude,Altitude (m)\n{latitude},{longitude},{elevation}")]
    {
        let mut log = LogReader::new("log", file.as_bytes(), &track).unwrap();
        near_point(
            log.next().unwrap().unwrap().position,
            track.gates(0).nth(20).unwrap().centre.unwrap(),
            1e-6,
        );
    }
    let file = gpx(&places[..2]);
    let mut log = LogReader::new("log", file.as_bytes(), &track).unwrap();
    let samples: Vec<_> = log.by_ref().map(Result::unwrap).collect();
    assert_eq!(
        (samples[1].time.unwrap() - samples[0].time.unwrap(), samples[1].line, log.car_name(0)),
        (60.0, 4, "Ann")
    );
    assert_eq!(locate(&track, samples[1].position).status, Status::On);

    let flat = read(format!("lat,lon\n45,6\n{latitude},{longitude}")).unwrap();
    assert!(!LogReader::new("log", file.as_bytes(), &flat).unwrap().has_height());
}

#[test]
fn parts_are_joined_and_strays_left_out() {
    let places = &stage(45.0, 6.0)[..40];
    let length = read(geojson(places)).unwrap().length();
    let backwards: Vec<Point> = places[20..].iter().rev().copied().collect();
    let parts = format!(
        r#"{{"type": "MultiLineString", "coordinates": [{}, {}]}}"#,
        coordinates(&places[..21]),
        coordinates(&backwards)
    );
    let features =
        [geojson(&stage(46.0, 7.0)[..3]), geojson(&places[..21]), geojson(&places[20..])].join(",");
    let route = gpx(places).replace("<trkseg>", "").replace("</trkseg>", "").replace("trk", "rte");
    let sparse = gpx(places).replace(&format!("<ele>{}</ele>", places[7][2]), "");
    for file in
        [parts, format!(r#"{{"type": "FeatureCollection", "features": [{features}]}}"#), route, sparse]
    {
        near(read(file).unwrap().length(), length, 1e-6);
    }
    let ring = r#"{"type": "Polygon", "coordinates": [[[6, 45], [6.01, 45], [6.01, 45.01], [6, 45]]]}"#;
    assert!(read(ring).unwrap().is_closed());
}

#[test]
fn bad_files_are_refused() {
    let places = &stage(45.0, 6.0)[..4];
    assert_refused(gpx(places).replace("lat=\"45\"", "lat=\"95\""), Some(3), "WGS84");
    assert_refused("\n\n".to_owned() + &gpx(places).replace("lat=\"45\"", "lat=\"95\""), Some(5), "WGS84");
    assert_refused(gpx(places).replace("</trkseg></trk></gpx>", ""), Some(6), "cut short");
    assert_refused(geojson(&[[5_000_000.0, 500_000.0, 0.0]; 2]), None, "WGS84");
    assert_refused(r#"{"type": "Point", "coordinates": [6, 45]}"#, None, "no line");
    assert_refused("<!DOCTYPE gpx [<!ENTITY a SYSTEM \"absent.xml\">]><gpx>&a;</gpx>", None, "DOCTYPE");
    assert_refused(format!("<gpx>{}", "<a b='/>'>".repeat(100_000)), Some(1), "nested");
    assert_refused(format!("{{\"a\": {}", "[".repeat(100_000)), Some(1), "nested");
}
