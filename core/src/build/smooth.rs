//! Smooths gates by local quadratic regression (Cleveland, 1979), which, unlike an average, does not shrink
//! bends.

use ultraviolet::DVec3;

use crate::support::math::unit;
use crate::support::polyline::{distances, forwards};
use crate::tables::Section;

/// Gates on each side that a fit looks at; denser ones are sampled evenly.
const MOST_NEIGHBOURS: usize = 256;

/// The gates with their centres, widths and roll smoothed over a radius along the road, and set square to it.
/// The ends of an open road stay in place.
pub fn smoothed(gates: &[Section], closed: bool, radius: f64) -> Vec<Section> {
    let centres: Vec<DVec3> = gates.iter().map(Section::centre).collect();
    let along = distances(&centres, closed);
    let (count, length) = (gates.len() as isize, along[along.len() - 1]);
    let radius = if closed { radius.min(length / 4.0) } else { radius };
    // Indices past the ends of a circuit stand for the next or the previous lap.
    let distance =
        |index: isize| along[index.rem_euclid(count) as usize] + index.div_euclid(count) as f64 * length;
    let limits = if closed { [-count, 2 * count - 1] } else { [0, count - 1] };
    let (mut first, mut last) = (limits[0], 0);
    let mut fit = |index: isize| {
        while distance(first) <= distance(index) - radius && first < index {
            first += 1;
        }
        while last < limits[1] && (last < index || distance(last + 1) < distance(index) + radius) {
            last += 1;
        }
        let own = gates[index as usize];
        let stride = ((last - first) as usize / (2 * MOST_NEIGHBOURS)) + 1;
        let window = (first..=last).step_by(stride).map(|other| {
            ((distance(other) - distance(index)) / radius, &gates[other.rem_euclid(count) as usize])
        });
        let (centre, across, share) =
            regress(window, own.centre()).unwrap_or((own.centre(), own.across(), own.share));
        let is_end = !closed && (index == 0 || index == count - 1);
        (if is_end { own.centre() } else { centre }, across, share)
    };
    let fits: Vec<(DVec3, DVec3, f64)> = (0..count).map(&mut fit).collect();
    let centres: Vec<DVec3> = fits.iter().map(|fit| fit.0).collect();
    let square = |((own, &(centre, across, share)), forward): ((&Section, &(DVec3, DVec3, f64)), DVec3)| {
        let across = across - forward * across.dot(forward);
        let (left, right) = (centre - across * share, centre + across * (1.0 - share));
        unit(across.cross(forward)).map_or(*own, |up| Section { left, right, up, share })
    };
    gates.iter().zip(&fits).zip(forwards(&centres, closed)).map(square).collect()
}

/// The centre, span and share at 0 of parabolas fitted to gates between -1 and 1. `None` for too few gates.
fn regress<'a>(
    window: impl Iterator<Item = (f64, &'a Section)> + Clone,
    near: DVec3,
) -> Option<(DVec3, DVec3, f64)> {
    let weight = |x: f64| {
        let bell = (1.0 - x * x) * (1.0 - x * x);
        bell * bell
    };
    let mut moments = [0.0; 5];
    for (x, _) in window.clone() {
        moments.iter_mut().fold(weight(x), |term, moment| {
            *moment += term;
            term * x
        });
    }
    let [m0, m1, m2, m3, m4] = moments;
    let cofactors = [m2 * m4 - m3 * m3, m2 * m3 - m1 * m4, m1 * m3 - m2 * m2];
    let determinant = m0 * cofactors[0] + m1 * cofactors[1] + m2 * cofactors[2];
    if determinant <= 1e-9 * m0 * m2 * m4 {
        return None;
    }
    let (mut centre, mut across, mut share) = (near, DVec3::zero(), 0.0);
    for (x, gate) in window {
        let part = weight(x) * (cofactors[0] + x * (cofactors[1] + x * cofactors[2])) / determinant;
        centre += (gate.centre() - near) * part;
        across += gate.across() * part;
        share += gate.share * part;
    }
    Some((centre, across, share.clamp(0.0, 1.0)))
}
