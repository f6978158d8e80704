"""Bots and their cars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ._arrays import Doubles, Flags, Indices, Singles
from ._rules import SpeedLimit


@dataclass(frozen=True)
class Obstacle:
    """A box that stands on the road, `offset` metres to the right of the centreline."""

    s: float
    offset: float = 0.0
    size: tuple[float, float] | None = None
    """Its length and width; by default, a car's."""
    route: int = 0
    group: int | None = None
    """The only group in whose race it stands; by default it is in all."""


@dataclass(frozen=True)
class Stop:
    """A place at which a bot stops. If it is too near to brake for it, it stops there on the next lap."""

    s: float
    route: int = 0
    offset: float | None = None
    """Metres to the right of the centreline; by default, wherever its path is."""
    seconds: float = math.inf
    """By default it stands until it gets other orders."""


@dataclass(frozen=True, kw_only=True)
class Orders:
    """What one bot is told to do, until it gets others. The default is to race as it likes."""

    pace: float | None = None
    """In place of its driver's, from 0 to 1."""
    skill: float | None = None
    take_routes: Sequence[int] = ()
    avoid_routes: Sequence[int] = ()
    lane: float | None = None
    """Metres to the right of the centreline at which it drives."""
    speed_limit: SpeedLimit | None = None
    stop: Stop | None = None
    """It becomes None when the stop is over."""


@dataclass(frozen=True)
class RubberBand:
    """Eases the bots that are ahead of the car with this key, and helps those behind it."""

    key: int
    strength: float = 0.15
    """The share of their speed that they lose or gain, at `distance` metres from it."""
    distance: float = 200.0


@dataclass(frozen=True, eq=False)
class Controls:
    """What each driver does for one tick."""

    throttle: Singles
    """From -1, all of the brakes, to 1, all of the engine."""
    steer: Singles
    """The rate at which the nose should turn, in rad/s, positive to the left."""
    boost: Flags
    grip: Flags
    steer_angle: Singles = field(default_factory=lambda: np.zeros(0, np.float32))
    """For a car with steered wheels, their angle in radians, positive to the left."""


@dataclass(frozen=True, eq=False)
class Bodies:
    """The state of each car."""

    position: Doubles
    velocity: Doubles
    heading: Doubles
    up: Doubles
    """The normal of the road under it."""
    yaw_rate: Doubles
    boost: Doubles
    """Seconds in its tank."""
    airborne: Flags
    controls: Controls
    """Of the last tick."""
    steer_angle: Doubles = field(default_factory=lambda: np.zeros(0))
    """Of the single-track model's front wheels."""
    vehicle_class: Indices = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class Intent:
    """What a bot is trying to do: the point that it steers for, and the speed that it wants."""

    target: Doubles
    speed: float
    on_line: bool
    """Whether its path is the racing line, rather than a lane in traffic."""
    route: int
    next_route: int
    stuck: bool


@dataclass(frozen=True)
class Driver:
    """How good a bot is, each from 0 to 1."""

    pace: float
    skill: float


@dataclass(frozen=True)
class Totals:
    """Counts over all ticks, for the cars that were racing."""

    car_ticks: int
    off_track_ticks: int
    contacts: int
    respawns: int
    wall_hits: int = 0


@dataclass(frozen=True, eq=False)
class Crashes:
    """What each car touched in the last tick: another car, an obstacle or a solid wall."""

    car: Flags
    obstacle: Flags
    wall: Flags
    speed: Singles
    """The m/s at which it closed on the one that it hit hardest."""
