//! What the builder repaired or found suspicious.

use std::fmt;

/// The kind of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A point at the place of the one before it was dropped.
    RepeatedPoint,
    /// A point straight above or below the one before it was dropped.
    VerticalStep,
    /// A lone point far out of line was dropped.
    Spike,
    /// A piece where the line runs back over itself was cut out.
    Reversal,
    /// A turn on the spot between two long legs was given a small radius.
    UTurn,
    /// The end of a circuit ran past its start, and was trimmed.
    Seam,
    /// Left and right were exchanged.
    SwappedSides,
    /// Gates that crossed on the inside of a bend were turned, or narrowed as well.
    Fold,
    /// A branch that missed the road was joined to it.
    LooseBranch,
    /// A very long step was kept as given.
    Jump,
    /// The line turns back so often that its points may be out of order.
    Shuffled,
}

/// Baked tracks store a kind as its place here, so new ones go at the end.
pub const WARNING_KINDS: [WarningKind; 11] = [
    WarningKind::RepeatedPoint,
    WarningKind::VerticalStep,
    WarningKind::Spike,
    WarningKind::Reversal,
    WarningKind::UTurn,
    WarningKind::Seam,
    WarningKind::SwappedSides,
    WarningKind::Fold,
    WarningKind::LooseBranch,
    WarningKind::Jump,
    WarningKind::Shuffled,
];

impl WarningKind {
    /// Whether the track was changed. A strict build refuses to do that.
    pub fn is_repair(self) -> bool {
        !matches!(self, Self::Jump | Self::Shuffled)
    }

    /// The fault, and what was done about it.
    pub(crate) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::RepeatedPoint => ("repeated point", "dropped"),
            Self::VerticalStep => ("vertical step", "dropped"),
            Self::Spike => ("spike", "dropped"),
            Self::Reversal => ("reversal", "cut out"),
            Self::UTurn => ("turn on the spot", "rounded; check the order of the points"),
            Self::Seam => ("unwelded seam", "welded"),
            Self::SwappedSides => ("swapped left and right", "exchanged"),
            Self::Fold => ("folded inner edge", "unfolded"),
            Self::LooseBranch => ("branch that misses the road", "joined"),
            Self::Jump => ("jump of a kilometre or more", "kept; check the order of the points"),
            Self::Shuffled => ("line that keeps turning back", "check the order of the points"),
        }
    }
}

/// One repair, or one suspicion, with its place on the finished track.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// What happened.
    pub kind: WarningKind,
    /// 0 on the main road, else the branch's number.
    pub route: usize,
    /// Where it begins.
    pub from_s: f64,
    /// Where it ends: less than `from_s` if it spans the start line.
    pub to_s: f64,
    /// The index, from 0, of the first input gate or point concerned.
    pub gate: usize,
}

/// Makes one, which only these crates may.
pub fn warning(kind: WarningKind, route: usize, [from_s, to_s]: [f64; 2], gate: usize) -> Warning {
    Warning { kind, route, from_s, to_s, gate }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (fault, remedy) = self.kind.words();
        write!(formatter, "{fault} at s = {:.2} to {:.2}", self.from_s, self.to_s)?;
        if self.route > 0 {
            write!(formatter, " on branch {}", self.route)?;
        }
        write!(formatter, ": {remedy}")
    }
}
