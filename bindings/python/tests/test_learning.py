"""The fronts of the learning environment, each through its library's own checker."""

import copy
import pickle
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal
from pettingzoo.test import parallel_api_test, parallel_seed_test

import trackspace as ts
from trackspace.gym import RacingEnv, SingleRacingEnv
from trackspace.pettingzoo import parallel_env

ID = "trackspace/Racing-v0"
F1TENTH = {"vehicle": "f1tenth", "lidar": 1080, "tick": 0.01, "ticks_per_step": 1, "crash": "terminate"}
pytestmark = pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")


@pytest.fixture(scope="module")
def circuits():
    return [ts.Track.generate("circuit", length=150, width=2.2, seed=seed) for seed in range(3)]


@pytest.fixture(scope="module")
def varied(circuits):
    lidar = {"beams": 9, "noise": 0.01}
    return {
        **F1TENTH,
        "track": circuits,
        "lidar": lidar,
        "friction": (0.7, 1.1),
        "mass": (3, 4),
        "ticks_per_step": 5,
    }


def play(env, steps=100):
    return [env.step(np.tile([4, 0.1], (env.num_envs, 1)))[0] for _ in range(steps)]


def test_gymnasiums_checker(varied):
    for options in ({}, {**varied, "opponents": 2, "neighbours": 2, "turning": True}):
        check_env(gymnasium.make(ID, render_mode="rgb_array", **options).unwrapped)


def test_pettingzoos_checker(varied):
    for options in ({}, {**varied, "agents": 4, "opponents": 1, "max_episode_steps": 50}):
        parallel_api_test(parallel_env(**options))
        parallel_seed_test(lambda options=options: parallel_env(**options))


def test_an_agent_that_crashes_leaves_the_others_racing(straight):
    env = parallel_env(straight, agents=2, crash="terminate")
    env.reset(options={"poses": [[100, 0, 1, 20], [85, 0, 0, 10]]})
    while len(env.agents) == 2:
        _, _, terminated, _, info = env.step(dict.fromkeys(env.agents, (0, 0)))
    assert terminated == {"car_0": True, "car_1": False} and info["car_0"]["end"] == "wall"
    rewards = [env.step({"car_1": (0, 0)})[1] for _ in range(45)]
    assert_allclose([reward["car_1"] for reward in rewards], 10 / 15, rtol=1e-3)
    with pytest.raises(ValueError, match="car_1 needs an action"):
        env.step({})


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_is_gymnasiums_own_vector_of_single_ones(varied, mode):
    # Their first episodes, since each kind draws the later ones in its own way.
    options = {**varied, "lidar": 9}
    ours = gymnasium.make_vec(ID, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 4, "sync", {"autoreset_mode": mode}, **options)
    assert_array_equal(ours.reset(seed=[5, 1, 9, 2])[0], theirs.reset(seed=[5, 1, 9, 2])[0])
    first = np.ones(4, bool)
    while first.any():
        found, expected = (env.step(np.tile([4, 0.1], (4, 1))) for env in (ours, theirs))
        for part in range(1, 4):
            assert_array_equal(found[part][first], expected[part][first])
        for agent in np.flatnonzero(first & found[2]):
            last = [step[4]["final_obs"] if mode == "SameStep" else step[0] for step in (found, expected)]
            infos = [step[4].get("final_info", step[4]) for step in (found, expected)]
            assert_array_equal(last[0][agent], last[1][agent])
            assert all(infos[0][name][agent] == infos[1][name][agent] for name in ("end", "progress", "mass"))
        first &= ~found[2]


def test_resets_by_mask_and_to_poses(straight, ring):
    env = RacingEnv(3, [ring, straight], autoreset_mode="Disabled", distances=())
    poses = [[10, 1, 0], [20, -1, 0.5], [30, 2, -0.5]]
    before, info = env.reset(options={"poses": poses, "track": 1})
    assert_allclose(before[:, :3], [[-0.4, 0, 0], [0, 0.5, 0], [-0.6, -0.5, 0]], atol=1e-6)
    after, info = env.reset(options={"reset_mask": np.array([False, True, False]), "track": 0})
    assert_array_equal(after[::2], before[::2])
    simulation, row = env.car(1)
    assert info["track"].tolist() == [1, 0, 1] and simulation.course.track.closed
    assert 95 < np.linalg.norm(simulation.positions[row]) < 105


