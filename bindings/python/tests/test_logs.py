"""Recordings with the faults of real loggers."""

import datetime
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts

RADIUS = 1000 / (2 * np.pi)
TIMES = np.arange(0, 160, 0.5)


def on_ring(s):
    return RADIUS * np.column_stack([np.cos(s / RADIUS), np.sin(s / RADIUS)])


POINTS = on_ring(20 * TIMES - 40)


@pytest.fixture
def circuit():
    return ts.Track(ts.Centreline(on_ring(np.arange(1000.0)), width=10), closed=True)


def saved(path, header, *columns):
    np.savetxt(path, np.column_stack(columns), delimiter=",", header=header, comments="")
    return path


def lap_times(track, log):
    return [lap.seconds for lap in ts.time_log(track, log).race.laps(0)]


def test_columns_scale_and_rate(circuit, tmp_path):
    ticks = saved(tmp_path / "ticks.csv", "tick,a,b", 1000 * TIMES, 10 * POINTS)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for options in [
            {"columns": {"time": "tick:ms", "x": "a:dm", "y": "3:dm"}},
            {"columns": {"x": "a", "y": 3}, "scale": 0.1, "rate": 2},
        ]:
            assert_allclose(lap_times(circuit, ts.read_log(ticks, circuit, **options)), [50] * 3, atol=1e-3)
    with pytest.raises(ValueError, match="furlong"):
        ts.read_log(ticks, circuit, columns={"x": "a:furlong"})


def test_repairs_are_told_or_refused(circuit, tmp_path):
    frozen = POINTS.copy()
    frozen[130:150] = frozen[130]
    path = saved(tmp_path / "log.csv", "time,x,y", TIMES, frozen)
    with pytest.warns(UserWarning, match="19 rows from line 133"):
        assert_allclose(lap_times(circuit, ts.read_log(path, circuit)), [50] * 3, atol=1e-3)
    with pytest.raises(ValueError, match="line 133"):
        ts.read_log(path, circuit, strict=True)
    assert_allclose(ts.read_log(path, circuit, raw=True).position, frozen)


def test_a_log_that_does_not_fit_says_so(circuit):
    log = ts.Log(10 * POINTS, time=TIMES)
    with pytest.warns(UserWarning, match="another scale"):
        ts.resolve_log(circuit, log)
    with pytest.warns(UserWarning, match="against the track's direction|no car completes"):
        result = ts.time_log(circuit, ts.Log(POINTS[::-1], time=TIMES))
    assert [warning.kind for warning in result.warnings] == ["backwards", "no_lap"]


def test_a_circuit_from_laps(tmp_path):
    path = saved(tmp_path / "outing.csv", "clock,a,b", TIMES, POINTS)
    columns = {"time": "clock", "x": "a", "y": "b"}
    with pytest.warns(UserWarning, match="mean of 3 laps"):
        track = ts.Track.load(path, from_laps=True, columns=columns)
    assert track.length == pytest.approx(1000, abs=1)
    assert_allclose(lap_times(track, ts.read_log(path, track, columns=columns)), [50] * 3, atol=1e-2)


def test_time_types_keep_their_units(circuit):
    durations = (1e9 * TIMES).astype("timedelta64[ns]")
    for time in (durations, np.datetime64("2026-01-01") + durations):
        assert_allclose(lap_times(circuit, ts.Log(POINTS, time=time)), [50] * 3, atol=1e-3)
    for step in (
        np.timedelta64(500_000_000, "ns"),
        np.timedelta64(500, "ms"),
        datetime.timedelta(seconds=0.5),
    ):
        race = ts.Race(ts.Tracker(circuit, cars=1))
        race.update(POINTS[:1], step)
        assert race.time == 0.5


def test_a_flat_centre_beside_flat_edges():
    gates = ts.Gates([[0, 5], [90, 5]], [[0, -5], [90, -5]], centre=[[0, 2], [90, 2]])
    assert_allclose(ts.Track(gates, closed=False).place([10]), [[10, 2, 0]])
