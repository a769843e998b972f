"""How far each species has come. Its past champions fly the same test against a fixed written opponent.

The live figures cannot show that: they stay level while both sides improve.
"""

import time
from collections.abc import Generator, Iterator

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.network import Genome
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.store.brain import world_of

TEST_SECONDS = 30.0
WORK = 0.002  # seconds in each frame, at most


class Progress:
    def __init__(self, run: LiveRun) -> None:
        self.run, self.settings = run, run.settings
        self.exam = Exam.of(smaller_fleet(run.settings).replace(seed=None, seconds=TEST_SECONDS), 1)
        self.measure = run.scenario.headlines()[0]
        key = f"{run.settings.species}_pilot"
        chosen = getattr(run.settings, key)
        self.rule = chosen if chosen in run.scenario.baselines else run.settings.default(key)
        """The baseline of its own species that it is set beside."""
        self.rule_score: float | None = None
        self.scores: dict[int, float] = {}
        """Of the eras that have been tested, by their ticks."""
        self._tests = self._test_all()

    @property
    def is_outdated(self) -> bool:
        """True if the map or a parameter has changed, so that the scores are of another world."""
        now = self.run.settings
        return now is not self.settings and world_of(now) != world_of(self.settings)

    def update(self) -> None:
        """Called in each frame."""
        stop = time.perf_counter() + WORK / len(self.run.species)
        while time.perf_counter() < stop and next(self._tests, False):
            pass

    def _test_all(self) -> Iterator[bool]:
        """Yields after each tick, and False while there is nothing to test."""
        while True:
            untested = [era for era in self.run.eras if era.ticks not in self.scores]
            if self.rule_score is None:
                self.rule_score = yield from self._test(None)
            elif untested:  # the first and then the newest, so that both ends are soon there at any speed
                era = untested[-1 if self.scores else 0]
                self.scores[era.ticks] = yield from self._test(era.genome)
            else:
                yield False

    def _test(self, genome: Genome | None) -> Generator[bool, None, float]:
        world = self.exam.world(0)
        pilot = world.baselines[self.rule](world) if genome is None else Pilot(world, genome)
        for _ in world.fly(self.exam.ticks, pilot.board, pilot.steer):
            yield True
        return world.measure(world.counts(world.fleet.totals()))[self.measure.key]
