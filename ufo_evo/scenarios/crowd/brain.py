"""The evolved part: one small network runs for each thing in sight, and its pushes are added up.

It knows no units. Gaps are in radii and speeds in its own top speed, so one brain serves any size and step.
"""

from typing import NamedTuple

from ufo_evo.scenarios.crowd.batch import Batch, add_push
from ufo_evo.scenarios.crowd.dodge import dodge
from ufo_evo.scenarios.crowd.mind import HUGE, Mind, Minds, Seen, Thing, share_a_goal
from ufo_evo.scenarios.crowd.sight import GRAZE, SIGHT, WALL, WALL_SIGHT
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.plane import dot, in_frame, is_shorter, length, scaled, shorten

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "my wish along", "my wish across", "its wish along", "its wish across", "threat", "threat side",
    "is a wall", "does not yield", "is larger", "set out first",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = {"pull": 1, "haste": 0.5, "calm": 1}  # with these, the velocity follows the wish within a moment

TIGHT = 0.15  # radii of gap at which tightness is half its highest
LANE = 2.4  # a path that misses by more radii is no threat
TINY = 1e-3  # top speeds; it keeps a divisor from 0
SLOWEST = 2.0  # moments in which the velocity follows the wish, whatever the genes
AT_REST = 1e-3  # of the top speed


class Gains(NamedTuple):
    pull: float  # how much more it wishes in company
    haste: float  # the share of a change in its wish that it takes at once
    lag: float  # moments in which the velocity follows


@kernel
def gains_of(pull: float, haste: float, calm: float) -> Gains:
    """Returns the genes that GAINS names, within their bounds."""
    return Gains(pull, min(max(haste, 0.0), 1.0), min(calm * calm, SLOWEST))


@step
def add_pushes(me: Mind, agents: Minds, seen: Seen, batch: Batch) -> None:
    """Sets `company`, and adds up `pushes`. One who has the right of way, or gives way, gets none."""
    me.pushes = 0j
    me.company = 0.0
    if me.claim > 0:
        return
    my_wish = dot(me.intent, me.intent)
    per_squared_speed = 1 / (me.top_speed * me.top_speed)
    for thing in seen[: me.agents_seen]:
        other = agents[thing.seat]
        closeness = 1 - 2 * thing.gap / (SIGHT * (me.radius + other.radius))  # 0 at the edge of sight
        # By the square of the stronger wish, so that an idle crowd is still, and a stir dies down.
        weight = closeness * min(max(my_wish, dot(other.intent, other.intent)) * per_squared_speed, 1.0)
        if weight > 0 and not (me.has_goal and gathers_with(me, other)):
            me.company += weight
            sense(me, other, thing, closeness, weight, batch)
    me.company = min(me.company, 1.0)
    for wall in seen[me.agents_seen : me.things_seen]:
        if wall.is_visible and me.company > 0:  # a lone agent might refuse a door
            closeness = 1 - wall.gap / (WALL_SIGHT * me.radius)
            sense(me, me, wall, closeness, closeness * me.company, batch)


@step
def gathers_with(me: Mind, other: Mind) -> bool:
    """Whether `me` is closing in on a goal that they share, and need not make room for `other`."""
    if me.straight != me.left or not share_a_goal(me, other):
        return False
    return me.settled > 0 or other.desired == 0 or (other.yields and other.left >= me.left)


@step
def sense(me: Mind, other: Mind, thing: Thing, closeness: float, weight: float, batch: Batch) -> None:
    """Works out the network's inputs for one thing, and adds its push. For a wall, `other` is `me`."""
    # It sees each vector along and across the line to the thing, in top speeds.
    slowness = 1 / me.top_speed
    axis = scaled(thing.towards, slowness)
    mine = in_frame(me.velocity, axis)
    my_wish = in_frame(me.intent, axis)
    its = 0j
    its_wish = 0j
    is_wall = 1.0
    if thing.seat != WALL:
        its = in_frame(other.velocity, axis)
        its_wish = in_frame(other.intent, axis)
        is_wall = 0.0
    per_radius = 2 / (me.radius + other.radius)
    gap = thing.gap * per_radius if thing.gap > 0 else 0.0
    tightness = 2 * TIGHT / (gap + TIGHT)
    approach = mine - its
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = (gap + 2) * approach.imag / ((length(approach) + TINY) * LANE)
    threat = max(approach.real, 0.0) * max(1 - miss * miss, 0.0)
    threat_side = threat * miss / (abs(miss) + TIGHT)
    unyielding = 0.0 if other.yields else 1.0
    larger = (other.radius - me.radius) * per_radius
    first = (1.0 if other.age > me.age else 0.0) - (1.0 if other.age < me.age else 0.0)
    add_push(
        batch, me, scaled(thing.towards, weight), closeness, tightness, mine.real, mine.imag, its.real,
        its.imag, my_wish.real, my_wish.imag, its_wish.real, its_wish.imag, threat, threat_side, is_wall,
        unyielding, larger, first,
    )  # fmt: skip


@step
def answer(me: Mind, gains: Gains, dt: float) -> None:
    """Asks for a velocity that follows its intent and the pushes. Stable for any `dt`."""
    target = scaled(me.intent, 1 + gains.pull * me.company) + scaled(me.pushes, me.top_speed)
    if not is_shorter(target, HUGE):  # a network may overflow
        target = 0j
    change = me.desired - me.former_desired
    if me.desired == 0 and change != 0:  # one who was blocked has no speed to take back
        change = -me.velocity
    velocity = me.velocity + scaled(change, gains.haste)
    share = dt * me.top_speed / (dt * me.top_speed + gains.lag * me.radius)
    me.asked = shorten(velocity + scaled(target - velocity, share), me.top_speed)
    if target == 0 and length(me.asked) < AT_REST * me.top_speed:
        me.asked = 0j


@step
def choose_velocity(me: Mind, agents: Minds, seen: Seen, gains: Gains, dt: float) -> None:
    """Sets `asked`: the brain's answer, unless it must dodge or leave a wall."""
    answer(me, gains, dt)
    me.dodging = False
    if me.wary:
        dodge(me, agents, seen)
    if me.in_wall:
        for wall in seen[me.agents_seen : me.things_seen]:
            if wall.is_visible and wall.gap < -GRAZE * me.radius:
                me.asked = shorten(me.asked - wall.towards * me.top_speed, me.top_speed)
