//! Headers, units and times, in the forms that loggers give them.

use super::*;

#[test]
fn the_exports_of_loggers_are_read_as_they_are() {
    type Write = fn(f64, Point) -> String;
    let exports: [(&str, Write); 12] = [
        (
            "This file is created using RaceChrono\nFormat,3\nCreated,22/02/2026,10:00\n\n\
             timestamp,lap_number,elapsed_time,altitude,latitude,longitude,speed,speed\n\
             unix time,,s,m,deg,deg,m/s,m/s\n,,,100: gps,100: gps,100: gps,100: gps,calc",
            |time, [north, east, up]| format!("{},,{time},{up},{north},{east},20,20", 1.7e9 + time),
        ),
        (
            "Harry's GPS LapTimer\nINDEX,LAPINDEX,DATE,TIME,TIME_LAP,LATITUDE,LONGITUDE,HEIGHT_M,GPSFIX[NOFIX/2D/3D]",
            |time, [north, east, _]| {
                format!("1,3,14-AUG-16,{},0,{north},{east},740,2", clock(6e4 + time, ":"))
            },
        ),
        (
            "# RaceRender Data: TrackAddict\n# End Point: 47.0, 8.0  @ -1.00 deg\n\
             \"Time\",\"UTC Time\",\"Latitude\",\"Longitude\",\"Altitude (m)\",\"Altitude (ft)\",\"Accel X\",\"RPM (rpm) *OBD\"",
            |time, [north, east, up]| {
                format!("{time},{},{north},{east},{up},328,0.1,900\n# Lap 0: 00:00:50", 1.7e9 + time)
            },
        ),
        (
            "\"Format\",\"AiM CSV File\"\n\"Time\",\"9:58 AM\"\n\"Beacon Markers\",\"2.0\",\"52.0\"\n\n\
             \"Time\",\"GPS LatAcc\",\"GPS Latitude\",\"GPS Longitude\",\"GPS Altitude\"\n\
             \"Time\",\"GPS LatAcc\",\"GPS Latitude\",\"GPS Longitude\",\"GPS Altitude\"\n\
             \"s\",\"g\",\"deg\",\"deg\",\"ft\"\n\"\",\"1\",\"2\",\"3\",\"4\"\n",
            |time, [north, east, up]| {
                format!("\"{time}\",\"0.3\",\"{north}\",\"{east}\",\"{}\"", up / 0.3048)
            },
        ),
        (
            "\"Interval\"|\"ms\"|0|0|1,\"Utc\"|\"ms\"|0|0|1,\"Latitude\"|\"Degrees\"|0|0|2,\"Longitude\"|\"Degrees\"|0|0|2",
            |time, [north, east, _]| format!("{},{},{north},{east}", 1e3 * time, 1.7e12 + 1e3 * time),
        ),
        (
            "driver,best_lap_ms\nA,50000\nlaps_ms\n50000,50000,50000,50000\n\ntime,lat,lng",
            |time, [north, east, _]| format!("{time},{north},{east}"),
        ),
        ("%time,field.header.seq,field.latitude,field.longitude", |time, [north, east, _]| {
            format!("{:.0},7,{north},{east}", 1.7e18 + 1e9 * time)
        }),
        ("timestamp,lat,lon", |time, [north, east, _]| format!("{},{north},{east}", 1.7e15 + 1e6 * time)),
        ("time,lat,lon\n-,-,-", |time, [north, east, _]| {
            format!("{},{north},{east}", clock(35_880.0 + time, ""))
        }),
        ("\"time\n(s)\",\"lat\n(deg)\",\"lon\n(deg)\",alt", |time, [north, east, _]| {
            format!("{time},{north}N,{east}E,")
        }),
        ("Date,Time,lat,lon", |time, [north, east, _]| {
            format!("2026-01-01,0 days {},{north},{east}", clock(time, ":"))
        }),
        ("t;lat;lon;lat_min", |time, [north, east, _]| {
            format!("2026/01/01 {} +0100;{north};{east};0", clock(time, ":")).replace('.', ",")
        }),
    ];
    for (header, write) in exports {
        println!("{header}");
        timed(&on_earth(header, &driven(2), write)).assert_three_laps(None);
    }
    timed(&vbo(&driven(2), "")).assert_three_laps(None);
    timed(&table("time,x,y,x_min,y_min", &driven(2), |time, [x, y, _]| format!("{time},{x},{y},0,0")))
        .assert_three_laps(None);
}

