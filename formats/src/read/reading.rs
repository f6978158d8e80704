//! One read of a track file: the options that every format's reader obeys, and the notes that it leaves.

use std::path::{Path, PathBuf};

use trackspace_core::Axes;

use crate::error::{FormatError, Result, excerpt};
use crate::table::ColumnChoice;
use crate::text;

/// The options are those of [`TrackReader`](crate::TrackReader).
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub closed: Option<bool>,
    pub width: Option<f64>,
    pub scale: Option<f64>,
    pub axes: Option<Axes>,
    pub spline: Option<f64>,
    pub strict: bool,
    pub object: Option<String>,
    pub map_start: Option<[f64; 2]>,
    pub direction: Direction,
    pub from_laps: bool,
    pub columns: Vec<ColumnChoice>,
    /// The columns were named for a log, and this file may have none of them.
    pub columns_are_shared: bool,
    /// The folder of the file, unless it was given as bytes.
    pub folder: Option<PathBuf>,
    pub notes: Vec<String>,
}

/// The way in which the track will be driven, which decides the one-way branches that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Direction {
    #[default]
    AsDrawn,
    Reversed,
    /// The caller reverses the track, after edits that count `s` as drawn.
    ReversedLater,
}

impl Reading {
    /// Notes that the track differs from what the file describes. A strict read refuses instead.
    pub fn doubt(&mut self, note: String) -> Result<()> {
        if self.strict {
            return Err(FormatError::new(format!("{note} (a strict read refuses this)")));
        }
        self.notes.push(note);
        Ok(())
    }

    /// The contents of a file that this one names. Where the name holds folders that do not exist here, as
    /// when it was written on another machine, the file is looked for beside this one.
    pub fn companion(&self, name: &str) -> Result<Vec<u8>> {
        let needs = |why: &str| FormatError::new(format!("it needs the file {}, {why}", excerpt(name)));
        let folder = self.folder.as_deref().ok_or_else(|| needs("so it must be read by its path"))?;
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let path = [name, last].into_iter().map(|name| folder.join(name)).find(|path| Path::is_file(path));
        text::read_file(&path.ok_or_else(|| needs("which is not beside it"))?)
    }
}

/// Whether a name in a file is one that the user asked for, in any case.
pub fn is_named(name: &str, wanted: &str) -> bool {
    name.trim().to_lowercase() == wanted.trim().to_lowercase()
}

/// The words of a name in lower case: `PitLane_02` has `pit` and `lane`.
pub fn words(name: &str) -> impl Iterator<Item = String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        if !letter.is_alphabetic() || (was_lower && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
        was_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect::<Vec<_>>().into_iter()
}

/// The error for an object that the file does not have.
pub fn no_such_object<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> FormatError {
    FormatError::new(format!("nothing in it is named {}; it has {}", excerpt(wanted), name_list(names)))
}

/// The first few distinct names, for a message.
pub fn name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let mut distinct: Vec<&str> = Vec::new();
    for name in names.filter(|name| !name.is_empty()) {
        if distinct.len() <= SHOWN && !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    let listed: Vec<String> = distinct.iter().take(SHOWN).map(|name| excerpt(name)).collect();
    match distinct.len() {
        0 => "no names".into(),
        1..=SHOWN => listed.join(", "),
        _ => format!("{} and more", listed.join(", ")),
    }
}
