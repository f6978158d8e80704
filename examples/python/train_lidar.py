"""Trains a 1:10 car to race by its lidar on generated circuits, and then tries it on others.

    python train_lidar.py [TRACK...] [--save policy.npy] [--replay lap.html]

It needs only NumPy and Gymnasium. The method is an evolution strategy: each generation races many
slightly different copies of a small network, and moves towards those that got further.
"""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trackspace
from trackspace.gym import RacingEnv, SingleRacingEnv

Numbers = NDArray[np.float32]
BEAMS, HIDDEN, TOP_SPEED, MOST_STEERING = 21, 16, 7.0, 0.4
INPUTS = BEAMS + 4
WEIGHTS = (INPUTS + 2) * HIDDEN
SET_UP: dict[str, Any] = {
    "vehicle": "f1tenth",
    "lidar": {"beams": BEAMS, "fov": 3.5, "max_range": 15},
    "distances": (),
    "turning": True,
    "crash": "terminate",
    "tick": 0.01,
    "ticks_per_step": 5,
}
COPIES, STARTS, STEPS = 128, 16, 300
SPREAD, RATE, CRASH_METRES = 0.05, 0.02, 100.0


def act(weights: Numbers, observations: Numbers, layout: dict[str, slice]) -> Numbers:
    """Each row of weights drives an equal share of the cars. It knows only what the car itself can sense."""
    own = observations[:, layout["own"]]
    speed = np.hypot(own[:, 2:3], own[:, 3:4])
    ranges, turning = observations[:, layout["lidar"]], observations[:, layout["turning"]]
    senses = np.hstack(
        [
            np.log(ranges + 0.1) - 0.7,
            speed / 3 - 1,
            turning * np.array([0.5, 4], np.float32),
            np.ones_like(speed),
        ]
    )
    first, second = np.split(weights.reshape(len(weights), INPUTS + 2, HIDDEN), [INPUTS], axis=1)
    hidden = np.tanh(senses.reshape(len(weights), -1, INPUTS) @ first)
    pace, steering = np.tanh(hidden @ second.transpose(0, 2, 1)).reshape(-1, 2).T
    return np.column_stack([1 + (TOP_SPEED - 1) * ((pace + 1) / 2) ** 2, MOST_STEERING * steering])


def circuits(seeds: range) -> list[trackspace.Track]:
    """From 1.4 to 2.6 m wide."""
    return [
        trackspace.Track.generate("circuit", length=400, width=1.4 + 0.2 * (seed % 7), seed=seed)
        for seed in seeds
    ]


def train(generations: int) -> Numbers:
    env = RacingEnv(
        COPIES * STARTS,
        circuits(range(64)),
        autoreset_mode="Disabled",
        start_speed=(0, 0.3),
        friction=(0.9, 1.1),
        **SET_UP,
    )
    random, start = np.random.default_rng(0), time.perf_counter()
    weights, momentum = 0.05 * random.standard_normal(WEIGHTS, np.float32), np.zeros(WEIGHTS, np.float32)
    for generation in range(generations):
        changes = random.standard_normal((COPIES // 2, WEIGHTS), np.float32)
        changes = np.vstack([changes, -changes])
        # All copies get the same starts, so that luck does not rank them.
        observations, info = env.reset(seed=random.integers(2**32, size=STARTS).tolist() * COPIES)
        copies = weights + SPREAD * changes
        for _ in range(STEPS):
            observations, _, crashed, _, info = env.step(act(copies, observations, env.layout))
        scores = (info["progress"] - CRASH_METRES * crashed).reshape(COPIES, STARTS).mean(axis=1)
        ranks = scores.argsort().argsort().astype(np.float32) / (COPIES - 1) - 0.5
        momentum = 0.8 * momentum + ranks @ changes
        weights += RATE * (1 - 0.8 * generation / generations) * momentum / np.sqrt(np.mean(momentum**2))
        if generation % 10 == 0 or generation == generations - 1:
            seconds, metres = time.perf_counter() - start, info["progress"].mean()
            results = f"{metres:5.1f} m on average, {crashed.mean():4.0%} crash"
            print(f"generation {generation:3}, {seconds:3.0f} s: {results}")
    return weights


def drive_laps(weights: Numbers, track: trackspace.Track, seed: int, starts: int = 64) -> tuple[float, float]:
    """The share of cars that complete a lap from rest without touching a wall, and their mean time."""
    env = RacingEnv(
        starts, track, autoreset_mode="Disabled", start_speed=0, laps=1, max_episode_steps=10_000, **SET_UP
    )
    observations, info = env.reset(seed=seed * starts)
    while not info["_end"].all():
        observations, _, _, _, info = env.step(act(weights[None], observations, env.layout))
    finished = info["end"] == "finished"
    return finished.mean(), info["lap_time"][finished].mean() if finished.any() else np.nan


def film(weights: Numbers, track: trackspace.Track, path: str) -> None:
    env = SingleRacingEnv(track, replay=True, start_speed=0, laps=1, max_episode_steps=10_000, **SET_UP)
    observation, info = env.reset(seed=0)
    while "end" not in info:
        observation, _, _, _, info = env.step(act(weights[None], observation[None], env.layout)[0])
    env.save_replay(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "tracks", nargs="*", help="files to try the policy on; by default new generated circuits"
    )
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--save", help="write the weights to this .npy file")
    parser.add_argument("--replay", help="film a lap of the first track as this web page")
    arguments = parser.parse_args()
    tracks = {path: trackspace.Track.load(path) for path in arguments.tracks}
    tracks = tracks or {
        f"new circuit {index}": track for index, track in enumerate(circuits(range(1000, 1007)))
    }

    weights = train(arguments.generations)
    if arguments.save:
        np.save(arguments.save, weights)
    for name, track in tracks.items():
        share, seconds = drive_laps(weights, track, seed=0)
        print(f"{name}: {share:4.0%} of laps completed, in {seconds:.1f} s on average")
    if arguments.replay:
        film(weights, next(iter(tracks.values())), arguments.replay)


if __name__ == "__main__":
    main()
