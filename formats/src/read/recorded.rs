//! Mends a bare line that was recorded rather than drawn, or finds the circuit in it.

use trackspace_core::internal::{AxesConversion, looks_closed, plan};
use trackspace_core::{Axes, CentrePoint};
use ultraviolet::DVec3;

use super::reading::Reading;
use crate::error::{FormatError, Result};
use crate::recording::line::{close_lap, find_circuit, moving_points, repeated_lap};

/// Metres: the width of a circuit from laps unless one is given, and the least that laps may lie apart.
pub const USUAL_WIDTH: f64 = 12.0;

/// What a recording has beside its positions.
#[derive(Default)]
pub struct Recorded {
    /// One for each point, or none.
    pub times: Vec<f64>,
    /// Candidates for the logger's own start line, the best first, each as two points.
    pub start_lines: Vec<[[f64; 3]; 2]>,
}

/// A bare line at its final scale.
pub struct RecordedLine<'a> {
    pub points: &'a mut Vec<CentrePoint>,
    /// The line of the file for each point, or none.
    pub lines: &'a mut Vec<u64>,
    pub recorded: Recorded,
    pub axes: Axes,
    pub width: f64,
}

impl RecordedLine<'_> {
    fn positions(&self) -> Vec<DVec3> {
        self.points.iter().map(|point| self.axes.to_internal(point.position)).collect()
    }

    /// Gives the length of a lap if the line has several.
    pub fn mend(mut self, reading: &mut Reading) -> Result<Option<f64>> {
        self.recorded.times.resize(self.points.len(), f64::NAN);
        if self.points.is_empty() || reading.from_laps && self.average_laps(reading) {
            return Ok(None);
        }
        self.drop_stops(reading)?;
        let mut positions = self.positions();
        if let Some(miss) =
            (reading.closed != Some(false)).then(|| close_lap(&mut positions, self.width)).flatten()
        {
            reading.doubt(format!(
                "the lap ends {:.1} m beside its start and {:.1} m above or below it, and is bent to meet it",
                plan(miss).mag(),
                miss.z.abs()
            ))?;
            self.points
                .iter_mut()
                .zip(&positions)
                .for_each(|(point, &to)| point.position = self.axes.to_world(to));
        }
        if reading.from_laps && reading.closed != Some(true) && !looks_closed(&positions, self.width) {
            return Err(FormatError::new(
                "no lap is found in it, since it never passes the same place twice in the same direction; \
                 without --from-laps, and with --width, it is an open track",
            ));
        }
        Ok(repeated_lap(&positions, &self.recorded.times, self.width))
    }

    /// False if it has no more than one lap.
    fn average_laps(&mut self, reading: &mut Reading) -> bool {
        let scale = reading.scale.unwrap_or(1.0);
        let internal = |line: &[[f64; 3]; 2]| line.map(|point| self.axes.to_internal(point) * scale);
        let lines: Vec<[DVec3; 2]> = self.recorded.start_lines.iter().map(internal).collect();
        let found =
            find_circuit(&self.positions(), &self.recorded.times, &lines, self.width.max(USUAL_WIDTH));
        let Some(circuit) = found else { return false };
        let laps =
            if circuit.laps == 1 { "one lap".into() } else { format!("the mean of {} laps", circuit.laps) };
        let line = match circuit.has_own_line {
            true => "the logger's own start line",
            false => "its start line just after the place where the recording joins it; --start moves that",
        };
        reading.notes.push(format!("the circuit is {laps}, with {line}"));
        let ring = circuit.points.iter();
        *self.points = ring.map(|&point| CentrePoint::new(self.axes.to_world(point), self.width)).collect();
        self.lines.clear();
        true
    }

    fn drop_stops(&mut self, reading: &mut Reading) -> Result<()> {
        let keep = moving_points(&self.positions(), &self.recorded.times, self.width);
        let dropped = keep.iter().filter(|&&is_kept| !is_kept).count();
        if dropped == 0 || keep.len() - dropped < 2 {
            return Ok(());
        }
        retain(self.points, &keep);
        retain(self.lines, &keep);
        retain(&mut self.recorded.times, &keep);
        reading.doubt(format!("{dropped} points at which the receiver stood still are left out"))
    }
}

/// Keeps the items whose flags are set.
pub fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut flags = keep.iter();
    items.retain(|_| flags.next() != Some(&false));
}
