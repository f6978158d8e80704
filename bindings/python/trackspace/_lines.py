"""Vehicles and racing lines."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._arrays import Doubles, Indices


@dataclass(frozen=True, kw_only=True)
class Vehicle:
    """A point mass with limits. Accelerations are in m/s², and speeds in m/s."""

    grip: float = 12.0
    """The radius of the friction circle on level ground."""
    accel: float = 5.0
    brake: float = math.inf
    top_speed: float = 70.0
    drag: float = 0.0
    """The deceleration per squared speed, in 1/m."""
    downforce: float = 0.0
    """The added load per squared speed, likewise."""
    grip_by_speed: ArrayLike | None = None
    """Rows of speed, grip along and grip across, in place of `grip`."""
    accel_by_speed: ArrayLike | None = None
    """Rows of speed and acceleration, in place of `accel`."""
    radius_by_speed: ArrayLike | None = None
    """Rows of speed and the least turning radius."""
    length: float = 4.5
    """In metres. This and the fields below are for bots, and change no line's speeds."""
    width: float = 2.0
    boost: float = 3.0
    """What the boost adds to the engine."""
    boost_seconds: float = 5.0
    grip_mode: float = 20.0
    """The load that the grip mode adds, which holds the vehicle to any surface."""


@dataclass(frozen=True, eq=False)
class LinePoints:
    """Points of a racing line. `s`, `v`, `offset` and `route` are their coordinates on the track."""

    s: Doubles
    position: Doubles
    v: Doubles
    offset: Doubles
    curvature: Doubles
    speed: Doubles
    acceleration: Doubles
    time: Doubles
    """Seconds from the first point."""
    distance: Doubles
    """Metres along the line from the first point."""
    route: Indices


@dataclass(frozen=True)
class BrakingZone:
    """A stretch over which the vehicle brakes as hard as it can."""

    from_s: float
    to_s: float
    from_speed: float
    to_speed: float


@dataclass(frozen=True)
class TroubleSpot:
    """A difficult stretch, with its reason, such as "lift_off", and the lowest speed there."""

    trouble: str
    from_s: float
    to_s: float
    speed: float
    needed_speed: float | None
    """For a loop or a jump, if any speed will do."""
