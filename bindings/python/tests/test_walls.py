"""The outline, scans, ray casts and solid walls."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trackspace as ts

EAST = [1.0, 0.0, 0.0]
UPRIGHT = [0, 0, 0, 1]


def tracked(track, positions):
    tracker = ts.Tracker(track, len(positions))
    tracker.update(positions)
    return tracker


def test_a_scan_of_a_straight_has_a_closed_form(straight):
    positions, scanner = [[500, 1, 0.3]], ts.Scanner(straight, beams=1080, fov=4.7, max_range=30)
    ranges = scanner.scan(tracked(straight, positions), positions, [EAST])
    sines = np.sin(-4.7 / 2 + np.arange(1080) * 4.7 / 1079)
    assert ranges.dtype == np.float32
    assert_allclose(ranges, [np.minimum(np.where(sines > 0, 3, -7) / sines, 30)], atol=1e-4)
    assert_allclose(np.sin(scanner.angles), sines, atol=1e-12)


def test_a_scan_sees_cars_and_obstacles_and_marks_a_bad_car_alone(straight):
    positions = np.array([[500, 0, 0.5], [510, 0, 0.5], [600, 0, 0.5]])
    tracker, headings = tracked(straight, positions), [EAST, EAST, [np.nan, 0, 0]]
    scanner = ts.Scanner(straight, angles=[0, np.pi / 2, np.pi], mount=(1, 0))
    seen = {
        "boxes": ts.Boxes(positions, UPRIGHT, [2, 1, 0.5]),
        "obstacles": ts.Boxes([[520, 0, 0.5]], UPRIGHT, [1, 1, 0.5]),
    }
    out, hits = np.empty((3, 3), np.float32), np.empty((3, 3), np.int32)
    assert scanner.scan(tracker, positions, headings, out=out, hits=hits, **seen) is out
    assert_allclose(out, [[7, 4, 30], [8, 4, 9], [np.nan] * 3], atol=1e-4)
    assert_array_equal(hits[:2], [[1, ts.Scanner.WALL, ts.Scanner.NOTHING], [3, ts.Scanner.WALL, 0]])
    assert_array_equal(scanner.scan(tracker, positions, headings, rows=[1], **seen), out[1:2])


def test_noise_is_seeded_and_goes_on_in_a_pickle(straight):
    positions = [[500, 0, 0]]
    cars = (tracked(straight, positions), positions, [EAST])
    scanner = ts.Scanner(straight, angles=[np.pi / 2] * 4000, noise=0.05, seed=3)
    first = scanner.scan(*cars)
    assert first.mean() == pytest.approx(4, abs=0.005) and first.std() == pytest.approx(0.05, rel=0.1)
    copy, second = pickle.loads(pickle.dumps(scanner)), scanner.scan(*cars)
    assert not np.array_equal(first, second)
    assert_array_equal(copy.scan(*cars), second)
    scanner.reseed(3)
    assert_array_equal(scanner.scan(*cars), first)


def test_bad_scans_are_refused(straight, ring):
    positions, scanner = [[500, 0, 0]], ts.Scanner(straight, beams=5)
    tracker = tracked(straight, positions)
    for options in [{"beams": 0}, {"beams": -1}, {"angles": []}, {"fov": 270}, {"max_range": np.nan}]:
        with pytest.raises(ValueError, match=r"beams|field of view|range"):
            ts.Scanner(straight, **options)
    with pytest.raises(ValueError, match="another track"):
        scanner.scan(tracked(ring, positions), positions, [EAST])
    with pytest.raises(ValueError, match=r"float32 array of shape \(1, 5\)"):
        scanner.scan(tracker, positions, [EAST], out=np.empty((1, 5)))
    with pytest.raises(ValueError, match="headings"):
        scanner.scan(tracker, positions, [EAST] * 2)
    with pytest.raises(MemoryError):
        ts.Scanner(straight, beams=2**20).scan(tracker, positions, [EAST], rows=np.zeros(2**24, int))


def test_rays_meet_the_road_and_on_request_the_walls(straight):
    origins, directions = [[100, 1, 0.5], [200, 0, 1], [300, 0, 3]], [[0, 0, -2], [0, 1, 0], [0, 0, -1]]
    hits = ts.Raycaster(straight).cast(origins, directions, max_distance=2)
    assert_allclose(hits.distance, [0.5, np.inf, np.inf])
    assert_allclose(
        [hits.s[0], hits.v[0], *hits.normal[0], hits.route[0]], [100, -0.4, 0, 0, 1, 0], atol=1e-6
    )
    caster = pickle.loads(pickle.dumps(ts.Raycaster(straight, walls=True)))
    hits = caster.cast(origins, directions)
    assert_allclose(hits.distance, [0.5, 4, 3])
    assert_array_equal(hits.is_wall, [False, True, False])
    assert_allclose(caster.cast(origins, [0, 0, -1]).distance, [0.5, 1, 3])


def test_the_outline_of_a_ring_is_two_circles(ring, tmp_path):
    left, right = ring.outline()
    assert (left.side, right.side) == ("left", "right")
    assert_allclose(np.hypot(*left.points.T[:2]), 95, atol=1e-3)
    assert_allclose(np.hypot(*right.points.T[:2]), 105, atol=1e-3)
    ring.save(tmp_path / "walls.csv", outline=True)
    saved = np.loadtxt(tmp_path / "walls.csv", delimiter=",", skiprows=1, usecols=(3, 4, 5))
    assert_array_equal(saved, np.vstack([left.points, right.points]))
    assert ">wall<" in ts.plot(ring, outline=True) and ">wall<" not in ts.plot(ring)


def test_a_batch_scans_casts_and_finds_walls_on_each_cars_own_track(straight, ring):
    batch, positions = ts.TrackerBatch(), [[500, 3.5, 0.5], [0, 100, 0.5]]
    for track in (straight, ring):
        batch.open(ts.Tracker(track, 1))
    batch.update(positions)
    ranges = ts.Scanner(None, angles=[np.pi / 2]).scan(batch, positions, [EAST, EAST])
    assert_allclose(ranges, [[0.5], [5]], atol=1e-3)
    assert_allclose(batch.cast(positions, [0, 0, -1], 1).s, [500, ring.length / 4], atol=1e-3)
    touching = batch.edge_contacts(ts.Boxes(positions, UPRIGHT, [2, 1, 0.5]))
    assert touching.row.tolist() == [0]
    assert_allclose([touching.depth[0], touching.point[0, 1]], [0.5, 4], atol=1e-5)


def test_a_solid_wall_stops_a_car_and_tells_of_it(straight):
    simulation = ts.Simulation(ts.Course(straight), 1, walls=True, wall_bounce=0)
    simulation.restart(0, 100, 0, 30)
    simulation.set_control(0, throttle=0, steer=0.4)
    events = []
    while not simulation.crashes().wall[0] and simulation.ticks < 300:
        events += simulation.step()
    (hit,) = [event for event in events if event.kind == "wall"]
    assert hit.detail["is_left"] and hit.detail["speed"] == pytest.approx(simulation.crashes().speed[0])
    assert simulation.totals.wall_hits == 1 and simulation.positions[0, 1] < 3.01
    copy = pickle.loads(pickle.dumps(simulation))
    assert copy.step(100) == simulation.step(100) and copy.digest() == simulation.digest()
