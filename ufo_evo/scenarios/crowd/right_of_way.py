"""The right of way, for the rare situations that an average score cannot teach."""

from math import cos, sin

from ufo_evo.scenarios.crowd.detours import go_round
from ufo_evo.scenarios.crowd.gathering import gather
from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, share_a_goal
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE, GRAZE
from ufo_evo.scenarios.crowd.trips import restart_waiting
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import cross, dot, is_shorter, length, scaled, unit

IN_THE_WAY = 2.0  # radii of gap within which it gives way
HEADWAY = 1.0  # radii that it must gain to count as getting anywhere
BREAKTHROUGH = 4.0  # the same while it insists
# Moments. Insisting comes late: giving way spreads through a crowd, and costs more flow than most jams do.
INSIST_AFTER = 26.0
INSIST_FOR = 6.0
GIVE_UP_AFTER = 46.0
BACK_OFF_FOR = 4.0
EMERGENCY = 1e9  # a claim to the right of way that beats any age
HOP = 1e-6  # a claim weakens as it is passed on, so that it never turns back on its source


@step
def set_intent(me: Mind, agents: Minds, count: int, seen: Seen) -> None:
    """Applies the written rules to `preferred`, which sets `desired`, `intent` and `claim`."""
    me.wary = False
    is_pressed = False
    for thing in seen[: me.agents_seen]:
        other = agents[thing.seat]
        me.wary = me.wary or not other.yields
        is_pressed = is_pressed or other.claim > 0 or thing.gap < 0
    me.former_desired = me.desired
    me.desired = me.preferred
    if me.has_goal:
        gather(me, agents, count, seen)
    if me.wary or me.side != 0 or me.turned_back:
        go_round(me, agents, seen)
    me.intent = me.desired
    me.claim = me.age if me.insisting > 0 and me.desired != 0 else 0.0
    if me.backing > 0:
        angle = GOLDEN_ANGLE * (me.seat + me.tries)
        me.intent = (complex(cos(angle), sin(angle)) * me.top_speed - me.desired) * 0.5
    if is_pressed:
        give_way(me, agents, seen)
        part(me, seen)


@step
def run_towards(me: Mind, way: complex) -> None:
    direction = unit(way)
    me.intent = direction * me.top_speed


@step
def give_way(me: Mind, agents: Minds, seen: Seen) -> None:
    """Of two who block each other, the one that set out later steps back and aside, if the other insists.

    It takes on that claim, so that those behind it make room too.
    """
    rank = me.age if me.desired != 0 else 0.0
    ahead = unit(me.desired)
    for thing in seen[: me.agents_seen]:
        other = agents[thing.seat]
        claim = other.claim - HOP
        if claim <= rank or claim <= me.claim:
            continue
        if thing.gap > IN_THE_WAY * me.radius or dot(thing.towards, other.intent) >= 0:
            continue
        # One who has settled stays put for its own heap, or that would never come to rest.
        if me.settled > 0 and claim < EMERGENCY / 2 and share_a_goal(me, other):
            continue
        me.claim = claim
        heading = unit(other.intent)
        if dot(thing.towards, ahead) < -0.3 and dot(heading, ahead) > 0.3:
            me.intent = me.desired  # it is in front, and going the same way
        else:
            side = 1.0 if cross(heading, thing.towards) < 0 else -1.0
            aside = complex(-heading.imag, heading.real) * side
            run_towards(me, (aside + heading) * 0.7 - thing.towards - ahead)


@step
def part(me: Mind, seen: Seen) -> None:
    """If `me` overlaps others, makes its only intent to move away from them."""
    away = 0j
    for thing in seen[: me.agents_seen]:
        if thing.gap < -GRAZE * me.radius:
            away -= thing.towards
    if away != 0:
        run_towards(me, away)
        me.claim = EMERGENCY


@step
def update_timers(me: Mind, dt: float) -> None:
    """Advances the timers. A blocked agent insists; if that fails, it backs off and loses its seniority."""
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
        restart_waiting(me)
        return

    stride: complex = scaled(me.granted, dt)
    me.age += dt
    me.moved += stride
    me.waited += dt * pace / me.radius
    # Lost ground is forgiven, or all who have given way would soon insist in turn, and that would never end.
    me.lead = max(me.lead + dot(stride, me.desired) / pace, 0.0)
    enough = (BREAKTHROUGH if me.insisting > 0 else HEADWAY) * me.radius
    if me.lead > enough and not is_shorter(me.moved, enough):
        restart_waiting(me)
    elif me.waited > GIVE_UP_AFTER:
        restart_waiting(me)
        me.age = 0.0
        me.insisting = 0.0
        me.side = -me.side
        me.backing = BACK_OFF_FOR
        me.tries += 1
    elif me.waited > INSIST_AFTER:
        me.insisting = INSIST_FOR

    # An agent that circles a heap or a row accepts more and more, so that nobody circles for ever.
    if me.desired != me.preferred:
        me.circled += moments
    if me.turned_back:
        ahead = unit(me.preferred)
        me.detour -= dot(stride, ahead) + 0.1 * moments * me.radius
