//! Saving and restoring a simulation, and its digest. docs/formats.md describes the bytes.
//!
//! A new value goes into the next version's types. It enters the digest only where the feature that it belongs to
//! is in use, so that the digests which users have pinned stay.

mod check;
mod extras;
mod restore;
mod save;
mod v1;
mod v2;

use trackspace_core::internal::{Digest, Envelope, decode};
use trackspace_race::SnapshotError;
use trackspace_race::internal::snapshot_error;

use super::data::{Beginning, SimulationData};
use crate::road_users::Obstacle;
use crate::vehicle::{Model, usual_tick};
use extras::{Extras, saved_extras};
use v1::SimulationV1;
use v2::{CrashesV2, ExtrasV2, SimulationV2};

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSBOTS\n", newest: 2 };

pub fn to_bytes(data: &SimulationData) -> Vec<u8> {
    let (state, crashes, extras) =
        (save::saved_state(data), save::saved_crashes(&data.cars), saved_extras(data));
    let main = SimulationV2 { setup: setup_v2(data), race: data.race.to_bytes(), state, crashes };
    if extras.is_empty() { ENVELOPE.seal(2, &main) } else { ENVELOPE.seal(2, &(main, extras)) }
}

pub fn restore_bytes(data: &mut SimulationData, bytes: &[u8]) -> Result<(), SnapshotError> {
    let (is_alike, race_bytes, state, crashes, extras) = match ENVELOPE.open(bytes).map_err(snapshot_error)? {
        (1, payload) => {
            let SimulationV1 { setup, race, state } = decode(payload).map_err(snapshot_error)?;
            (setup == setup_v1(data), race, state, CrashesV2::default(), ExtrasV2::default())
        }
        (_, payload) => {
            let parts = decode(payload).map(|main| (main, ExtrasV2::default())).or_else(|_| decode(payload));
            let (SimulationV2 { setup, race, state, crashes }, extras) = parts.map_err(snapshot_error)?;
            (setup == setup_v2(data), race, state, crashes, extras)
        }
    };
    let mut race = data.race.clone();
    race.restore_bytes(&race_bytes)?;
    if !is_alike {
        return Err(SnapshotError::OtherSimulation);
    }
    let extras = Extras::checked(data, race.tracker(), extras).ok_or(SnapshotError::Damaged)?;
    if !check::is_sound(data, race.tracker(), &state, &extras.obstacles)
        || !check::are_sound(&crashes, state.cars.len())
    {
        return Err(SnapshotError::Damaged);
    }
    restore::restore_state(data, race, state, crashes, extras);
    Ok(())
}

/// It hashes the frozen form of version 1, whichever version is written.
pub fn digest(data: &SimulationData) -> u64 {
    let mut digest = Digest::default();
    digest.add(data.race.digest());
    digest.add_bytes(&ENVELOPE.seal(1, &save::saved_state(data)));
    if data.walls.is_some() {
        digest.add_bytes(&ENVELOPE.seal(2, &save::saved_crashes(&data.cars)));
    }
    let extras = saved_extras(data);
    if !extras.is_empty() {
        digest.add_bytes(&ENVELOPE.seal(2, &extras));
    }
    digest.value()
}

fn setup_v1(data: &SimulationData) -> u64 {
    let Beginning { cars_per_group, groups, .. } = *data.beginnings.of(0);
    let groups_of_rows = (0..groups.into()).flat_map(|group| std::iter::repeat_n(group, cars_per_group));
    let size = [cars_per_group as u64 * u64::from(groups)].into_iter().chain(groups_of_rows);
    setup(data, size, |obstacle| [obstacle.s, obstacle.offset])
}

fn setup_v2(data: &SimulationData) -> u64 {
    let Beginning { cars_per_group, groups, .. } = *data.beginnings.of(0);
    setup(
        data,
        [cars_per_group as u64, groups.into()].into_iter(),
        |Obstacle { route, s, offset, size, .. }| [route as f64, s, offset, size.length(), size.width()],
    )
}

/// A hash of the options that give the rows their meaning. Snapshots store it, so it may never change.
fn setup<const N: usize>(
    data: &SimulationData,
    size: impl Iterator<Item = u64>,
    numbers: impl Fn(Obstacle) -> [f64; N],
) -> u64 {
    let (mut digest, road) = (Digest::default(), &data.cars.road);
    let obstacles =
        data.beginnings.of(0).obstacles.iter().flat_map(|&obstacle| numbers(obstacle).map(f64::to_bits));
    let words =
        [data.cars.bots.races.of(0).seed, road.is_ghost().into()].into_iter().chain(size).chain(obstacles);
    let walls = data.walls.into_iter().flat_map(|walls| [walls.bounce, walls.friction].map(f64::to_bits));
    let (classes, model, mistakes) =
        (data.classes.courses().len(), data.cars.model, data.cars.bots.races.of(0).mistakes);
    let is_usual = classes == 1 && model == Model::Point && data.tick == usual_tick(model) && mistakes == 0.0;
    let unusual = [classes as u64, (model != Model::Point).into(), data.tick.to_bits(), mistakes.to_bits()];
    words.chain(walls).chain(unusual.into_iter().filter(|_| !is_usual)).for_each(|word| digest.add(word));
    digest.value()
}
