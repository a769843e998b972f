"""The fast version of tick.py. Each step there has a compiled one here, which runs on the whole fleet."""

import math
from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.scenarios.seek.settings import SeekSettings
from ufo_evo.scenarios.seek.tick import ARRIVALS, DISTANCE_SUM, LIVES, SAMPLES
from ufo_evo.sim.fleet import TICKS, TIME_UP, Bodies, Doubles, Lives, clamp, travel
from ufo_evo.sim.forward import ONE, Brains, forward
from ufo_evo.sim.kernel import entry, kernel, step


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    target_x: float
    target_y: float
    turn: float
    speed: float
    reach: float
    dt: np.float32
    sample_every: int
    generation_ticks: int

    @classmethod
    def of(cls, s: SeekSettings) -> "Rules":
        speed, dt = s.step * s.tick_rate, np.float32(1 / s.tick_rate)
        return cls(s.target_x, s.target_y, s.turn, speed, s.reach, dt, s.sample_every, s.generation_ticks)


@entry
def run_ticks(
    ticks: int, bodies: Bodies, heading: Doubles, lives: Lives, brains: Brains, rules: Rules
) -> int:
    """Stops when the time is up, and returns the number of ticks run."""
    for done in range(1, ticks + 1):
        move(bodies, heading, lives.counters, rules)
        score(bodies.position, lives, rules)
        steer(bodies, heading, brains, rules)
        if 0 < rules.generation_ticks <= lives.counters[TICKS, 0]:
            for i in range(len(heading)):
                lives.outcome[i] = TIME_UP
            return done
    return ticks


@step
def move(bodies: Bodies, heading: Doubles, counters: Doubles, rules: Rules) -> None:
    position, velocity, wish = bodies
    for i in range(len(heading)):
        heading[i] = (heading[i] + rules.turn * float(clamp(wish[0, i], ONE))) % 360
        wish[0, i] = rules.speed * math.cos(math.radians(heading[i]))
        wish[1, i] = -rules.speed * math.sin(math.radians(heading[i]))
    travel(position, velocity, wish, counters, rules.dt)


@step
def score(position: Floats, lives: Lives, rules: Rules) -> None:
    _, fitness, _, counters = lives
    for i in range(len(fitness)):
        distance = math.hypot(position[0, i] - rules.target_x, position[1, i] - rules.target_y)
        counters[LIVES, i] = 1
        if distance < rules.reach:
            counters[ARRIVALS, i] = 1
        if counters[TICKS, i] % rules.sample_every == 0:
            counters[DISTANCE_SUM, i] += distance
            counters[SAMPLES, i] += 1
            fitness[i] = -counters[DISTANCE_SUM, i] / counters[SAMPLES, i]


@kernel
def steer(bodies: Bodies, heading: Doubles, brains: Brains, rules: Rules) -> None:
    (position, _, wish), (genes, plan, signals) = bodies, brains
    for i in range(len(heading)):
        bearing = math.degrees(math.atan2(position[1, i] - rules.target_y, rules.target_x - position[0, i]))
        signals[0, 0, i] = (heading[i] - bearing + 180) % 360 - 180
    forward(genes, plan, signals, len(heading))
    for i in range(len(heading)):
        wish[0, i], wish[1, i] = clamp(signals[len(plan), 0, i], ONE), 0
