"""Classic's observations and rewards for an outside learner."""

import numpy as np

from ufo_evo.network import Floats, Genome, NeuralNetwork
from ufo_evo.scenarios.classic.brain import asked_velocity
from ufo_evo.scenarios.classic.settings import ClassicSettings
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.world.base import World
from ufo_evo.world.interface import Interface


class ClassicInterface(Interface):
    settings: ClassicSettings
    size = 7
    counted = ("wall_deaths", "collision_deaths")

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.limit = max(1, self.settings.direction_gain, self.settings.wall_gain)

    def observations(self) -> Floats:
        has_sensed = self.fleet.counters[TICKS] > 0  # A newborn has sensed nothing yet.
        return (self.world.signals[0, : self.size] * has_sensed).T.copy()

    def rewards(self, events: dict[str, Doubles]) -> Doubles:
        return 0 - events["wall_deaths"] - events["collision_deaths"]

    def act(self, genome: Genome, observation: Floats) -> Floats:
        s = self.settings
        asked = asked_velocity(NeuralNetwork(self.world.topology, genome)(observation), s)
        return np.array(asked, np.float32) / s.max_speed


INTERFACE = ClassicInterface
