"""Small functions for the translator, dressed as a crowd library so that each runtime's driver can call them.

An agent's radius picks a function, its place and velocity are the arguments, and its new place is the result.
"""

from math import atan2, ceil, floor, inf
from typing import Annotated, Any

from numpy.typing import NDArray

from ufo_evo.scenarios.crowd.library.grid import find_discs, reserve
from ufo_evo.scenarios.crowd.library.walls import (  # noqa: F401
    Tiles,
    Walls,
    add_wall,
    clear_tiles,
    clear_walls,
    index_walls,
    outline_tiles,
    set_floor,
)
from ufo_evo.sim.plane import Point, cross, dot, length, turned

HALF = 1 / 2
LIMIT = 5


class Mind:
    place: Point
    mean_velocity: Point
    pushes: complex
    yields: bool
    is_moved: bool
    heading: float
    status: int


class Route:
    priority: float


class Progress:
    count: int


class Entry:
    cost: float
    end: int  # a keyword in Lua


class Tracer:
    count: int
    points: list[float]
    length: float
    reaches: bool


class World:
    tracer: Tracer
    walls: Walls
    tiles: Tiles
    count: int
    heap: Annotated[NDArray[Any], Entry]
    flags: Annotated[NDArray[Any], bool]


def remainders(a: complex, b: complex) -> complex:
    whole = int(b.real)
    return complex(a.real % b.real, int(a.real) % whole + 100 * (int(a.imag) // whole))


def rounding(a: complex, b: complex) -> complex:
    return complex(int(a.real) + floor(a.imag) * 10, ceil(b.imag) + int(a.real) / LIMIT + min(int(a.imag), 2))


def brackets(a: complex, b: complex) -> complex:
    x = a.real - (a.imag - b.real) * -(b.imag + HALF) / (b.real * 2)
    y = -(a.real - 1) - -a.imag + (1.0 if x > 0 else 2.0 if x < -LIMIT else 0.0) * 3
    return complex(x, y)


def truth(a: complex, b: complex) -> complex:
    """0 is true in Lua, and a false value would upset its `and` and `or`."""
    one = a.real > 0
    other = not (a.imag > 0 or b.imag > 0) and a != b
    return complex(0.0 if one else 7.0, 1 if (one or other) and not (one and other) else 0)


def vectors(a: complex, b: complex) -> complex:
    c = turned(a - b * 2, atan2(b.imag, b.real))
    c -= -a
    d = c if c != 0 and a.real < inf else b
    return d + complex(dot(a + b, c), cross(a, b) + length(a - b))


def loops(a: complex, b: complex) -> complex:
    total = 0
    for outer in range(-2, LIMIT):
        if outer == int(a.real):
            continue
        for inner in range(outer):
            if inner > b.real:
                break
            if inner == 1:
                continue
            total += inner * 10
        if not outer < a.imag:
            continue
        total += 1
    return complex(total, 0)


def push(world: World, cost: float, end: int) -> None:
    slot = world.count
    world.count += 1
    while slot > 0 and world.heap[(slot - 1) // 2].cost > cost:
        parent = world.heap[(slot - 1) // 2]
        world.heap[slot].cost = parent.cost
        world.heap[slot].end = parent.end
        slot = (slot - 1) // 2
    world.heap[slot].cost = cost
    world.heap[slot].end = end


def arrays(world: World, a: complex) -> complex:
    """The least of some numbers, by way of a heap, and which it was."""
    world.count = 0
    if not reserve(world.heap, LIMIT) or not reserve(world.flags, LIMIT):
        return 0j
    for k in range(LIMIT):
        world.flags[k] = k != 2
        if world.flags[k]:
            push(world, abs(a.real - k), k)
    return complex(world.heap[0].cost, world.heap[0].end)


def add_agent(
    world: World, me: Mind, route: Route, a: Point, b: complex, which: float, top_speed: float, yields: bool,
    priority: float, heading: float, dt: float,
) -> None:  # fmt: skip
    result = 0j
    if which == 0:
        result = remainders(a, b)
    elif which == 1:
        result = rounding(a, b)
    elif which == 2:
        result = brackets(a, b)
    elif which == 3:
        result = truth(a, b)
    elif which == 4:
        result = vectors(a, b)
    elif which == 5:
        result = loops(a, b)
    else:
        result = arrays(world, a)
    me.place = result
    me.mean_velocity = a * (top_speed * dt)  # a Point keeps its 64 bits
    me.is_moved = yields
    me.yields = False
    me.status = 0
    me.heading = heading
    route.priority = priority


# The rest of what the templates call does nothing. C wants each parameter used, and C# each field set.


def is_size(value: float) -> bool:
    return value > 0


def save_progress(world: World, progress: Progress) -> None:
    progress.count = world.count


def restore_progress(world: World, progress: Progress) -> bool:
    return progress.count == world.count


def clear_agents(world: World, most: int) -> bool:
    return most + world.count >= 0


def give_target(world: World, me: Mind, other: Mind, dt: float) -> bool:
    return world.count > dt and me is other


def give_wish(me: Mind, wish: Point, dt: float) -> None:
    me.place = wish * dt


def give_goal(me: Mind, goal: Point, dt: float) -> None:
    give_wish(me, goal, dt)


def advance(world: World, dt: float, work: float) -> bool:
    if not index_walls(world.walls, work):
        return False
    found = find_discs(world.walls.grid, 0j, dt, 0, 1)
    return found == 0


def trace_path(world: World, route: Route, start: Point, goal: Point, radius: float) -> bool:
    world.tracer.count = 0
    world.tracer.length = radius + route.priority
    world.tracer.reaches = start == goal
    return reserve(world.tracer.points, 0)
