"""The two forms of a planner's states."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from numpy.typing import ArrayLike

_Array = TypeVar("_Array", bound=ArrayLike, covariant=True)


@dataclass(frozen=True, eq=False)
class FrenetStates(Generic[_Array]):
    """Motions along and beside the centreline. The last axis has a value and its two derivatives by time."""

    s: _Array
    d: _Array
    """To the left, as planners count. It is minus a fix's `offset`."""


@dataclass(frozen=True, eq=False)
class PathStates(Generic[_Array]):
    """The same motions as points on paths in the world."""

    position: _Array
    """With a last axis of 3. You may give 2, for a height of 0."""
    heading: _Array
    """The direction of travel, in radians from the x axis and anticlockwise as seen from above."""
    curvature: _Array
    """In 1/m, positive to the left."""
    speed: _Array
    acceleration: _Array
    """The rate of that speed."""
