"""One tick of classic, in plain code. kernels.py is the fast version, and tests check that the two agree.

A UFO loses energy while others are close, and dies at once near a wall. Its fitness is its age in seconds.
"""

import numpy as np

from ufo_evo.scenarios.classic.brain import asked_velocity, sense_and_think, smoothed
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.scenarios.shared.steering import neighbours_of
from ufo_evo.sim.fleet import COLLISION, SPENT, TICKS, WALL, Fleet, plain_travel
from ufo_evo.sim.neighbours import plain_neighbours

INPUTS = ("nearest x", "nearest y", "closeness", "left wall", "right wall", "top wall", "bottom wall")
OUTPUTS = ("velocity x", "velocity y")
COUNTERS = ("wall_deaths", "collision_deaths")
WALL_DEATHS, COLLISION_DEATHS = 3, 4  # rows of `Fleet.counters`, after those that every scenario has


def tick(fleet: Fleet, s: ClassicSettings) -> None:
    for slot in range(len(fleet)):
        move(fleet, slot, s)
    for slot in range(len(fleet)):
        think(fleet, slot, s)
        take_damage(fleet, slot, s)
        fleet.fitness[slot] = fleet[slot].age


def move(fleet: Fleet, slot: int, s: ClassicSettings) -> None:
    asked = fleet.wish[:, slot].clip(-s.max_speed, s.max_speed)
    if fleet.counters[TICKS, slot] == 0:  # a newborn has not sensed yet
        asked[:] = 0
    velocity = [smoothed(fleet.velocity[axis, slot], asked[axis], s) for axis in range(2)]
    plain_travel(fleet, slot, np.array(velocity))


def think(fleet: Fleet, slot: int, s: ClassicSettings) -> None:
    me, neighbours = fleet[slot], neighbours_of(fleet, slot, s.sight)
    fleet.wish[:, slot] = asked_velocity(sense_and_think(*me.position, *s.size, neighbours, me.brain, s), s)


def take_damage(fleet: Fleet, slot: int, s: ClassicSettings) -> None:
    too_close = plain_neighbours(fleet.position, slot, s.damage_range)
    fleet.energy[slot] -= len(too_close) * s.damage / s.tick_rate
    if s.wall_distances(fleet.position[:, slot]).min() < s.wall_margin:
        fleet.outcome[slot], fleet.counters[WALL_DEATHS, slot] = WALL, 1
    elif fleet.energy[slot] < SPENT:
        fleet.outcome[slot], fleet.counters[COLLISION_DEATHS, slot] = COLLISION, 1
