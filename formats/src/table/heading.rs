//! What a column's heading says, a name and perhaps a unit, and the roles that readers look for.

pub use super::unit::Quantity;
use super::unit::{self, Unit};

/// A column's heading.
#[derive(Clone, Debug)]
pub struct Heading {
    pub text: String,
    /// In lower case, with letters and digits only: `w_tr_left_m` and `W tr left (m)` are both `wtrleft`.
    name: String,
    unit: Option<String>,
    /// The name with its last word, if that word may be a unit or may not: `x_min` is no x in minutes.
    with_suffix: Option<String>,
}

fn squashed(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let lower = text.to_lowercase();
        // Loggers add a column's source after a star, or its unit, range and rate between bars.
        let label = lower.split_once(" *").map_or(lower.as_str(), |(label, _)| label.trim_end());
        let barred = label.split_once('|').map(|(name, rest)| (name, rest.split('|').next().unwrap_or(rest)));
        let bracketed = label.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
        let suffixed = label
            .match_indices(['_', ' ', '/', '-', '\n'])
            .map(|(index, _)| (&label[..index], &label[index + 1..]))
            .find(|(_, unit)| unit::is_known(unit));
        let stated = barred.or(bracketed);
        let (name, unit) = stated.or(suffixed).unwrap_or((label, ""));
        let mut heading = Self {
            text: text.to_owned(),
            name: squashed(name),
            unit: None,
            with_suffix: (stated.is_none() && suffixed.is_some()).then(|| squashed(label)),
        };
        heading.offer_unit(unit);
        heading
    }

    /// Sets the unit, unless there is one already.
    pub fn offer_unit(&mut self, spelling: &str) {
        let spelling = bare_unit(spelling);
        if self.unit.is_none() && !spelling.is_empty() {
            self.unit = Some(spelling);
        }
    }

    /// Gives the column a role, whatever its name, and perhaps another unit.
    pub fn assign(&mut self, role: Role, unit: Option<&str>) {
        let is_name_only = self.with_suffix.take().is_some() && self.unit(role.quantity).is_none();
        self.name = squashed(role.names[0]);
        self.unit = unit.map(str::to_owned).or(self.unit.take().filter(|_| !is_name_only));
    }

    /// Leaves the column with no role.
    pub fn hide(&mut self) {
        (self.name, self.with_suffix) = (String::new(), None);
    }

    /// Underscores in the name do not count.
    pub fn is(&self, name: &str) -> bool {
        spells(name, &self.name) || self.with_suffix.as_ref().is_some_and(|whole| spells(name, whole))
    }

    /// Whether both have the same name, whatever their case, punctuation and units.
    pub fn is_like(&self, other: &Self) -> bool {
        !self.name.is_empty() && self.name == other.name
    }

    /// `None` if it has a unit that does not fit the quantity.
    pub fn unit(&self, quantity: Quantity) -> Option<Unit> {
        self.unit.as_deref().map_or(Some(Unit::UNSTATED), |spelling| Unit::of(spelling, quantity))
    }

    /// The name, as a column of this quantity would have it.
    fn name_for(&self, quantity: Quantity) -> &str {
        self.with_suffix.as_ref().filter(|_| self.unit(quantity).is_none()).unwrap_or(&self.name)
    }
}

/// In lower case, without the quotes or brackets around it.
pub fn bare_unit(spelling: &str) -> String {
    spelling.replace(char::is_whitespace, " ").trim_matches(['"', '(', ')', '[', ']', ' ']).to_lowercase()
}

fn spells(name: &str, squashed: &str) -> bool {
    name.bytes().filter(|&byte| byte != b'_').eq(squashed.bytes())
}

/// A column that a reader looks for.
#[derive(Clone, Copy)]
pub struct Role {
    /// The preferred first.
    pub names: &'static [&'static str],
    pub quantity: Quantity,
    /// Accepts further names, which count only if no column has one of the others.
    also: fn(&str) -> bool,
}

