"""Runs `evaluate` in another process, for a frozen brain with its baselines and for the list of brains."""

from collections.abc import Callable

from ufo_evo.analysis.entrants import fair_settings
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.store.brain import read_brain
from ufo_evo.store.brain_list import Entry
from ufo_evo.ui.state.worker import Send, Worker

THIS_BRAIN = "this brain"
Entrant = Entry | str  # a brain file, THIS_BRAIN, or the name of a baseline


class Examiner:
    def __init__(self, run: LiveRun) -> None:
        self.settings, self._genome = run.settings, run.ga.founder
        self.exam = Exam.of(smaller_fleet(run.settings).replace(seed=None, optimizer="ga"))
        self.pilots = [THIS_BRAIN, *self.exam.baselines()]
        self.scores: dict[Entrant, Score | None] = {}
        """None for a brain file that cannot sit the exam."""
        self._entrants: list[Entrant] = []
        self._worker: Worker | None = None

    def update(self, entrants: list[Entrant]) -> None:
        """Takes in new scores, and starts on the `entrants` that have none."""
        for message in self._worker.receive() if self._worker else ():
            if isinstance(message, InputError):
                raise InputError(f"The test has stopped. {message}")
            self.scores.update(message)
        if entrants != self._entrants:
            self.stop()
            self._entrants = entrants
            if waiting := [one for one in entrants if one not in self.scores]:
                self._worker = Worker(_examine, self.exam, waiting, self._genome)

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()


def _examine(
    send: Send, is_stopped: Callable[[], bool], exam: Exam, entrants: list[Entrant], genome: Genome | None
) -> None:
    for one in entrants:
        if is_stopped():
            return
        if isinstance(one, str):
            send({one: exam.run(one, genome if one == THIS_BRAIN else None)})
            continue
        try:
            brain = read_brain(one.path)
            send({one: Exam.of(fair_settings(brain, exam.settings)).run(one.name, brain.weights)})
        except InputError:
            send({one: None})
