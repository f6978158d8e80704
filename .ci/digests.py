"""Checks that one log gives one digest from Python, the command line, Rust and C.

Its arguments are the built telemetry example and the built bindings/c/tests/digest.c.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import trackspace

CARS, TICK = 100, 1 / 16


def last_word(*command: object, stdin: str = "") -> str:
    return subprocess.check_output([str(word) for word in command], input=stdin, text=True).split()[-1]


track, random = trackspace.Track.generate("coaster", seed=7), np.random.default_rng(0)
tracker, s, lines = trackspace.Tracker(track, CARS), random.uniform(0, track.length, CARS), ["time,car,x,y,z"]
for tick in range(200):
    # Some cars run wide, fly, teleport or drop out.
    s += random.uniform(2, 5, CARS) + 700 * (random.random(CARS) < 0.01)
    positions = track.place(s, 1.4 * np.sin(s / 90), 3 + 3 * np.sin(s / 70))
    positions[random.random(CARS) < 0.02] = np.nan
    fix = tracker.update(positions, TICK)
    lines += [f"{tick * TICK},{car},{x},{y},{z}" for car, (x, y, z) in enumerate(positions.tolist())]
assert set(fix.status) == set(trackspace.Status)

with tempfile.TemporaryDirectory() as folder:
    road, log = Path(folder, "coaster.track"), Path(folder, "log.csv")
    track.save(road)
    log.write_text("\n".join(lines))
    digests = {
        "Python": tracker.digest(),
        "command": last_word(Path(sys.executable).with_name("trackspace"), "resolve", road, log, "--digest"),
        "Rust": last_word(sys.argv[1], road, log),
        "C": last_word(sys.argv[2], road, CARS, TICK, stdin=log.read_text()),
    }
print(digests)
sys.exit(len(set(digests.values())) != 1)
