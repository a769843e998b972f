"""How a crowd is judged: its measures, its baselines, and the score that CMA-ES trains on."""

from collections.abc import Mapping
from math import pi
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.scenario import Measure
from ufo_evo.scenarios.crowd.agents import VISIT
from ufo_evo.scenarios.crowd.pilots import GuardAlone, Orca
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.training import PUZZLE_MOMENTS, PUZZLES, puzzle, training_episodes
from ufo_evo.scenarios.crowd.world import CrowdWorld
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles
from ufo_evo.world.faults import Failure, Faults

LIGHT_COVER = 0.08  # of the floor
PUZZLES_IN_A_ROUND = 8  # of each kind
STUCK_PENALTY = 10


class CrowdFaults(Faults):
    are_known = True
    noun = "failures"
    lead_seconds = 6
    clip_size = 24
    side_effect = "mean_acceleration"

    def count(self) -> Doubles:
        return self.counters("stuck", "touches")

    def describe(self, slot: int, kind: int) -> Failure:
        if kind:
            toucher = "one that does not yield"
            return Failure(f"was touched by {toucher}", f"touches by {toucher}", self.crowding(slot))
        return Failure("got stuck", "agents that got stuck", self.crowding(slot))


class Crowd(CrowdWorld):
    settings_class = CrowdSettings
    measures = (
        Measure("deliveries_per_minute", "Deliveries per agent-minute", 2),
        Measure("stuck", "Stuck", 0),
        Measure("touches", "Touches by unyielding", 0),
        Measure("overlaps", "Overlaps", 0),
        Measure("overlap_depth", "Overlap depth, radii", 3, per="overlaps"),
        Measure("mean_acceleration", "Acceleration, px/s²", 0),
    )
    fitness_unit = "px"
    baselines: ClassVar = {"guard": GuardAlone, "orca": Orca}
    faults = CrowdFaults
    exam_seconds = 60
    test_flights = 10
    cma_generations = 400

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        return {
            "deliveries_per_minute": 60 * counts["deliveries"] / counts["ufo_seconds"],
            **{key: counts[key] for key in ("stuck", "touches", "overlaps")},
            "overlap_depth": counts["overlap_depth"] / max(counts["overlaps"], 1),
            "mean_acceleration": counts["velocity_change"] / counts["ufo_seconds"],
        }

    @classmethod
    def training_episodes(cls, settings: Settings, rng: Generator) -> list[Settings]:
        return [*training_episodes(CrowdSettings.of(settings), rng)]

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Adds many puzzles at full length, so that the champion is one that leaves nobody stuck."""
        s = CrowdSettings.of(settings)
        return [*training_episodes(s, rng), *(puzzle(s, rng, kind) for kind in PUZZLES * PUZZLES_IN_A_ROUND)]

    @property
    def not_arrived(self) -> int:
        """Agents with one trip to make that have not made it."""
        return int(np.count_nonzero(self.fleet.agents["errand"] == VISIT))

    def episode_score(self) -> float:
        """Progress as a share of top speed, less corrections, acceleration and touches."""
        s, counts, agents = self.settings, self.counts(self.fleet.totals()), self.fleet.agents
        cover = pi * (agents["radius"] ** 2).sum() / (self.size[0] * self.size[1])
        is_light = self.scene.space.map.floor.all() and cover < LIGHT_COVER and agents["yields"].all()
        moment = s.radius / s.max_speed
        acceleration_penalty = s.acceleration_penalty * (1 if is_light else 0.1)
        costs = (
            s.correction_penalty * counts["corrections"] / s.max_speed
            + acceleration_penalty * moment * counts["velocity_change"] / s.max_speed
            + s.touch_penalty * moment * counts["touches"]
        )
        weight = 2.0 if is_light and not self.scene.roles else 1.0
        is_stuck = self.not_arrived and s.trial_seconds >= 0.999 * PUZZLE_MOMENTS * moment
        score = weight * (counts["progress"] - costs) / max(counts["travelling"], moment)
        return score - STUCK_PENALTY if is_stuck else score
