"""One tick of seek, in plain code. kernels.py is the fast version, and tests check that the two agree.

Arrowheads fly at a constant speed and sense one thing: how far their heading is off the target. Fitness is
minus the mean distance to it. All lives end together, on a timer.
"""

from collections.abc import Sequence
from math import cos, dist, radians, sin

import numpy as np

from ufo_evo.network import Topology
from ufo_evo.scenarios.seek.brain import turn_share
from ufo_evo.scenarios.seek.settings import SeekSettings
from ufo_evo.sim.fleet import TICKS, TIME_UP, Fleet, plain_travel

INPUTS, OUTPUTS = ("angle off target",), ("turn",)
COUNTERS = ("distance_sum", "samples", "lives", "arrivals")
DISTANCE_SUM, SAMPLES, LIVES, ARRIVALS = range(3, 7)  # rows of `Fleet.counters`, after the shared ones


class SeekFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.heading = np.zeros(size)  # degrees, anticlockwise on the screen


def tick(fleet: SeekFleet, s: SeekSettings) -> None:
    for slot in range(len(fleet)):
        move(fleet, slot, s)
        score(fleet, slot, s)
        steer(fleet, slot, s)
    if s.generation_ticks and fleet.counters[TICKS, 0] >= s.generation_ticks:
        fleet.outcome[:] = TIME_UP


def move(fleet: SeekFleet, slot: int, s: SeekSettings) -> None:
    fleet.heading[slot] = (fleet.heading[slot] + s.turn * fleet.wish[0, slot].clip(-1, 1)) % 360
    angle = radians(fleet.heading[slot])
    plain_travel(fleet, slot, np.array([cos(angle), -sin(angle)]) * s.step * s.tick_rate)


def score(fleet: SeekFleet, slot: int, s: SeekSettings) -> None:
    distance, counters = dist(fleet[slot].position, (s.target_x, s.target_y)), fleet.counters[:, slot]
    counters[LIVES] = 1
    if distance < s.reach:
        counters[ARRIVALS] = 1
    if counters[TICKS] % s.sample_every == 0:
        counters[DISTANCE_SUM] += distance
        counters[SAMPLES] += 1
        fleet.fitness[slot] = -counters[DISTANCE_SUM] / counters[SAMPLES]


def steer(fleet: SeekFleet, slot: int, s: SeekSettings) -> None:
    me = fleet[slot]
    fleet.wish[0, slot] = turn_share(*me.position, fleet.heading[slot], s.target_x, s.target_y, me.brain)
