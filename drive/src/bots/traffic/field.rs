//! What the traffic stages read.

use std::ops::Range;

use trackspace_core::internal::Model;
use trackspace_spatial::Tracker;
use trackspace_spatial::internal::{Entry, RoadRank};

use crate::bots::data::BotRace;
use crate::bots::state::{Demands, Observations};
use crate::course::Classes;
use crate::per_race::PerRace;
use crate::road_users::RoadUsers;

pub struct Field<'a> {
    pub classes: &'a Classes,
    pub class_of: &'a [u8],
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub races: &'a PerRace<BotRace>,
    pub observations: &'a Observations,
    pub demands: Option<&'a Demands>,
}

/// The whole spans of entries with one key that overlap a piece of the order. Equal keys must be adjacent.
pub fn spans<K: PartialEq>(
    entries: &[Entry],
    piece: Range<usize>,
    key: impl Fn(&Entry) -> K,
) -> impl Iterator<Item = Range<usize>> {
    let first_key = entries.get(piece.start).map(&key);
    let mut start = entries[..piece.start].partition_point(|entry| Some(key(entry)) != first_key);
    std::iter::from_fn(move || {
        let rest = (start < piece.end).then(|| &entries[start..])?;
        let own = key(&rest[0]);
        // Doubling first keeps the cost of a short span small.
        let mut reach = 1;
        while rest.get(reach).is_some_and(|entry| key(entry) == own) {
            reach *= 2;
        }
        let len =
            reach / 2 + rest[reach / 2..reach.min(rest.len())].partition_point(|entry| key(entry) == own);
        start += len;
        Some(start - len..start)
    })
}

/// The rows of a group on a route, from one `s` back to another, each with its `s` as that range counts it. On the
/// main road of a circuit the range may reach into the lap before or after.
pub fn backward_within<'a>(
    model: &Model,
    group: &'a [Entry],
    route: usize,
    range: [f64; 2],
) -> impl Iterator<Item = (usize, f64)> + use<'a> {
    let (laps, length) = (if model.closed && route == 0 { -1..2 } else { 0..1 }, model.length);
    laps.map(move |lap| f64::from(lap) * length).flat_map(move |lap| {
        let [from, to] = range.map(|s| RoadRank::unwrapped(route, s + lap).0);
        let rest = &group[group.partition_point(|entry| entry.rank < from)..];
        let near = &rest[..rest.partition_point(|entry| entry.rank <= to)];
        near.iter().rev().map(move |car| (car.row as usize, RoadRank(car.rank).s() - lap))
    })
}
