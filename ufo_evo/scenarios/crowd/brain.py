"""Crowd's brain, in plain code: one small network, run for each thing in sight, whose pushes are added up.

It knows no units. Gaps are in radii and speeds in its own top speed, so one brain serves any size and step.
brain_kernels.py runs the same fast, and the tests hold it to this.
"""

import numpy as np

from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.crowd.agents import Agent, Agents, rests, share_a_goal
from ufo_evo.scenarios.crowd.sight import SIGHT, WALL, WALL_SIGHT, Seen
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.plane import dot, length, shorten

INPUTS = (
    "closeness", "tightness", "my speed along", "my speed across", "its speed along", "its speed across",
    "my wish along", "my wish across", "its wish along", "its wish across", "threat", "threat side",
    "is a wall", "does not yield", "is larger", "set out first",
)  # fmt: skip
OUTPUTS = ("push along", "push across")
GAINS = {"pull": 1, "haste": 0.5, "calm": 1}  # with these, the velocity follows the wish within a moment

TIGHT = np.float32(0.15)  # the gap at which tightness is half its highest
LANE = np.float32(2.4)  # a path that misses by more radii is no threat
TINY = np.float32(1e-3)
SLOWEST = 2.0  # moments in which the velocity follows the wish, whatever the genes
AT_REST = 1e-3  # of the top speed


@kernel
def closeness_of(me: Agent, thing: np.record, agents: Agents) -> float:
    """From 0 at the edge of sight to 1 at contact. 0 also for one who is gathering at the same goal."""
    if thing.seat == WALL:
        return 1 - thing.gap / (WALL_SIGHT * me.radius)
    other = agents[thing.seat]
    if (
        me.straight == me.left
        and share_a_goal(me, other)
        and (me.settled > 0 or rests(other) or other.left >= me.left)
    ):
        return 0.0
    return max(1 - 2 * thing.gap / (SIGHT * (me.radius + other.radius)), 0.0)


@kernel
def stir(me: Agent, other: Agent) -> float:
    """How much either wishes to move, from 0 to 1. Pushes scale with it, so an idle crowd is still.

    It is squared, so that near home the pull back is always stronger than the pushes, and a stir dies down.
    """
    return min(max(dot(me.intent, me.intent), dot(other.intent, other.intent)) * (1 / me.top_speed**2), 1.0)


@kernel
def answer(
    me: Agent, velocity: complex, pushes: complex, pull: float, haste: float, calm: float, dt: float
) -> complex:
    """Returns the velocity to ask for, px/s. Alone, an agent tends to its intent. Stable for any `dt`."""
    target = me.intent * (1 + pull * me.company) + pushes * me.top_speed
    if not length(target) < 1e30:  # a network may overflow
        target = 0j
    stops = me.desired == 0 and me.former_desired != 0  # one who was blocked has no speed to take back
    velocity += (-velocity if stops else me.desired - me.former_desired) * min(max(haste, 0.0), 1.0)
    step = dt * me.top_speed / me.radius
    asked = shorten(
        velocity + (target - velocity) * (step / (step + min(calm * calm, SLOWEST))), me.top_speed
    )
    return 0j if target == 0 and length(asked) < AT_REST * me.top_speed else asked


def pushes_on(
    seat: int, brain: NeuralNetwork, velocities: list[complex], agents: Agents, seen: Seen
) -> complex:
    """Returns the sum of the network's pushes on `seat`, in top speeds. It also sets `company`."""
    me, total = agents[seat], 0j
    for thing in seen:
        closeness = closeness_of(me, thing, agents)
        # Walls come last in `seen`. They count only in company, or a lone agent might refuse a door.
        if thing.seat == WALL:
            weight = closeness * me.company
        else:
            weight = closeness * stir(me, agents[thing.seat])
            me.company = min(me.company + weight, 1)
        if weight:
            along, across = brain(sense(seat, thing, closeness, velocities, agents)).tolist()
            total += weight * complex(along, across) * thing.towards
    return total


def sense(seat: int, thing: np.record, closeness: float, velocities: list[complex], agents: Agents) -> Floats:
    """The values of INPUTS. Dividing by `towards` gives a vector along and across the line to the thing."""
    me, is_wall = agents[seat], thing.seat == WALL
    other = me if is_wall else agents[thing.seat]
    its_own = (0, 0) if is_wall else (velocities[thing.seat], other.intent)
    vectors = np.array([velocities[seat], its_own[0], me.intent, its_own[1]]) / thing.towards / me.top_speed
    radius = (me.radius + other.radius) / 2
    gap, approach = max(thing.gap / radius, 0), vectors[0] - vectors[1]
    # How far apart the two will pass if neither steers, where 1 is just clear.
    miss = (gap + 2) * approach.imag / ((abs(approach) + TINY) * LANE)
    threat = max(approach.real, 0) * max(1 - miss**2, 0)
    kind = [is_wall, not other.yields, (other.radius - me.radius) / radius, np.sign(other.age - me.age)]
    side = threat * miss / (abs(miss) + TIGHT)
    return np.array(
        [closeness, 2 * TIGHT / (gap + TIGHT), *vectors.view(float), threat, side, *kind], np.float32
    )
