//! Resolving with laps, race order, overtakes and neighbours; on a packed grid also with contacts.

use trackspace::race::{CarSize, Race, RaceRules};
use trackspace::{Boxes, CallError, Car, Contacts, Engine, Tracker};
use trackspace_core::internal::Digest;
use trackspace_race::internal::RaceStages;
use trackspace_spatial::internal::CountsWork;

use super::collisions::{HALF_SIZE, add_contacts, check_contacts};
use crate::internal::constants::TICK;
use crate::internal::stopwatch::{Checked, Pass, Stopwatch, for_each_tick};
use crate::internal::workload::Workload;

pub fn new_race(workload: &Workload, engine: &Engine) -> Result<Race, CallError> {
    let mut rules = RaceRules::default();
    rules.traffic = true;
    let mut race = Race::new(Tracker::new(&workload.track, 0).with_engine(engine.clone()), rules)?;
    for car in 0..workload.cars() {
        race.join(Car::new(car as u64).start(workload.truth(0, car)[0]), CarSize::default())?;
    }
    Ok(race)
}

/// With each tick's `rotations` it finds the contacts too.
pub fn run(
    workload: &Workload,
    rotations: Option<&[Vec<[f32; 4]>]>,
    engine: &Engine,
    mut watch: Stopwatch,
) -> Checked<Pass> {
    let (mut race, mut contacts, mut found) = (new_race(workload, engine)?, Contacts::new(), Vec::new());
    let last = workload.ticks.len() - 1;
    for_each_tick(&workload.ticks, |tick, positions| {
        watch.tick(positions.len(), |watch| {
            race.update_in_stages(positions.into(), TICK, |_| watch.end_stage("resolve"))?;
            watch.end_stage("standings");
            if let Some(rotations) = rotations {
                let boxes = Boxes::new(positions, &rotations[tick], &[HALF_SIZE])?;
                let touching = contacts.between_cars(race.tracker(), &boxes)?;
                watch.end_stage("contacts");
                found.extend_from_slice(if tick == last { touching } else { &[] });
            }
            Ok(())
        })?;
        watch.count(race.tracker().work());
        if watch.checks(tick, last + 1) { workload.check(tick, race.tracker().fixes()) } else { Ok(()) }
    })?;
    if watch.checks_the_end() {
        check_orders(&race)?;
        rotations.map_or(Ok(()), |all| check_contacts(&workload.ticks[last], &all[last], &found))?;
    }
    let mut digest = Digest::default();
    digest.add(race.digest());
    add_contacts(&mut digest, &found);
    Ok(watch.finish(digest.value(), (race, contacts)))
}

/// Checks the race order, and each car's next on the main road, against fixes that have been checked.
fn check_orders(race: &Race) -> Checked {
    let (fixes, track) = (race.tracker().fixes(), race.tracker().track());
    let (progress, s) = (fixes.progress(), fixes.s());
    let (order, road): (Vec<usize>, Vec<usize>) =
        (race.race_order(0).collect(), race.road_order(0, 0).collect());
    let ranked = order.windows(2).all(|pair| progress[pair[0]] > progress[pair[1]] - 1e-4);
    if !ranked || order.len() != fixes.len() {
        return Err("the race order is wrong".into());
    }
    let linked = road.windows(2).all(|pair| {
        let (ahead, gap) = (race.traffic(pair[0]).and_then(|traffic| traffic.ahead), s[pair[1]] - s[pair[0]]);
        // Cars within a micrometre are in order of key. At a fork, the next car may be on the branch.
        gap >= -1e-6
            && (track.routes().len() > 1
                || ahead.is_some_and(|ahead| {
                    ahead.row == pair[1] && (f64::from(ahead.distance) - gap).abs() < 1e-3 + 1e-6 * gap
                }))
    });
    if !linked || road.len() != fixes.route().iter().filter(|&&route| route == 0).count() {
        return Err("the order on the road is wrong".into());
    }
    Ok(())
}
