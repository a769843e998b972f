"""Runs `evaluate` in another process, for whatever the window wants a score of."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.tournament import fair_settings
from ufo_evo.errors import InputError
from ufo_evo.history import Event
from ufo_evo.jobs import Job, Report, ShouldStop, Worker
from ufo_evo.network import Genome
from ufo_evo.runs.champion import Era
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.settings import Settings
from ufo_evo.store.brain import read_brain

ERA_SECONDS = 30.0  # of the one flight that scores an era
UNWRITTEN = ("still", "random")  # baselines that are no rule


class Examiner:
    """Scores brains for one run in one world, and remembers the scores."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._worker = settings, Worker()
        self._exams: dict[tuple[Any, ...], Exam] = {}
        self.scores: dict[tuple[int, str], Score | None] = {}
        """The key is the exam's id and a name. The score is None if the brain could not take the exam."""
        self._busy: tuple[tuple[int, str], Job[Score | None]] | None = None

    def is_for(self, settings: Settings) -> bool:
        """Whether the scores hold for `settings`. A new map, parameter or physics outdates them."""
        if settings is not self._settings:
            keys = [*settings.world_keys(), *settings.keys_with("flight")]
            if any(getattr(settings, key) != getattr(self._settings, key) for key in keys):
                return False
            self._settings = settings
        return True

    def exam(self, settings: Settings, seconds: float | None = None, trials: int | None = None) -> Exam:
        if (key := (settings.species, seconds, trials)) not in self._exams:
            world = smaller_fleet(settings).replace(seed=None, optimizer="ga", seconds=seconds)
            self._exams[key] = Exam.of(world, trials)
        return self._exams[key]

    def score(self, exam: Exam, name: str, brain: Genome | Path | None = None) -> Score | None:
        """Returns the score of `brain`, or else of the baseline `name`. It is None until it is ready."""
        if (key := (id(exam), name)) not in self.scores and not self._busy:
            self._busy = key, Job(self._worker.run, _examine, exam, name, brain)
        return self.scores.get(key)

    def era_exam(self, run: LiveRun) -> Exam:
        return self.exam(run.settings, ERA_SECONDS, 1)

    def era_scores(self, run: LiveRun) -> list[tuple[Era, Score]]:
        """The eras of one species that have been scored so far against a fixed opponent, oldest first."""
        # Every side's newest is asked for first, so that it is soon there at any speed.
        for side in run.species:
            if side.eras:
                self._era_score(side, side.eras[-1])
        return [(era, score) for era in run.eras if (score := self._era_score(run, era))]

    def _era_score(self, run: LiveRun, era: Era) -> Score | None:
        return self.score(self.era_exam(run), f"era {era.generation}", era.genome)

    def note_passed_rules(self, run: LiveRun) -> None:
        """It is a milestone when two eras in a row beat a written rule. One might only have been lucky."""
        scores, milestones = self.era_scores(run), run.timeline.milestones
        for name in run.scenario.baselines if len(scores) == len(run.eras) > 1 else ():
            words = f"The {run.settings.species} side has passed the written rule “{name}”"
            if name in UNWRITTEN or words in milestones or not (rule := self.score(self.era_exam(run), name)):
                continue
            is_ahead = [score.score > rule.score for _, score in scores]
            for (era, _), pair in zip(scores, pairwise(is_ahead), strict=False):
                if all(pair) and not is_ahead[0] and words not in milestones:
                    milestones.add(Event(era.ticks, era.generation, words))

    def update(self) -> None:
        if self._busy and self._busy[1].wait(0):
            (key, job), self._busy = self._busy, None
            self.scores[key] = None
            try:
                self.scores[key] = job.result()
            except InputError as error:
                self.close()
                self._worker = Worker()
                raise InputError(f"The test has stopped. {error}") from None

    def close(self) -> None:
        if self._busy:
            self._busy[1].cancel()
            self._busy[1].wait()
        self._worker.close()


def _examine(
    report: Report, should_stop: ShouldStop, exam: Exam, name: str, brain: Genome | Path | None
) -> Score | None:
    if not isinstance(brain, Path):
        return exam.run(name, brain)
    try:
        read = read_brain(brain)
        return Exam.of(fair_settings(read, exam.settings)).run(name, read.weights)
    except InputError:
        return None
