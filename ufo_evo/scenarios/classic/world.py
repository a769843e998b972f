"""The classic scenario: its births, its measures, its baselines and its ways to fail."""

from collections.abc import Mapping
from dataclasses import replace
from math import log
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.scenario import Measure, Scenario
from ufo_evo.scenarios.classic import tick
from ufo_evo.scenarios.classic.kernels import FOUND_ROWS, TINY, Rules, run_ticks, think
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Fleet
from ufo_evo.sim.neighbours import NeighbourSearch, find_neighbours
from ufo_evo.world.faults import Failure, Faults
from ufo_evo.world.pilots import Pilot, RandomBrains

WALL_WEIGHT = 8.0  # In `mend`, a wall death counts as this many, since a UFO can always avoid one.


class Flee(Pilot):
    """Fly straight away from the nearest UFO in sight, at full speed; otherwise stand still."""

    steers = True
    settings: ClassicSettings

    def steer(self) -> None:
        direction = self.world.signals[0, :2]
        if self.settings.direction_gain:
            direction = direction / np.maximum(np.hypot(*direction), TINY)
        np.multiply(direction, -self.settings.max_speed, out=self.fleet.wish)


class ClassicFaults(Faults):
    are_known = True
    generations = 32
    surveys = (0.1,) * 2 + (0.005,) * 60  # Most are short, as a good brain dies mainly at the start.
    side_effect = "jitter"
    cure = "the output biases were set so that the UFO holds still when it senses nothing"

    @staticmethod
    def known_cure(network: NeuralNetwork) -> Genome:
        """Makes it hold still when it senses nothing, since the slightest drift ends at a wall."""
        still = replace(network, genome=network.genome.copy())
        still.matrices[-1][:, -1] += network(np.zeros(len(tick.INPUTS)))  # a bias is subtracted
        return still.genome

    def describe(self, slot: int, kind: int) -> Failure:
        if kind:
            is_newborn = self.world.fleet[slot].age < self.lead_seconds
            when = "just after birth" if is_newborn else self.crowding(slot)
            return Failure("stayed too close to another UFO", "in collisions", when)
        wall = f"the {self.nearest_side(slot)} wall"
        when = "with another UFO in sight" if self.in_sight(slot) else "with no other UFO in sight"
        return Failure(f"hit {wall}", f"at {wall}", when, WALL_WEIGHT)


class Classic(Scenario):
    settings: ClassicSettings
    settings_class = ClassicSettings
    inputs, outputs, counter_names = tick.INPUTS, tick.OUTPUTS, tick.COUNTERS
    measures = (
        Measure("seconds_per_death", "UFO-seconds per death", 1),
        Measure("wall_deaths", "Wall deaths", 0),
        Measure("collision_deaths", "Collision deaths", 0),
        Measure("mean_speed", "Mean speed, px/s", 1),
        Measure("jitter", "Jitter, px/s²", 0),
    )
    fitness_unit = "s"
    baselines: ClassVar = {"still": Pilot, "random": RandomBrains, "flee": Flee}
    faults = ClassicFaults
    shares_log = True
    exam_seconds = 600
    test_flights = 400
    failures = counter_names

    def configure(self, settings: Settings) -> None:
        s = self.settings = ClassicSettings.of(settings)
        self.size, self.sight, self.rules = s.size, s.sight, Rules.of(s)

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.search = NeighbourSearch(fleet.position)
        self.found = np.zeros((len(FOUND_ROWS), len(fleet)), np.float32)

    def place(self, slot: int) -> None:
        fleet, margin = self.fleet, self.settings.birth_margin
        for axis, extent in enumerate(self.size):
            fleet.position[axis, slot] = margin + self.rng.random() * (extent - 2 * margin)
        fleet.energy[slot], fleet.fitness[slot] = self.settings.energy, 0

    def advance(self, ticks: int) -> int:
        ticks, near = self.search.prepare(ticks, self.rules.search_radius, self.rules.stride)
        return run_ticks(ticks, self.bodies, self.lives, self.brains, near, self.found, self.rules)

    def observe(self) -> None:
        near = find_neighbours(self.fleet.position, self.rules.search_radius)
        think(self.bodies, self.brains, near, self.found, self.rules)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        wall, collision, seconds = counts["wall_deaths"], counts["collision_deaths"], counts["ufo_seconds"]
        return {
            "seconds_per_death": seconds / max(wall + collision, 1),
            "wall_deaths": wall,
            "collision_deaths": collision,
            "mean_speed": counts["distance"] / seconds,
            "jitter": counts["velocity_change"] / seconds,
        }

    def episode_score(self) -> float:
        """Returns UFO-seconds per death as a logarithm, so that one lucky trial cannot outweigh the rest."""
        counts = self.counts(self.fleet.totals())
        deaths = counts["collision_deaths"] + self.settings.wall_penalty * counts["wall_deaths"]
        jitter = counts["velocity_change"] / counts["ufo_seconds"]
        return log(counts["ufo_seconds"] / (deaths + 1)) - self.settings.jitter_penalty * log(1 + jitter)

    @classmethod
    def mending_trials(cls, settings: Settings, rng: Generator) -> list[Settings]:
        return [settings.replace(trial_seconds=4.0, wall_penalty=WALL_WEIGHT, jitter_penalty=0.25)]
