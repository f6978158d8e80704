//! Columns that the user names.

use std::str::FromStr;

use super::heading::{CAR, ELEVATION, Heading, LATITUDE, LIKELY_TIME, LONGITUDE, RESET, Role, TIME, X, Y, Z};
use super::unit::{self, Quantity, Unit};
use crate::error::{FormatError, excerpt};

/// Each role's name; the roles that its own names have; and the other kind of position, which it rules out.
const ROLES: [(&str, &[Role], &[Role]); 8] = [
    ("time", &[TIME, LIKELY_TIME], &[]),
    ("car", &[CAR], &[]),
    ("x", &[X], &[LATITUDE, LONGITUDE]),
    ("y", &[Y], &[LATITUDE, LONGITUDE]),
    ("z", &[Z, ELEVATION], &[]),
    ("lat", &[LATITUDE], &[X, Y, Z]),
    ("lon", &[LONGITUDE], &[X, Y, Z]),
    ("reset", &[RESET], &[]),
];

/// Says which column of a log has a role. It is parsed from `ROLE=HEADING` or `ROLE=HEADING:UNIT`.
///
/// The roles are `time`, `car`, `x`, `y`, `z`, `lat`, `lon` and `reset`. In place of a heading there may be the
/// column's number from 1, or nothing, which says that no column has the role.
///
/// ```
/// # use trackspace_formats::ColumnChoice;
/// assert!("time=tstamp:ms".parse::<ColumnChoice>().is_ok());
/// assert!("speed=v".parse::<ColumnChoice>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnChoice {
    /// In `ROLES`.
    role: usize,
    heading: String,
    unit: Option<String>,
}

impl FromStr for ColumnChoice {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let known = |name: &str| ROLES.iter().position(|role| name.trim().eq_ignore_ascii_case(role.0));
        let Some((Some(role), rest)) = text.split_once('=').map(|(name, rest)| (known(name), rest)) else {
            let roles = ROLES.map(|role| role.0).join(", ");
            return Err(FormatError::new(format!("expected ROLE=HEADING[:UNIT], with a role from {roles}")));
        };
        let quantity = ROLES[role].1[0].quantity;
        let is_word =
            |unit: &str| unit.chars().all(|letter| letter.is_alphanumeric() || "-.°".contains(letter));
        let has_units = !matches!(quantity, Quantity::Plain | Quantity::Text);
        let (heading, unit) = match rest.rsplit_once(':').filter(|(_, unit)| has_units && is_word(unit)) {
            Some((heading, unit)) => (heading, Some(unit.to_lowercase()).filter(|unit| !unit.is_empty())),
            None => (rest, None),
        };
        if let Some(unit) = unit.as_deref().filter(|unit| Unit::of(unit, quantity).is_none()) {
            let (unit, name, units) = (excerpt(unit), ROLES[role].0, unit::list(quantity));
            return Err(FormatError::new(format!("{unit} is no unit of {name}; choose from {units}")));
        }
        Ok(Self { role, heading: heading.trim().to_owned(), unit })
    }
}

impl ColumnChoice {
    /// The column that it names: by the whole heading, else by the name alone, else by number.
    pub(crate) fn index(&self, headings: &[Heading]) -> Option<usize> {
        let own = Heading::new(&self.heading);
        let by = |is_it: &dyn Fn(&Heading) -> bool| headings.iter().position(is_it);
        by(&|heading| heading.text == self.heading)
            .or_else(|| by(&|heading| heading.text.eq_ignore_ascii_case(&self.heading)))
            .or_else(|| by(&|heading| Heading::new(&heading.text).is_like(&own)))
            .or_else(|| self.number().filter(|&index| index < headings.len()))
            .filter(|_| !self.heading.is_empty())
    }

    /// From 0.
    pub(crate) fn number(&self) -> Option<usize> {
        self.heading.parse::<usize>().ok()?.checked_sub(1)
    }

    /// What to say if the column is not there.
    pub(crate) fn missing(&self, headings: &[Heading]) -> Option<String> {
        (!self.heading.is_empty() && self.index(headings).is_none())
            .then(|| format!("there is no column {} for {}", excerpt(&self.heading), ROLES[self.role].0))
    }
}

/// Gives the chosen columns their roles. A choice whose column is not there does nothing, and of two for
/// one role the later counts.
pub fn apply(choices: &[ColumnChoice], headings: &mut [Heading]) {
    let found: Vec<(&ColumnChoice, Option<usize>)> =
        choices.iter().map(|choice| (choice, choice.index(headings))).collect();
    for &(choice, index) in &found {
        let (_, own, rivals) = ROLES[choice.role];
        let hidden = match index {
            Some(_) => [own, rivals].concat(),
            None if choice.heading.is_empty() => own.to_vec(),
            None => continue,
        };
        let is_rival = |heading: &&mut Heading| hidden.iter().any(|role| role.rank(heading).is_some());
        headings.iter_mut().filter(is_rival).for_each(Heading::hide);
    }
    for (place, &(choice, index)) in found.iter().enumerate() {
        let is_last = found[place + 1..].iter().all(|(later, _)| later.role != choice.role);
        if let Some(index) = index.filter(|_| is_last) {
            headings[index].assign(ROLES[choice.role].1[0], choice.unit.as_deref());
        }
    }
}
