"""A SIMD geometry engine for racing: world positions to track coordinates, for thousands of cars per tick.

Begin with `Track` and `Tracker`. Units are metres, seconds and radians.
"""

from . import _bots, _collisions, _help, _lines, _logs, _native, _results, _rules, _tracking, _tracks
from ._bots import Bodies, Controls, Driver, Intent, Obstacle, RubberBand, Totals
from ._collisions import Boxes, CarContacts, EdgeContacts, Ground
from ._lines import BrakingZone, LinePoints, TroubleSpot, Vehicle
from ._logs import Log, LogResult
from ._native import (
    Bots,
    Contacts,
    Course,
    Engine,
    Heightfield,
    HingeChain,
    LinePlanner,
    Locator,
    Placer,
    Pose,
    Race,
    RacingLine,
    Replay,
    Scorer,
    Simulation,
    Snapshot,
    Track,
    Tracker,
    load_speed_table,
    load_vehicle,
    plot,
    read_log,
    resolve_log,
    time_log,
)
from ._results import Event, Gap, Lap, Neighbours, Respawn, Score, Standing, Timing, Traffic
from ._rules import Checkpoint, ClassicRule, FairRule, RaceRules
from ._tracking import (
    Coordinates,
    Fixes,
    Hint,
    LookAhead,
    Motion,
    RoadFrames,
    Status,
    TrackingRules,
    Transition,
)
from ._tracks import Centreline, Gates, Overlap, Ranges, Route, Sections, Stretch, TrackWarning

__version__ = _native.VERSION

for _module in (_bots, _collisions, _lines, _logs, _results, _rules, _tracking, _tracks):
    _help.describe_fields(_module)

__all__ = [
    "Bodies",
    "Bots",
    "Boxes",
    "BrakingZone",
    "CarContacts",
    "Centreline",
    "Checkpoint",
    "ClassicRule",
    "Contacts",
    "Controls",
    "Coordinates",
    "Course",
    "Driver",
    "EdgeContacts",
    "Engine",
    "Event",
    "FairRule",
    "Fixes",
    "Gap",
    "Gates",
    "Ground",
    "Heightfield",
    "HingeChain",
    "Hint",
    "Intent",
    "Lap",
    "LinePlanner",
    "LinePoints",
    "Locator",
    "Log",
    "LogResult",
    "LookAhead",
    "Motion",
    "Neighbours",
    "Obstacle",
    "Overlap",
    "Placer",
    "Pose",
    "Race",
    "RaceRules",
    "RacingLine",
    "Ranges",
    "Replay",
    "Respawn",
    "RoadFrames",
    "Route",
    "RubberBand",
    "Score",
    "Scorer",
    "Sections",
    "Simulation",
    "Snapshot",
    "Standing",
    "Status",
    "Stretch",
    "Timing",
    "Totals",
    "Track",
    "TrackWarning",
    "Tracker",
    "TrackingRules",
    "Traffic",
    "Transition",
    "TroubleSpot",
    "Vehicle",
    "load_speed_table",
    "load_vehicle",
    "plot",
    "read_log",
    "resolve_log",
    "time_log",
]
