//! Columns of times.

use super::heading::Role;
use super::unit::{Notation, Unit};
use super::{Column, Table, value};
use crate::error::{FormatError, Result};
use crate::text;

/// Seconds since 1970 in the years 1989 to 2103. In a smaller unit they are far too many to be seconds.
const RECENT: std::ops::Range<f64> = 6e8..4.2e9;
const SINCE_1970: [(f64, &str); 3] =
    [(1e3, "milliseconds since 1970"), (1e6, "microseconds since 1970"), (1e9, "nanoseconds since 1970")];

impl Table<'_> {
    /// The best column for a role whose first values are times.
    pub fn column_of_times(&mut self, role: Role) -> Option<Column> {
        let column = self.candidates(role).into_iter().map(|(_, column)| column).find(|column| {
            let mut is_time = false;
            self.look_ahead(|fields| {
                let field = fields.get(column.index).filter(|field| !value::is_missing(field));
                is_time = field.is_some_and(value::is_value);
                field.is_none()
            });
            is_time
        })?;
        Some(self.used(column))
    }

    /// The column with the unit that its first numbers show, and that unit in words, if they are not seconds.
    pub fn guess_time_unit(&mut self, column: Column) -> Option<(Column, &'static str)> {
        if column.has_unit() {
            return None;
        }
        let (mut last, mut guess) = (None, None);
        self.look_ahead(|fields| {
            let number = fields.get(column.index).and_then(value::number).map(|(number, _)| number);
            // Some loggers write 0 until they have the time.
            let Some(time) = number.filter(|&number| number != 0.0) else { return true };
            if let Some(&(count, name)) =
                SINCE_1970.iter().find(|(count, _)| RECENT.contains(&(time / count)))
            {
                guess = Some((Unit { factor: 1.0 / count, notation: Notation::Plain }, name));
                return false;
            }
            let Some(seconds) = value::unpack_time(time).filter(|_| (1e4..24e4).contains(&time)) else {
                return false;
            };
            // From 095959 to 100000, a second passes.
            let skips = last.replace((time, seconds)).is_some_and(|(time_before, seconds_before)| {
                time - time_before > 40.0 && (0.0..=2.0).contains(&(seconds - seconds_before))
            });
            guess = skips.then_some((Unit { factor: 1.0, notation: Notation::PackedTime }, "hhmmss"));
            !skips
        });
        guess.map(|(unit, name)| (Column { unit, ..column }, name))
    }

    /// In seconds. `None` for an empty field or NaN.
    pub fn time(&self, column: Column) -> Result<Option<f64>> {
        let field = self.field(column)?;
        if field.contains(&b':') || field.contains(&b'T') && !value::is_missing(field) {
            let time = value::time(&text::narrow(field), column.unit.notation);
            return time.map(Some).ok_or_else(|| self.bad_time(column));
        }
        match self.optional_number(column) {
            Ok(Some(time)) if time.is_infinite() => Err(self.bad_value(column, "a finite number")),
            Ok(time) => Ok(time.filter(|time| !time.is_nan())),
            Err(error) if value::number(field).is_some() => Err(error),
            Err(_) => Err(self.bad_time(column)),
        }
    }

    pub fn bad_time(&self, column: Column) -> FormatError {
        let text = self.text(column).unwrap_or_default();
        let has_date =
            [Notation::DayFirst, Notation::MonthFirst].map(|order| value::time(&text, order).is_some());
        let advice = match has_date {
            [false, false] => "",
            _ => "; say whether the day or the month comes first, with --column time=HEADING:dmy or :mdy",
        };
        self.bad_value(column, &format!("seconds, h:mm:ss or an ISO 8601 time{advice}"))
    }
}
