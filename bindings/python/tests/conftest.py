import os
from pathlib import Path

import numpy as np
import pytest

import trackspace as ts


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("TRACKSPACE_DATA"):
        pytest.skip("TRACKSPACE_DATA is not set")
    return Path(os.environ["TRACKSPACE_DATA"])


@pytest.fixture(scope="session")
def straight():
    """1,000 m along x, from 4 m on the left (+y) to 6 m on the right."""
    return ts.Track(ts.Centreline([[0, 0], [1000, 0]], width_left=4, width_right=6), closed=False)


@pytest.fixture(scope="session")
def ring():
    """Anticlockwise from +x, with a radius of 100 m and a width of 10 m."""
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    return ts.Track(ts.Centreline(100 * np.column_stack([np.cos(angles), np.sin(angles)]), 10))
