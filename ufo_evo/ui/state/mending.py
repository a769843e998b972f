"""Mending the followed UFO's habit in another process, and then replaying its clip with both brains."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from joblib import cpu_count

from ufo_evo.errors import InputError
from ufo_evo.mending.clips import Clip
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import Mended
from ufo_evo.network import Genome
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.state.mode import Mode
from ufo_evo.ui.state.worker import Send, Worker

HOLD_SECONDS = 1.5  # at the end of a replay, before it begins again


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


class ReplayedFlight:
    """The clip as one brain flies it."""

    def __init__(self, clip: Clip, genome: Genome, title: str) -> None:
        self.clip, self.genome, self.title = clip, genome, title
        self.camera = Camera(clip.start.size)
        self.rewind()
        self.advance(clip.ticks)
        self.whole_path = self.path
        self.rewind()

    def rewind(self) -> None:
        self.replay = self.clip.replay(self.genome)
        self._places = [self.replay.world.fleet[self.clip.seat].position]

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            if not self.replay.is_over:
                self.replay.advance(1)
                self._places.append(self.replay.world.fleet[self.clip.seat].position)

    @property
    def path(self) -> Doubles:
        """Its positions so far, (tick, 2), in world pixels."""
        return np.array(self._places)


class Replays(Mode):
    def __init__(self, clip: Clip, serial: int, mended: Mended, path: Path) -> None:
        """`path` is where the mended brain was saved."""
        super().__init__(clip.start.settings.tick_rate)
        self.clip, self.serial, self.mended, self.path = clip, serial, mended, path
        self.flights = (
            ReplayedFlight(clip, clip.genome, "The old brain"),
            ReplayedFlight(clip, mended.genome, "The mended brain"),
        )
        self.ticks = 0

    @property
    def world(self) -> Scenario:
        return self.clip.start

    @property
    def is_at_end(self) -> bool:
        return self.ticks >= self.clip.ticks

    def advance(self, ticks: int) -> None:
        for flight in self.flights:
            flight.advance(min(ticks, self.clip.ticks - self.ticks))
        self.ticks += ticks
        if self.ticks > self.clip.ticks + HOLD_SECONDS * self.tick_rate:
            self.rewind()

    def rewind(self) -> None:
        self.ticks = 0
        for flight in self.flights:
            flight.rewind()
