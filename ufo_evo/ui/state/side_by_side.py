"""Two flights from the same start, in a loop: a run's first fleet and its present one, or a mend's brains."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ufo_evo.mending.clips import Clip
from ufo_evo.mending.result import Mended
from ufo_evo.network import Genome
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenarios.base import Scenario
from ufo_evo.ui.state.mode import Mode

FLIGHT_SECONDS = 15  # of then and now


class FleetFlight:
    def __init__(self, title: str, run: LiveRun) -> None:
        self.title, self.run, self.world = title, run, run.world
        self.deaths: list[tuple[str | None, tuple[float, float]]] = []
        """The cause and the place of each."""
        run.on_deaths = self._note_deaths

    def _note_deaths(self, seats: list[int]) -> None:
        self.deaths += [
            (self.run.fleet[seat].cause_of_death, self.run.fleet[seat].position) for seat in seats
        ]

    def advance(self, ticks: int) -> None:
        self.run.advance(ticks)


class ClipFlight:
    """The clip as one brain flies it."""

    def __init__(self, title: str, clip: Clip, genome: Genome) -> None:
        self.title, self.seat, self.genome, self.replay = title, clip.seat, genome, clip.replay(genome)
        self.world = self.replay.world
        self.path = [self.world.fleet[self.seat].position]

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            if not self.replay.is_over:
                self.replay.advance(1)
                self.path.append(self.world.fleet[self.seat].position)


class SideBySide(Mode):
    flights: Sequence[FleetFlight | ClipFlight]
    hold_seconds: float
    """How long the end stays, before the flights begin again."""

    def __init__(self, tick_rate: int, length: int) -> None:
        super().__init__(tick_rate)
        self.length, self.ticks = length, 0
        self.rewind()

    @property
    def world(self) -> Scenario:
        return self.flights[0].world

    @abstractmethod
    def rewind(self) -> None:
        """Makes new `flights`, and sets `ticks` to 0."""

    def advance(self, ticks: int) -> None:
        for flight in self.flights:
            flight.advance(max(min(ticks, self.length - self.ticks), 0))
        self.ticks += ticks
        if self.ticks > self.length + self.hold_seconds * self.tick_rate:
            self.rewind()


class ThenAndNow(SideBySide):
    flights: Sequence[FleetFlight]
    hold_seconds = 4

    def __init__(self, run: LiveRun) -> None:
        self.run = run
        super().__init__(run.settings.tick_rate, run.settings.ticks(FLIGHT_SECONDS))

    def rewind(self) -> None:
        """The run's seed gives both fleets its first places, and one of them its first brains."""
        run = self.run
        settings = smaller_fleet(run.settings).replace(frozen=True)
        then, now = LiveRun(settings), LiveRun(settings)
        if run.ga.founder is not None:
            then.adopt(run.ga.founder)
        for seat in range(settings.population):
            now.fleet.seat(seat, run.fleet.individual(seat, 0))
        now.world.brains_changed()
        self.flights = (
            FleetFlight("Then: generation 1", then),
            FleetFlight(f"Now: generation {max(run.generation, 1):,}", now),
        )
        self.ticks = 0


class Replays(SideBySide):
    flights: Sequence[ClipFlight]
    hold_seconds = 1.5

    def __init__(self, clip: Clip, serial: int, mended: Mended, path: Path) -> None:
        """`path` is where the mended brain was saved."""
        self.clip, self.serial, self.mended, self.path = clip, serial, mended, path
        super().__init__(clip.start.settings.tick_rate, clip.ticks)
        self.advance(clip.ticks)
        self.whole_paths = np.concatenate([flight.path for flight in self.flights])
        self.rewind()

    def rewind(self) -> None:
        self.flights = (
            ClipFlight("The old brain", self.clip, self.clip.genome),
            ClipFlight("The mended brain", self.clip, self.mended.genome),
        )
        self.ticks = 0
