"""Exam scores for the list of brains. Training scores come from different runs, and cannot be compared."""

from collections.abc import Callable, Sequence
from typing import Any

from ufo_evo.analysis.entrants import fair_settings
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.errors import InputError
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.settings import Settings
from ufo_evo.store.brain import read_brain
from ufo_evo.store.brain_list import Entry
from ufo_evo.ui.state.worker import Worker


class ExamScores:
    def __init__(self) -> None:
        self.scores: dict[Entry, Score | None] = {}
        """None for a brain that cannot sit the exam."""
        self._world: Settings | None = None
        self._entries: Sequence[Entry] = ()
        self._worker: Worker | None = None

    def keep_up(self, entries: Sequence[Entry], world: Settings) -> None:
        """Has another process examine the `entries` that fit `world`. A new `world` clears the scores."""
        if self._worker:
            self.scores.update(self._worker.receive())
        if entries is self._entries and world is self._world:
            return
        self.stop()
        if world is not self._world:
            self.scores = {}
        self._entries, self._world = entries, world
        if waiting := [one for one in entries if one.scenario == world.scenario and one not in self.scores]:
            self._worker = Worker(_examine, waiting, world)

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker = None


def _examine(
    send: Callable[[Any], None], is_stopped: Callable[[], bool], entries: list[Entry], world: Settings
) -> None:
    world = smaller_fleet(world).replace(seed=None, optimizer="ga")
    for entry in entries:
        if is_stopped():
            return
        try:
            brain = read_brain(entry.path)
            send((entry, Exam.of(fair_settings(brain, world)).sit(entry.name, brain.weights)))
        except InputError:
            send((entry, None))
