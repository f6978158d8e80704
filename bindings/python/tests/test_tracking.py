"""The tracker, the locator and the placer."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts


def test_every_name_of_a_fix(straight):
    tracker = ts.Tracker(straight, cars=2)
    tracker.update([[98, -3, 0], [0, 0, 0]])
    fix = tracker.update([[100, -3, 0.5], [900, 9, 0]])
    expected = {
        "s": [100, 900], "u": [0.1, 0.9], "remaining": [900, 100], "progress": [100, 900], "step": [2, 0],
        "v": [0.4, -2], "offset": [3, -9], "height": [0.5, 0], "left": [7, -5], "right": [3, 15],
        "route": [0, 0], "status": [ts.Status.ON, ts.Status.OFF], "relocated": [False, True],
        "transition": [ts.Transition.FOLLOWED, ts.Transition.TELEPORTED],
    }  # fmt: skip
    for name, values in expected.items():
        assert isinstance(getattr(fix, name), np.ndarray)
        assert_allclose(getattr(fix, name), values, atol=1e-4, err_msg=name)


def test_resets_and_restarts_by_mask(ring):
    tracker, lap = ts.Tracker(ring, 3, start=2 * ring.length, group=[0, 0, 7]), ring.length
    tracker.update(ring.place([10, 10, 10]))
    tracker.reset(np.array([True, False, False]))
    tracker.restart(np.array([False, True, False]), 200)
    tracker.reset([])
    fix = tracker.update(ring.place([200, 200, 200]))
    assert_allclose(fix.progress, [2 * lap + 200, 200, 2 * lap + 200], atol=1e-4)
    assert fix.relocated.tolist() == [False, False, True]
    assert tracker.groups.tolist() == [0, 0, 7]


def test_cars_come_go_and_report_apart(straight):
    tracker = ts.Tracker(straight, 3)
    tracker.remove(1)
    assert tracker.active.tolist() == [True, False, True]
    assert (tracker.add(2**63 + 5), tracker.row_of(2**63 + 5), tracker.row_of(1)) == (1, 1, None)
    assert tracker.keys.tolist() == [0, 2**63 + 5, 2]
    tracker.update([[0, 0]] * 3)
    fix = tracker.update_rows([2, 0], [[400, 0], [400, 0]], [10, 0.1])
    assert_allclose(fix.s, [400, 0, 400], atol=1e-4)
    assert fix.relocated.tolist() == [True, False, False]
    with pytest.raises(ValueError, match="exists already"):
        tracker.add(0)
    with pytest.raises(ValueError, match="cars must be from 0"):
        ts.Tracker(straight, -1)


def test_rules(straight):
    assert ts.Tracker(straight).rules == ts.TrackingRules()
    tracker = ts.Tracker(straight, 1, rules=ts.TrackingRules(height_band=(0, 20), teleport_distance=np.inf))
    tracker.update([[0, 0, 0]])
    fix = tracker.update([[900, 0, 15]])
    assert (fix.status[0], fix.relocated[0]) == (ts.Status.ON, False)
    with pytest.raises(TypeError, match=r"TrackingRules\.stray_widths"):
        ts.Tracker(straight, rules=ts.TrackingRules(stray_widths="far"))


def test_hints_choose_at_a_crossing():
    track = ts.Track.generate("figure8")
    stretch, locator = track.overlaps()[0].upper, ts.Locator(track)
    middle = track.place((stretch.from_s + stretch.to_s) / 2)[0]
    s = locator.stretches(middle).s
    assert len(s) == len(locator.stretches(middle[:2])) == 2
    for hint in (ts.Hint(s=s + 30), ts.Hint(heading=track.sections(s).forward)):
        assert_allclose(locator.locate([middle, middle], hint=hint).s, s, atol=1e-4)
        tracker = ts.Tracker(track, 2)
        tracker.reset([0, 1], hint=hint)
        assert_allclose(tracker.update([middle, middle]).s, s, atol=1e-4)


def test_the_placer(straight):
    placer, at = ts.Placer(straight), ts.Coordinates([100, 200], offset=[3, -1], height=0.5)
    positions = placer.place(at)
    assert_allclose(positions, [[100, -3, 0.5], [200, 1, 0.5]], atol=1e-4)
    fix = ts.Locator(straight).locate(positions)
    frames = placer.frames(fix)
    assert_allclose(frames.position, positions, atol=1e-4)
    assert_allclose(
        [frames.right[1], [frames.width_left[0], frames.width_right[0], 0]],
        [[0, -1, 0], [4, 6, 0]],
        atol=1e-5,
    )

    headings = [[0, 1, 0], [1, 0, 0]]
    motion = placer.motion(fix, [[30, -2, 1]] * 2, headings)
    assert_allclose([motion.along, motion.across, motion.vertical], [[30, 30], [2, 2], [1, 1]], atol=1e-4)
    assert_allclose(motion.heading_error, [np.pi / 2, 0], atol=1e-4)
    ahead = placer.look_ahead(fix, headings, [10, 20, 30])
    assert ahead.curvature.shape == (2, 3)
    assert_allclose([ahead.centre[0, 2], ahead.left_edge[1, 0]], [[3, -30, -0.5], [10, 3, -0.5]], atol=1e-4)
    upside_down = placer.look_ahead(fix, headings, 10, ups=[[0, 0, -1]] * 2)
    assert_allclose(upside_down.left_edge[1, 0], [10, -3, 0.5], atol=1e-4)
    with pytest.raises(ValueError, match="not both"):
        placer.place(ts.Coordinates(0, v=0, offset=0))


def test_every_engine_gives_the_same_bits():
    track = ts.Track.generate("coaster")
    s, digests = np.random.default_rng(0).uniform(0, track.length, 20_000), set()
    for engine in [ts.Engine(3), *(ts.Engine(1, simd) for simd in ts.Engine.available())]:
        tracker = ts.Tracker(track, len(s), engine=engine)
        for tick in range(3):
            tracker.update(track.place(s + tick, np.sin(s) * 1.2))
        digests.add(tracker.digest())
    assert len(digests) == 1
    assert (tracker.engine.threads, tracker.engine.simd) == (1, "scalar")


def test_a_look_ahead_that_cannot_fit_is_a_memory_error():
    count = 1 << 21
    placer, at = ts.Placer(ts.Track.generate("oval")), ts.Coordinates(np.zeros(count))
    with pytest.raises(MemoryError, match="GB"):
        placer.look_ahead(at, np.ones((count, 3)), np.zeros(count))
