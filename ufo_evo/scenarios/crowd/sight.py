"""Sight: the agents near one, and then the nearest point of each wall."""

from math import cos, inf, sin

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import Agents, copy_body
from ufo_evo.scenarios.crowd.mind import Indices, Mind, Minds, Seen, Thing, record_type
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import Point, dot, is_shorter, length, scaled, unit
from ufo_evo.sim.walls import Walls, ends, listed_near

SIGHT = 3.5  # the widest gap to an agent in sight, in the mean radius of the two
FAR_SIGHT = 10.0  # the same for one that does not yield
WALL_SIGHT = 2.0  # radii
GRAZE = 0.001  # radii of overlap that may be rounding, and are no reason to part
GOLDEN_ANGLE = 2.399963  # radians; its multiples point all ways
WALL = -1  # in place of a seat
THING = record_type(Thing)


@step
def see_agents(me: Mind, agents: Minds, listed: Indices, first: int, last: int, seen: Seen) -> None:
    """Begins `seen` anew, with those in sight among the seats from `listed[first]` to before `last`."""
    count = 0
    for seat in listed[first:last]:
        if seat == me.seat:
            continue
        other = agents[seat]
        offset = other.place - me.place
        reach = (me.radius + other.radius) * (1 + SIGHT / 2 if other.yields else 1 + FAR_SIGHT / 2)
        # The next overwrites one that is out of sight, which leaves no branch to mispredict.
        seen[count].seat = seat
        count += 1 if is_shorter(offset, reach) else 0
    me.agents_seen = count
    measure_agents(me, agents, seen)


@step
def measure_agents(me: Mind, agents: Minds, seen: Seen) -> None:
    """Works out the direction and the gap to each agent in `seen`."""
    me.things_seen = me.agents_seen
    for thing in seen[: me.agents_seen]:
        other = agents[thing.seat]
        offset = other.place - me.place
        distance = length(offset)
        thing.gap = distance - me.radius - other.radius
        if distance > 0:
            inverse = 1 / distance
            thing.towards = scaled(offset, inverse)
        else:
            # Agents on one point get directions by seat, so that all can part.
            its = GOLDEN_ANGLE * other.seat
            mine = GOLDEN_ANGLE * me.seat
            thing.towards = unit(complex(cos(its) - cos(mine), sin(its) - sin(mine)))


@step
def nearest_share(start: Point, line: Point) -> float:
    """Returns how far along a segment, from 0 to 1, it comes nearest to the origin."""
    along = -dot(start, line)
    if along <= 0:
        return 0.0
    squared = dot(line, line)
    return along / squared if along < squared else 1.0


@step
def see_wall(me: Mind, start: Point, end: Point, reach: float, seen: Seen) -> None:
    """Adds a segment to `seen`, if it comes within `reach` of the agent's centre."""
    line = end - start
    corner = start - me.place
    share = nearest_share(corner, line)
    offset = corner + scaled(line, share)
    if not is_shorter(offset, reach):
        return
    wall = seen[me.things_seen]
    me.things_seen += 1
    wall.seat = WALL
    wall.gap = length(offset) - me.radius
    wall.start = corner
    wall.end = corner + line
    wall.is_covered = False
    wall.is_visible = False
    if offset == 0:  # right on the wall, either side will do
        offset = complex(1, 0) if line == 0 else complex(-line.imag, line.real)
    wall.towards = unit(offset)


@step
def find_visible_walls(me: Mind, seen: Seen) -> None:
    """Takes the nearest wall, drops those that are wholly behind its tangent, and repeats.

    So it makes no difference how a wall is cut into segments.
    """
    me.in_wall = False
    uncovered = me.things_seen - me.agents_seen
    while uncovered > 0:
        nearest = 0
        least = inf
        for k in range(me.agents_seen, me.things_seen):
            if not seen[k].is_covered and seen[k].gap < least:
                nearest = k
                least = seen[k].gap
        front = seen[nearest]
        front.is_visible = True
        me.in_wall = me.in_wall or least < -GRAZE * me.radius
        tangent = 0.999 * (least + me.radius)
        for wall in seen[me.agents_seen : me.things_seen]:
            depth = min(dot(wall.start, front.towards), dot(wall.end, front.towards))
            if not wall.is_covered and (wall.is_visible or depth > tangent):
                wall.is_covered = True
                uncovered -= 1


def seen_buffer(agents: int, walls: Walls) -> Seen:
    return np.zeros(agents + walls.longest_list + 1, THING)


@step
def look_around(me: Mind, agents: Minds, near: Neighbours, walls: Walls, seen: Seen) -> None:
    """Fills `seen` from the simulation's lists of neighbours and walls."""
    see_agents(me, agents, near.others, near.starts[me.seat], near.starts[me.seat + 1], seen)
    for slot in range(*listed_near(walls, me.place)):
        start, end = ends(walls, slot)
        see_wall(me, start, end, (1 + WALL_SIGHT) * me.radius, seen)
    find_visible_walls(me, seen)


@kernel
def look(seat: int, position: Floats, agents: Agents, near: Neighbours, walls: Walls, seen: Seen) -> int:
    """Between two ticks, fills `seen` with what the brain in `seat` would sense. Returns how many things."""
    copy_body(seat, position, agents)
    for other in near.others[near.starts[seat] : near.starts[seat + 1]]:
        copy_body(np.int64(other), position, agents)
    me = agents[seat]
    look_around(me, agents, near, walls, seen)
    count = me.agents_seen
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.is_visible:
            seen[count].towards, seen[count].gap = wall.towards, wall.gap
            count += 1
    return count
