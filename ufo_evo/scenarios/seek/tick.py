"""One tick of seek, in plain code. kernels.py runs the same fast, and the tests hold it to this.

Arrowheads fly at a constant speed and sense one thing: how far their heading is off the target. Fitness is
minus the mean distance to it. All lives end together, on a timer.
"""

from collections.abc import Sequence
from math import cos, dist, radians, sin

import numpy as np

from ufo_evo.network import Topology
from ufo_evo.scenarios.seek.brain import turn_share
from ufo_evo.scenarios.seek.settings import SeekSettings
from ufo_evo.sim.fleet import TICKS, TIME_UP, Fleet
from ufo_evo.sim.motion import plain_travel

INPUTS, OUTPUTS = ("angle off target",), ("turn",)
TALLIES = ("distance_sum", "samples", "lives", "arrivals")
DISTANCE_SUM, SAMPLES, LIVES, ARRIVALS = range(3, 7)  # their rows, after the shared ones


class SeekFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, tallies)
        self.heading = np.zeros(size)  # degrees, anticlockwise on the screen


def tick(fleet: SeekFleet, s: SeekSettings) -> None:
    for seat in range(len(fleet)):
        move(fleet, seat, s)
        score(fleet, seat, s)
        steer(fleet, seat, s)
    if s.generation_ticks and fleet.tally[TICKS, 0] >= s.generation_ticks:
        fleet.fate[:] = TIME_UP


def move(fleet: SeekFleet, seat: int, s: SeekSettings) -> None:
    fleet.heading[seat] = (fleet.heading[seat] + s.turn * fleet.wish[0, seat].clip(-1, 1)) % 360
    angle = radians(fleet.heading[seat])
    plain_travel(fleet, seat, np.array([cos(angle), -sin(angle)]) * s.step * s.tick_rate)


def score(fleet: SeekFleet, seat: int, s: SeekSettings) -> None:
    distance, tally = dist(fleet[seat].position, (s.target_x, s.target_y)), fleet.tally[:, seat]
    tally[LIVES] = 1
    if distance < s.reach:
        tally[ARRIVALS] = 1
    if tally[TICKS] % s.sample_every == 0:
        tally[DISTANCE_SUM] += distance
        tally[SAMPLES] += 1
        fleet.fitness[seat] = -tally[DISTANCE_SUM] / tally[SAMPLES]


def steer(fleet: SeekFleet, seat: int, s: SeekSettings) -> None:
    me = fleet[seat]
    fleet.wish[0, seat] = turn_share(*me.position, fleet.heading[seat], s.target_x, s.target_y, me.brain)
