//! Vehicle files, and tables of limits by speed.

use std::path::Path;

use serde::{Deserialize, Deserializer};
use trackspace_drive::{Model, Vehicle};

use crate::error::{FormatError, Result};
use crate::table::heading::{Quantity, Role};
use crate::table::{Column, Table};
use crate::text;

const SPEED: Role = Role::new(Quantity::Speed, &["v", "speed"]);
const ALONG: Role = Role::new(Quantity::Acceleration, &["ax_max", "along"]);
const ACROSS: Role = Role::new(Quantity::Acceleration, &["ay_max", "across"]);
const ACCEL: Role = Role::new(Quantity::Acceleration, &["ax_max_machines", "accel"]);
const RADIUS: Role = Role::new(Quantity::Length, &["radius"]);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VehicleFile {
    grip: Option<f64>,
    accel: Option<f64>,
    brake: Option<f64>,
    top_speed: Option<f64>,
    drag: Option<f64>,
    downforce: Option<f64>,
    length: Option<f64>,
    width: Option<f64>,
    boost: Option<f64>,
    boost_seconds: Option<f64>,
    grip_mode: Option<f64>,
    full_accel_speed: Option<f64>,
    mass: Option<f64>,
    #[serde(default, deserialize_with = "model")]
    model: Model,
    #[serde(default)]
    chassis: ChassisFile,
    grip_by_speed: Option<Vec<[f64; 3]>>,
    accel_by_speed: Option<Vec<[f64; 2]>>,
    radius_by_speed: Option<Vec<[f64; 2]>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ChassisFile {
    wheelbase: Option<f64>,
    front_axle: Option<f64>,
    mass_height: Option<f64>,
    yaw_inertia: Option<f64>,
    front_stiffness: Option<f64>,
    rear_stiffness: Option<f64>,
    max_steer_angle: Option<f64>,
    max_steer_rate: Option<f64>,
    reverse_speed: Option<f64>,
    #[serde(default)]
    saturate: bool,
}

fn model<'a, D: Deserializer<'a>>(text: D) -> std::result::Result<Model, D::Error> {
    String::deserialize(text)?.parse().map_err(serde::de::Error::custom)
}

/// Reads a JSON object with any of the fields of a [`Vehicle`]. The others keep their defaults. If there is no such
/// file, the name of a [`Vehicle::preset`] gives that.
///
/// # Errors
/// Names the file, the line and the cause.
pub fn load_vehicle(path: impl AsRef<Path>) -> Result<Vehicle> {
    let path = path.as_ref();
    match path.to_str().and_then(Vehicle::preset).filter(|_| !path.is_file()) {
        Some(preset) => Ok(preset),
        None => read_vehicle(&path.display().to_string(), &text::read_file(path)?),
    }
}

/// Reads the contents of a vehicle's file. The name is for messages.
pub fn read_vehicle(name: &str, bytes: &[u8]) -> Result<Vehicle> {
    let parse = |text: &str| {
        serde_json::from_str(text).map_err(|error| {
            FormatError::at(error.line() as u64, format!("it is not a vehicle in JSON: {error}"))
        })
    };
    let file: VehicleFile =
        text::decode(bytes).and_then(|text| parse(&text)).map_err(|error| error.in_file(name))?;
    let mut vehicle = Vehicle::default();
    let (chassis, given) = (&mut vehicle.chassis, file.chassis);
    (chassis.wheelbase, chassis.front_axle, chassis.saturate) =
        (given.wheelbase, given.front_axle, given.saturate);
    (chassis.mass_height, chassis.yaw_inertia, vehicle.model) =
        (given.mass_height, given.yaw_inertia, file.model);
    let numbers = [
        (&mut vehicle.grip, file.grip),
        (&mut vehicle.accel, file.accel),
        (&mut vehicle.brake, file.brake),
        (&mut vehicle.top_speed, file.top_speed),
        (&mut vehicle.drag, file.drag),
        (&mut vehicle.downforce, file.downforce),
        (&mut vehicle.length, file.length),
        (&mut vehicle.width, file.width),
        (&mut vehicle.boost, file.boost),
        (&mut vehicle.boost_seconds, file.boost_seconds),
        (&mut vehicle.grip_mode, file.grip_mode),
        (&mut vehicle.full_accel_speed, file.full_accel_speed),
        (&mut vehicle.mass, file.mass),
        (&mut chassis.front_stiffness, given.front_stiffness),
        (&mut chassis.rear_stiffness, given.rear_stiffness),
        (&mut chassis.max_steer_angle, given.max_steer_angle),
        (&mut chassis.max_steer_rate, given.max_steer_rate),
        (&mut chassis.reverse_speed, given.reverse_speed),
    ];
    numbers.into_iter().for_each(|(field, given)| *field = given.unwrap_or(*field));
    vehicle.grip_by_speed = file.grip_by_speed.unwrap_or_default();
    vehicle.accel_by_speed = file.accel_by_speed.unwrap_or_default();
    vehicle.radius_by_speed = file.radius_by_speed.unwrap_or_default();
    Ok(vehicle)
}

/// Reads a table of `N` columns, the first of which is a speed, for a [`Vehicle`]. It is in metres and seconds,
/// unless its headings give other units. Columns whose names are not known count by their order.
///
/// # Errors
/// Names the file, the line and the cause.
pub fn load_speed_table<const N: usize>(path: impl AsRef<Path>) -> Result<Vec<[f64; N]>> {
    let bytes = text::read_file(path.as_ref())?;
    let read = || {
        let wanted = format!("speed in m/s and {} more", N - 1);
        let mut table = Table::open(
            bytes.as_slice(),
            |headings| headings.len() > 1 && SPEED.is_among(headings),
            &wanted,
        )?;
        let count = table.unnamed_columns().unwrap_or(table.headings().len());
        let limit = if ACCEL.is_among(table.headings()) { ACCEL } else { RADIUS };
        let roles: &[Role] = if N == 3 { &[SPEED, ALONG, ACROSS] } else { &[SPEED, limit] };
        let named: Vec<Column> =
            roles.iter().filter_map(|&role| table.column(role).transpose()).collect::<Result<_>>()?;
        let columns = match named.len() {
            found if found == N => named,
            _ if count == N && table.headings().get(..1).is_none_or(|first| SPEED.is_among(first)) => {
                let kinds = [Quantity::Speed, Quantity::Acceleration, Quantity::Length];
                let nth = |index: usize| table.nth(index, if index == 0 { &kinds[..1] } else { &kinds[1..] });
                (0..N).map(nth).collect::<Result<_>>()?
            }
            _ => {
                return Err(table.header_error(format!("the table has {count} columns; expected {wanted}")));
            }
        };
        if table.unnamed_columns().is_some() {
            table.assume(&["number"; N]);
        }
        let mut rows = Vec::new();
        while table.next_row()? {
            let mut row = [0.0; N];
            for (value, &column) in row.iter_mut().zip(&columns) {
                *value = table.number(column)?;
            }
            rows.push(row);
        }
        if rows.is_empty() { Err(table.header_error("there are no rows under the header")) } else { Ok(rows) }
    };
    read().map_err(|error| error.in_file(path.as_ref().display()))
}
