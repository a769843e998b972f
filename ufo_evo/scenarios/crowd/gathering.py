"""A written rule for agents that share a goal: they form a heap around it, and come to rest.

Each walks round the heap to a place that is close enough, slides inwards, and settles where it is held up.
"""

from math import sqrt

from ufo_evo.scenarios.crowd.agents import ROAM, Agent, Agents, rests, share_a_goal
from ufo_evo.scenarios.crowd.detours import TOUCHING, turn_clear, turned
from ufo_evo.scenarios.crowd.sight import WALL, Seen
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot

LOOSENESS = 1.15  # a heap's radius, over that of one disc with its members' area
EASING = 0.08  # radii further out that will do, for each moment of circling; so nobody circles for ever
SLACK = 0.5  # radii; one who is nudged further than this from its place looks for another
SETTLE_AFTER = 4.0  # moments of getting no closer


@step
def gather(me: Agent, agents: Agents, seen: Seen) -> complex:
    """Returns the velocity to prefer near a shared goal: the route's, a turn round the heap, or 0."""
    if me.errand == ROAM:
        return me.preferred
    if me.settled and me.left < me.settled + SLACK * me.radius:
        return 0j
    me.settled, is_blocked, meets_heap = 0, False, False
    for thing in seen:
        if thing.seat != WALL and share_a_goal(me, agents[thing.seat]):
            meets_heap |= rests(agents[thing.seat])
            if thing.gap < TOUCHING * me.radius and dot(thing.towards, me.preferred) > 0:
                is_blocked |= rests(agents[thing.seat]) or me.left < REACH * me.radius
    if meets_heap and me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius:
        return turned(me.preferred, turn_clear(me, me.preferred, 1.0, True, agents, seen))
    if is_blocked and me.waited > SETTLE_AFTER:
        me.settled = me.left
        return 0j
    return me.preferred
