//! A bot's orders, to and from their dataclasses.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use trackspace::drive::{Orders, Stop};
use trackspace_race::internal::speed_limit_parts;

use crate::failure::Outcome;
use crate::records::{Object, expect, field, given, read_fields, record};
use crate::rules::speed_limit;

pub fn orders_of(object: &Object<'_>) -> Outcome<Orders> {
    expect(object, &["Orders"])?;
    let mut orders = Orders::default();
    read_fields!(object => orders; pace, skill, take_routes, avoid_routes, lane);
    orders.speed_limit = given(object, "speed_limit")?.as_ref().map(speed_limit).transpose()?;
    if let Some(object) = &given(object, "stop")? {
        expect(object, &["Stop"])?;
        let stop = orders.stop.insert(Stop::new(field(object, "s")?));
        read_fields!(object => stop; route, offset, seconds);
    }
    Ok(orders)
}

pub fn orders_record(py: Python<'_>, orders: Orders) -> Outcome<Object<'_>> {
    let limit = orders.speed_limit.map(speed_limit_parts).map(|(speed, range, route)| {
        record!(py, SpeedLimit; speed = speed, between = range.map(|[from, to]| (from, to)), route = route)
    });
    let stop = orders.stop.map(|stop| record!(py, Stop; stop => s, route, offset, seconds));
    record!(py, Orders; orders => pace, skill, lane;
        take_routes = PyTuple::new(py, &orders.take_routes)?, avoid_routes = PyTuple::new(py, &orders.avoid_routes)?,
        speed_limit = limit.transpose()?, stop = stop.transpose()?)
}
