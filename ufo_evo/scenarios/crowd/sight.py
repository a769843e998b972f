"""Sight: lists the agents near an agent, and then the nearest point of each wall."""

from math import cos, inf, sin

from ufo_evo.scenarios.crowd.mind import Mind, Seen
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import Point, dot, is_shorter, length, scaled, unit

SIGHT = 3.5  # the widest gap at which it sees an agent, in units of the mean radius of the two
FAR_SIGHT = 10.0  # the same for one that does not yield
WALL_SIGHT = 2.0  # radii
GRAZE = 0.001  # radii; so small an overlap may be a rounding error, and is ignored
GOLDEN_ANGLE = 2.399963  # radians; its multiples spread evenly round the circle
WALL = -1  # the `slot` of a thing that is a wall


@step
def see_agent(me: Mind, other: Mind, seen: Seen) -> None:
    """Adds `other` to `seen` if it is in sight."""
    offset = other.place - me.place
    distance = length(offset)
    contact = me.radius + other.radius
    if distance >= contact * (1 + SIGHT / 2 if other.yields else 1 + FAR_SIGHT / 2):
        return
    thing = seen[me.agents_seen]
    me.agents_seen += 1
    thing.slot = other.slot
    thing.gap = distance - contact
    if distance > 0:
        inverse = 1 / distance
        thing.towards = scaled(offset, inverse)
    else:
        # Agents on one point get directions from their slots, so that they can all separate.
        its = GOLDEN_ANGLE * other.slot
        mine = GOLDEN_ANGLE * me.slot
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
    wall.slot = WALL
    wall.gap = length(offset) - me.radius
    wall.start = corner
    wall.end = corner + line
    wall.is_covered = False
    wall.is_visible = False
    way: complex = offset
    if offset == 0:  # right on the wall, either side will do
        way = complex(1, 0) if line == 0 else complex(-line.imag, line.real)
    wall.towards = unit(way)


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
