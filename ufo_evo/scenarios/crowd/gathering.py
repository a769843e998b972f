"""A written rule for agents that share a goal: they form a heap around it, and come to rest.

Each walks round the heap to a place that is close enough. Those at rest tell each other the heap's area,
which says how close that is.
"""

from math import sqrt

from ufo_evo.scenarios.crowd.agents import ROAM, Agent, Agents, rests, share_a_goal
from ufo_evo.scenarios.crowd.detours import TOUCHING, turn_clear, turned
from ufo_evo.scenarios.crowd.sight import WALL, Seen
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot

LOOSENESS = 1.2  # a heap's radius, over that of one disc with its members' area
SLACK = 0.5  # radii; one who is nudged further than this from its place looks for another
SETTLE_AFTER, SETTLE_ANYWHERE_AFTER = 1.0, 12.0  # moments of getting no closer


@step
def gather(me: Agent, agents: Agents, seen: Seen) -> complex:
    """Its wish."""
    if me.errand == ROAM:
        return me.preferred
    is_blocked = False
    for thing in seen:
        if thing.seat != WALL and share_a_goal(me, agents[thing.seat]):
            other = agents[thing.seat]
            if rests(other):
                me.heap = max(me.heap, max(other.heap, other.radius**2))
            if thing.gap < TOUCHING * me.radius and dot(thing.towards, me.preferred) > 0:
                is_blocked |= rests(other) or me.left < REACH * me.radius
    if me.settled and me.left < me.settled + SLACK * me.radius:
        return 0j
    me.settled = 0
    is_close = me.left < LOOSENESS * sqrt(me.heap + me.radius**2) + SLACK * me.radius
    if is_blocked and me.waited > (SETTLE_AFTER if is_close else SETTLE_ANYWHERE_AFTER):
        me.settled, me.heap = me.left, me.heap + me.radius**2
        return 0j
    if is_close or me.heap == 0:
        return me.preferred
    return turned(me.preferred, turn_clear(me, me.preferred, 1.0, True, agents, seen))
