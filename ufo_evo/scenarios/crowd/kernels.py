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
from ufo_evo.sim.forward import Brains
from ufo_evo.sim.kernel import entry, step
from ufo_evo.sim.neighbours import Neighbours, refresh
from ufo_evo.sim.pairs import Pairs
from ufo_evo.sim.plane import vector


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    steps: int  # in a tick
    dt: float  # of one step
    search_radius: np.float32
    stride: np.float32  # the most that an agent moves in a step, px
    shove_penalty: float
    evolving_seats: int  # the seats, from the first, whose brains are replaced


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
            for seat in range(len(agents)):
                copy_body(seat, position, agents)
            for seat in range(len(agents)):
                grant(seat, bodies, agents, near, walls, seen, rules.dt)
            for seat in range(len(agents)):
                move(seat, agents[seat], bodies, lives, rules.shove_penalty, rules.dt)
            for seat in range(len(agents)):
                count_contacts(seat, position, agents, near, walls, lives.tally)
                follow_target(agents[seat], position)
                follow_route(seat, agents[seat], vector(position, seat), generators, ground, lives.tally)
            steer(bodies, agents, brains, near, walls, pairs, seen, rules.dt)
        for seat in range(len(agents)):
            lives.tally[TICKS, seat] += 1
            if seat < rules.evolving_seats:
                lives.energy[seat] -= rules.steps * rules.dt
                if lives.energy[seat] < SPENT:
                    lives.fate[seat], death = TIME_UP, True
        done += 1
    return done


@step
def _all_asleep(bodies: Bodies, agents: Agents) -> bool:
    """Whether all are at rest at their goals. A step would change nothing, so training skips it."""
    for seat in range(len(agents)):
        me, moves = agents[seat], vector(bodies.wish, seat) != 0 or vector(bodies.velocity, seat) != 0
        if moves or me.errand != STAY or me.intent != 0 or me.desired != 0:
            return False
    return True
