"""Building, editing, reading and writing tracks."""

import xml.etree.ElementTree as xml

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts


def test_a_ring_has_its_closed_form(ring):
    assert ring.closed and ring.segments == 720 and ring.warnings == [] and ring.origin is None
    assert ring.length == pytest.approx(720 * 200 * np.sin(np.pi / 720))
    assert_allclose(ring.place([0, ring.length / 4], [1, -1], 2), [[105, 0, 2], [0, 95, 2]], atol=1e-9)
    road = ring.sections(0)
    assert_allclose(
        [road.forward[0], road.right[0], road.left_edge[0]], [[0, 1, 0], [1, 0, 0], [95, 0, 0]], atol=1e-9
    )
    assert road.curvature[0] == pytest.approx(0.01, rel=1e-4)
    assert ring.ranges().radius == pytest.approx((100, 100), rel=1e-4)
    assert ts.Track(ring.gates()).length == pytest.approx(ring.length)


def test_widths_banking_axes_and_splines():
    banked = ts.Track(ts.Centreline([[0, 0, 0], [100, 0, 0]], [10, 20], banking=np.pi / 6))
    assert_allclose(banked.place(100, -1), [[100, 10 * np.cos(np.pi / 6), 5]], atol=1e-9)
    wall = ts.Track(ts.Centreline([[0, 0, 0], [100, 0, 0]], 10, up=[0, 1, 0]))
    assert_allclose(wall.place(50, height=2), [[50, 2, 0]], atol=1e-9)
    unity = ts.Track(ts.Gates([[-5, 0], [-5, 40]], [[5, 0], [5, 40]]), axes="y-up-left")
    assert_allclose(unity.place(10, 1, 2), [[5, 2, 10]], atol=1e-9)
    angles = np.arange(12) * np.pi / 6
    swept = ts.Track(ts.Centreline(100 * np.column_stack([np.cos(angles), np.sin(angles)]), 8), spline=0.01)
    assert swept.length == pytest.approx(200 * np.pi, rel=1e-3)


def test_edits(ring, straight):
    assert_allclose(ring.reversed().sections(0).forward, [[0, -1, 0]], atol=1e-9)
    assert_allclose(ring.with_start_at(ring.length / 2).place(0), [[-100, 0, 0]], atol=1e-6)
    assert straight.resampled(10).segments == 100
    noisy = ts.Track(ts.Centreline([[x, 0.1 * (-1) ** x] for x in range(200)], 2))
    assert abs(noisy.smoothed(10).place(100)[0, 1]) < 0.02

    lane = ts.Centreline([[200, 0], [300, 30], [400, 30], [500, 0]], 6)
    track = straight.with_branch(lane, fork=(0, 200), join=(0, 500)).with_gap(700, 720)
    assert track.routes[0].gaps == [pytest.approx((700, 720))]
    assert track.routes[1].fork == (0, pytest.approx(200))
    assert_allclose(track.place(350, route=1), [[350, 30, 0]], atol=1e-6)
    assert track.sections([690, 710]).gap.tolist() == [False, True]


def test_repairs_are_reported_or_refused():
    road = ts.Centreline([[0, 0], [10, 0], [10, 0], [20, 0]], 5)
    (warning,) = ts.Track(road).warnings
    assert warning.repaired and warning.from_s == pytest.approx(10) and "dropped" in warning.message
    with pytest.raises(ValueError, match="repeat"):
        ts.Track(road, strict=True)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: ts.Track(np.zeros((3, 2))), TypeError, "expected Centreline or Gates, but got ndarray"),
        (lambda: ts.Track(ts.Centreline([[0, 0], [9, 0]])), ValueError, "needs either width"),
        (
            lambda: ts.Track(ts.Centreline([[0, 0], [9, 0]], [1, 2, 3])),
            ValueError,
            r"width must have the shape \(2,\)",
        ),
        (lambda: ts.Track(ts.Centreline([[0, 0], [np.nan, 0]], 1)), ValueError, "finite"),
        (lambda: ts.Track(ts.Gates([[0, 1], [9, 1]], [[0, 0]])), ValueError, "2 left points, but 1"),
        (lambda: ts.Track.generate("square"), ValueError, "figure8"),
        (lambda: ts.Track.generate("oval").place(0, route=1), ValueError, "no route 1"),
        (lambda: ts.Track.generate("oval").to_earth([0, 0, 0]), ValueError, "no place on Earth"),
        (lambda: ts.Track.load("missing.csv"), FileNotFoundError, "missing.csv"),
        (lambda: ts.Track.from_bytes(b"x,y,width\n0,0,9\n1,a,9\n"), ValueError, "line 3"),
        (lambda: ts.Track.from_bytes(b"", widht=3), TypeError, "widht"),
    ],
)
def test_mistakes(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["ring.csv", "ring.obj", "ring.track"])
def test_files_round_trip(ring, tmp_path, name):
    ring.save(tmp_path / name)
    assert ts.Track.load(tmp_path / name).length == pytest.approx(ring.length)


