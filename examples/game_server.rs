//! A game server in Unity's axes (y up, left-handed, f32), with joins, leaves and rollback.
//!
//! When a player's packet is late, the server carries on with a guess. Once it arrives, the server goes back
//! to that tick and plays forward again, and ends up exactly where a server with no delays is.

use std::collections::VecDeque;
use std::error::Error;

use trackspace::race::{CarSize, Race, RaceRules, Snapshot};
use trackspace::{Axes, Car, Generator, Track, TrackKind, Tracker};

const TICK: f64 = 1.0 / 60.0;
/// Ticks by which the slow player's packets are late.
const DELAY: usize = 6;
const SLOW_PLAYER: u64 = 1002;

/// Who is connected on a tick, and where each one is.
type Inputs = Vec<(u64, [f32; 3])>;

struct Server {
    race: Race,
    positions: Vec<[f32; 3]>,
    /// The ticks that may still change, each with the state before it.
    recent: VecDeque<(Snapshot, Inputs)>,
}

impl Server {
    fn new(track: &Track) -> Result<Self, Box<dyn Error>> {
        let race = Race::new(Tracker::new(track, 0), RaceRules::default())?;
        Ok(Self { race, positions: Vec::new(), recent: VecDeque::new() })
    }

    fn tick(&mut self, inputs: Inputs) -> Result<(), Box<dyn Error>> {
        let oldest = (self.recent.len() > DELAY).then(|| self.recent.pop_front()).flatten();
        let mut before = oldest.map_or_else(|| self.race.snapshot(), |(snapshot, _)| snapshot);
        self.race.snapshot_into(&mut before);
        self.apply(&inputs)?;
        self.recent.push_back((before, inputs));
        Ok(())
    }

    /// Joins and leaves are part of a tick's inputs, so that a rollback repeats them too.
    fn apply(&mut self, inputs: &Inputs) -> Result<(), Box<dyn Error>> {
        for row in 0..self.race.tracker().rows() {
            let (active, player) = (self.race.tracker().active()[row], self.race.tracker().keys()[row]);
            if active && inputs.iter().all(|&(connected, _)| connected != player) {
                self.race.leave(row)?;
            }
        }
        for &(player, position) in inputs {
            let row = match self.race.tracker().row_of(player) {
                Some(row) => row,
                None => self.race.join(Car::new(player), CarSize::default())?,
            };
            self.positions.resize(self.race.tracker().rows(), [0.0; 3]);
            self.positions[row] = position;
        }
        self.race.update(&self.positions, TICK)?;
        Ok(())
    }

    /// Replaces the inputs of the tick that is `age` before the latest.
    fn correct(&mut self, age: usize, inputs: Inputs) -> Result<(), Box<dyn Error>> {
        let (first, mut recent) = (self.recent.len() - 1 - age, std::mem::take(&mut self.recent));
        recent[first].1 = inputs;
        self.race.restore(&recent[first].0)?;
        for (before, inputs) in recent.range_mut(first..) {
            self.race.snapshot_into(before);
            self.apply(inputs)?;
        }
        self.recent = recent;
        Ok(())
    }
}

/// Stands for the network and the physics. `late` has the slow player where it was last heard of.
fn inputs(track: &Track, tick: usize, late: bool) -> Inputs {
    let sessions =
        [(1001, 0..4000, 50.0), (SLOW_PLAYER, 0..4000, 52.0), (1003, 0..900, 49.0), (1004, 1200..4000, 70.0)];
    let connected = sessions.into_iter().filter(|(_, ticks, _)| ticks.contains(&tick));
    let place = |(player, ticks, speed): (u64, std::ops::Range<usize>, f64)| {
        let known = if late && player == SLOW_PLAYER { tick.saturating_sub(DELAY) } else { tick };
        let (s, lane) =
            (speed * (known - ticks.start) as f64 * TICK - 10.0, (player - 1001) as f64 * 0.4 - 0.6);
        (player, track.place(s, lane, 0.4).map(|metres| metres as f32))
    };
    connected.map(place).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let track = Generator::new(TrackKind::Figure8).axes(Axes::YUpLeft).build()?;
    let (mut server, mut ideal) = (Server::new(&track)?, Server::new(&track)?);
    let ticks = 4000;
    for tick in 0..ticks {
        ideal.tick(inputs(&track, tick, false))?;
        server.tick(inputs(&track, tick, true))?;
        if let Some(arrived) = tick.checked_sub(DELAY) {
            server.correct(DELAY, inputs(&track, arrived, false))?;
        }
    }
    for age in (0..DELAY).rev() {
        server.correct(age, inputs(&track, ticks - 1 - age, false))?;
    }

    for standing in server.race.standings(0) {
        let (laps, best) = (standing.timing.laps, standing.timing.best_lap.unwrap_or(f64::NAN));
        println!("{}. player {}: {laps} laps, the best in {best:.3} s", standing.position, standing.key);
    }
    assert_eq!(server.race.digest(), ideal.race.digest());
    println!("digest {:016x}, as with no delays", server.race.digest());
    Ok(())
}
