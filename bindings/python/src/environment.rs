//! The native step of the learning environments, which `_learning.py` adapts.

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use trackspace::drive::{self, Autoreset, EnvironmentOptions, Episode, Layout, Reset, StartPose};
use trackspace_drive::internal::{ENDS, Pickling, stepped_episodes};

use crate::arrays::column;
use crate::course::Course;
use crate::engine::Engine;
use crate::failure::{Outcome, bad_value};
use crate::interrupt::interruptible;
use crate::records::{Object, field, given, keywords, read_fields};
use crate::scanner::Scanner;
use crate::simulation::Simulation;
use crate::track::Track;
use crate::vehicle::vehicle_of;

/// A race, its seed, its track, and the x, y, heading and speed of each of its agents.
type GivenReset = (usize, Option<u64>, Option<usize>, Vec<[f64; 4]>);

/// Many races with learning cars in them.
#[pyclass(module = "trackspace._native")]
pub struct Environment {
    inner: drive::Environment,
    cars_per_race: usize,
    engine: Engine,
    /// The simulations that Python has asked for, by track. Between calls the true state is in these.
    lent: Vec<(usize, Py<Simulation>)>,
}

fn options_of(settings: &Object<'_>, engine: &Engine) -> Outcome<EnvironmentOptions> {
    let mut options = EnvironmentOptions::default();
    read_fields!(settings => options; races, agents, opponents, ticks_per_step, tick, max_steps, laps);
    read_fields!(settings => options; start_speed, friction, mass, distances, turning, neighbours);
    (options.crash, options.engine) = (field::<String>(settings, "crash")?.parse()?, engine.inner.clone());
    options.autoreset = match field::<String>(settings, "autoreset")?.as_str() {
        "NextStep" => Autoreset::NextStep,
        "SameStep" => Autoreset::SameStep,
        _ => Autoreset::Off,
    };
    if let Some(lidar) = given(settings, "lidar")? {
        options.lidar = Some(lidar.cast::<Scanner>().map_err(PyErr::from)?.try_borrow()?.inner.clone());
    }
    Ok(options)
}

impl Environment {
    /// Runs some work without the GIL, with the lent simulations back in their places.
    fn with_all<T: Send>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut drive::Environment) -> T + Send,
    ) -> Outcome<T> {
        let mut lent = self
            .lent
            .iter()
            .map(|(track, own)| Ok((*track, own.try_borrow_mut(py)?)))
            .collect::<Outcome<Vec<_>>>()?;
        let inner = &mut self.inner;
        let mut swap = |inner: &mut drive::Environment| {
            for (track, own) in &mut lent {
                std::mem::swap(&mut own.inner, inner.simulation_mut(*track).expect("it was lent from there"));
            }
        };
        swap(inner);
        let result = py.detach(|| work(inner));
        swap(inner);
        for (track, own) in &mut lent {
            own.follow(py, &inner.simulation_options(*track))?;
        }
        Ok(result)
    }

    fn table<'py>(&self, py: Python<'py>, observations: Vec<f32>) -> Outcome<Object<'py>> {
        let shape = [observations.len() / self.inner.layout().len(), self.inner.layout().len()];
        Ok(observations.into_pyarray(py).reshape(shape)?.into_any())
    }
}

#[pymethods]
impl Environment {
    #[new]
    fn new(
        py: Python<'_>,
        tracks: Vec<Track>,
        vehicles: Vec<Object<'_>>,
        settings: &Object<'_>,
    ) -> Outcome<Self> {
        let engine = field::<Option<Engine>>(settings, "engine")?.unwrap_or_default();
        let (tracks, options): (Vec<_>, _) =
            (tracks.into_iter().map(|track| track.0).collect(), options_of(settings, &engine)?);
        let vehicles =
            vehicles.iter().map(|vehicle| vehicle_of(Some(vehicle))).collect::<Outcome<Vec<_>>>()?;
        let cars_per_race = options.agents.saturating_add(options.opponents);
        let inner = interruptible(py, move || drive::Environment::new(&tracks, &vehicles, options))?
            .map_err(bad_value)?;
        Ok(Self { inner, cars_per_race, engine, lent: Vec::new() })
    }

