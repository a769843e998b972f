"""One tick of classic, in plain code. kernels.py runs the same fast, and the tests hold it to this.

A UFO loses energy for each other that is close, and dies at once near a wall. Fitness is seconds alive.
"""

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.classic.settings import ClassicSettings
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
    plain_travel(fleet, seat, s.smoothing * fleet.velocity[:, seat] + (1 - s.smoothing) * asked)


def think(fleet: Fleet, seat: int, s: ClassicSettings) -> None:
    fleet.wish[:, seat] = asked_velocity(fleet[seat].brain(sense(fleet, seat, s)), s)


def asked_velocity(outputs: Floats, s: ClassicSettings) -> Floats:
    """Returns px/s. The dead zone lets a UFO hold still, where a small bias would drift it into a wall."""
    velocity = outputs * s.output_gain
    if speed := np.hypot(*velocity):
        velocity *= max(1 - s.dead_zone / speed, 0)
    return velocity.clip(-s.max_speed, s.max_speed)


def sense(fleet: Fleet, seat: int, s: ClassicSettings) -> Floats:
    """The values of INPUTS. What it does not sense is 0."""
    inputs, here = np.zeros(len(INPUTS), np.float32), fleet.position[:, seat]
    offsets = [fleet.position[:, other] - here for other in plain_neighbours(fleet.position, seat, s.sight)]
    if offsets:
        nearest = min(offsets, key=lambda offset: np.hypot(*offset))
        distance = np.hypot(*nearest)
        inputs[:2] = nearest / distance if distance else 0
        inputs[2] = 1 - distance / s.sight
        if s.direction_gain:  # so that it does not jump from 0 to 1 at the edge of sight
            inputs[:2] *= s.direction_gain * inputs[2]
    if offsets or s.sense_walls_alone:
        reach = s.wall_sight or np.repeat(s.size, 2)
        inputs[3:] = s.wall_gain * np.maximum(1 - s.wall_distances(here) / reach, 0)
    return inputs


def take_damage(fleet: Fleet, seat: int, s: ClassicSettings) -> None:
    too_close = plain_neighbours(fleet.position, seat, s.damage_range)
    fleet.energy[seat] -= len(too_close) * s.damage / s.tick_rate
    if s.wall_distances(fleet.position[:, seat]).min() < s.wall_margin:
        fleet.fate[seat], fleet.tally[WALL_DEATHS, seat] = WALL, 1
    elif fleet.energy[seat] < SPENT:
        fleet.fate[seat], fleet.tally[COLLISION_DEATHS, seat] = COLLISION, 1
