"""Mending the followed UFO's brain in another process."""

from collections.abc import Callable

from joblib import cpu_count

from ufo_evo.errors import InputError
from ufo_evo.mending.clips import Clip
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import Mended
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.ui.state.worker import Send, Worker


class Mending:
    def __init__(self, clip: Clip, serial: int) -> None:
        self.clip, self.serial = clip, serial
        self.share, self.words = 0.0, "getting ready"
        self.result: Mended | None = None
        self.worker = Worker(_mend, clip)

    def update(self) -> None:
        """Raises if the work has ended without a result."""
        for message in self.worker.receive():
            if isinstance(message, InputError):
                raise message
            if isinstance(message, Mended):
                self.result = message
            else:
                self.share, self.words = message
        if self.worker.is_over and not self.result:
            raise InputError("The mending stopped, because its process ended; the terminal may say why")


def _mend(send: Send, is_stopped: Callable[[], bool], clip: Clip) -> None:
    def report_progress(share: float, words: str) -> None:
        if is_stopped():
            raise SystemExit
        send((share, words))

    settings, jobs = smaller_fleet(clip.start.settings), max(cpu_count() - 1, 1)  # one core is the window's
    send(mend_brain(settings, clip.genome, clip=clip, jobs=jobs, on_progress=report_progress))