    /// The names of the ends, by their numbers from 1, and whether each is a truncation.
    #[staticmethod]
    fn ends() -> [(&'static str, bool); ENDS.len()] {
        ENDS.map(|end| (end.name(), end.is_truncation()))
    }

    /// Gives every agent's observation.
    fn reset<'py>(&mut self, py: Python<'py>, resets: Vec<GivenReset>) -> Outcome<Object<'py>> {
        let reset =
            |(race, seed, track, poses): GivenReset| {
                let (mut reset, pose) = (Reset::new(race, seed), |[x, y, heading, speed]: [f64; 4]| {
                    StartPose { position: [x, y], heading, speed }
                });
                (reset.track, reset.poses) = (track, poses.into_iter().map(pose).collect());
                reset
            };
        let resets: Vec<Reset> = resets.into_iter().map(reset).collect();
        let mut observations = vec![0.0; self.inner.episodes().len() * self.inner.layout().len()];
        self.with_all(py, |inner| inner.reset(&resets, &mut observations))??;
        self.table(py, observations)
    }

    /// Gives the observations, the rewards, and the numbers of the ends.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArrayDyn<'py, f32>,
    ) -> Outcome<(Object<'py>, Object<'py>, Object<'py>)> {
        let actions = actions.as_slice()?.as_chunks().0;
        let mut observations = vec![0.0; actions.len() * self.inner.layout().len()];
        self.with_all(py, |inner| inner.step(actions, &mut observations).map(drop))??;
        let outcome = |own: &Episode| (own.reward, own.end.map_or(0, |end| end as isize));
        let (rewards, ends): (Vec<_>, Vec<_>) = stepped_episodes(&self.inner).iter().map(outcome).unzip();
        let (rewards, ends) = (column(py, rewards), column(py, ends));
        Ok((self.table(py, observations)?, rewards, ends))
    }

    /// How the last step left one agent's episode, or with `begun` the one that followed it.
    #[pyo3(signature = (agent, begun=false))]
    fn info<'py>(&self, py: Python<'py>, agent: usize, begun: bool) -> Outcome<Bound<'py, PyDict>> {
        let episodes = if begun { self.inner.episodes() } else { stepped_episodes(&self.inner) };
        let own = episodes.get(agent).ok_or_else(|| bad_value(format!("there is no agent {agent}")))?;
        let info = keywords!(py; progress = own.progress, laps = own.laps, track = own.track, vehicle = own.vehicle,
            friction = own.friction, mass = own.mass);
        if let Some((last, best)) = own.lap_time.zip(own.best_lap_time) {
            info.update(keywords!(py; lap_time = last, best_lap_time = best).as_mapping())?;
        }
        own.end.iter().try_for_each(|end| info.set_item("end", end.name()))?;
        Ok(info)
    }

    /// The same for all agents as arrays, without the ends, and with NaN for a lap time that there is not.
    #[pyo3(signature = (begun=false))]
    fn infos<'py>(&self, py: Python<'py>, begun: bool) -> Outcome<Bound<'py, PyDict>> {
        let all = if begun { self.inner.episodes() } else { stepped_episodes(&self.inner) };
        // One pass, since the episodes do not fit in the nearest cache.
        let mut numbers: [Vec<f64>; 5] = std::array::from_fn(|_| vec![0.0; all.len()]);
        let mut counts: [Vec<isize>; 3] = std::array::from_fn(|_| vec![0; all.len()]);
        for (agent, own) in all.iter().enumerate() {
            let [last, best] = [own.lap_time, own.best_lap_time].map(|time| time.unwrap_or(f64::NAN));
            numbers
                .iter_mut()
                .zip([own.progress, own.friction, own.mass, last, best])
                .for_each(|(all, own)| all[agent] = own);
            counts
                .iter_mut()
                .zip([own.laps as usize, own.track, own.vehicle])
                .for_each(|(all, own)| all[agent] = own.cast_signed());
        }
        let [progress, friction, mass, last, best] = numbers.map(|all| all.into_pyarray(py));
        let [laps, track, vehicle] = counts.map(|all| all.into_pyarray(py));
        Ok(
            keywords!(py; progress = progress, laps = laps, track = track, vehicle = vehicle, friction = friction, mass = mass,
            lap_time = last, best_lap_time = best),
        )
    }

    /// Those of the agents that the last step reset at once.
    fn final_observations<'py>(&self, py: Python<'py>) -> Outcome<Object<'py>> {
        self.table(py, self.inner.final_observations().to_vec())
    }

    /// Where each part of an observation begins and ends.
    fn layout(&self) -> [(&'static str, usize, usize); 6] {
        let Layout { own, ahead, edges, turning, neighbours, lidar, .. } = self.inner.layout();
        [
            ("own", own),
            ("ahead", ahead),
            ("edges", edges),
            ("turning", turning),
            ("neighbours", neighbours),
            ("lidar", lidar),
        ]
        .map(|(name, part)| (name, part.start, part.end))
    }

    /// The least and the greatest action.
    fn action_range(&self) -> [[f32; 2]; 2] {
        self.inner.action_range()
    }

    /// The seconds per tick.
    fn tick(&self) -> f64 {
        self.inner.simulation(0).expect("there is a track").tick()
    }

    /// An agent's track, and its row in that track's simulation.
    fn place_of(&self, agent: usize) -> Outcome<(usize, usize)> {
        self.inner.place_of(agent).ok_or_else(|| bad_value(format!("there is no agent {agent}")))
    }

    /// The races on one track. What is done to it is done to them.
    fn simulation(&mut self, py: Python<'_>, track: usize) -> Outcome<Py<Simulation>> {
        if let Some((_, lent)) = self.lent.iter().find(|lent| lent.0 == track) {
            return Ok(lent.clone_ref(py));
        }
        let inner =
            self.inner.simulation(track).ok_or_else(|| bad_value(format!("there is no track {track}")))?;
        let options = self.inner.simulation_options(track);
        let lent = Py::new(
            py,
            Simulation::of_environment(py, inner.clone(), self.cars_per_race, &options, &self.engine)?,
        )?;
        self.lent.push((track, lent.clone_ref(py)));
        Ok(lent)
    }

    /// That of the first track and the first vehicle.
    fn course(&self) -> Course {
        Course::of(self.inner.simulation(0).expect("there is a track").course())
    }

    /// The whole state, for a pickle.
    fn save_bytes<'py>(&mut self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.with_all(py, Pickling::save_bytes)?))
    }

    /// Takes such a state.
    fn restore_bytes(&mut self, py: Python<'_>, data: &[u8]) -> Outcome {
        self.with_all(py, |inner| inner.restore_bytes(data))??;
        Ok(())
    }
}
