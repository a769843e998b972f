"""What one agent sees: the agents near it, and then the nearest point of each wall that is not hidden."""

import numpy as np
from numpy.typing import NDArray

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import Agents
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import dot, length, nearest_on, scaled, unit, vector
from ufo_evo.sim.walls import Walls, ends, listed_near

# Gaps, in the mean radius of the two. Those that do not yield are noticed from further off.
SIGHT, FAR_SIGHT, WALL_SIGHT = 3.5, 10.0, 2.0
WALL, MOST_WALLS = -1, 6
GOLDEN_ANGLE = 2.399963  # radians
GOLDEN_TURN = np.exp(1j * GOLDEN_ANGLE)

SEEN = np.dtype((np.record, [("towards", complex), ("gap", float), ("seat", int)]))
"""A unit vector, the gap in px, and the other's seat or WALL."""
Seen = NDArray[np.record]


def seen_buffer(agents: int, walls: Walls) -> Seen:
    return np.empty(agents + MOST_WALLS + walls.longest_list, SEEN)


@step
def direction_to(offset: complex, distance: float, seat: int, other: int) -> complex:
    """Returns `offset` as a unit vector. Agents on one point get directions by seat, so all can part."""
    if distance:
        return scaled(offset, 1 / distance)
    return unit(GOLDEN_TURN ** float(other) - GOLDEN_TURN ** float(seat))


@kernel
def look(seat: int, position: Floats, agents: Agents, near: Neighbours, walls: Walls, seen: Seen) -> int:
    """Fill `seen`, and return how many things it holds."""
    here, radius, count = vector(position, seat), agents[seat].radius, 0
    for k in range(near.starts[seat], near.starts[seat + 1]):  # no branch, as none would be predicted
        other, thing = near.others[k], seen[count]
        offset, contact = vector(position, other) - here, radius + agents[other].radius
        reach = contact * (1 + (SIGHT if agents[other].yields else FAR_SIGHT) / 2)
        thing.towards, thing.gap, thing.seat = offset, -contact, other
        count += int(dot(offset, offset) < reach * reach)
    for thing in seen[:count]:
        distance = length(thing.towards)
        thing.towards = direction_to(thing.towards, distance, seat, thing.seat)
        thing.gap += distance

    # Take the nearest point, drop the segments that are wholly behind its tangent, and repeat.
    # So it makes no difference how a wall is cut into segments.
    first_wall = count
    while count < first_wall + MOST_WALLS:
        least, nearest = (radius * (1 + WALL_SIGHT)) ** 2, 0j
        for slot in range(*listed_near(walls, here)):
            start, end = ends(walls, slot)
            offset = nearest_on(start, end, here) - here
            hidden = dot(offset, offset) >= least
            for k in range(first_wall, count):
                tangent = 0.999 * (seen[k].gap + radius)
                hidden = (
                    hidden
                    or min(dot(start - here, seen[k].towards), dot(end - here, seen[k].towards)) > tangent
                )
            if not hidden:
                least, nearest = dot(offset, offset), offset
        if nearest == 0:
            break
        thing = seen[count]
        thing.towards, thing.gap, thing.seat = unit(nearest), length(nearest) - radius, WALL
        count += 1
    return count
