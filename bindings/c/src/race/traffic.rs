//! The cars around a car.

use std::mem::MaybeUninit;

use trackspace::CallError;
use trackspace::race::{Neighbour, Race, Side, Traffic};

use crate::support::memory::{output, put, required, scratch, through};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};

/// Another car, as seen from one car.
#[derive(Default)]
#[repr(C)]
pub struct TrackspaceNeighbour {
    /// If not, all else is 0.
    pub present: bool,
    pub row: usize,
    /// From centre to centre along the road, positive ahead.
    pub distance: f32,
    /// Positive to the right.
    pub across: f32,
    /// How fast the distance shrinks.
    pub closing_speed: f32,
    /// Seconds until nose and tail are level; infinite if they are not closing.
    pub time_to_contact: f32,
}

/// The nearest cars of the same group on the same stretch of road.
#[repr(C)]
pub struct TrackspaceTraffic {
    pub ahead: TrackspaceNeighbour,
    pub behind: TrackspaceNeighbour,
    /// Alongside.
    pub left: TrackspaceNeighbour,
    pub right: TrackspaceNeighbour,
    /// Metres of room on each side of the car ahead; NaN without one.
    pub free_left: f32,
    pub free_right: f32,
    /// Where to pass it: -1 on the left, +1 on the right, 0 on neither.
    pub side: i32,
}

fn neighbour(other: Option<Neighbour>) -> TrackspaceNeighbour {
    let convert = |Neighbour { row, distance, across, closing_speed, time_to_contact, .. }| {
        TrackspaceNeighbour { present: true, row, distance, across, closing_speed, time_to_contact }
    };
    other.map(convert).unwrap_or_default()
}

impl From<Traffic> for TrackspaceTraffic {
    fn from(around: Traffic) -> Self {
        let [ahead, behind, left, right] =
            [around.ahead, around.behind, around.left, around.right].map(neighbour);
        let (free_left, free_right) =
            around.advice.map_or((f32::NAN, f32::NAN), |advice| (advice.free_left, advice.free_right));
        let side = around
            .advice
            .and_then(|advice| advice.side)
            .map_or(0, |side| if side == Side::Left { -1 } else { 1 });
        Self { ahead, behind, left, right, free_left, free_right, side }
    }
}

fn keeping_traffic(race: Option<&Race>) -> Outcome<&Race> {
    Some(required(race, "race")?)
        .filter(|race| race.rules().traffic)
        .ok_or_else(|| Failure::argument("the rules keep no traffic"))
}

/// The traffic around one car. The rules must keep traffic.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_race_traffic(
    race: Option<&Race>,
    row: usize,
    traffic: Option<&mut MaybeUninit<TrackspaceTraffic>>,
) -> TrackspaceResult {
    guard(|| {
        let race = keeping_traffic(race)?;
        race.size(row).ok_or(CallError::NoSuchCar(row))?;
        put(traffic, "traffic", race.traffic(row).unwrap_or_default().into())
    })
}

/// The same for every row, which is quicker than asking for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_race_traffic_of_all(
    race: Option<&Race>,
    traffic: *mut TrackspaceTraffic,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let race = keeping_traffic(race)?;
        // SAFETY: the caller has that much room.
        through(
            scratch!(Traffic),
            unsafe { output(traffic, capacity, race.tracker().rows(), "traffic") }?,
            |found| {
                race.traffic_of_all(found);
                Ok(())
            },
        )
    })
}
