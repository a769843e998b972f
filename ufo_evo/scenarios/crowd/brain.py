"""The evolved part: one small network runs for each thing in sight, and its pushes are added up.

Gaps are measured in radii and speeds in the agent's top speed, so one brain serves any size and time step.
"""

from math import sqrt
from typing import NamedTuple

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.chasing import keep_behind
from ufo_evo.scenarios.crowd.dodge import dodge
from ufo_evo.scenarios.crowd.guard import brake
from ufo_evo.scenarios.crowd.mind import (
    HUGE,
    Mind,
    Minds,
    Seen,
    Thing,
    chases,
    holds_course,
    outranks,
    share_a_goal,
)
from ufo_evo.scenarios.crowd.sight import GRAZE, SIGHT, WALL, WALL_SIGHT
from ufo_evo.sim import forward
from ufo_evo.sim.forward import BATCH, TOWARDS, Brains, Pairs
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import cross, dot, is_shorter, length, scaled, shorten

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "my wish along", "my wish across", "its wish along", "its wish across", "threat", "threat side",
    "is a wall", "does not yield", "is larger", "set out first",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = {"pull": 1, "haste": 0.5, "calm": 1}  # with these, the velocity reaches the intent in a moment

TIGHT = 0.15  # the gap, in radii, at which the tightness input is half of its maximum
LANE = 2.4  # radii; a path that misses by more is no threat
TINY = 1e-3  # top speeds; it prevents a division by 0
SLOWEST = 2.0  # the longest lag of the velocity behind the intent, in moments, whatever the genes
QUICK = 0.5  # the longest lag while it makes room for another
HOMING = 6.0  # within this many radii of its goal, its effect on the others fades
AT_REST = 1e-3  # a share of the top speed; anything slower is rounded to a stop
FILLED, FACT_ROWS = 2, 3  # `Pairs.facts[FILLED, 0]` counts the queued pairs


class Batch(NamedTuple):
    """The simulation queues pairs of an agent and a thing here, and runs the network on many at once."""

    pairs: Pairs
    brains: Brains
    total: Floats  # (2, slot): the sums of the pushes


class Gains(NamedTuple):
    pull: float  # how much harder it heads along its intent when others are near
    haste: float  # the share of a change in `desired` that it follows at once
    lag: float  # the moments that its velocity takes to follow the rest


@kernel
def gains_of(pull: float, haste: float, calm: float) -> Gains:
    """Returns the genes that GAINS names, within their bounds."""
    return Gains(pull, min(max(haste, 0.0), 1.0), min(calm * calm, SLOWEST))


@step
def add_pushes(me: Mind, agents: Minds, seen: Seen, batch: Batch) -> None:
    """Sets `company`, and adds up `pushes`. An agent gets none while it insists or gives way."""
    me.pushes = 0j
    if me.claim > 0 or me.sidestep != 0:
        me.company = 0.0
        return
    company = 0.0
    my_urge = urge(me)
    slowness = 1 / me.top_speed
    for thing in seen[: me.agents_seen]:
        other = agents[thing.slot]
        per_radius = 2 / (me.radius + other.radius)
        closeness = 1 - thing.gap * per_radius / SIGHT  # 0 at the edge of sight
        # Scale by the stronger of the two urges, so that an idle crowd stays still and a disturbance fades.
        weight = closeness * min(max(my_urge, urge(other)) * slowness * slowness, 1.0)
        if weight > 0 and avoids(me, other):
            company += weight
            sense(me, other, thing, closeness, weight, slowness, per_radius, batch)
    me.company = min(company, 1.0)
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.is_visible and company > 0:  # pushed by walls, a lone agent might refuse a door
            closeness = 1 - wall.gap / (WALL_SIGHT * me.radius)
            sense(me, me, wall, closeness, closeness * me.company, slowness, 1 / me.radius, batch)


@step
def urge(me: Mind) -> float:
    """Returns its intended speed squared. This fades near its goal, or a formation would never settle."""
    square = dot(me.intent, me.intent)
    if me.has_goal and me.claim == 0 and me.left < HOMING * me.radius:
        return square * me.left / (HOMING * me.radius)
    return square


@step
def avoids(me: Mind, other: Mind) -> bool:
    """An agent ignores those of lower priority, its chasers, its pack, and those that it gathers with."""
    if outranks(me, other) or chases(other, me):
        return False
    if me.is_chasing:
        return not share_a_goal(me, other)
    return not me.has_goal or not gathers_with(me, other)


@step
def gathers_with(me: Mind, other: Mind) -> bool:
    """Whether `me` is closing in on a goal that they share, and need not make room for `other`."""
    if me.straight != me.left or not share_a_goal(me, other):
        return False
    return me.settled > 0 or other.desired == 0 or (other.yields and other.left >= me.left)


