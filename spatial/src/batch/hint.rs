//! What the caller knows about a position that has no history.

/// Settles which stretch is meant where several lie under a position, as at a crossing.
///
/// A hint never moves a position that is on exactly one stretch. Numbers that are not finite count as
/// no hint.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Hint {
    /// NaN if absent, and likewise a zero heading and `u16::MAX`: a waiting car stores its hint in few bytes.
    s: f64,
    heading: [f32; 3],
    route: u16,
}

impl Default for Hint {
    fn default() -> Self {
        Self::none()
    }
}

impl Hint {
    /// No knowledge: the stretch whose surface is nearest wins, and the main road before a branch.
    pub const fn none() -> Self {
        Self { s: f64::NAN, heading: [0.0; 3], route: u16::MAX }
    }

    /// Roughly where along the track the position is.
    pub fn s(self, s: f64) -> Self {
        Self { s, ..self }
    }

    /// The world direction in which the car drives, of any length.
    pub fn heading(self, direction: [f64; 3]) -> Self {
        let unit = trackspace_core::internal::unit_or_zero(direction.into());
        Self { heading: [unit.x as f32, unit.y as f32, unit.z as f32], ..self }
    }

    /// The route that the position is on.
    pub fn route(self, route: usize) -> Self {
        Self { route: u16::try_from(route).unwrap_or(u16::MAX), ..self }
    }

    pub(crate) fn to_words(self) -> [u64; 3] {
        let [x, y, z] = self.heading.map(|component| u64::from(component.to_bits()));
        [self.known_s().map_or(u64::MAX, f64::to_bits), x << 32 | y, z << 32 | u64::from(self.route)]
    }

    pub(crate) fn from_words([s, first, second]: [u64; 3]) -> Self {
        let heading = [first >> 32, first, second >> 32].map(|bits| f32::from_bits(bits as u32));
        Self { s: f64::from_bits(s), heading, route: second as u16 }
    }

    pub(crate) fn known_s(&self) -> Option<f64> {
        self.s.is_finite().then_some(self.s)
    }

    pub(crate) fn known_heading(&self) -> Option<[f64; 3]> {
        (self.heading != [0.0; 3]).then(|| self.heading.map(f64::from))
    }

    pub(crate) fn known_route(&self) -> Option<u16> {
        (self.route != u16::MAX).then_some(self.route)
    }
}
