"""One tick of classic, in plain code. kernels.py runs the same fast, and the tests hold it to this.

A UFO loses energy for each other that is close, and dies at once near a wall. Fitness is seconds alive.
"""

import numpy as np

from ufo_evo.scenarios.classic.brain import asked_velocity, sense_and_think, smoothed
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.scenarios.steering import neighbours_of
from ufo_evo.sim.fleet import COLLISION, SPENT, TICKS, WALL, Fleet
from ufo_evo.sim.motion import plain_travel
from ufo_evo.sim.neighbours import plain_neighbours

INPUTS = ("nearest x", "nearest y", "closeness", "left wall", "right wall", "top wall", "bottom wall")
OUTPUTS = ("velocity x", "velocity y")
TALLIES = ("wall_deaths", "collision_deaths")
WALL_DEATHS, COLLISION_DEATHS = 3, 4  # their rows, after the shared ones


def tick(fleet: Fleet, s: ClassicSettings) -> None:
    for seat in range(len(fleet)):
        move(fleet, seat, s)
    for seat in range(len(fleet)):
        think(fleet, seat, s)
        take_damage(fleet, seat, s)
        fleet.fitness[seat] = fleet[seat].age


def move(fleet: Fleet, seat: int, s: ClassicSettings) -> None:
    asked = fleet.wish[:, seat].clip(-s.max_speed, s.max_speed)
    if fleet.tally[TICKS, seat] == 0:  # a newborn has not sensed yet
        asked[:] = 0
    granted = [smoothed(fleet.velocity[axis, seat], asked[axis], s) for axis in range(2)]
    plain_travel(fleet, seat, np.array(granted))


def think(fleet: Fleet, seat: int, s: ClassicSettings) -> None:
    me, neighbours = fleet[seat], neighbours_of(fleet, seat, s.sight)
    fleet.wish[:, seat] = asked_velocity(sense_and_think(*me.position, *s.size, neighbours, me.brain, s), s)


def take_damage(fleet: Fleet, seat: int, s: ClassicSettings) -> None:
    too_close = plain_neighbours(fleet.position, seat, s.damage_range)
    fleet.energy[seat] -= len(too_close) * s.damage / s.tick_rate
    if s.wall_distances(fleet.position[:, seat]).min() < s.wall_margin:
        fleet.fate[seat], fleet.tally[WALL_DEATHS, seat] = WALL, 1
    elif fleet.energy[seat] < SPENT:
        fleet.fate[seat], fleet.tally[COLLISION_DEATHS, seat] = COLLISION, 1
