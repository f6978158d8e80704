"""Racing lines, on roads whose best line is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts


def test_speeds_on_a_ring(ring):
    planner = ts.LinePlanner(ring, ts.Vehicle(grip=9), margin=2)
    assert planner.centreline().lap_time == pytest.approx(200 * np.pi / 30, rel=1e-3)
    widest = planner.plan("curvature")
    assert_allclose(widest.points().offset, 3, atol=0.02)
    assert_allclose(widest.at([5, 300]).speed, np.sqrt(9 * 103), rtol=1e-2)
    assert planner.plan().lap_time <= planner.centreline().lap_time
    inner = planner.profile(ring.place(np.arange(720) * ring.length / 720, -1)[:, :2])
    assert inner.length == pytest.approx(190 * np.pi, rel=1e-3)


def test_a_standing_start_and_the_default_vehicle(straight):
    line = ts.LinePlanner(straight, ts.Vehicle()).centreline()
    assert line.standing_time == pytest.approx(14 + 510 / 70, rel=1e-3)
    assert line.flying_time == pytest.approx(1000 / 70)
    assert line.lap_time == ts.LinePlanner(straight).centreline().lap_time


def test_braking_and_trouble():
    line = ts.LinePlanner(ts.Track.generate("coaster"), ts.Vehicle(top_speed=8)).centreline()
    assert "too_slow_for_loop" in {spot.trouble for spot in line.trouble_spots}
    zones = ts.LinePlanner(ts.Track.generate("endurance", length=5000)).centreline().braking_zones
    assert zones and all(zone.from_speed > zone.to_speed for zone in zones)


def test_a_hinge_chain_comes_to_rest_on_the_hinge_line():
    planner = ts.LinePlanner(ts.Track.generate("figure8", length=600))
    chain = planner.hinge_chain()
    while chain.step():
        pass
    assert_allclose(chain.positions(), planner.plan("hinge").points().position, atol=1e-9)


def test_vehicle_files(ring, tmp_path):
    (tmp_path / "empty.json").write_text("{}")
    (tmp_path / "ggv.csv").write_text("v_mps,ax_max_mps2,ay_max_mps2\n0,9,4\n90,9,4\n")
    assert ts.load_vehicle(tmp_path / "empty.json") == ts.Vehicle()
    vehicle = ts.Vehicle(grip_by_speed=ts.load_speed_table(tmp_path / "ggv.csv", 3))
    assert_allclose(ts.LinePlanner(ring, vehicle).centreline().points().speed, 20, rtol=1e-3)
    with pytest.raises(ValueError, match="margin"):
        ts.LinePlanner(ring, margin=6).plan()
