"""Poses, contacts and heightfields."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts

LEVEL = [0, 0, 0, 1]


def test_a_pose(straight):
    pose = ts.Pose.from_axis_angle(np.array([10.0, 0, 0]), (0, 0, 1), np.pi / 2).moving((1, 0, 0), (0, 0, 2))
    assert_allclose(pose.rotation, ts.Pose.from_x_and_z((0, 0, 0), (0, 1, 0), (0, 0, 1)).rotation, atol=1e-12)
    pairs = [
        (pose.points_to_world([[3, 0, 0]]), [10, 3, 0]),
        (pose.points_to_local([[10, 3, 0]]), [3, 0, 0]),
        (pose.directions_to_world([[3, 0, 0]]), [0, 3, 0]),
        (pose.directions_to_local([[0, 3, 0]]), [3, 0, 0]),
        (pose.velocities_to_world([[3, 0, 0]], [[0, 0, 0]]), [-5, 0, 0]),
        (pose.velocities_to_local([[10, 3, 0]], [[-5, 0, 0]]), [0, 0, 0]),
    ]
    for found, expected in pairs:
        assert_allclose(found, [expected], atol=1e-12)
    fix = ts.Tracker(straight, 1).update([[12, 300, 0]], pose=pose)
    assert_allclose([fix.s[0], fix.offset[0]], [300, 2], atol=1e-4)


@pytest.mark.parametrize("wrap", [lambda tracker: tracker, ts.Race])
def test_contacts(straight, wrap):
    cars, centres = wrap(ts.Tracker(straight, 3)), [[100, 0, 0], [200, 3.25, 0], [103.5, 0.2, 0]]
    cars.update(centres)
    boxes, contacts = ts.Boxes(centres, LEVEL, [2, 1, 1]), ts.Contacts()
    pairs, edges = contacts.between_cars(cars, boxes), contacts.with_edges(cars, boxes)
    assert pairs.rows.tolist() == [[0, 2]] and (edges.row.tolist(), edges.is_left.tolist()) == ([1], [True])
    assert_allclose([*pairs.normal[0], *pairs.depth], [1, 0, 0, 0.5], atol=1e-4)
    assert_allclose([*edges.normal[0], *edges.depth], [0, -1, 0, 0.25], atol=1e-4)
    assert contacts.between_cars(cars, ts.Boxes(centres, LEVEL, [0.1] * 3)).rows.shape == (0, 2)


def test_a_sphere():
    sphere, pose = ts.Heightfield(lambda directions: np.full(len(directions), 100), 16), ts.Pose((0, 0, -100))
    ground = sphere.under_points([[0, 0, 3], [0, 98, -100]], pose=pose)
    assert_allclose(ground.altitude, [3, -2], atol=1e-3)
    assert_allclose(ground.normal, [[0, 0, 1], [0, 1, 0]], atol=1e-3)
    assert ground.hit.tolist() == [False, True]
    assert sphere.under_points([[0, 0, 103]] * 2, radii=[2, 4]).hit.tolist() == [False, True]
    assert sphere.under_boxes(ts.Boxes([[0, 0, 3]], LEVEL, [0, 0, 1]), pose=pose).altitude[
        0
    ] == pytest.approx(2, abs=1e-3)


def test_sources_of_heightfields():
    egg = ts.Heightfield(lambda directions: 100 + 10 * directions[:, 2], 64)
    assert_allclose(
        egg.to_latitude_longitude(2, 3), 100 + 10 * np.sqrt(0.5) * np.array([[1] * 3, [-1] * 3]), atol=0.01
    )
    corners = np.vstack([np.eye(3), -np.eye(3)])
    octahedron = ts.Heightfield.from_mesh(corners, list(itertools.product((0, 3), (1, 4), (2, 5))), 32)
    assert_allclose(octahedron.radius([[1, 0, 0], [1, 1, 1]]), [1, 1 / np.sqrt(3)], atol=1e-6)
    cloud = np.random.default_rng(0).normal(size=(200, 3))
    ball = ts.Heightfield.from_points(7 * cloud / np.linalg.norm(cloud, axis=1, keepdims=True), 8)
    assert_allclose(ball.radius(corners), 7)
    radii = ts.Heightfield.asteroid(50, 0.1, 16, seed=3).radius(cloud)
    assert 45 <= radii.min() < radii.max() <= 55
    with pytest.raises(ZeroDivisionError):
        ts.Heightfield(lambda directions: 1 / 0, 4)
