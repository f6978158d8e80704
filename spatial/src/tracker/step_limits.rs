//! How long a step the wide path may accept.

use super::scalar::ScalarPath;

/// What share of a limit is surely under it, and the metres that cover the rounding of a short one.
const SURE_SHARE: f64 = 0.999;
const ROUNDING: f64 = 1e-3;
/// A step under this share of a lap is surely under half of it.
const SURE_HALF: f64 = 0.49;

/// Bounds under which a step is surely neither a teleport nor half a lap.
pub struct StepLimits {
    /// On the squared distance between two positions.
    pub squared: f64,
    /// On the metres along the centreline, plus both positions' distances from it.
    pub metres: f32,
    pub metres_per_s: f32,
    pub s: f32,
}

impl StepLimits {
    pub fn new(scalar: &ScalarPath<'_, '_>, seconds: f64) -> Self {
        let (model, longest) = (scalar.resolver.model, SURE_SHARE * scalar.rules.longest_step(seconds));
        Self {
            squared: longest * longest,
            metres: (longest - 2.0 * model.bulge - ROUNDING) as f32,
            metres_per_s: model.most_metres_per_s as f32,
            s: if model.closed { (SURE_HALF * model.length) as f32 } else { f32::MAX },
        }
    }
}
