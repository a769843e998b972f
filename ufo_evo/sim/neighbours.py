"""Neighbour search. `plain_neighbours` defines it; two compiled searches give the same lists."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload
from numpy.typing import NDArray

from ufo_evo.network import Floats
from ufo_evo.sim.kernel import inline, kernel
from ufo_evo.sim.lanes import LANES, bits_below, load

# Unsigned, which spares Numba a check for a negative index at each use.
Slots = NDArray[np.uint32]

GRID_FROM = 400  # UFOs; `benchmarks/scale.py` shows where the two searches cross
REUSE_TICKS = 8


class Neighbours(NamedTuple):
    """UFO i's neighbours are `others[starts[i]:starts[i + 1]]`, in slot order."""

    starts: Slots
    others: Slots


def plain_neighbours(position: Floats, slot: int, radius: float) -> list[int]:
    """The other slots whose centres are closer to `slot`'s than `radius`. `position` is (2, UFO)."""
    distance = np.hypot(*(position - position[:, slot, None]))
    return [other for other in np.flatnonzero(distance < radius).tolist() if other != slot]


def find_neighbours(position: Floats, radius: np.float32) -> Neighbours:
    return (all_pairs if position.shape[1] < GRID_FROM else cell_grid)(position, radius)


class NeighbourSearch:
    """Neighbour lists that last several ticks. They include some UFOs out of range, so test each distance.

    A small fleet's kernel fills its own lists with `refresh`, and so runs on without returning to Python.
    A large fleet gets new lists for each tick, since a birth would spoil them nearly that often anyway.
    """

    def __init__(self, position: Floats) -> None:
        self.position = position
        self.room = _room_for_all_pairs(position.shape[1]) if position.shape[1] < GRID_FROM else None

    def prepare(self, ticks: int, radius: np.float32, stride: np.float32) -> tuple[int, Neighbours]:
        """How many of `ticks` a kernel may run, and its lists, if UFOs move up to `stride` px a tick."""
        if self.room:
            return ticks, self.room
        return min(ticks, 1), cell_grid(self.position, np.float32(radius + 2 * stride + 1))


@inline
def refresh(
    near: Neighbours, position: Floats, done: int, ticks: int, radius: np.float32, stride: np.float32
) -> None:
    """Refills a small fleet's lists when due; call it after each move. A search serves several ticks."""
    if position.shape[1] < GRID_FROM and done % REUSE_TICKS == 0:
        ahead = min(ticks - done, REUSE_TICKS) - 1
        _test_all_pairs(position, np.float32(radius + 2 * stride * ahead + 1), near)


def all_pairs(position: Floats, radius: np.float32) -> Neighbours:
    starts, others = near = _room_for_all_pairs(position.shape[1])
    _test_all_pairs(position, radius, near)
    return Neighbours(starts, others[: starts[-1]])


def _room_for_all_pairs(count: int) -> Neighbours:
    return Neighbours(np.zeros(count + 1, np.uint32), np.empty(count * count, np.uint32))


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


overload(_lowest_bit)(lambda bits: lambda bits: trailing_zeros(bits))  # one instruction, once compiled


@kernel
def _test_all_pairs(position: Floats, radius: np.float32, near: Neighbours) -> None:
    """Fills `near`. A branch for each pair is too slow, so 64 tests are gathered as bits and then read."""
    count, found = position.shape[1], np.uint32(0)
    for i in range(count):
        x, y = position[0, i], position[1, i]
        for first in range(0, count, 64):
            bits = 0
            for column in range(first, min(first + 64, count), LANES):
                dx, dy = load(position, 0, column) - x, load(position, 1, column) - y
                bits |= bits_below(dx * dx + dy * dy, radius * radius) << (column - first)
            while bits:
                other = first + _lowest_bit(bits)
                near.others[found] = other
                found = np.uint32(found + ((other != i) & (other < count)))
                bits &= bits - 1
        near.starts[i + 1] = found


class _Grid(NamedTuple):
    """Cell c holds the slots `member[start[c]:start[c + 1]]`, whose positions (rank, 2) are in `place`."""

    columns: int
    cell_of: Slots
    start: Slots
    member: Slots
    place: Floats


def cell_grid(position: Floats, radius: np.float32) -> Neighbours:
    """Sort UFOs into square cells at least `radius` wide, and test only the nine cells around each."""
    count = position.shape[1]
    (left, top), (right, bottom) = position.min(axis=1).tolist(), position.max(axis=1).tolist()
    width, height = right - left, bottom - top
    # A sparse fleet gets wider cells, so that there are never many more cells than UFOs.
    side = max(1.001 * float(radius), sqrt(width * height / (4 * count)), max(width, height) / count)
    columns, rows = int(width / side) + 3, int(height / side) + 3  # with an empty border
    cell_of, member = np.empty((2, count), np.uint32)
    start, place = np.zeros(columns * rows + 2, np.uint32), np.empty((count, 2), np.float32)
    grid = _Grid(columns, cell_of, start, member, place)
    room = _sort_into_cells(position, left, top, side, grid)
    starts, others = near = Neighbours(np.zeros(count + 1, np.uint32), np.empty(room, np.uint32))
    _test_nine_cells(position, radius, grid, near)
    return Neighbours(starts, others[: starts[-1]])


@kernel
def _sort_into_cells(position: Floats, left: float, top: float, side: float, grid: _Grid) -> int:
    """A counting sort. Returns how many pairs there are to test."""
    columns, cell_of, start, member, place = grid
    for i in range(len(member)):
        row, column = int((position[1, i] - top) / side), int((position[0, i] - left) / side)
        cell_of[i] = (row + 1) * columns + column + 1
        start[cell_of[i] + 2] += 1
    for cell in range(1, len(start)):
        start[cell] += start[cell - 1]
    for i in range(len(member)):
        rank = start[cell_of[i] + 1]
        start[cell_of[i] + 1] += 1
        member[rank], place[rank, 0], place[rank, 1] = i, position[0, i], position[1, i]
    pairs = 0
    for i in range(len(member)):
        for middle in (cell_of[i] - columns, cell_of[i] + 0, cell_of[i] + columns):
            pairs += int(start[middle + 2] - start[middle - 1])
    return int(pairs)


@kernel
def _test_nine_cells(position: Floats, radius: np.float32, grid: _Grid, near: Neighbours) -> None:
    (columns, cell_of, start, member, place), (starts, others), found = grid, near, 0
    for i in range(len(member)):
        for middle in (cell_of[i] - columns, cell_of[i] + 0, cell_of[i] + columns):
            for rank in range(start[middle - 1], start[middle + 2]):
                dx, dy = place[rank, 0] - position[0, i], place[rank, 1] - position[1, i]
                others[found] = member[rank]
                found += int((dx * dx + dy * dy < radius * radius) & (member[rank] != i))
        for k in range(starts[i] + 1, found):  # insertion sort: the lists are short
            slot = others[k]
            while k > starts[i] and others[k - 1] > slot:
                others[k] = others[k - 1]
                k -= 1
            others[k] = slot
        starts[i + 1] = found
