"""A map as a track: its walls, its start, its finish line, and the route between them."""

from cmath import phase
from functools import lru_cache
from math import degrees, inf
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from ufo_evo.maps.grid import Map, Mask
from ufo_evo.maps.routes import field_over
from ufo_evo.maps.space import Space, cells_needed
from ufo_evo.network import Floats
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.plane import length
from ufo_evo.sim.walls import Walls, clearance, way_is_clear

START, FINISH = "12"
LONGEST_LINE = 8  # cells; a station in anything wider than this is not stretched across it
LOOK_AHEAD = 24  # At the start, a craft points at a place up to this many radii along the route.


class Route(NamedTuple):
    """For each cell (row, column): the direction of the next, and the px from its middle to the goal."""

    ways: NDArray[np.uint8]
    left: Floats
    cell: float


@kernel
def route_left(route: Route, point: complex) -> float:
    """The px from `point` to the goal: 0 on it, and inf in a wall or where no way leads there."""
    row, column = int(point.imag // route.cell), int(point.real // route.cell)
    if not (0 <= row < route.left.shape[0] and 0 <= column < route.left.shape[1]):
        return inf
    if route.left[row, column] == 0:
        return 0.0
    way = int(route.ways[row, column])
    row, column = row + way // 3 - 1, column + way % 3 - 1
    return float(route.left[row, column]) + length(complex(column + 0.5, row + 0.5) * route.cell - point)


class Track:
    """If the finish line cannot be reached, the route leads to the farthest floor that can be."""

    def __init__(self, text: str, cell: float, radius: float) -> None:
        space = Space.of(text, cells_needed(radius, cell))
        self.grid = grid = space.map
        self.walls = Walls.of(grid.outline * cell, grid.size(cell), max(cell, 4 * radius))
        self.line = _finish_line(grid)  # a mask of its cells
        start, origin = _start(space), np.zeros_like(self.line)
        origin[int(start.imag), int(start.real)] = True
        free = space.under_roomy | origin
        _, from_start = field_over(free, origin)
        goal = self.line & np.isfinite(from_start)
        self.is_cut_off = not goal.any()
        ways, left = field_over(free, _far_end(free, from_start) if self.is_cut_off else goal)
        self.route = Route(ways, left * np.float32(cell), cell)
        self.start = start * cell
        self.heading = _heading(self.route, self.walls, self.start, radius)  # degrees, anticlockwise
        self.leeway = max(clearance(self.walls, self.start) - radius, 0) / 2  # px that a start may vary by
        self.length = max(route_left(self.route, self.start), cell)  # of the route, px

    def has_room(self, point: complex, radius: float) -> bool:
        cell = int(point.imag // self.route.cell), int(point.real // self.route.cell)
        is_on_floor = self.grid.floor.flat[np.ravel_multi_index(cell, self.line.shape, "clip")]
        return bool(is_on_floor) and clearance(self.walls, point) >= radius


track_of = lru_cache(maxsize=16)(Track)


def _start(space: Space) -> complex:
    """The middle of station 1, in cells; or its nearest part with room, if a craft has none there."""
    spots = np.flatnonzero(space.at_station(START))
    if not len(spots):  # on a drawing
        row, column = np.argwhere(space.map.cells == ord(START))[0]
        return complex(column + 0.5, row + 0.5)
    places = space.centres(spots)
    away = abs(places - places.mean())
    nearest = places[away < away.min() + 1e-9]
    is_block = len(nearest) == (np.ptp(nearest.real) + 1) * (np.ptp(nearest.imag) + 1)
    return complex(nearest.mean() if is_block else nearest[0])


def straight_runs(floor: Mask) -> list[NDArray[np.int32]]:
    """Numbers each unbroken run of floor: first those along the rows, then those along the columns."""
    along_rows = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    return [scipy.ndimage.label(floor, direction)[0] for direction in (along_rows, along_rows.T)]


def _finish_line(grid: Map) -> Mask:
    """Station 2, stretched across its corridor. Whiskers cannot sense it, so craft cannot aim for it."""
    station, lines = grid.cells == ord(FINISH), []
    for runs in straight_runs(grid.floor):
        line = np.isin(runs, runs[station])
        if np.bincount(runs[line]).max() <= LONGEST_LINE and ord(START) not in grid.cells[line]:
            lines.append(line)
    return min(lines, key=np.count_nonzero, default=station)


def _far_end(free: Mask, out: Floats) -> Mask:
    """Returns the end of the floor that is farthest from the start. `out` is each cell's distance from it."""
    farthest = out[np.isfinite(out)].max()
    return free & (out >= max(farthest - 2, farthest / 2)) & (out <= farthest)


def _heading(route: Route, walls: Walls, start: complex, radius: float) -> float:
    """Returns the heading to the farthest cell of the route's first stretch that is in plain sight."""
    row, column, aim = int(start.imag // route.cell), int(start.real // route.cell), start
    for _ in range(int(LOOK_AHEAD * radius / route.cell) + 1):
        down, right = divmod(int(route.ways[row, column]), 3)
        row, column = row + down - 1, column + right - 1
        onward = complex(column + 0.5, row + 0.5) * route.cell
        if aim == start or way_is_clear(walls, start, onward, 1.5 * radius):
            aim = onward
    return -degrees(phase(aim - start)) % 360
