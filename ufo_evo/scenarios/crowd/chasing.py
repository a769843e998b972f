"""Chasing: agents that follow a target, or a goal that moves, travel as a pack and close round it.

If they all pressed towards a place that is taken, the brain or the guard would swing them from side to side.
So each only keeps pace with those ahead of it. That order has no loops, so the pack cannot oscillate.
"""

from math import sqrt

from ufo_evo.scenarios.crowd.detours import meets_wall, turn_clear
from ufo_evo.scenarios.crowd.mind import HUGE, Mind, Minds, Seen, Thing, chases, share_a_goal
from ufo_evo.scenarios.crowd.sight import GRAZE
from ufo_evo.scenarios.crowd.trips import EASE, REACH, restart_waiting
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot, is_shorter, length, shorten, turned, unit

JUMP = 8.0  # radii; a goal that shifts further at once is a new goal
WATCH_FOR = 6.0  # moments; a goal that shifts twice within them is moving
DRIFT_LAG = 1.0  # moments over which the goal's velocity is averaged
SWAY = 0.03  # a share of its top speed; it ignores a smaller change in its target's velocity
CONTACT = 0.05  # radii of gap that it leaves to its target
SPACING = 0.15  # radii of gap that it leaves to the one ahead in its pack
BRAKING = 1.0  # moments in which it closes the rest of a gap
SWEEPS = 6  # passes over those ahead, since keeping clear of one may lead into another
HELD = 1.0  # radii of gap within which the one ahead holds it up
PRESS = 0.12  # the share of its top speed at which it edges inwards once it has its place
SPREAD = 1.35  # a pack's radius, divided by that of one disc with its members' total area
RECOUNT_EVERY = 10.0  # moments of walking round between two counts of the pack, which loop over everyone
CRAMPED = 2.0  # each wall that it meets multiplies its estimate of the pack's area by this
TIRING = 0.025  # for each moment of walking round, it accepts a place this many radii further out


@step
def leave_pack(me: Mind) -> None:
    me.heap = 0.0
    me.circled = 0.0
    me.recount = 0.0
    me.way_round = 0.0


@step
def is_fighting(me: Mind, agents: Minds) -> bool:
    """Whether its target chases a chaser. It then stands its ground, or a ring of them would drift off."""
    if me.target == 0 or agents[me.target - 1].target == 0:
        return False
    return agents[agents[me.target - 1].target - 1].target > 0


@step
def watch_goal(me: Mind, agents: Minds, dt: float) -> None:
    """Sets `is_chasing`, and `drift` to the goal's velocity while no wall is between them."""
    moments = dt * me.top_speed / me.radius
    shift: complex = me.goal - me.former_goal
    was_chasing = me.is_chasing
    me.former_goal = me.goal
    me.watching = max(me.watching - moments, 0.0)
    if not me.has_goal or not is_shorter(shift, JUMP * me.radius):
        me.watching = 0.0
    elif shift != 0:
        me.is_chasing = me.watching > 0
        me.watching = WATCH_FOR
    me.is_chasing = me.target > 0 or (me.is_chasing and me.watching > 0)
    if was_chasing and not me.is_chasing:
        leave_pack(me)
    if me.is_chasing and me.watching > 0 and me.straight == me.left and not is_fighting(me, agents):
        share = moments / (moments + DRIFT_LAG)
        me.drift += (shift * (1 / dt) - me.drift) * share
    else:
        me.drift = 0j


@step
def is_quarry(other: Mind, me: Mind) -> bool:
    """Whether `other` is its target, or is on its goal and does not yield."""
    return chases(me, other) or (not other.yields and share_a_goal(me, other))


@step
def follows(me: Mind, other: Mind, thing: Thing) -> bool:
    """Whether `other` is its quarry, or is ahead of it in its pack. A higher priority is always ahead."""
    if is_quarry(other, me):
        return True
    if not share_a_goal(me, other):
        return False
    if other.priority != me.priority:
        return other.priority > me.priority
    mine = unit(me.preferred)
    its = unit(other.preferred)
    return dot(thing.towards, mine + its) > 0


