//! Formats that are not read. They are named, with the way out, so that nobody has to guess from a parse error.

const TO_GPX: &str = "convert it to GPX, for instance with GPSBabel";
const EXPORT: &str = "export it as CSV from the program that it belongs to";
const FROM_ROS: &str = "export the topic with the positions as CSV";
const FROM_PANDAS: &str = "load it with pandas, and save it with to_csv";
const UNPACK: &str = "unpack it, or save it as CSV";

/// The offset and the bytes of each format's signature, its name and the way out.
const SIGNATURES: [(usize, &[u8], &str, &str); 22] = [
    (0, b"\xFF\xFE\0\0", "UTF-32", "save it as UTF-8"),
    (0, b"\0\0\xFE\xFF", "UTF-32", "save it as UTF-8"),
    (0, b"PK\x03\x04", "an archive or a workbook", UNPACK),
    (0, b"\x1F\x8B", "a gzip archive", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "a Zstandard archive", UNPACK),
    (0, b"\xFD7zXZ\0", "an xz archive", UNPACK),
    (0, b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (0, b"\xD0\xCF\x11\xE0", "an Excel workbook", "save it as CSV"),
    (
        0,
        b"\x93NUMPY",
        "in NumPy's format",
        "load it in Python with numpy.load(\"FILE.npy\") and pass the array to trackspace, or save that as CSV \
         with numpy.savetxt and a header",
    ),
    (8, b".FIT", "a Garmin FIT file", TO_GPX),
    (0, b"\xB5\x62", "a u-blox UBX log", TO_GPX),
    (0, b"#ROSBAG", "a ROS bag", FROM_ROS),
    (0, b"\x89MCAP", "an MCAP recording", FROM_ROS),
    (0, b"SQLite format 3\0", "an SQLite database or a ROS 2 bag", "export the positions as CSV"),
    (0, b"PAR1\x15", "a Parquet file", FROM_PANDAS),
    (0, b"ARROW1\0", "an Arrow file", FROM_PANDAS),
    (0, b"\x89HDF", "an HDF5 file", FROM_PANDAS),
    (0, b"MATLAB 5.0 MAT", "a MATLAB file", EXPORT),
    (0, b"MDF     ", "an ASAM MDF file", EXPORT),
    (0, b"ULog\x01", "a PX4 ULog", EXPORT),
    (0, b"<hCNF", "an AiM XRK log", "export it as CSV from Race Studio"),
    (0, b"\x40\0\0\0\0\0\0\0", "a MoTeC LD log", "export it as CSV from i2"),
];

/// The bytes that [`check_start`] looks at.
pub const SIGNATURE_BYTES: u64 = 16;

pub fn check_start(bytes: &[u8]) -> Result<(), String> {
    let has =
        |offset: usize, signature: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    match SIGNATURES.iter().find(|&&(offset, signature, ..)| has(offset, signature)) {
        Some((.., name, way_out)) => Err(refusal(name, way_out)),
        None => Ok(()),
    }
}

/// Checks a line above a table's header.
pub fn check_line(line: &[u8]) -> Result<(), String> {
    match line.trim_ascii() {
        _ if line.contains(&0) => Err("this is not a text file".into()),
        [b'$', b'G' | b'B', sentence @ ..] if is_sentence(sentence) => Err(refusal("an NMEA log", TO_GPX)),
        [b'H', b'F', b'D', b'T', b'E', ..] => Err(refusal("an IGC flight log", TO_GPX)),
        _ => Ok(()),
    }
}

/// Checks the first line of a file that has no table. Above one, JSON can be a mere title.
pub fn check_first_line(line: &[u8]) -> Result<(), String> {
    match line.trim_ascii() {
        [b'['] | [b'{'] | [b'[', b'{' | b'[', ..] | [b'{', b'"', ..] => {
            Err(refusal("JSON", "save its records as CSV, for instance with pandas.read_json and to_csv"))
        }
        _ => Ok(()),
    }
}

/// What follows `$G` in `$GPRMC,...`.
fn is_sentence(rest: &[u8]) -> bool {
    rest.get(4) == Some(&b',') && rest[..4].iter().all(u8::is_ascii_uppercase)
}

/// Checks the name of an XML document's root.
pub fn check_root(name: &str) -> Result<(), String> {
    match name {
        "TrainingCenterDatabase" => Err(refusal("a Garmin TCX file", TO_GPX)),
        "kml" => Err(refusal("a KML file", TO_GPX)),
        "osm" => Err(refusal("an OpenStreetMap extract", "export the road's ways as GeoJSON or GPX")),
        "LapTimerDB" => Err(refusal("a database of Harry's LapTimer", "export the laps as CSV or VBO")),
        _ => Ok(()),
    }
}

fn refusal(name: &str, way_out: &str) -> String {
    format!("it is {name}, which is not read; {way_out}")
}
