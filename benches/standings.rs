//! Laps, order and neighbours against the minimal walk and against sorting: `cargo bench --bench standings`.

mod common;
#[path = "common/suite.rs"]
mod suite;
#[path = "resolve/walk.rs"]
mod walk;

use std::time::Instant;

use trackspace::race::{Race, RaceRules};
use trackspace::{Engine, Tracker};
use trackspace_scenarios::internal::constants::{STANDARD_CARS, STANDARD_LENGTH, TICK};
use trackspace_scenarios::internal::scenario::{Scenario, Setting};
use trackspace_scenarios::internal::scenes::standings::new_race;
use trackspace_scenarios::internal::stopwatch::time_ticks;
use trackspace_scenarios::internal::workload::Workload;
use trackspace_spatial::internal::{Entry, Order, Ranking};

use common::{Contest, Contestant};

/// Each car's rank on each tick: lower for more progress.
fn ranks(workload: &Workload) -> Vec<Vec<u64>> {
    let rank = |tick: usize, car: usize| u64::MAX - (workload.truth(tick, car)[0] * 1e6 + 1e12) as u64;
    (0..workload.ticks.len()).map(|tick| (0..workload.cars()).map(|car| rank(tick, car)).collect()).collect()
}

fn racing(workload: &Workload) -> Race {
    let mut race = new_race(workload, &Engine::single_threaded()).unwrap();
    workload.ticks[..100].iter().for_each(|positions| assert!(race.update(positions, TICK).is_ok()));
    race
}

fn repeated(mut work: impl FnMut()) -> Vec<std::time::Duration> {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..50).map(time).collect()
}

/// A rank for each row.
struct Given<'a>(&'a [u64]);

impl Ranking for Given<'_> {
    fn entry(&self, row: usize) -> Option<Entry> {
        Some(Entry { rank: self.0[row], group: 0, row: row as u32 })
    }

    fn rank(&self, entry: &Entry) -> u64 {
        self.0[entry.row as usize]
    }
}

fn main() {
    let standard = &Workload::standard(STANDARD_CARS, STANDARD_LENGTH).unwrap();
    let large = Setting { cars: Some(100_000), length: Some(1_000_000.0), ..Setting::default() };
    let (ranks, keys, engine) =
        (&ranks(standard), &(0..STANDARD_CARS as u64).collect::<Vec<_>>(), &Engine::single_threaded());
    let race = &racing(standard);
    let (mut snapshot, mut traffic) = (race.snapshot(), Vec::new());

    let mut contest = Contest::default();
    contest.add(walk::contestant::<false>("minimal walk", standard));
    contest.add(suite::ours("standings", Scenario::Standings, STANDARD_CARS, engine.clone()));
    contest.add(suite::ours_in(
        "standings, 100,000 cars on 1,000 km",
        Scenario::Standings,
        large,
        engine.clone(),
    ));
    contest.add(Contestant::new("laps only", STANDARD_CARS, || {
        let mut rules = RaceRules::default();
        rules.standings = false;
        let mut race =
            Race::new(Tracker::new(&standard.track, STANDARD_CARS).with_engine(engine.clone()), rules)
                .unwrap();
        time_ticks(&standard.ticks, |positions| assert!(race.update(positions, TICK).is_ok()))
    }));
    contest.add(Contestant::new("keeping the order", STANDARD_CARS, || {
        let (mut order, mut ticks) = (Order::default(), ranks.iter());
        order.grow(STANDARD_CARS);
        (0..STANDARD_CARS).for_each(|row| order.mark(row));
        let times = time_ticks(&standard.ticks, |_| {
            order.update(engine, keys, &Given(ticks.next().unwrap()), None);
        });
        assert!(order.entries().is_sorted_by_key(|entry| ranks[ranks.len() - 1][entry.row as usize]));
        times
    }));
    type Sort = fn(&mut [(u64, u32)]);
    let sorts: [(&str, Sort); 2] = [
        ("stable sort of the last order", |order| order.sort_by_key(|&(rank, _)| rank)),
        ("unstable sort of the last order", |order| order.sort_unstable_by_key(|&(rank, _)| rank)),
    ];
    for (name, sort) in sorts {
        contest.add(Contestant::new(name, STANDARD_CARS, move || {
            let mut order: Vec<(u64, u32)> = (0..STANDARD_CARS as u32).map(|row| (0, row)).collect();
            let mut ticks = ranks.iter();
            time_ticks(&standard.ticks, |_| {
                let ranks = ticks.next().unwrap();
                order.iter_mut().for_each(|(rank, row)| *rank = ranks[*row as usize]);
                sort(std::hint::black_box(&mut order));
            })
        }));
        contest.ratio(name, "keeping the order");
    }
    contest.add(Contestant::new("traffic and advice", STANDARD_CARS, || {
        repeated(|| race.traffic_of_all(&mut traffic))
    }));
    contest
        .add(Contestant::new("snapshot", STANDARD_CARS, || repeated(|| race.snapshot_into(&mut snapshot))));
    contest.ratio("standings", "minimal walk");
    contest.ratio("standings, 100,000 cars on 1,000 km", "standings");
    contest.ratio("snapshot", "standings");
    contest.run("standings", "car");
}
