"""Going round standing agents, which no route knows of: a row in the way, or the heap at a shared goal.

A row is made of agents that do not yield, or have a higher priority. A heap is the group that forms round a
shared goal. Each newcomer walks round it until it is close enough, slides inwards, and stops when blocked.
"""

from math import asin, atan2, inf, pi, sqrt

from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, holds_course, outranks, share_a_goal
from ufo_evo.scenarios.crowd.trips import REACH
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import cross, dot, length, turned, unit

TOUCHING = 0.3  # radii of gap that count as contact
BERTH = 0.1  # radii of gap that it aims to leave as it passes
TURNING_BACK = 1.7  # radians; a sharper turn leads away from the goal
WEDGED_AFTER = 2.0  # moments of being stuck between a row and a wall, after which it tries the other side
LOOSENESS = 1.15  # a heap's radius, divided by that of one disc with its members' total area
EASING = 0.08  # for each moment of circling, it accepts a place this many radii further out
SLACK = 0.5  # radii; one who is nudged further than this from its place looks for another
SETTLE_AFTER = 4.0  # moments of getting no closer, after which a blocked agent stops where it is


@step
def blocks_way(me: Mind, other: Mind) -> bool:
    """Whether `other` stands still and will not yield. One that stands on `me`'s goal does not count."""
    return holds_course(other, me) and other.intent == 0 and not share_a_goal(me, other)


@step
def is_in_heap(other: Mind, me: Mind) -> bool:
    """Whether `other` has its place at `me`'s goal, or is walking round nearer to it."""
    is_inside = other.way_round != 0 and other.left < me.left - me.radius
    is_placed = other.desired == 0 or other.settled > 0
    return (is_placed or is_inside) and share_a_goal(me, other) and not outranks(me, other)


@step
def go_round(me: Mind, agents: Minds, seen: Seen) -> None:
    """Turns `desired` past the end of any row in its way, keeping to one side until it is passed."""
    nearest = 0j
    least = inf
    for thing in seen[: me.agents_seen]:
        if thing.gap < least and blocks_way(me, agents[thing.slot]):
            nearest = thing.towards
            least = thing.gap
    if nearest == 0 or me.desired == 0:
        me.side = 0.0
        me.turned_back = False
        return
    if me.side == 0:
        to_right = turn_clear(me, 1.0, False, agents, seen)
        to_left = turn_clear(me, -1.0, False, agents, seen)
        me.side = 1.0 if to_right <= to_left else -1.0
        me.turned_back = False
    if me.detour < -me.radius:
        me.turned_back = False
    if me.turned_back:  # follow the row: the way may look clear only because the dead end is out of sight
        speed = length(me.desired)
        me.desired = nearest * speed
    turn = turn_clear(me, me.side, False, agents, seen)
    if turn == 0:
        me.side = 0.0
    elif turn > TURNING_BACK and not me.turned_back:
        me.turned_back = True
        me.detour = 0.0
    me.desired = turned(me.desired, me.side * turn)
    if least < TOUCHING * me.radius and me.waited > WEDGED_AFTER and meets_wall(me, nearest, seen):
        me.side = -me.side
        me.waited = 0.0


@step
def meets_wall(me: Mind, row: complex, seen: Seen) -> bool:
    """Whether `desired` leads into a wall that it touches, other than one in the direction of `row`."""
    walls = 0j
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.is_visible and wall.gap < TOUCHING * me.radius:
            walls += wall.towards
    return dot(walls, me.desired) > 0.1 * length(me.desired) and dot(walls, row) < 0.5


@step
def turn_clear(me: Mind, side: float, of_heap: bool, agents: Minds, seen: Seen) -> float:
    """Returns the least turn of `desired` to `side`, in radians, that clears a row, or the goal's heap."""
    ahead = unit(me.desired)
    turn = 0.0
    grew = ahead != 0
    while grew and turn < 2 * pi:
        grew = False
        for thing in seen[: me.agents_seen]:
            other = agents[thing.slot]
            contact = me.radius + other.radius
            along = dot(ahead, thing.towards)
            counts = False
            if of_heap:
                counts = thing.gap < me.radius and is_in_heap(other, me)
            elif turn > 0 or me.turned_back or thing.gap + contact * (1 - abs(along)) <= me.straight:
                counts = blocks_way(me, other)
            if counts:
                wide = contact + BERTH * me.radius
                half = asin(wide / (contact + thing.gap)) if contact + thing.gap > wide else pi / 2
                bearing = side * atan2(cross(ahead, thing.towards), along)
                beyond = (bearing + half - turn) % (2 * pi)
                if beyond > 1e-6 and beyond < 2 * half:
                    turn += beyond
                    grew = True
    return min(turn, 2 * pi)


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
    if meets_heap and me.heap == 0:  # only once a trip, because it loops over everyone
        for anyone in agents[:count]:
            if share_a_goal(me, anyone):
                me.heap += anyone.radius * anyone.radius
    if meets_heap and me.left > LOOSENESS * sqrt(me.heap) + (SLACK + EASING * me.circled) * me.radius:
        turn = turn_clear(me, 1.0, True, agents, seen)
        me.desired = turned(me.desired, turn)
    elif is_blocked and me.waited > SETTLE_AFTER:
        me.settled = me.left
        me.desired = 0j
