"""A mode, such as a race or a replay, takes over the arena for a while. The run waits meanwhile."""

from abc import ABC, abstractmethod

from ufo_evo.scenarios.base import Scenario
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.interactions.player import PlayerControls
from ufo_evo.ui.state.pacer import Pacer

COUNTDOWN_SECONDS = 3


class Mode(ABC):
    player_controls: PlayerControls | None = None
    camera: Camera | None = None
    """If it has one that the user can zoom."""

    def __init__(self, tick_rate: int) -> None:
        self.tick_rate, self.pacer = tick_rate, Pacer()

    @property
    @abstractmethod
    def world(self) -> Scenario:
        """The world that it shows, which need not be of the run's scenario."""

    @abstractmethod
    def advance(self, ticks: int) -> None: ...
