"""Makes random tracks as the text of a map: right-angled ones like those people type, and winding ones."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.scenarios.course.track import FINISH, START

NARROWEST, WIDEST = 2, 6  # cells across a corridor
Walk = list[tuple[int, int]]


def random_track(rng: Generator) -> str:
    rows, columns = rng.permutation([rng.integers(3, 5), rng.integers(4, 8)]).tolist()
    walk = max((_walk(rng, rows, columns) for _ in range(4)), key=len)
    cells = _right_angled(rng, walk) if rng.random() < 0.6 else _winding(rng, walk)
    down, across = (cells != WALL).nonzero()
    cells = cells[down.min() : down.max() + 1, across.min() : across.max() + 1]
    return Map(np.pad(cells, 1, constant_values=WALL)).text


def _walk(rng: Generator, rows: int, columns: int) -> Walk:
    """Returns a random walk on a lattice, which ends when it is boxed in. Some are mostly straight."""
    walk, straightness = [(int(rng.integers(rows)), int(rng.integers(columns)))], rng.choice([1, 3, 20])
    last = (0, 0)
    while True:
        y, x = walk[-1]
        steps = [
            (down, right)
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0))
            if 0 <= y + down < rows and 0 <= x + right < columns and (y + down, x + right) not in walk
        ]
        if not steps:
            return walk
        last = max(steps, key=lambda step: rng.random() ** (1 / straightness if step == last else 1))
        walk.append((y + last[0], x + last[1]))


def _right_angled(rng: Generator, walk: Walk) -> Cells:
    """Makes a corridor of each row and column of the lattice. They share one width, or each has its own."""
    shape = (2, np.max(walk) + 1)
    widths = np.broadcast_to(rng.integers(NARROWEST, WIDEST + 1, shape if rng.random() < 0.4 else 1), shape)
    ends = np.cumsum(widths + rng.integers(1, rng.choice([2, 3, 6]), shape), axis=1)
    lows, highs = (edges[[0, 1], walk] for edges in (ends - widths, ends))  # (stop, 2): each room's corners
    cells = np.full(ends[:, -1], WALL, np.uint8)
    for stop in range(1, len(walk)):
        (top, left), (bottom, right) = lows[stop - 1 : stop + 1].min(0), highs[stop - 1 : stop + 1].max(0)
        cells[top:bottom, left:right] = FLOOR
    for digit, stop, neighbour in ((START, 0, 1), (FINISH, -1, -2)):
        room = cells[lows[stop, 0] : highs[stop, 0], lows[stop, 1] : highs[stop, 1]]
        onward = walk[neighbour][0] - walk[stop][0], walk[neighbour][1] - walk[stop][1]
        room = np.rot90(room, [(1, 0), (0, -1), (-1, 0), (0, 1)].index(onward))  # the dead end comes first
        row = rng.choice([0, 0, 1])
        column = slice(None) if rng.random() < 0.4 else rng.integers(room.shape[1])
        room[row, column] = ord(digit)
    return cells


def _winding(rng: Generator, walk: Walk) -> Cells:
    """Turns the walk by a random angle, rounds its corners, and paints it with a brush of varying width."""
    width = rng.uniform(NARROWEST + 1, WIDEST)
    path = np.array(walk) @ [1j, 1] * (width + rng.uniform(2, 4)) * np.exp(2j * np.pi * rng.random())
    for _ in range(4):
        path = _cut_corners(path)
    path += (1 + 1j) * WIDEST - complex(path.real.min(), path.imag.min())
    swell = np.sin(np.linspace(0, rng.uniform(5, 20), len(path))) ** 2 * rng.uniform(0, width - NARROWEST - 1)
    cells = np.full((int(path.imag.max()) + WIDEST, int(path.real.max()) + WIDEST), WALL, np.uint8)
    down, across = np.mgrid[-4:5, -4:5].reshape(2, -1, 1)
    rows, columns = path.imag.astype(int) + down, path.real.astype(int) + across
    is_painted = abs(columns + 0.5 + 1j * (rows + 0.5) - path) <= (width - swell) / 2
    cells[rows[is_painted], columns[is_painted]] = FLOOR
    for digit, end in ((START, path[0]), (FINISH, path[-1])):
        cells[int(end.imag), int(end.real)] = ord(digit)
    return cells


def _cut_corners(path: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """Chaikin's rule, with a point added near each end so that no step stays long."""
    padded = np.concatenate([path[:1], path, path[-1:]])
    return np.column_stack([3 * padded[:-1] + padded[1:], padded[:-1] + 3 * padded[1:]]).ravel()[1:-1] / 4
