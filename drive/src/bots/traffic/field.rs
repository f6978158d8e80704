//! What the traffic stages read.

use std::ops::Range;

use trackspace_spatial::Tracker;
use trackspace_spatial::internal::Entry;

use crate::bots::data::BotRace;
use crate::bots::state::Observations;
use crate::course::CourseTables;
use crate::per_race::PerRace;
use crate::road_users::RoadUsers;

pub struct Field<'a> {
    pub course: &'a CourseTables,
    pub tracker: &'a Tracker,
    pub road: &'a RoadUsers,
    pub races: &'a PerRace<BotRace>,
    pub observations: &'a Observations,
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
