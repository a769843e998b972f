"""Written rules for the rare moments that an average score cannot teach. They change what an agent wishes.

Lengths are in the agent's radii, and times in moments. `seen` holds what it sees (see sight.py).
"""

from math import asin, atan2, cos, inf, pi, sin

from ufo_evo.scenarios.crowd.agents import ROAM, Agent, Agents
from ufo_evo.scenarios.crowd.sight import GOLDEN_TURN, WALL, Seen
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import cross, dot, length, unit

TOUCHING, IN_THE_WAY, BERTH, NUDGED, SEEN_CLEAR = 0.3, 0.8, 0.1, 0.5, 6  # radii
SETTLE_AFTER, INSIST_AFTER, INSIST_FOR, GIVE_UP_AFTER, BACK_OFF_FOR = 3.0, 6.0, 6.0, 20.0, 4.0  # moments
ROLL_ASIDE = complex(cos(0.4), sin(0.4))
HOP = 1e-6  # a claim weakens as it is passed on, so that it never turns back on its source


@kernel
def make_up_mind(seat: int, agents: Agents, seen: Seen) -> float:
    """Set `course`, `intent` and `claim`. Returns whether the brain has a say."""
    me = agents[seat]
    me.wary = False
    for thing in seen:
        me.wary |= thing.seat != WALL and not agents[thing.seat].yields
    me.course = go_round(me, settle(me, agents, seen), agents, seen)
    me.intent, me.claim = me.course, me.age if me.insisting > 0 and me.course != 0 else 0.0
    if me.backing > 0:
        me.intent = me.top_speed * GOLDEN_TURN ** float(seat + me.tries) * 0.5 - 0.5 * me.course
    give_way(me, agents, seen)
    return (
        0.0
        if part(me, agents, seen)
        else 1.0
        if me.claim == 0
        else me.p[5]
        if me.intent == me.course
        else me.p[6]
    )


@step
def share_a_goal(me: Agent, other: Agent) -> bool:
    """Whether both want to stay where there is room for only one."""
    apart = me.goal - other.goal
    return me.errand != ROAM and other.errand != ROAM and dot(apart, apart) < (me.radius + other.radius) ** 2


@step
def settle(me: Agent, agents: Agents, seen: Seen) -> complex:
    """Those who share a goal roll inwards over the ones at rest there, and rest when they get no closer."""
    if me.errand == ROAM:
        return me.preferred
    if me.content and me.left < me.content + NUDGED * me.radius:
        return 0j
    me.content = 0
    for thing in seen:
        if thing.seat != WALL and thing.gap < TOUCHING * me.radius and dot(thing.towards, me.preferred) > 0:
            other = agents[thing.seat]
            if other.course == 0 and (other.content or other.preferred == 0) and share_a_goal(me, other):
                if me.waited > SETTLE_AFTER:
                    me.content = me.left
                    return 0j
                if dot(thing.towards, unit(me.preferred)) > 0.95:  # or they would queue in a line
                    return me.preferred * ROLL_ASIDE
    return me.preferred


@step
def go_round(me: Agent, wish: complex, agents: Agents, seen: Seen) -> complex:
    """Head past the end of a row that stands and does not yield, keeping to one side until it is passed."""
    nearest, least, wall = 0j, inf, 0j
    for thing in seen[: len(seen) * me.wary]:
        if thing.seat == WALL:
            wall += thing.towards * (thing.gap < TOUCHING * me.radius)
        elif _stands(agents[thing.seat]) and thing.gap < least:
            nearest, least = thing.towards, thing.gap
    if nearest == 0 or wish == 0:
        me.side = 0
        return wish
    if me.side == 0:
        right, left = _turn_needed(me, wish, 1.0, agents, seen), _turn_needed(me, wish, -1.0, agents, seen)
        me.side, me.closest = 1 if right <= left else -1, me.left
    me.closest = min(me.closest, me.left)
    turn = _turn_needed(me, wish, me.side, agents, seen)
    if turn == 0:
        if me.left - SEEN_CLEAR * me.radius < me.closest:
            me.side = 0
            return wish
        wish = nearest * length(wish)  # the way looks clear, but only as far as it has been before
        turn = _turn_needed(me, wish, me.side, agents, seen)
    course = wish * complex(cos(turn), me.side * sin(turn))
    if (
        least < TOUCHING * me.radius
        and dot(wall, unit(course)) > 0.1
        and dot(wall, nearest) < 0.5
        and me.waited > 2
    ):
        me.side, me.waited = -me.side, 0  # this end of the row meets a wall
    return course


