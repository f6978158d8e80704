//! The stages of an environment's step.

use trackspace_core::internal::Random;
use trackspace_spatial::internal::{Dispatch, Division, Items, PerThread};

use super::episode::{End, Reset};
use super::options::Autoreset;
use super::pool::Pool;
use super::start::start_race;
use super::{Environment, EnvironmentOptions};
use crate::simulation::{Given, Learners};
use crate::vehicle::{Control, Model, WheelControl};

/// Radians per second at the point model's full steering.
const TURN_RATE: f32 = 2.0;
/// Beyond any vehicle's speed or angle, so that an infinite action asks for the most there is.
const LARGEST: f32 = 1e6;
/// Cars from which it pays to wake threads for the pools.
const PARALLEL_FROM: usize = 512;

impl Environment {
    pub(super) fn take_step(&mut self, actions: &[[f32; 2]], observations: &mut [f32]) {
        self.mend_pools();
        self.act(actions);
        for_each_pool(&mut self.pools, &self.options, |pool| pool.advance(&self.options));
        let autoreset = self.options.autoreset;
        for race in 0..self.races.len() {
            if autoreset == Autoreset::NextStep && self.races[race].has_ended {
                self.begin(&Reset::new(race, None));
            } else {
                self.judge(race);
            }
        }
        self.observe(|_| true, observations);

        self.final_observations.clear();
        self.stepped.clear();
        if autoreset == Autoreset::SameStep && self.races.iter().any(|race| race.has_ended) {
            self.stepped.clone_from(&self.episodes);
            let (ended, each): (Vec<bool>, _) =
                (self.races.iter().map(|race| race.has_ended).collect(), self.options.agents);
            for race in (0..ended.len()).filter(|&race| ended[race]) {
                self.final_observations
                    .extend(&observations[race * each * self.layout.len()..][..each * self.layout.len()]);
                self.begin(&Reset::new(race, None));
            }
            self.observe(|race| ended[race], observations);
        }
    }

    fn act(&mut self, actions: &[[f32; 2]]) {
        let (model, EnvironmentOptions { agents, opponents, .. }) = (self.model(), &self.options);
        for ((race, actions), episodes) in
            self.races.iter().zip(actions.chunks(*agents)).zip(self.episodes.chunks(*agents))
        {
            let Some((track, group)) = race.place else { continue };
            for (agent, &[first, second]) in
                actions.iter().enumerate().filter(|&(agent, _)| episodes[agent].end.is_none())
            {
                let control = match model {
                    Model::Point => Given::Pedals(Control::new(
                        first.clamp(-1.0, 1.0),
                        TURN_RATE * second.clamp(-1.0, 1.0),
                    )),
                    Model::SingleTrack => Given::Wheels(WheelControl::targets(
                        second.clamp(-LARGEST, LARGEST),
                        first.clamp(-LARGEST, LARGEST),
                    )),
                };
                self.pools[track].simulation.give(group * (agents + opponents) + opponents + agent, control);
            }
        }
    }

    /// Gives a race's agents their rewards, and ends their episodes.
    #[inline]
    fn judge(&mut self, race: usize) {
        let (options, Some((track, group))) = (&self.options, self.races[race].place) else { return };
        let (Pool { simulation, progress, ends, .. }, first) =
            (&mut self.pools[track], group * options.cars_per_race() + options.opponents);
        let (seconds, episodes) = (
            simulation.tick() * f64::from(options.ticks_per_step),
            &mut self.episodes[race * options.agents..][..options.agents],
        );
        for (episode, row) in episodes.iter_mut().zip(first..) {
            if episode.end.is_some() {
                episode.reward = 0.0;
                continue;
            }
            let (fixes, road) = (simulation.race().tracker().fixes(), simulation.course().track());
            let (now, was_moved) = (fixes.progress()[row], ends[row] == Some(End::Respawned));
            episode.add_step(if was_moved { 0.0 } else { now - progress[row] }, seconds, road.length());
            let has_finished = if road.is_closed() {
                options.laps.is_some_and(|laps| episode.laps >= laps)
            } else {
                now >= road.length()
            };
            episode.end = ends[row]
                .or(has_finished.then_some(End::Finished))
                .or((fixes.v()[row].abs() > 1.0).then_some(End::OffRoad))
                .or((episode.steps >= options.max_steps).then_some(End::TimeLimit));
            if episode.end.is_some() && options.autoreset == Autoreset::Off {
                simulation.park(row);
            }
        }
        if options.autoreset != Autoreset::Off && episodes.iter().any(|episode| episode.end.is_some()) {
            episodes.iter_mut().for_each(|episode| episode.end = episode.end.or(Some(End::RaceOver)));
            self.races[race].has_ended = true;
        }
    }

