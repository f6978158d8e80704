//! The two paths that bots follow round one lap.
//!
//! A bot with a clear road follows the racing line. In traffic it keeps some distance to the left or right of the
//! *middle path*, a smoothed middle of the road, so that cars can drive side by side.

use trackspace_core::Track;
use trackspace_core::internal::{Model, lerp, unit_or_zero};
use ultraviolet::DVec3;

use super::narrows::Narrow;
use crate::line::{Corridor, HingeChain, LEAST_ROOM, LinePlanner, Method, Path, Profile, Station};
use crate::vehicle::{GRAVITY, Model as VehicleModel, Units, Vehicle};

/// The share of the grip that the speeds use, on the line and beside the middle path. The rest is for corrections.
const LINE_GRIP: f64 = 0.96;
const MIDDLE_GRIP: f64 = 0.88;
/// The share of those for tyres that saturate, since a rear that slides is hard to catch.
const SATURATING_GRIP: f64 = 0.95;
/// The share of the road's width by which the middle path may be smoothed.
const MIDDLE_SWAY: f64 = 0.05;
/// Metres by which cars in traffic keep clearer of the edges than the line does.
pub const TRAFFIC_CLEARANCE: f64 = 0.2;
/// How fast the room beside the middle path may shrink, in metres per metre.
const TAPER: f64 = 0.06;
/// Seconds before a narrow checkpoint by which a car is to be in line with it, the m/s at which it gets there, and the
/// most metres from which it does.
pub const GATE_LEAD: f64 = 0.8;
const GATE_DRIFT: f64 = 2.0;
const MOST_GATE_ROOM: f64 = 30.0;
/// The m/s under which only a bend slows a bot.
const SLOWEST: f64 = 6.0;

/// A path, with a value of each kind per gate.
pub struct DrivenPath {
    s: Vec<f64>,
    stations: Vec<Station>,
    path: Path,
    squared: Vec<f64>,
    /// On the racing line, the squared speed that the grip alone allows, whatever the engine.
    ceiling: Vec<f64>,
    /// Metres that a car may be to either side of it.
    room: Vec<f64>,
    /// The squared speed that a car needs here for the loops, walls, climbs and jumps ahead.
    needs: Vec<f64>,
}

/// A path at one `s`, in the internal axes.
pub struct DrivenPoint {
    pub position: DVec3,
    pub forward: DVec3,
    pub up: DVec3,
    pub bend: f64,
    pub dip: f64,
    /// Radians per metre about the path.
    pub roll: f64,
    pub squared: f64,
    pub ceiling: f64,
    pub room: f64,
    pub needs: f64,
}

impl DrivenPath {
    pub fn line(corridor: &Corridor, line: &[f64], vehicle: &Vehicle) -> Self {
        let (mut driven, careful) = (Self::through(corridor, line), careful(vehicle, LINE_GRIP));
        driven.squared = Profile::with_start(&driven.path, &careful, false).squared;
        keep_moving(&mut driven.squared, &driven.path, vehicle);
        // It is for real cars, whose load moves between their axles. A bot that counts on little grip must not lose its top speed by that.
        let with_axles =
            Vehicle { model: VehicleModel::SingleTrack, top_speed: 2.0 * vehicle.top_speed, ..careful };
        driven.ceiling = Profile::ceiling(&driven.path, &with_axles);
        keep_moving(&mut driven.ceiling, &driven.path, vehicle);
        driven
    }

    /// Its speeds hold even on the inside of every bend. It passes through the middle of each narrow checkpoint.
    pub fn middle(
        track: &Track,
        corridor: &Corridor,
        vehicle: &Vehicle,
        narrows: &[Narrow],
        line: &Self,
    ) -> Self {
        let (mut narrow, units) = (corridor.clone(), Units::of(vehicle));
        let mut sway: Vec<f64> = vec![0.0; corridor.gates.len()];
        for &Narrow { gate, room, .. } in narrows {
            sway[gate] = (corridor.gates[gate].range[0] + room - corridor.gates[gate].width / 2.0).abs();
        }
        for (from, to, chord) in line.path.steps(false).chain(line.path.steps(true)) {
            sway[to] = sway[to].max(sway[from] - TAPER * line.path.nodes[chord].chord);
        }
        for (gate, sway) in narrow.gates.iter_mut().zip(sway) {
            let share = (sway / gate.width).max(MIDDLE_SWAY);
            gate.range = [-1.0, 1.0].map(|side| gate.clamp(gate.width * (0.5 + side * share)));
            gate.centre = gate.width / 2.0;
        }
        for &Narrow { gate, room, .. } in narrows {
            let middle = corridor.gates[gate].range[0] + room;
            narrow.gates[gate].range = [middle, middle + LEAST_ROOM];
        }
        let method = if narrows.is_empty() { Method::Hinge } else { Method::Curvature };
        let middle = LinePlanner::new(track).solve(&mut HingeChain::new(track, narrow), method, |_| {});
        let mut driven = Self::through(corridor, &middle);
        for (index, (gate, &metres)) in corridor.gates.iter().zip(&middle).enumerate() {
            let room = (metres - gate.range[0]).min(gate.range[1] - metres) - TRAFFIC_CLEARANCE * units.width;
            driven.room[index] = room.min(0.5 / driven.path.nodes[index].bend.abs()).max(0.0);
        }
        narrows.iter().for_each(|checkpoint| driven.line_up_for(checkpoint.gate, line, &units));
        for (from, to, chord) in driven.path.steps(false).chain(driven.path.steps(true)) {
            driven.room[to] = driven.room[to].min(driven.room[from] + TAPER * driven.path.nodes[chord].chord);
        }
        let mut inner = Path { nodes: driven.path.nodes.clone(), closed: driven.path.closed };
        for (index, (node, room)) in inner.nodes.iter_mut().zip(&driven.room).enumerate() {
            let spiral = room * driven.roll(index) * driven.roll(index);
            node.bend = node.bend / (1.0 - node.bend.abs() * room) + spiral.copysign(node.bend);
        }
        driven.squared = Profile::ceiling(&inner, &careful(vehicle, MIDDLE_GRIP));
        keep_moving(&mut driven.squared, &driven.path, vehicle);
        driven.needs = Profile::needs(&driven.path, vehicle, &driven.squared);
        driven
    }

