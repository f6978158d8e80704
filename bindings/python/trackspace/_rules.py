"""The rules of a race. Distances are in metres."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class FairRule:
    """Each metre of course that is covered for the first time earns up to one point."""

    full_within: float = 1.0
    """Up to this offset a metre earns the whole point."""
    none_from: float = 30.0
    """From there the points fall linearly to none at this offset."""
    disqualifying_offset: float = 30.0
    """A greater mean offset disqualifies, once the grace distance is over."""
    grace_distance: float = 100.0


@dataclass(frozen=True, kw_only=True)
class ClassicRule:
    """The published look-ahead rule. Its thresholds are on the mean squared distance to a cursor."""

    look_ahead: float = 1000.0
    disqualifying: float = 4000.0
    award_interval: float = 0.5
    least_award: float = 100.0
    bands: tuple[float, float, float] = (1200.0, 2000.0, 3000.0)


@dataclass(frozen=True)
class Checkpoint:
    """A gate to pass on every lap: a range of `v` at an `s`, on one route or on any."""

    s: float
    left: float = -1.0
    right: float = 1.0
    route: int | None = None


@dataclass(frozen=True)
class SpeedLimit:
    """A speed limit in m/s. A car that breaks it gets one "speeding" event for each visit."""

    speed: float
    between: tuple[float, float] | None = None
    """Only from one `s` to another, which on a circuit may be across the start line."""
    route: int | None = None
    """Only on this route."""
    penalty: float = 0.0
    """Seconds added to a car's result each time that it breaks the limit."""


@dataclass(frozen=True, kw_only=True)
class RaceRules:
    """The rules that all groups of a `Race` share."""

    laps: int | None = None
    """After which a car finishes; by default it never does. An open track is one lap."""
    sectors: Sequence[float] = ()
    """The `s` at which each sector but the last ends."""
    checkpoints: Sequence[Checkpoint] = ()
    limits: Literal["centre", "any-part", "whole-car"] = "centre"
    """How much of a car must be past an edge for it to be off the track."""
    cut_gain: float = 1.0
    """A trip off the track that gains more than this is a cut."""
    wrong_way_distance: float = 10.0
    respawn_run_up: float = 50.0
    """How far before a gap or a steep part a car respawns; more if that part climbs."""
    respawn_spacing: float = 6.0
    """How far a respawn is behind where the car left the road, and from other cars."""
    standings: bool = True
    """Whether to keep the race order, which standings and overtakes need."""
    gap_samples: int = 64
    """Samples of each car's past, for gaps in time."""
    traffic: bool = False
    """Whether to keep the road order, which traffic needs."""
    passing_margin: float = 0.5
    """The room that a car needs to pass, beyond its own width."""
    events: Sequence[str] | None = None
    """The kinds of event to collect; by default, all."""
    scoring: FairRule | ClassicRule | None = None
    precision_penalty: float = 0.0
    """Seconds added to a finisher's time for each point of precision under 100."""
    cuts: Literal["count", "void", "penalty"] = "count"
    """What a lap gets for a cut, a missed checkpoint, a teleport or a reset forward."""
    flag: bool = False
    """Once the winner has finished, each car finishes at its next crossing of the line."""
    duration: float | None = None
    """A timed race: the leader finishes at its first crossing after this time, and the flag falls."""
    order: Literal["race", "best-lap"] = "race"
    """With "best-lap", cars are ranked by their best clean laps."""
    speed_limits: Sequence[SpeedLimit] = ()
    several_runs: bool = False
    """On an open track, each crossing of the start line begins a new run, which is timed as a lap."""

    def __post_init__(self) -> None:
        # A race keeps its rules, so they must not change with the caller's lists.
        for name in ("sectors", "checkpoints", "events", "speed_limits"):
            items = getattr(self, name)
            if items is None and name == "events":
                continue
            if isinstance(items, str) or not isinstance(items, Iterable):
                raise TypeError(f"RaceRules.{name} must be a sequence, but is {items!r}")
            object.__setattr__(self, name, tuple(items))