impl Role {
    pub const fn new(quantity: Quantity, names: &'static [&'static str]) -> Self {
        Self { names, quantity, also: |_| false }
    }

    const fn or(self, also: fn(&str) -> bool) -> Self {
        Self { also, ..self }
    }

    /// Without the further names.
    pub const fn exactly(self) -> Self {
        Self::new(self.quantity, self.names)
    }

    /// How well a heading names this role, with 0 for the best.
    pub fn rank(&self, heading: &Heading) -> Option<usize> {
        let name = heading.name_for(self.quantity);
        let is_whole = |known: &str| heading.with_suffix.as_ref().is_some_and(|whole| spells(known, whole));
        let listed = self.names.iter().position(|known| spells(known, name) || is_whole(known));
        listed.or_else(|| (self.also)(name).then_some(self.names.len()))
    }

    pub fn is_among(&self, headings: &[Heading]) -> bool {
        headings.iter().any(|heading| self.rank(heading).is_some())
    }
}

/// Words after which a coordinate is a position's, as in `field.pose.position.x`, and not a speed's or a force's.
const IN_WORLD: [&str; 11] = [
    "position",
    "pos",
    "pose",
    "location",
    "translation",
    "point",
    "coord",
    "world",
    "global",
    "local",
    "utm",
];
const ON_EARTH: [&str; 9] =
    ["gps", "gnss", "position", "pos", "location", "fix", "field", "global", "coords"];

fn follows(name: &str, words: &[&str], endings: &[&str]) -> bool {
    let mut starts = endings.iter().filter_map(|ending| name.strip_suffix(ending));
    starts.any(|start| words.iter().any(|word| start.ends_with(word)))
}

fn is_coordinate(name: &str, axis: &str) -> bool {
    follows(name, &IN_WORLD, &[axis])
        || name.strip_suffix(axis) == Some("field")
        || name.strip_prefix(axis).is_some_and(|rest| ["pos", "position", "coord"].contains(&rest))
}

pub const X: Role = Role::new(Quantity::Length, &["x", "posx", "positionx", "centrex", "centerx", "xref"])
    .or(|name| is_coordinate(name, "x") || ["east", "easting"].contains(&name));
pub const Y: Role = Role::new(Quantity::Length, &["y", "posy", "positiony", "centrey", "centery", "yref"])
    .or(|name| is_coordinate(name, "y") || ["north", "northing"].contains(&name));
pub const Z: Role = Role::new(Quantity::Length, &["z", "posz", "positionz", "centrez", "centerz", "zref"])
    .or(|name| is_coordinate(name, "z"));
// Beside the full words, `lat` and `long` are accelerations.
pub const LATITUDE: Role = Role::new(Quantity::Degrees, &["latitude", "lat"])
    .or(|name| follows(name, &ON_EARTH, &["latitude", "lat"]) || name == "latitudens");
pub const LONGITUDE: Role = Role::new(Quantity::Degrees, &["longitude", "lon", "lng", "long"])
    .or(|name| follows(name, &ON_EARTH, &["longitude", "lon", "lng", "long"]) || name == "longitudeew");
pub const ELEVATION: Role = Role::new(Quantity::Length, &["ele", "elevation", "alt", "altitude", "z"])
    .or(|name| follows(name, &ON_EARTH, &["altitude", "alt", "elevation", "height"]));

pub const TIME: Role = Role::new(Quantity::Time, &["time", "timestamp", "datetime"]);
/// These are a log's time only if their values are times: a `date` may have no hour, and a `t` may be anything.
pub const LIKELY_TIME: Role = Role::new(
    Quantity::Time,
    &[
        "t",
        "elapsed_time",
        "time_elapsed",
        "seconds_elapsed",
        "session_time",
        "sim_time",
        "field_header_stamp",
        "header_stamp",
        "header_stamp_sec",
        "header_stamp_secs",
        "stamp",
        "utc_time",
        "utc",
        "unix_time",
        "gps_time",
        "location_timestamp_since1970",
        "logging_time",
        "rosbag_timestamp",
        "date",
        "sec",
        "secs",
        "seconds",
    ],
);
pub const CAR: Role = Role::new(
    Quantity::Text,
    &[
        "car",
        "car_id",
        "car_number",
        "vehicle",
        "vehicle_id",
        "vehicle_number",
        "driver_number",
        "driver",
        "driver_id",
    ],
);
pub const RESET: Role = Role::new(Quantity::Plain, &["reset"]);

/// Whether the headings name a position in the world or on Earth.
pub fn has_position(headings: &[Heading]) -> bool {
    let has = |role: Role| role.is_among(headings);
    (has(X) && (has(Y) || has(Z))) || (has(LATITUDE) && has(LONGITUDE))
}
