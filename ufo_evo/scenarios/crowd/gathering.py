"""Gathering: agents that share a goal form a heap around it, and come to rest.

Each walks round the heap to a place that is close enough, slides inwards, and settles where it is held up.
"""

from math import sqrt

from ufo_evo.scenarios.crowd.detours import TOUCHING, turn_clear
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, share_a_goal
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot, turned

LOOSENESS = 1.15  # a heap's radius, over that of one disc with its members' area
EASING = 0.08  # radii further out that will do, for each moment of circling; so nobody circles for ever
SLACK = 0.5  # radii; one who is nudged further than this from its place looks for another
SETTLE_AFTER = 4.0  # moments of getting no closer


@step
def gather(me: Mind, agents: Minds, count: int, seen: Seen) -> None:
    """Near a shared goal, turns `desired` round the heap, or makes it 0."""
    if me.settled > 0 and me.left < me.settled + SLACK * me.radius:
        me.desired = 0j
        return
    me.settled = 0.0
    is_blocked = False
    meets_heap = False
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        if share_a_goal(me, other):
            meets_heap = meets_heap or other.desired == 0
            if thing.gap < TOUCHING * me.radius and dot(thing.towards, me.preferred) > 0:
                is_blocked = is_blocked or other.desired == 0 or me.left < REACH * me.radius
    if meets_heap and me.heap == 0:  # once for each trip, as it takes a look at everyone
        for anyone in agents[:count]:
            if share_a_goal(me, anyone):
                me.heap += anyone.radius * anyone.radius
    if meets_heap and me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius:
        turn = turn_clear(me, 1.0, True, agents, seen)
        me.desired = turned(me.desired, turn)
    elif is_blocked and me.waited > SETTLE_AFTER:
        me.settled = me.left
        me.desired = 0j
