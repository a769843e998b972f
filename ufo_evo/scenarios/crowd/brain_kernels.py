"""Steers the simulation's whole fleet by the rules."""

import numpy as np

from ufo_evo.scenarios.crowd.agents import Agents, copy_body
from ufo_evo.scenarios.crowd.batch import Batch, flush
from ufo_evo.scenarios.crowd.brain import add_pushes, choose_velocity, gains_of
from ufo_evo.scenarios.crowd.mind import Seen
from ufo_evo.scenarios.crowd.right_of_way import set_intent
from ufo_evo.scenarios.crowd.sight import look_around
from ufo_evo.sim.fleet import Bodies
from ufo_evo.sim.forward import Brains, Pairs
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.neighbours import Neighbours
from ufo_evo.sim.plane import vector
from ufo_evo.sim.walls import Walls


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
    (position, velocity, wish), genes, covered = bodies, brains.genes, agents[: len(near.starts) - 1]
    batch = Batch(pairs, brains, wish)  # until the last loop, `wish` sums the pushes
    for slot in range(len(agents)):
        copy_body(slot, position, agents)
        agents[slot].velocity = vector(velocity, slot)

    for me in covered:
        if me.piloted or not me.yields:
            me.desired, me.dodging = me.preferred, False
            me.intent = me.velocity if me.piloted else me.preferred
        else:
            wish[0, me.slot] = wish[1, me.slot] = 0
            look_around(me, agents, near, walls, seen)
            set_intent(me, agents, len(agents), seen, dt)
            add_pushes(me, agents, seen, batch)
    last_batch = flush(batch)

    for me in covered:
        if me.piloted:
            continue
        slot, asked = me.slot, me.preferred
        if me.yields:
            if me.wary or me.in_wall or me.is_chasing:  # the others have no more use for `seen`
                look_around(me, agents, near, walls, seen)
            pull, haste, calm = genes[-3, slot], genes[-2, slot], genes[-1, slot]
            me.pushes, put_to_guard = vector(wish, slot), me.asked
            gains = gains_of(np.float64(pull), np.float64(haste), np.float64(calm))
            choose_velocity(me, agents, seen, gains, dt)
            asked, me.asked = me.asked, put_to_guard  # the window compares it with `granted`
        wish[0, slot], wish[1, slot] = asked.real, asked.imag
    return last_batch
