//! An environment's state as bytes, for Python's pickles. Like those, they are good for one release only.

use serde::{Deserialize, Serialize};
use trackspace_core::internal::{Envelope, Random, decode};
use trackspace_race::SnapshotError;
use trackspace_race::internal::snapshot_error;

use super::episode::{End, Episode};
use super::pool::SavedPool;
use super::{Environment, RaceState};
use crate::simulation::SimulationOptions;

const ENVELOPE: Envelope = Envelope { magic: b"\x89TSLEARN", newest: 1 };

#[derive(Serialize, Deserialize)]
struct Saved {
    pools: Vec<SavedPool>,
    races: Vec<SavedRace>,
    episodes: Vec<SavedEpisode>,
}

#[derive(Serialize, Deserialize)]
struct SavedRace(u64, Option<(usize, usize)>, bool);

#[derive(Serialize, Deserialize)]
struct SavedEpisode([f64; 5], [Option<f64>; 2], [usize; 3], u64, u32);

/// What the Python package needs to pickle an environment and its simulations.
pub trait Pickling {
    /// The whole state.
    fn save_bytes(&mut self) -> Vec<u8>;

    /// Takes the state of an environment that was set up alike.
    fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError>;

    /// Those of a new simulation that could take the snapshots of a track's.
    fn simulation_options(&self, track: usize) -> SimulationOptions;
}

impl Pickling for Environment {
    fn save_bytes(&mut self) -> Vec<u8> {
        self.mend_pools();
        let race = |race: &RaceState| SavedRace(race.random.state(), race.place, race.has_ended);
        let episode = |own: &Episode| {
            let numbers = [own.reward, own.progress, own.friction, own.mass, own.lap_start];
            let indices = [own.end.map_or(0, |end| end as usize), own.track, own.vehicle];
            SavedEpisode(numbers, [own.lap_time, own.best_lap_time], indices, own.steps, own.laps)
        };
        let saved = Saved {
            pools: self.pools.iter_mut().map(|pool| pool.saved()).collect(),
            races: self.races.iter().map(race).collect(),
            episodes: self.episodes.iter().map(episode).collect(),
        };
        ENVELOPE.seal(1, &saved)
    }

    fn restore_bytes(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        let Saved { pools, races, episodes } =
            ENVELOPE.open(bytes).and_then(|(_, payload)| decode(payload)).map_err(snapshot_error)?;
        if [pools.len(), races.len(), episodes.len()]
            != [self.pools.len(), self.races.len(), self.episodes.len()]
        {
            return Err(SnapshotError::OtherSimulation);
        }
        self.stepped.clear();
        self.pools.iter_mut().zip(pools).try_for_each(|(pool, saved)| pool.restore(saved, &self.options))?;
        let race = |SavedRace(state, place, has_ended)| RaceState {
            random: Random::from_state(state),
            place,
            has_ended,
        };
        let episode =
            |SavedEpisode(numbers, [lap_time, best_lap_time], [end, track, vehicle], steps, laps)| {
                let ([reward, progress, friction, mass, lap_start], end) =
                    (numbers, End::ALL.into_iter().find(|&each| each as usize == end));
                Episode {
                    reward,
                    end,
                    steps,
                    progress,
                    laps,
                    lap_time,
                    best_lap_time,
                    track,
                    vehicle,
                    friction,
                    mass,
                    lap_start,
                }
            };
        (self.races, self.episodes) =
            (races.into_iter().map(race).collect(), episodes.into_iter().map(episode).collect());
        Ok(())
    }

    fn simulation_options(&self, track: usize) -> SimulationOptions {
        self.pools[track].simulation_options(&self.options)
    }
}
