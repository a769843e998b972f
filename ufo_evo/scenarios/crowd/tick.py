"""One tick of crowd, in plain code. kernels.py runs the same fast, and the tests hold it to this.

The rules that it calls are written for one agent at a time, and are compiled just as they stand.
"""

from math import ceil

import numpy as np

from ufo_evo.scenarios.crowd.agents import CrowdFleet
from ufo_evo.scenarios.crowd.brain import answer, pushes_on
from ufo_evo.scenarios.crowd.dodge import dodge
from ufo_evo.scenarios.crowd.motion import count_contacts, grant, move
from ufo_evo.scenarios.crowd.right_of_way import set_intent
from ufo_evo.scenarios.crowd.scene import Ground
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.sight import look, seen_buffer
from ufo_evo.scenarios.crowd.trips import follow_route
from ufo_evo.sim.fleet import SPENT, TICKS, TIME_UP, Bodies, Lives
from ufo_evo.sim.neighbours import Neighbours, all_pairs
from ufo_evo.sim.plane import vector
from ufo_evo.sim.walls import Walls

LONGEST_STEP = 0.32  # moments; a longer tick is split


def steps_in(seconds: float, fleet: CrowdFleet) -> int:
    return ceil(seconds * (fleet.agents["top_speed"] / fleet.agents["radius"]).max() / LONGEST_STEP)


def tick(fleet: CrowdFleet, s: CrowdSettings, ground: Ground) -> None:
    agents, seats, walls = fleet.agents, range(len(fleet)), ground.walls
    bodies = Bodies(fleet.position, fleet.velocity, fleet.wish)
    lives = Lives(fleet.energy, fleet.fitness, fleet.fate, fleet.tally)
    everyone, steps = all_pairs(fleet.position, np.float32(np.inf)), steps_in(1 / s.tick_rate, fleet)
    dt = 1 / s.tick_rate / steps
    for _ in range(steps):
        for seat in seats:
            grant(seat, bodies, agents, everyone, walls, seen_buffer(len(fleet), walls), dt)
        for seat in seats:
            move(seat, agents[seat], bodies, lives, s.shove_penalty, dt)
        for seat in seats:
            count_contacts(seat, fleet.position, agents, everyone, walls, fleet.tally)
            follow_route(seat, agents[seat], vector(fleet.position, seat), fleet.dice, ground, fleet.tally)
        steer(fleet, everyone, walls, dt)
    fleet.tally[TICKS] += 1
    if not s.frozen:  # nobody dies, but each brain has only so long before a child takes its place
        fleet.energy[: s.population] -= 1 / s.tick_rate
        fleet.fate[fleet.energy < SPENT] = TIME_UP


def steer(fleet: CrowdFleet, near: Neighbours, walls: Walls, dt: float) -> None:
    """Fills `wish`: the written rules set each intent, the brain adds pushes, and a dodge may override."""
    agents, velocities = fleet.agents, [complex(*velocity) for velocity in fleet.velocity.T]
    answers = {}
    for seat, me in enumerate(agents):
        if me.piloted or not me.yields:
            me.desired, me.intent = me.preferred, velocities[seat] if me.piloted else me.preferred
            if not me.piloted:
                fleet.wish[:, seat] = me.preferred.real, me.preferred.imag
            continue
        seen, brain, me.company = seen_buffer(len(fleet), walls), fleet[seat].brain, 0
        seen = seen[: look(seat, fleet.position, agents, near, walls, seen)]
        pushes = pushes_on(seat, brain, velocities, agents, seen) if set_intent(seat, agents, seen) else 0j
        pull, haste, calm = brain.gains.values()
        answers[seat] = answer(me, velocities[seat], pushes, pull, haste, calm, dt), seen
    for seat, (asked, seen) in answers.items():
        asked = dodge(seat, asked, fleet.velocity, agents, seen)
        fleet.wish[:, seat] = asked.real, asked.imag