@step
def sense(
    me: Mind, other: Mind, thing: Thing, closeness: float, weight: float, slowness: float, per_radius: float,
    batch: Batch,
) -> None:  # fmt: skip
    """Works out the network's inputs for one thing, and adds its push. For a wall, `other` is `me`.

    `slowness` is 1 over its top speed, and `per_radius` 1 over the mean radius of the two.
    """
    is_wall = 1.0 if thing.slot == WALL else 0.0
    # Split each vector along and across the line to the thing, in top speeds. A wall's vectors are 0.
    axis = scaled(thing.towards, slowness)
    its_axis = scaled(axis, 1 - is_wall)
    my_along = dot(axis, me.velocity)
    my_across = cross(axis, me.velocity)
    its_along = dot(its_axis, other.velocity)
    its_across = cross(its_axis, other.velocity)
    closing = my_along - its_along
    passing = my_across - its_across
    gap = max(thing.gap * per_radius, 0.0)
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = (gap + 2) * passing / ((sqrt(closing * closing + passing * passing) + TINY) * LANE)
    aim = 1 - miss * miss
    threat = (closing + abs(closing)) * (aim + abs(aim)) / 4  # 0 unless both are positive
    threat_side = threat * miss / (abs(miss) + TIGHT)
    tightness = 2 * TIGHT / (gap + TIGHT)
    larger = (other.radius - me.radius) * per_radius
    unyielding = 1.0 if holds_course(other, me) else 0.0
    older = other.age - me.age
    add_push(
        batch, me, scaled(thing.towards, weight), closeness, tightness,
        my_along, my_across, its_along, its_across,
        dot(axis, me.intent), cross(axis, me.intent),
        dot(its_axis, other.intent), cross(its_axis, other.intent),
        threat, threat_side, is_wall, unyielding, larger, older / (abs(older) + 1e-100),
    )  # fmt: skip


@step
def follow_intent(me: Mind, gains: Gains, dt: float) -> None:
    """Sets `asked` to a velocity that eases towards the intent plus the pushes, stably for any `dt`."""
    target = scaled(me.intent, 1 + gains.pull * me.company) + scaled(me.pushes, me.top_speed)
    if not is_shorter(target, HUGE):  # a network may overflow
        target = 0j
    change = me.desired - me.former_desired
    # When it stops, the change is its actual velocity, which is already 0 if it was blocked.
    if me.desired == 0 and change != 0:
        change = -me.velocity
    haste = 0.0 if me.is_chasing and me.heap > 0 else gains.haste  # haste makes a pack twitch
    velocity = me.velocity + scaled(change, haste)
    lag = gains.lag if me.sidestep == 0 else min(gains.lag, QUICK)
    share = dt * me.top_speed / (dt * me.top_speed + lag * me.radius)
    me.asked = shorten(velocity + scaled(target - velocity, share), me.top_speed)
    if target == 0 and length(me.asked) < AT_REST * me.top_speed:
        me.asked = 0j


@step
def choose_velocity(me: Mind, agents: Minds, seen: Seen, gains: Gains, dt: float) -> None:
    """Sets `asked` to the brain's choice, corrected if it must keep behind, brake, dodge or leave a wall."""
    follow_intent(me, gains, dt)
    me.dodging = False
    if me.is_chasing and me.claim == 0:
        keep_behind(me, agents, seen, dt)
        if is_shorter(me.asked, AT_REST * me.top_speed):
            me.asked = 0j
    if me.wary:
        brake(me, agents, seen, dt)
        dodge(me, agents, seen)
    if me.in_wall:
        for wall in seen[me.agents_seen : me.things_seen]:
            if wall.is_visible and wall.gap < -GRAZE * me.radius:
                me.asked = shorten(me.asked - wall.towards * me.top_speed, me.top_speed)


@step
def add_push(batch: Batch, me: Mind, towards: complex, *inputs: float) -> None:
    """Queues one run of the network. Its output is a push along and across `towards`, scaled by its length.

    An export has its own version of this function, with the network written out.
    """
    facts, signals = batch.pairs.facts, batch.brains.signals
    if facts[FILLED, 0] == BATCH:
        flush(batch)
    pair = int(facts[FILLED, 0])
    facts[FILLED, 0] += 1
    facts[TOWARDS, pair], facts[TOWARDS + 1, pair] = towards.real, towards.imag
    batch.pairs.weight[pair], batch.pairs.owner[pair] = 1, me.slot
    for row in range(len(inputs)):
        signals[0, row, pair] = inputs[row]


@step
def flush(batch: Batch) -> int:
    """Adds the pushes of the queued pairs to `total`, and returns how many there were."""
    count = int(batch.pairs.facts[FILLED, 0])
    batch.pairs.facts[FILLED, 0] = 0
    forward.add_pushes(batch.pairs, count, batch.brains, batch.total)
    return count
