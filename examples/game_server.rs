//! A game server in Unity's axes (y up, left-handed, f32): many lobbies on several tracks in one batch, with joins,
//! leaves and a rollback in one lobby.
//!
//! When a player's packet is late, the server carries on with a guess. Once it arrives, that lobby alone goes back
//! to that tick and plays forward again, and ends up exactly where it would with no delays.

use std::collections::VecDeque;
use std::error::Error;

use trackspace::race::{CarSize, EventKind, Race, RaceBatch, RaceRules, Snapshot};
use trackspace::{Axes, CallError, Car, Generator, Track, TrackKind, Tracker};

const TICK: f64 = 1.0 / 60.0;
const TICKS: usize = 3000;
const LOBBIES: usize = 100;
const PLAYERS: u64 = 12;
/// This player's packets are late by so many ticks.
const DELAY: usize = 6;
const SLOW_LOBBY: usize = 7;
const SLOW_PLAYER: u64 = 2;

/// Who is connected to a lobby on a tick, and where each one is.
type Inputs = Vec<(u64, [f32; 3])>;

struct Server {
    /// A lobby's number is that of its race.
    batch: RaceBatch,
    /// Each lobby's players, by their rows in its race.
    players: Vec<Vec<Option<u64>>>,
    positions: Vec<[f32; 3]>,
    /// The ticks of the slow lobby that may still change, each with the state before it.
    recent: VecDeque<(Snapshot, Inputs)>,
}

impl Server {
    fn new(tracks: &[Track]) -> Result<Self, CallError> {
        let mut batch = RaceBatch::new();
        for lobby in 0..LOBBIES {
            let mut rules = RaceRules::default();
            (rules.laps, rules.flag) = (Some(1 + lobby as u32 % 2), true);
            batch.open(Race::new(Tracker::new(&tracks[lobby % tracks.len()], 0), rules)?);
        }
        Ok(Self { batch, players: vec![Vec::new(); LOBBIES], positions: Vec::new(), recent: VecDeque::new() })
    }

    /// Gives the number of players who finished on this tick.
    fn tick(&mut self, inputs: &[Inputs]) -> Result<usize, CallError> {
        self.recent.drain(..self.recent.len().saturating_sub(DELAY));
        self.recent.push_back((self.batch.copy(SLOW_LOBBY)?.snapshot(), inputs[SLOW_LOBBY].clone()));
        for (lobby, inputs) in inputs.iter().enumerate() {
            // An edit copies the race, so it is made only on the ticks on which somebody comes or goes.
            let is_known = |&(player, _): &(u64, _)| self.players[lobby].contains(&Some(player));
            if self.players[lobby].iter().flatten().count() != inputs.len() || !inputs.iter().all(is_known) {
                self.players[lobby] = self.batch.edit(lobby, |race| follow_connections(race, inputs))??;
            }
            let rows = self.batch.cars().rows_of(lobby).ok_or(CallError::NoSuchRace(lobby))?;
            self.positions.resize(self.batch.cars().rows(), [0.0; 3]);
            for (&row, position) in rows.iter().zip(by_row(&self.players[lobby], inputs)) {
                self.positions[row] = position;
            }
        }
        let events = self.batch.update(&self.positions, TICK)?;
        Ok(events.iter().filter(|found| found.event.kind == EventKind::Finish).count())
    }

    /// Replaces the slow lobby's inputs of the tick that is `age` before the latest. The others stand still.
    fn correct(&mut self, age: usize, inputs: Inputs) -> Result<(), Box<dyn Error>> {
        let first = self.recent.len() - 1 - age;
        self.recent[first].1 = inputs;
        self.batch.edit(SLOW_LOBBY, |race| {
            race.restore(&self.recent[first].0)?;
            for (before, inputs) in self.recent.range_mut(first..) {
                race.snapshot_into(before);
                self.players[SLOW_LOBBY] = follow_connections(race, inputs)?;
                race.update(&by_row(&self.players[SLOW_LOBBY], inputs).collect::<Vec<_>>(), TICK)?;
            }
            Ok(())
        })?
    }
}

