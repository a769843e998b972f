"""`tick.steer`, compiled. Pairs of an agent and a thing in sight go through the network in batches."""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.agents import Agents
from ufo_evo.scenarios.crowd.brain import LANE, TIGHT, TINY, answer, closeness_of, stir
from ufo_evo.scenarios.crowd.dodge import dodge
from ufo_evo.scenarios.crowd.right_of_way import set_intent
from ufo_evo.scenarios.crowd.sight import WALL, Seen, look
from ufo_evo.sim.fleet import Bodies
from ufo_evo.sim.forward import ONE, ZERO, Brains
from ufo_evo.sim.kernel import kernel, step
from ufo_evo.sim.lanes import LANES, load, store
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.pairs import BATCH, TOWARDS, Pairs, add_pushes, in_frame, write
from ufo_evo.sim.plane import vector
from ufo_evo.sim.walls import Walls

# Rows of the inputs. A vector takes two.
CLOSENESS, TIGHTNESS = 0, 1
MINE, ITS, MY_WISH, ITS_WISH = 2, 4, 6, 8
THREAT, THREAT_SIDE = 10, 11
IS_WALL, UNYIELDING, LARGER, FIRST = range(12, 16)
FACT_ROWS = 10  # the four vectors have the same rows in `Pairs.facts`
GAP = 1  # the input row that holds the gap until `sense` turns it into tightness


@kernel
def steer(
    bodies: Bodies,
    agents: Agents,
    brains: Brains,
    near: Neighbours,
    walls: Walls,
    pairs: Pairs,
    seen: Seen,
    dt: float,
) -> int:
    """Fill `wish` for the agents that `near` covers. Returns how many pairs the last batch held."""
    (position, velocity, wish), inputs, count, batched = bodies, brains.signals[0], len(near.starts) - 1, 0
    for seat in range(count):
        me = agents[seat]
        if me.piloted:
            me.desired, me.intent = me.preferred, vector(velocity, seat)
            continue
        wish[0, seat] = wish[1, seat] = me.company = 0  # until the last loop, `wish` sums the pushes
        if not me.yields:
            me.desired = me.intent = me.preferred
            continue
        in_sight = seen[: look(seat, position, agents, near, walls, seen)]
        if not set_intent(seat, agents, in_sight):
            continue
        for thing in in_sight:
            closeness, is_wall = closeness_of(me, thing, agents), thing.seat == WALL
            other = agents[seat if is_wall else thing.seat]
            weight = closeness * (me.company if is_wall else stir(me, other))
            if weight == 0:
                continue
            if batched == BATCH:
                push(pairs, batched, brains, wish)
                batched = 0
            p, radius, slowness = np.uint32(batched), (me.radius + other.radius) / 2, 1 / me.top_speed
            its, its_wish = (0j, 0j) if is_wall else (vector(velocity, thing.seat), other.intent)
            for row, value in (
                (MINE, vector(velocity, seat)),
                (ITS, its),
                (MY_WISH, me.intent),
                (ITS_WISH, its_wish),
            ):
                write(pairs.facts, row, p, value.real * slowness, value.imag * slowness)
            write(pairs.facts, TOWARDS, p, thing.towards.real, thing.towards.imag)
            write(inputs, CLOSENESS, p, closeness, max(thing.gap / radius, 0.0))
            write(inputs, IS_WALL, p, is_wall, not other.yields)
            write(inputs, LARGER, p, (other.radius - me.radius) / radius, np.sign(other.age - me.age))
            pairs.weight[p], pairs.owner[p] = weight, seat
            batched += 1
            if not is_wall:
                me.company = min(me.company + weight, 1.0)
    push(pairs, batched, brains, wish)

    for seat in range(count):
        me = agents[seat]
        if not me.piloted:
            asked, genes = me.preferred, brains.genes
            if me.yields:
                pull, haste, calm = (
                    np.float64(genes[-3, seat]),
                    np.float64(genes[-2, seat]),
                    np.float64(genes[-1, seat]),
                )
                asked = answer(me, vector(velocity, seat), vector(wish, seat), pull, haste, calm, dt)
            if me.wary:
                asked = dodge(
                    seat, asked, velocity, agents, seen[: look(seat, position, agents, near, walls, seen)]
                )
            wish[0, seat], wish[1, seat] = asked.real, asked.imag
    return batched


@step
def push(pairs: Pairs, count: int, brains: Brains, total: Floats) -> None:
    for column in range(0, count, LANES):
        sense(pairs.facts, brains.signals[0], column)
    add_pushes(pairs, count, brains, total)


@step
def sense(facts: Floats, inputs: Floats, at: int) -> None:
    """Work out the rest of the inputs of the pairs from `at` on."""
    gap = load(inputs, GAP, at)
    store(inputs, TIGHTNESS, at, (TIGHT + TIGHT) / (gap + TIGHT))
    for row in (MINE, ITS, MY_WISH, ITS_WISH):
        along, across = in_frame(facts, row, at)
        store(inputs, row, at, along)
        store(inputs, row + 1, at, across)
    closing = load(inputs, MINE, at) - load(inputs, ITS, at)
    passing = load(inputs, MINE + 1, at) - load(inputs, ITS + 1, at)
    miss = (gap + (ONE + ONE)) * passing / ((np.sqrt(closing * closing + passing * passing) + TINY) * LANE)
    threat = np.maximum(closing, ZERO) * np.maximum(ONE - miss * miss, ZERO)
    store(inputs, THREAT, at, threat)
    store(inputs, THREAT_SIDE, at, threat * miss / (abs(miss) + TIGHT))
