"""Vehicles and racing lines."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Doubles, Indices


@dataclass(frozen=True, kw_only=True)
class Chassis:
    """What the single-track model needs beside a vehicle's limits. Lengths are in metres."""

    wheelbase: float | None = None
    """By default 0.6 of the vehicle's length."""
    front_axle: float | None = None
    """From the centre of mass; by default half the wheelbase."""
    mass_height: float | None = None
    """By default a quarter of the vehicle's width."""
    yaw_inertia: float | None = None
    """In kg m²; by default that of a mass which lies on the two axles."""
    front_stiffness: float = 12.0
    """The share of its grip that the axle gives per radian of slip."""
    rear_stiffness: float = 15.0
    max_steer_angle: float = 0.6
    max_steer_rate: float = 3.2
    reverse_speed: float = 5.0
    saturate: bool = False
    """The tyres give no more than their friction."""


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
    full_accel_speed: float = math.inf
    """Above this speed, what the engine gives falls as 1 / speed. It does change a line's speeds."""
    mass: float = 1200.0
    model: Literal["point", "single-track"] = "point"
    chassis: Chassis = Chassis()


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
    heading: Doubles = field(default_factory=lambda: np.empty(0))
    """The direction of travel, in radians from the x axis and anticlockwise as seen from above."""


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
