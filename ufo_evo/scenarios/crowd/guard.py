"""The guard: a limit on velocity, so that agents that yield never overlap each other or a wall.

With u the unit vector towards an obstacle, the velocity v must keep to

    v . u <= (gap - skin) / (2 dt)    for an agent, because each takes half of the gap
    v . u <= (gap - skin) / dt        for a wall

where a negative right side counts as 0, so standing still always fits. The separation along u then cannot
close within the step, however long that is.
"""

from math import inf

from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, outranks
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import Point, dot, scaled

SKIN = 0.02  # radii of a gap that are never closed
LONGEST_STEP = 0.32  # moments; a longer step is split
BRAKE_FOR = 12.0  # moments of getting nowhere, after which it slides past a lower priority after all


@step
def brake(me: Mind, agents: Minds, seen: Seen, dt: float) -> None:
    """Slows `asked` before it reaches an agent of lower priority, so that the guard need not deflect it."""
    for thing in seen[: me.agents_seen]:
        limit = max(thing.gap - SKIN * me.radius, 0.0) / (2 * dt)
        closing = dot(me.asked, thing.towards)
        if closing > limit and me.waited < BRAKE_FOR and outranks(me, agents[thing.slot]):
            me.asked = me.asked * (limit / closing)


@step
def guard(me: Mind, seen: Seen, dt: float) -> None:
    """Grants the nearest velocity that closes at most half the gap to an agent, or the gap to a wall."""
    skin = SKIN * me.radius
    agents_seen = me.agents_seen
    velocity: Point = me.asked
    me.granted = velocity
    for k in range(me.things_seen):
        thing = seen[k]
        limit = max(thing.gap - skin, 0.0) / (2 * dt if k < agents_seen else dt)
        thing.limit = limit
        towards = thing.towards
        if dot(velocity, towards) > limit:
            slide_along(me, seen, k)
            velocity = me.granted


@step
def slide_along(me: Mind, seen: Seen, index: int) -> None:
    """Grants the velocity nearest to `asked` on the limit of `seen[index]` and within all earlier limits."""
    normal: Point = seen[index].towards
    along: Point = complex(-normal.imag, normal.real)
    # Rounding may have left the normal not quite 1 long.
    depth = seen[index].limit / dot(normal, normal)
    foot = scaled(normal, depth)
    low = -inf
    high = inf
    for earlier in seen[:index]:
        slope = dot(along, earlier.towards)
        room = earlier.limit - dot(foot, earlier.towards)
        if slope > 1e-9:
            high = min(high, room / slope)
        elif slope < -1e-9:
            low = max(low, room / slope)
    slide = min(max(dot(me.asked, along), low), high)
    me.granted = foot + scaled(along, slide)
