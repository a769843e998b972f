"""Routes from any free point to a destination: a station, or a patch of floor.

Each destination has a field that gives every cell its next cell on a shortest path. Agents share the fields,
so memory does not grow with their number. An agent aims at the furthest cell of its path that it can reach in
a straight line, so it cuts corners as closely as its own radius allows.
"""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import scipy
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import Space
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import length
from ufo_evo.sim.walls import Walls, way_is_clear

STAY = 4  # A "way" is a step to a neighbour: 3 x (rows down + 1) + columns right + 1. 8 - way leads back.
STRAIGHT, DIAGONAL = 70, 99  # lengths of a step: 99 / 70 is the root of 2, to four decimals
UNREACHED = 2**31 - 1
MOST_PATCHES, MOST_ENTRIES = 128, 2**26  # of destinations, and of destinations x cells
GOAL = -1  # As an aim, this is the goal itself. As a destination, it means that no route is needed.
NO_AIM = -2
# In radii. A new aim needs more clearance than the present one, because an agent can slide round a corner.
ROOM_TO_AIM, ROOM_TO_KEEP, FARTHEST_AIM = 1.15, 0.7, 40


def fields_to(space: Space, targets: Sequence[Ints]) -> NDArray[np.uint8]:
    """Returns a way for each (target, cell). Ways keep to roomy cells, and elsewhere lead back to those."""
    columns, size = space.roomy.shape[1], space.roomy.size
    roomy, tight = _open_ways(space.roomy), _open_ways(space.map.floor)
    rim = np.flatnonzero(roomy != tight)
    fields = np.full((len(targets), size), STAY, np.uint8)
    distance, queues = np.empty(size, np.int32), np.empty((2, size), np.int32)
    for field, target in zip(fields, targets, strict=True):
        distance[:] = UNREACHED
        _spread(target, roomy, columns, field, distance, queues)
        distance[distance != UNREACHED] = 0  # so that no narrow shortcut replaces a roomy way
        _spread(rim[distance[rim] == 0], tight, columns, field, distance, queues)
    return fields


def field_over(free: Mask, targets: Mask) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """(row, column): the way to the nearest target, and how many cells away that is; inf if cut off."""
    field, distance = np.full(free.size, STAY, np.uint8), np.full(free.size, UNREACHED, np.int32)
    queues = np.empty((2, free.size), np.int32)
    _spread(np.flatnonzero(targets), _open_ways(free), free.shape[1], field, distance, queues)
    cells = np.where(distance == UNREACHED, np.inf, distance / STRAIGHT).astype(np.float32)
    return field.reshape(free.shape), cells.reshape(free.shape)


def _open_ways(free: Mask) -> NDArray[np.uint16]:
    """For each cell, a bit for each way that stays on `free` cells and cuts no corner."""
    (rows, columns), padded, bits = free.shape, np.pad(free, 1), np.zeros(free.shape, np.uint16)
    for way in {*range(9)} - {STAY}:
        y, x = divmod(way, 3)
        corners = [padded[top:, left:][:rows, :columns] for top in (1, y) for left in (1, x)]
        bits[np.all(corners, axis=0)] |= 1 << way
    return bits.ravel()


@kernel
def _spread(
    sources: Ints, open_ways: NDArray[np.uint16], columns: int, field: NDArray[np.uint8],
    distance: NDArray[np.int32], queues: NDArray[np.int32],
) -> None:  # fmt: skip
    """Point every cell that the search reaches back at the cell that it was reached from.

    Dijkstra's search. Steps have only two lengths, so two plain queues stay sorted and replace its heap.
    """
    straight, diagonal = queues[0], queues[1]
    for k in range(len(sources)):
        straight[k], distance[sources[k]] = sources[k], 0
    next_straight, straights, next_diagonal, diagonals = 0, len(sources), 0, 0
    while next_straight < straights or next_diagonal < diagonals:
        if next_diagonal == diagonals or (
            next_straight < straights
            and distance[straight[next_straight]] <= distance[diagonal[next_diagonal]]
        ):
            cell, next_straight = straight[next_straight], next_straight + 1
        else:
            cell, next_diagonal = diagonal[next_diagonal], next_diagonal + 1
        ways, so_far = open_ways[cell], distance[cell]
        for way in range(9):
            other, is_straight = cell + (way // 3 - 1) * columns + way % 3 - 1, way % 2 == 1
            further = so_far + (STRAIGHT if is_straight else DIAGONAL)
            if ways >> way & 1 and further < distance[other]:
                distance[other], field[other] = further, 8 - way
                if is_straight:
                    straight[straights], straights = other, straights + 1
                else:
                    diagonal[diagonals], diagonals = other, diagonals + 1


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


@kernel
def centre(routes: Routes, cell: int) -> complex:
    shift = 1.0 if routes.roomy[cell] and routes.width % 2 == 0 else 0.5
    return complex(cell % routes.columns + shift, cell // routes.columns + shift) * routes.cell


@kernel
def next_cell(routes: Routes, destination: int, cell: int) -> int:
    """Returns the next cell on the way to `destination`, or the same cell at the end of the way."""
    way = int(routes.fields[destination, cell])
    return cell + (way // 3 - 1) * routes.columns + way % 3 - 1


@step
def _way_in(routes: Routes, walls: Walls, here: complex) -> int:
    """The nearest roomy cell in sight, or else the cell that `here` is in."""
    columns, rows, width = routes.columns, len(routes.roomy) // routes.columns, routes.width
    column = min(max(int(here.real / routes.cell), 0), columns - 1)
    row = min(max(int(here.imag / routes.cell), 0), rows - 1)
    nearest, least = row * columns + column, inf
    for y in range(max(row - width, 0), min(row + width + 1, rows)):
        for x in range(max(column - width, 0), min(column + width + 1, columns)):
            cell = y * columns + x
            away = length(centre(routes, cell) - here) if routes.roomy[cell] else inf
            if away < least and way_is_clear(walls, here, centre(routes, cell), 0.0):
                nearest, least = cell, away
    return nearest


@kernel
def take_aim(
    routes: Routes, walls: Walls, destination: int, aim: int, here: complex, goal: complex, radius: float
) -> int:
    """The cell to head for, given the last `aim`; or GOAL, if the way to `goal` is clear."""
    room = (ROOM_TO_KEEP if aim == GOAL else ROOM_TO_AIM) * radius
    if destination == GOAL or way_is_clear(walls, here, goal, room):
        return GOAL
    if aim < 0 or not way_is_clear(walls, here, centre(routes, aim), ROOM_TO_KEEP * radius):
        aim = _way_in(routes, walls, here)
    while True:
        onward, away = next_cell(routes, destination, aim), length(centre(routes, aim) - here)
        if onward == aim or away > FARTHEST_AIM * radius:
            return aim
        if away > radius / 2 and not way_is_clear(walls, here, centre(routes, onward), ROOM_TO_AIM * radius):
            return aim
        aim = onward
