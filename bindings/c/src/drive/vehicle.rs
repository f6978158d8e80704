//! Vehicles.

use std::convert::identity;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use trackspace::drive::{Model, Vehicle};
use trackspace::formats::load_vehicle;

use crate::support::memory::{choose, create, input, put, text};
use crate::support::options::{check_size, or_defaults, sized, unless_nan};
use crate::support::outcome::{Failure, Outcome, TrackspaceResult, guard};

/// How a vehicle moves in a simulation.
#[repr(C)]
#[allow(dead_code, reason = "the constants of the header")]
pub enum TrackspaceModel {
    Point = 0,
    /// With two axles whose tyres slip.
    SingleTrack = 1,
}

/// A vehicle's numbers, as docs/vehicles.md has them. Begin with `trackspace_vehicle_spec()`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TrackspaceVehicleSpec {
    pub size: usize,
    /// In m/s²: the radius of the friction circle, and the most that the engine and the brakes give.
    pub grip: f64,
    pub accel: f64,
    pub brake: f64,
    /// Above this speed, what the engine gives falls as 1 / speed.
    pub full_accel_speed: f64,
    pub top_speed: f64,
    /// The deceleration and the added load per squared speed, in 1/m.
    pub drag: f64,
    pub downforce: f64,
    /// Rows of speed, grip along and grip across, which replace `grip`. The counts of these three tables are of rows.
    pub grip_by_speed: *const f64,
    pub grip_count: usize,
    /// Rows of speed and acceleration, which replace `accel`.
    pub accel_by_speed: *const f64,
    pub accel_count: usize,
    /// Rows of speed and the least turning radius.
    pub radius_by_speed: *const f64,
    pub radius_count: usize,
    pub length: f64,
    pub width: f64,
    pub mass: f64,
    /// What the boost adds to the engine, and how long a full tank lasts.
    pub boost: f64,
    pub boost_seconds: f64,
    /// The load that the grip mode adds.
    pub grip_mode: f64,
    /// With NaN, each of these four follows from the size and the mass.
    pub wheelbase: f64,
    pub front_axle: f64,
    pub mass_height: f64,
    pub yaw_inertia: f64,
    /// The share of its grip that each axle gives per radian of slip.
    pub front_stiffness: f64,
    pub rear_stiffness: f64,
    pub max_steer_angle: f64,
    pub max_steer_rate: f64,
    pub reverse_speed: f64,
    /// A `TrackspaceModel`.
    pub model: u32,
    /// The tyres give no more than their friction.
    pub saturate: bool,
}

sized!(TrackspaceVehicleSpec);

impl Default for TrackspaceVehicleSpec {
    fn default() -> Self {
        Self::from(&Vehicle::default())
    }
}

fn first_of<const N: usize>(table: &[[f64; N]]) -> *const f64 {
    if table.is_empty() { null() } else { table.as_ptr().cast() }
}

impl From<&Vehicle> for TrackspaceVehicleSpec {
    fn from(own: &Vehicle) -> Self {
        Self {
            size: size_of::<Self>(),
            grip: own.grip,
            accel: own.accel,
            full_accel_speed: own.full_accel_speed,
            brake: own.brake,
            top_speed: own.top_speed,
            drag: own.drag,
            downforce: own.downforce,
            length: own.length,
            width: own.width,
            mass: own.mass,
            boost: own.boost,
            boost_seconds: own.boost_seconds,
            grip_mode: own.grip_mode,
            grip_by_speed: first_of(&own.grip_by_speed),
            grip_count: own.grip_by_speed.len(),
            accel_by_speed: first_of(&own.accel_by_speed),
            accel_count: own.accel_by_speed.len(),
            radius_by_speed: first_of(&own.radius_by_speed),
            radius_count: own.radius_by_speed.len(),
            wheelbase: own.chassis.wheelbase.unwrap_or(f64::NAN),
            front_axle: own.chassis.front_axle.unwrap_or(f64::NAN),
            mass_height: own.chassis.mass_height.unwrap_or(f64::NAN),
            yaw_inertia: own.chassis.yaw_inertia.unwrap_or(f64::NAN),
            front_stiffness: own.chassis.front_stiffness,
            rear_stiffness: own.chassis.rear_stiffness,
            max_steer_angle: own.chassis.max_steer_angle,
            max_steer_rate: own.chassis.max_steer_rate,
            reverse_speed: own.chassis.reverse_speed,
            saturate: own.chassis.saturate,
            model: u32::from(own.model == Model::SingleTrack),
        }
    }
}

impl TrackspaceVehicleSpec {
    unsafe fn read(&self) -> Outcome<Vehicle> {
        let mut own = Vehicle::default();
        macro_rules! copy {
            ($to:expr, $convert:expr; $($field:ident),*) => { $($to.$field = $convert(self.$field);)* };
        }
        copy!(own, identity; grip, accel, full_accel_speed, brake, top_speed, drag, downforce);
        copy!(own, identity; length, width, mass, boost, boost_seconds, grip_mode);
        copy!(own.chassis, identity; front_stiffness, rear_stiffness, max_steer_angle, max_steer_rate, reverse_speed, saturate);
        copy!(own.chassis, unless_nan; wheelbase, front_axle, mass_height, yaw_inertia);
        own.model = choose(self.model, &[Model::Point, Model::SingleTrack], "model")?;
        // SAFETY: passed on from the caller.
        unsafe {
            own.grip_by_speed = input(self.grip_by_speed.cast(), self.grip_count, "grip_by_speed")?.to_vec();
            own.accel_by_speed =
                input(self.accel_by_speed.cast(), self.accel_count, "accel_by_speed")?.to_vec();
            own.radius_by_speed =
                input(self.radius_by_speed.cast(), self.radius_count, "radius_by_speed")?.to_vec();
        }
        Ok(own)
    }
}

/// Writes a vehicle's numbers, or for NULL the default car's. Its tables stay the vehicle's own. `size` is `sizeof *spec`.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_vehicle_spec(
    vehicle: Option<&Vehicle>,
    spec: Option<&mut MaybeUninit<TrackspaceVehicleSpec>>,
    size: usize,
) -> TrackspaceResult {
    guard(|| {
        check_size::<TrackspaceVehicleSpec>(size)?;
        put(spec, "spec", vehicle.map(Into::into).unwrap_or_default())
    })
}

/// A vehicle with these numbers, which are checked when it is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_vehicle_new(
    spec: Option<&TrackspaceVehicleSpec>,
    vehicle: Option<&mut MaybeUninit<Option<Box<Vehicle>>>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller describes its memory truly.
        create(vehicle, "vehicle", || unsafe { or_defaults(spec)?.read() })
    })
}

/// Reads a vehicle's JSON file. If there is no such file, "f1tenth" gives that preset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trackspace_vehicle_load(
    path: *const c_char,
    vehicle: Option<&mut MaybeUninit<Option<Box<Vehicle>>>>,
) -> TrackspaceResult {
    guard(|| {
        // SAFETY: the caller passes a C string.
        create(vehicle, "vehicle", || load_vehicle(unsafe { text(path, "path") }?).map_err(Failure::argument))
    })
}

/// Frees a vehicle.
#[unsafe(no_mangle)]
pub extern "C" fn trackspace_vehicle_free(vehicle: Option<Box<Vehicle>>) {
    drop(vehicle);
}
