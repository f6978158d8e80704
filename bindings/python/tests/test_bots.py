"""The bot race, and bots for other physics."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trackspace as ts


@pytest.fixture(scope="module")
def course(ring):
    return ts.Course(ring)


def test_a_race_is_that_of_the_command(course, tmp_path):
    course.track.save(tmp_path / "ring.track")
    words = ["race", tmp_path / "ring.track", "--cars=6", "--laps=2", "--seed=5", "--json"]
    report = json.loads(subprocess.check_output([sys.executable, "-m", "trackspace", *words]))
    simulation = ts.Simulation(course, 6, seed=5, rules=ts.RaceRules(laps=2))
    events = simulation.step(10**9)
    assert (simulation.digest(), simulation.ticks, simulation.running) == (
        report["digest"],
        report["ticks"],
        0,
    )
    assert [
        event.key for event in events if event.kind == "finish"
    ] == simulation.race().race_order().tolist()
    assert course.ideal_lap_time == course.line().lap_time == pytest.approx(report["ideal_lap_time"])
    assert simulation.totals.contacts == report["contacts"]


def test_driving_a_car_yourself(straight):
    simulation = ts.Simulation(ts.Course(straight, ts.Vehicle(accel=2, boost=1)), 1, groups=3)
    simulation.restart([0, 1, 2], 100, [1, -1, 0], 10)
    simulation.set_control([True, True, False], 1, 0, boost=[False, True])
    simulation.step(60)
    bodies = simulation.bodies()
    assert_allclose(simulation.velocities[:2], [[12, 0, 0], [13, 0, 0]], atol=0.02)
    assert_allclose(simulation.positions[:2, :2], [[111, -1], [111.5, 1]], atol=0.05)
    assert_allclose(simulation.fixes().s, bodies.position[:, 0], atol=1e-4)
    assert_allclose(simulation.headings, bodies.heading)
    assert bodies.controls.boost[:2].tolist() == [False, True]

    simulation.set_control(0, -1, 0)
    simulation.release(1)
    simulation.respawn(2)
    simulation.step(30)
    assert simulation.respawned.tolist() == [2] and simulation.totals.respawns == 1
    assert simulation.velocities[0, 0] < 12 < simulation.velocities[1, 0] < simulation.intent(1).speed
    with pytest.raises(ValueError, match=r"steer\[1\] must be finite"):
        simulation.set_control([0, 1], 0, [0, np.nan])


def test_a_pickle_races_on_alike(course):
    options = {"obstacles": [ts.Obstacle(200, 2)], "rubber_band": ts.RubberBand(3), "seed": 9, "groups": 2}
    simulation = ts.Simulation(course, 4, **options)
    simulation.step(100)
    twin, plain = pickle.loads(pickle.dumps(simulation)), ts.Simulation(course, 4, seed=9, groups=2)
    assert twin.step(900) == simulation.step(900)
    plain.step(1000)
    assert twin.digest() == simulation.digest() != plain.digest()
    assert_array_equal(twin.positions, simulation.positions)
    with pytest.raises(ValueError, match="grid of this track holds"):
        ts.Simulation(course, 5000)


def test_bots_drive_other_physics(course):
    tracker, bots, tick = ts.Tracker(course.track, 1), ts.Bots(course), 1 / 60
    position, angle, speed = course.track.place(0), np.pi / 2, 0.0
    for _ in range(1800):
        heading = np.array([[np.cos(angle), np.sin(angle), 0]])
        position = position + heading * speed * tick
        fix = tracker.update(position)
        controls = bots.drive(tracker, position, heading * speed, heading)
        speed, angle = speed + 5 * controls.throttle[0] * tick, angle + controls.steer[0] * tick
        assert fix.status[0] == ts.Status.ON
    assert fix.progress[0] > course.track.length and not bots.intent(tracker, 0).stuck
    assert bots.driver(0) == ts.Driver(pace=1, skill=1)


def test_a_replay(course, tmp_path):
    simulation = ts.Simulation(course, 2)
    replay = ts.Replay(simulation, title="Sunday", names=["Annabel"])
    for _ in range(30):
        simulation.step()
        replay.record(simulation)
    replay.save(simulation, tmp_path / "race.html")
    page = (tmp_path / "race.html").read_text()
    assert "Sunday" in page and "Annabel" in page


def test_a_refused_restart_moves_no_car(ring):
    simulation = ts.Simulation(ts.Course(ring), 2)
    before = simulation.digest()
    with pytest.raises(ValueError, match="speed"):
        simulation.restart([0, 1], 100, 0, [5, -1])
    assert simulation.digest() == before


def test_orders_classes_and_obstacles_survive_a_pickle(ring):
    truck = ts.Course(ring, ts.Vehicle(length=9, width=2.6, mass=7000, top_speed=20), margin=2)
    simulation = ts.Simulation(ts.Course(ring), 4, classes=[truck], grid="random", mistakes=0.5, tick=0.02)
    orders = ts.Orders(
        speed_limit=ts.SpeedLimit(15, (100, 200)), stop=ts.Stop(300, offset=3), take_routes=(0,)
    )
    simulation.set_orders(0, orders)
    simulation.move_obstacle(simulation.add_obstacle(ts.Obstacle(50)), ts.Obstacle(500, 3))
    simulation.set_class(2, 1)
    copy = pickle.loads(pickle.dumps(simulation))
    for each in simulation, copy:
        each.step(2500)
    assert copy.digest() == simulation.digest() and copy.orders(0) == orders
    assert copy.bodies().vehicle_class.tolist() == [0, 1, 1, 1]
    assert copy.fixes().s[0] == pytest.approx(300, abs=0.3)
    with pytest.raises(ValueError, match="pace must be from 0 to 1"):
        copy.set_orders(1, ts.Orders(pace=2))


def test_bots_give_a_steering_angle_and_can_be_saved(ring):
    course, tracker = ts.Course(ring), ts.Tracker(ring, 1)
    bots, restored, state = ts.Bots(course), ts.Bots(course), ([[100, 0, 0]], [[0, 20, 0]], [[0, 1, 0]])
    tracker.update(state[0])
    bots.set_orders(tracker, 0, ts.Orders(lane=0))
    assert 0 < bots.drive(tracker, *state).steer_angle[0] < 0.3 and bots.grip(0) == pytest.approx(0.8)
    restored.restore_bytes(bots.to_bytes())
    assert restored.orders(0) == ts.Orders(lane=0) and restored.to_bytes() == bots.to_bytes()
