//! Races of bots.

use std::mem::MaybeUninit;

use trackspace::CallError;
use trackspace::drive::{Course, Simulation, Totals};
use trackspace::race::Race;

use crate::drive::bodies::{TrackspaceBody, TrackspaceBodyColumns};
use crate::drive::orders::{
    TrackspaceControl, TrackspaceIntent, TrackspaceObstacle, TrackspaceOrders, TrackspaceWheelControl,
    intent_of,
};
use crate::drive::simulation_options::TrackspaceSimulationOptions;
use crate::support::memory::{create, input, list, put, required};
use crate::support::options::or_defaults;
use crate::support::outcome::{TrackspaceResult, guard};

/// How far a simulation has come. The counts are over all ticks, and leave out cars whose race is over.
#[repr(C)]
pub struct TrackspaceSimulationInfo {
    pub ticks: u64,
    /// The cars that have neither finished nor dropped out.
    pub running: usize,
    pub car_ticks: u64,
    pub off_track_ticks: u64,
    pub contacts: u64,
    pub respawns: u64,
    pub wall_hits: u64,
}

impl TrackspaceSimulationInfo {
    pub fn new(ticks: u64, running: usize, totals: Totals) -> Self {
        let Totals { car_ticks, off_track_ticks, contacts, respawns, wall_hits, .. } = totals;
        Self { ticks, running, car_ticks, off_track_ticks, contacts, respawns, wall_hits }
    }
}

/// Puts this many cars on the grid of each group, at rest. A car's key is its row. The options may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_new(
    course: Option<&Course>,
    cars: usize,
    options: Option<&TrackspaceSimulationOptions>,
    simulation: Option<&mut MaybeUninit<Option<Box<Simulation>>>>,
) -> TrackspaceResult {
    guard(|| {
        create(simulation, "simulation", || {
            // SAFETY: the caller describes its memory truly.
            Ok(Simulation::new(required(course, "course")?, cars, unsafe { or_defaults(options)?.read() }?)?)
        })
    })
}

/// A copy that goes on by itself: the quick way to look ahead or to roll back.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_copy(
    simulation: Option<&Simulation>,
    copy: Option<&mut MaybeUninit<Option<Box<Simulation>>>>,
) -> TrackspaceResult {
    guard(|| create(copy, "copy", || Ok(required(simulation, "simulation")?.clone())))
}

/// Frees a simulation.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_free(simulation: Option<Box<Simulation>>) {
    drop(simulation);
}

/// The simulation's own race, for its events, standings and tracker; NULL for NULL. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_race(simulation: Option<&Simulation>) -> Option<&Race> {
    simulation.map(Simulation::race)
}

/// Runs one tick.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_step(simulation: Option<&mut Simulation>) -> TrackspaceResult {
    guard(|| {
        required(simulation, "simulation")?.step();
        Ok(())
    })
}

/// Says how far it has come.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_info(
    simulation: Option<&Simulation>,
    info: Option<&mut MaybeUninit<TrackspaceSimulationInfo>>,
) -> TrackspaceResult {
    guard(|| {
        let simulation = required(simulation, "simulation")?;
        put(
            info,
            "info",
            TrackspaceSimulationInfo::new(simulation.ticks(), simulation.running(), simulation.totals()),
        )
    })
}

/// Drives a car yourself, with this control until you set another. NULL gives it back to its bot.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_set_control(
    simulation: Option<&mut Simulation>,
    row: usize,
    control: Option<&TrackspaceControl>,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.set_control(row, control.map(Into::into))?))
}

/// The same for the single-track model, by its wheels.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_set_wheel_control(
    simulation: Option<&mut Simulation>,
    row: usize,
    control: Option<&TrackspaceWheelControl>,
) -> TrackspaceResult {
    guard(|| {
        Ok(required(simulation, "simulation")?
            .set_wheel_control(row, required(control, "control")?.into())?)
    })
}

/// Replaces the orders of a car's bot. NULL sets it free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_set_orders(
    simulation: Option<&mut Simulation>,
    row: usize,
    orders: Option<&TrackspaceOrders>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        Ok(required(simulation, "simulation")?.set_orders(row, &unsafe { or_defaults(orders)?.read() }?)?)
    })
}

/// Puts a car back on the road in the next tick, behind where it is. It keeps its laps.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_respawn(
    simulation: Option<&mut Simulation>,
    row: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.respawn(row)?))
}

