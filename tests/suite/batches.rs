//! Many trackers in one batch, against the same trackers alone.

use trackspace::{
    Axes, BatchContacts, Boxes, CallError, Car, Contacts, Engine, Generator, Placer, Status, Track,
    TrackKind, Tracker, TrackerBatch, TrackingRules, Vectors,
};
use trackspace_core::internal::Random;

use crate::shapes::*;

fn tracks() -> Vec<Track> {
    let coaster = Generator::new(TrackKind::Coaster).length(900.0).axes(Axes::YUpLeft).build().unwrap();
    vec![ring_with_pit_lane(), helix(7.0), eight(0.5), coaster]
}

/// The cars of a race run close together, and some leave the road.
fn positions(tracker: &Tracker, race: usize, tick: usize) -> Vec<Point> {
    let position = |&key: &u64| {
        let random = &mut Random::new(race as u64, key);
        let s = random.between(0.0, 3.0 * tracker.rows() as f64) + tick as f64 * random.between(0.5, 1.0);
        tracker.track().place(s, random.between(-1.3, 1.3), 0.4)
    };
    tracker.keys().iter().map(position).collect()
}

/// A batch, and each of its races alone with whether it is paused.
struct Twins {
    batch: TrackerBatch,
    alone: Vec<Option<(Tracker, bool)>>,
}

impl Twins {
    fn open(&mut self, tracker: Tracker) {
        let race = self.batch.open(tracker.clone());
        self.alone.resize(self.alone.len().max(race + 1), None);
        assert!(self.alone[race].replace((tracker, false)).is_none());
    }

    fn change_one(&mut self, random: &mut Random, tick: usize) {
        let race = random.below(self.alone.len());
        let Some((alone, is_paused)) = &mut self.alone[race] else {
            return assert_eq!(self.batch.pause(race), Err(CallError::NoSuchRace(race)));
        };
        match random.below(5) {
            0 => assert_eq!(
                self.batch.close(race).unwrap().digest(),
                self.alone[race].take().unwrap().0.digest()
            ),
            1 => {
                *is_paused = !*is_paused;
                if *is_paused { self.batch.pause(race) } else { self.batch.resume(race) }.unwrap();
            }
            2 => {
                let car = Car::new(1000 + tick as u64);
                assert_eq!(self.batch.edit(race, |tracker| tracker.add(car)).unwrap(), alone.add(car));
            }
            3 => assert_eq!(self.batch.edit(race, |tracker| tracker.remove(1)).unwrap(), alone.remove(1)),
            _ => {
                *alone = Tracker::new(alone.track(), random.below(9));
                self.batch.edit(race, |tracker| *tracker = alone.clone()).unwrap();
            }
        }
    }

    /// Gives all positions.
    fn update(&mut self, tick: usize, dimensions: usize) -> Vec<Point> {
        let mut all = vec![[f64::NAN; 3]; self.batch.cars().rows()];
        for (race, alone) in self.alone.iter_mut().enumerate() {
            let Some((alone, is_paused)) = alone else { continue };
            let own = positions(alone, race, tick);
            self.batch
                .cars()
                .rows_of(race)
                .unwrap()
                .iter()
                .zip(&own)
                .for_each(|(&row, &position)| all[row] = position);
            if !*is_paused {
                alone.update(Vectors::strided(own.as_flattened(), dimensions, 3).unwrap(), TICK).unwrap();
            }
        }
        self.batch.update(Vectors::strided(all.as_flattened(), dimensions, 3).unwrap(), TICK).unwrap();
        all
    }

    fn each(&self) -> impl Iterator<Item = (usize, &Tracker, &[usize])> {
        let open = self.alone.iter().enumerate().filter_map(|(race, alone)| Some((race, &alone.as_ref()?.0)));
        open.map(|(race, alone)| (race, alone, self.batch.cars().rows_of(race).unwrap()))
    }

    fn check(&self) {
        let (cars, mut is_used) = (self.batch.cars(), vec![false; self.batch.cars().rows()]);
        assert!(cars.races().eq(self.each().map(|(race, ..)| race)));
        for (race, alone, rows) in self.each() {
            assert_eq!((rows.len(), self.batch.copy(race).unwrap().digest()), (alone.rows(), alone.digest()));
            for (own, &row) in rows.iter().enumerate() {
                assert!(!std::mem::replace(&mut is_used[row], true));
                assert_eq!(cars.fixes().get(row), alone.fixes().get(own));
                assert_eq!(
                    cars.race_of(row).zip(cars.key_of(row)),
                    alone.active()[own].then(|| (race, alone.keys()[own]))
                );
            }
        }
        assert!(
            is_used
                .iter()
                .zip(cars.fixes().status())
                .all(|(&is_used, &status)| is_used || status == Status::Invalid)
        );
    }
}