    /// The reset must have been checked.
    pub(super) fn begin(&mut self, Reset { race, seed, track, poses }: &Reset) {
        let (state, cars, agents) =
            (&mut self.races[*race], self.options.cars_per_race(), self.options.agents);
        seed.iter().for_each(|&seed| state.random = Random::new(seed, 0));
        let drawn = state.random.below(self.pools.len());
        let track = track.unwrap_or(drawn);
        if let Some((before, group)) = state.place.take_if(|place| place.0 != track) {
            self.pools[before].give_back(group, cars);
        }
        let place = *state.place.get_or_insert_with(|| (track, self.pools[track].take(*race, &self.options)));
        let (simulation, episodes) =
            (&mut self.pools[track].simulation, &mut self.episodes[race * agents..][..agents]);
        start_race(simulation, place, &self.options, poses, &mut state.random, episodes);
        state.has_ended = false;
    }

    /// Writes the observations of the chosen races' agents.
    pub(super) fn observe(&mut self, is_chosen: impl Fn(usize) -> bool + Sync, observations: &mut [f32]) {
        let Self { options, layout, pools, .. } = self;
        let (agents, cars) = (options.agents, options.cars_per_race());
        for_each_pool(pools, options, |pool| {
            let mut rows = std::mem::take(&mut pool.observer.rows);
            rows.clear();
            let groups = pool.races().filter(|&(_, race)| is_chosen(race));
            groups.for_each(|(group, _)| rows.extend((group + 1) * cars - agents..(group + 1) * cars));
            pool.observer.rows = rows;
            if !pool.observer.rows.is_empty() {
                pool.observer.observe(&pool.simulation, options, layout);
            }
        });
        for pool in pools.iter().filter(|pool| !pool.is_idle()) {
            let chosen = pool.races().filter(|&(_, race)| is_chosen(race));
            for (index, agent) in chosen.flat_map(|(_, race)| race * agents..(race + 1) * agents).enumerate()
            {
                pool.observer.deliver(
                    layout,
                    index,
                    &mut observations[agent * layout.len()..][..layout.len()],
                );
            }
        }
    }

    /// Leaves no trace of earlier episodes in the clocks, the bots or the noise. Every race must then begin again.
    pub(super) fn renew_pools(&mut self, seed: u64) {
        self.races.iter_mut().for_each(|race| race.place = None);
        self.pools.iter_mut().for_each(|pool| pool.renew(seed));
    }

    /// A caller may have added cars to a simulation, or taken some out.
    pub(super) fn mend_pools(&mut self) {
        if !self.pools.iter().all(|pool| pool.is_whole(self.options.cars_per_race())) {
            self.renew_pools(0);
            (0..self.races.len()).for_each(|race| self.begin(&Reset::new(race, None)));
        }
    }
}

/// Leaves out those that have no race.
fn for_each_pool(pools: &mut [Pool], options: &EnvironmentOptions, work: impl Fn(&mut Pool) + Sync) {
    let is_worth_threads = options.races * options.cars_per_race() >= PARALLEL_FROM && pools.len() > 1;
    let each = |pools: &mut [Pool]| pools.iter_mut().filter(|pool| !pool.is_idle()).for_each(&work);
    if is_worth_threads {
        let division = Division::uneven_items(2);
        options.engine.divide(
            Items(pools),
            division,
            &mut PerThread::default(),
            |_, Items(pools), _: &mut ()| each(pools),
        );
    } else {
        each(pools);
    }
}
