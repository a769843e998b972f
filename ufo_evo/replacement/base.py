"""What every way of replacing lives has in common. A scenario names its own as `replacement`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State
from ufo_evo.replacement.ranking import Ranking
from ufo_evo.sim.fleet import Doubles
from ufo_evo.world.base import World


class Replacement(ABC):
    generational: ClassVar[bool] = False
    """Whether the whole fleet is replaced at once. Otherwise each death is replaced as it happens."""
    ends_one_by_one: ClassVar[bool] = False
    """Whether a generation's lives end at different times. The world then reports them all at the last."""

    def __init__(self, world: World, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        self.world, self.ga, self.ranking = world, ga, ranking

    def fill(self, slots: Sequence[int], make: Callable[[], Individual]) -> None:
        """Gives `slots` new brains from `make`."""
        for slot in slots:
            self.world.fleet.put(slot, make())

    def limit(self, now: int, ticks: int) -> int:
        """How many of `ticks` the world may run from the run's tick `now`, before `advanced` is called."""
        return ticks

    def advanced(self, now: int) -> None:  # noqa: B027
        """Called when the world has run up to the tick `now`."""

    @abstractmethod
    def replace(self, dead: list[int], now: int, log_generation: Callable[[], bool]) -> None:
        """Ranks the `dead`, and fills their slots. `log_generation` returns True to stop there for now."""

    def unfreeze(self) -> None:  # noqa: B027
        """Called when evolution is turned on again."""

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
        """The counters that the recent measures cover."""

    @abstractmethod
    def recent_span(self, now: int) -> str:
        """The time that `recent` covers, in words."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> None: ...
