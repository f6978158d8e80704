"""Stable-Baselines3, which only .ci/sb3 installs."""

import gymnasium
import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan, VecMonitor, VecNormalize

import trackspace.gym  # noqa: F401 (it registers the environment)
from trackspace.sb3 import RacingVecEnv


def test_its_checker():
    check_env(
        gymnasium.make("trackspace/Racing-v0", lidar=9, render_mode="rgb_array"), skip_render_check=False
    )


def test_the_first_episodes_are_those_of_its_own_vector(ring):
    options = {"track": ring, "max_episode_steps": 40, "render_mode": "rgb_array"}
    ours, theirs = (
        RacingVecEnv(2, **options),
        DummyVecEnv([lambda: gymnasium.make("trackspace/Racing-v0", **options)] * 2),
    )
    for env in (ours, theirs):
        env.seed(3)
        env.set_options([{"track": 0}, {"track": 0}])
    np.testing.assert_array_equal(ours.reset(), theirs.reset())
    np.testing.assert_array_equal(ours.render(), theirs.render())
    first, truncated = np.ones(2, bool), {}
    while first.any():
        found, expected = (env.step(np.array([[-1, 0], [1, -1]])) for env in (ours, theirs))
        np.testing.assert_array_equal(found[1][first], expected[1][first])
        for agent in np.flatnonzero(first & expected[2]):
            for name in ("terminal_observation", "TimeLimit.truncated"):
                np.testing.assert_array_equal(found[3][agent][name], expected[3][agent][name])
            truncated[agent] = found[3][agent]["TimeLimit.truncated"]
        first &= ~found[2]
    assert truncated == {0: True, 1: False}


def test_ppo_learns(ring):
    env = VecNormalize(
        VecMonitor(VecCheckNan(RacingVecEnv(64, ring, max_episode_steps=200), raise_exception=True))
    )
    model = PPO("MlpPolicy", env, n_steps=32, batch_size=512, learning_rate=1e-3, seed=0)
    before = evaluate_policy(model, env, 64)[0]
    assert evaluate_policy(model.learn(150_000), env, 64)[0] > 2 * before
