"""Pickles, threads and forks."""

import copy
import multiprocessing
import pickle
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import trackspace as ts

CARS = 40_000


def thawed(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("clone", [thawed, copy.deepcopy, copy.copy])
@pytest.mark.parametrize(
    "wrap", [lambda tracker: tracker, lambda tracker: ts.Race(tracker, ts.RaceRules(laps=2))]
)
def test_a_clone_carries_on_alike(clone, wrap):
    track, start = ts.Track.generate("figure8"), np.arange(0.0, 1500, 50)
    rules, engine = ts.TrackingRules(height_band=(-1, 0.5)), ts.Engine(1, "scalar")
    tracker = ts.Tracker(track, len(start), start=start, rules=rules, engine=engine)
    tracker.remove(3)
    original = wrap(tracker)
    original.update(track.place(start, 1.3))
    twin = clone(original)
    assert twin.digest() == original.digest()
    for tick in range(1, 900):
        for each in (original, twin):
            each.update(track.place(start + 2 * tick, np.sin(tick / 30) * 1.5, np.sin(tick / 7)))
    assert twin.digest() == original.digest()
    assert (twin if isinstance(twin, ts.Tracker) else twin.tracker()).engine.simd == "scalar"


def test_everything_else_is_pickled_bit_for_bit(ring):
    points = np.random.default_rng(0).normal(size=(50, 3)) * 9 + [100, 0, 0]
    planner = ts.LinePlanner(ring, ts.Vehicle(accel_by_speed=[[0, 1], [9, 2]]), margin=2)
    uses = [
        (ring.with_gap(5, 9), lambda track: track.to_bytes()),
        (ts.Locator(ring, height_band=(-9, 9)), lambda locator: locator.locate(points).status),
        (ts.Locator(ring).locate(points), lambda fix: fix.u),
        (ts.Placer(ring), lambda placer: placer.place(ts.Coordinates(points[:, 0]))),
        (planner, lambda planner: planner.centreline().standing_time),
        (planner.plan("curvature"), lambda line: line.points().position),
        (
            ts.Pose((1, 2, 3), (1, 2, 3, 4)).moving((1, 0, 0), (0, 1, 1)),
            lambda pose: pose.velocities_to_world(points, points),
        ),
        (ts.Pose.from_axis_angle((1, 2, 3), (1, 2, 3), 1), lambda pose: pose.points_to_local(points)),
        (ts.Heightfield.asteroid(99, 0.2, 8), lambda field: field.under_points(points).normal),
        (ts.Contacts(), lambda contacts: type(contacts).__name__),
        (ts.time_log(ring, ts.Log(points, time=np.arange(50))), lambda result: result.race.digest()),
    ]
    for thing, use in uses:
        assert_array_equal(use(thawed(thing)), use(thing), err_msg=type(thing).__name__)


def test_update_releases_the_gil(ring):
    tracker, positions = ts.Tracker(ring, CARS), ring.place(np.arange(CARS))
    out, stop = tracker.update(positions), threading.Event()

    def work():
        for _ in range(2000):
            if not stop.is_set():
                tracker.update(positions, out=out)

    # With no forced switches, this thread runs before the other ends only if that one lets go in a call.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        with pytest.raises(RuntimeError, match="borrowed"):
            tracker.digest()
    finally:
        stop.set()
        worker.join()
        sys.setswitchinterval(interval)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 2])
def test_a_forked_child_works_while_its_parent_is_busy(ring, threads):
    engine, positions, stop = ts.Engine(threads), ring.place(np.arange(CARS)), threading.Event()
    tracker, busy = (ts.Tracker(ring, CARS, engine=engine) for _ in range(2))
    for _ in range(2):
        tracker.update(positions)

    def keep_busy(positions):
        while not stop.is_set():
            busy.update(positions)

    def child():
        fresh = ts.Tracker(ring, CARS, engine=engine)
        for each in (tracker, fresh, fresh):
            each.update(positions)
        sys.exit(fresh.digest() != tracker.digest())

    worker = threading.Thread(target=keep_busy, args=[positions.copy()])
    worker.start()
    try:
        for _ in range(10):
            process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
            process.start()
            process.join(120)
            assert process.exitcode == 0
    finally:
        stop.set()
        worker.join()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 2])
def test_a_forked_child_steps_a_large_simulation(ring, threads):
    simulation = ts.Simulation(ts.Course(ring), 20_000, ghost=True, engine=ts.Engine(threads))
    before = simulation.to_bytes()
    simulation.step(2)

    def child():
        expected = simulation.digest()
        simulation.restore_bytes(before)
        simulation.step(2)
        sys.exit(simulation.digest() != expected)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0
