"""Mending the followed UFO's brain in another process."""

from ufo_evo.jobs import Job, Report, ShouldStop, Stopped, Worker, cpu_count
from ufo_evo.mending.clips import Clip
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import Mended
from ufo_evo.runs.trials import smaller_fleet


class Mending:
    def __init__(self, clip: Clip, serial: int) -> None:
        self.clip, self.serial, self._progress = clip, serial, (0.0, "getting ready")
        self.job: Job[Mended] = Job(Worker().run_once, _mend, clip)

    def progress(self) -> tuple[float, str]:
        """Returns the share that is done, and a few words about the present step."""
        self._progress = [self._progress, *self.job.progress()][-1]
        return self._progress


def _mend(report: Report, should_stop: ShouldStop, clip: Clip) -> Mended:
    def on_progress(share: float, words: str) -> None:
        if should_stop():
            raise Stopped
        report((share, words))

    settings, jobs = smaller_fleet(clip.start.settings), max(cpu_count() - 1, 1)  # One core is the window's.
    return mend_brain(settings, clip.genome, clip=clip, jobs=jobs, on_progress=on_progress)
