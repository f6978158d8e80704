//! One car in one frame, in track coordinates, and its bytes. `page/film.js` reads those.

use trackspace_drive::Simulation;
use trackspace_drive::internal::is_given_controls;
use trackspace_race::CarState;
use ultraviolet::DVec3;

/// Zeros are a car that is not there. All numbers are little-endian.
pub type CarBytes = [u8; CAR_BYTES];
pub const CAR_BYTES: usize = 44;
pub const FLAGS: usize = 41;
pub const JUMPED: u8 = 1;
/// The steps of `s` in the main road's length.
const S_STEPS: f64 = (1 << 28) as f64;

#[derive(Clone, Copy, Debug, Default)]
pub struct CarFrame {
    pub route: usize,
    pub s: f64,
    pub v: f64,
    pub height: f64,
    /// Of `s`, per second.
    pub s_rate: f64,
    pub speed: f64,
    /// Of its nose and of its velocity, in radians to the left of the road's direction.
    pub angles: [f64; 2],
    pub state: CarState,
    /// The metres of its race.
    pub distance: f64,
    /// From 1, or 0 if the race keeps no standings.
    pub position: u32,
    pub class: usize,
    /// It was put here since the last frame.
    pub jumped: bool,
    pub driving: Driving,
}

/// What only a simulation knows of a car.
#[derive(Clone, Copy, Debug, Default)]
pub struct Driving {
    wanted_speed: f64,
    lane: f64,
    metres_to_target: f64,
    /// Those chosen for this leg and the next.
    routes: [usize; 2],
    throttle: f64,
    /// From the second bit: on the line, boost, grip mode, airborne, held up, stuck, and driven by its bot.
    flags: [bool; 7],
}

impl CarFrame {
    /// `None` if the row has no car, or that has no place.
    pub fn of(simulation: &Simulation, row: usize, jumped: bool) -> Option<Self> {
        let (race, body, intent) = (simulation.race(), simulation.body(row)?, simulation.intent(row)?);
        let (fix, timing) =
            (race.tracker().fixes().get(row).filter(|fix| fix.v.is_finite())?, race.timing(row)?);
        let road = simulation.course().track().section_on(fix.route, fix.s)?;
        let angle = |vector: [f64; 3]| {
            libm::atan2(
                -DVec3::from(vector).dot(road.right.into()),
                DVec3::from(vector).dot(road.forward.into()),
            )
        };
        let (boosts, is_bot) = (body.control.boost && body.boost > 0.1, !is_given_controls(simulation, row));
        Some(Self {
            route: fix.route,
            s: fix.s,
            v: fix.v,
            height: fix.height,
            s_rate: fix.step / simulation.tick(),
            speed: DVec3::from(body.velocity).mag(),
            angles: [angle(body.heading), angle(body.velocity)],
            state: timing.state,
            distance: timing.distance,
            position: race.places().get(row).copied().unwrap_or(0),
            class: body.class,
            jumped,
            driving: Driving {
                wanted_speed: intent.speed,
                lane: intent.lane,
                metres_to_target: (DVec3::from(intent.target) - DVec3::from(body.position)).mag(),
                routes: [intent.route, intent.next_route],
                throttle: body.control.throttle.into(),
                flags: [
                    intent.on_line,
                    boosts,
                    body.control.grip,
                    body.airborne,
                    intent.held_up,
                    intent.stuck,
                    is_bot,
                ],
            },
        })
    }

    /// On a track of some length.
    pub fn to_bytes(self, length: f64) -> CarBytes {
        let Driving { wanted_speed, lane, metres_to_target, routes, throttle, flags } = self.driving;
        let fixed = |value: f64, steps: f64| ((value * steps).round() as i16).to_le_bytes();
        let state = match self.state {
            CarState::Finished => 2,
            CarState::Retired => 3,
            CarState::Disqualified => 4,
            _ => 1,
        };
        let flags =
            flags.iter().rfold(0, |bits, &flag| bits << 1 | u8::from(flag)) << 1 | u8::from(self.jumped);
        let parts: [&[u8]; 8] = [
            &((self.s / length * S_STEPS).round() as i32).to_le_bytes(),
            &[self.v, self.height, self.distance].map(|value| (value as f32).to_le_bytes()).concat(),
            &self.position.to_le_bytes(),
            &[self.route, routes[0], routes[1]].map(|route| (route as u16).to_le_bytes()).concat(),
            &[self.s_rate, self.speed, wanted_speed].map(|speed| fixed(speed, 50.0)).concat(),
            &self.angles.map(|angle| fixed(angle, 1e4)).concat(),
            &[lane, metres_to_target].map(|metres| fixed(metres, 50.0)).concat(),
            &[(throttle * 100.0) as i8 as u8, flags, state, self.class as u8],
        ];
        parts.concat().try_into().expect("those are all its bytes")
    }
}
