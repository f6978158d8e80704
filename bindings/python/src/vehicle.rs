//! Vehicles, to and from their dataclasses and files.

use std::path::PathBuf;

use pyo3::prelude::*;
use trackspace::drive::Vehicle;
use trackspace::formats;

use crate::arrays::{column, rows};
use crate::failure::{Outcome, bad_value};
use crate::reading::check_exists;
use crate::records::{Object, expect, field, given, read_fields, record};

fn table<const N: usize>(object: &Object<'_>, name: &str) -> Outcome<Vec<[f64; N]>> {
    Ok(given(object, name)?.map(|value| rows(&value, name, None)).transpose()?.unwrap_or_default())
}

pub fn vehicle_of(object: Option<&Object<'_>>) -> Outcome<Vehicle> {
    let mut vehicle = Vehicle::default();
    if let Some(object) = object {
        expect(object, &["Vehicle"])?;
        read_fields!(object => vehicle; grip, accel, brake, top_speed, drag, downforce, length, width, boost, boost_seconds, grip_mode, full_accel_speed, mass);
        vehicle.model = field::<String>(object, "model")?.parse()?;
        let chassis = object.getattr("chassis")?;
        expect(&chassis, &["Chassis"])?;
        read_fields!(&chassis => vehicle.chassis; wheelbase, front_axle, mass_height, yaw_inertia, front_stiffness, rear_stiffness);
        read_fields!(&chassis => vehicle.chassis; max_steer_angle, max_steer_rate, reverse_speed, saturate);
        vehicle.grip_by_speed = table(object, "grip_by_speed")?;
        vehicle.accel_by_speed = table(object, "accel_by_speed")?;
        vehicle.radius_by_speed = table(object, "radius_by_speed")?;
    }
    Ok(vehicle)
}

pub fn vehicle_record<'py>(py: Python<'py>, vehicle: &Vehicle) -> Outcome<Object<'py>> {
    fn any<T>(table: &[T]) -> Option<&[T]> {
        (!table.is_empty()).then_some(table)
    }
    let chassis = record!(py, Chassis; vehicle.chassis => wheelbase, front_axle, mass_height, yaw_inertia, front_stiffness,
        rear_stiffness, max_steer_angle, max_steer_rate, reverse_speed, saturate)?;
    record!(py, Vehicle; vehicle => grip, accel, brake, top_speed, drag, downforce, length, width, boost, boost_seconds, grip_mode,
        full_accel_speed, mass;
        model = vehicle.model.name(),
        chassis = chassis,
        grip_by_speed = any(&vehicle.grip_by_speed),
        accel_by_speed = any(&vehicle.accel_by_speed),
        radius_by_speed = any(&vehicle.radius_by_speed),
    )
}

/// Reads a JSON object with any of the fields of a `Vehicle`. If there is no such file, "f1tenth" gives that preset.
#[pyfunction]
pub fn load_vehicle(py: Python<'_>, path: PathBuf) -> Outcome<Object<'_>> {
    let vehicle = formats::load_vehicle(&path);
    if vehicle.is_err() {
        check_exists(py, &path)?;
    }
    vehicle_record(py, &vehicle?)
}

/// Reads one of a vehicle's tables, which have 2 or 3 columns and begin with a speed.
#[pyfunction]
pub fn load_speed_table(py: Python<'_>, path: PathBuf, columns: usize) -> Outcome<Object<'_>> {
    check_exists(py, &path)?;
    match columns {
        2 => Ok(column(py, formats::load_speed_table::<2>(path)?)),
        3 => Ok(column(py, formats::load_speed_table::<3>(path)?)),
        _ => Err(bad_value(format!("columns must be 2 or 3, but is {columns}"))),
    }
}
