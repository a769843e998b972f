"""Dodging agents that move and do not yield, or have a higher priority."""

from math import cos, pi, sin

from ufo_evo.scenarios.crowd.mind import Mind, Minds, Seen, chases, holds_course, share_a_goal
from ufo_evo.scenarios.crowd.sight import nearest_share
from ufo_evo.sim.kernel import step
from ufo_evo.sim.plane import dot, length

HORIZON = 5.0  # moments that it looks ahead
MARGIN = 0.4  # radii of gap that it aims to keep
WAYS = 16  # directions of escape
# The weights in the cost of an escape: for a near miss, a change of velocity, and lost progress.
DANGER = 8.0
SWERVE = 0.5
DELAY = 0.3
TIE = 1e-4  # a way must be cheaper by this much, so that rounding does not choose between equals


@step
def is_charging(other: Mind, me: Mind) -> bool:
    """Whether `me` must dodge `other`. It never dodges its own chaser, its target or its pack."""
    if other.velocity == 0 or not holds_course(other, me):
        return False
    return not chases(other, me) and not (me.is_chasing and share_a_goal(me, other))


@step
def dodge(me: Mind, agents: Minds, seen: Seen) -> None:
    """Unless `asked` is safe, asks for the best of standing still and of running in WAYS directions."""
    asked = me.asked
    least = DANGER * danger_of(me, asked, agents, seen)
    if least == 0:
        return
    for way in range(WAYS + 1):
        angle = 2 * pi * way / WAYS
        speed = me.top_speed if way < WAYS else 0.0
        trial = complex(cos(angle), sin(angle)) * speed
        change = trial - asked
        cost = SWERVE * (length(change) + length(trial - me.velocity)) / me.top_speed
        cost -= DELAY * dot(change, me.desired) / (me.top_speed * me.top_speed)
        if cost < least:
            cost += DANGER * danger_of(me, trial, agents, seen)
        if cost < least - TIE:
            least = cost
            me.asked = trial
            me.dodging = True


@step
def free_time(me: Mind, trial: complex, horizon: float, agents: Minds, seen: Seen) -> float:
    """Returns how long it could fly `trial` until something stopped it, or `horizon` if that is less."""
    time = horizon
    head_on = 0.7 * length(trial)
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        closing = dot(trial, thing.towards)
        if closing > head_on and not is_charging(other, me):
            time = min(time, (thing.gap + (me.radius if other.yields else 0.0)) / closing)
    for wall in seen[me.agents_seen : me.things_seen]:
        closing = dot(trial, wall.towards)
        if wall.is_visible and closing > 0:
            time = min(time, wall.gap / closing)
    return time


@step
def danger_of(me: Mind, trial: complex, agents: Minds, seen: Seen) -> float:
    """Sums how far, in radii, others would come inside MARGIN if it flew `trial` until it was stopped."""
    horizon = HORIZON * me.radius / me.top_speed
    flying = free_time(me, trial, horizon, agents, seen)
    danger = 0.0
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        if not is_charging(other, me):
            continue
        # The other's path as `me` would see it: one leg while `me` flies, and one after it has stopped.
        contact = me.radius + other.radius
        now = thing.towards * (thing.gap + contact)
        first_leg = (other.velocity - trial) * flying
        second_leg = other.velocity * (horizon - flying)
        first_share = nearest_share(now, first_leg)
        second_share = nearest_share(now + first_leg, second_leg)
        approach = first_leg + second_leg * second_share
        if length(now + first_leg * first_share) < length(now + approach):
            approach = first_leg * first_share
        if approach != 0:  # one that only moves away is no danger
            soon = 1 / (1 + 0.3 * length(approach) / me.radius)
            danger += max(MARGIN - (length(now + approach) - contact) / me.radius, 0.0) * (0.2 + soon)
    return danger
