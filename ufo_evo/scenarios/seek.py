"""seek: chase a target.

Arrowheads fly at a constant speed and sense one thing: how far their heading is off the target. Fitness is
minus the mean distance to it. The whole fleet is replaced at once, on a timer, and goes back to the start.
After "Neural Network in Game Maker Studio" by Ezekiel Marcelino; docs/scenarios.md has the rules in full.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from pydantic import model_validator

from ufo_evo.network import Floats, Topology
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.pilots import Pilot, RandomBrains
from ufo_evo.settings import Settings, setting
from ufo_evo.sim.fleet import TICKS, TIME_UP, Doubles, Fleet, Ints
from ufo_evo.sim.forward import ONE, forward
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.motion import clamp, travel

DISTANCE_SUM, SAMPLES, LIVES, ARRIVALS = range(3, 7)


class SeekSettings(Settings):
    defaults: ClassVar = {
        "scenario": "seek", "population": 10, "tick_rate": 30, "recent_seconds": 10.0, "hidden": [3],
        "activation": "tanh", "selection": "best", "crossover": "none", "mutation": "mixed",
        "mutation_chance": 1.0, "trial_seconds": 10.0,
    }  # fmt: skip

    width: float = setting(640.0, "Arena width, px", 100, 100_000)
    height: float = setting(360.0, "Arena height, px", 100, 100_000)
    start_x: float = setting(384.0, "Where arrowheads start, px", 0, 100_000)
    start_y: float = setting(192.0, "Where arrowheads start, px", 0, 100_000)
    start_heading: float = setting(
        0.0, "Heading at the start, degrees anticlockwise from the right", -360, 360
    )
    target_x: float = setting(224.0, "Where the target is, px", 0, 100_000, "live")
    target_y: float = setting(192.0, "Where the target is, px", 0, 100_000, "live")
    turn: float = setting(5.0, "Degrees turned in a tick for an output of 1", 0, 180, "flight")
    step: float = setting(3.0, "Distance moved in a tick, px", 0, 1000, "flight")
    sample_every: int = setting(5, "Ticks between samples of the distance", 1, 10_000)
    generation_seconds: float = setting(
        10.0, "Seconds in a generation; 0 turns the timer off", 0, 1e6, "live"
    )
    reach: float = setting(35.0, "Coming this close counts as reaching the target, px", 0, 10_000)

    @model_validator(mode="after")
    def _check_inside(self) -> Self:
        for key, extent in {
            "start_x": "width",
            "target_x": "width",
            "start_y": "height",
            "target_y": "height",
        }.items():
            if getattr(self, key) > getattr(self, extent):
                raise ValueError(
                    f"{key} = {getattr(self, key):g} is outside the arena; lower it or raise {extent}"
                )
        return self


class SeekFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, tallies)
        self.heading = np.zeros(size)  # degrees, anticlockwise on the screen


class Rules(NamedTuple):
    target_x: float
    target_y: float
    turn: float
    speed: float
    reach: float
    dt: np.float32
    sample_every: int
    generation_ticks: int


@kernel
def steer(
    position: Floats, heading: Doubles, wish: Floats, genes: Floats, plan: Ints, signals: Floats, rules: Rules
) -> None:
    for i in range(len(heading)):
        bearing = math.degrees(math.atan2(position[1, i] - rules.target_y, rules.target_x - position[0, i]))
        signals[0, 0, i] = (heading[i] - bearing + 180) % 360 - 180
    forward(genes, plan, signals, len(heading))
    for i in range(len(heading)):
        wish[0, i] = clamp(signals[len(plan), 0, i], ONE)


@kernel
def move(
    position: Floats, velocity: Floats, heading: Doubles, wish: Floats, tally: Doubles, rules: Rules
) -> None:
    granted = np.empty_like(velocity)
    for i in range(len(heading)):
        heading[i] = (heading[i] + rules.turn * clamp(wish[0, i], ONE)) % 360
        granted[0, i] = rules.speed * math.cos(math.radians(heading[i]))
        granted[1, i] = -rules.speed * math.sin(math.radians(heading[i]))
    travel(position, velocity, granted, tally, rules.dt)


@kernel
def score(position: Floats, fitness: Doubles, tally: Doubles, rules: Rules) -> None:
    for i in range(len(fitness)):
        distance = math.hypot(position[0, i] - rules.target_x, position[1, i] - rules.target_y)
        tally[LIVES, i] = 1
        if distance < rules.reach:
            tally[ARRIVALS, i] = 1
        if tally[TICKS, i] % rules.sample_every == 0:
            tally[DISTANCE_SUM, i] += distance
            tally[SAMPLES, i] += 1
            fitness[i] = -tally[DISTANCE_SUM, i] / tally[SAMPLES, i]


@kernel
def run_ticks(
    ticks: int, position: Floats, velocity: Floats, heading: Doubles, wish: Floats, fitness: Doubles,
    fate: NDArray[np.int8], tally: Doubles, genes: Floats, plan: Ints, signals: Floats, rules: Rules,
) -> int:  # fmt: skip
    for done in range(1, ticks + 1):
        move(position, velocity, heading, wish, tally, rules)
        score(position, fitness, tally, rules)
        steer(position, heading, wish, genes, plan, signals, rules)
        if 0 < rules.generation_ticks <= tally[TICKS, 0]:
            fate[:] = TIME_UP
            return done
    return ticks


class Straight(Pilot):
    """Turn straight at the target, as fast as the rules allow."""

    steers = True
    settings: SeekSettings

    def steer(self) -> None:
        self.fleet.wish[0] = -self.world.signals[0, 0] / max(self.settings.turn, 1e-9)


class Seek(Scenario):
    settings: SeekSettings
    fleet: SeekFleet
    settings_class = SeekSettings
    fleet_class = SeekFleet
    inputs = ("angle off target",)
    outputs = ("turn",)
    tallies = ("distance_sum", "samples", "lives", "arrivals")
    measures = (
        Measure("mean_fitness", "Mean fitness", 1, per="samples"),
        Measure("reached_percent", "Reached the target, %", 0, per="lives"),
    )
    fitness_unit = "px"
    baselines: ClassVar = {"random": RandomBrains, "straight": Straight}
    generational = True
    exam_seconds = 10
    exam_trials = 100

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), output_activation=settings.activation)

    def configure(self, settings: Settings) -> None:
        s = self.settings = SeekSettings.of(settings)
        self.size = s.width, s.height
        timer = max(s.ticks(s.generation_seconds), 1) if s.generation_seconds else 0
        self.rules = Rules(
            s.target_x, s.target_y, s.turn, s.step * s.tick_rate, s.reach, np.float32(1 / s.tick_rate),
            s.sample_every, timer,
        )  # fmt: skip

    def place(self, seat: int) -> None:
        s = self.settings
        self.fleet.position[:, seat] = s.start_x, s.start_y
        self.fleet.heading[seat] = s.start_heading
        self.fleet.fitness[seat] = -math.hypot(s.start_x - s.target_x, s.start_y - s.target_y)

    def advance(self, ticks: int) -> int:
        f = self.fleet
        return run_ticks(
            ticks, f.position, f.velocity, f.heading, f.wish, f.fitness, f.fate, f.tally, f.genes,
            self.plan, self.signals, self.rules,
        )  # fmt: skip

    def observe(self) -> None:
        f = self.fleet
        steer(f.position, f.heading, f.wish, f.genes, self.plan, self.signals, self.rules)

    def wished_velocity(self, seat: int) -> Floats:
        """Where the present turn would point it in a quarter of a second."""
        turned = self.rules.turn * self.fleet.wish[0, seat] * self.settings.tick_rate / 4
        angle = math.radians(self.fleet.heading[seat] + turned)
        return np.array([math.cos(angle), -math.sin(angle)], np.float32) * np.float32(self.rules.speed)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        return {
            "mean_fitness": -counts["distance_sum"] / max(counts["samples"], 1),
            "reached_percent": min(100 * counts["arrivals"] / max(counts["lives"], 1), 100),
        }

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """A target that training never saw, anywhere in the arena."""
        s = SeekSettings.of(settings)
        return s.replace(target_x=rng.uniform(0, s.width), target_y=rng.uniform(0, s.height))
