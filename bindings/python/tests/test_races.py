"""Races, logs and scores, for cars at steady speeds."""

import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackspace as ts

TIMES = 0.3 * np.arange(90)


def sprint(time):
    """Car 0 starts 20 m ahead at 40 m/s on the left; car 1 drives 50 m/s on the right."""
    return [[20 + 40 * time, 2, 0], [50 * time, -2, 0]]


def drive(race, times):
    return [event for time in times for event in race.update(sprint(time), 0.3 if time else 0)]


def test_events_standings_and_scores(straight):
    rules = ts.RaceRules(
        sectors=[400], checkpoints=[ts.Checkpoint(600, 0, 1)], scoring=ts.FairRule(none_from=5)
    )
    race = ts.Race(ts.Tracker(straight, 2), rules)
    events = {(event.kind, event.key): event for event in reversed(drive(race, TIMES))}
    assert events["overtake", 1].time == pytest.approx(2, abs=1e-4)
    assert events["overtake", 1].detail == {"row": 0, "key": 0}
    assert events["sector", 1].detail["seconds"] == pytest.approx(8, abs=1e-4)
    assert events["gate_missed", 0].detail == {"gate": 1}
    winner, second = race.standings()
    assert (winner.key, winner.position, winner.to_leader, winner.timing.state) == (1, 1, None, "finished")
    assert second.to_next.seconds == race.gap(0, 1).seconds == pytest.approx(4.5, abs=1e-4)
    assert race.laps(1) == [ts.Lap(1, pytest.approx(20, abs=1e-4), clean=True, partial=False)]
    assert race.places.tolist() == [2, 1] and race.race_order().tolist() == [1, 0]
    assert race.score(1).precision == pytest.approx(75, abs=1e-3)


def test_results_have_every_field_of_their_dataclass(straight):
    race = ts.Race(ts.Tracker(straight, 2), ts.RaceRules(scoring=ts.FairRule()))
    event = drive(race, TIMES)[0]
    second = race.standings()[1]
    for result in (event, second, second.timing, second.to_next, race.laps(1)[0], race.score(1)):
        assert set(vars(result)) == {field.name for field in dataclasses.fields(result)}
        assert dataclasses.replace(result) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        event.time = 0


def test_traffic(straight):
    race = ts.Race(ts.Tracker(straight, 2), ts.RaceRules(traffic=True))
    drive(race, TIMES[:2])
    traffic = race.traffic()
    assert traffic.ahead.row.tolist() == [-1, 0] and traffic.side.tolist() == [0, 1]
    assert_allclose(traffic.ahead.distance, [np.nan, 17], atol=1e-3)
    assert_allclose(traffic.behind.closing_speed, [10, np.nan], atol=1e-3)
    assert_allclose(traffic.free_right, [np.nan, 7], atol=1e-3)
    assert race.road_order().tolist() == [1, 0]
    with pytest.raises(ValueError, match="traffic=True"):
        ts.Race(ts.Tracker(straight, 2)).traffic()


def test_joining_limits_and_stewarding(straight):
    race = ts.Race(ts.Tracker(straight), ts.RaceRules(limits="any-part", events=["off_track"]))
    narrow, wide = race.join(7), race.join(8, size=(5, 4))
    race.update([[100, 0], [50, 0]])
    assert [event.key for event in race.update_rows_at([0, 1], [[101, 2.5], [51, 2.5]], 0.1)] == [8]
    assert_allclose(race.distances, [101, 51], atol=1e-4)
    place = race.respawn(narrow)
    assert_allclose([place.position, place.forward], [[95, 0, 0], [1, 0, 0]], atol=1e-4)
    race.reset([False, True])
    race.retire(narrow)
    race.disqualify(wide)
    assert [race.timing(row).state for row in (narrow, wide)] == ["retired", "disqualified"]
    race.leave(wide)
    assert race.row_of(8) is None and race.tracker().active.tolist() == [True, False]
    with pytest.raises(ValueError, match="no car in row 1"):
        race.laps(wide)


