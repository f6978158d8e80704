//! Seeded mistakes.
//!
//! A bot's way is cut into stretches, and a hash of the seed, its key and a stretch's number says whether it errs
//! there. So mistakes need no state, and differ from lap to lap.

use trackspace_core::internal::{Random, lerp, mix};

/// The length of a stretch, in lengths of the car: about one corner with its braking.
const STRETCH_LENGTHS: f64 = 50.0;
/// At a setting of 1, the share of stretches in which the worst bot errs, and the best.
const CHANCES: [f64; 2] = [0.9, 0.45];
/// The worst mistakes at that setting: the shares by which a bot underrates its grip and overrates it.
const EARLY: f64 = 0.6;
const LATE: f64 = 0.3;
/// It keeps these draws apart from the others that are made from the seed.
const STREAM: u64 = 0x6d69_7374_616b_6573;

/// See [`Demands`](crate::bots::state::Demands).
pub struct Mistake {
    pub grip: f64,
    pub miss: f64,
}

/// `lengths` is the bot's progress in lengths of its car, and `setting` is from 0 to 1.
pub fn mistake(seed: u64, key: u64, skill: f64, setting: f64, lengths: f64) -> Option<Mistake> {
    let stretches = lengths / STRETCH_LENGTHS + Random::new(seed ^ STREAM, key).between(0.0, 1.0);
    let mut random = Random::new(seed ^ STREAM ^ mix(stretches.floor().to_bits()), key);
    if random.between(0.0, 1.0) >= setting * lerp(CHANCES[0], CHANCES[1], skill) {
        return None;
    }
    let (size, through) = (setting * random.between(0.2, 1.0), stretches - stretches.floor());
    // It comes and goes within the first and the last quarter.
    let rise_and_fall = |through: f64| size * (4.0 * through.min(1.0 - through)).min(1.0);
    Some(match random.below(3) {
        0 => Mistake { grip: 1.0 - EARLY * rise_and_fall(through), miss: 0.0 },
        1 => Mistake { grip: 1.0, miss: (2.0 * rise_and_fall(through)).min(1.0) },
        // Having braked late, it must slow all the more.
        _ if through < 0.5 => Mistake { grip: 1.0 + LATE * rise_and_fall(2.0 * through), miss: 0.0 },
        _ => Mistake { grip: 1.0 - EARLY * rise_and_fall(2.0 * through - 1.0), miss: 0.0 },
    })
}
