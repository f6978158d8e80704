"""Descriptions of roads."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from ._arrays import Doubles, Flags


@dataclass(frozen=True, eq=False)
class Centreline:
    """A road along points of shape (n, 3) or (n, 2), in driving order.

    Give the full `width`, or both `width_left` and `width_right`. Each other field holds a value for every
    point, or one for all.
    """

    points: ArrayLike
    width: ArrayLike | None = None
    _: KW_ONLY
    width_left: ArrayLike | None = None
    width_right: ArrayLike | None = None
    banking: ArrayLike | None = None
    """Roll in radians; positive raises the left edge."""
    up: ArrayLike | None = None
    """The road's up vectors, in place of the banking. Loops need them."""


@dataclass(frozen=True, eq=False)
class Gates:
    """A road through cross-sections in driving order, each from its left point to its right."""

    left: ArrayLike
    right: ArrayLike
    _: KW_ONLY
    up: ArrayLike | None = None
    """By default, square to the gate and the road."""
    centre: ArrayLike | None = None
    """The points from which `s` and `offset` are measured; by default, the midpoints."""


@dataclass(frozen=True, eq=False)
class Sections:
    """The road at some values of `s`. `forward`, `right` and `up` form an orthonormal frame."""

    centre: Doubles
    left_edge: Doubles
    right_edge: Doubles
    forward: Doubles
    right: Doubles
    up: Doubles
    width_left: Doubles
    width_right: Doubles
    curvature: Doubles
    """In 1/m, positive to the left."""
    gap: Flags
    """Whether the road has no surface there."""


@dataclass(frozen=True)
class Route:
    """The main road, or a branch with the route and the `s` of its fork and its join."""

    length: float
    fork: tuple[int, float] | None
    join: tuple[int, float] | None
    gaps: list[tuple[float, float]]
    """The ranges of `s` that have no surface."""


@dataclass(frozen=True)
class Ranges:
    """The least and greatest of each quantity, over all gates."""

    width: tuple[float, float]
    height: tuple[float, float]
    radius: tuple[float, float]


@dataclass(frozen=True)
class Stretch:
    """A range of `s` on a route. `to_s` is the smaller if it spans the start line."""

    route: int
    from_s: float
    to_s: float


@dataclass(frozen=True)
class TrackWarning(Stretch):
    """A stretch that was repaired, or is suspicious."""

    message: str
    repaired: bool
    gate: int
    """The index of the first input point concerned."""


@dataclass(frozen=True)
class Overlap:
    """Two stretches that cover the same ground, and the least height between them."""

    upper: Stretch
    lower: Stretch
    clearance: float


@dataclass(frozen=True, eq=False)
class Wall:
    """One unbroken line of a track's outline."""

    route: int
    side: Literal["left", "right", "end"]
    """An "end" is the first or last gate of a branch, where that sticks out of the road that it meets."""
    points: Doubles
    """Its foot, in driving order. A wall all round a circuit ends with its first point."""
    ups: Doubles
    """The direction in which it stands at each point."""