def test_snapshots(straight, ring):
    race = ts.Race(ts.Tracker(straight, 2))
    snapshot = race.snapshot()
    drive(race, TIMES[:5])
    assert race.snapshot(out=snapshot) is snapshot
    saved, result = race.to_bytes(), (drive(race, TIMES[5:]), race.digest())
    for go_back in (lambda: race.restore(snapshot), lambda: race.restore_bytes(saved)):
        go_back()
        assert (drive(race, TIMES[5:]), race.digest()) == result
    with pytest.raises(ValueError, match="another track"):
        ts.Race(ts.Tracker(ring)).restore_bytes(saved)


def test_the_default_rules_are_those_of_the_engine(straight):
    races = [ts.Race(ts.Tracker(straight, 2), rules) for rules in (None, ts.RaceRules())]
    assert drive(races[0], TIMES) == drive(races[1], TIMES)
    assert races[0].to_bytes() == races[1].to_bytes()


def test_a_scorer_alone(straight):
    tracker = ts.Tracker(straight, 2)
    scorers = [ts.Scorer(straight.resampled(5), rule) for rule in (None, ts.FairRule(), ts.ClassicRule())]
    for time in TIMES[:40]:
        tracker.update(sprint(time), 0.3)
        for scorer in scorers:
            scorer.update(tracker, time)
    default, fair, classic = (scorer.score(0) for scorer in scorers)
    assert default == fair and fair.precision == pytest.approx(100 * 28 / 29, abs=1e-3)
    assert 1000 <= classic.mean_square < 1400 and classic.band in ("perfect", "good")
    scorers[0].clear(0)
    assert scorers[0].score(0).points == 0


def test_a_log(straight, tmp_path):
    rows = [
        f"{t},{name},{x},{y}" for t in TIMES for name, (x, y, _) in zip(("ann", "bo"), sprint(t), strict=True)
    ]
    (tmp_path / "log.csv").write_text("\n".join(["time,car,x,y", *rows]))
    log = ts.read_log(tmp_path / "log.csv", straight)
    assert log.names == ["ann", "bo"] and log.position.shape == (180, 2)
    fix = ts.resolve_log(straight, log)
    assert_allclose(fix.s, log.position[:, 0], atol=1e-4)
    assert_allclose(fix.step[2:6], [12, 15, 12, 15], atol=1e-4)
    assert (ts.resolve_log(straight, ts.Log(log.position)).transition == ts.Transition.PLACED).all()

    result = ts.time_log(straight, log)
    finishes = [(line.key, line.timing.finish_time) for line in result.standings]
    assert finishes == [(1, pytest.approx(20, abs=1e-4)), (0, pytest.approx(24.5, abs=1e-4))]
    assert result.events[0].kind == "overtake" and len(result.race.laps(1)) == 1
    for use in (ts.time_log, ts.resolve_log):
        with pytest.raises(ValueError, match="row 2 of the log"):
            use(straight, dataclasses.replace(log, time=-log.time))
    with pytest.raises(ValueError, match="numbered from 0"):
        ts.time_log(straight, dataclasses.replace(log, car=log.car + 10**12))


def test_a_mask_may_include_vacant_rows(straight):
    race = ts.Race(ts.Tracker(straight, 2))
    race.leave(0)
    race.update([[0, 0], [10, 50]])
    race.reset(race.fixes().status != ts.Status.ON)
    race.update([[0, 0], [500, 0]])
    assert race.active.tolist() == [False, True] and race.fixes().transition[1] == ts.Transition.PLACED
    with pytest.raises(ValueError, match="no car in row 0"):
        race.reset([0])


def test_rules_do_not_follow_the_callers_lists():
    sectors = [100.0]
    rules = ts.RaceRules(sectors=sectors)
    sectors.append(200.0)
    assert rules.sectors == (100.0,)
    with pytest.raises(TypeError, match="events must be a sequence"):
        ts.RaceRules(events="lap")


def test_standings_that_are_not_kept_are_an_error(straight):
    with pytest.raises(ValueError, match="standings=True"):
        ts.Race(ts.Tracker(straight, 2), ts.RaceRules(standings=False)).standings()


def test_a_log_ranks_only_its_own_cars(straight):
    log = ts.Log([[0, 0], [5, 0], [10, 0], [25, 0]], time=[0, 0, 1, 1], car=[44, 7, 44, 7])
    assert [(line.position, line.key) for line in ts.time_log(straight, log).standings] == [(1, 7), (2, 44)]
