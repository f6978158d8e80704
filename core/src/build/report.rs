//! Gathers repairs by input index while the gates still change, and gives them their `s` at the end.

use crate::{TrackError, Warning, WarningKind};

/// The repairs of one route.
#[derive(Default)]
pub struct Report {
    /// The kind, and the first and last input index.
    notes: Vec<(WarningKind, usize, usize)>,
}

impl Report {
    pub fn note(&mut self, kind: WarningKind, source: usize) {
        self.note_range(kind, source, source);
    }

    /// `last` is less than `first` for a range that spans the start line.
    pub fn note_range(&mut self, kind: WarningKind, first: usize, last: usize) {
        self.notes.push((kind, first, last));
    }

    /// Neighbouring notes of one kind become one warning. `range_of` gives the `s` from one input index to another.
    pub fn finish(
        mut self,
        range_of: impl Fn(usize, usize) -> [f64; 2],
        route: usize,
        circuit: Option<f64>,
        strict: bool,
    ) -> Result<Vec<Warning>, TrackError> {
        self.notes.sort_unstable_by_key(|&(kind, first, last)| (kind as u8, first, last));
        self.notes.dedup_by(|(kind, first, last), (kept_kind, kept_first, kept_last)| {
            let touches = kind == kept_kind && kept_first <= kept_last && *first <= *kept_last + 1;
            if touches && (*last > *kept_last || last < first) {
                *kept_last = *last;
            }
            touches
        });
        self.notes.sort_by_key(|&(_, first, _)| first);
        let wrap = |s: f64| circuit.filter(|&length| s > length).map_or(s, |length| s - length);
        let warnings = self.notes.into_iter().map(|(kind, first, last)| {
            crate::description::warning(kind, route, range_of(first, last).map(wrap), first)
        });
        let warnings: Vec<Warning> = warnings.collect();
        match warnings.iter().find(|warning| strict && warning.kind.is_repair()) {
            Some(&Warning { kind, from_s, to_s, gate, .. }) => Err(TrackError::at(
                gate,
                format!(
                    "{} at s = {from_s:.2} to {to_s:.2}, which a strict build does not repair",
                    kind.words().0
                ),
            )),
            None => Ok(warnings),
        }
    }
}
