"""s and offset against CommonRoad's curvilinear coordinates. docs/python.md explains the tolerance."""

import numpy as np
import pytest
from commonroad_clcs.pycrccosy import CurvilinearCoordinateSystem

import trackspace as ts

ROUNDING = 1e-4


def compare(xy, width):
    """The differences in s and in offset, and whether both keep their bounds, at random points."""
    track, random = ts.Track(ts.Centreline(xy, width), closed=False, strict=True), np.random.default_rng(0)
    points = track.place(random.uniform(30, track.length - 30, 2000), random.uniform(-1, 1, 2000))[:, :2]
    fix = ts.Locator(track).locate(points)
    system = CurvilinearCoordinateSystem(list(xy), 20.0, 0.1, 0.0)
    s, left = np.array([system.convert_to_curvilinear_coords(x, y, False) for x, y in points]).T

    chords = np.diff(xy, axis=0)
    lengths, widths = np.hypot(*chords.T), np.broadcast_to(width, len(xy))
    turns = np.abs(np.diff(np.unwrap(np.arctan2(chords[:, 1], chords[:, 0]))))
    uneven = np.abs(np.diff(lengths)) / (lengths[1:] + lengths[:-1])
    segment = np.searchsorted(np.cumsum(lengths), fix.s)
    turn, uneven = (np.maximum(each[segment - 1], each[segment]) for each in (turns, uneven))
    flare = np.abs(np.diff(widths))[segment] / np.minimum(widths[1:], widths[:-1])[segment]
    angle = turn * (uneven / 2 + flare / 4 + turn**2 / 8)
    # Inside a bend the gates converge, so a metre there spans more than a metre of s.
    reach = np.abs(fix.offset) / (1 - np.abs(fix.offset) * turn / lengths[segment])
    along, across, bound = np.abs(s - fix.s), np.abs(left + fix.offset), np.abs(reach) * angle
    return along, across, (along <= bound + ROUNDING) & (across <= bound * turn + ROUNDING)


def wave(x):
    return np.column_stack([x, 30 * np.sin(x / 40)])


def test_an_even_road_agrees_to_a_tenth_of_a_millimetre():
    xy = np.asarray(ts.Track(ts.Centreline(wave(np.arange(0, 600, 0.1)), 1)).resampled(2).gates().centre)
    along, across, _ = compare(np.ascontiguousarray(xy[:, :2]), 10)
    assert along.max() < ROUNDING and across.max() < ROUNDING


def test_an_uneven_road_agrees_within_the_bound():
    x = np.cumsum(np.random.default_rng(1).uniform(2, 6, 150))
    assert compare(wave(x), 10 + 3 * np.sin(x / 15))[2].all()


@pytest.mark.parametrize("name", ["Monza", "Spa", "Silverstone"])
def test_a_real_circuit_agrees_within_the_bound(data, name):
    table = np.loadtxt(data / "tum" / "tracks" / f"{name}.csv", delimiter=",")
    along, across, within = compare(np.ascontiguousarray(table[:, :2]), 2 * table[:, 2:].min(axis=1))
    assert within.all() and along.max() < 0.04 and across.max() < 0.01 and np.median(along) < 1e-5
