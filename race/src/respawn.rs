//! Where a car is put back on the road.

use trackspace_core::RoadSection;
use trackspace_core::internal::{AxesConversion, Model, RouteCells, TrackModel};
use trackspace_spatial::{CallError, Hint};

use crate::Race;
use crate::timing::{CarState, Trip};

/// Places that are tried before the first is taken after all, on a road that is full.
const MOST_TRIES: usize = 1000;
/// Metres by which a car may be nearer than the spacing: more than the tracker's error.
const TOLERANCE: f64 = 1e-3;

/// Where a car has been put back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Respawn {
    /// The route.
    pub route: usize,
    /// The place along it.
    pub s: f64,
    /// The road there. The car belongs on its centre point, facing forward.
    pub section: RoadSection,
}

impl Race {
    /// Puts a car back on real road: behind where it left the track, or behind where it is if it has not, with a
    /// run-up to any gap, and clear of the other cars of its group. The race takes the car to be there from now
    /// on, as after a [`Self::reset`], and the caller moves it in the physics.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn respawn(&mut self, row: usize) -> Result<Respawn, CallError> {
        let (tracker, record) = (self.tracker(), self.record(row).ok_or(CallError::NoSuchCar(row))?);
        let (route, s) = match record.trip {
            Trip::Off(route, s) => (usize::from(route), s),
            _ => (usize::from(tracker.fixes().route()[row]), tracker.fixes().s()[row]),
        };
        let (route, s) = self.free_place(row, route, s);
        let section = tracker.track().section_at(tracker.track().model().spot(route, s));
        self.state.tracker.teleport(row, section.centre, Hint::none().s(s).route(route))?;
        let (time, position) = (self.time(), self.tracker().track().axes().to_internal(section.centre));
        let time = time.max(self.state.live.time.values()[row]);
        self.steward().attend(row, position, false, time);
        self.reorder(false);
        Ok(Respawn { route, s, section })
    }

    fn free_place(&self, row: usize, route: usize, s: f64) -> (usize, f64) {
        let (tracker, spacing) = (self.tracker(), self.rules.respawn_spacing);
        let (model, fixes) = (tracker.track().model(), tracker.fixes());
        let s = if model.closed { s } else { s.clamp(0.0, model.length) };
        let first = self.clear_of_gaps(model.advance(route, s, -spacing));
        let is_other = |&other: &usize| {
            other != row
                && tracker.groups()[other] == tracker.groups()[row]
                && self.state.records[other].state != CarState::Waiting
        };
        let reach = (MOST_TRIES as f64 * spacing).max(10.0 * self.rules.respawn_run_up);
        let is_near = |&other: &usize| model.shorter_way(fixes.s()[other] - first.1).abs() <= reach;
        let others: Vec<usize> = (0..tracker.rows()).filter(is_near).filter(is_other).collect();
        let is_free = |&(route, s): &(usize, f64)| {
            let is_in_the_way = |&other: &usize| {
                let metres =
                    model.shorter_way(fixes.s()[other] - s).abs() * model.routes[route].metres_per_s();
                usize::from(fixes.route()[other]) == route && metres < spacing - TOLERANCE
            };
            !others.iter().any(is_in_the_way)
        };
        let on_road = |&(_, s): &(usize, f64)| (0.0..=model.length).contains(&s);
        let behind = std::iter::successors(Some(first), |&(route, s)| {
            Some(self.clear_of_gaps(model.advance(route, s, -spacing)))
        });
        // An open road may have no room behind, so that the car must go ahead of its start line.
        let from_start = (0..MOST_TRIES)
            .map(|step| (0, step as f64 * spacing))
            .take_while(|place| !model.closed && on_road(place));
        let solid = from_start.filter(|&(route, s)| !model.table.gap[model.spot(route, s).cell]);
        let mut places = behind.take(MOST_TRIES).take_while(on_road).chain(solid);
        places.find(is_free).unwrap_or((first.0, first.1.max(0.0)))
    }

    /// Moves a place back until the run-up ahead of it has no gap.
    fn clear_of_gaps(&self, mut place: (usize, f64)) -> (usize, f64) {
        let (model, run_up) = (self.tracker().track().model(), self.rules.respawn_run_up);
        let mut on_solid_road = None;
        for _ in 0..MOST_TRIES {
            let Some((route, start)) = gap_within(model, place, run_up - TOLERANCE) else { return place };
            on_solid_road.get_or_insert(model.advance(route, start, -TOLERANCE));
            place = model.advance(route, start, -run_up.max(TOLERANCE));
        }
        // The gaps are too close together for any run-up.
        on_solid_road.unwrap_or(place)
    }
}

/// The route and `s` at which the first gap begins that lies at a place or within some metres after it.
fn gap_within(model: &Model, (mut route, mut s): (usize, f64), metres: f64) -> Option<(usize, f64)> {
    let (table, mut left) = (&model.table, metres.min(model.length));
    loop {
        let spot = model.spot(route, s);
        let (mut cell, cells) = (spot.cell, model.route_of(spot.cell).cells());
        if table.gap[cell] && spot.t <= 1.0 {
            while cell > cells.start && table.gap[cell - 1] {
                cell -= 1;
            }
            return Some((usize::from(table.route[cell]), model.wrap(table.s[cell])));
        }
        let to_next = (1.0 - spot.t).max(0.0)
            * (table.s[cell + 1] - table.s[cell])
            * model.route_of(cell).metres_per_s()
            + 1e-6;
        left -= to_next;
        if left < 0.0 || spot.t > 1.0 {
            return None;
        }
        (route, s) = model.advance(route, s, to_next);
    }
}
