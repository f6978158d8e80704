//! The options that describe a vehicle.

use std::path::{Path, PathBuf};

use clap::Args;
use trackspace::drive::Vehicle;
use trackspace::formats::{load_speed_table, load_vehicle};

use crate::failure::{Failure, Outcome};
use crate::options::{finite, positive};

#[derive(Args)]
#[command(next_help_heading = "Vehicle options")]
pub struct VehicleOptions {
    /// A vehicle in JSON, or the preset f1tenth; the options below override it. A race takes one for each class
    #[arg(long, value_name = "FILE")]
    vehicle: Vec<PathBuf>,
    /// The radius of the friction circle, which also limits braking [default: 12]
    #[arg(long, value_name = "M/S2", value_parser = positive)]
    grip: Option<f64>,
    /// The most that the engine gives [default: 5]
    #[arg(long, value_name = "M/S2", value_parser = positive)]
    accel: Option<f64>,
    /// The most that the brakes give [default: the grip]
    #[arg(long, value_name = "M/S2", value_parser = positive)]
    brake: Option<f64>,
    /// [default: 70]
    #[arg(long, value_name = "M/S", value_parser = positive)]
    top_speed: Option<f64>,
    /// Deceleration per squared speed [default: 0]
    #[arg(long, value_name = "1/M", value_parser = finite)]
    drag: Option<f64>,
    /// Added load per squared speed [default: 0]
    #[arg(long, value_name = "1/M", value_parser = finite)]
    downforce: Option<f64>,
    /// A table of speed, grip along and grip across
    #[arg(long, value_name = "FILE", conflicts_with = "grip")]
    ggv: Option<PathBuf>,
    /// A table of speed and the engine's acceleration
    #[arg(long, value_name = "FILE", conflicts_with = "accel")]
    ax_max: Option<PathBuf>,
    /// A table of speed and the least turning radius
    #[arg(long, value_name = "FILE")]
    turning_radius: Option<PathBuf>,
}

impl VehicleOptions {
    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.vehicle.iter().chain([&self.ggv, &self.ax_max, &self.turning_radius].into_iter().flatten())
    }

    pub fn vehicle(&self) -> Outcome<Vehicle> {
        match self.vehicle.len() {
            0 | 1 => self.overridden(self.vehicle.first()),
            _ => Err(Failure::Usage("only a race takes more than one --vehicle".into())),
        }
    }

    /// At least one.
    pub fn vehicles(&self) -> Outcome<Vec<Vehicle>> {
        (0..self.vehicle.len().max(1)).map(|index| self.overridden(self.vehicle.get(index))).collect()
    }

    fn overridden(&self, path: Option<&PathBuf>) -> Outcome<Vehicle> {
        let mut vehicle = path.map(load_vehicle).transpose()?.unwrap_or_default();
        let numbers = [
            (&mut vehicle.grip, self.grip),
            (&mut vehicle.accel, self.accel),
            (&mut vehicle.brake, self.brake),
            (&mut vehicle.top_speed, self.top_speed),
            (&mut vehicle.drag, self.drag),
            (&mut vehicle.downforce, self.downforce),
        ];
        numbers.into_iter().for_each(|(field, given)| *field = given.unwrap_or(*field));
        override_table(&mut vehicle.grip_by_speed, self.ggv.as_deref(), self.grip.is_some())?;
        override_table(&mut vehicle.accel_by_speed, self.ax_max.as_deref(), self.accel.is_some())?;
        override_table(&mut vehicle.radius_by_speed, self.turning_radius.as_deref(), false)?;
        Ok(vehicle)
    }
}

fn override_table<const N: usize>(
    table: &mut Vec<[f64; N]>,
    path: Option<&Path>,
    has_constant: bool,
) -> Outcome {
    if path.is_some() || has_constant {
        *table = path.map(load_speed_table).transpose()?.unwrap_or_default();
    }
    Ok(())
}
