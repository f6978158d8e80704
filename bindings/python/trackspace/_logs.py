"""Recorded races."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from numpy.typing import ArrayLike

from ._native import Race
from ._results import Event, Standing


@dataclass(frozen=True, eq=False)
class Log:
    """Positions of shape (n, 3) or (n, 2), each car's in order of time."""

    position: ArrayLike
    _: KW_ONLY
    time: ArrayLike | None = None
    """Seconds, durations or dates."""
    car: ArrayLike | None = None
    """Numbers from 0. With times but no cars, the log is one car."""
    reset: ArrayLike | None = None
    """True where a row is a respawn."""
    names: Sequence[str] = ()
    """Of the cars, by number."""

    @property
    def has_history(self) -> bool:
        """False if, with neither times nor cars, the rows are independent points."""
        return self.time is not None or self.car is not None


@dataclass(frozen=True)
class LogWarning:
    """A reason to doubt a log's result, or why it is empty."""

    kind: str
    """Such as "far_away", "other_scale", "backwards" or "no_lap"."""
    message: str
    """What was seen, and the option that is likely to mend it, as the command spells it."""


@dataclass(frozen=True, eq=False)
class LogResult:
    """What a log says. A car's number is its row and its key."""

    standings: list[Standing]
    events: list[Event]
    race: Race
    """The race at the end of the log, for each car's laps and score."""
    warnings: list[LogWarning] = field(default_factory=list)
