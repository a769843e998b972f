"""tick.py, compiled."""

from typing import NamedTuple

import numpy as np

from ufo_evo.scenarios.crowd.agents import STAY, Agents, copy_body
from ufo_evo.scenarios.crowd.brain_kernels import steer
from ufo_evo.scenarios.crowd.mind import Seen
from ufo_evo.scenarios.crowd.motion import count_contacts, grant, move
from ufo_evo.scenarios.crowd.scene import Ground
from ufo_evo.scenarios.crowd.trips import follow_route, follow_target
from ufo_evo.sim.chance import Generators
from ufo_evo.sim.fleet import SPENT, TICKS, TIME_UP, Bodies, Lives
from ufo_evo.sim.forward import Brains, Pairs
from ufo_evo.sim.kernel import entry, step
from ufo_evo.sim.neighbours import Neighbours, refresh
from ufo_evo.sim.plane import vector


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    steps: int  # in a tick
    dt: float  # of one step
    search_radius: np.float32
    stride: np.float32  # the most that an agent moves in a step, px
    shove_penalty: float
    evolving_slots: int  # the slots, from the first, whose brains are replaced


@entry
def run_ticks(
    ticks: int, bodies: Bodies, agents: Agents, generators: Generators, lives: Lives, brains: Brains,
    near: Neighbours, pairs: Pairs, seen: Seen, ground: Ground, rules: Rules,
) -> int:  # fmt: skip
    """Stops after a tick in which a brain's time was up, and returns the number run."""
    position, walls = bodies.position, ground.walls
    done, death = 0, False
    while done < ticks and not death:
        for _ in range(0 if _all_asleep(bodies, agents) else rules.steps):
            # One search serves before the move and after it. Longer lists, for several steps, cost more.
            reach = np.float32(rules.search_radius + 2 * rules.stride)
            refresh(near, position, 0, 1, reach, rules.stride)
            for slot in range(len(agents)):
                copy_body(slot, position, agents)
            for slot in range(len(agents)):
                grant(slot, bodies, agents, near, walls, seen, rules.dt)
            for slot in range(len(agents)):
                move(slot, agents[slot], bodies, lives, rules.shove_penalty, rules.dt)
            for slot in range(len(agents)):
                count_contacts(slot, position, agents, near, walls, lives.counters)
                follow_target(agents[slot], position)
                follow_route(slot, agents[slot], vector(position, slot), generators, ground, lives.counters)
            steer(bodies, agents, brains, near, walls, pairs, seen, rules.dt)
        for slot in range(len(agents)):
            lives.counters[TICKS, slot] += 1
            if slot < rules.evolving_slots:
                lives.energy[slot] -= rules.steps * rules.dt
                if lives.energy[slot] < SPENT:
                    lives.outcome[slot], death = TIME_UP, True
        done += 1
    return done


@step
def _all_asleep(bodies: Bodies, agents: Agents) -> bool:
    """Whether all are at rest at their goals. A step would change nothing, so training skips it."""
    for slot in range(len(agents)):
        me, moves = agents[slot], vector(bodies.wish, slot) != 0 or vector(bodies.velocity, slot) != 0
        if moves or me.errand != STAY or me.intent != 0 or me.desired != 0:
            return False
    return True
