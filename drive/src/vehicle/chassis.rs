//! The axles, tyres and steering of a vehicle with steered wheels.

use std::fmt;
use std::str::FromStr;

use trackspace_core::UnknownName;
use trackspace_core::internal::choose_name;

use super::class_table::class_numbers;
use super::spec::{GRAVITY, Vehicle, check_within};

/// The wheelbase of a vehicle that gives none, in its lengths; and the height of its centre of mass, in its widths.
const WHEELBASE_LENGTHS: f64 = 0.6;
const HEIGHT_WIDTHS: f64 = 0.25;

/// How a simulated vehicle moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// A point with momentum, and a nose that turns at the rate that is asked for.
    #[default]
    Point,
    /// CommonRoad's model of that name: two axles with linear tyres, load transfer and steered front wheels.
    SingleTrack,
}

impl Model {
    /// The name on the command line: `point` or `single-track`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::SingleTrack => "single-track",
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Model {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        choose_name(name, &[Self::Point, Self::SingleTrack], Self::name)
    }
}

/// What the single-track [`Model`] needs beside a [`Vehicle`]'s limits. With your own physics,
/// [`Bots`](crate::Bots) use only the wheelbase and the steering's limits. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chassis {
    /// Between the axles; by default 0.6 of the vehicle's length.
    pub wheelbase: Option<f64>,
    /// From the centre of mass to the front axle; by default half the wheelbase.
    pub front_axle: Option<f64>,
    /// Of the centre of mass; by default a quarter of the vehicle's width.
    pub mass_height: Option<f64>,
    /// In kg m²; by default that of a mass which lies on the two axles.
    pub yaw_inertia: Option<f64>,
    /// The share of its grip that the front axle gives per radian of slip. 12 by default.
    pub front_stiffness: f64,
    /// That of the rear axle. 15 by default, so the vehicle understeers a little.
    pub rear_stiffness: f64,
    /// The greatest angle of the front wheels, in radians. 0.6 by default.
    pub max_steer_angle: f64,
    /// The fastest that they turn, in rad/s. 3.2 by default.
    pub max_steer_rate: f64,
    /// The top speed backward, in m/s. 5 by default.
    pub reverse_speed: f64,
    /// The tyres give no more than their friction. False by default, as in CommonRoad's model, whose grip has no end.
    pub saturate: bool,
}

impl Default for Chassis {
    fn default() -> Self {
        Self {
            wheelbase: None,
            front_axle: None,
            mass_height: None,
            yaw_inertia: None,
            front_stiffness: 12.0,
            rear_stiffness: 15.0,
            max_steer_angle: 0.6,
            max_steer_rate: 3.2,
            reverse_speed: 5.0,
            saturate: false,
        }
    }
}

class_numbers! {
    /// A [`Chassis`] in the form that the kernels use.
    pub struct Axles {
        /// Metres from the centre of mass to each axle, and between them.
        front,
        rear,
        wheelbase,
        /// The share of the load that each has at rest, and what moves to the rear per unit of acceleration.
        front_share,
        rear_share,
        transfer,
        /// The mass over the yaw inertia.
        per_inertia,
        front_stiffness,
        rear_stiffness,
        max_angle,
        max_rate,
        reverse_speed,
        /// The brakes' limit, which the model needs even if only the grip limits the vehicle's.
        brake,
        /// 0 or 1.
        saturates,
    }
}

impl Axles {
    pub fn new(vehicle: &Vehicle) -> Self {
        let (chassis, [front, rear]) = (&vehicle.chassis, axle_distances(vehicle));
        let (wheelbase, grip) = (front + rear, vehicle.friction(0.0)[0] * GRAVITY);
        Self {
            front: front as f32,
            rear: rear as f32,
            wheelbase: wheelbase as f32,
            front_share: (rear / wheelbase) as f32,
            rear_share: (front / wheelbase) as f32,
            transfer: (chassis.mass_height.unwrap_or(HEIGHT_WIDTHS * vehicle.width) / wheelbase) as f32,
            per_inertia: chassis.yaw_inertia.map_or(1.0 / (front * rear), |inertia| vehicle.mass / inertia)
                as f32,
            front_stiffness: chassis.front_stiffness as f32,
            rear_stiffness: chassis.rear_stiffness as f32,
            max_angle: chassis.max_steer_angle as f32,
            max_rate: chassis.max_steer_rate as f32,
            reverse_speed: chassis.reverse_speed as f32,
            brake: if vehicle.brake.is_finite() { vehicle.brake } else { grip } as f32,
            saturates: u8::from(chassis.saturate).into(),
        }
    }
}

/// The share of its load that an axle loses under the hardest braking or acceleration.
pub fn load_transfer(vehicle: &Vehicle) -> f64 {
    let [front, rear] = axle_distances(vehicle);
    vehicle.friction(0.0)[0] * vehicle.chassis.mass_height.unwrap_or(HEIGHT_WIDTHS * vehicle.width)
        / front.min(rear)
}

fn axle_distances(vehicle: &Vehicle) -> [f64; 2] {
    let wheelbase = vehicle.chassis.wheelbase.unwrap_or(WHEELBASE_LENGTHS * vehicle.length);
    let front = vehicle.chassis.front_axle.unwrap_or(wheelbase / 2.0);
    [front, wheelbase - front]
}

/// Says which number of a vehicle's chassis makes no sense, if any.
pub fn check_chassis(vehicle: &Vehicle) -> Result<(), String> {
    let (chassis, [front, rear]) = (&vehicle.chassis, axle_distances(vehicle));
    check_within("wheelbase", chassis.wheelbase.unwrap_or(1.0), 0.001, 1e4)?;
    if !(0.01..=0.99).contains(&(front / (front + rear))) {
        return Err(format!(
            "the vehicle's front axle must be nearer than its wheelbase, and ahead; not {front}"
        ));
    }
    check_within("height of its mass", chassis.mass_height.unwrap_or(0.0), 0.0, 1e4)?;
    check_within("yaw inertia", chassis.yaw_inertia.unwrap_or(1.0), 1e-9, 1e15)?;
    check_within("front stiffness", chassis.front_stiffness, 0.1, 1e3)?;
    check_within("rear stiffness", chassis.rear_stiffness, 0.1, 1e3)?;
    check_within("greatest steering angle", chassis.max_steer_angle, 0.001, 1.5)?;
    check_within("greatest steering rate", chassis.max_steer_rate, 0.001, 1e5)?;
    check_within("reverse speed", chassis.reverse_speed, 0.0, 1e5)
}
