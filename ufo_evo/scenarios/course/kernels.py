"""The fast version of tick.py. Each step there has a compiled one of the same name here."""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.course import tick
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.course.track import Route, route_left
from ufo_evo.sim.fleet import DISTANCE, TICKS, VELOCITY_CHANGE, Bodies, Doubles, Flags, Lives, clamp
from ufo_evo.sim.forward import ONE, Brains, forward
from ufo_evo.sim.kernel import entry, kernel, step
from ufo_evo.sim.plane import length, towards, vector
from ufo_evo.sim.walls import Walls, cast_ray, clearance


class Craft(NamedTuple):
    """The arrays that `CourseFleet` adds."""

    heading: Doubles
    state: Flags
    milestone: Doubles
    trail: Floats


class Rules(NamedTuple):
    """The settings and the track, as a kernel can take them."""

    walls: Walls
    route: Route
    length: float
    is_cut_off: bool
    whiskers: Doubles  # (whisker, 2): its angle and its reach
    radius: float
    turn: float
    step: float
    headway: float
    tick_rate: int
    idle_ticks: int
    life_ticks: int

    @classmethod
    def of(cls, s: CourseSettings) -> "Rules":
        track = s.track
        return cls(
            track.walls, track.route, track.length, track.is_cut_off, np.array(s.whiskers), s.radius, s.turn,
            s.step, s.headway, s.tick_rate, s.ticks(s.idle_seconds), s.generation_ticks,
        )  # fmt: skip


@entry
def run_ticks(ticks: int, bodies: Bodies, craft: Craft, lives: Lives, brains: Brains, rules: Rules) -> int:
    """Stops when the last life has ended, and returns the number of ticks run."""
    state = craft.state
    for done in range(1, ticks + 1):
        driving = 0
        for i in range(len(state)):
            if state[i] == tick.DRIVING:
                move(bodies, craft, lives.counters, rules, i)
                score(vector(bodies.position, i), craft, lives, rules, i)
                driving += state[i] == tick.DRIVING
        if not driving:
            for i in range(len(state)):
                lives.outcome[i] = tick.OUTCOMES[state[i]]
            return done
        steer(bodies, craft, brains, rules)
    return ticks


@step
def move(bodies: Bodies, craft: Craft, counters: Doubles, rules: Rules, i: int) -> None:
    (position, velocity, wish), age = bodies, int(counters[TICKS, i])
    if age % tick.TRAIL_TICKS == 0:
        for axis in range(2):
            craft.trail[age // tick.TRAIL_TICKS % tick.TRAIL_POINTS, axis, i] = position[axis, i]
    turn, throttle = np.float64(clamp(wish[0, i], ONE)), np.float64(clamp(wish[1, i], ONE))
    craft.heading[i] = (craft.heading[i] + rules.turn * turn) % 360
    granted = towards(-craft.heading[i]) * ((throttle + 1) / 2 * rules.step * rules.tick_rate)
    counters[TICKS, i] += 1
    counters[DISTANCE, i] += length(granted) / rules.tick_rate
    counters[VELOCITY_CHANGE, i] += length(granted - vector(velocity, i))
    velocity[0, i], velocity[1, i] = granted.real, granted.imag
    for axis in range(2):
        position[axis, i] += velocity[axis, i] * np.float32(1 / rules.tick_rate)


@step
def score(here: complex, craft: Craft, lives: Lives, rules: Rules, i: int) -> None:
    (_, state, milestone, _), (_, fitness, _, counters) = craft, lives
    left, age = route_left(rules.route, here), counters[TICKS, i]
    counters[tick.LIVES, i] = 1
    counters[tick.ROUTE, i] = max(counters[tick.ROUTE, i], 1 - left / rules.length)
    fitness[i] = 100 * counters[tick.ROUTE, i]
    if left < milestone[0, i] - rules.headway:
        milestone[0, i], milestone[1, i] = left, age
    if left == 0:
        fitness[i] += 100 * min(rules.length / (age * rules.step), 1.0)
        state[i] = tick.DEAD_END if rules.is_cut_off else tick.FINISHED
        if not rules.is_cut_off:
            counters[tick.FINISHES, i], counters[tick.FINISH_SECONDS, i] = 1, age / rules.tick_rate
    elif clearance(rules.walls, here) < rules.radius:
        state[i], counters[tick.CRASHES, i] = tick.CRASHED, 1
    elif age - milestone[1, i] >= rules.idle_ticks:
        state[i] = tick.IDLE
    elif age >= rules.life_ticks:
        state[i] = tick.LATE


@kernel
def steer(bodies: Bodies, craft: Craft, brains: Brains, rules: Rules) -> None:
    (position, velocity, wish), (genes, plan, signals), whiskers = bodies, brains, rules.whiskers
    for i in range(len(craft.state)):
        if craft.state[i] == tick.DRIVING:
            for k in range(len(whiskers)):
                direction, reach = towards(-craft.heading[i] - whiskers[k, 0]), whiskers[k, 1]
                signals[0, k, i] = cast_ray(rules.walls, vector(position, i), direction, reach) / reach
            signals[0, len(whiskers), i] = length(vector(velocity, i)) / (rules.step * rules.tick_rate)
    forward(genes, plan, signals, len(craft.state))
    for i in range(len(craft.state)):
        if craft.state[i] == tick.DRIVING:
            for output in range(2):
                wish[output, i] = clamp(signals[len(plan), output, i], ONE)
