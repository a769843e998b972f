"""A run's first fleet beside its present one, from the same start and with evolution off."""

from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import Ufo
from ufo_evo.ui.state.mode import Mode

FLIGHT_SECONDS, HOLD_SECONDS = 15, 4


class ComparedFlight:
    def __init__(self, title: str, run: LiveRun) -> None:
        self.title, self.run = title, run
        self.deaths: list[tuple[str | None, tuple[float, float]]] = []
        """The cause and the place of each."""
        run.on_deaths = lambda seats: self._note([run.fleet[seat] for seat in seats])

    def _note(self, dead: list[Ufo]) -> None:
        self.deaths += [(ufo.cause_of_death, ufo.position) for ufo in dead]


class ThenAndNow(Mode):
    def __init__(self, run: LiveRun) -> None:
        super().__init__(run.settings.tick_rate)
        self.run = run
        self.rewind()

    @property
    def world(self) -> Scenario:
        return self.run.world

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
            ComparedFlight("Then: generation 1", then),
            ComparedFlight(f"Now: generation {max(run.generation, 1):,}", now),
        )
        self.ticks = 0

    def advance(self, ticks: int) -> None:
        for flight in self.flights:
            flight.run.advance(min(ticks, FLIGHT_SECONDS * self.tick_rate - flight.run.ticks))
        self.ticks += ticks
        if self.ticks > (FLIGHT_SECONDS + HOLD_SECONDS) * self.tick_rate:
            self.rewind()
