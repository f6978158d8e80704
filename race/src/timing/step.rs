//! A car's move from its last fix to its new one.

use trackspace_core::internal::lerp;
use trackspace_spatial::{Fix, Transition};

/// Metres past a track limit that are still rounding, as in the tracker.
const TOLERANCE: f64 = 5e-5;

/// Each pair is before and after.
pub struct Step {
    pub fix: Fix,
    pub times: [f64; 2],
    pub progress: [f64; 2],
    pub v: [f64; 2],
    /// Metres inside the track limits at the side, below and above.
    pub slacks: [[f64; 2]; 3],
    pub last_route: usize,
    /// Metres in the world, in a straight line.
    pub driven: f64,
    /// The progress that its last speed would have made.
    pub expected: f64,
}

impl Step {
    /// Whether the car covered the road between its fixes, on it or beside it.
    pub fn is_driven(&self) -> bool {
        matches!(self.fix.transition, Transition::Followed | Transition::Strayed)
    }

    pub fn seconds(&self) -> f64 {
        self.times[1] - self.times[0]
    }

    /// The change in progress, also if the car did not drive it.
    pub fn jump(&self) -> f64 {
        self.progress[1] - self.progress[0]
    }

    /// The fraction of the step at which a pair has a value; 1 if the car did not drive.
    pub fn fraction(&self, [before, after]: [f64; 2], value: f64) -> f64 {
        let fraction = (value - before) / (after - before);
        if self.is_driven() && fraction < 1.0 { fraction.max(0.0) } else { 1.0 }
    }

    pub fn time_at(&self, fraction: f64) -> f64 {
        if fraction < 1.0 { lerp(self.times[0], self.times[1], fraction) } else { self.times[1] }
    }

    pub fn ends_off_track(&self) -> bool {
        self.slacks.iter().any(|slack| slack[1] < -TOLERANCE)
    }

    /// The fraction at which the car passed its first track limit outward, or else its last one inward.
    pub fn limit_crossing(&self) -> f64 {
        let passed = |end: usize| {
            self.slacks
                .iter()
                .filter(move |slack| slack[end] < -TOLERANCE)
                .map(|&slack| self.fraction(slack, 0.0))
        };
        passed(1).reduce(f64::min).or(passed(0).reduce(f64::max)).unwrap_or(1.0)
    }
}
