"""Boxes, and what they touch."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._arrays import Flags, Indices, Singles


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
    """Cars that lie across an edge, with the direction and the metres back to the road."""

    row: Indices
    is_left: Flags
    normal: Singles
    depth: Singles


@dataclass(frozen=True, eq=False)
class Ground:
    """The surface under each point, sphere or box."""

    altitude: Singles
    """Along the line from the body's centre; negative inside."""
    clearance: Singles
    """From the surface's tangent plane."""
    normal: Singles
    hit: Flags
