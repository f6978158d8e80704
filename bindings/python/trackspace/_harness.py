"""What a harness hands to your code."""

from dataclasses import dataclass

from ._arrays import Doubles, Indices, Singles


@dataclass(frozen=True, eq=False)
class Tick:
    """What some cars did in one tick. Vectors have the shape (n, 3), in the axes of each car's track."""

    rows: Indices
    """The cars that the next four arrays are about, in rising order. In a bot race that is all of them."""
    positions: Doubles
    seconds: Doubles
    """The time since each one's last position."""
    velocities: Singles
    """A log has none of these, and no headings."""
    headings: Singles
    resets: Indices
    """The rows that were moved on purpose, as by a respawn."""
