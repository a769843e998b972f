"""The guard: whatever a pilot asks for, agents that yield never come to overlap each other or a wall.

With u the unit vector towards an obstacle, the velocity v must keep to

    v . u <= (gap - skin) / (2 dt)    for an agent, because each takes half of the gap
    v . u <= (gap - skin) / dt        for a wall

where a negative right side counts as 0, so standing still always fits. The separation along u then cannot
close within the step, however long that is.
"""

from math import inf

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import Agents
from ufo_evo.scenarios.crowd.sight import WALL, Seen, direction_to
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import dot, length, nearest_on, unit, vector
from ufo_evo.sim.walls import Walls, ends, listed_near

SKIN = 0.02  # radii


@kernel
def guard(
    seat: int,
    asked: complex,
    dt: float,
    position: Floats,
    agents: Agents,
    near: Neighbours,
    walls: Walls,
    close: Seen,
) -> complex:
    """Returns the allowed velocity that is nearest to `asked`. `close` is a scratch buffer."""
    here, skin = vector(position, seat), SKIN * agents[seat].radius
    count = _find_close(seat, length(asked) * dt + skin, position, agents, near, walls, close)
    velocity = asked
    for k in range(count):
        towards, limit = close[k].towards, _limit(close[k], skin, dt)
        if dot(velocity, towards) > limit:  # then the answer lies on this line, between those before
            along, low, high = 1j * towards, -inf, inf
            for earlier in range(k):
                slope = dot(along, close[earlier].towards)
                room = _limit(close[earlier], skin, dt) - limit * dot(towards, close[earlier].towards)
                if slope > 1e-9:
                    high = min(high, room / slope)
                elif slope < -1e-9:
                    low = max(low, room / slope)
            velocity = limit * towards + min(max(dot(asked, along), low), high) * along

    # Positions are rounded to float32. The skin is there to absorb that, and this makes sure that it does.
    there = here + velocity * dt
    moved = complex(np.float64(np.float32(there.real)), np.float64(np.float32(there.imag))) - here
    for k in range(count):
        if close[k].gap >= 0 and dot(moved, close[k].towards) > 0.99 * _limit(close[k], 0.0, 1.0):
            return 0j
    return velocity


@step
def _limit(obstacle: np.record, skin: float, dt: float) -> float:
    return max(obstacle.gap - skin, 0.0) / (dt if obstacle.seat == WALL else 2 * dt)


@step
def _find_close(
    seat: int, stride: float, position: Floats, agents: Agents, near: Neighbours, walls: Walls, close: Seen
) -> int:
    """Fill `close` with all that could limit a step of `stride` px. The unyielding heed only walls."""
    here, me, count = vector(position, seat), agents[seat], 0
    for k in range(near.starts[seat], near.starts[seat + int(me.yields)]):
        other = int(near.others[k])
        offset, contact = vector(position, other) - here, me.radius + agents[other].radius
        if dot(offset, offset) < (contact + 2 * stride) ** 2:
            thing, distance = close[count], length(offset)
            thing.towards, thing.gap, thing.seat = (
                direction_to(offset, distance, seat, other),
                distance - contact,
                other,
            )
            count += 1
    for slot in range(*listed_near(walls, here)):
        start, end = ends(walls, slot)
        offset = nearest_on(start, end, here) - here
        if dot(offset, offset) < (me.radius + stride) ** 2:
            thing = close[count]
            thing.towards, thing.gap, thing.seat = unit(offset), length(offset) - me.radius, WALL
            count += 1
    return count
