"""What a race says. Times are in seconds on the race's clock."""

from dataclasses import dataclass
from typing import Literal

from ._arrays import Doubles, Flags, Indices, Singles


@dataclass(frozen=True)
class Event:
    """Something that happened to a car.

    The `detail` depends on the `kind`. A "lap" has lap, seconds, clean and partial; a "sector" has lap,
    sector and seconds; a "cut" has gained; a "teleport" has jump; a "route" has from_route; an "overtake" has
    the row and key of the car that was passed; a "gate_missed" has gate. A "void_lap" has the same as a
    "lap", a "speeding" has limit and speed, and a "penalty" has seconds. In a simulation, a "contact" has
    the closing speed, and the other car's row and key or the index of an obstacle; a "wall" has speed and
    is_left. The other kinds are "off_track", "rejoin", "wrong_way", "finish" and "disqualified".
    """

    time: float
    row: int
    key: int
    route: int
    kind: str
    detail: dict[str, float]
    race: int | None = None
    """In a batch, the number of its race."""


@dataclass(frozen=True)
class Lap:
    """A completed lap, numbered from 1."""

    number: int
    seconds: float
    clean: bool
    """It had no trip off the track, cut, teleport, reset or missed checkpoint."""
    partial: bool
    """The car joined partway round."""


@dataclass(frozen=True)
class Timing:
    """One car's race so far."""

    state: Literal["waiting", "running", "finished", "retired", "disqualified"]
    laps: int
    distance: float
    """The progress that it has earned: the tracker's, less teleports and void laps."""
    remaining: float
    """To the end of the race, or of the lap if the race has no end."""
    speed: float
    joined: float | None
    lap_start: float
    clean: bool
    off_track: bool
    wrong_way: bool
    best_lap: float | None
    finish_time: float | None
    penalty: float
    """Seconds added in the standings: its time penalties, and what its precision costs."""


@dataclass(frozen=True)
class Gap:
    """How far one car is behind another."""

    metres: float
    seconds: float | None
    """How long ago the other car was here, if it ever was."""
    laps: int


@dataclass(frozen=True)
class Standing:
    """One line of the standings. The leader has position 1, and no gaps."""

    position: int
    row: int
    key: int
    timing: Timing
    to_next: Gap | None
    to_leader: Gap | None


@dataclass(frozen=True)
class Score:
    """One car's precision, from 0 to 100. Only the classic rule gives a `mean_square` and a `band`."""

    precision: float
    points: float
    distance: float
    mean_offset: float
    disqualified: bool
    mean_square: float | None
    band: Literal["perfect", "good", "poor", "bad"] | None


@dataclass(frozen=True, eq=False)
class Respawn:
    """Where a car has been put back."""

    route: int
    s: float
    position: Doubles
    forward: Doubles
    up: Doubles


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Another car as seen from each row. Where there is none, `row` is -1 and the rest is NaN."""

    row: Indices
    distance: Singles
    """From centre to centre along the road, positive ahead."""
    across: Singles
    """Positive to the right."""
    closing_speed: Singles
    time_to_contact: Singles
    """Until nose and tail are level; infinite if they are not closing."""


@dataclass(frozen=True, eq=False)
class Traffic:
    """The cars ahead of, behind and alongside each row, and how to pass the one ahead."""

    ahead: Neighbours
    behind: Neighbours
    left: Neighbours
    right: Neighbours
    free_left: Singles
    """Metres of room on the left of the car ahead."""
    free_right: Singles
    fits_left: Flags
    fits_right: Flags
    side: Indices
    """Where to pass: -1 on the left, +1 on the right, 0 on neither."""
