//! The vehicles' limits in the form that the kernels use.

use std::ops::Deref;

use trackspace_core::internal::{Lanes, Scalar};

use super::chassis::{Axles, Model, load_transfer};
use super::class_table::{ClassTable, class_numbers};
use super::spec::{GRAVITY, Vehicle};
use super::units::Units;

/// The sine of the slip angle at which the point model's tyres give all that they have.
pub const PEAK_SLIP: f32 = 0.08;
/// The share of the grip mode's added load that acts as drag.
pub const GRIP_MODE_DRAG: f32 = 0.03;
/// The height of a vehicle's centre, in its widths.
pub const RIDE_WIDTHS: f32 = 0.25;
/// The half height of its box. Being taller than wide, boxes part sideways rather than climb on each other.
const BOX_WIDTHS: f32 = 0.55;
/// The least turning radius, in lengths of a vehicle that has no table of its own.
const RADIUS_PER_LENGTH: f64 = 0.4;

class_numbers! {
    /// See [`Vehicle`] and [`Units`].
    pub struct Numbers {
        class,
        /// The first values of the tables by speed. The first two are coefficients of friction.
        first_along,
        first_across,
        first_engine,
        first_radius,
        full_accel_speed,
        brake,
        top_speed,
        drag,
        downforce,
        boost,
        boost_seconds,
        grip_mode,
        /// See [`load_transfer`].
        load_transfer,
        half_length,
        half_width,
        half_height,
        per_length_unit,
        width_unit,
        acceleration_unit,
        speed_unit,
        time_unit,
        per_time_unit,
        tolerance,
        per_patience,
    }
}

/// A range of speeds over which one class's table changes steadily. A table as a sum of ramps needs no search.
#[derive(Clone, Copy, Debug)]
struct Ramp {
    class: f32,
    from: f32,
    width: f32,
    slope: f32,
}

/// Those of all classes.
#[derive(Clone, Debug, Default)]
struct Ramps {
    along: Vec<Ramp>,
    across: Vec<Ramp>,
    engine: Vec<Ramp>,
    radius: Vec<Ramp>,
    has_falling_engine: bool,
}

/// The limits of one car, or of a vector of cars.
#[derive(Clone, Copy)]
pub struct Handling<'a, F = f32> {
    numbers: Numbers<F>,
    ramps: &'a Ramps,
}

impl<F> Deref for Handling<'_, F> {
    type Target = Numbers<F>;

    #[inline(always)]
    fn deref(&self) -> &Numbers<F> {
        &self.numbers
    }
}

impl<F: Copy> Handling<'_, F> {
    /// The coefficient of friction along the car.
    #[inline(always)]
    pub fn along<L: Lanes<F32 = F>>(&self, lanes: L, speed: F) -> F {
        add_ramps(lanes, self.first_along, &self.ramps.along, self.class, speed)
    }

    #[inline(always)]
    pub fn across<L: Lanes<F32 = F>>(&self, lanes: L, speed: F) -> F {
        add_ramps(lanes, self.first_across, &self.ramps.across, self.class, speed)
    }

    #[inline(always)]
    pub fn engine<L: Lanes<F32 = F>>(&self, lanes: L, speed: F) -> F {
        let full = add_ramps(lanes, self.first_engine, &self.ramps.engine, self.class, speed);
        if self.ramps.has_falling_engine { falling(lanes, full, self.full_accel_speed, speed) } else { full }
    }

    #[inline(always)]
    pub fn radius<L: Lanes<F32 = F>>(&self, lanes: L, speed: F) -> F {
        add_ramps(lanes, self.first_radius, &self.ramps.radius, self.class, speed)
    }
}

#[inline(always)]
fn add_ramps<L: Lanes>(lanes: L, mut value: L::F32, ramps: &[Ramp], class: L::F32, speed: L::F32) -> L::F32 {
    for ramp in ramps {
        let more = value + lanes.clamp(speed - ramp.from, 0.0, ramp.width) * ramp.slope;
        value = lanes.select(lanes.within(class, ramp.class, ramp.class), more, value);
    }
    value
}

#[inline(always)]
fn falling<L: Lanes>(lanes: L, full: L::F32, from_speed: L::F32, speed: L::F32) -> L::F32 {
    full * (from_speed / lanes.max(speed, from_speed))
}

/// The limits of every class of a race.
#[derive(Clone, Debug)]
pub struct Handlings {
    numbers: ClassTable,
    ramps: Ramps,
    axles: ClassTable,
    pub model: Model,
    pub any_saturates: bool,
}