#[test]
fn columns_units_scale_and_rate_can_be_given() {
    let file = table("tick,east_west,b,x", &driven(2), |time, [x, y, _]| {
        format!("{},{},{},0", 1e3 * time, 10.0 * x, 10.0 * y)
    });
    let named = options(&["time=tick:ms", "x=east_west:dm", "y=b:dm"]);
    for options in [named, options(&["x=2", "y=B"]).scale(0.1).rate(2.0)] {
        time_on(&circuit(), &file, &options).unwrap().assert_three_laps(None);
    }
    let bare =
        on_earth("", &driven(2), |time, [north, east, _]| format!("{time},{},{}", 60.0 * north, -east));
    time_on(&circuit(), &bare, &options(&["time=1", "lat=2:arcmin", "lon=3:-deg"]))
        .unwrap()
        .assert_three_laps(None);
    let error = samples("time,x,y\n0,0,0", &options(&["car=driver"])).unwrap_err();
    assert!(
        error.cause().contains("no column \"driver\"") && error.cause().contains("\"time\", \"x\", \"y\"")
    );
    assert!(samples("x,y\n0,0", &LogOptions::new().rate(0.0)).unwrap_err().cause().contains("positive"));
}

#[test]
fn a_driver_or_a_vehicle_is_a_car() {
    for heading in ["driver_number", "Driver", "vehicle", "Car Number"] {
        let file = table(&format!("date,{heading},x,y"), &driven(2), |time, [x, y, _]| {
            let date = format!("2026-01-01T{}+00:00", clock(time, ":"));
            format!("{date},44,{x},{y}\n{date},1,{},{}", -x, -y)
        });
        let timed = timed(&file);
        assert!(timed.names == ["44", "1"] && timed.laps(0).len() == 3 && timed.warnings().is_empty());
    }
}

fn gpx(tracks: &[(&str, Option<f64>)]) -> String {
    let track = |&(name, start): &(&str, Option<f64>)| {
        on_earth(&format!("<trk><name>{name}</name><trkseg>"), &driven(1), |time, [north, east, _]| {
            let time = start.map(|start| format!("<time>2026-05-01T{}Z</time>", clock(start + time, ":")));
            format!("<trkpt lat=\"{north}\" lon=\"{east}\">{}</trkpt>", time.unwrap_or_default())
        }) + "</trkseg></trk>"
    };
    format!("\n\n<?xml version=\"1.0\"?><gpx>\n{}</gpx>", tracks.iter().map(track).collect::<String>())
}

#[test]
fn each_timed_track_of_a_gpx_file_is_a_car() {
    let rides = timed(&gpx(&[("Plan", None), ("Ride", Some(0.0)), ("Ride", Some(9.0))]));
    rides.assert_three_laps(None);
    assert_eq!(rides.names, ["Ride", "Ride (2)"]);
    assert_eq!(timed(&gpx(&[("Ride", Some(0.0)), ("Ride", Some(200.0))])).names, ["Ride"]);

    let file = gpx(&[("Ride", Some(0.0))]);
    timed(&file.replace("<time>2026-05-01T00:00:20.00Z</time>", ""))
        .assert_three_laps(Some("no time, on line 25"));
    let error = samples(&file.replace("Z<", "+0000Z<"), &LogOptions::new()).unwrap_err();
    assert!(error.line() == Some(5) && error.cause().contains("00:00:00.00+0000Z"), "{error}");
}

#[test]
fn formats_that_are_not_read_are_named_with_the_way_out() {
    let files: [(&[u8], &str, &str); 6] = [
        (b"$GPRMC,095800.00,A,4659.97932,N,00800.14462,E,38.9,,010126,,,A*47\n", "NMEA", "GPX"),
        (b"<?xml version=\"1.0\"?><TrainingCenterDatabase/>", "TCX", "GPX"),
        (b"\x0E\x10\x43\x08\x78\x06\0\0.FIT\x96\x85", "FIT", "GPX"),
        (b"\x93NUMPY\x01\0v\0{'descr': '<f8'", "NumPy", "numpy.load"),
        (b"#ROSBAG V2.0\n", "ROS bag", "CSV"),
        (b"[{\"x\": 1, \"y\": 2}]", "JSON", "CSV"),
    ];
    for (bytes, name, way_out) in files {
        let as_log = LogOptions::new().read("file", bytes, &ring()).err().unwrap();
        let as_track = trackspace::formats::TrackReader::new().read_bytes("file", bytes).unwrap_err();
        for error in [as_log, as_track] {
            assert!(error.cause().contains(name) && error.cause().contains(way_out), "{error}");
        }
    }
}
