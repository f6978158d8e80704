"""Evaluates a driving policy over many tracks and seeds with Dask, and checks that against a serial run.

With no argument it starts a cluster on this machine. Give a scheduler's address to use your own, whose
workers need trackspace too.
"""

import sys
from itertools import product

import numpy as np
from distributed import Client
from numpy.typing import NDArray

import trackspace
from trackspace.gym import RacingEnv

TRACKS, SEEDS, CARS = range(8), range(3), 16
ANGLES = np.linspace(-1.4, 1.4, 29)


def policy(ranges: NDArray[np.float32]) -> NDArray[np.float64]:
    """Steers towards open road, and slows for a wall ahead. Put your own here."""
    room = np.minimum(ranges, 4) ** 2
    speed = np.clip(1 + 0.5 * ranges[:, len(ANGLES) // 2], 0, 5)
    return np.column_stack([speed, 0.8 * (room * ANGLES).sum(axis=1) / room.sum(axis=1)])


def evaluate(case: tuple[int, int]) -> tuple[str, float]:
    """The digest of some cars' tries at one lap, and the share that complete it."""
    track, seed = case
    env = RacingEnv(
        CARS,
        trackspace.Track.generate("circuit", length=150, width=2.2, seed=track),
        "f1tenth",
        lidar={"angles": ANGLES},
        crash="terminate",
        friction=(0.7, 1.1),
        start_speed=0,
        laps=1,
        max_episode_steps=3000,
        autoreset_mode="Disabled",
        # The workers already fill the cores.
        engine=trackspace.Engine(threads=1),
    )
    observations, info = env.reset(seed=seed * CARS)
    while not info["_end"].all():
        observations, _, _, _, info = env.step(policy(observations[:, env.layout["lidar"]]))
    return env.simulation.digest(), np.mean(info["end"] == "finished")


def connect() -> Client:
    if len(sys.argv) > 1:
        return Client(sys.argv[1])
    # Even without a dashboard the scheduler serves HTTP, by default on a fixed port.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return Client(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=scheduler,
    )


def main() -> None:
    cases = list(product(TRACKS, SEEDS))
    with connect() as client:
        results = client.gather(client.map(evaluate, cases))
    for (track, seed), (digest, share) in zip(cases, results, strict=True):
        print(f"track {track}, seed {seed}: {share:4.0%} of laps completed, digest {digest}")
    if results != [evaluate(case) for case in cases]:
        raise SystemExit("the digests differ from those of a serial run")
    print("the digests are those of a serial run")


if __name__ == "__main__":
    main()
