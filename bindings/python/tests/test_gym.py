"""The vector environment, through Gymnasium's own tools."""

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers
from numpy.testing import assert_allclose, assert_array_equal

import trackspace as ts
from trackspace.gym import RacingEnv


def play(env, seed, steps=150):
    env.action_space.seed(0)
    return [env.reset(seed=seed)[0], *(env.step(env.action_space.sample())[0] for _ in range(steps))]


@pytest.mark.parametrize("opponents", [0, 3])
def test_spaces_and_seeding(ring, opponents):
    env = gymnasium.make_vec("trackspace/Racing-v0", 5, track=ring, opponents=opponents)
    first = play(env, 1)
    assert all(observation in env.observation_space for observation in first)
    assert_allclose(first[0][:, 4], 18 if opponents else 200, atol=0.1)
    assert not np.array_equal(play(env, 2), first)
    assert_array_equal(play(env, 1), first)
    assert_array_equal(play(RacingEnv(5, ring, opponents=opponents, engine=ts.Engine(1, "scalar")), 1), first)


def test_observations_and_rewards_on_a_straight(straight):
    env = RacingEnv(4, straight, distances=[10], ticks_per_step=6)
    observation, _ = env.reset(seed=0)
    y, speed = env.simulation.positions[:, 1], env.simulation.velocities[:, 0]
    expected = [(-1 - y) / 5, 0, speed, 0, 200, 0, 0, 10, 4 - y, 10, -6 - y]
    assert_allclose(observation, np.column_stack(np.broadcast_arrays(*expected)), atol=1e-3)
    assert_allclose(env.step(np.zeros((4, 2)))[1], speed / 10, rtol=1e-3)


def test_the_car_ahead(straight):
    env = RacingEnv(4, straight, opponents=2)
    env.reset(seed=0)
    for _ in range(5):
        observation = env.step(np.tile([-1, 0], (4, 1)))[0]
    apart, faster = (
        each[1::3] - each[2::3] for each in (env.simulation.positions, env.simulation.velocities)
    )
    assert_allclose(observation[:, 4:6], apart[:, :2] * [1, -1], atol=1e-3)
    assert_allclose(observation[:, 6], -faster[:, 0], atol=0.2)


def test_autoreset(straight):
    env = wrappers.RecordEpisodeStatistics(RacingEnv(3, straight, max_episode_steps=400))
    env.reset(seed=3)
    start, episodes, ended = env.unwrapped.simulation.positions[:, 0], {}, np.zeros(3, bool)
    for _ in range(401):
        # The first swerves off the road, the second reaches the end, and the third stops.
        observation, reward, terminated, truncated, info = env.step(np.array([[1, 1], [1, 0], [-1, 0]]))
        assert not (reward[ended].any() or terminated[ended].any() or truncated[ended].any())
        assert (np.abs(observation[ended, 0]) < 1).all()
        ended = terminated | truncated
        for row in np.flatnonzero(ended):
            episodes.setdefault(
                row,
                (terminated[row], observation[row, 0], info["episode"]["r"][row], info["episode"]["l"][row]),
            )
    assert episodes[0][0] and episodes[0][1] < -1
    assert episodes[1][0] and episodes[1][2] == pytest.approx(1000 - start[1], abs=5)
    assert not episodes[2][0] and episodes[2][3] == 400


def test_mistakes(ring):
    env = RacingEnv(2, ring)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros((2, 2)))
    env.reset()
    with pytest.raises(ValueError, match=r"shape \(2, 2\), but have \(2,\)"):
        env.step(np.zeros(2))
    with pytest.raises(ValueError, match="must be finite"):
        env.step(np.full((2, 2), np.nan))
