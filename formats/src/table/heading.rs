//! What a column's heading says: a name, and perhaps a unit.

/// What a column measures, which decides the units that it may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Length,
    /// In radians unless the heading says otherwise.
    Angle,
    /// In degrees unless the heading says otherwise.
    Degrees,
    Time,
    /// Any unit is ignored.
    Plain,
    Text,
}

/// The spellings of each unit, with its size in metres, radians or seconds.
const UNITS: [(Quantity, f64, &[&str]); 14] = [
    (Quantity::Length, 1.0, &["m", "metre", "metres", "meter", "meters"]),
    (Quantity::Length, 1e3, &["km"]),
    (Quantity::Length, 1e-2, &["cm"]),
    (Quantity::Length, 1e-3, &["mm"]),
    (Quantity::Length, 0.3048, &["ft", "feet"]),
    (Quantity::Length, 0.0254, &["in", "inch"]),
    (Quantity::Length, 0.9144, &["yd"]),
    (Quantity::Angle, 1.0, &["rad", "radians"]),
    (Quantity::Angle, std::f64::consts::PI / 180.0, &["deg", "degrees", "°"]),
    (Quantity::Time, 1.0, &["s", "sec", "secs", "seconds", "utc"]),
    (Quantity::Time, 1e-3, &["ms"]),
    (Quantity::Time, 1e-6, &["us", "µs", "μs"]),
    (Quantity::Time, 1e-9, &["ns"]),
    (Quantity::Time, 60.0, &["min"]),
];

fn known_unit(unit: &str) -> Option<(Quantity, f64)> {
    UNITS
        .iter()
        .find(|(.., spellings)| spellings.contains(&unit))
        .map(|&(quantity, size, _)| (quantity, size))
}

/// A column's heading.
#[derive(Clone, Debug)]
pub struct Heading {
    pub text: String,
    /// In lower case, with letters and digits only: `w_tr_left_m` and `W tr left (m)` are both `wtrleft`.
    name: String,
    unit: Option<String>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let lower = text.to_lowercase();
        let bracketed = lower.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
        let suffixed = lower.rsplit_once(['_', ' ', '/', '-']).filter(|(_, unit)| known_unit(unit).is_some());
        let (name, unit) =
            bracketed.or(suffixed).map_or((lower.as_str(), ""), |(name, unit)| (name, unit.trim()));
        Self {
            text: text.to_owned(),
            name: name.chars().filter(|letter| letter.is_alphanumeric()).collect(),
            unit: (!unit.is_empty()).then(|| unit.to_owned()),
        }
    }

    /// Underscores in the name do not count.
    pub fn is(&self, name: &str) -> bool {
        name.bytes().filter(|&byte| byte != b'_').eq(self.name.bytes())
    }

    /// What the column's numbers are multiplied by, or `None` if its unit does not fit the quantity.
    pub fn factor(&self, quantity: Quantity) -> Option<f64> {
        let Some(unit) =
            self.unit.as_deref().filter(|_| !matches!(quantity, Quantity::Plain | Quantity::Text))
        else {
            return Some(1.0);
        };
        match (quantity, known_unit(unit)) {
            (Quantity::Degrees, Some((Quantity::Angle, size))) => {
                Some(if size == 1.0 { size.to_degrees() } else { 1.0 })
            }
            (_, Some((measures, size))) => (measures == quantity).then_some(size),
            // A heading such as `time (h:mm:ss)` gives the form, which the values show anyway.
            (Quantity::Time, None) => (unit.contains(':') || unit.contains("iso")).then_some(1.0),
            (_, None) => None,
        }
    }
}

/// A column that a reader looks for.
#[derive(Clone, Copy)]
pub struct Role {
    /// The preferred first.
    pub names: &'static [&'static str],
    pub quantity: Quantity,
}

impl Role {
    pub const fn new(quantity: Quantity, names: &'static [&'static str]) -> Self {
        Self { names, quantity }
    }

    pub fn is_among(&self, headings: &[Heading]) -> bool {
        headings.iter().any(|heading| self.names.iter().any(|name| heading.is(name)))
    }
}

pub const X: Role = Role::new(Quantity::Length, &["x", "posx", "positionx", "centrex", "centerx", "xref"]);
pub const Y: Role = Role::new(Quantity::Length, &["y", "posy", "positiony", "centrey", "centery", "yref"]);
pub const Z: Role = Role::new(Quantity::Length, &["z", "posz", "positionz", "centrez", "centerz", "zref"]);
pub const LATITUDE: Role = Role::new(Quantity::Degrees, &["lat", "latitude"]);
pub const LONGITUDE: Role = Role::new(Quantity::Degrees, &["lon", "longitude", "lng", "long"]);
pub const ELEVATION: Role = Role::new(Quantity::Length, &["ele", "elevation", "alt", "altitude", "z"]);

/// Whether the headings name a position in the world or on Earth.
pub fn has_position(headings: &[Heading]) -> bool {
    let has = |role: Role| role.is_among(headings);
    (has(X) && (has(Y) || has(Z))) || (has(LATITUDE) && has(LONGITUDE))
}
