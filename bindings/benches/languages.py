"""Gives one input to every language, and checks that all give the same digests. --time compares speeds too.

Each `calls` program takes a track, a file of positions as little-endian doubles, and a number of cars. It
makes four kinds of batch call once per tick, on one thread, and reads out the results that a user would:

    track  a tracker's update, with the s and v of every car
    race   a race's update, with the places
    bots   a step of a simulation with half as many cars, with the positions
    scan   1,080 beams from each of 32 cars

For each it prints the name, a digest, and the nanoseconds of every call. `run` builds the programs.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import trackspace

TICK, ROUNDS = 1 / 16, 9
Results = dict[str, tuple[str, float]]


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def write_input(folder: Path, cars: int, length: float, mishaps: float) -> list[object]:
    track, random = (
        trackspace.Track.generate("coaster" if mishaps else "endurance", length=length, seed=7),
        np.random.default_rng(0),
    )
    s, speeds, ticks = random.uniform(0, track.length, cars), random.uniform(1, 4, cars), []
    for _ in range(200):
        # With mishaps, some cars run wide, fly, teleport or drop out.
        s += speeds + 700 * (random.random(cars) < mishaps)
        wild = 1 if mishaps else 0.1
        ticks.append(track.place(s, (0.5 + 0.9 * wild) * np.sin(s / 90), wild * (3 + 3 * np.sin(s / 70))))
        ticks[-1][random.random(cars) < 2 * mishaps] = np.nan
    track.save(folder / "road.track")
    np.array(ticks).tofile(folder / "positions")
    return [folder / "road.track", folder / "positions", cars]


def run(command: list[object]) -> Results:
    lines = (line.split(maxsplit=2) for line in output(*command).splitlines())
    return {name: (digest, statistics.median(json.loads(samples))) for name, digest, samples in lines}


def from_the_command(folder: Path, cars: int) -> dict[str, str]:
    command, road, log = (
        Path(sys.executable).with_name("trackspace"),
        folder / "road.track",
        folder / "log.csv",
    )
    ticks = np.fromfile(folder / "positions").reshape(-1, cars, 3).tolist()
    rows = (
        f"{tick * TICK},{car},{x},{y},{z}"
        for tick, all_cars in enumerate(ticks)
        for car, (x, y, z) in enumerate(all_cars)
    )
    log.write_text("\n".join(["time,car,x,y,z", *rows]))
    race = output(command, "race", road, "--cars", cars // 2, "--ticks", len(ticks), "--json")
    return {
        "track": output(command, "resolve", road, log, "--digest").split()[-1],
        "bots": json.loads(race)["digest"],
    }


def main(built: Path, package: Path, timed: bool) -> None:
    here = Path(__file__).parent
    node: list[object] = ["node", here / "calls.mjs", package]
    programs: dict[str, list[object]] = {
        "Rust": [built / "calls"],
        "C": [built / "calls-c"],
        "C#": ["dotnet", built / "calls-csharp/Calls.dll"],
        "Python": [sys.executable, here / "calls.py"],
        "JavaScript": [*node, "simd128"],
        "JavaScript, scalar": [*node, "scalar"],
    }
    if timed:
        programs["Rust in WebAssembly"] = [*node, "rust"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = write_input(folder, 10_000, 100_000, 0) if timed else write_input(folder, 100, 3000, 0.01)
        rounds = [
            {language: run(program + arguments) for language, program in programs.items()}
            for _ in range(ROUNDS if timed else 1)
        ]
        digests = {
            language: {call: digest for call, (digest, _) in calls.items()}
            for language, calls in rounds[0].items()
        }
        if not timed:
            digests["the command"] = digests["Rust"] | from_the_command(folder, 100)
    if any(found != digests["Rust"] for found in digests.values()):
        sys.exit(f"the digests differ: {json.dumps(digests, indent=1)}")
    print(", ".join(digests), "agree:", digests["Rust"])
    if timed:
        print(f"\n{'time over time, median of rounds':42}", *(f"{call:>6}" for call in digests["Rust"]))
        pairs = [(language, "Rust") for language in ("C", "C#", "Python", "Rust in WebAssembly")]
        for own, base in [
            *pairs,
            ("JavaScript", "Rust in WebAssembly"),
            ("JavaScript, scalar", "JavaScript"),
        ]:
            ratios = (
                statistics.median(one[own][call][1] / one[base][call][1] for one in rounds)
                for call in digests["Rust"]
            )
            print(f"{own + ' / ' + base:42}", *(f"{ratio:6.2f}" for ratio in ratios))


main(Path(sys.argv[1]), Path(sys.argv[2]), "--time" in sys.argv)
