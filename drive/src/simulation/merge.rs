//! Copies a race between a simulation of its own and one that it shares with other races, as one group.
//!
//! Alone, a car's row is its key. So the key says which of the race's own rows a shared row stands for.

use trackspace_race::Race;
use trackspace_spatial::internal::Shard;

use super::cars::{Cars, Counts};
use super::contacts::{Other, Touch};
use super::data::SimulationData;
use super::recovery::Request;
use crate::bots::BotRace;
use crate::per_race::PerRace;
use crate::road_users::ObstacleList;

/// Where a race is in a simulation: its group, and the row of each of its own rows in turn.
#[derive(Clone, Copy)]
struct Location<'a> {
    group: u32,
    rows: &'a [usize],
}

/// Whether they have the same tables and the same columns.
pub fn can_share(shared: &SimulationData, alone: &SimulationData) -> bool {
    let kind = |Cars { road, bots, .. }: &Cars| {
        (road.is_ghost(), road.has_traffic(), bots.has_rubber_band, bots.has_demands)
    };
    shared.classes.courses() == alone.classes.courses()
        && shared.tick == alone.tick
        && kind(&shared.cars) == kind(&alone.cars)
        && shared.walls == alone.walls
        && shared.race.can_share(&alone.race)
}

pub fn empty_shard(alone: &SimulationData) -> SimulationData {
    empty_like(alone, alone.race.empty_shard(), true)
}

pub fn add_group(shared: &mut SimulationData, group: u32, alone: &SimulationData, rows: &[usize]) {
    shared.race.add_group(group, &alone.race, rows);
    let own_rows: Vec<usize> = (0..rows.len()).collect();
    copy_race(shared, Location { group, rows }, alone, Location { group: 0, rows: &own_rows });
}

pub fn copy_group(shared: &SimulationData, group: u32, rows: &[usize]) -> SimulationData {
    let mut alone = empty_like(shared, shared.race.copy_group(group, rows), false);
    let own_rows: Vec<usize> = (0..rows.len()).collect();
    copy_race(&mut alone, Location { group: 0, rows: &own_rows }, shared, Location { group, rows });
    alone
}

pub fn remove_group(shared: &mut SimulationData, group: u32, rows: &[usize]) {
    rows.iter().for_each(|&row| shared.vacate(row));
    shared.respawned.retain(|row| !rows.contains(row));
    shared.cars.road.set_obstacles(group, ObstacleList::default());
    shared.cars.bots.races.set(group, BotRace::default());
    shared.race.remove_group(group, rows);
}

fn empty_like(data: &SimulationData, race: Race, by_group: bool) -> SimulationData {
    let Cars { model, bots, road, .. } = &data.cars;
    let cars =
        Cars::new(*model, bots.empty_like(by_group), road.empty_like(by_group), PerRace::empty(by_group));
    SimulationData {
        walls: data.walls,
        ..SimulationData::empty(&data.classes, data.tick, race, cars, PerRace::empty(by_group))
    }
}

/// Copies all but the `Race`, which the target must have already.
fn copy_race(target: &mut SimulationData, to: Location<'_>, source: &SimulationData, from: Location<'_>) {
    let bot_race = source.cars.bots.races.of(from.group);
    let anchor = bot_race.rubber_band.and_then(|band| to.rows.get(band.key as usize).copied());
    let anchor = anchor.filter(|&row| target.race.tracker().active()[row]);
    target.cars.bots.races.set(to.group, BotRace { anchor, ..bot_race.clone() });
    target.cars.road.set_obstacles(to.group, source.cars.road.obstacle_list(from.group).clone());
    // The cars are counted as they come.
    target.cars.counts.set(to.group, Counts { running: 0, ..*source.cars.counts.of(from.group) });
    target.beginnings.set(to.group, source.beginnings.of(from.group).clone());
    target.fit_rows();
    for (&row, &source_row) in to.rows.iter().zip(from.rows) {
        target.cars.copy_car(target.race.tracker(), row, &source.cars, source_row);
    }

    let tracker = source.race.tracker();
    let moved = |row: u32| {
        let is_own = tracker.active()[row as usize] && tracker.groups()[row as usize] == from.group;
        is_own.then(|| to.rows[tracker.keys()[row as usize] as usize] as u32)
    };
    target.touches.extend(source.touches.iter().filter_map(|touch| {
        let other = if let Other::Car(row) = touch.other { Other::Car(moved(row)?) } else { touch.other };
        Some(Touch { car: moved(touch.car)?, other, ..*touch })
    }));
    for request in source.requests.iter() {
        moved(request.row).into_iter().for_each(|row| target.requests.push(Request { row, ..request }));
    }
    target.respawned.extend(source.respawned.iter().filter_map(|&row| Some(moved(row as u32)? as usize)));
}
