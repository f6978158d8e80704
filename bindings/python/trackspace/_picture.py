"""The picture that a learning environment renders."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._lines import Vehicle
from ._native import Locator, Simulation
from ._tracking import Status

Picture: TypeAlias = NDArray[np.uint8]

_PIXELS = 256
_CAR_LENGTHS = 24
"""How much the picture shows, from side to side."""
_GRASS, _ROAD, _STRIPE, _EDGE = (58, 96, 62), (72, 74, 80), (80, 82, 88), (232, 232, 232)
_OWN, _OTHER = (255, 196, 0), (72, 164, 255)


def draw(simulation: Simulation, row: int, race: range, vehicle: Vehicle) -> Picture:
    """The road and the cars of a race from above one car, which points up the picture."""
    track, fixes = simulation.course.track, simulation.fixes()
    positions, headings = simulation.positions, simulation.headings
    road = track.sections(fixes.s[row], route=int(fixes.route[row]))
    forward, right = road.forward[0], road.right[0]
    frame = np.array([forward, right])
    # Each car's nose and right side, in the road's frame. That serves axes of either hand.
    noses = headings[race] @ frame.T
    sides = noses[:, ::-1] * [-1, 1]
    own = race.index(row)
    steps = (np.arange(_PIXELS) + 0.5 - _PIXELS / 2) * _CAR_LENGTHS * vehicle.length / _PIXELS
    ahead = _CAR_LENGTHS * vehicle.length / 4 - steps
    pixels = (ahead[:, None, None] * noses[own] + steps[None, :, None] * sides[own]).reshape(-1, 2)

    found = Locator(track).locate(positions[row] + pixels @ frame)
    is_road = found.status == Status.ON
    picture = np.full((len(pixels), 3), _GRASS, np.uint8)
    picture[is_road] = _ROAD
    picture[is_road & (found.s % (4 * vehicle.length) < 2 * vehicle.length)] = _STRIPE
    picture[is_road & (np.abs(found.v) > 0.9)] = _EDGE
    centres = (positions[race] - positions[row]) @ frame.T
    for car in np.flatnonzero(np.hypot(*centres.T) < _CAR_LENGTHS * vehicle.length):
        along, across = np.abs((pixels - centres[car]) @ np.array([noses[car], sides[car]]).T).T
        picture[(along < vehicle.length / 2) & (across < vehicle.width / 2)] = _OWN if car == own else _OTHER
    return picture.reshape(_PIXELS, _PIXELS, 3)
