"""The way from any free point to a destination: a station, or a patch of floor.

Each destination has a field that gives every cell its next cell on a shortest path. Agents share the
fields, so memory does not grow with their number.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
import scipy
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.fields import fields_to
from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import Space
from ufo_evo.sim.fleet import Ints

MOST_PATCHES, MOST_ENTRIES = 128, 2**26  # of destinations, and of destinations x cells


class Routes(NamedTuple):
    """Cells are numbered row by row. Destination d has the cells `spots[starts[d]:starts[d + 1]]`."""

    fields: NDArray[np.uint8]  # (destination, cell)
    starts: Ints
    spots: Ints
    roomy: Mask
    columns: int
    cell: float  # a cell's side
    width: int  # of the square around a roomy cell

    @classmethod
    def to(cls, space: Space, cell: float, targets: Sequence[Ints], areas: Sequence[Ints]) -> "Routes":
        """Field d leads to the nearest cell of `targets[d]`. Goals are drawn from `areas[d]`."""
        columns, fields = space.roomy.shape[1], fields_to(space, targets)
        starts, spots = np.cumsum([0, *map(len, areas)]), np.concatenate([np.empty(0, np.int64), *areas])
        return cls(fields, starts, spots, space.roomy.ravel(), columns, cell, space.width)

    @classmethod
    def between_stations(cls, space: Space, cell: float) -> "Routes":
        stations = [np.flatnonzero(space.at_station(digit) & space.used) for digit in space.trip_stations]
        return cls.to(space, cell, stations, stations)

    @classmethod
    def between_patches(cls, space: Space, cell: float, rng: Generator, most: int = MOST_PATCHES) -> "Routes":
        """Random squares of open floor, which together are about as large as the floor."""
        used, columns = space.used_cells, space.used.shape[1]
        count = min(most, MOST_ENTRIES // space.used.size, len(used))
        hubs, widest = rng.choice(used, count, replace=False), round(sqrt(len(used) / count) / 2)
        room = scipy.ndimage.distance_transform_cdt(np.pad(space.used, 1))[1:-1, 1:-1].ravel()
        steps = [np.arange(-half, half + 1) for half in np.minimum(room[hubs] - 1, widest)]
        areas = [
            hub + (columns * step[:, None] + step).ravel() for hub, step in zip(hubs, steps, strict=True)
        ]
        return cls.to(space, cell, list(hubs[:, None]), areas)
