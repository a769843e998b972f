"""Runs `evaluate` for a frozen brain in another process, so that the window keeps its frame rate."""

from collections.abc import Callable
from typing import Any

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.settings import Settings
from ufo_evo.ui.state.worker import Worker


class Examiner:
    def __init__(self, settings: Settings, genome: Genome) -> None:
        self.settings, self.genome = settings, genome
        self.exam = Exam.of(smaller_fleet(settings).replace(seed=None))
        pilots = {"this brain": genome} | dict.fromkeys(self.exam.baselines())
        self.scores: dict[str, Score | None] = dict.fromkeys(pilots)
        """None for a pilot that is still flying."""
        self._worker = Worker(_examine, self.exam, pilots)

    def catch_up(self) -> str | None:
        """Take in the scores. Returns a notice if a pilot has met a mistake in a user's own world."""
        for message in self._worker.receive():
            if isinstance(message, InputError):
                return f"The exam has stopped. {message}"
            self.scores[message.pilot] = message
        return None

    def stop(self) -> None:
        self._worker.kill()


def _examine(
    send: Callable[[Any], None], is_stopped: Callable[[], bool], exam: Exam, pilots: dict[str, Genome | None]
) -> None:
    for name, genome in pilots.items():
        if not is_stopped():
            send(exam.sit(name, genome))