    /// A car takes time to move sideways, so the room at a narrow checkpoint holds for some way before it.
    fn line_up_for(&mut self, gate: usize, line: &Self, units: &Units) {
        let (count, room, mut seconds) = (self.s.len(), self.room[gate], 0.0);
        for index in
            (1..if self.path.closed { count } else { gate + 1 }).map(|back| (gate + count - back) % count)
        {
            let allowed = room + (seconds / units.time - GATE_LEAD).max(0.0) * GATE_DRIFT * units.length;
            if allowed > MOST_GATE_ROOM * units.length {
                break;
            }
            self.room[index] = self.room[index].min(allowed);
            seconds += self.path.nodes[index].chord / line.squared[index].sqrt();
        }
    }

    fn through(corridor: &Corridor, line: &[f64]) -> Self {
        let (stations, zeros) = (corridor.stations(line), vec![0.0; line.len()]);
        Self {
            s: corridor.gates.iter().map(|gate| gate.s).collect(),
            path: Path::new(&stations, corridor.closed, corridor.suspension),
            stations,
            squared: zeros.clone(),
            room: zeros.clone(),
            ceiling: zeros.clone(),
            needs: zeros,
        }
    }

    /// Between the gates it follows a cubic, since a car cannot turn at a point.
    pub fn at(&self, model: &Model, s: f64) -> DrivenPoint {
        let (s, count) = (model.wrap(s), self.s.len());
        let after = self.s.partition_point(|&gate| gate <= s);
        let from = if model.closed { (after + count - 1) % count } else { after.clamp(1, count - 1) - 1 };
        let to = self.path.next(from);
        let t =
            (model.wrap(s - self.s[from]) / model.wrap(self.s[to] - self.s[from]).max(1e-9)).clamp(0.0, 1.0);
        let (chord, nodes) = (self.stations[to].position - self.stations[from].position, &self.path.nodes);
        let [start, end] = [from, to].map(|index| self.tangent(index) * chord.mag());
        let (second, third) = (chord * 3.0 - start * 2.0 - end, start + end - chord * 2.0);
        let forward = unit_or_zero(start + (second * 2.0 + third * (3.0 * t)) * t);
        let up = lerp(self.stations[from].up, self.stations[to].up, t);
        let blend = |values: &[f64]| lerp(values[from], values[to], t);
        DrivenPoint {
            position: self.stations[from].position + (start + (second + third * t) * t) * t,
            forward,
            up: unit_or_zero(up - forward * up.dot(forward)),
            bend: lerp(nodes[from].bend, nodes[to].bend, t),
            dip: lerp(nodes[from].dip, nodes[to].dip, t),
            roll: self.roll(from),
            squared: blend(&self.squared),
            ceiling: blend(&self.ceiling),
            room: blend(&self.room),
            needs: if nodes[from].gap { f64::INFINITY } else { self.needs[from].max(self.needs[to]) },
        }
    }

    /// Radians per metre by which the road rolls after a station. A path beside this one spirals round it.
    fn roll(&self, index: usize) -> f64 {
        let (here, next) = (self.stations[index], self.stations[self.path.next(index)]);
        let chord = next.position - here.position;
        if index < self.path.chords() {
            here.up.cross(next.up).dot(chord) / chord.mag_sq().max(1e-12)
        } else {
            0.0
        }
    }

    /// That of the circle through a station and its neighbours.
    fn tangent(&self, index: usize) -> DVec3 {
        let (count, here) = (self.s.len(), self.stations[index].position);
        let before = here - self.stations[(index + count - 1) % count].position;
        let after = self.stations[self.path.next(index)].position - here;
        unit_or_zero(match (self.path.closed, index) {
            (false, 0) => after,
            (false, last) if last + 1 == count => before,
            _ => before * after.mag_sq() + after * before.mag_sq(),
        })
    }
}

/// The vehicle that a bot plans for, with a share of the grip. Even tyres that never saturate need a great slip angle
/// on an axle that has lost its load, so it plans as if they did.
fn careful(vehicle: &Vehicle, share: f64) -> Vehicle {
    let saturates = vehicle.grip_transfer() > 0.0;
    let mut careful = vehicle.with_grip_times(if saturates { share * SATURATING_GRIP } else { share });
    careful.chassis.saturate = true;
    careful
}

/// Where a profile crawls because the vehicle would stall, a bot keeps trying.
fn keep_moving(squared_speeds: &mut [f64], path: &Path, vehicle: &Vehicle) {
    let (slowest, grip) =
        ((SLOWEST * Units::of(vehicle).speed).min(vehicle.top_speed), vehicle.friction(0.0)[1] * GRAVITY);
    for (squared, node) in squared_speeds.iter_mut().zip(&path.nodes) {
        let steering = vehicle.steering_limit(1.0 / node.bend.abs()).unwrap_or(0.0).max(1.0).min(slowest);
        *squared = squared.max((steering * steering).min(grip / 2.0 / node.bend.abs()));
    }
}
