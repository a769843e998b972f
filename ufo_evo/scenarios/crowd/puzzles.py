"""Small generated cases that expose a single stuck agent: boxes, doors, rooms, and standing rows.

Each can be solved: every opening fits the largest agent, and no two goals overlap.
"""

from collections.abc import Callable
from itertools import pairwise
from math import ceil, pi, sqrt

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.maps.space import ELBOW_ROOM, Space
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.scenarios.crowd.settings import CrowdSettings

WIDTH = 2  # cells that the largest agent needs
COVER = 0.02, 0.16  # the share of the floor that the agents cover, from a light crowd to a thick one

Spots = list[complex]  # in cells
Side = Callable[[complex], bool]


def draw_sizes(s: CrowdSettings, rng: Generator) -> tuple[float, float]:
    """Returns a random radius (px) and top speed (px/s)."""
    size, speed = rng.uniform(-1, 1, 2).tolist()
    return s.radius * s.radius_spread**size, s.max_speed * s.speed_spread**speed


def make_puzzle(s: CrowdSettings, rng: Generator) -> Scene:
    sizes = [draw_sizes(s, rng) for _ in range(s.population)]
    cell = 2 * ELBOW_ROOM * max(sizes)[0] / WIDTH
    cover = COVER[0] * (COVER[1] / COVER[0]) ** rng.random()
    area = max(sum(pi * (radius / cell) ** 2 for radius, _ in sizes) / cover, 22 * s.population, 120)
    if s.puzzle == "row":
        return _row(sizes, cell, area, rng)
    grid = Map({"box": _box, "door": _door, "rooms": _rooms}[s.puzzle](area, rng))
    middle, both_ways = grid.cells.shape[1] / 2, rng.random() < 0.75
    starts, goals = _free_spots(grid, rng), _free_spots(grid, rng)
    roles = []
    for slot, (radius, speed) in enumerate(sizes):
        side = 0
        if s.puzzle == "door":
            side = -1 if both_ways and slot % 2 else 1
        start = _take(starts, lambda spot, side=side: (spot.real - middle) * side <= 0)  # type: ignore[misc]
        goal = _take(goals, lambda spot, side=side: (spot.real - middle) * side >= 0)  # type: ignore[misc]
        roles.append(Role(start * cell, goal * cell, radius, speed))
    return Scene.staged(grid, cell, roles)


def _box(area: float, rng: Generator) -> Cells:
    rows = max(round(sqrt(area / rng.uniform(1, 3))), 3 * WIDTH)
    return np.full((rows, ceil(area / rows)), FLOOR, np.uint8)


def _door(area: float, rng: Generator) -> Cells:
    """Two rooms, and between them a door or a short passage."""
    room = _box(0.75 * area, rng).T
    thickness, width = int(rng.choice([1, 1, 2, 3, 6])), int(rng.integers(WIDTH, 6))
    wall = np.full((len(room), thickness), WALL, np.uint8)
    top = rng.integers(len(room) - width + 1)
    wall[top : top + width] = FLOOR
    return np.hstack([room, wall, room])


def _rooms(area: float, rng: Generator) -> Cells:
    """Four or six rooms, with a door in each wall between two."""
    across = int(rng.integers(2, 4))
    side = max(round(sqrt(area / (2 * across))), 3 * WIDTH + 1)
    cells = np.full((2 * side + 1, across * (side + 1) - 1), FLOOR, np.uint8)
    for grid in (cells, cells.T):
        for line in range(side, len(grid), side + 1):
            for room in range(0, grid.shape[1], side + 1):
                width = rng.integers(WIDTH, 5)
                door = room + rng.integers(side - width + 1)
                grid[line, room:door] = grid[line, door + width : room + side + 1] = WALL
    return cells


def _row(sizes: list[tuple[float, float]], cell: float, area: float, rng: Generator) -> Scene:
    """Up to half of the agents stand in a row that blocks the rest. It may bend, or touch the top wall."""
    standing = sizes[: int(rng.integers(1, min(len(sizes) // 2, 8) + 1))] if len(sizes) > 1 else []
    row, heading, bend = [0j], 1j * np.exp(1j * rng.uniform(-0.3, 0.3)), np.exp(1j * rng.uniform(-0.2, 0.2))
    for (one, _), (other, _) in pairwise(standing):
        row.append(row[-1] + heading * (one + other) / cell * rng.uniform(1.02, 1.4))
        heading *= bend
    left, right = min(spot.real for spot in row) - WIDTH, max(spot.real for spot in row) + WIDTH
    above = rng.choice([WIDTH / 2, rng.uniform(2, 4) * WIDTH])
    rows = ceil(above + max(spot.imag for spot in row) + rng.uniform(2, 4) * WIDTH)
    wing = max(ceil(0.7 * area / rows), 4 * WIDTH)
    grid = Map(np.full((rows, 2 * wing + ceil(right - left)), FLOOR, np.uint8))
    roles = [
        Role((spot + complex(wing - left, above)) * cell, None, radius, speed, yields=False)
        for spot, (radius, speed) in zip(row, standing, strict=False)
    ]
    sides: list[Side] = [lambda spot: spot.real < wing, lambda spot: spot.real > wing + right - left]
    starts, goals = _free_spots(grid, rng), _free_spots(grid, rng)
    for radius, speed in sizes[len(standing) :]:
        start, goal = sides if rng.random() < 0.6 else sides[::-1]
        roles.append(Role(_take(starts, start) * cell, _take(goals, goal) * cell, radius, speed))
    return Scene.staged(grid, cell, roles)


def _free_spots(grid: Map, rng: Generator) -> Spots:
    """Returns the spots where the largest agent fits, in random order."""
    rows, columns = Space(grid, WIDTH).used.nonzero()
    return rng.permutation(columns + 1 + 1j * (rows + 1)).tolist()


def _take(spots: Spots, suits: Side) -> complex:
    """Returns the first spot that suits, and removes from `spots` all that it would overlap."""
    taken = next(filter(suits, spots))
    spots[:] = [spot for spot in spots if abs(spot - taken) > 1.1 * WIDTH]
    return taken