/// Starts a car's race afresh: at a progress, some metres to the right of the centreline, and at a speed.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_restart(
    simulation: Option<&mut Simulation>,
    row: usize,
    progress: f64,
    offset: f64,
    speed: f64,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.restart(row, progress, offset, speed)?))
}

/// Adds a car to a group, placed as by a restart. Other cars pass through it for 3 s.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_join(
    simulation: Option<&mut Simulation>,
    group: u32,
    progress: f64,
    offset: f64,
    speed: f64,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(row, "row")?
            .write(required(simulation, "simulation")?.join(group, progress, offset, speed)?);
        Ok(())
    })
}

/// Removes a car and its result. Its row stays, vacant, until another joins.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_leave(
    simulation: Option<&mut Simulation>,
    row: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.leave(row)?))
}

/// One car's state.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_body(
    simulation: Option<&Simulation>,
    row: usize,
    body: Option<&mut MaybeUninit<TrackspaceBody>>,
) -> TrackspaceResult {
    guard(|| {
        put(
            body,
            "body",
            required(simulation, "simulation")?.body(row).ok_or(CallError::NoSuchCar(row))?.into(),
        )
    })
}

/// Writes some of the state of every row, each into an array with room for `capacity` rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_bodies(
    simulation: Option<&Simulation>,
    columns: Option<&TrackspaceBodyColumns>,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let cars = required(simulation, "simulation")?;
        // SAFETY: the caller has that much room.
        unsafe {
            required(columns, "columns")?.write(
                capacity,
                cars.positions(),
                [cars.velocities(), cars.headings()],
                cars.crashes(),
            )
        }
    })
}

/// What a car's bot was trying to do in the last tick, even if you drove it.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_intent(
    simulation: Option<&Simulation>,
    row: usize,
    intent: Option<&mut MaybeUninit<TrackspaceIntent>>,
) -> TrackspaceResult {
    guard(|| {
        let cars = required(simulation, "simulation")?;
        put(intent, "intent", intent_of(row, cars.intent(row), cars.driver(row), cars.orders(row))?)
    })
}

/// The rows that were put back on the road in the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_respawned(
    simulation: Option<&Simulation>,
    rows: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = required(simulation, "simulation")?.respawned();
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().copied(), all.len(), (rows, capacity, count), "rows") }
    })
}

/// Gives a car another class of vehicle, where it is and at its present speed.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_set_class(
    simulation: Option<&mut Simulation>,
    row: usize,
    number: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.set_class(row, number)?))
}

/// Puts an obstacle on the road. Its number is the lowest that is free.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_add_obstacle(
    simulation: Option<&mut Simulation>,
    obstacle: Option<&TrackspaceObstacle>,
    number: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(number, "number")?.write(
            required(simulation, "simulation")?.add_obstacle(required(obstacle, "obstacle")?.read()?)?,
        );
        Ok(())
    })
}

/// Puts another obstacle in the place of one.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_move_obstacle(
    simulation: Option<&mut Simulation>,
    number: usize,
    obstacle: Option<&TrackspaceObstacle>,
) -> TrackspaceResult {
    guard(|| {
        Ok(required(simulation, "simulation")?
            .move_obstacle(number, required(obstacle, "obstacle")?.read()?)?)
    })
}

/// The others keep their numbers.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_remove_obstacle(
    simulation: Option<&mut Simulation>,
    number: usize,
) -> TrackspaceResult {
    guard(|| Ok(required(simulation, "simulation")?.remove_obstacle(number)?))
}

/// The whole state as bytes, which any process, language and later release can restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_to_bytes(
    simulation: Option<&Simulation>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let saved = required(simulation, "simulation")?.to_bytes();
        // SAFETY: the caller has that much room.
        unsafe { list(saved.iter().copied(), saved.len(), (bytes, capacity, count), "bytes") }
    })
}

/// Takes such a state, in a simulation that was made with the same track, cars and options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_simulation_restore_bytes(
    simulation: Option<&mut Simulation>,
    bytes: *const u8,
    count: usize,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes that many bytes.
        Ok(required(simulation, "simulation")?.restore_bytes(unsafe { input(bytes, count, "bytes") }?)?)
    })
}

/// A hash of the whole state. It is the same in every language and on every processor.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_simulation_digest(
    simulation: Option<&Simulation>,
    digest: Option<&mut MaybeUninit<u64>>,
) -> TrackspaceResult {
    guard(|| put(digest, "digest", required(simulation, "simulation")?.digest()))
}
