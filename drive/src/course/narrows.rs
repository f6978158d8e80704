//! Checkpoints that are narrower than the road. Both of a route's paths are bent to pass through them.

use trackspace_core::internal::Model;
use trackspace_race::Checkpoint;
use trackspace_race::internal::checkpoint_parts;

use crate::line::{Corridor, Gate, LEAST_ROOM};
use crate::vehicle::Vehicle;

/// Metres across the road per metre along it, by which a path may come to a checkpoint.
const FUNNEL: f64 = 0.6;

/// A checkpoint on one route's lap.
#[derive(Clone, Copy, Debug)]
pub struct Narrow {
    pub s: f64,
    /// Its index in the corridor.
    pub gate: usize,
    /// Metres that a car may be to either side of the middle of its range.
    pub room: f64,
}

/// Whether a checkpoint leaves out part of the road's width.
pub fn is_narrow(checkpoint: &Checkpoint) -> bool {
    let (_, [left, right], _) = checkpoint_parts(*checkpoint);
    left > -1.0 || right < 1.0
}

/// Gives the corridor a gate at each narrow checkpoint that it passes, with the range in which the whole car fits
/// through, or else with the checkpoint's middle alone. They come in order of `s`.
pub fn narrow_corridor(
    model: &Model,
    corridor: &mut Corridor,
    checkpoints: &[Checkpoint],
    vehicle: &Vehicle,
) -> Vec<Narrow> {
    let mut parts: Vec<_> = checkpoints.iter().copied().filter(is_narrow).map(checkpoint_parts).collect();
    parts.iter_mut().for_each(|part| part.0 = model.wrap(part.0));
    parts.retain(|(s, [left, right], _)| (0.0..=model.length).contains(s) && left.max(-1.0) < right.min(1.0));
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (gates, mut narrows) = (&mut corridor.gates, Vec::<Narrow>::new());
    for (s, v, route) in parts {
        // The nearest gate is moved there, since a new one could leave a chord too short to have a direction.
        let after = gates.partition_point(|gate| gate.s < s).min(gates.len() - 1);
        let before = after.saturating_sub(1);
        let mut index = if s - gates[before].s < gates[after].s - s { before } else { after };
        let old = gates[index];
        if route.is_some_and(|route| route != old.route) {
            continue;
        }
        let is_end = !model.closed && (index == 0 || index + 1 == gates.len());
        let last = narrows.last().filter(|last| last.gate >= index);
        let gate = match last {
            Some(last) if s - last.s < vehicle.width => {
                index = last.gate;
                gates[index]
            }
            Some(last) => {
                index = last.gate + 1;
                gates.insert(index, old);
                Gate::new(model, old.route, s)
            }
            None if is_end => old,
            None => Gate::new(model, old.route, s),
        };
        let [left, right] = v.map(|v| (v.clamp(-1.0, 1.0) + 1.0) / 2.0 * gate.width);
        let inset = (vehicle.width / 2.0).min((right - left) / 2.0);
        let (least, most) = (left + inset, right - inset);
        let low = old.range[0].max(least).min(most);
        let high = (gate.width - (old.width - old.range[1])).min(most).max(low + LEAST_ROOM);
        gates[index] = Gate { range: [low, high], ..gate };
        narrows.push(Narrow { s, gate: index, room: (high - low) / 2.0 });
    }
    narrows.iter().for_each(|narrow| funnel(model, gates, narrow, &narrows));
    narrows
}

/// Narrows the gates around a checkpoint too. The solver begins with only some gates, and would else leave a spike there.
fn funnel(model: &Model, gates: &mut [Gate], narrow: &Narrow, all: &[Narrow]) {
    let (count, own) = (gates.len(), gates[narrow.gate]);
    for step in [1, count - 1] {
        for index in (1..count / 2).map(|steps| (narrow.gate + steps * step) % count) {
            let gate = &mut gates[index];
            let spread = FUNNEL * model.shorter_way(gate.s - narrow.s).abs();
            if spread > own.width || all.iter().any(|other| other.gate == index) {
                break;
            }
            let [low, high] = own.range.map(|metres| metres / own.width * gate.width);
            let low = gate.clamp(low - spread);
            gate.range = [low, gate.clamp(high + spread).max(low + LEAST_ROOM)];
        }
    }
}
