"""Frenet states, and lines by time."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts


def test_any_leading_shape_goes_there_and_back(ring):
    random, frenet = np.random.default_rng(0), ts.Frenet(ring)
    s, d = random.uniform([0, 5, -3], [600, 30, 3], (4, 1, 6, 3)), random.uniform(-3, 3, (5, 1, 3))
    path = frenet.to_world(ts.FrenetStates(s, d))
    assert path.position.shape == (4, 5, 6, 3) and path.speed.shape == (4, 5, 6)
    back = frenet.from_world(path)
    assert_allclose(back.s, np.broadcast_to(s, back.s.shape), atol=1e-3)
    assert_allclose(back.d, np.broadcast_to(d, back.d.shape), atol=1e-3)
    assert frenet.to_world(ts.FrenetStates(np.empty((0, 2, 3)), [0, 0, 0])).heading.shape == (0, 2)


def test_one_state_on_an_inner_circle(ring):
    state = ts.Frenet(ring).from_world(ts.PathStates([0, 96], np.pi, 1 / 96, 9.6, 0), near=-400)
    assert_allclose([state.s, state.d], [[-0.75 * ring.length, 10, 0], [4, 0, 0]], atol=1e-2)


def test_wrong_shapes(ring):
    with pytest.raises(ValueError, match=r"s must have the shape \(\.\.\., 3\)"):
        ts.Frenet(ring).to_world(ts.FrenetStates([1, 2], [0, 0, 0]))
    with pytest.raises(ValueError, match=r"s has \(2, 3\), d has \(4, 3\)"):
        ts.Frenet(ring).to_world(ts.FrenetStates(np.ones((2, 3)), np.ones((4, 3))))


def test_a_line_by_time(ring):
    line = ts.LinePlanner(ring).centreline()
    points = line.at_time(line.lap_time * np.array([0.125, 1.5]))
    assert_allclose(points.heading, [0.75 * np.pi, -0.5 * np.pi], atol=1e-3)
    assert_allclose(points.position[1], [-100, 0, 0], atol=1e-2)
