"""A stage takes the arena for a while, and the run waits."""

from abc import ABC, abstractmethod

from ufo_evo.scenarios.base import Scenario
from ufo_evo.ui.state.pacer import Pacer


class Stage(ABC):
    def __init__(self, tick_rate: int) -> None:
        self.tick_rate, self.pacer = tick_rate, Pacer()

    @property
    @abstractmethod
    def world(self) -> Scenario:
        """It need not be of the run's scenario."""

    @abstractmethod
    def advance(self, ticks: int) -> None: ...
