"""Many races in one call."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trackspace as ts


def test_trackers_on_two_tracks(straight):
    oval, batch = ts.Track.generate("oval"), ts.TrackerBatch()
    first, second = batch.open(ts.Tracker(straight, 2)), batch.open(ts.Tracker(oval, 1))
    on_oval = ts.Placer(oval).place(ts.Coordinates([30.0]))
    positions = np.vstack([[[10, 0, 0], [11, 0, 0]], on_oval])
    fixes = batch.update(positions)
    assert_allclose(fixes.s, [10, 11, 30], atol=1e-4)
    assert_allclose(fixes.remaining, np.array([straight.length] * 2 + [oval.length]) - fixes.s)
    assert_array_equal(batch.race_of, [first, first, second])
    assert_allclose(batch.look_ahead([[1, 0, 0]] * 3, [5]).centre[0, 0], [5, 0, 0], atol=1e-4)
    assert batch.contacts(ts.Boxes(positions, [0, 0, 0, 1], [2, 1, 1])).rows.tolist() == [[0, 1]]

    tracker = batch.copy(first)
    tracker.add(7)
    batch.replace(first, tracker)
    batch.pause(second)
    assert_array_equal(batch.rows_of(first), [0, 1, 3])
    assert_allclose(batch.update([[12, 0, 0]] * 4).s, [12, 12, 30, 12], atol=1e-4)
    assert batch.close(second).rows == 1 and batch.races == [first]
    with pytest.raises(ValueError, match="no race with the number 1"):
        batch.resume(second)


def test_races_keep_their_own_rules_and_name_their_events(straight, ring):
    batch = ts.RaceBatch()
    batch.open(ts.Race(ts.Tracker(straight, 1)))
    batch.open(ts.Race(ts.Tracker(ring, 2), ts.RaceRules(laps=1, flag=True)))
    finishes = []
    for second in range(40):
        positions = np.vstack([straight.place([30 * second]), ring.place([40 * second, 20 * second])])
        events = batch.update(positions, min(second, 1))
        finishes += [(event.race, event.row, event.time) for event in events if event.kind == "finish"]
    assert_allclose(
        finishes, [(1, 1, ring.length / 40), (1, 2, ring.length / 20), (0, 0, 1000 / 30)], atol=1e-3
    )
    assert [line.row for line in batch.standings(1)] == [1, 2]
    assert_array_equal(batch.places, [1, 1, 2])


def test_simulations_go_as_they_do_alone(ring):
    course, batch = ts.Course(ring, method="hinge"), ts.SimulationBatch()
    twins = [ts.Simulation(course, 4, seed=seed, walls=seed == 1) for seed in range(3)]
    for twin in twins:
        batch.open(twin)
    batch.set_control(5, throttle=1, steer=-0.2)
    twins[1].set_control(1, throttle=1, steer=-0.2)
    batch.leave(0)
    twins[0].leave(0)
    assert (batch.join(2, 50.0), twins[2].join(50.0)) == (12, 4)
    events = batch.step(400)
    for race, twin in enumerate(twins):
        alone = [(event.kind, event.key, event.time) for event in twin.step(400)]
        assert [(event.kind, event.key, event.time) for event in events if event.race == race] == alone
        assert batch.copy(race).digest() == twin.digest() and batch.totals(race) == twin.totals
        assert_array_equal(batch.positions[batch.rows_of(race)], twin.positions)
        assert_array_equal(batch.crashes().wall[batch.rows_of(race)], twin.crashes().wall)
    assert batch.totals(1).wall_hits > 0
    with pytest.raises(ValueError, match="row 0"):
        batch.respawn([1, 0])
