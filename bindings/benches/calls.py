"""The calls that languages.py describes, from Python."""

import sys
import time
from collections.abc import Callable

import numpy as np

import trackspace

track, cars = trackspace.Track.load(sys.argv[1]), int(sys.argv[3])
ticks, engine = np.fromfile(sys.argv[2]).reshape(-1, cars, 3), trackspace.Engine(threads=1)


def report(name: str, call: Callable[[int], object], digest: Callable[[], str]) -> None:
    samples = []
    for tick in range(len(ticks)):
        start = time.perf_counter_ns()
        call(tick)
        samples.append(time.perf_counter_ns() - start)
    print(name, digest(), samples)


tracker = trackspace.Tracker(track, cars, engine=engine)
race = trackspace.Race(trackspace.Tracker(track, cars, engine=engine))
report("track", lambda tick: tracker.update(ticks[tick], 0.0625), tracker.digest)
report("race", lambda tick: (race.update(ticks[tick], 0.0625), race.places), race.digest)

course = trackspace.Course(track)
simulation = trackspace.Simulation(course, cars // 2, engine=engine)
report("bots", lambda _: (simulation.step(), simulation.positions), simulation.digest)

few, scanner = trackspace.Simulation(course, 32), trackspace.Scanner(track, engine=engine)
seen_from, ranges = (few, few.positions, few.headings), np.empty((32, 1080), np.float32)
report(
    "scan",
    lambda _: scanner.scan(*seen_from, out=ranges),
    lambda: f"{ranges.view(np.uint32).sum(dtype=np.uint64):016x}",
)
