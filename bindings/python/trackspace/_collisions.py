"""Boxes and rays, and what they meet."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Doubles, Flags, Indices, Singles


@dataclass(frozen=True, eq=False)
class Boxes:
    """Boxes about centres of shape (n, 3). The other fields hold a value for each, or one for all.

    A box with a zero rotation, a negative size or a number that is not finite touches nothing.
    """

    centres: ArrayLike
    rotations: ArrayLike
    """Quaternions (x, y, z, w), from each box's axes to the world's."""
    half_sizes: ArrayLike


@dataclass(frozen=True, eq=False)
class CarContacts:
    """Pairs of overlapping cars, with the direction and the metres by which the second must move."""

    rows: Indices
    """With the shape (pairs, 2), and the lower key first."""
    normal: Singles
    depth: Singles


@dataclass(frozen=True, eq=False)
class EdgeContacts:
    """Cars that touch a wall or lie beyond one, with the direction and the metres back to the road."""

    row: Indices
    is_left: Flags
    normal: Singles
    depth: Singles
    point: Doubles = field(default_factory=lambda: np.empty((0, 3)))
    """Where on the wall each box is deepest."""


@dataclass(frozen=True, eq=False)
class RayHits:
    """Where each ray first meets the track. After a miss, the normal and the coordinates are NaN."""

    distance: Doubles
    """Infinite for a miss, and NaN for a ray that is not finite or has no direction."""
    normal: Singles
    """On the side that the ray comes from."""
    s: Doubles
    v: Singles
    height: Singles
    """Above the road, which is 0 except on a wall."""
    route: NDArray[np.uint16]
    is_wall: Flags


@dataclass(frozen=True, eq=False)
class Ground:
    """The surface under each point, sphere or box."""

    altitude: Singles
    """Along the line from the body's centre; negative inside."""
    clearance: Singles
    """From the surface's tangent plane."""
    normal: Singles
    hit: Flags
