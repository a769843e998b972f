"""Runs `evaluate` for a frozen brain in another process, so that the window keeps its frame rate."""

import multiprocessing
import signal

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.settings import Settings

LARGEST_FLEET = 200  # a larger one only takes longer
HEAD_COUNTS = {"parked", "unyielding"}  # settings that shrink with the fleet


def smaller_fleet(settings: Settings) -> Settings:
    """For an exam of the usual length that the user can wait for."""
    fleet, counts = min(settings.population, LARGEST_FLEET), settings.model_dump(include=HEAD_COUNTS)
    shares = {key: count * fleet // settings.population for key, count in counts.items()}
    return settings.replace(population=fleet, seconds=None, **shares)


class Examiner:
    def __init__(self, settings: Settings, genome: Genome) -> None:
        self.settings, self.genome = settings, genome
        self.exam = Exam.of(smaller_fleet(settings).replace(seed=None))
        self._pool = multiprocessing.get_context("spawn").Pool(
            1, signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
        self._has_told = False
        pilots = {"this brain": genome} | dict.fromkeys(self.exam.baselines())
        self._jobs = {name: self._pool.apply_async(self.exam.sit, (name, pilots[name])) for name in pilots}

    @property
    def scores(self) -> dict[str, Score | None]:
        """None for a pilot that is still flying."""
        return {
            name: job.get() if job.ready() and job.successful() else None for name, job in self._jobs.items()
        }

    def mistake(self) -> str | None:
        """The first that a pilot has met in a user's own world. It is told once."""
        try:
            for job in self._jobs.values():
                if job.ready() and not self._has_told:
                    job.get()
        except InputError as error:
            self._has_told = True
            return f"The exam has stopped. {error}"
        return None

    def stop(self) -> None:
        self._pool.terminate()
