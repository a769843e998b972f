"""Finds a free spot for a newborn, in a time that does not grow with the fleet."""

from math import sqrt

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel, step

NOWHERE = -1e9  # the position of a slot that is not in the arena
END = -1


class Vacancies:
    """A cell grid over `position`. It is valid for as long as only `move` changes that array.

    Each cell holds a linked list of slots: `first[row, column]`, then `following[slot]`, until END.
    """

    def __init__(self, position: Floats, size: tuple[float, float], spacing: float) -> None:
        (width, height), count = size, position.shape[1]
        side = max(1.001 * spacing, sqrt(width * height / count))
        first = np.full((int(height / side) + 1, int(width / side) + 1), END)
        self._grid, self._spacing = (position, first, np.empty(count, np.int64), side), np.float32(spacing)
        _link(*self._grid, 0, count)

    def has_room(self, slot: int, spot: tuple[float, float]) -> bool:
        """Whether everyone but `slot` is at least the spacing away from `spot`."""
        return _has_room(*self._grid, slot, *spot, self._spacing)

    def move(self, slot: int, spot: tuple[float, float]) -> None:
        _move(*self._grid, slot, *spot)


@step
def _cell(first: Ints, side: float, x: np.float32, y: np.float32) -> tuple[int, int]:
    """Returns the (row, column) of a point's cell, or of the nearest if it is outside the arena."""
    rows, columns = first.shape
    return min(max(int(y / side), 0), rows - 1), min(max(int(x / side), 0), columns - 1)


@kernel
def _link(position: Floats, first: Ints, following: Ints, side: float, start: int, stop: int) -> None:
    for slot in range(start, stop):
        if position[0, slot] != NOWHERE:
            cell = _cell(first, side, position[0, slot], position[1, slot])
            following[slot], first[cell] = first[cell], slot


@kernel
def _move(position: Floats, first: Ints, following: Ints, side: float, slot: int, x: float, y: float) -> None:
    if position[0, slot] != NOWHERE:
        cell = _cell(first, side, position[0, slot], position[1, slot])
        before, other = END, first[cell]
        while other != slot:
            if other == END:
                raise AssertionError("a position has changed, and the vacancies were not made anew")
            before, other = other, following[other]
        if before == END:
            first[cell] = following[slot]
        else:
            following[before] = following[slot]
    position[0, slot], position[1, slot] = x, y
    _link(position, first, following, side, slot, slot + 1)


@kernel
def _has_room(
    position: Floats, first: Ints, following: Ints, side: float, slot: int, spot_x: float, spot_y: float,
    spacing: np.float32,
) -> bool:  # fmt: skip
    x, y = np.float32(spot_x), np.float32(spot_y)
    row, column = _cell(first, side, x, y)
    for near_row in range(max(row - 1, 0), min(row + 2, first.shape[0])):
        for near_column in range(max(column - 1, 0), min(column + 2, first.shape[1])):
            other = first[near_row, near_column]
            while other != END:
                dx, dy = position[0, other] - x, position[1, other] - y
                if other != slot and dx * dx + dy * dy < spacing * spacing:
                    return False
                other = following[other]
    return True
