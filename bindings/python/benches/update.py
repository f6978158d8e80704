"""Times Tracker.update against the Rust call and against shapely, in turns and on the same positions.

The Rust call is reached through the C library, which copies no results. From the repository's root:

    cargo build --release -p trackspace-c && python bindings/python/benches/update.py
"""

import argparse
import ctypes
import statistics
import time
from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray

import trackspace

Doubles = NDArray[np.float64]
TICK = 1 / 60
TICKS = 24
WARM_UP_TICKS = 2


class Vectors(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("count", ctypes.c_size_t),
        ("stride", ctypes.c_size_t),
        ("dimensions", ctypes.c_uint32),
        ("precision", ctypes.c_uint32),
    )


class TrackerOptions(ctypes.Structure):
    _fields_ = (("rules", ctypes.c_double * 5), ("threads", ctypes.c_size_t))


class RustTracker:
    """A tracker of the C library. It lives until the program ends."""

    def __init__(self, library: str, track: trackspace.Track, cars: int, threads: int) -> None:
        self.c, baked = ctypes.CDLL(library), track.to_bytes()
        self.handle, road = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("track_from_bytes", baked, ctypes.c_size_t(len(baked)), None, ctypes.byref(road))
        self.c.trackspace_tracker_options.restype = TrackerOptions
        options = self.c.trackspace_tracker_options()
        options.threads = threads
        self.call(
            "tracker_new", road, ctypes.c_size_t(cars), ctypes.byref(options), ctypes.byref(self.handle)
        )

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.c, f"trackspace_{name}")(*arguments):
            raise RuntimeError(f"{name} failed")

    def updater(self, buffer: Doubles) -> Callable[[], None]:
        vectors = ctypes.pointer(Vectors(buffer.ctypes.data, len(buffer), 0, 3, 0))
        return lambda: self.call("tracker_update", self.handle, vectors, ctypes.c_double(TICK))

    def digest(self) -> str:
        digest = ctypes.c_uint64()
        self.call("tracker_digest", self.handle, ctypes.byref(digest))
        return f"{digest.value:016x}"


def shapely_projector(track: trackspace.Track) -> Callable[[Doubles], Doubles]:
    """Gives only s, from the nearest chord in plan. The tree is built beforehand."""
    centres = np.asarray(track.gates().centre)
    chords = np.stack([centres, np.roll(centres, -1, axis=0)], axis=1)
    lengths = np.linalg.norm(chords[:, 1] - chords[:, 0], axis=1)
    starts, lines = np.cumsum(lengths) - lengths, shapely.linestrings(chords[:, :, :2])
    # Small nodes and `nearest` were the quickest of the ways tried.
    tree = shapely.STRtree(lines, node_capacity=4)

    def project(positions: Doubles) -> Doubles:
        points = shapely.points(positions[:, :2])
        nearest = tree.nearest(points)
        shares = shapely.line_locate_point(lines[nearest], points, normalized=True)
        return np.asarray(starts[nearest] + shares * lengths[nearest])

    return project


def drive(track: trackspace.Track, cars: int) -> tuple[list[Doubles], Doubles]:
    """The positions of each tick for shuffled cars at 30 to 90 m/s, and their last s."""
    random = np.random.default_rng(1)
    start, speed = random.uniform(0, track.length, cars), random.uniform(38, 82, cars)
    surge, weave = (random.uniform(0, 2 * np.pi, cars) for _ in range(2))
    times = np.arange(TICKS) * TICK
    s = [start + speed * now + 8 * np.sin(now + surge) for now in times]
    ticks = [track.place(at, 0.8 * np.sin(now + weave), 0.4) for at, now in zip(s, times, strict=True)]
    return ticks, s[-1]


def median_tick(ticks: list[Doubles], buffer: Doubles, update: Callable[[], object]) -> float:
    """Each tick's positions are first copied, untimed, to where a simulation would have written them."""
    seconds = []
    for positions in ticks:
        buffer[:] = positions
        start = time.perf_counter()
        # As in a user's loop, the last result is alive during the call, and freed after it.
        _fix = update()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[WARM_UP_TICKS:] or seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cars", type=int, default=65_536)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--library", default="target/release/libtrackspace.so")
    options = parser.parse_args()

    track = trackspace.Track.generate("endurance", seed=1)
    (ticks, truth), project = drive(track, options.cars), shapely_projector(track)
    buffer, rust = np.empty_like(ticks[0]), RustTracker(options.library, track, options.cars, options.threads)
    engine = trackspace.Engine(options.threads)
    new, reused = (trackspace.Tracker(track, options.cars, engine=engine) for _ in range(2))
    out = reused.fixes()
    contestants: dict[str, tuple[list[Doubles], Callable[[], object]]] = {
        "Rust": (ticks, rust.updater(buffer)),
        "Python": (ticks, lambda: new.update(buffer)),
        "Python, out=": (ticks, lambda: reused.update(buffer, out=out)),
        "shapely": (ticks[-1:], lambda: project(buffer)),
    }
    rounds = [
        {name: median_tick(given, buffer, update) for name, (given, update) in contestants.items()}
        for _ in range(options.rounds)
    ]

    def error(s: Doubles) -> float:
        return float(np.abs((s - truth + track.length / 2) % track.length - track.length / 2).max())

    if not (
        rust.digest() == new.digest() == reused.digest()
        and error(out.s) < 1e-4
        and error(project(buffer)) < 2
    ):
        raise SystemExit("a contestant gave a wrong answer")
    print(
        f"{options.cars} cars, {engine.simd}, threads: {engine.threads}; medians of {options.rounds} rounds"
    )
    print(f"{'':14}{'ns per car':>12}{'cost / Rust':>14}{'shapely / cost':>16}")
    for name in contestants:
        cost, over_rust, under_shapely = np.median(
            [[each[name], each[name] / each["Rust"], each["shapely"] / each[name]] for each in rounds], axis=0
        )
        print(f"{name:14}{cost * 1e9 / options.cars:12.1f}{over_rust:14.2f}{under_shapely:16.0f}")


if __name__ == "__main__":
    main()
