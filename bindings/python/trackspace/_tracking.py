"""Track coordinates, and what can be asked at them."""

from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles, Flags, Singles


class Status(IntEnum):
    """Whether a position is on the road."""

    ON = 0
    OFF = 1
    INVALID = 2
    """The position is not finite, so the car keeps its last coordinates; or the row has no fix."""


class Transition(IntEnum):
    """How a car came from its last fix to this one."""

    FOLLOWED = 0
    PLACED = 1
    """It was looked up afresh: its first fix, or the first after a reset."""
    STRAYED = 2
    """It was relocated to another stretch, along which it had been driving."""
    TELEPORTED = 3


@dataclass(eq=False, slots=True)
class Fixes:
    """Where each row is, as arrays of shape (n,). Distances are in metres."""

    s: Doubles
    """From the start line."""
    progress: Doubles
    """`s` unwrapped over laps; negative behind the start line."""
    step: Singles
    """The change in progress since the last fix; 0 after a reset or a teleport."""
    v: Singles
    """-1 at the left edge, +1 at the right."""
    offset: Singles
    """To the right of the centre point."""
    height: Singles
    """Along the road's own up vector."""
    left: Singles
    """To the left edge; negative once past it."""
    right: Singles
    """To the right edge; negative once past it."""
    route: NDArray[np.uint16]
    """0 on the main road, else the branch's number."""
    status: NDArray[np.uint8]
    """Values of `Status`."""
    transition: NDArray[np.uint8]
    """Values of `Transition`."""
    length: Any
    """Of the track: a float, or for a batch of races an array with that of each row's track."""

    @property
    def u(self) -> Doubles:
        """The share of the lap, `s / length`."""
        return np.asarray(self.s / self.length)

    @property
    def remaining(self) -> Doubles:
        """To the finish line."""
        return np.asarray(self.length - self.s)

    @property
    def relocated(self) -> Flags:
        """Whether the car was moved to another stretch on this tick."""
        return np.isin(self.transition, (Transition.STRAYED, Transition.TELEPORTED))

    def __len__(self) -> int:
        return len(self.s)


@dataclass(frozen=True, kw_only=True)
class TrackingRules:
    """When a car is on the road, and when it is relocated. An infinite threshold switches its rule off."""

    height_band: tuple[float, float] = (-1.0, 5.0)
    stray_widths: float = 1.5
    """Road widths that a car must travel along another stretch."""
    teleport_distance: float = 100.0
    """A step longer than this, plus `teleport_speed` times its duration, is a teleport."""
    teleport_speed: float = 150.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Hint:
    """Settles which stretch is meant, as at a crossing. A field has a value per position, or one for all."""

    s: ArrayLike | None = None
    heading: ArrayLike | None = None
    route: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Places on a track. The other fields hold a value for each `s`, or one for all. Give `v` or `offset`."""

    s: ArrayLike
    _: KW_ONLY
    v: ArrayLike | None = None
    offset: ArrayLike | None = None
    height: ArrayLike | None = None
    route: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class RoadFrames:
    """World positions, with the road's orthonormal frame, widths and curvature there."""

    position: Doubles
    forward: Singles
    right: Singles
    up: Singles
    width_left: Singles
    width_right: Singles
    curvature: Singles


@dataclass(frozen=True, eq=False)
class Motion:
    """Velocities in the road's frame, in m/s, and headings."""

    along: Singles
    across: Singles
    """To the right."""
    vertical: Singles
    progress_rate: Singles
    """How fast `s` grows: more than `along` on the inside of a bend."""
    heading_error: Singles
    """Radians from the driving direction, positive to the left."""


@dataclass(frozen=True, eq=False)
class LookAhead:
    """The road ahead. Points have the shape (cars, distances, 3): forward, left and up from the car."""

    centre: Singles
    left_edge: Singles
    right_edge: Singles
    curvature: Singles
    """In 1/m, positive to the left, with the shape (cars, distances)."""
