//! Grids and mistakes.

use std::collections::BTreeSet;

use trackspace::drive::Grid;

use super::*;

#[test]
fn the_grid_is_in_the_order_asked_for() {
    let course = course_with(&generated(TrackKind::Oval, 1500.0), |_| {});
    let order = |grid: Grid, seed: u64| {
        let simulation = simulate(&course, 20, |options| (options.grid, options.seed) = (grid, seed));
        let (mut rows, distances): (Vec<usize>, _) = ((0..20).collect(), simulation.race().distances());
        rows.sort_by_key(|&row| -distances[row].round() as i64);
        let paces: Vec<f64> = rows.iter().map(|&row| simulation.driver(row).unwrap().pace).collect();
        (rows, paces)
    };
    assert!(order(Grid::Best, 1).0.is_sorted() && order(Grid::Random, 1).0 != order(Grid::Random, 2).0);
    // Two start abreast.
    assert!(order(Grid::Reversed, 1).1.chunks(2).map(|pair| pair[0].max(pair[1])).is_sorted());
}

#[test]
fn with_a_random_grid_and_mistakes_many_win_and_the_better_still_do_better() {
    let course = course_with(&generated(TrackKind::Endurance, 2500.0), |_| {});
    let (mut winners, mut places) = (BTreeSet::new(), [Vec::new(), Vec::new()]);
    for seed in 0..20 {
        let simulation = finish(simulate(&course, 20, |options| {
            (options.seed, options.grid, options.mistakes, options.rules.laps) =
                (seed, Grid::Random, 0.5, Some(3));
        }));
        winners.extend(simulation.race().race_order(0).next());
        for (row, &place) in simulation.race().places().iter().enumerate() {
            let driver = simulation.driver(row).unwrap();
            places[usize::from(driver.pace + driver.skill > 1.0)].push(f64::from(place));
        }
    }
    let [worse, better] = places.map(|all| all.iter().sum::<f64>() / all.len() as f64);
    assert!(winners.len() >= 5 && better + 3.0 < worse, "{winners:?} {better} {worse}");
}

#[test]
fn mistakes_cost_time_and_differ_from_lap_to_lap() {
    let course = course_with(&super::scale::twisty(1.0), |_| {});
    let [(none, steady), (some, varied), (many, _)] = [0.0, 0.5, 1.0].map(|mistakes| {
        let simulation = finish(simulate(&course, 1, |options| {
            (options.mistakes, options.rules.laps) = (mistakes, Some(9))
        }));
        let laps = simulation.race().laps(0)[1..].iter().map(|lap| lap.seconds);
        (laps.clone().sum::<f64>(), laps.clone().fold(0.0, f64::max) - laps.fold(f64::MAX, f64::min))
    });
    assert!(
        none < some && some < many && steady < 0.02 && varied > 0.3,
        "{none} {some} {many} {steady} {varied}"
    );
}
