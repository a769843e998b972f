"""Who is near whom. Both searches give the same lists, in the same order.

A result is `(starts, others)`: UFO i's neighbours are `others[starts[i]:starts[i + 1]]`, in seat order.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ufo_evo.network import Floats
from ufo_evo.sim.kernel import inline, kernel

# Unsigned, which spares Numba a check for a negative index at each use.
Seats = NDArray[np.uint32]
Neighbours = tuple[Seats, Seats]

GRID_FROM = 400  # UFOs; `benchmarks/scale.py` shows where the two searches cross
REUSE_TICKS = 8


@kernel
def find_neighbours(position: Floats, radius: np.float32) -> Neighbours:
    if position.shape[1] < GRID_FROM:
        return all_pairs(position, radius)
    return cell_grid(position, radius)


@inline
def search_plan(count: int, ticks: int, radius: np.float32, step: np.float32) -> tuple[int, np.float32]:
    """For how many ticks one search can serve, and how far it must then look, if UFOs move `step` a tick.

    Its lists hold some UFOs that are out of range, so users still test each distance. A large fleet has a
    death, and so a newborn somewhere else, nearly every tick: looking ahead would be wasted on it.
    """
    reuse = min(ticks, REUSE_TICKS) if count < GRID_FROM else 1
    return reuse, np.float32(radius + 2 * step * (reuse - 1) + 1)


@inline
def _with_room(others: Seats, needed: int) -> Seats:
    larger = np.empty(2 * needed, np.uint32)
    for i in range(len(others)):
        larger[i] = others[i]
    return larger


@kernel
def all_pairs(position: Floats, radius: np.float32) -> Neighbours:
    """Test every pair, with one bit for each answer so that the tests run in vector registers."""
    count = position.shape[1]
    near = np.zeros(((count + 31) // 32, count), np.uint32)
    for j in range(count):
        x, y, word, bit = position[0, j], position[1, j], j >> 5, np.uint32(1 << (j & 31))
        for i in range(count):
            dx, dy = x - position[0, i], y - position[1, i]
            near[word, i] |= bit if dx * dx + dy * dy < radius * radius else np.uint32(0)
        near[word, j] &= ~bit

    starts, others = np.zeros(count + 1, np.uint32), np.empty(count * count, np.uint32)
    found = 0
    for i in range(count):
        for word in range(len(near)):
            bits = np.int64(near[word, i])
            while bits:
                others[found] = 32 * word + trailing_zeros(bits)
                found += 1
                bits &= bits - 1
        starts[i + 1] = found
    return starts, others[:found]


@kernel
def cell_grid(position: Floats, radius: np.float32) -> Neighbours:
    """Sort UFOs into square cells at least `radius` wide, and test only the nine cells around each."""
    count = position.shape[1]
    left, top = np.float64(position[0].min()), np.float64(position[1].min())
    width, height = position[0].max() - left, position[1].max() - top
    # A sparse fleet gets wider cells, so that there are never many more cells than UFOs.
    side = max(1.001 * radius, np.sqrt(width * height / (4 * count)), max(width, height) / count)
    columns, rows = int(width / side) + 3, int(height / side) + 3  # with an empty border

    cell_of, cell_start = np.empty(count, np.uint32), np.zeros(columns * rows + 2, np.uint32)
    for i in range(count):
        cell_of[i] = (
            (int((position[1, i] - top) / side) + 1) * columns + int((position[0, i] - left) / side) + 1
        )
        cell_start[cell_of[i] + 2] += 1
    for cell in range(1, len(cell_start)):
        cell_start[cell] += cell_start[cell - 1]
    member, place = np.empty(count, np.uint32), np.empty((count, 2), np.float32)
    for i in range(count):
        slot = cell_start[cell_of[i] + 1]
        cell_start[cell_of[i] + 1] += 1
        member[slot], place[slot, 0], place[slot, 1] = i, position[0, i], position[1, i]

    starts, others = np.zeros(count + 1, np.uint32), np.empty(8 * count, np.uint32)
    found = 0
    for i in range(count):
        if found + count > len(others):
            others = _with_room(others, found + count)
        for row in range(-1, 2):
            middle = cell_of[i] + row * columns
            for slot in range(cell_start[middle - 1], cell_start[middle + 2]):
                dx, dy = place[slot, 0] - position[0, i], place[slot, 1] - position[1, i]
                others[found] = member[slot]
                found += (dx * dx + dy * dy < radius * radius) & (member[slot] != i)
        for k in range(starts[i] + 1, found):  # insertion sort: the lists are short
            seat = others[k]
            while k > starts[i] and others[k - 1] > seat:
                others[k] = others[k - 1]
                k -= 1
            others[k] = seat
        starts[i + 1] = found
    return starts, others[:found]
