"""blocks.py, compiled. As in a user's arrays, the UFO is the first axis."""

import math

import numpy as np

from ufo_evo.maps.grid import Mask
from ufo_evo.scenarios.own.scene import FLYING, Ground
from ufo_evo.sim.fleet import Doubles, Flags, Ints
from ufo_evo.sim.kernel import entry, step
from ufo_evo.sim.plane import dot, length, nearest_on, scaled, unit
from ufo_evo.sim.walls import cast_ray, clearance, ends, listed_near, way_is_clear

TOUCH = 1.001  # radii: one that slides along a wall is exactly one radius from it, but for rounding
MOST_STEPS = 1000  # in one slide, each of half a radius at most


@step
def _point(rows: Doubles, i: int) -> complex:
    return complex(rows[i, 0], rows[i, 1])


@step
def _towards(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


@entry
def find_nearest(
    position: Doubles, heading: Doubles, status: Flags, sight: Doubles, things: Doubles, by_x: Ints,
    are_ufos: bool, ground: Ground, walls_hide: bool, index: Ints, distance: Doubles, senses: Doubles,
) -> None:  # fmt: skip
    """Fills `index` and `distance` (UFO, rank), and `senses` (UFO, rank, 3). `by_x` lists things by their x.

    Each UFO looks outwards along that list, to the right and then to the left, until x alone is too far.
    """
    last = index.shape[1] - 1
    for i in range(len(position)):
        here = _point(position, i)
        for rank in range(last + 1):
            index[i, rank], distance[i, rank] = -1, sight[i] ** 2
        first = _first_right_of(here.real, things, by_x)
        for way in (1, -1):
            slot = first - (way < 0)
            while status[i] == FLYING and 0 <= slot < len(by_x):
                thing, slot = by_x[slot], slot + way
                offset = _point(things, thing) - here
                if offset.real**2 >= distance[i, last]:
                    break
                if not dot(offset, offset) < distance[i, last] or (are_ufos and thing == i):
                    continue
                if not walls_hide or way_is_clear(ground.walls, here, here + offset, 0.0):
                    _insert(index[i], distance[i], thing, dot(offset, offset))
        turn_back = _towards(-heading[i])
        for rank in range(last + 1):
            direction, closeness = 0j, 0.0
            if index[i, rank] < 0:
                distance[i, rank] = np.inf
            else:
                distance[i, rank] = math.sqrt(distance[i, rank])
                direction = unit(_point(things, index[i, rank]) - here) * turn_back
                closeness = 1 - distance[i, rank] / sight[i]
            senses[i, rank, 0], senses[i, rank, 1], senses[i, rank, 2] = (
                direction.real,
                direction.imag,
                closeness,
            )


@step
def _first_right_of(x: float, things: Doubles, by_x: Ints) -> int:
    low, high = 0, len(by_x)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if things[by_x[middle], 0] < x else (low, middle)
    return low


@step
def _insert(indices: Ints, distances: Doubles, index: int, distance: float) -> None:
    """Keeps both sorted by distance, and drops the last."""
    rank = len(indices) - 1
    while rank and distances[rank - 1] > distance:
        indices[rank], distances[rank] = indices[rank - 1], distances[rank - 1]
        rank -= 1
    indices[rank], distances[rank] = index, distance


@entry
def turn_into_frames(vectors: Doubles, heading: Doubles) -> None:
    for i in range(len(vectors)):
        turned = _point(vectors, i) * _towards(-heading[i])
        vectors[i, 0], vectors[i, 1] = turned.real, turned.imag


@entry
def cast_whiskers(
    position: Doubles, heading: Doubles, status: Flags, angles: Doubles, reach: float, ground: Ground,
    closeness: Doubles,
) -> None:  # fmt: skip
    """`angles` is (whisker, 2): the cosine and the sine of each."""
    for i in range(len(position)):
        here, ahead = _point(position, i), _towards(heading[i])
        for k in range(len(angles) if status[i] == FLYING else 0):
            closeness[i, k] = 1 - cast_ray(ground.walls, here, ahead * _point(angles, k), reach) / reach


@entry
def find_touches(points: Doubles, ground: Ground, touches: Mask) -> None:
    rows, columns = ground.floor.shape
    for i in range(len(points)):
        row, column = points[i, 1] / ground.cell_height, points[i, 0] / ground.cell_width
        is_on_floor = 0 <= row < rows and 0 <= column < columns and ground.floor[int(row), int(column)]
        touches[i] = not is_on_floor or clearance(ground.walls, _point(points, i)) < TOUCH * ground.radius


@entry
def turn_and_throttle(heading: Doubles, turn: Doubles, speed: Doubles, velocity: Doubles) -> None:
    for i in range(len(heading)):
        heading[i] = (heading[i] + turn[i]) % 360
        wanted = scaled(_towards(heading[i]), speed[i])
        velocity[i, 0], velocity[i, 1] = wanted.real, wanted.imag


@entry
def slide_along_walls(
    position: Doubles, velocity: Doubles, status: Flags, dt: float, ground: Ground, touched: Mask
) -> None:
    """Moves in steps too short to pass a wall. `velocity` becomes what the walls have left of it."""
    for i in range(len(position)):
        start = here = _point(position, i)
        move = scaled(_point(velocity, i), dt) if status[i] == FLYING else 0j
        longest = MOST_STEPS * ground.radius / 2
        if length(move) > longest:
            move = scaled(unit(move), longest)
        steps = int(2 * length(move) / ground.radius) + 1 if length(move) > 0 else 1
        for _ in range(steps):
            free = here + scaled(move, 1 / steps)
            here = _pushed_out(free, ground)
            touched[i] |= here != free
        position[i, 0], position[i, 1] = here.real, here.imag
        velocity[i, 0], velocity[i, 1] = (here - start).real / dt, (here - start).imag / dt


@step
def _pushed_out(point: complex, ground: Ground) -> complex:
    for slot in range(*listed_near(ground.walls, point)):
        start, end = ends(ground.walls, slot)
        nearest = nearest_on(start, end, point)
        if length(point - nearest) < ground.radius:
            point = nearest + scaled(unit(point - nearest), ground.radius)
    return point
