"""One tick of course, in plain code. kernels.py is the fast version, and tests check that the two agree.

Craft feel the walls with four whiskers, and never meet each other. Fitness is the share of the route that a
craft has gained, in percent, and up to 100 more for finishing fast. A craft whose life has ended stays
where it is, and the flight is over when all have.
"""

from cmath import rect
from collections.abc import Sequence
from math import radians

import numpy as np

from ufo_evo.network import Topology
from ufo_evo.scenarios.course.brain import controls, move_for
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.course.track import route_left
from ufo_evo.sim.fleet import FINISH, TICKS, TIME_UP, WALL, Fleet, plain_travel
from ufo_evo.sim.walls import cast_ray, clearance

INPUTS = ("left whisker", "front left", "front right", "right whisker", "speed")
OUTPUTS = ("turn", "throttle")
COUNTERS = ("lives", "route", "crashes", "finishes", "finish_seconds")
LIVES, ROUTE, CRASHES, FINISHES, FINISH_SECONDS = range(3, 8)  # rows of the counters, after the shared ones
# Values of `CourseFleet.state`, and the outcome of each. A dead end is the goal of a cut-off track.
DRIVING, CRASHED, FINISHED, DEAD_END, IDLE, LATE = range(6)
OUTCOMES = (TIME_UP, WALL, FINISH, TIME_UP, TIME_UP, TIME_UP)
TRAIL_POINTS, TRAIL_TICKS = 128, 3  # the points in a craft's trail, and the ticks between two of them


class CourseFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, counter_names: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, counter_names)
        self.heading = np.zeros(size)  # degrees, anticlockwise on the screen
        self.state = np.zeros(size, np.int8)
        self.milestone = np.zeros((2, size))  # the px left when it last made headway, and its age in ticks
        self.trail = np.zeros((TRAIL_POINTS, 2, size), np.float32)  # a ring buffer of its past positions


def tick(fleet: CourseFleet, s: CourseSettings) -> None:
    for slot in np.flatnonzero(fleet.state == DRIVING).tolist():
        move(fleet, slot, s)
        score(fleet, slot, s)
        if fleet.state[slot] == DRIVING:
            steer(fleet, slot, s)
    if DRIVING not in fleet.state:
        fleet.outcome[:] = np.take(OUTCOMES, fleet.state)


def move(fleet: CourseFleet, slot: int, s: CourseSettings) -> None:
    age = int(fleet.counters[TICKS, slot])
    if age % TRAIL_TICKS == 0:
        fleet.trail[age // TRAIL_TICKS % TRAIL_POINTS, :, slot] = fleet.position[:, slot]
    turn, speed = move_for(fleet.wish.item(0, slot), fleet.wish.item(1, slot), s)
    fleet.heading[slot] = (fleet.heading[slot] + turn) % 360
    velocity = rect(speed * s.tick_rate, -radians(fleet.heading[slot]))
    plain_travel(fleet, slot, np.array([velocity.real, velocity.imag], np.float32))


def score(fleet: CourseFleet, slot: int, s: CourseSettings) -> None:
    track, counters, here = s.track, fleet.counters[:, slot], complex(*fleet[slot].position)
    left, age = route_left(track.route, here), counters[TICKS]
    counters[LIVES], counters[ROUTE] = 1, max(counters[ROUTE], 1 - left / track.length)
    fleet.fitness[slot] = 100 * counters[ROUTE]
    if left < fleet.milestone[0, slot] - s.headway:
        fleet.milestone[:, slot] = left, age
    if left == 0:
        fleet.fitness[slot] += 100 * min(track.length / (age * s.step), 1)
        fleet.state[slot] = DEAD_END if track.is_cut_off else FINISHED
        if not track.is_cut_off:
            counters[FINISHES], counters[FINISH_SECONDS] = 1, age / s.tick_rate
    elif clearance(track.walls, here) < s.radius:
        fleet.state[slot], counters[CRASHES] = CRASHED, 1
    elif age - fleet.milestone[1, slot] >= s.ticks(s.idle_seconds):
        fleet.state[slot] = IDLE
    elif age >= s.generation_ticks:
        fleet.state[slot] = LATE


def steer(fleet: CourseFleet, slot: int, s: CourseSettings) -> None:
    here, heading = complex(*fleet[slot].position), fleet.heading[slot]
    left, front_left, front_right, right = (
        cast_ray(s.track.walls, here, rect(1, -radians(heading + angle)), reach)
        for angle, reach in s.whiskers
    )
    speed = np.hypot(*fleet[slot].velocity) / s.tick_rate
    outputs = controls(left, front_left, front_right, right, speed, fleet[slot].brain, s)
    fleet.wish[:, slot] = outputs.clip(-1, 1)