@step
def _stands(other: Agent) -> bool:
    return not other.yields and other.intent == 0


@step
def _turn_needed(me: Agent, wish: complex, side: float, agents: Agents, seen: Seen) -> float:
    """The least angle to one side that points clear of all who stand in the way; a full turn at most."""
    turn, grew = 0.0, wish != 0
    while grew and turn < 2 * pi:
        grew = False
        for thing in seen:
            if thing.seat == WALL or not _stands(agents[thing.seat]):
                continue
            contact = me.radius + agents[thing.seat].radius
            if turn == 0 and thing.gap + contact * (1 - abs(dot(thing.towards, unit(wish)))) > me.straight:
                continue
            half = asin(min((contact + BERTH * me.radius) / (contact + thing.gap + 1e-9), 1.0))
            bearing = side * atan2(cross(wish, thing.towards), dot(wish, thing.towards))
            beyond = (bearing + half - turn) % (2 * pi)
            if 1e-6 < beyond < 2 * half:
                turn, grew = turn + beyond, True
    return min(turn, 2 * pi)


@step
def give_way(me: Agent, agents: Agents, seen: Seen) -> None:
    """Of two who block each other, the one that set out later steps back and aside, if the other insists.

    It takes on that claim, so that those behind it make room too.
    """
    rank, ahead = me.age if me.course != 0 else 0.0, unit(me.course)
    for thing in seen:
        if thing.seat == WALL or thing.gap > me.p[4] * me.radius:
            continue
        other = agents[thing.seat]
        if other.claim - HOP > max(rank, me.claim) and dot(thing.towards, other.intent) < 0:
            me.claim, heading = other.claim - HOP, unit(other.intent)
            if dot(thing.towards, ahead) < -0.3 and dot(heading, ahead) > 0.3:
                me.intent = me.course  # it is ahead, and going the same way
            else:
                aside = 1j * heading if cross(heading, thing.towards) < 0 else -1j * heading
                me.intent = me.top_speed * unit(aside - thing.towards)


@step
def part(me: Agent, agents: Agents, seen: Seen) -> bool:
    """Whether it overlaps anyone. If so, it wishes only to get clear."""
    away = 0j
    for thing in seen:
        if thing.gap < 0 and thing.seat != WALL:
            away -= thing.towards
    if away != 0:
        me.intent = me.top_speed * unit(away)
    return away != 0


@kernel
def keep_time(me: Agent, dt: float) -> None:
    """One who gets nowhere insists. If that does not help, it backs off and loses its seniority."""
    moments = dt * me.top_speed / me.radius
    me.insisting, me.backing = max(me.insisting - moments, 0.0), max(me.backing - moments, 0.0)
    me.age += dt
    me.lead += dot(me.granted, unit(me.course)) * dt / me.radius
    me.waited += dt * length(me.course) / me.radius
    if me.lead > 1 or me.course == 0:
        me.lead = me.waited = 0
    if me.course == 0:
        me.age = me.insisting = 0
    if me.waited > me.p[0]:
        me.insisting = me.p[1]
    if me.waited > me.p[2]:
        me.age = me.lead = me.waited = me.insisting = 0
        me.side, me.backing, me.tries = -me.side, me.p[3], me.tries + 1
