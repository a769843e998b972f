"""How a flight along a track is judged: its measures, baselines, exam and lessons."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.course.generator import random_track
from ufo_evo.scenarios.course.settings import CourseSettings
from ufo_evo.scenarios.course.world import CourseWorld
from ufo_evo.scenarios.pilots import Pilot, RandomBrains
from ufo_evo.settings import Settings

TRACKS_IN_A_LESSON, CRAFT_ON_EACH = 12, 2


class WhiskerRule(Pilot):
    """Turn towards the freer side, and slow down as the way ahead closes."""

    steers = True
    side, front, lean, brake, cruise = 2.0, 2.0, 0.0, 3.0, 0.0

    def steer(self) -> None:
        left, front_left, front_right, right, _ = self.world.signals[0, :5]
        turn = self.side * (left - right) + self.front * (front_left - front_right) / (
            front_left + front_right + 1e-6
        )
        ahead = np.minimum(front_left, front_right)
        self.fleet.wish[:] = turn + self.lean * (1 - ahead), self.cruise + self.brake * ahead - 1


class Course(CourseWorld, Scenario):
    settings_class = CourseSettings
    measures = (
        Measure("finished_percent", "Finished, %", 0, per="lives", limits=(0, 100)),
        Measure("route_percent", "Route gained, %", 0, per="lives"),
        Measure("crashed_percent", "Crashed, %", 0, per="lives"),
        Measure("finish_seconds", "Time to finish, s", 1, per="finish_seconds"),
    )
    fitness_unit = "points"
    baselines: ClassVar = {"random": RandomBrains, "whiskers": WhiskerRule}
    exam_seconds = 60
    exam_trials = 20

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives = max(counts["lives"], 1)
        return {
            "finished_percent": 100 * counts["finishes"] / lives,
            "route_percent": 100 * counts["route"] / lives,
            "crashed_percent": 100 * counts["crashes"] / lives,
            "finish_seconds": counts["finish_seconds"] / max(counts["finishes"], 1),
        }

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """Clones that all set off alike would be one sample, so each gets a start of its own."""
        s = CourseSettings.of(settings)
        track = {"map": random_track(rng), "map_name": "generated", "generated": False} if s.generated else {}
        return s.replace(varied_starts=True, **track)

    @classmethod
    def lessons(cls, settings: Settings, rng: Generator) -> list[Settings]:
        if not CourseSettings.of(settings).generated:
            return [cls.exam(settings, rng)]
        few = settings.replace(population=CRAFT_ON_EACH)
        return [cls.exam(few, rng) for _ in range(TRACKS_IN_A_LESSON)]

    def lesson_score(self) -> float:
        """The mean fitness, with less for speed: a crash must cost more than haste can gain."""
        fitness = self.fleet.fitness
        return float(np.where(fitness > 100, 150 + (fitness - 100) / 2, fitness).mean())

    @classmethod
    def cure_for_plateau(cls, settings: Settings, rows: Sequence[Mapping[str, float]]) -> str | None:
        if (
            any(row["recent_finished_percent"] for row in rows)
            or CourseSettings.of(settings).track.is_cut_off
        ):
            return None
        return "No craft finishes; try --population 100."
