"""Bots and their cars."""

from dataclasses import dataclass

from ._arrays import Doubles, Flags, Singles


@dataclass(frozen=True)
class Obstacle:
    """A box that stands on the road, `offset` metres to the right of the centreline."""

    s: float
    offset: float = 0.0
    size: tuple[float, float] | None = None
    """Its length and width; by default, a car's."""
    route: int = 0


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
