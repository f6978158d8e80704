//! The units that a column may have.

/// What a column measures, which decides the units that it may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Length,
    /// In radians unless the heading says otherwise.
    Angle,
    /// A latitude or a longitude, in degrees unless the heading says otherwise.
    Degrees,
    Time,
    Speed,
    Acceleration,
    /// Any unit is ignored.
    Plain,
    Text,
}

/// How a value is written, where a factor cannot say it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    /// Nothing is stated, or only what the values show anyway.
    Unstated,
    Plain,
    /// `95801.5` for 9:58:01.5.
    PackedTime,
    /// `4659.5` for 46 degrees and 59.5 minutes.
    PackedDegrees,
    DayFirst,
    MonthFirst,
}

/// What turns a column's values into metres, seconds, radians or, for a place on Earth, degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub factor: f64,
    pub notation: Notation,
}

const DEGREES: &[&str] = &["deg", "degree", "degrees", "°", "º", "â°"];
const RADIANS: &[&str] = &["rad", "radian", "radians"];

/// The first spelling of each is the one that messages give.
const SIZES: [(Quantity, f64, &[&str]); 31] = [
    (Quantity::Length, 1.0, &["m", "metre", "metres", "meter", "meters"]),
    (Quantity::Length, 1e3, &["km"]),
    (Quantity::Length, 1e-1, &["dm"]),
    (Quantity::Length, 1e-2, &["cm"]),
    (Quantity::Length, 1e-3, &["mm"]),
    (Quantity::Length, 0.3048, &["ft", "feet"]),
    (Quantity::Length, 0.0254, &["in", "inch"]),
    (Quantity::Length, 0.9144, &["yd"]),
    (Quantity::Angle, 1.0, RADIANS),
    (Quantity::Angle, std::f64::consts::PI / 180.0, DEGREES),
    (Quantity::Degrees, 1.0, DEGREES),
    (Quantity::Degrees, 1.0, &["dd", "decimal degrees", "wgs84"]),
    (Quantity::Degrees, 180.0 / std::f64::consts::PI, RADIANS),
    (Quantity::Degrees, ARC_MINUTE, &["arcmin"]),
    (Quantity::Degrees, 1.0 / 3600.0, &["arcsec"]),
    (Quantity::Degrees, 1e-7, &["e7", "dege7"]),
    (Quantity::Degrees, 180.0 / 2_147_483_648.0, &["semicircles"]),
    (Quantity::Time, 1.0, &["s", "sec", "secs", "second", "seconds"]),
    (Quantity::Time, 1e-3, &["ms", "msec", "millis", "milliseconds"]),
    (Quantity::Time, 1e-6, &["us", "µs", "μs", "usec", "micros", "microseconds"]),
    (Quantity::Time, 1e-9, &["ns", "nanos", "nanoseconds"]),
    (Quantity::Time, 60.0, &["min", "minutes"]),
    (Quantity::Time, 3600.0, &["h", "hours"]),
    (Quantity::Time, 86_400.0, &["days"]),
    (Quantity::Speed, 1.0, &["m/s", "mps"]),
    (Quantity::Speed, 1.0 / 3.6, &["km/h", "kmh", "kph", "kmph"]),
    (Quantity::Speed, 0.44704, &["mph"]),
    (Quantity::Speed, 0.3048, &["ft/s"]),
    (Quantity::Acceleration, 1.0, &["m/s2", "m/s^2", "m/s²", "m/s/s", "mps2"]),
    (Quantity::Acceleration, 9.80665, &["g"]),
    (Quantity::Acceleration, 0.3048, &["ft/s2", "ft/s^2", "ft/s²"]),
];

pub const ARC_MINUTE: f64 = 1.0 / 60.0;

const NOTATIONS: [(Quantity, Notation, &[&str]); 5] = [
    (Quantity::Time, Notation::PackedTime, &["hhmmss", "hhmmss.s", "hhmmss.ss", "hhmmss.sss"]),
    (Quantity::Time, Notation::DayFirst, &["dmy"]),
    (Quantity::Time, Notation::MonthFirst, &["mdy"]),
    (Quantity::Degrees, Notation::PackedDegrees, &["ddmm"]),
    (Quantity::Time, Notation::Unstated, &["utc", "gmt", "unix", "unix time", "epoch", "since 1970", "txt"]),
];

impl Unit {
    pub const UNSTATED: Self = Self { factor: 1.0, notation: Notation::Unstated };

    /// From a spelling in lower case. A minus sign before it turns the column's sign.
    pub fn of(spelling: &str, quantity: Quantity) -> Option<Self> {
        if matches!(quantity, Quantity::Plain | Quantity::Text) {
            return Some(Self::UNSTATED);
        }
        let (sign, spelling) = spelling.strip_prefix('-').map_or((1.0, spelling), |rest| (-1.0, rest));
        let is_it = |measures: Quantity, names: &[&str]| measures == quantity && names.contains(&spelling);
        let sized = SIZES.iter().find(|(measures, _, names)| is_it(*measures, names));
        let written = NOTATIONS.iter().find(|(measures, _, names)| is_it(*measures, names));
        match (sized, written) {
            (Some(&(_, size, _)), _) => Some(Self { factor: sign * size, notation: Notation::Plain }),
            (_, Some(&(_, notation, _))) => Some(Self { factor: sign, notation }),
            // A heading such as `time (h:mm:ss)` gives the form, which the values show anyway.
            _ => (quantity == Quantity::Time && (spelling.contains(':') || spelling.contains("iso")))
                .then_some(Self::UNSTATED),
        }
    }
}

fn spellings() -> impl Iterator<Item = (Quantity, &'static [&'static str])> {
    let sized = SIZES.iter().map(|&(quantity, _, names)| (quantity, names));
    sized.chain(NOTATIONS.iter().map(|&(quantity, _, names)| (quantity, names)))
}

/// Whether a spelling in lower case is a unit of anything.
pub fn is_known(spelling: &str) -> bool {
    spellings().any(|(_, names)| names.contains(&spelling))
}

/// For a message.
pub fn list(quantity: Quantity) -> String {
    let names = spellings().filter(|&(measures, _)| measures == quantity).map(|(_, names)| names[0]);
    names.collect::<Vec<_>>().join(", ")
}
