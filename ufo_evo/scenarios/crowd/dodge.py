"""A written rule for getting out of the way of agents that move and do not yield."""

from math import cos, pi, sin

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import Agent, Agents
from ufo_evo.scenarios.crowd.sight import WALL, Seen
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import dot, length, nearest_on, vector

HORIZON = 5.0  # moments
MARGIN = 0.4  # radii
WAYS = 16
DANGER, SWERVE, DELAY = 8.0, 0.5, 0.3  # what each costs in the choice of a way


@kernel
def dodge(seat: int, asked: complex, velocity: Floats, agents: Agents, seen: Seen) -> complex:
    """Returns `asked` if it is safe, or else the best of standing still and of running in WAYS directions."""
    me = agents[seat]
    danger = _danger(me, asked, velocity, agents, seen)
    if danger == 0:
        return asked
    best, least = asked, DANGER * danger
    for way in range(WAYS + 1):
        trial = me.top_speed * complex(cos(2 * pi * way / WAYS), sin(2 * pi * way / WAYS)) * int(way < WAYS)
        swerve = (length(trial - asked) + length(trial - vector(velocity, seat))) / me.top_speed
        delay = dot(asked - trial, me.desired) / me.top_speed**2
        cost = DANGER * _danger(me, trial, velocity, agents, seen) + SWERVE * swerve + DELAY * delay
        if cost < least:
            best, least = trial, cost
    if best != asked:
        me.intent, me.dodging = best, True
    return best


@step
def _danger(me: Agent, trial: complex, velocity: Floats, agents: Agents, seen: Seen) -> float:
    """How far inside the margin they would come, in radii, if it flew `trial` until something stopped it."""
    horizon = free = HORIZON * me.radius / me.top_speed
    for thing in seen:
        closing = dot(trial, thing.towards)
        if thing.seat == WALL:
            if closing > 0:
                free = min(free, thing.gap / closing)
        elif closing > 0.7 * length(trial) and (
            agents[thing.seat].yields or vector(velocity, thing.seat) == 0
        ):
            free = min(free, (thing.gap + me.radius * agents[thing.seat].yields) / closing)
    danger = 0.0
    for thing in seen:
        if thing.seat != WALL and not agents[thing.seat].yields and vector(velocity, thing.seat) != 0:
            its, contact = vector(velocity, thing.seat), me.radius + agents[thing.seat].radius
            now = thing.towards * (thing.gap + contact)
            stopped = now + (its - trial) * free
            last = stopped + its * (horizon - free)
            first, second = nearest_on(now, stopped, 0j), nearest_on(stopped, last, 0j)
            nearest = first if length(first) < length(second) else second
            if nearest != now:  # one that only moves away is no danger
                soon = 1 / (1 + 0.3 * length(nearest - now) / me.radius)
                danger += max(MARGIN - (length(nearest) - contact) / me.radius, 0.0) * (0.2 + soon)
    return danger
