"""The seek scenario: its start, its measures, its baselines and its ways to fail."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Floats, Topology
from ufo_evo.replacement.generational import Generational
from ufo_evo.scenario import Measure, Scenario
from ufo_evo.scenarios.seek import tick
from ufo_evo.scenarios.seek.kernels import Rules, run_ticks, steer
from ufo_evo.scenarios.seek.settings import SeekSettings
from ufo_evo.scenarios.seek.tick import SeekFleet
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.world.faults import Failure, Faults
from ufo_evo.world.pilots import Pilot, RandomBrains

EXAM_SECONDS = 10


class Straight(Pilot):
    """Turn straight at the target, as fast as the rules allow."""

    steers = True
    settings: SeekSettings

    def steer(self) -> None:
        self.fleet.wish[0] = -self.world.signals[0, 0] / max(self.settings.turn, 1e-9)


class SeekFaults(Faults):
    are_known = True
    noun = "missed targets"
    lead_seconds = EXAM_SECONDS
    clip_size = 1
    generations = 32
    surveys = (1,) * 100

    def count(self) -> Doubles:
        s = SeekSettings.of(self.world.settings)
        allowed = min(s.generation_ticks or np.inf, s.ticks(self.lead_seconds))
        return (self.world.fleet.counters[TICKS] >= allowed) * (1 - self.counters("arrivals"))

    def describe(self, slot: int, kind: int) -> Failure:
        s = SeekSettings.of(self.world.settings)
        way = complex(s.target_x - s.start_x, s.start_y - s.target_y)
        bearing = np.angle(way, deg=True) - s.start_heading
        side = ("ahead of", "to the left of", "behind", "to the right of")[round(bearing / 90) % 4]
        when = "far from it" if abs(way) > min(s.width, s.height) / 2 else "close to it"
        return Failure("never reached the target", f"{side} the start", when)


class Seek(Scenario):
    settings: SeekSettings
    fleet: SeekFleet
    settings_class = SeekSettings
    fleet_class = SeekFleet
    inputs, outputs, counter_names = tick.INPUTS, tick.OUTPUTS, tick.COUNTERS
    measures = (
        Measure("mean_fitness", "Mean fitness", 1, per="samples"),
        Measure("reached_percent", "Reached the target, %", 0, per="lives"),
    )
    fitness_unit = "px"
    baselines: ClassVar = {"random": RandomBrains, "straight": Straight}
    faults = SeekFaults
    replacement = Generational
    exam_seconds = EXAM_SECONDS
    exam_trials = 100
    test_flights = 10

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), output_activation=settings.activation)

    def configure(self, settings: Settings) -> None:
        s = self.settings = SeekSettings.of(settings)
        self.size, self.rules = (s.width, s.height), Rules.of(s)

    def place(self, slot: int) -> None:
        s = self.settings
        self.fleet.position[:, slot] = s.start_x, s.start_y
        self.fleet.heading[slot] = s.start_heading
        self.fleet.fitness[slot] = -math.hypot(s.start_x - s.target_x, s.start_y - s.target_y)

    def advance(self, ticks: int) -> int:
        return run_ticks(ticks, self.bodies, self.fleet.heading, self.lives, self.brains, self.rules)

    def observe(self) -> None:
        steer(self.bodies, self.fleet.heading, self.brains, self.rules)

    def wished_velocity(self, slot: int) -> Floats:
        """Returns the velocity that the present turn would give it in a quarter of a second."""
        turned = self.rules.turn * self.fleet.wish[0, slot] * self.settings.tick_rate / 4
        angle = math.radians(self.fleet.heading[slot] + turned)
        return np.array([math.cos(angle), -math.sin(angle)], np.float32) * np.float32(self.rules.speed)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        return {
            "mean_fitness": -counts["distance_sum"] / max(counts["samples"], 1),
            "reached_percent": min(100 * counts["arrivals"] / max(counts["lives"], 1), 100),
        }

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """Returns settings with a random target anywhere in the arena, which training never saw."""
        s = SeekSettings.of(settings)
        return s.replace(target_x=rng.uniform(0, s.width), target_y=rng.uniform(0, s.height))

    @classmethod
    def validation_flight(cls, settings: Settings, rng: Generator) -> Settings:
        """Flies one UFO, as clones would all take one path, and with no timer to cut that path short."""
        return cls.exam(settings.replace(population=1, generation_seconds=0.0), rng)

    @classmethod
    def mending_trials(cls, settings: Settings, rng: Generator) -> list[Settings]:
        return [cls.exam(settings.replace(population=1), rng) for _ in range(8)]