def test_episodes_draw_from_the_lists_and_ranges(varied, tmp_path):
    varied["track"][0].save(tmp_path / "own.track")
    (tmp_path / "car.json").write_text('{"length": 0.5, "width": 0.3, "top_speed": 8}')
    lists = {"track": [tmp_path / "own.track", "oval"], "vehicle": ["f1tenth", tmp_path / "car.json"]}
    env = RacingEnv(200, **{**varied, **lists}, model="single-track")
    info = env.reset(seed=0)[1]
    assert set(zip(info["track"], info["vehicle"], strict=True)) == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert_allclose(np.percentile(info["friction"], [0, 50, 100]), [0.7, 0.9, 1.1], atol=0.04)
    assert_allclose(env.single_action_space.high, [20, 0.6])


def test_info_has_laps_and_the_end(ring):
    env = gymnasium.make(ID, track=ring, laps=1)
    (observation, _), terminated = env.reset(options={"poses": [100, 0, np.pi / 2, 20]}), False
    while not terminated:
        v, heading_error, speed = observation[:3]
        observation, _, terminated, _, info = env.step(np.array([20 - speed, 0.1 + v - heading_error]))
    assert (info["end"], info["laps"]) == ("finished", 1)
    assert info["lap_time"] == pytest.approx(10 * np.pi, abs=0.2)


def test_makes_own_limit_on_steps_holds(straight):
    env = gymnasium.make(ID, track=straight, max_episode_steps=1200)
    env.reset(seed=0)
    assert [env.step(np.array([-1, 0]))[3] for _ in range(1200)].index(True) == 1199


def test_a_car_that_is_placed_by_hand_earns_only_what_it_drives(straight):
    env = RacingEnv(2, straight)
    env.reset(seed=0)
    simulation = env.simulation
    simulation.restart([0, 1], [900, 5], 0, 30)
    assert_allclose(env.step(np.zeros((2, 2)))[1], 2, rtol=1e-3)
    assert_allclose(simulation.positions[:, 0], [902, 7], atol=1e-2)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_goes_on_alike(varied, duplicate):
    env = RacingEnv(8, **varied, opponents=1)
    env.reset(seed=4)
    play(env)
    assert duplicate(env.simulation).digest() == env.simulation.digest()
    assert_array_equal(play(duplicate(env)), play(env))


def test_a_picture_and_a_replay(straight, tmp_path):
    env = SingleRacingEnv(straight, render_mode="rgb_array", replay=True, opponents=1, lidar=5)
    env.reset(seed=0, options={"poses": [100, 0, 0]})
    picture = env.render()
    # The picture is 108 m wide, and the car is in the middle, a quarter of the way up.
    colours = [tuple(picture[192, 128 + round(right * 256 / 108)]) for right in (-5, -3, 0, 5, 7)]
    assert colours[0] == colours[4] and colours[1] == colours[3] and len(set(colours)) == 3
    for _ in range(30):
        env.step([1, 0])
    env.save_replay(tmp_path / "episode.html")
    page = (tmp_path / "episode.html").read_text()
    assert '"names":["0","1"]' in page and '"scans":[[0,1,' in page


def test_a_step_releases_the_gil(circuits):
    env, refused = RacingEnv(256, circuits[0], **{**F1TENTH, "ticks_per_step": 2000}), False
    env.reset(seed=0)
    stepping = threading.Thread(target=play, args=(env, 3))
    stepping.start()
    while stepping.is_alive() and not refused:
        try:
            env._races.native.tick()
        except RuntimeError:
            refused = True
    stepping.join()
    assert refused


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"agents": 3}, ValueError, "multiple of 3"),
        ({"crash": "explode"}, ValueError, "terminate"),
        ({"lidar": {"rays": 3}}, TypeError, "rays"),
        ({"lidars": 3}, TypeError, "lidars"),
        ({"friction": (1, 0.5)}, ValueError, "friction"),
        ({"track": "missing.csv"}, OSError, "missing.csv"),
        ({"track": []}, ValueError, "number of tracks"),
        ({"vehicle": ["f1tenth", ts.Vehicle()]}, ValueError, "model"),
    ],
)
def test_wrong_arguments(ring, options, error, words):
    with pytest.raises(error, match=words):
        RacingEnv(4, **{"track": ring, **options})


def test_wrong_resets(ring):
    env = RacingEnv(2, ring)
    for wrong, words in [
        ({"seed": [1]}, "one seed or 2"),
        ({"options": {"pose": 1}}, "no option 'pose'"),
        ({"options": {"poses": [[0, 0]] * 2}}, "poses must have the shape"),
        ({"options": {"poses": [np.nan, 0, 0]}}, "position"),
        ({"options": {"track": 1}}, "track"),
    ]:
        with pytest.raises(ValueError, match=words):
            env.reset(**wrong)
