"""Layouts and types of input, and who owns the output."""

import dataclasses
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trackspace as ts

POINTS = np.array([[100, -3, 1], [200, 2, 0], [300, 5, 2], [400, 0, 3]])


def in_records(points):
    records = np.zeros(len(points), [("fuel", points.dtype), ("position", points.dtype, points.shape[1])])
    records["position"] = points
    return records["position"]


def misaligned(points):
    records = np.zeros(len(points), [("flag", "u1"), ("position", points.dtype, points.shape[1])])
    records["position"] = points
    return records["position"]


def read_only(points):
    points.flags.writeable = False
    return points


IN_PLACE = {
    "contiguous": lambda points: points,
    "read-only": read_only,
    "transposed": np.asfortranarray,
    "columns reversed": lambda points: np.asfortranarray(points[:, ::-1])[:, ::-1],
    "every other row": lambda points: np.repeat(points, 2, axis=0)[::2],
    "part of a table": lambda points: np.hstack([points, points, points])[
        :, points.shape[1] : -points.shape[1]
    ],
    "field of records": in_records,
}
COPIED = {
    "backwards": lambda points: points[::-1].copy()[::-1],
    "every other column": lambda points: np.repeat(points, 2, axis=1)[:, ::2],
    "misaligned": misaligned,
    "other byte order": lambda points: points.astype(points.dtype.newbyteorder()),
    "integers": lambda points: points.astype(np.int16),
    "lists": lambda points: points.tolist(),
    "masked": np.ma.masked_array,
}


@pytest.mark.parametrize("layout", [*IN_PLACE, *COPIED])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("rows", "width"), [(4, 3), (4, 2), (1, 3)])
def test_every_layout_gives_the_same_answers(straight, layout, dtype, rows, width):
    points = POINTS[:rows]
    fix = ts.Tracker(straight, cars=rows).update((IN_PLACE | COPIED)[layout](points[:, :width].astype(dtype)))
    assert_allclose(fix.s, points[:, 0], atol=1e-4)
    assert_allclose(fix.offset, -points[:, 1], atol=1e-4)
    assert_allclose(fix.height, points[:, 2] * (width == 3), atol=1e-4)


@pytest.mark.parametrize("layout", [*IN_PLACE, "backwards"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("width", [2, 3])
def test_usual_layouts_are_not_copied(straight, layout, dtype, width):
    positions = (IN_PLACE | COPIED)[layout](np.tile(POINTS[:, :width], (5000, 1)).astype(dtype))
    tracker = ts.Tracker(straight, cars=len(positions))
    out = tracker.update(positions)
    # NumPy reports its buffers to tracemalloc, as the one layout that is copied shows.
    tracemalloc.start()
    tracker.update(positions, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (peak >= positions.nbytes) == (layout == "backwards")


def test_a_repeated_row_and_no_rows(straight):
    assert_allclose(
        ts.Tracker(straight, 5).update(np.broadcast_to([7.0, 0, 0], (5, 3))).s, [7] * 5, atol=1e-4
    )
    assert len(ts.Tracker(straight).update(np.empty((0, 3)))) == 0


def test_a_masked_position_is_invalid(straight):
    fix = ts.Tracker(straight, 4).update(np.ma.masked_equal(POINTS, 200).astype(float))
    assert fix.status.tolist() == [ts.Status.ON, ts.Status.INVALID, ts.Status.OFF, ts.Status.ON]


def test_results_are_never_overwritten_unless_asked(straight):
    tracker = ts.Tracker(straight, 4)
    first = tracker.update(POINTS)
    view = tracker.update(POINTS + np.array([1, 0, 0])).s[1:]
    for step in range(2, 9):
        last = tracker.update(POINTS + np.array([step, 0, 0]))
    assert_allclose(first.s, POINTS[:, 0], atol=1e-4)
    assert_allclose(view, POINTS[1:, 0] + 1, atol=1e-4)
    last.s[:] = -1
    assert_allclose(tracker.fixes().s, POINTS[:, 0] + 8, atol=1e-4)

    s = first.s
    assert tracker.update(POINTS + np.array([9, 1, 0]), out=first) is first
    assert first.s is s
    for field in dataclasses.fields(first):
        assert_array_equal(getattr(first, field.name), getattr(tracker.fixes(), field.name))


@pytest.mark.parametrize(
    "v", [np.zeros(3, "f4"), np.zeros(4), np.zeros(8, "f4")[::2], read_only(np.zeros(4, "f4")), None]
)
def test_a_bad_out_changes_nothing(straight, v):
    tracker = ts.Tracker(straight, 4)
    before = tracker.digest()
    with pytest.raises(
        ValueError, match=r"out\.v must be a writable, contiguous float32 array of shape \(4,\)"
    ):
        tracker.update(POINTS, out=dataclasses.replace(tracker.fixes(), v=v))
    assert tracker.digest() == before


def test_out_may_not_overlap_the_positions(straight):
    tracker, positions = ts.Tracker(straight, 4), np.asfortranarray(POINTS, float)
    with pytest.raises(ValueError, match=r"out\.s"):
        tracker.update(positions, out=dataclasses.replace(tracker.fixes(), s=positions[:, 0]))


@pytest.mark.parametrize(
    ("positions", "error", "message"),
    [
        (np.zeros((4, 4)), ValueError, r"shape \(n, 3\) or \(n, 2\), but has \(4, 4\)"),
        (np.zeros(3), ValueError, r"but has \(3,\)"),
        (np.zeros((3, 3)), ValueError, "expected 4 positions, but got 3"),
        ([[1, 2, 3], [1, 2]], ValueError, "positions must be a rectangular array"),
        (np.zeros((4, 3), complex), TypeError, "real numbers, but got an array of complex128"),
        (np.zeros((4, 3), bool), TypeError, "real numbers"),
        ([["1", "2", "3"]] * 4, TypeError, "real numbers"),
        (None, TypeError, "positions must hold real numbers, but got NoneType"),
    ],
)
def test_bad_positions_say_what_was_expected(straight, positions, error, message):
    with pytest.raises(error, match=message):
        ts.Tracker(straight, 4).update(positions)


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        ([True, False], ValueError, r"a mask must have the shape \(4,\)"),
        ([0, 4], ValueError, "no car in row 4"),
        ([0, -1], ValueError, "holds -1"),
        ([0.5], TypeError, "integers"),
        ([[0, 1]], ValueError, r"shape \(n,\)"),
    ],
)
def test_bad_rows_change_nothing(straight, rows, error, message):
    tracker = ts.Tracker(straight, 4)
    tracker.update(POINTS)
    with pytest.raises(error, match=message):
        tracker.reset(rows)
    assert (tracker.update(POINTS).transition == ts.Transition.FOLLOWED).all()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("cars", [3072, 3073, 40_003])
def test_an_update_in_runs_gives_every_row_what_a_race_does(ring, cars, threads):
    tracker = ts.Tracker(ring, cars, engine=ts.Engine(threads))
    race, random = ts.Race(tracker, ts.RaceRules(standings=False)), np.random.default_rng(1)
    s, v = random.uniform(0, 600, cars), random.uniform(-1.1, 1.1, cars)
    for _ in range(4):
        s += np.where(random.random(cars) < 0.05, 300, 1)
        fix = tracker.update(ring.place(s, v))
        race.update(ring.place(s, v))
        np.testing.assert_equal(dataclasses.asdict(fix), dataclasses.asdict(race.fixes()))
