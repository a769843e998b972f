"""Checks that `number` agents of up to `radius` fit a map. Each error says where, and how to fix it."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil, floor, log10, pi

import numpy as np
import scipy

from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Drawing, Map, Mask
from ufo_evo.maps.space import ELBOW_ROOM, Space, cells_needed

MOST_RADII = 20_000  # across the world; beyond, float32 rounds positions by too much
MOST_CELLS = 12  # across an agent; the work of finding walls and routes grows with the square of this
MOST_COVER = 0.36  # discs that are dropped at random jam at 0.547, and sooner in a small space
TIGHTEST = 0.1  # A cell counts as room for an agent only if its centre can be in this share of the cell.
MOST_LOST = 0.1  # the share of the floor that may lie behind doors that are too narrow
SMALL_PICTURE = 200  # pixels across
NOOK = 4  # A cut-off part is ignored if it is no larger than this many squares of an agent's width.


def check_fit(drawing: Drawing, cell: float, radius: float, number: int) -> None:
    grid = Map.of(drawing.text)
    space = Space.of(drawing.text, cells_needed(radius, cell))
    problem = (
        _content_problem(drawing, grid)
        or _scale_problem(grid, cell, radius)
        or _door_problem(drawing, space, radius)
    )
    if problem:
        raise InputError(f"{drawing.source}: {problem}")
    if number > (most := capacity(drawing.text, cell, radius)):
        raise InputError(
            f"{drawing.source}: it has room for {most:,} agents of radius {radius:g}, not {number:,}; "
            f"lower population, or raise cell to {cell_with_room(drawing.text, cell, radius, number):g}"
        )


def check_unfinished(drawing: Drawing, cell: float, radius: float, number: int) -> None:
    """Checks a map that is being drawn. It may be in pieces, if together they have room for everyone."""
    room = capacity(drawing.text, cell, radius, anywhere=True)
    if problem := _scale_problem(Map.of(drawing.text), cell, radius):
        raise InputError(f"{drawing.source}: {problem}")
    if room < number:
        raise InputError(
            f"{drawing.source}: that leaves room for {room:,} agents, not {number:,}; "
            "erase some wall, or lower population"
        )


def cell_with_room(text: str, cell: float, radius: float, number: int) -> float:
    """Returns `cell`, raised until the agents fit. No size helps a map without floor."""
    while Map.of(text).floor.any() and capacity(text, cell, radius) < number:
        cell = _rounded(1.05 * cell, ceil)
    return cell


def pixels_in_a_cell(drawing: Drawing, cell: float, radius: float, number: int) -> int:
    """How many of a large picture's pixels to put across `cell`, so that agents are not mere specks on it.

    It is the largest number that leaves the doors wide enough for two agents, and the floor half empty.
    """
    if drawing.is_picture and max(Map.of(drawing.text).cells.shape) > SMALL_PICTURE:
        for pixels in (8, 4, 2):
            for_two = Space(Map.of(drawing.text), 2 * pixels)
            if (
                for_two.used.any()
                and _floor_cut_off(for_two, MOST_LOST / 10) is None
                and capacity(drawing.text, cell / pixels, radius) >= 2 * number
            ):
                return pixels
    return 1


@lru_cache(maxsize=16)
def capacity(text: str, cell: float, radius: float, anywhere: bool = False) -> int:
    """How many agents are sure to find room when they are dropped at random, with one place to spare.

    They land where trips take place, or else `anywhere` on the floor.
    """
    space, room = Space.of(text, cells_needed(radius, cell)), ELBOW_ROOM * radius
    places = space.roomy if anywhere else space.used
    # From the middle of a cell an agent can go half a cell towards a roomy one, and otherwise the slack.
    leeway = np.where(np.pad(places, 1), np.float32(0.5), np.float32(space.width / 2 - room / cell))
    share = (leeway[1:-1, :-2] + leeway[1:-1, 2:]) * (leeway[:-2, 1:-1] + leeway[2:, 1:-1])
    cells = np.count_nonzero(places & (share >= TIGHTEST))
    return max(int(MOST_COVER * cells * cell**2 / (pi * room**2)) - 1, min(int(cells), 1))


def _content_problem(drawing: Drawing, grid: Map) -> str | None:
    if not grid.floor.any():
        return f"it has no floor; draw some {'in white, as dark is wall' if drawing.is_picture else 'with .'}"
    if len(grid.stations) == 1:
        return f"{_station(drawing, grid.stations[0])} is the only one; add a second to go to, or remove it"
    return None


def _scale_problem(grid: Map, cell: float, radius: float) -> str | None:
    if (across := max(grid.size(cell)) / radius) > MOST_RADII:
        return (
            f"it is {across:,.0f} radii across, over the limit of {MOST_RADII:,}; "
            f"lower cell to {_rounded(cell * MOST_RADII / across, floor):g} or less, or use larger agents"
        )
    if (width := cells_needed(radius, cell)) > MOST_CELLS:
        return (
            f"an agent of radius {radius:g} is {width} cells wide, over the limit of {MOST_CELLS}; "
            f"{_widen(radius, MOST_CELLS)}, and scale the map down to match"
        )
    return None


def _door_problem(drawing: Drawing, space: Space, radius: float) -> str | None:
    def too_narrow(row: int, column: int, width: int, behind: str) -> str:
        return (
            f"the door at {drawing.place(row, column)} is too narrow, which cuts off {behind}: "
            f"its width is {width}, and an agent of radius {radius:g} needs {space.width} cells; "
            f"widen it, or {_widen(radius, width)}"
        )

    if not len(space.used_cells):
        return (
            f"all of its floor is too narrow: an agent of radius {radius:g} needs {space.width} x "
            f"{space.width} cells; {_widen(radius, 1)}"
        )
    if cut_off := space.cut_off_stations:
        if door := _door_to(space, space.map.cells == ord(cut_off[0])):
            return too_narrow(*door, f"station {cut_off[0]}")
        return f"{_station(drawing, cut_off[0])} cannot be reached; open a way to it, or remove it"
    lost = None if space.map.stations or space.width == 1 else _floor_cut_off(space, MOST_LOST)
    if lost is not None and (door := _door_to(space, lost)):
        return too_narrow(*door, "much of the floor")
    return None


@lru_cache(maxsize=16)
def _floor_cut_off(space: Space, tolerated_share: float) -> Mask | None:
    """If too much floor is behind narrow doors, returns the innermost cells of the largest such part.

    Nooks and sealed pockets do not count.
    """
    floor = Space(space.map, 1).joined_to(space.used)
    parts = scipy.ndimage.label(floor & ~space.under_used)[0]
    sizes = np.bincount(parts[parts > 0], minlength=1)
    if sizes[sizes > NOOK * space.width**2].sum() <= tolerated_share * floor.sum():
        return None
    depth = scipy.ndimage.distance_transform_cdt(np.pad(parts == sizes.argmax(), 1))[1:-1, 1:-1]
    return depth == depth.max()


def _door_to(space: Space, target: Mask) -> tuple[int, int, int] | None:
    """Returns the row, column and width of the narrowest place on the widest way to `target`, if any."""
    reached = space.under_used
    for width in range(space.width - 1, 0, -1):
        narrower = Space(space.map, width)
        further = narrower.under(narrower.joined_to(space.used))
        if (further & target).any():
            beyond = scipy.ndimage.binary_propagation(target & further & ~reached, mask=further & ~reached)
            row, column = np.argwhere(beyond & scipy.ndimage.binary_dilation(reached))[0]
            return int(row), int(column), width
        reached = further
    return None


def _station(drawing: Drawing, digit: str) -> str:
    row, column = np.argwhere(Map.of(drawing.text).cells == ord(digit))[0]
    return f"station {digit} at {drawing.place(row, column)}"


def _widen(radius: float, cells: int) -> str:
    return f"raise cell to {_rounded(2 * ELBOW_ROOM * radius / cells, ceil):g} or more"


def _rounded(value: float, way: Callable[[float], int]) -> float:
    """Rounds to three significant digits, by `way` (floor or ceil)."""
    unit = 10.0 ** (floor(log10(value)) - 2)
    return way(value / unit) * unit
