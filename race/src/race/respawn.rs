//! Putting a car back on the road.

use trackspace_core::RoadSection;
use trackspace_core::internal::{AxesConversion, RouteCells, TrackModel};
use trackspace_spatial::{CallError, Hint};

use super::Race;
use crate::data::Trip;
use crate::respawn::{Hazards, Suitability, find_respawn};

/// Places that are tried before a car is put among others after all, on a road that is full.
const MOST_TRIES: usize = 1000;
/// Metres by which a car may be nearer than the spacing: more than the tracker's error.
const TOLERANCE: f64 = 1e-3;
/// Where no place has the whole run-up, these shares of it are tried.
const RUN_UP_SHARES: [f64; 5] = [1.0, 0.5, 0.25, 0.125, 0.0];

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
    /// Puts a car back on road that it can drive on from: behind where it left the track, or behind where it is if
    /// it has not, with a run-up to any gap, loop or other steep part, and clear of the other cars of its group. The
    /// race takes the car to be there from now on, as after a [`Self::reset`], and the caller moves it in the physics.
    ///
    /// # Errors
    /// If the row has no car.
    pub fn respawn(&mut self, row: usize) -> Result<Respawn, CallError> {
        let (record, track) =
            (*self.record(row).ok_or(CallError::NoSuchCar(row))?, self.tracker().track().clone());
        let (model, fixes) = (track.model(), self.tracker().fixes());
        let (own_s, progress) = (fixes.s()[row], fixes.progress()[row]);
        let left_at = match record.trip {
            Trip::Off(route, s) => (usize::from(route), s),
            _ => (usize::from(fixes.route()[row]), own_s),
        };
        let (route, s) = self.free_place(row, left_at);
        let (section, hint) = (track.section_at(model.spot(route, s)), Hint::none().s(s).route(route));
        let setback = model.wrap(left_at.1 - s) - model.shorter_way(left_at.1 - own_s);
        if model.closed && setback >= model.length / 2.0 {
            // A reset takes the shorter way round, which would be forward.
            self.state.tracker.restart(row, progress - setback, hint)?;
        }
        self.state.tracker.teleport(row, section.centre, hint)?;
        let time = self.state.heats.of(row).time.max(self.state.cars.latest.time.values()[row]);
        self.time_between_ticks(|timer| {
            timer.time_car(row, track.axes().to_internal(section.centre), false, time)
        });
        Ok(Respawn { route, s, section })
    }

    fn free_place(&self, row: usize, (route, s): (usize, f64)) -> (usize, f64) {
        let (tracker, heats) = (self.tracker(), &self.state.heats);
        let (model, fixes, rules) = (tracker.track().model(), tracker.fixes(), &heats.of(row).rules);
        let (hazards, spacing) = (self.hazards.get_or_init(|| Hazards::new(model)), rules.respawn_spacing);
        let first = model.advance(route, if model.closed { s } else { s.clamp(0.0, model.length) }, -spacing);
        let is_other = |&other: &usize| {
            other != row
                && tracker.groups()[other] == tracker.groups()[row]
                && self.state.cars.records[other].has_position
        };
        let place_of = |other: usize| (usize::from(fixes.route()[other]), fixes.s()[other]);
        let mut others: Vec<_> =
            heats.rows(heats.number_of(row), tracker.rows()).filter(is_other).map(place_of).collect();
        let reach = MOST_TRIES as f64 * spacing;
        others.retain(|other| {
            model.shorter_way(other.1 - first.1).abs() <= 2.0 * reach.max(10.0 * rules.respawn_run_up)
        });

        let search = |share: f64, others: &[(usize, f64)]| {
            let is_free = |route: usize, s: f64| {
                let apart =
                    |other: f64| model.shorter_way(other - s).abs() * model.routes[route].metres_per_s();
                !others.iter().any(|&(on, other)| on == route && apart(other) < spacing - TOLERANCE)
            };
            let mut tries = 0..MOST_TRIES;
            let behind = find_respawn(
                model,
                first,
                spacing,
                model.length - 2.0 * spacing.min(model.length / 4.0),
                |route, s| {
                    // The start of an open track has the longest run-up that there is.
                    let run_up = if s == 0.0 && !model.closed { 0.0 } else { share * rules.respawn_run_up };
                    match hazards.lacking_run_up(model, (route, s), run_up) {
                        _ if tries.next().is_none() => Suitability::UnfitFor(f64::INFINITY),
                        Some(metres) => Suitability::UnfitFor(metres),
                        None if is_free(route, s) => Suitability::Standing,
                        None => Suitability::Unfit,
                    }
                },
            );
            // An open road may have no room behind, so that the car must go ahead of its start line.
            let from_start = (0..MOST_TRIES).map(|step| step as f64 * spacing);
            let mut from_start = from_start.take_while(|&s| !model.closed && s <= model.length);
            let is_sound = |&s: &f64| hazards.lacking_run_up(model, (0, s), 0.0).is_none() && is_free(0, s);
            behind.map(|place| (place.route, place.s)).or_else(|| Some((0, from_start.find(is_sound)?)))
        };
        let found =
            RUN_UP_SHARES.into_iter().find_map(|share| search(share, &others).or_else(|| search(share, &[])));
        found.unwrap_or((first.0, first.1.max(0.0)))
    }
}
