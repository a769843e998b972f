"""Patience: when an agent that gets nowhere insists on its right of way, and when it gives up."""

from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.scenarios.crowd.trips import EASE, restart_waiting
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot, is_shorter

NEAR_GOAL = 12.0  # radii
HEADWAY = 1.0  # radii that it must gain to count as making headway
BREAKTHROUGH = 4.0  # radii that it must gain while it insists
# These are in moments. It insists late, because giving way spreads and slows a crowd more than most jams do.
INSIST_AFTER = 26.0
SHUT_OUT_AFTER = 10.0  # the wait before it insists near its goal, where others only make room
INSIST_FOR = 6.0
GIVE_UP_AFTER = 46.0
BACK_OFF_FOR = 4.0
# This is far longer, because if one agent in a flowing crowd became overdue, all the others soon would.
OVERDUE_AFTER = 250.0  # moments without a net gain of BREAKTHROUGH
MOST_DELAY = 300.0  # a cap on the delay, so that it soon stops insisting once it is through
FAIR_PACE = 0.5  # an overdue agent makes up its delay by going faster than this share of its desired speed
SLIGHT = 0.1  # the share of its age that counts near its goal
KEPT = 0.8  # the share of its time overdue that still counts after it gives up


@step
def is_near_goal(me: Mind) -> bool:
    return me.has_goal and me.left < NEAR_GOAL * me.radius


@step
def is_shut_out(me: Mind) -> bool:
    """Whether it is near a goal that nobody shares, yet further off than a nudge would leave it."""
    return is_near_goal(me) and me.heap == 0 and me.left > EASE * me.radius


@step
def is_stuck(me: Mind) -> bool:
    return me.waited > INSIST_AFTER or me.overdue > 0


@step
def seniority(me: Mind) -> float:
    """Returns the strength of its own claim. Near its goal that is less, so as not to hold up travellers."""
    if is_near_goal(me) and not is_stuck(me):
        return SLIGHT * me.age
    return max(me.age, me.overdue)


@step
def count_delay(me: Mind, moments: float, gain: float, dt: float) -> None:
    """In a lasting jam, those who are overdue insist, and go first in the order in which they came.

    Lost ground counts here, or large agents would be jostled to the edge of the jam and never get a turn.
    """
    me.delay += moments
    me.ground += gain
    if me.overdue > 0:
        me.delay = min(me.delay - gain / (FAIR_PACE * me.radius), MOST_DELAY)
        me.ground = 0.0
    elif me.ground > BREAKTHROUGH * me.radius:
        me.delay = 0.0
        me.ground = 0.0
    if me.delay < OVERDUE_AFTER or me.settled > 0:
        me.overdue = 0.0
        return
    if me.claim > seniority(me):
        me.waited = 0.0  # it is waiting its turn, so it has no reason to give up
    me.overdue += dt
    me.insisting = INSIST_FOR


@step
def lose_patience(me: Mind, stride: complex, pace: float, dt: float) -> None:
    """A blocked agent insists; if that fails, it backs off and loses seniority."""
    moments = dt * pace / me.radius
    gain = dot(stride, me.desired) / pace
    count_delay(me, moments, gain, dt)
    me.age += dt
    me.moved += stride
    me.waited += moments
    # Lost ground is not counted, or each agent that gave way would soon insist in its turn, without end.
    me.lead = max(me.lead + gain, 0.0)
    enough = (BREAKTHROUGH if me.insisting > 0 else HEADWAY) * me.radius
    if me.lead > enough and not is_shorter(me.moved, enough):
        restart_waiting(me)
    elif me.waited > GIVE_UP_AFTER:
        restart_waiting(me)
        me.age = 0.0
        me.overdue *= KEPT
        me.insisting = 0.0
        me.side = -me.side
        me.backing = BACK_OFF_FOR
        me.tries += 1
    elif me.waited > (SHUT_OUT_AFTER if is_shut_out(me) else INSIST_AFTER):
        me.insisting = INSIST_FOR
