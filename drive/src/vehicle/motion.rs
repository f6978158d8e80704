//! Where the vehicles are and how they move, in columns.
//!
//! The three columns of a vector are east, across and up. Across is the world's other horizontal axis, with the
//! world's sign, so that the tracker and the caller can borrow the columns as they are.

use trackspace_core::Axes;
use trackspace_core::internal::{AxesConversion, Lanes, Scalar, V3, prefetch_rows};
use ultraviolet::DVec3;

trackspace_core::columns! {
    pub struct Vehicles, VehiclesMut {
        east: f64 = 0.0,
        across: f64 = 0.0,
        up: f64 = 0.0,
        velocity_east: f32 = 0.0,
        velocity_across: f32 = 0.0,
        velocity_up: f32 = 0.0,
        nose_east: f32 = 1.0,
        nose_across: f32 = 0.0,
        nose_up: f32 = 0.0,
        /// In rad/s, to the left.
        yaw_rate: f32 = 0.0,
        /// Seconds of boost in the tank.
        tank: f32 = 0.0,
        /// Seconds since it was on the ground.
        air_time: f32 = 0.0,
        /// Of the single-track model's front wheels, in radians to the left.
        steer_angle: f32 = 0.0,
        class: u8 = 0,
    }
}

// How single cars differ from their class. A heavier one has the same engine, drag and yaw inertia.
trackspace_core::columns! {
    pub struct Variations, VariationsMut {
        /// Its friction over its class's, and its class's mass over its own.
        friction: f32 = 1.0,
        per_mass: f32 = 1.0,
    }
}

/// One vehicle per lane, in the internal axes. The nose is a unit vector.
pub struct Kinematics<L: Lanes> {
    pub position: V3<L::F64>,
    pub velocity: V3<L::F32>,
    pub nose: V3<L::F32>,
}

/// The same of one vehicle, for scalar geometry.
#[derive(Clone, Copy)]
pub struct OneMotion {
    pub position: DVec3,
    pub velocity: DVec3,
    pub nose: DVec3,
}

pub fn to_f64(vector: V3<f32>) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

/// The vectors' columns, with their padding.
pub struct Motion<'a> {
    pub position: [&'a [f64]; 3],
    pub velocity: [&'a [f32]; 3],
    pub nose: [&'a [f32]; 3],
    pub yaw_rate: &'a [f32],
    pub steer_angle: &'a [f32],
    axes: Axes,
}

impl Motion<'_> {
    /// The first rows of a vector's columns as the world's x, y and z.
    pub fn in_world<'a, T>(&self, [east, across, up]: [&'a [T]; 3], rows: usize) -> [&'a [T]; 3] {
        (if self.axes.is_y_up() { [east, up, across] } else { [east, across, up] })
            .map(|column| &column[..rows])
    }

    /// Asks for a group of rows.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        self.position.iter().for_each(|column| prefetch_rows(column, row));
        self.velocity.iter().chain(&self.nose).for_each(|column| prefetch_rows(column, row));
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L> {
        let ([east, across, up], sign) = (self.position, self.axes.north_sign());
        let north = lanes.load_f64(&across[row..]) * sign;
        Kinematics {
            position: V3::new(lanes.load_f64(&east[row..]), north, lanes.load_f64(&up[row..])),
            velocity: load_vector(lanes, self.velocity, row, sign as f32),
            nose: load_vector(lanes, self.nose, row, sign as f32),
        }
    }
}

#[inline(always)]
fn load_vector<L: Lanes>(lanes: L, [east, across, up]: [&[f32]; 3], row: usize, sign: f32) -> V3<L::F32> {
    V3::new(lanes.load(&east[row..]), lanes.load(&across[row..]) * sign, lanes.load(&up[row..]))
}

impl Vehicles {
    pub fn motion(&self, axes: Axes) -> Motion<'_> {
        Motion {
            position: [self.east.padded(), self.across.padded(), self.up.padded()],
            velocity: [self.velocity_east.padded(), self.velocity_across.padded(), self.velocity_up.padded()],
            nose: [self.nose_east.padded(), self.nose_across.padded(), self.nose_up.padded()],
            yaw_rate: self.yaw_rate.padded(),
            steer_angle: self.steer_angle.padded(),
            axes,
        }
    }

    pub fn get(&self, row: usize, axes: Axes) -> OneMotion {
        let Kinematics { position: V3 { x, y, z }, velocity, nose } = self.motion(axes).load(Scalar, row);
        OneMotion { position: DVec3::new(x, y, z), velocity: to_f64(velocity), nose: to_f64(nose) }
    }

    pub fn set(&mut self, row: usize, axes: Axes, OneMotion { position, velocity, nose }: OneMotion) {
        let [position, velocity, nose] = [position, velocity, nose].map(|DVec3 { x, y, z }| V3::new(x, y, z));
        let kinematics =
            Kinematics { position, velocity: Scalar.to_single3(velocity), nose: Scalar.to_single3(nose) };
        self.view().store(Scalar, row, axes, &kinematics);
    }
}

impl VehiclesMut<'_> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, row: usize, axes: Axes) -> Kinematics<L> {
        let motion = Motion {
            position: [self.east, self.across, self.up],
            velocity: [self.velocity_east, self.velocity_across, self.velocity_up],
            nose: [self.nose_east, self.nose_across, self.nose_up],
            yaw_rate: self.yaw_rate,
            steer_angle: self.steer_angle,
            axes,
        };
        motion.load(lanes, row)
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, lanes: L, row: usize, axes: Axes, kinematics: &Kinematics<L>) {
        let (Kinematics { position, velocity, nose }, sign) = (kinematics, axes.north_sign());
        lanes.store_f64(position.x, &mut self.east[row..]);
        lanes.store_f64(position.y * sign, &mut self.across[row..]);
        lanes.store_f64(position.z, &mut self.up[row..]);
        lanes.store(velocity.x, &mut self.velocity_east[row..]);
        lanes.store(velocity.y * sign as f32, &mut self.velocity_across[row..]);
        lanes.store(velocity.z, &mut self.velocity_up[row..]);
        lanes.store(nose.x, &mut self.nose_east[row..]);
        lanes.store(nose.y * sign as f32, &mut self.nose_across[row..]);
        lanes.store(nose.z, &mut self.nose_up[row..]);
    }
}
