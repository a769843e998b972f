"""The way from any free point to a destination: a station, or a patch of floor.

Each destination has a field that gives every cell its next cell on a shortest path. Agents share the
fields, so memory does not grow with their number.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import Space
from ufo_evo.sim.fleet import Ints

STAY = 4  # a field's entries are 3 x (rows down + 1) + columns right + 1
MOST_PATCHES, MOST_ENTRIES = 128, 2**24  # of destinations, and of destinations x cells
SQUEEZE = 1e6  # the cost of a cell without room, which only those who are in one use, to get out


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
        from scipy.sparse.csgraph import dijkstra

        columns, graph = space.roomy.shape[1], _graph(space)
        fields = np.full((len(targets), space.roomy.size), STAY, np.uint8)
        for field, target in zip(fields, targets, strict=True):
            onward = dijkstra(graph, indices=target, min_only=True, return_predecessors=True)[1]
            cells = np.flatnonzero(onward >= 0)
            down, right = np.subtract(np.divmod(onward[cells], columns), np.divmod(cells, columns))
            field[cells] = 3 * (down + 1) + right + 1
        starts, spots = np.cumsum([0, *map(len, areas)]), np.concatenate([np.empty(0, np.int64), *areas])
        return cls(fields, starts, spots, space.roomy.ravel(), columns, cell, space.width)

    @classmethod
    def between_stations(cls, space: Space, cell: float) -> "Routes":
        stations = [np.flatnonzero(space.at_station(digit) & space.used) for digit in space.map.stations]
        return cls.to(space, cell, stations, stations)

    @classmethod
    def between_patches(cls, space: Space, cell: float, rng: Generator) -> "Routes":
        """Random squares of open floor, which together are about as large as the floor."""
        from scipy.ndimage import distance_transform_cdt

        used, columns = space.used_cells, space.used.shape[1]
        count = min(MOST_PATCHES, MOST_ENTRIES // space.used.size, len(used))
        hubs, widest = rng.choice(used, count, replace=False), round(sqrt(len(used) / count) / 2)
        room = distance_transform_cdt(np.pad(space.used, 1))[1:-1, 1:-1].ravel()
        steps = [np.arange(-half, half + 1) for half in np.minimum(room[hubs] - 1, widest)]
        areas = [
            hub + (columns * step[:, None] + step).ravel() for hub, step in zip(hubs, steps, strict=True)
        ]
        return cls.to(space, cell, list(hubs[:, None]), areas)


def _graph(space: Space) -> object:
    """Each floor cell joined to its eight neighbours, but never diagonally past a corner."""
    from scipy.sparse import csr_array

    (rows, columns), floor, roomy = space.roomy.shape, np.pad(space.map.floor, 1), np.pad(space.roomy, 1)
    steps = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

    def joined(mask: Mask, down: int, right: int) -> Mask:
        corners = [(1 + y, 1 + x) for y in (0, down) for x in (0, right)]
        return np.all([mask[y : y + rows, x : x + columns] for y, x in corners], axis=0).ravel()

    linked, easy = (np.column_stack([joined(mask, *step) for step in steps]) for mask in (floor, roomy))
    cell, which = (index.astype(np.int32) for index in linked.nonzero())
    costs = np.hypot(*np.transpose(steps))[which] * np.where(easy[linked], 1, SQUEEZE)
    others = cell + np.array([down * columns + right for down, right in steps], np.int32)[which]
    starts = np.concatenate([[0], linked.sum(axis=1).cumsum()]).astype(np.int32)
    return csr_array((costs, others, starts), shape=(rows * columns,) * 2)
