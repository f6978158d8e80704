//! What only a batch of simulations has.

use std::mem::MaybeUninit;

use trackspace::CallError;

use crate::batch::races::{Batch, of_kind};
use crate::drive::bodies::{TrackspaceBody, TrackspaceBodyColumns};
use crate::drive::orders::{
    TrackspaceControl, TrackspaceIntent, TrackspaceOrders, TrackspaceWheelControl, intent_of,
};
use crate::drive::simulation::TrackspaceSimulationInfo;
use crate::support::memory::{list, put, required};
use crate::support::options::or_defaults;
use crate::support::outcome::{TrackspaceResult, guard};

/// Runs one tick of every simulation that is not paused.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_step(batch: Option<&mut Batch>) -> TrackspaceResult {
    guard(|| {
        of_kind!(batch, Simulations).step();
        Ok(())
    })
}

/// Says how far one simulation has come.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_info(
    batch: Option<&Batch>,
    number: usize,
    info: Option<&mut MaybeUninit<TrackspaceSimulationInfo>>,
) -> TrackspaceResult {
    guard(|| {
        let own = of_kind!(batch, Simulations);
        let found = || {
            Some(TrackspaceSimulationInfo::new(own.ticks(number)?, own.running(number)?, own.totals(number)?))
        };
        put(info, "info", found().ok_or(CallError::NoSuchRace(number))?)
    })
}

/// As `trackspace_simulation_set_control`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_set_control(
    batch: Option<&mut Batch>,
    row: usize,
    control: Option<&TrackspaceControl>,
) -> TrackspaceResult {
    guard(|| Ok(of_kind!(batch, Simulations).set_control(row, control.map(Into::into))?))
}

/// As `trackspace_simulation_set_wheel_control`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_set_wheel_control(
    batch: Option<&mut Batch>,
    row: usize,
    control: Option<&TrackspaceWheelControl>,
) -> TrackspaceResult {
    guard(|| Ok(of_kind!(batch, Simulations).set_wheel_control(row, required(control, "control")?.into())?))
}

/// As `trackspace_simulation_set_orders`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_set_orders(
    batch: Option<&mut Batch>,
    row: usize,
    orders: Option<&TrackspaceOrders>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        Ok(of_kind!(batch, Simulations).set_orders(row, &unsafe { or_defaults(orders)?.read() }?)?)
    })
}

/// As `trackspace_simulation_respawn`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_respawn(batch: Option<&mut Batch>, row: usize) -> TrackspaceResult {
    guard(|| Ok(of_kind!(batch, Simulations).respawn(row)?))
}

/// As `trackspace_simulation_restart`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_restart(
    batch: Option<&mut Batch>,
    row: usize,
    progress: f64,
    offset: f64,
    speed: f64,
) -> TrackspaceResult {
    guard(|| Ok(of_kind!(batch, Simulations).restart(row, progress, offset, speed)?))
}

/// Adds a car to a race, placed as by a restart. Other cars pass through it for 3 s.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_join(
    batch: Option<&mut Batch>,
    race: usize,
    progress: f64,
    offset: f64,
    speed: f64,
    row: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        required(row, "row")?.write(of_kind!(batch, Simulations).join(race, progress, offset, speed)?);
        Ok(())
    })
}

/// As `trackspace_simulation_leave`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_leave(batch: Option<&mut Batch>, row: usize) -> TrackspaceResult {
    guard(|| Ok(of_kind!(batch, Simulations).leave(row)?))
}

/// As `trackspace_simulation_body`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_body(
    batch: Option<&Batch>,
    row: usize,
    body: Option<&mut MaybeUninit<TrackspaceBody>>,
) -> TrackspaceResult {
    guard(|| {
        put(body, "body", of_kind!(batch, Simulations).body(row).ok_or(CallError::NoSuchCar(row))?.into())
    })
}

/// As `trackspace_simulation_bodies`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_bodies(
    batch: Option<&Batch>,
    columns: Option<&TrackspaceBodyColumns>,
    capacity: usize,
) -> TrackspaceResult {
    guard(|| {
        let cars = of_kind!(batch, Simulations);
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

/// As `trackspace_simulation_intent`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_batch_intent(
    batch: Option<&Batch>,
    row: usize,
    intent: Option<&mut MaybeUninit<TrackspaceIntent>>,
) -> TrackspaceResult {
    guard(|| {
        let cars = of_kind!(batch, Simulations);
        put(intent, "intent", intent_of(row, cars.intent(row), cars.driver(row), cars.orders(row))?)
    })
}

/// As `trackspace_simulation_respawned`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_batch_respawned(
    batch: Option<&Batch>,
    rows: *mut usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TrackspaceResult {
    guard(|| {
        let all = of_kind!(batch, Simulations).respawned();
        // SAFETY: the caller has that much room.
        unsafe { list(all.iter().copied(), all.len(), (rows, capacity, count), "rows") }
    })
}
