"""The compiled loops behind blocks.py. As in a user's arrays, the UFO is the first axis."""

import math

import numpy as np

from ufo_evo.maps.grid import Mask
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.own.scene import FLYING, Ground
from ufo_evo.sim.fleet import Doubles, Flags, Ints
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.plane import dot, length, nearest_on, scaled, towards, unit
from ufo_evo.sim.walls import Walls, cast_ray, clearance, ends, listed_near, way_is_clear

TOUCH = 1.001  # radii: a UFO that slides along a wall is one radius from it, apart from rounding
MOST_STEPS = 1000  # in one slide, each of half a radius at most


@step
def point_at(rows: Doubles, i: int) -> complex:
    return complex(rows[i, 0], rows[i, 1])


@entry
def find_nearest(
    position: Doubles, heading: Doubles, status: Flags, sight: Doubles, things: Doubles, rows: Ints,
    are_ufos: bool, walls: Walls, walls_hide: bool, is_sorted: bool, index: Ints, distance: Doubles,
    senses: Doubles,
) -> None:  # fmt: skip
    """Finds each UFO's nearest among `things[rows]`, which are in order of x if `is_sorted`.

    Fills `senses` (UFO, 3 x rank), and `index` and `distance`, which are (UFO, rank) but flattened.
    """
    number = senses.shape[1] // 3
    for i in range(len(position)):
        for at in range(i * number, (i + 1) * number):
            index[at], distance[at] = -1, sight[i] ** 2 * (status[i] == FLYING)
    if is_sorted:
        for i in range(len(position)):
            own = slice(i * number, (i + 1) * number)
            here, itself = point_at(position, i), i if are_ufos else -1
            sweep(here, itself, things, rows, walls, walls_hide, index[own], distance[own])
    else:
        _try_every_pair(position, things, rows, are_ufos, index, distance)
    for i in range(len(position)):
        for rank in range(number):
            at, direction, closeness = i * number + rank, 0j, 0.0
            distance[at] = math.sqrt(distance[at]) if index[at] >= 0 else np.inf
            if index[at] >= 0:
                direction = unit(point_at(things, index[at]) - point_at(position, i)) * towards(-heading[i])
                closeness = 1 - distance[at] / sight[i]
            senses[i, 3 * rank], senses[i, 3 * rank + 1] = direction.real, direction.imag
            senses[i, 3 * rank + 2] = closeness


@step
def _try_every_pair(
    position: Doubles, things: Doubles, rows: Ints, are_ufos: bool, index: Ints, squares: Doubles
) -> None:
    """Finds the one nearest of a few things. The inner loop has no branch, so that it is vectorised."""
    for thing in rows:
        x, y, itself = things[thing, 0], things[thing, 1], thing if are_ufos else -1
        for i in range(len(position)):
            square = (x - position[i, 0]) ** 2 + (y - position[i, 1]) ** 2
            is_nearer = (square < squares[i]) & (i != itself)
            index[i], squares[i] = thing if is_nearer else index[i], square if is_nearer else squares[i]


@step
def sweep(
    here: complex, itself: int, things: Doubles, by_x: Ints, walls: Walls, walls_hide: bool, index: Ints,
    squares: Doubles,
) -> None:  # fmt: skip
    """Searches `by_x` from `here`, to the right and then to the left, until x alone is too far away."""
    first = _first_right_of(here.real, things, by_x)
    for way in (1, -1):
        at = first - (way < 0)
        while 0 <= at < len(by_x):
            thing, at = by_x[at], at + way
            offset = point_at(things, thing) - here
            if offset.real**2 >= squares[-1]:
                break
            is_nearer = dot(offset, offset) < squares[-1] and thing != itself
            if is_nearer and (not walls_hide or way_is_clear(walls, here, here + offset, 0.0)):
                insert(index, squares, thing, dot(offset, offset))


@step
def _first_right_of(x: float, things: Doubles, by_x: Ints) -> int:
    low, high = 0, len(by_x)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if things[by_x[middle], 0] < x else (low, middle)
    return low


@step
def insert(indices: Ints, distances: Doubles, index: int, distance: float) -> None:
    """Inserts an entry into both arrays, which stay sorted by distance. The farthest drops out."""
    rank = len(indices) - 1
    while rank and distances[rank - 1] > distance:
        indices[rank], distances[rank] = indices[rank - 1], distances[rank - 1]
        rank -= 1
    indices[rank], distances[rank] = index, distance


