//! What cleaning did to a log.

use crate::error::FormatError;

#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    NoFix,
    Held,
    Wild,
    NoTime,
    Wobble,
    Rollover,
    CutShort,
}

impl Repair {
    /// The fault, and what is done about it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NoFix => ("the position is 0, 0, which means no fix", "skipped"),
            Self::Held => ("the position repeats and then catches up", "skipped as a dropout"),
            Self::Wild => ("the position leaps away from the car's path", "skipped"),
            Self::NoTime => ("there is no time", "left out"),
            Self::Wobble => ("the time is out of order", "skipped"),
            Self::Rollover => ("the clock starts again from zero", "taken as rolling over"),
            Self::CutShort => ("the file ends in the middle of a row", "left out"),
        }
    }
}

/// Each kind that has occurred, with its first line and its number of rows.
#[derive(Default)]
pub struct Repairs(Vec<(Repair, u64, u64)>);

impl Repairs {
    pub fn add(&mut self, repair: Repair, line: u64) {
        match self.0.iter_mut().find(|(known, ..)| *known == repair) {
            Some((_, first_line, rows)) => (*first_line, *rows) = (line.min(*first_line), *rows + 1),
            None => self.0.push((repair, line, 1)),
        }
    }

    pub fn messages(&self) -> Vec<String> {
        let message = |&(repair, line, rows): &(Repair, u64, u64)| {
            let (fault, remedy) = repair.words();
            match rows {
                1 => format!("{fault}, on line {line}: {remedy}"),
                _ => format!("{fault}, in {rows} rows from line {line}: {remedy}"),
            }
        };
        self.0.iter().map(message).collect()
    }

    /// The error of a strict read.
    pub fn refusal(&self) -> Option<FormatError> {
        let &(repair, line, _) = self.0.iter().min_by_key(|(_, line, _)| *line)?;
        Some(FormatError::at(line, format!("{} (a strict read refuses this)", repair.words().0)))
    }
}
