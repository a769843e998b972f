"""A field gives every cell its next cell on a shortest path to a destination.

This is Dijkstra's search. Steps have only two lengths, so two plain queues stay sorted and replace its heap.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import Space
from ufo_evo.sim.fleet import Ints
from ufo_evo.sim.kernel import kernel

STAY = 4  # a way is 3 x (rows down + 1) + columns right + 1, so 8 - way is the way back
STRAIGHT, DIAGONAL = 70, 99  # lengths of a step: 99 / 70 is the root of 2, to four decimals
UNREACHED = 2**31 - 1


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
    """Point every cell that the search reaches back at the cell that it was reached from."""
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
