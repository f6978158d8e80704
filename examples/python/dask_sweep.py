"""Spreads a sweep of seeded bot races over Dask, and checks it against a serial run.

With no argument it starts a cluster on this machine. Give a scheduler's address to use your own, whose
workers need trackspace too.
"""

import sys
from itertools import product

from distributed import Client

import trackspace

GRIPS, SEEDS = (9.0, 12.0, 15.0), range(8)


def race(case: tuple[float, int], track: trackspace.Track) -> tuple[str, float]:
    """The digest of one race, and when its last car finished."""
    grip, seed = case
    course, rules = trackspace.Course(track, trackspace.Vehicle(grip=grip)), trackspace.RaceRules(laps=2)
    # The workers already fill the cores.
    simulation = trackspace.Simulation(
        course, 12, seed=seed, rules=rules, engine=trackspace.Engine(threads=1)
    )
    simulation.step(36_000)
    return simulation.digest(), simulation.race().standings()[-1].timing.finish_time or float("nan")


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
    track, cases = trackspace.Track.generate("figure8", length=900), list(product(GRIPS, SEEDS))
    with connect() as client:
        results = client.gather(client.map(race, cases, track=track))
    for (grip, seed), (digest, seconds) in zip(cases, results, strict=True):
        print(f"grip {grip:4.1f}, seed {seed}: the last car is home in {seconds:7.3f} s, digest {digest}")
    if [digest for digest, _ in results] != [race(case, track)[0] for case in cases]:
        raise SystemExit("the digests differ from those of a serial run")
    print("the digests are those of a serial run")


if __name__ == "__main__":
    main()
