//! Why a heightfield was refused.

pub const MOST_CELLS_PER_SIDE: usize = 2048;

/// Why there is no heightfield. Places count from 0.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum HeightfieldError {
    #[error("the resolution must be from 2 to {MOST_CELLS_PER_SIDE}, not {0}")]
    Resolution(usize),
    #[error("triangle {0} has a vertex that is missing, not finite, or at the centre")]
    BadTriangle(usize),
    #[error("point {0} is not finite, or is at the centre")]
    BadPoint(usize),
    #[error("a cloud needs at least 8 points in different directions")]
    TooFewPoints,
    #[error(
        "the mesh is not star-shaped about the origin: by triangle {triangle}, some direction meets it twice"
    )]
    NotStarShaped { triangle: usize },
    #[error("there is no surface in the direction {direction:?}; it must be closed, and around the origin")]
    Hole { direction: [f64; 3] },
    #[error("the radius in the direction {direction:?} is not from 1e-6 to 1e12")]
    BadRadius { direction: [f64; 3] },
}
