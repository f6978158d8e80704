//! How `s` grows with the metres driven along a route.

/// Where a branch's centreline leaves the road that it forks from.
///
/// Up to there a car is on both roads, and keeps the one that it came by. If the branch's `s` did not keep
/// pace with that road's so far, the car's `s` would jump when it changes over.
///
/// Where a link needs another `s` on a branch, that place takes the parting's role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parting {
    /// Metres along the branch.
    pub metres: f64,
    /// The other road's `s` there, less that of the fork.
    pub gained: f64,
}

/// Linear from the start to the parting, if there is one, and from there to the end.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The `s` at both ends; the second is the greater.
    pub range: [f64; 2],
    /// Metres from end to end.
    pub length: f64,
    /// Only on a branch.
    pub parting: Option<Parting>,
}

impl Scale {
    /// The metres and `s` at which the later or the earlier piece starts, and its `s` per metre.
    #[inline]
    fn piece(&self, is_later: impl Fn(Parting) -> bool) -> [f64; 3] {
        let [start, end] = self.range;
        match self.parting {
            None => [0.0, start, (end - start) / self.length],
            Some(parting @ Parting { metres, gained }) if is_later(parting) => {
                [metres, start + gained, (end - start - gained) / (self.length - metres)]
            }
            Some(Parting { metres, gained }) => [0.0, start, gained / metres],
        }
    }

    /// The `s` some metres from the start.
    #[inline]
    pub fn s_at(&self, metres: f64) -> f64 {
        let [from, s, rate] = self.piece(|parting| metres >= parting.metres);
        s + (metres - from) * rate
    }

    /// The metres from the start to an `s`.
    #[inline]
    pub fn metres_at(&self, s: f64) -> f64 {
        let [metres, from, rate] = self.piece(|parting| s - self.range[0] >= parting.gained);
        metres + (s - from) / rate
    }

    /// The most metres per unit of `s`.
    pub fn most_metres_per_s(&self) -> f64 {
        1.0 / self.piece(|_| true)[2].min(self.piece(|_| false)[2])
    }

    /// Whether `s` grows on both sides of the parting.
    pub fn is_sound(&self) -> bool {
        self.parting.is_none_or(|Parting { metres, gained }| {
            let inside = |value: f64, whole: f64| value > 1e-4 && value < whole - 1e-4;
            inside(metres, self.length) && inside(gained, self.range[1] - self.range[0])
        })
    }
}
