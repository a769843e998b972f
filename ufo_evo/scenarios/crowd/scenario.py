"""How a crowd is judged: its measures, its baselines, and the episodes and score that CMA-ES trains on."""

from collections.abc import Mapping
from math import pi
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.maps.grid import FLOOR, WALL, Cells, Map
from ufo_evo.scenario import Measure
from ufo_evo.scenarios.crowd.agents import VISIT
from ufo_evo.scenarios.crowd.pilots import GuardAlone, Orca
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.scenarios.crowd.world import CrowdWorld
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles
from ufo_evo.world.faults import Failure, Faults

LIGHT_COVER = 0.08  # a crowd is light if it covers less than this share of the floor
PUZZLES_IN_A_ROUND = 8  # of each kind
STUCK_PENALTY = 10
PUZZLES = ("box", "door", "rooms", "row")
PUZZLE_MOMENTS = 400  # after which an agent that has not arrived is stuck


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
        """Each generation draws new maps, sizes and time steps."""
        s = CrowdSettings.of(settings)

        def between(low: int, high: int) -> int:
            return int(rng.integers(low, high + 1))

        passage = two_rooms(14, 18, between(6, 10), between(8, 22))
        return [
            _flow(s, rng, open_floor(50, 34), 40, 1.5),
            _flow(s, rng, open_floor(44, 28), between(12, 30), 1.25),
            _flow(s, rng, open_floor(32, 22), between(40, 54), 1.25),
            _flow(s, rng, open_floor(40, 26), 30, 1, unyielding=between(0, 3), **_mixed_sizes(rng)),
            _flow(s, rng, open_floor(26, 20), 32, 1, parked=26),
            _flow(s, rng, two_rooms(15, 18, between(3, 4), between(1, 3)), between(8, 14), 2.5),
            _flow(s, rng, two_rooms(15, 18, between(5, 6), between(1, 3)), between(16, 24), 2),
            _flow(s, rng, passage, between(24, 34), 2),
            *(puzzle(s, rng, str(rng.choice(PUZZLES)), 100) for _ in range(2)),
        ]

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Adds many puzzles at full length, so that the champion is one that leaves nobody stuck."""
        s, episodes = CrowdSettings.of(settings), cls.training_episodes(settings, rng)
        return [*episodes, *(puzzle(s, rng, kind) for kind in PUZZLES * PUZZLES_IN_A_ROUND)]

    @property
    def not_arrived(self) -> int:
        """The number of agents that have a single trip to make, and have not yet made it."""
        return int(np.count_nonzero(self.fleet.agents["errand"] == VISIT))

    def episode_score(self) -> float:
        """Returns progress as a share of top speed, less costs for corrections, acceleration and touches."""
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


def open_floor(columns: int, rows: int) -> Cells:
    return np.full((rows, columns), FLOOR, np.uint8)


def two_rooms(columns: int, rows: int, door: int, thickness: int) -> Cells:
    """Returns two rooms joined by a door, each with a station along its far wall."""
    cells = open_floor(2 * columns + thickness, rows)
    cells[:, 0], cells[:, -1], cells[:, columns:-columns] = ord("1"), ord("2"), WALL
    cells[(rows - door) // 2 :][:door, columns:-columns] = FLOOR
    return cells


def puzzle(s: CrowdSettings, rng: Generator, kind: str, moments: float = PUZZLE_MOMENTS) -> CrowdSettings:
    """Returns the settings of a puzzle for two to twenty agents of mixed sizes and speeds."""
    sizes = _mixed_sizes(rng)
    return _trial(s, rng, moments, puzzle=kind, population=int(rng.integers(2, 21)), **sizes)


def _mixed_sizes(rng: Generator) -> dict[str, float]:
    return {"radius_spread": rng.uniform(1, 1.65), "speed_spread": rng.uniform(1, 1.4)}


def _flow(
    s: CrowdSettings, rng: Generator, cells: Cells, count: int, length: float, **values: object
) -> CrowdSettings:
    """Returns a trial of endless trips on `cells`, each one radius wide. `length` scales trial_seconds."""
    moments = length * s.trial_seconds * s.max_speed / s.radius
    values = {"radius_spread": 1, "speed_spread": 1} | values
    return _trial(
        s, rng, moments, map=Map(cells).text, cell=s.radius, puzzle="none", population=count, **values
    )


def _trial(s: CrowdSettings, rng: Generator, moments: float, **values: object) -> CrowdSettings:
    """Returns a trial with steps of 0.13 to 0.3 moments, which games use too, and which run fast."""
    moment = s.radius / s.max_speed
    tick_rate = min(max(round(1 / (moment * rng.uniform(0.13, 0.3))), 1), 1000)
    seconds = float(np.clip(moments * moment, *s.limits("trial_seconds")))
    return s.replace(
        **{"parked": 0, "unyielding": 0, "tick_rate": tick_rate, "trial_seconds": seconds} | values
    )