fn twins(races: usize, engine: Engine) -> Twins {
    let (tracks, mut twins) =
        (tracks(), Twins { batch: TrackerBatch::new().with_engine(engine), alone: Vec::new() });
    let mut jumpy = TrackingRules::default();
    (jumpy.teleport_distance, jumpy.teleport_speed) = (0.7, 0.0);
    for race in 0..races {
        let tracker = Tracker::new(&tracks[race % 4], [12, 5, 0, 17, 12, 1, 150][race % 7]);
        twins.open(if race % 5 == 0 { tracker.with_rules(jumpy).unwrap() } else { tracker });
    }
    twins
}

#[test]
fn each_race_has_the_bits_that_it_has_alone_whatever_happens_to_the_others() {
    for (seed, races, threads, dimensions) in [(0, 9, 1, 3), (1, 40, 1, 2), (2, 320, 3, 3)] {
        let (mut twins, random) =
            (twins(races, Engine::new().with_threads(threads).unwrap()), &mut Random::new(seed, 0));
        let tracks = tracks();
        let mut grouped = Tracker::new(&tracks[0], 2);
        grouped.add(Car::new(7).group(3)).unwrap();
        twins.open(grouped);
        twins.open(Tracker::new(&tracks[2], 8200 * (threads / 3)));
        for tick in 0..20 {
            (0..4).for_each(|_| twins.change_one(random, tick));
            twins.open(Tracker::new(&tracks[tick % 4], 6));
            twins.check();
            twins.update(tick, dimensions);
            twins.check();
        }
    }
}

#[test]
fn the_road_ahead_and_contacts_are_those_of_each_race_alone() {
    let mut twins = twins(100, Engine::new().with_threads(2).unwrap());
    twins.batch.close(1).unwrap();
    twins.alone[1] = None;
    let centres = twins.update(0, 3);
    let (cars, rows) = (twins.batch.cars(), centres.len());
    let (headings, rotations) = (vec![[1.0_f32, 0.2, 0.1]; rows], vec![[0.0, 0.0, 0.0, 1.0]; rows]);
    let (mut samples, mut expected, mut expected_contacts) = (Vec::new(), Vec::new(), Vec::new());
    cars.look_ahead(&headings, None, &[5.0, 300.0], &mut samples).unwrap();
    for (_, alone, rows) in twins.each() {
        let count = rows.len();
        Placer::new(alone.track())
            .look_ahead(alone.fixes(), &headings[..count], None, &[5.0, 300.0], &mut expected)
            .unwrap();
        assert!(rows.iter().flat_map(|row| &samples[2 * row..][..2]).eq(&expected));
        let own: Vec<Point> = rows.iter().map(|&row| centres[row]).collect();
        let boxes = Boxes::new(&own, &rotations[..count], &[[2.0, 1.0, 1.0]]).unwrap();
        let found = Contacts::new().between_cars(alone, &boxes).unwrap().to_vec();
        expected_contacts
            .extend(found.iter().map(|contact| (contact.rows.map(|own| rows[own]), contact.depth)));
    }
    let boxes = Boxes::new(&centres, &rotations, &[[2.0, 1.0, 1.0]]).unwrap();
    let mut contacts = BatchContacts::new();
    let found =
        contacts.between_cars(cars, &boxes).unwrap().iter().map(|contact| (contact.rows, contact.depth));
    assert!(expected_contacts.len() > 100 && found.eq(expected_contacts));
}

#[test]
fn a_steady_tick_allocates_nothing_and_a_bad_call_changes_nothing() {
    let mut twins = twins(30, Engine::single_threaded());
    let all = twins.update(0, 3);
    assert!(twins.batch.update(&all[1..], TICK).is_err() && twins.batch.update(&all, -1.0).is_err());
    twins.check();
    let counted = allocation_counter::measure(|| assert!(twins.batch.update(&all, TICK).is_ok()));
    assert_eq!(counted.count_total, 0);
}