@entry
def turn_into_frames(vectors: Doubles, heading: Doubles) -> None:
    for i in range(len(vectors)):
        turned = point_at(vectors, i) * towards(-heading[i])
        vectors[i, 0], vectors[i, 1] = turned.real, turned.imag


@entry
def cast_whiskers(
    position: Doubles, heading: Doubles, status: Flags, angles: Doubles, reach: float, ground: Ground,
    closeness: Doubles,
) -> None:  # fmt: skip
    """`angles` is (whisker, 2): the cosine and the sine of each."""
    for i in range(len(position)):
        here, ahead = point_at(position, i), towards(heading[i])
        for k in range(len(angles) if status[i] == FLYING else 0):
            closeness[i, k] = 1 - cast_ray(ground.walls, here, ahead * point_at(angles, k), reach) / reach


@step
def is_on_floor(point: complex, ground: Ground) -> bool:
    rows, columns = ground.floor.shape
    row, column = point.imag / ground.cell_height, point.real / ground.cell_width
    return 0 <= row < rows and 0 <= column < columns and ground.floor[int(row), int(column)]


@entry
def find_touches(points: Doubles, ground: Ground, touches: Mask) -> None:
    for i in range(len(points)):
        point = point_at(points, i)
        touches[i] = not is_on_floor(point, ground) or clearance(ground.walls, point) < TOUCH * ground.radius


@entry
def scatter(places: Doubles, middles: Doubles, shares: Doubles, ground: Ground) -> None:
    """Fills `places`. Of each row of random `shares`, two pick a point in a cell, and the third the cell."""
    for i in range(len(places)):
        middle = point_at(middles, int(shares[i, 2] * len(middles)))
        offset = point_at(shares, i) - (0.5 + 0.5j)
        place = middle + scaled(offset, ground.cell_width)
        if clearance(ground.walls, place) < TOUCH * ground.radius:
            place = middle + scaled(offset, (ELBOW_ROOM - 1) * ground.radius)  # which is sure to be free
        places[i, 0], places[i, 1] = place.real, place.imag


@entry
def turn_and_slide(
    outputs: Doubles, speed: Doubles, turn: Doubles, heading: Doubles, position: Doubles, velocity: Doubles,
    status: Flags, dt: float, ground: Ground, touched: Mask,
) -> None:  # fmt: skip
    for i in range(len(heading)):
        heading[i] += outputs[i, 0] * turn[i] * dt
        heading[i] -= 360 * np.floor(heading[i] / 360)
        wanted = scaled(towards(heading[i]), (outputs[i, 1] + 1) / 2 * speed[i])
        velocity[i, 0], velocity[i, 1] = wanted.real, wanted.imag
    slide_along_walls(position, velocity, status, dt, ground, touched)


@kernel
def slide_along_walls(
    position: Doubles, velocity: Doubles, status: Flags, dt: float, ground: Ground, touched: Mask
) -> None:
    """Moves in steps too short to jump a wall, and then sets `velocity` to how each UFO really moved."""
    for i in range(len(position)):
        start = here = point_at(position, i)
        move = scaled(point_at(velocity, i), dt) if status[i] == FLYING else 0j
        longest = MOST_STEPS * ground.radius / 2
        if length(move) > longest:
            move = scaled(unit(move), longest)
        steps = int(2 * length(move) / ground.radius) + 1 if length(move) > 0 else 1
        touched[i] = False
        for _ in range(steps):
            free = here + scaled(move, 1 / steps)
            here = _pushed_out(free, ground)
            touched[i] |= here != free
        position[i, 0], position[i, 1] = here.real, here.imag
        velocity[i, 0], velocity[i, 1] = (here - start).real / dt, (here - start).imag / dt


@step
def _pushed_out(point: complex, ground: Ground) -> complex:
    for at in range(*listed_near(ground.walls, point)):
        start, end = ends(ground.walls, at)
        nearest = nearest_on(start, end, point)
        if dot(point - nearest, point - nearest) < ground.radius**2:
            point = nearest + scaled(unit(point - nearest), ground.radius)
    return point
