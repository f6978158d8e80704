//! Vehicles.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use trackspace::drive::Vehicle;
use trackspace::formats::load_vehicle;

use crate::memory::{create, text};
use crate::outcome::{Failure, TrackspaceResult, guard};

/// Reads a vehicle's JSON file. If there is no such file, "f1tenth" gives that preset. NULL gives the default car.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_vehicle_load(
    path: *const c_char,
    vehicle: Option<&mut MaybeUninit<Option<Box<Vehicle>>>>,
) -> TrackspaceResult {
    let load = || {
        if path.is_null() {
            return Ok(Vehicle::default());
        }
        // SAFETY: the caller passes a string.
        let path = unsafe { text(path, "path") }?;
        let preset = Vehicle::preset(path).filter(|_| !Path::new(path).is_file());
        preset.map_or_else(|| load_vehicle(path).map_err(Failure::argument), Ok)
    };
    guard(|| create(vehicle, "vehicle", load))
}

/// Frees a vehicle.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_vehicle_free(vehicle: Option<Box<Vehicle>>) {
    drop(vehicle);
}
