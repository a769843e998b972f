"""One tick of crowd, in plain code. `run_ticks` does the same faster, and the tests compare the two.

Both call the same steps, from kernels.py and trips.py, which are plain enough to need no second version.
"""

from math import ceil

import numpy as np

from ufo_evo.scenarios.crowd.agents import CrowdFleet
from ufo_evo.scenarios.crowd.brain import FACT_ROWS
from ufo_evo.scenarios.crowd.guard import LONGEST_STEP
from ufo_evo.scenarios.crowd.kernels import copy_body, count_contacts, grant, move, seen_buffer, steer
from ufo_evo.scenarios.crowd.scene import Ground
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.trips import follow_route, follow_target
from ufo_evo.sim.fleet import SPENT, TICKS, TIME_UP, Bodies, Lives
from ufo_evo.sim.forward import BATCH, Brains, Pairs, make_signals, plan_layers
from ufo_evo.sim.neighbours import all_pairs
from ufo_evo.sim.plane import vector


def steps_in(seconds: float, fleet: CrowdFleet) -> int:
    """Returns how many steps `seconds` must be split into, so that none is too long for any agent."""
    return ceil(seconds * (fleet.agents["top_speed"] / fleet.agents["radius"]).max() / LONGEST_STEP)


def tick(fleet: CrowdFleet, s: CrowdSettings, ground: Ground) -> None:
    agents, slots, walls = fleet.agents, range(len(fleet)), ground.walls
    bodies = Bodies(fleet.position, fleet.velocity, fleet.wish)
    lives = Lives(fleet.energy, fleet.fitness, fleet.outcome, fleet.counters)
    everyone, steps = all_pairs(fleet.position, np.float32(np.inf)), steps_in(1 / s.tick_rate, fleet)
    dt = 1 / s.tick_rate / steps
    brains = Brains(fleet.genes, plan_layers(fleet.topology), make_signals(fleet.topology, BATCH))
    pairs, seen = Pairs.room(FACT_ROWS, fleet.topology.size, clones=False), seen_buffer(len(fleet), walls)
    for _ in range(steps):
        for slot in slots:
            copy_body(slot, fleet.position, agents)
        for slot in slots:
            grant(slot, bodies, agents, everyone, walls, seen, dt)
        for slot in slots:
            move(slot, agents[slot], bodies, lives, s.shove_penalty, dt)
        for slot in slots:
            count_contacts(slot, fleet.position, agents, everyone, walls, fleet.counters)
            follow_target(agents[slot], fleet.position)
            follow_route(slot, agents[slot], vector(fleet.position, slot), fleet.dice, ground, fleet.counters)
        steer(bodies, agents, brains, everyone, walls, pairs, seen, dt)
    fleet.counters[TICKS] += 1
    if not s.frozen:  # no agent dies, but a child replaces each brain after `life_seconds`
        fleet.energy[: s.population] -= 1 / s.tick_rate
        fleet.outcome[fleet.energy < SPENT] = TIME_UP
