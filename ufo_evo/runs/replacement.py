"""How a living fleet gets new brains. continuous.py and generational.py are the two ways."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.runs.packing import State
from ufo_evo.runs.ranking import Ranking
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import Doubles


class Replacement(ABC):
    def __init__(self, world: Scenario, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        self.world, self.ga, self.ranking = world, ga, ranking

    def totals(self) -> Doubles:
        """Each tally, summed over every life of the evolving seats."""
        return self.world.fleet.totals(slice(self.world.settings.population))

    def fill(self, seats: Sequence[int], make: Callable[[], Individual]) -> None:
        """Gives `seats` new brains from `make`."""
        for seat in seats:
            self.world.fleet.seat(seat, make())

    def limit(self, now: int, ticks: int) -> int:
        """How many of `ticks` the world may run from the run's tick `now`, before `advanced` is called."""
        return ticks

    def advanced(self, now: int) -> None:  # noqa: B027
        """Called when the world has run up to the tick `now`."""

    @abstractmethod
    def replace(self, dead: list[int], now: int, finish_generation: Callable[[], bool]) -> None:
        """Give the seats of the `dead` new lives. `finish_generation` returns True to stop there for now."""

    def abandon_lives(self) -> None:
        """End every life without ranking it, and start again."""
        self.world.restart()

    @abstractmethod
    def fittest_life(self) -> Individual | None:
        """The best of the whole run among those that can be ranked fairly, if any can."""

    def pool_champion(self) -> Individual:
        """The brain that stands for the pool, which must not be empty."""
        return self.ga.pool.members[0]

    @abstractmethod
    def record_best(self) -> None:
        """Remember the fittest life, before the lives or the pool that hold it change."""

    @abstractmethod
    def recent(self) -> Doubles:
        """The tallies that the recent measures cover."""

    @abstractmethod
    def recent_span(self, now: int) -> str:
        """The time that `recent` covers, in words."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...
