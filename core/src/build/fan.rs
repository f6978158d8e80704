//! Unfolds a bend by turning its gates about their centre points into a fan.
//!
//! The loop that the inner edge makes is replaced by the shortest chord that works, and each gate is aimed
//! at its own point of that chord. The outer ends stay on the outer edge, so the road keeps its outline.

use ultraviolet::DVec3;

use super::advance::{Side, edge_advances};
use super::draft::Draft;
use crate::support::math::{lerp, unit, unit_or_zero};

/// Road widths beyond the fold over which gates may be turned.
const WIDEST_REACH: f64 = 2.0;
/// The growth of the reach from one try to the next.
const GROWTH: f64 = 1.25;
/// Gates beyond the fold, on each side, that may be turned.
const MOST_GATES: usize = 1000;
/// How many times longer a gate may become: it is then 70 degrees off square.
const LONGEST_STRETCH: f64 = 3.0;
/// The share of the centre's advance that both edges must keep.
const LEAST_ADVANCE: f64 = 0.005;

/// Repairs the fold on `side` between two gates; on a circuit the second index may be past the end.
/// Gives the first and last gate that it turned, or if no fan fits and nothing was changed, the number of gates
/// that it tried in vain.
pub fn fan_out(
    gates: &mut [Draft],
    closed: bool,
    [first, last]: [usize; 2],
    side: Side,
) -> Result<[usize; 2], usize> {
    let count = gates.len();
    let width = gates[first].section.across().mag();
    let spare = count.checked_sub(last - first + 1).ok_or(0_usize)?;
    let room = if closed { [spare / 2; 2] } else { [first, count - 1 - last] };
    let gate = |index: usize| gates[index % count];
    let gates_within = |room: usize, step: &dyn Fn(usize) -> usize| {
        let mut distance = 0.0;
        let still_near = |&taken: &usize| {
            let near = distance < WIDEST_REACH * width;
            distance += (gate(step(taken + 1)).section.centre() - gate(step(taken)).section.centre()).mag();
            near
        };
        (0..room.min(MOST_GATES)).take_while(still_near).count()
    };
    let before = gates_within(room[0], &|taken| first + count - taken);
    let after = gates_within(room[1], &|taken| last + taken);
    let start = first + count - before;
    let old: Vec<Draft> = (start..=last + count + after).map(gate).collect();
    let along = crate::support::polyline::distances(
        &old.iter().map(|gate| gate.section.centre()).collect::<Vec<_>>(),
        false,
    );

    let reaches = std::iter::successors(Some(0.01 * width), |reach| Some(reach * GROWTH));
    let mut tried = old.len();
    let found = reaches.take_while(|&reach| reach < WIDEST_REACH * width).find_map(|reach| {
        let from = (along[before] - reach).max(0.0);
        let to = (along[before + last - first] + reach).min(along[along.len() - 1]);
        let low = along.partition_point(|&distance| distance <= from) - 1;
        let high = along.partition_point(|&distance| distance < to);
        tried += (high + 1).saturating_sub(low);
        Some((low, try_fan(old.get(low..=high)?, &along[low..=high], [from, to], side)?))
    });
    let (offset, fan) = found.ok_or(tried)?;
    for (index, &turned) in fan.iter().enumerate() {
        gates[(start + offset + index) % count] = turned;
    }
    Ok([start + offset + 1, start + offset + fan.len() - 2].map(|index| index % count))
}

/// Turns all but the first and last gate toward the chord between two distances along the inner edge.
fn try_fan(old: &[Draft], along: &[f64], [from, to]: [f64; 2], side: Side) -> Option<Vec<Draft>> {
    let last = old.len().checked_sub(1).filter(|&last| last >= 2)?;
    let inner_at = |index: usize, distance: f64| {
        let t = (distance - along[index]) / (along[index + 1] - along[index]);
        lerp(side.of(&old[index].section), side.of(&old[index + 1].section), t)
    };
    let (start, end) = (inner_at(0, from), inner_at(last - 1, to));
    let outer: Vec<DVec3> = old.iter().map(|gate| side.opposite().of(&gate.section)).collect();
    let mut fan = old.to_vec();
    let mut segment = 0;
    for index in 1..last {
        let (gate, centre) = (old[index], old[index].section.centre());
        let inner = lerp(start, end, (along[index] - from) / (to - from));
        let outward = unit(centre - inner)?;
        let normal = side.set(&gate, inner, centre + outward).section.normal();
        while segment + 1 < last && (outer[segment + 1] - centre).dot(normal) < 0.0 {
            segment += 1;
        }
        let [behind, ahead] = [segment, segment + 1].map(|index| (outer[index] - centre).dot(normal));
        let t = if behind < ahead { (behind / (behind - ahead)).clamp(0.0, 1.0) } else { 0.0 };
        let extent = (lerp(outer[segment], outer[segment + 1], t) - centre).dot(outward).max(0.0);
        fan[index] = side.set(&gate, inner, centre + outward * extent);
        let stretch = fan[index].section.across().mag() / gate.section.across().mag();
        if !(1.0 / LONGEST_STRETCH..=LONGEST_STRETCH).contains(&stretch) {
            return None;
        }
    }
    if !is_unfolded(&fan, along) {
        return None;
    }
    for side in [side.opposite(), side] {
        let widened = cover_corners(&fan, old, side);
        if is_unfolded(&widened, along) {
            fan = widened;
        }
    }
    Some(fan)
}

fn is_unfolded(fan: &[Draft], along: &[f64]) -> bool {
    fan.windows(2).zip(along.windows(2)).all(|(pair, along)| {
        let least = LEAST_ADVANCE * (along[1] - along[0]).min(pair[0].section.across().mag());
        Side::BOTH.into_iter().all(|side| edge_advances(&pair[0].section, &pair[1].section, side, least))
    })
}

/// Lengthens the turned gates on one side until the corners of the old edge lie on the road again.
fn cover_corners(fan: &[Draft], old: &[Draft], side: Side) -> Vec<Draft> {
    let last = fan.len() - 1;
    let is_past = |point: DVec3, gate: &Draft| (point - gate.section.left).dot(gate.section.normal()) >= 0.0;
    let outward = |gate: &Draft| unit_or_zero(side.of(&gate.section) - side.opposite().of(&gate.section));
    let mut extra = vec![0.0_f64; fan.len()];
    let mut cell = 0;
    for corner in old[1..last].iter().map(|gate| side.of(&gate.section)) {
        while cell > 0 && !is_past(corner, &fan[cell]) {
            cell -= 1;
        }
        while cell + 1 < last && is_past(corner, &fan[cell + 1]) {
            cell += 1;
        }
        let (from, to) = (&fan[cell], &fan[cell + 1]);
        let [behind, ahead] = [from, to].map(|gate| (corner - gate.section.left).dot(gate.section.normal()));
        let t = behind / (behind - ahead);
        if (0.0..=1.0).contains(&t) {
            let edge = lerp(side.of(&from.section), side.of(&to.section), t);
            let excess = (corner - edge).dot(lerp(outward(from), outward(to), t));
            for index in [cell, cell + 1] {
                extra[index] = extra[index].max(excess);
            }
        }
    }
    let mut widened = fan.to_vec();
    for index in (1..last).filter(|&index| extra[index] > 0.0) {
        let gate = &fan[index];
        let edge =
            side.of(&gate.section) + outward(gate) * extra[index].min(gate.section.across().mag() / 4.0);
        widened[index] = side.set(gate, edge, side.opposite().of(&gate.section));
    }
    widened
}