/// Lets players leave and join, and gives the one in each row. This is part of a tick, so a rollback repeats it too.
fn follow_connections(race: &mut Race, inputs: &Inputs) -> Result<Vec<Option<u64>>, CallError> {
    let player_in =
        |race: &Race, row: usize| race.tracker().active()[row].then(|| race.tracker().keys()[row]);
    for row in 0..race.tracker().rows() {
        if player_in(race, row).is_some_and(|player| inputs.iter().all(|input| input.0 != player)) {
            race.leave(row)?;
        }
    }
    for &(player, _) in inputs {
        if race.tracker().row_of(player).is_none() {
            race.join(Car::new(player), CarSize::default())?;
        }
    }
    Ok((0..race.tracker().rows()).map(|row| player_in(race, row)).collect())
}

/// The position of each row of a race. That of a vacant row is ignored.
fn by_row(players: &[Option<u64>], inputs: &Inputs) -> impl Iterator<Item = [f32; 3]> {
    players
        .iter()
        .map(|&player| inputs.iter().find(|input| Some(input.0) == player).map_or([0.0; 3], |input| input.1))
}

/// Stands for the network and the physics. With `late`, the slow player is where it was last heard of.
fn inputs(tracks: &[Track], lobby: usize, tick: usize, late: bool) -> Inputs {
    let session = |player: u64| match player {
        0 => 0..900 + lobby,
        1 => 300 + lobby..TICKS,
        _ => 0..TICKS,
    };
    let place = |player: u64| {
        let known = if late && (lobby, player) == (SLOW_LOBBY, SLOW_PLAYER) {
            tick.saturating_sub(DELAY)
        } else {
            tick
        };
        let (seconds, speed) = ((known - session(player).start) as f64 * TICK, 60.0 - player as f64);
        let position =
            tracks[lobby % tracks.len()].place(speed * seconds - 10.0, player as f64 * 0.1 - 0.6, 0.4);
        (player, position.map(|metres| metres as f32))
    };
    (0..PLAYERS).filter(|&player| session(player).contains(&tick)).map(place).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let track = |number: u32| {
        Generator::new(TrackKind::Figure8).length(f64::from(800 + 50 * number)).axes(Axes::YUpLeft).build()
    };
    let tracks: Vec<Track> = (0..10).map(track).collect::<Result<_, _>>()?;
    let (mut server, mut ideal, mut finishers) = (Server::new(&tracks)?, Server::new(&tracks)?, 0);
    for tick in 0..TICKS {
        let mut all: Vec<Inputs> = (0..LOBBIES).map(|lobby| inputs(&tracks, lobby, tick, false)).collect();
        finishers += ideal.tick(&all)?;
        all[SLOW_LOBBY] = inputs(&tracks, SLOW_LOBBY, tick, true);
        server.tick(&all)?;
        if let Some(arrived) = tick.checked_sub(DELAY) {
            server.correct(DELAY, inputs(&tracks, SLOW_LOBBY, arrived, false))?;
        }
    }
    for age in (0..DELAY).rev() {
        server.correct(age, inputs(&tracks, SLOW_LOBBY, TICKS - 1 - age, false))?;
    }

    println!("{finishers} players finished in {LOBBIES} lobbies. In lobby {SLOW_LOBBY}:");
    for standing in server.batch.races().standings(SLOW_LOBBY).take(3) {
        let (laps, best) = (standing.timing.laps, standing.timing.best_lap.unwrap_or(f64::NAN));
        println!("{}. player {}: {laps} laps, the best in {best:.3} s", standing.position, standing.key);
    }
    for lobby in 0..LOBBIES {
        assert_eq!(server.batch.copy(lobby)?.digest(), ideal.batch.copy(lobby)?.digest());
    }
    println!("digest {:016x}, as with no delays", server.batch.copy(SLOW_LOBBY)?.digest());
    Ok(())
}
