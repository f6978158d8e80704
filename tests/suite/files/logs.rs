//! Position logs.

use trackspace::formats::{FormatError, LogReader, Sample};

use crate::shapes::*;

fn samples(text: &str) -> Result<Vec<Sample>, FormatError> {
    LogReader::new("log", text.as_bytes(), &straight(100.0))?.collect()
}

#[test]
fn times_in_every_form() {
    let time = |text: &str| samples(&format!("time;x;y\n{text};0;0")).map(|samples| samples[0].time.unwrap());
    let forms = [
        ("3723,5", 3723.5),
        ("1:02:03.5", 3723.5),
        ("26:00:00,25", 93_600.25),
        ("62:03.5", 3723.5),
        ("1970-01-01T01:02:03.5Z", 3723.5),
        ("1970-01-01 01:02:03.5", 3723.5),
        ("2023-11-14T23:13:20.000001+01:00", 1_700_000_000.000_001),
    ];
    forms.into_iter().for_each(|(text, seconds)| near(time(text).unwrap(), seconds, 3e-7));
    for bad in ["12:30", "1:61:00", "2023-02-30T00:00:00Z", "2023-11-14", "14/11/2023 10:00:00", "", "nan"] {
        assert_eq!(time(bad).unwrap_err().line(), Some(2), "{bad}");
    }
    assert_eq!(samples("Time (ms),x,y\n1500,0,0").unwrap()[0].time, Some(1.5));
}

#[test]
fn cars_resets_and_missing_positions() {
    let text = "car,x,y,z,reset,note\n#44,1,2,3,0\n# a comment\n\"Doe, J\",,2,3,TRUE,x\n#44,inf,2,NaN,,\n";
    let mut log = LogReader::new("log", text.as_bytes(), &straight(100.0)).unwrap();
    let rows: Vec<Sample> = log.by_ref().map(Result::unwrap).collect();
    assert_eq!(
        rows.iter().map(|row| (row.car, row.reset, row.line)).collect::<Vec<_>>(),
        [(0, false, 2), (1, true, 4), (0, false, 5)]
    );
    assert!(rows[0].position == [1.0, 2.0, 3.0] && rows[1].position[0].is_nan());
    assert_eq!(
        (log.car_name(0), log.car_name(1), log.has_history(), log.has_height()),
        ("#44", "Doe, J", true, true)
    );
}

#[test]
fn what_cannot_be_read_is_refused() {
    assert!(samples("lat,lon\n45,9").unwrap_err().cause().contains("place on Earth"));
    assert!(samples("0,1,2,3\n").unwrap_err().cause().contains("no header"));
    assert_eq!(samples("x,y,reset\n0,0,0\n0,0,3").unwrap_err().line(), Some(3));
    assert_eq!(samples("x,y\n").unwrap(), []);
}
