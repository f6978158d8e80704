"""Times the learning environment against the work that it cannot avoid, in turns and on one thread.

python bindings/python/benches/learning.py [TRACK]

The track is for F1TENTH's set-up; by default it is a generated circuit of that size.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import trackspace
from trackspace.gym import RacingEnv

Step = Callable[[], object]
ROUNDS = 15
ONE_THREAD = trackspace.Engine(threads=1)
F1TENTH: dict[str, Any] = {
    "vehicle": "f1tenth",
    "lidar": 1080,
    "tick": 0.01,
    "ticks_per_step": 1,
    "crash": "terminate",
}


def compare(
    name: str, steps: int, cars: int, ours: Step, base_name: str, base: Step, prepare: Step = lambda: None
) -> None:
    """Prints the median times and ratio. `prepare` goes before each step of the base, and is not timed."""

    def timed(step: Step, prepare: Step) -> float:
        seconds = 0.0
        for _ in range(steps):
            prepare()
            start = time.perf_counter()
            step()
            seconds += time.perf_counter() - start
        return seconds / steps

    rounds = [(timed(ours, lambda: None), timed(base, prepare)) for _ in range(ROUNDS + 1)][1:]
    own, other = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(own / other for own, other in rounds)
    print(f"{name}: {own:.1f} us, or {1e6 * cars / own:,.0f} steps a second")
    print(f"    {ratio:.2f} times {base_name}, at {other:.1f} us")


def stepper(env: RacingEnv, action: tuple[float, float], is_staggered: bool = False) -> Step:
    """Holds one action. Episodes end when the cars leave the road, and are reset."""
    actions = np.tile(np.array(action, np.float32), (env.num_envs, 1))
    env.reset(seed=0)
    for step in range(20 if is_staggered else 0):
        env.step(actions)
        env.reset(options={"reset_mask": np.arange(env.num_envs) % 20 == step})
    return lambda: env.step(actions)


def single(env: gymnasium.Env[Any, Any], action: object) -> Step:
    def step() -> None:
        if any(env.step(action)[2:4]):
            env.reset()

    env.reset(seed=0)
    return step


def default_observation() -> None:
    cars, gentle = 4096, (-0.2, 0.0)
    env, twin = (RacingEnv(cars, engine=ONE_THREAD) for _ in range(2))
    # The twin takes a whole step before each timed one, so its cars too are reset when they leave the road.
    step, prepare, simulation = stepper(env, (0.3, 0)), stepper(twin, (0.3, 0)), twin.simulation
    compare(
        "4,096 environments", 20, cars, step, "their Simulation.step(4)", lambda: simulation.step(4), prepare
    )

    tracks = [trackspace.Track.generate("circuit", seed=seed) for seed in range(32)]
    # An episode of 19 steps takes 20 with its reset. On the one track none ends, since the cars brake.
    many = RacingEnv(cars, tracks, max_episode_steps=19, start_speed=0.1, engine=ONE_THREAD)
    one = RacingEnv(cars, tracks[0], max_episode_steps=None, start_speed=0.1, engine=ONE_THREAD)
    compare(
        "32 tracks, 5% resetting", 20, cars, stepper(many, gentle, True), "one track", stepper(one, gentle)
    )


def f1tenth(track: trackspace.Track) -> None:
    cars, action = 1024, (3.0, 0.0)
    env = RacingEnv(cars, track, **F1TENTH, engine=ONE_THREAD)
    step, scanner = stepper(env, action), trackspace.Scanner(track, engine=ONE_THREAD)
    simulation, ranges = env.simulation, np.empty((cars, 1080), np.float32)

    def scan() -> None:
        scanner.scan(simulation, simulation.positions, simulation.headings, out=ranges)

    compare("F1TENTH, 1,024 environments", 10, cars, step, "their scans", scan)
    alone = single(
        gymnasium.make("trackspace/Racing-v0", track=track, **F1TENTH), np.array(action, np.float32)
    )
    compare("F1TENTH, one environment", 2000, 1, alone, "CartPole", single(gymnasium.make("CartPole-v1"), 1))


if __name__ == "__main__":
    default_observation()
    paths = sys.argv[1:]
    f1tenth(
        trackspace.Track.load(paths[0])
        if paths
        else trackspace.Track.generate("circuit", length=400, width=2.2)
    )
