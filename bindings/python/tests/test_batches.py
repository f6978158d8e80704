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
