//! Writes tracks.

mod outline;
mod whole;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use trackspace_core::internal::{AxesConversion, TrackModel};
use trackspace_core::{Axes, Track};

use crate::baked;
use crate::error::{FormatError, Result};
use crate::read::{AXES_COMMENT, GATE_COLUMNS};
pub use whole::write_whole;

/// A format in which tracks are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackFormat {
    /// `.csv`: the gates of the main road, with their up vectors and centre points.
    GateCsv,
    /// `.obj`: one ribbon of quads per route.
    Obj,
    /// `.track`: everything, bit for bit.
    Baked,
}

impl TrackFormat {
    /// The format that a file's extension names.
    ///
    /// # Errors
    /// If it names none.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Ok(Self::GateCsv),
            Some("obj") => Ok(Self::Obj),
            Some("track") => Ok(Self::Baked),
            _ => Err(FormatError::new("the name must end in .csv, .obj or .track").in_file(path.display())),
        }
    }
}

/// Writes a track in the format that the file's extension names, whole or not at all.
///
/// # Errors
/// If the extension names no format, or the file cannot be written.
pub fn save_track(track: &Track, path: impl AsRef<Path>) -> Result<()> {
    TrackWriter::new(TrackFormat::of_path(&path)?).save(track, path)
}

/// Writes tracks in one format. Numbers keep all their digits.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TrackWriter {
    format: TrackFormat,
    axes: Option<Axes>,
    writes_outline: bool,
}

impl TrackWriter {
    /// A writer for a format.
    pub fn new(format: TrackFormat) -> Self {
        Self { format, axes: None, writes_outline: false }
    }

    /// The axes of a CSV or OBJ file. By default CSV has the track's own, and OBJ has y up, as modelling
    /// programs expect. A baked track always keeps its own.
    pub fn axes(self, axes: Axes) -> Self {
        Self { axes: Some(axes), ..self }
    }

    /// Writes the track's [`outline`](trackspace_spatial::outline) instead of its road: as CSV, the points of each wall,
    /// and as OBJ, upright quads over the default height band.
    ///
    /// # Errors
    /// If the format is the baked one.
    pub fn outline(self) -> Result<Self> {
        match self.format {
            TrackFormat::Baked => Err(FormatError::new("an outline is written as .csv or .obj")),
            _ => Ok(Self { writes_outline: true, ..self }),
        }
    }

    /// Writes a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, track: &Track, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write(track, out))
    }

    /// Writes to any destination, which should be buffered.
    ///
    /// # Errors
    /// Those of the destination.
    pub fn write(&self, track: &Track, mut out: impl Write) -> io::Result<()> {
        match self.format {
            TrackFormat::GateCsv if self.writes_outline => {
                outline::csv(track, self.axes.unwrap_or(track.axes()), &mut out)
            }
            TrackFormat::Obj if self.writes_outline => {
                outline::obj(track, self.axes.unwrap_or(Axes::YUp), &mut out)
            }
            TrackFormat::GateCsv => gate_csv(track, self.axes.unwrap_or(track.axes()), &mut out),
            TrackFormat::Obj => obj(track, self.axes.unwrap_or(Axes::YUp), &mut out),
            TrackFormat::Baked => out.write_all(&baked::write(track)),
        }
    }

    /// What this format does not keep of a track.
    pub fn losses(&self, track: &Track) -> Vec<&'static str> {
        let (model, is_csv) = (track.model(), self.format == TrackFormat::GateCsv);
        let losses = [
            (is_csv && model.routes.len() > 1, "its branches"),
            (!is_csv && model.routes.len() > 1, "how its branches connect"),
            (model.table.gap.contains(&true), "its gaps"),
            (model.origin.is_some(), "its place on Earth"),
            (!model.closed && looks_closed(track), "that it is open"),
        ];
        losses
            .into_iter()
            .filter(|&(lost, _)| lost && self.format != TrackFormat::Baked && !self.writes_outline)
            .map(|(_, what)| what)
            .collect()
    }
}

fn looks_closed(track: &Track) -> bool {
    let model = track.model();
    let centres: Vec<_> = model.given_gates(0).map(|row| model.table.gate(row).centre()).collect();
    trackspace_core::internal::looks_closed(&centres, model.table.gate(0).across().mag())
}

fn gate_csv(track: &Track, axes: Axes, out: &mut dyn Write) -> io::Result<()> {
    let model = track.model();
    writeln!(out, "{}", GATE_COLUMNS.join(","))?;
    // A circuit that would not be guessed to be one says so by ending with its first gate.
    let closing = (model.closed && !looks_closed(track)).then_some(0);
    for gate in model.given_gates(0).chain(closing).map(|row| model.table.gate(row)) {
        for (vector, end) in [(gate.left, ','), (gate.right, ','), (gate.up, ','), (gate.centre(), '\n')] {
            let [x, y, z] = axes.to_world(vector);
            write!(out, "{x:?},{y:?},{z:?}{end}")?;
        }
    }
    Ok(())
}

/// Gaps keep their faces, in a group of their own, so that the file is still one ribbon per route.
fn obj(track: &Track, axes: Axes, out: &mut dyn Write) -> io::Result<()> {
    let model = track.model();
    writeln!(out, "# A track from trackspace\n{AXES_COMMENT} {axes}")?;
    let mut written = 0;
    for route in 0..model.routes.len() {
        let name = if route == 0 { "road".into() } else { format!("branch_{route}") };
        writeln!(out, "o {name}")?;
        let rows: Vec<usize> = model.given_gates(route).collect();
        for [x, y, z] in rows
            .iter()
            .flat_map(|&row| [model.table.left[row], model.table.right[row]])
            .map(|point| axes.to_world(point))
        {
            writeln!(out, "v {x} {y} {z}")?;
        }
        let mut in_gap = false;
        for (index, &row) in
            rows.iter().enumerate().take(rows.len() - usize::from(route > 0 || !model.closed))
        {
            if std::mem::replace(&mut in_gap, model.table.gap[row]) != in_gap {
                writeln!(out, "g {name}{}", if in_gap { "_gap" } else { "" })?;
            }
            let [start, end] = [index, (index + 1) % rows.len()].map(|gate| written + 2 * gate + 1);
            writeln!(out, "f {start} {} {} {end}", start + 1, end + 1)?;
        }
        written += 2 * rows.len();
    }
    Ok(())
}

/// Users' text as a CSV field. Text that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number { "'" } else { "" };
    if text.contains([',', ';', '"', '\n', '\r', '\t']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
    } else if guard.is_empty() {
        text.into()
    } else {
        format!("{guard}{text}").into()
    }
}
