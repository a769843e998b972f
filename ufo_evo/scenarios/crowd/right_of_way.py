"""The written rules in their order. They handle the rare situations that training does not teach a brain."""

from math import atan2, cos, pi, sin

from ufo_evo.scenarios.crowd.chasing import chase, watch_goal
from ufo_evo.scenarios.crowd.detours import gather, go_round
from ufo_evo.scenarios.crowd.giving_way import give_way, separate, yield_to_priority
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen
from ufo_evo.scenarios.crowd.patience import lose_patience, seniority
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE
from ufo_evo.scenarios.crowd.trips import restart_waiting
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot, length, scaled, shorten, unit

COURSE_LAG = 1.0  # moments over which its velocity is averaged
TURNING = 0.5  # radii of travel in which it turns most of the way


@step
def set_intent(me: Mind, agents: Minds, count: int, seen: Seen, dt: float) -> None:
    """Applies the written rules to `preferred`, which sets `desired`, `intent` and `claim`."""
    me.wary = False
    is_pressed = False
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        me.wary = me.wary or not other.yields or other.priority != me.priority
        is_pressed = is_pressed or other.claim > 0 or other.relays > 0 or thing.gap < 0
    me.former_desired = me.desired
    me.desired = me.preferred
    watch_goal(me, agents, dt)
    if me.is_chasing:
        chase(me, agents, count, seen)
    elif me.has_goal:
        gather(me, agents, count, seen)
    if me.wary or me.side != 0 or me.turned_back:
        go_round(me, agents, seen)
    me.intent = me.desired
    me.claim = seniority(me) if me.insisting > 0 and me.desired != 0 else 0.0
    me.relays = 0
    me.sidestep = 0j
    if me.backing > 0:
        angle = GOLDEN_ANGLE * (me.slot + me.tries)
        me.intent = (complex(cos(angle), sin(angle)) * me.top_speed - me.desired) * 0.5
    if is_pressed or me.wary:
        give_way(me, agents, seen)
        yield_to_priority(me, agents, seen)
        me.intent = shorten(me.intent + me.sidestep, me.top_speed)
        separate(me, agents, seen)


@step
def update_timers(me: Mind, dt: float) -> None:
    """Advances the timers and the heading, once the step's velocity is granted."""
    turn_heading(me, dt)
    moments = dt * me.top_speed / me.radius
    if me.insisting > 0:
        me.insisting = max(me.insisting - moments, 0.0)
    if me.backing > 0:
        me.backing = max(me.backing - moments, 0.0)
    if me.dodging:
        me.intent = me.asked
    pace = length(me.desired)
    if pace == 0:
        me.age = 0.0
        me.insisting = 0.0
        me.delay = 0.0
        me.overdue = 0.0
        restart_waiting(me)
        return

    stride: complex = scaled(me.granted, dt)
    lose_patience(me, stride, pace, dt)
    # An agent that circles a heap or a row accepts an ever worse place, so that nobody circles for ever.
    if me.desired != me.preferred and me.settled == 0:
        me.circled += moments
    if me.turned_back:
        ahead = unit(me.preferred)
        me.detour -= dot(stride, ahead) + 0.1 * moments * me.radius


@step
def turn_heading(me: Mind, dt: float) -> None:
    """Turns `heading`, which is only for drawing, towards its mean velocity. A short move barely turns it."""
    speed = max(me.top_speed, length(me.granted))
    share = dt * speed / (dt * speed + COURSE_LAG * me.radius)
    velocity: complex = me.granted
    me.course += scaled(velocity - me.course, share)
    if velocity != 0:
        covered = length(me.course) * dt
        turn = within_half_turn(atan2(me.course.imag, me.course.real) - me.heading)
        me.heading = within_half_turn(me.heading + turn * covered / (covered + TURNING * me.radius))


@step
def within_half_turn(angle: float) -> float:
    return (angle + pi) % (2 * pi) - pi
