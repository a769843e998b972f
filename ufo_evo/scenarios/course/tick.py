"""One tick of course, in plain code. kernels.py runs the same fast, and the tests hold it to this.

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
from ufo_evo.sim.fleet import FINISH, TICKS, TIME_UP, WALL, Fleet
from ufo_evo.sim.motion import plain_travel
from ufo_evo.sim.walls import cast_ray, clearance

INPUTS = ("left whisker", "front left", "front right", "right whisker", "speed")
OUTPUTS = ("turn", "throttle")
TALLIES = ("lives", "route", "crashes", "finishes", "finish_seconds")
LIVES, ROUTE, CRASHES, FINISHES, FINISH_SECONDS = range(3, 8)  # their rows, after the shared ones
# Values of `CourseFleet.state`, and the fate that each comes to. A dead end is the goal of a cut-off track.
DRIVING, CRASHED, FINISHED, DEAD_END, IDLE, LATE = range(6)
FATES = (TIME_UP, WALL, FINISH, TIME_UP, TIME_UP, TIME_UP)
CRUMBS, CRUMB_TICKS = 128, 3


class CourseFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, tallies)
        self.heading = np.zeros(size)  # degrees, anticlockwise on the screen
        self.state = np.zeros(size, np.int8)
        self.milestone = np.zeros((2, size))  # the px left when it last made headway, and its age in ticks
        self.trail = np.zeros((CRUMBS, 2, size), np.float32)  # a ring of the places where it has been


def tick(fleet: CourseFleet, s: CourseSettings) -> None:
    for seat in np.flatnonzero(fleet.state == DRIVING).tolist():
        move(fleet, seat, s)
        score(fleet, seat, s)
        if fleet.state[seat] == DRIVING:
            steer(fleet, seat, s)
    if DRIVING not in fleet.state:
        fleet.fate[:] = np.take(FATES, fleet.state)


def move(fleet: CourseFleet, seat: int, s: CourseSettings) -> None:
    age = int(fleet.tally[TICKS, seat])
    if age % CRUMB_TICKS == 0:
        fleet.trail[age // CRUMB_TICKS % CRUMBS, :, seat] = fleet.position[:, seat]
    turn, speed = move_for(fleet.wish.item(0, seat), fleet.wish.item(1, seat), s)
    fleet.heading[seat] = (fleet.heading[seat] + turn) % 360
    velocity = rect(speed * s.tick_rate, -radians(fleet.heading[seat]))
    plain_travel(fleet, seat, np.array([velocity.real, velocity.imag], np.float32))


def score(fleet: CourseFleet, seat: int, s: CourseSettings) -> None:
    track, tally, here = s.track, fleet.tally[:, seat], complex(*fleet[seat].position)
    left, age = route_left(track.route, here), tally[TICKS]
    tally[LIVES], tally[ROUTE] = 1, max(tally[ROUTE], 1 - left / track.length)
    fleet.fitness[seat] = 100 * tally[ROUTE]
    if left < fleet.milestone[0, seat] - s.headway:
        fleet.milestone[:, seat] = left, age
    if left == 0:
        fleet.fitness[seat] += 100 * min(track.length / (age * s.step), 1)
        fleet.state[seat] = DEAD_END if track.is_cut_off else FINISHED
        if not track.is_cut_off:
            tally[FINISHES], tally[FINISH_SECONDS] = 1, age / s.tick_rate
    elif clearance(track.walls, here) < s.radius:
        fleet.state[seat], tally[CRASHES] = CRASHED, 1
    elif age - fleet.milestone[1, seat] >= s.ticks(s.idle_seconds):
        fleet.state[seat] = IDLE
    elif age >= s.generation_ticks:
        fleet.state[seat] = LATE


def steer(fleet: CourseFleet, seat: int, s: CourseSettings) -> None:
    here, heading = complex(*fleet[seat].position), fleet.heading[seat]
    left, front_left, front_right, right = (
        cast_ray(s.track.walls, here, rect(1, -radians(heading + angle)), reach)
        for angle, reach in s.whiskers
    )
    speed = np.hypot(*fleet[seat].velocity) / s.tick_rate
    outputs = controls(left, front_left, front_right, right, speed, fleet[seat].brain, s)
    fleet.wish[:, seat] = outputs.clip(-1, 1)
