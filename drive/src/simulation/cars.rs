//! The vehicles' state in columns.
//!
//! The three columns of a vector are east, across and up. Across is the world's other horizontal axis, with the
//! world's sign, so that the tracker and the caller can borrow the columns as they are.

use trackspace_core::Axes;
use trackspace_core::internal::{AxesConversion, Lanes, Scalar, V3, prefetch_rows};
use ultraviolet::DVec3;

use crate::bots::{Kinematics, States, wide};

trackspace_core::columns! {
    pub struct Cars, CarsMut {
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
        yaw: f32 = 0.0,
        /// Seconds in the tank.
        boost: f32 = 0.0,
        /// Seconds since it was on the ground.
        flown: f32 = 0.0,
    }
}

/// The columns that others read.
pub struct Motion<'a> {
    pub position: [&'a [f64]; 3],
    pub velocity: [&'a [f32]; 3],
    pub nose: [&'a [f32]; 3],
    pub axes: Axes,
}

impl States for Motion<'_> {
    const ARE_FOREIGN: bool = false;

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        self.position.iter().for_each(|column| prefetch_rows(column, row));
        self.velocity.iter().chain(&self.nose).for_each(|column| prefetch_rows(column, row));
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, row: usize) -> Kinematics<L> {
        let ([x, y, z], sign) = (self.position, self.axes.north_sign());
        let (velocity, nose, north) = (self.velocity, self.nose, lanes.splat(sign as f32));
        (
            V3::new(
                lanes.load_f64(&x[row..]),
                lanes.load_f64(&y[row..]) * lanes.splat_f64(sign),
                lanes.load_f64(&z[row..]),
            ),
            V3::new(
                lanes.load(&velocity[0][row..]),
                lanes.load(&velocity[1][row..]) * north,
                lanes.load(&velocity[2][row..]),
            ),
            V3::new(
                lanes.load(&nose[0][row..]),
                lanes.load(&nose[1][row..]) * north,
                lanes.load(&nose[2][row..]),
            ),
        )
    }
}

/// The first rows of a vector's columns as x, y and z.
pub fn in_world<T>([east, across, up]: [&[T]; 3], rows: usize, axes: Axes) -> [&[T]; 3] {
    (if axes.is_y_up() { [east, up, across] } else { [east, across, up] }).map(|column| &column[..rows])
}

impl Cars {
    pub fn motion(&self, axes: Axes) -> Motion<'_> {
        Motion {
            position: [self.east.padded(), self.across.padded(), self.up.padded()],
            velocity: [self.velocity_east.padded(), self.velocity_across.padded(), self.velocity_up.padded()],
            nose: [self.nose_east.padded(), self.nose_across.padded(), self.nose_up.padded()],
            axes,
        }
    }

    pub fn get(&self, row: usize, axes: Axes) -> [DVec3; 3] {
        let (position, velocity, nose) = self.motion(axes).load(Scalar, row);
        [DVec3::new(position.x, position.y, position.z), wide(velocity), wide(nose)]
    }

    pub fn set(&mut self, row: usize, axes: Axes, vectors: [DVec3; 3]) {
        let [position, velocity, nose] = vectors.map(|DVec3 { x, y, z }| V3::new(x, y, z));
        self.view().store(Scalar, row, axes, (position, Scalar.narrow3(velocity), Scalar.narrow3(nose)));
    }
}

impl CarsMut<'_> {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, row: usize, axes: Axes) -> Kinematics<L> {
        let motion = Motion {
            position: [self.east, self.across, self.up],
            velocity: [self.velocity_east, self.velocity_across, self.velocity_up],
            nose: [self.nose_east, self.nose_across, self.nose_up],
            axes,
        };
        motion.load(lanes, row)
    }

    #[inline(always)]
    pub fn store<L: Lanes>(
        &mut self,
        lanes: L,
        row: usize,
        axes: Axes,
        (position, velocity, nose): Kinematics<L>,
    ) {
        let north = lanes.splat(axes.north_sign() as f32);
        lanes.store_f64(position.x, &mut self.east[row..]);
        lanes.store_f64(position.y * lanes.splat_f64(axes.north_sign()), &mut self.across[row..]);
        lanes.store_f64(position.z, &mut self.up[row..]);
        lanes.store(velocity.x, &mut self.velocity_east[row..]);
        lanes.store(velocity.y * north, &mut self.velocity_across[row..]);
        lanes.store(velocity.z, &mut self.velocity_up[row..]);
        lanes.store(nose.x, &mut self.nose_east[row..]);
        lanes.store(nose.y * north, &mut self.nose_across[row..]);
        lanes.store(nose.z, &mut self.nose_up[row..]);
    }
}
