"""Written rules for the rare situations that an average score cannot teach. They change an agent's wish.

This file has the right of way, and calls the others. `seen` holds what the agent sees (see sight.py).
"""

from ufo_evo.scenarios.crowd.agents import Agent, Agents, share_a_goal
from ufo_evo.scenarios.crowd.detours import go_round
from ufo_evo.scenarios.crowd.gathering import gather
from ufo_evo.scenarios.crowd.sight import GOLDEN_TURN, WALL, Seen
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import cross, dot, length, unit

IN_THE_WAY, HEADWAY, BREAKTHROUGH = 2.0, 1.0, 4.0  # radii
# Moments. Insisting comes late: giving way spreads through a crowd, and costs more flow than most jams do.
INSIST_AFTER, INSIST_FOR, GIVE_UP_AFTER, BACK_OFF_FOR = 26.0, 6.0, 46.0, 4.0
EMERGENCY = 1e9  # a claim to the right of way that beats any age
HOP = 1e-6  # a claim weakens as it is passed on, so that it never turns back on its source


@kernel
def set_intent(seat: int, agents: Agents, seen: Seen) -> bool:
    """Sets `desired`, `intent` and `claim`. Returns whether the brain's pushes are to be added."""
    me = agents[seat]
    me.former_desired, me.wary, me.dodging, is_pressed = me.desired, False, False, False
    for thing in seen:
        if thing.seat != WALL:
            me.wary |= not agents[thing.seat].yields
            is_pressed |= (agents[thing.seat].claim > 0) | (thing.gap < 0)
    me.intent = me.desired = go_round(me, gather(me, agents, seen), agents, seen if me.wary else seen[:0])
    me.claim = me.age if me.insisting > 0 and me.desired != 0 else 0.0
    if me.backing > 0:
        me.intent = (me.top_speed * GOLDEN_TURN ** float(seat + me.tries) - me.desired) * 0.5
    if is_pressed:
        give_way(me, agents, seen)
        part(me, seen)
    return me.claim == 0


@step
def give_way(me: Agent, agents: Agents, seen: Seen) -> None:
    """Of two who block each other, the one that set out later steps back and aside, if the other insists.

    It takes on that claim, so that those behind it make room too.
    """
    rank, ahead = me.age if me.desired != 0 else 0.0, unit(me.desired)
    for thing in seen:
        if thing.seat == WALL or thing.gap > IN_THE_WAY * me.radius:
            continue
        other = agents[thing.seat]
        if other.claim - HOP <= max(rank, me.claim) or dot(thing.towards, other.intent) >= 0:
            continue
        if me.settled and share_a_goal(me, other) and other.claim < EMERGENCY / 2:
            continue  # or a heap would never come to rest
        me.claim, heading = other.claim - HOP, unit(other.intent)
        if dot(thing.towards, ahead) < -0.3 and dot(heading, ahead) > 0.3:
            me.intent = me.desired  # it is in front, and going the same way
        else:
            aside = 1j * heading if cross(heading, thing.towards) < 0 else -1j * heading
            me.intent = me.top_speed * unit(0.7 * (aside + heading) - thing.towards - ahead)


@step
def part(me: Agent, seen: Seen) -> None:
    """If `me` overlaps others, makes its only intent to move away from them."""
    away = 0j
    for thing in seen:
        if thing.gap < 0 and thing.seat != WALL:
            away -= thing.towards
    if away != 0:
        me.intent, me.claim = me.top_speed * unit(away), EMERGENCY


@kernel
def update_timers(me: Agent, dt: float) -> None:
    """Advances the timers. A blocked agent insists; if that fails, it backs off and loses its seniority."""
    moments = dt * me.top_speed / me.radius
    me.age += dt
    me.insisting, me.backing = max(me.insisting - moments, 0.0), max(me.backing - moments, 0.0)
    # Lost ground is forgiven, or all who have given way would soon insist in turn, and that would never end.
    me.lead = max(me.lead + dot(me.granted, unit(me.desired)) * dt, 0.0)
    me.moved += me.granted * dt
    me.waited += dt * length(me.desired) / me.radius
    if me.desired == 0:
        me.age = me.insisting = me.moved = me.lead = me.waited = 0
    elif min(me.lead, length(me.moved)) > (BREAKTHROUGH if me.insisting else HEADWAY) * me.radius:
        me.moved = me.lead = me.waited = 0
    elif me.waited > GIVE_UP_AFTER:
        me.age = me.insisting = me.moved = me.lead = me.waited = 0
        me.side, me.backing, me.tries = -me.side, BACK_OFF_FOR, me.tries + 1
    elif me.waited > INSIST_AFTER:
        me.insisting = INSIST_FOR

    # An agent that circles a heap or a row accepts more and more, so that nobody circles for ever.
    if me.desired != 0 and me.desired != me.preferred:
        me.circled += moments
    if me.turned_back:
        me.turned_back += 0.1 * moments * me.radius