impl Handlings {
    /// There is at least one vehicle, and they have one model.
    pub fn new(vehicles: &[&Vehicle]) -> Self {
        let mut ramps = Ramps {
            has_falling_engine: vehicles.iter().any(|vehicle| vehicle.full_accel_speed.is_finite()),
            ..Ramps::default()
        };
        let numbers = vehicles
            .iter()
            .zip(0..=u8::MAX)
            .map(|(vehicle, class)| numbers(vehicle, class.into(), &mut ramps));
        Self {
            numbers: ClassTable::new(numbers.map(Numbers::words)),
            axles: ClassTable::new(vehicles.iter().map(|vehicle| Axles::new(vehicle).words())),
            model: vehicles[0].model,
            any_saturates: vehicles.iter().any(|vehicle| vehicle.chassis.saturate),
            ramps,
        }
    }

    /// If not, a kernel takes the first class's limits once, and never loads any.
    #[inline(always)]
    pub fn is_mixed(&self) -> bool {
        self.numbers.is_mixed()
    }

    #[inline]
    pub fn of(&self, class: u8) -> Handling<'_> {
        self.splat(Scalar, class)
    }

    #[inline(always)]
    pub fn splat<L: Lanes>(&self, lanes: L, class: u8) -> Handling<'_, L::F32> {
        Handling { numbers: Numbers::from_words(self.numbers.splat(lanes, class)), ramps: &self.ramps }
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, classes: &[u8]) -> Handling<'_, L::F32> {
        Handling { numbers: Numbers::from_words(self.numbers.load(lanes, classes)), ramps: &self.ramps }
    }

    #[inline(always)]
    pub fn axles<L: Lanes>(&self, lanes: L, classes: &[u8]) -> Axles<L::F32> {
        Axles::from_words(if self.is_mixed() {
            self.axles.load(lanes, classes)
        } else {
            self.axles.splat(lanes, 0)
        })
    }
}

/// Of its box.
pub fn half_height(vehicle: &Vehicle) -> f32 {
    BOX_WIDTHS * vehicle.width as f32
}

fn numbers(vehicle: &Vehicle, class: f32, ramps: &mut Ramps) -> Numbers {
    let (units, least_radius) = (Units::of(vehicle), RADIUS_PER_LENGTH * vehicle.length);
    let Vehicle { grip_by_speed, accel_by_speed, radius_by_speed, .. } = vehicle;
    let (along, across) = (&mut ramps.along, &mut ramps.across);
    // Such tyres can brake harder in a bend than a bot plans to, which lets it make up for being late.
    let has_no_limit = vehicle.model == Model::SingleTrack && !vehicle.chassis.saturate;
    Numbers {
        class,
        first_along: into_ramps(grip_by_speed, 1, vehicle.grip, 1.0 / GRAVITY, class, along),
        first_across: into_ramps(grip_by_speed, 2, vehicle.grip, 1.0 / GRAVITY, class, across),
        first_engine: into_ramps(accel_by_speed, 1, vehicle.accel, 1.0, class, &mut ramps.engine),
        first_radius: into_ramps(radius_by_speed, 1, least_radius, 1.0, class, &mut ramps.radius),
        full_accel_speed: vehicle.full_accel_speed.min(1e9) as f32,
        brake: vehicle.brake.min(1e9) as f32,
        top_speed: vehicle.top_speed as f32,
        drag: vehicle.drag as f32,
        downforce: vehicle.downforce as f32,
        boost: vehicle.boost as f32,
        boost_seconds: vehicle.boost_seconds as f32,
        grip_mode: vehicle.grip_mode as f32,
        load_transfer: (load_transfer(vehicle) * if has_no_limit { 0.5 } else { 1.0 }) as f32,
        half_length: vehicle.length as f32 / 2.0,
        half_width: vehicle.width as f32 / 2.0,
        half_height: half_height(vehicle),
        per_length_unit: (1.0 / units.length) as f32,
        width_unit: units.width as f32,
        acceleration_unit: units.acceleration as f32,
        speed_unit: units.speed as f32,
        time_unit: units.time as f32,
        per_time_unit: (1.0 / units.time) as f32,
        tolerance: units.tolerance() as f32,
        per_patience: (1.0 / units.patience()) as f32,
    }
}

/// Adds the ramps of a table's column, and gives its first value: `constant` if the table is empty.
fn into_ramps<const N: usize>(
    table: &[[f64; N]],
    column: usize,
    constant: f64,
    scale: f64,
    class: f32,
    ramps: &mut Vec<Ramp>,
) -> f32 {
    let ramp = |pair: &[[f64; N]]| {
        let width = pair[1][0] - pair[0][0];
        let slope = scale * (pair[1][column] - pair[0][column]) / width;
        Ramp { class, from: pair[0][0] as f32, width: width as f32, slope: slope as f32 }
    };
    ramps.extend(table.windows(2).map(ramp).filter(|ramp| ramp.slope != 0.0));
    (scale * table.first().map_or(constant, |row| row[column])) as f32
}
