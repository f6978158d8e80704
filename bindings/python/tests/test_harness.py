"""Timing the user's code on our workloads."""

import json

import numpy as np
import pytest

import trackspace as ts


class Counter:
    def __init__(self, ticks):
        self.count = 0

    def tick(self, tick):
        self.count += len(tick.rows)
        tick.positions[:] = 0

    def digest(self):
        return str(self.count)


def test_each_pass_gives_a_new_backend_fresh_copies_of_every_tick():
    ticks, harness, seen = ts.Ticks.lobbies(2), ts.Harness(seconds=0), []
    harness.add("object", ticks, Counter)
    harness.add("function", ticks, lambda _: lambda tick: seen.append(tick.positions[0, 0]))
    first, second = json.loads(harness.run())["scenarios"]
    assert (first["digest"], second["digest"], first["input"]) == (str(24 * 120), None, ticks.digest())
    assert len(first["samples_ns"]) == 10 and seen == 10 * [tick.positions[0, 0] for tick in ticks]


def test_the_cars_of_a_race_are_on_its_track():
    track = ts.Track.generate("oval")
    ticks = ts.Ticks.race(8, track=track)
    assert (ts.Locator(ticks.tracks[0]).locate(ticks[-1].positions).status == ts.Status.ON).all()
    assert np.allclose(np.linalg.norm(ticks[-1].headings, axis=1), 1) and ticks.races.tolist() == [0] * 8


def test_a_log_has_its_own_rows(tmp_path):
    (tmp_path / "log.csv").write_text("time,car,x,y,z\n0,a,0,0,0\n0,b,1,0,0\n0.5,b,2,0,0\n")
    ticks = ts.Ticks.log(ts.Track.generate("oval"), tmp_path / "log.csv")
    assert [tick.rows.tolist() for tick in ticks] == [[0, 1], [1]] and ticks[1].seconds.tolist() == [0.5]


def test_the_backends_own_exception_comes_through():
    harness = ts.Harness()
    with pytest.raises(ValueError, match="no scenario"):
        harness.run()
    harness.add("broken", ts.Ticks.lobbies(1), lambda _: lambda tick: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        harness.run()
