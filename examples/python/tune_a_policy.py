"""Tunes a three-number driving policy in the Gymnasium environment, by the cross-entropy method."""

import gymnasium
import numpy as np

import trackspace.gym  # noqa: F401 (it registers the environment)

CANDIDATES, STEPS = 256, 250


def main() -> None:
    env = gymnasium.make_vec("trackspace/Racing-v0", CANDIDATES, distances=[15, 40])
    random, mean, spread = np.random.default_rng(0), np.array([0.0, 20.0, 0.0]), np.array([1.0, 10.0, 30.0])
    for generation in range(8):
        candidates = random.normal(mean, spread, (CANDIDATES, 3))
        (steering, top_speed, caution), metres = candidates.T, np.zeros(CANDIDATES)
        (observation, _), on_road = env.reset(seed=generation), np.ones(CANDIDATES, bool)
        for _ in range(STEPS):
            middles = observation[:, 7:].reshape(CANDIDATES, 2, 2, 2).mean(axis=2)
            near, far = np.arctan2(middles[..., 1], middles[..., 0]).T
            throttle = top_speed - caution * np.abs(far) - observation[:, 2]
            observation, reward, terminated, _, _ = env.step(np.column_stack([throttle, steering * near]))
            metres += reward * on_road
            on_road &= ~terminated
        best = candidates[np.argsort(metres)[-CANDIDATES // 8 :]]
        mean, spread = best.mean(axis=0), best.std(axis=0)
        print(f"round {generation}: {metres.mean():5.0f} m on average, {on_road.mean():4.0%} stay on")


if __name__ == "__main__":
    main()
