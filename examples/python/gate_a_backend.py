"""A toy backend, timed on trackspace's workloads. Gate a change to it with:

    trackspace compare --commands 'python gate_a_backend.py' 'python gate_a_backend.py --careless'

--careless stands for a change that gives the same answers more slowly.
"""

import sys

import numpy as np

import trackspace


class Odometers:
    """Adds up how far each car has come."""

    def __init__(self, ticks: trackspace.Ticks) -> None:
        self.last, self.metres = ticks[0].positions, np.zeros(len(ticks.races))

    def tick(self, tick: trackspace.Tick) -> None:
        steps = np.linalg.norm(tick.positions - self.last, axis=1)
        self.metres += np.array(steps.tolist()) if "--careless" in sys.argv else steps
        self.last = tick.positions

    def digest(self) -> str:
        return f"{self.metres.sum():.3f} m"


harness = trackspace.Harness(seconds=0.3)
harness.add("odometers", trackspace.Ticks.race(1000), Odometers)
print(harness.run())