@step
def chase(me: Mind, agents: Minds, count: int, seen: Seen) -> None:
    """Sets `desired` to keep up with the goal, and to close in or walk round the pack to a nearer place."""
    ahead = unit(me.preferred)
    is_on_goal = me.target == 0 and me.left < REACH * me.radius
    is_first = is_on_goal  # nobody is between it and the goal
    is_held = is_on_goal
    is_queuing = False
    meets_pack = False
    stream = 0.0  # the sum of `way_round` over those ahead
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        if follows(me, other, thing):
            is_close = thing.gap < HELD * me.radius
            is_queuing = is_queuing or is_close
            if is_quarry(other, me):
                is_first = is_first or is_close
            else:
                me.heap = max(me.heap, other.heap)
            if other.settled > 0 or is_quarry(other, me):
                meets_pack = True
                is_held = is_held or (is_close and dot(thing.towards, ahead) > 0.3)
            elif is_close and other.way_round != 0:  # go round the same way, so as not to block them
                meets_pack = True
                stream += other.way_round
    if me.way_round == 0:
        me.way_round = min(max(stream, -1.0), 1.0)
    if is_held or is_queuing:  # waiting in a queue does not count as being stuck
        restart_waiting(me)
        me.delay = 0.0
    if not meets_pack:
        leave_pack(me)
    elif me.circled >= me.recount:
        measure_pack(me, agents, count)

    me.settled = 0.0
    near_enough = SPREAD * sqrt(me.heap) + TIRING * me.circled * me.radius
    if meets_pack and not is_first and me.left > near_enough and me.straight == me.left:
        walk_round(me, agents, seen)
    elif is_held:
        me.settled = max(me.left, GRAZE * me.radius)
        me.desired = shorten(me.desired, PRESS * me.top_speed)
    if meets_pack:  # keeping up with the goal comes first, and closing in gets the speed that is left
        spare = max(me.top_speed - length(me.drift), PRESS * me.top_speed)
        me.desired = shorten(me.desired, spare)
    if is_on_goal:  # `preferred` stops short of the goal, and would start and stop as that moves
        me.desired = (me.goal - me.place) * (me.top_speed / (EASE * me.radius))
    # Until it arrives, it does not slow down for a goal that is coming towards it.
    oncoming = 0.0 if is_held or meets_pack else min(dot(me.drift, ahead), 0.0)
    me.desired = shorten(me.desired + me.drift - ahead * oncoming, me.top_speed)


@step
def measure_pack(me: Mind, agents: Minds, count: int) -> None:
    """Sets `heap`. It counts only those at least as near to the goal, so that the pack grows evenly."""
    heap = 0.0
    for anyone in agents[:count]:
        is_ahead = anyone.left <= me.left or anyone.priority > me.priority
        if is_quarry(anyone, me) or (is_ahead and share_a_goal(me, anyone)):
            heap += anyone.radius * anyone.radius
    me.heap = max(me.heap, heap)
    me.recount = me.circled + RECOUNT_EVERY


@step
def walk_round(me: Mind, agents: Minds, seen: Seen) -> None:
    """Turns `desired` round the pack, to the same side until it meets a wall."""
    if me.way_round == 0:
        to_right = turn_clear(me, 1.0, True, agents, seen)
        if to_right > 0:
            me.way_round = 1.0 if to_right <= turn_clear(me, -1.0, True, agents, seen) else -1.0
    if me.way_round != 0:
        turn = turn_clear(me, me.way_round, True, agents, seen)
        me.desired = turned(me.desired, me.way_round * turn)
        if meets_wall(me, 0j, seen):
            me.way_round = -me.way_round
            me.heap *= CRAMPED


@step
def keep_behind(me: Mind, agents: Minds, seen: Seen, dt: float) -> None:
    """Limits `asked`, so that it comes up gently behind those that it follows, and then keeps their pace."""
    for thing in seen[: me.agents_seen]:
        thing.limit = safe_speed(me, agents, thing, dt) if follows(me, agents[thing.slot], thing) else HUGE
    for _sweep in range(SWEEPS):
        # Use the mean correction, weighted by size. Applied one by one, their order would matter.
        total = 0.0
        correction = 0j
        for thing in seen[: me.agents_seen]:
            excess = max(dot(me.asked, thing.towards) - thing.limit, 0.0)
            total += excess
            correction += thing.towards * (excess * excess)
        if total == 0:
            break
        me.asked -= correction * (1 / total)
    me.asked = shorten(me.asked, me.top_speed)


@step
def safe_speed(me: Mind, agents: Minds, thing: Thing, dt: float) -> float:
    """Returns the speed at which it may go towards an agent in sight. Below 0, it must back away."""
    other = agents[thing.slot]
    pace = dot(other.velocity, thing.towards)
    spacing = SPACING
    if is_quarry(other, me):
        spacing = CONTACT
        if is_fighting(me, agents):
            pace = max(pace, 0.0)
        elif other.yields:  # the guard holds that one back until there is room, so its velocity says little
            pace = min(dot(me.drift, thing.towards), dot(other.preferred, thing.towards))
            spacing += 2 * dt * max(-pace, 0.0) / me.radius
        else:
            pace = min(dot(me.drift, thing.towards), pace + SWAY * me.top_speed)
    return pace + (thing.gap / me.radius - spacing) * me.top_speed / BRAKING