def test_file_options_and_losses(straight, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n0,4\n50,4\n100,4\n")
    (tmp_path / "b.csv").write_text("x,y\n0,-4\n100,-4\n")
    assert ts.Track.load(tmp_path / "a.csv", tmp_path / "b.csv").ranges().width == pytest.approx((8, 8))
    line = ts.Track.load(str(tmp_path / "a.csv"), width=3, scale=2, closed=False)
    assert (line.length, line.ranges().width[0]) == pytest.approx((200, 3))
    with pytest.warns(UserWarning, match="does not keep its gaps"):
        straight.with_gap(10, 20).save(tmp_path / "gap.csv")
    with pytest.raises(OSError, match="nowhere"):
        straight.save(tmp_path / "nowhere" / "a.csv")


def test_a_place_on_earth():
    track = ts.Track(ts.Centreline([[0, 0], [1000, 0]], 10), origin=(0, 9))
    east = [[0, 9 + np.degrees(1000 / 6_378_137), 5]]
    assert_allclose(track.to_earth([1000, 0, 5]), east, atol=1e-8)
    assert_allclose(track.from_earth(east), [[1000, 0, 5]], atol=1e-3)


def test_a_crossing_is_found_and_drawn():
    track = ts.Track.generate("figure8", length=800)
    (crossing,) = track.overlaps()
    assert crossing.clearance == pytest.approx(0, abs=1e-6)
    first, second = (track.place((each.from_s + each.to_s) / 2) for each in (crossing.upper, crossing.lower))
    assert np.linalg.norm(first - second) < 6 < abs(crossing.upper.from_s - crossing.lower.from_s) / 10
    log = ts.Log(track.place(np.arange(99.0)), time=np.arange(99), names=["Ann"])
    svg = ts.plot(track, title="Eight", line=ts.LinePlanner(track).centreline(), log=log)
    text = " ".join(xml.fromstring(svg).itertext())
    assert "Eight" in text and "Ann" in text


def test_monza(data):
    path = data / "tum" / "tracks" / "Monza.csv"
    xy = np.loadtxt(path, delimiter=",")[:, :2]
    track = ts.Track.load(path)
    fix = ts.Tracker(track, cars=len(xy)).update(xy)
    chords = np.linalg.norm(np.diff(xy, axis=0), axis=1)
    assert_allclose(fix.s[1:], np.cumsum(chords), atol=1e-4)
    assert_allclose(fix.offset, 0, atol=1e-4)


def test_a_map_with_its_start_and_a_scene_with_its_object(tmp_path):
    y, x = np.mgrid[5:-5:200j, -5:5:200j]
    is_road = np.abs(np.hypot(x, y) - 3) < 1
    (tmp_path / "map.pgm").write_bytes(b"P5 200 200 255\n" + (254 * is_road).astype("u1").tobytes())
    (tmp_path / "map.yaml").write_text("image: map.pgm\nresolution: 0.05\norigin: [-5, -5, 0]\n")
    with pytest.raises(ValueError, match="not in free space"):
        ts.Track.load(tmp_path / "map.yaml")
    for reverse, forward in [(False, 1), (True, -1)]:
        track = ts.Track.load(tmp_path / "map.yaml", map_start=(0, 3), reverse=reverse)
        assert track.closed and track.length == pytest.approx(6 * np.pi, rel=0.01)
        assert_allclose(track.sections(0).forward, [[forward, 0, 0]], atol=0.1)

    quad = "o {}\nv 0 0 {z}\nv 0 0 {w}\nv {x} 0 {w}\nv {x} 0 {z}\nf -4 -3 -2 -1\n"
    scene = (quad.format("Long", x=300, z=0, w=10) + quad.format("Short", x=80, z=50, w=60)).encode()
    with pytest.warns(UserWarning, match='"Long", "Short"'):
        assert ts.Track.from_bytes(scene).length == 300
    assert ts.Track.from_bytes(scene, object="short").length == 80
