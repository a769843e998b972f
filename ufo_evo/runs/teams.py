"""Teams with different brains in one arena.

Each team is a species: a world with its own settings and network. A kernel flies one shape of network, so
before a tick the shared arrays are copied into each, and after it each team's slots are copied back.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Ints
from ufo_evo.world.base import World
from ufo_evo.world.pilots import Pilot

OWN = ("genes", "pedigree")  # the arrays that are not shared


class TeamWorld:
    def __init__(
        self, settings: Settings, teams: Sequence[tuple[Settings, Genome]], team_of: Ints, number: int
    ) -> None:
        """`team_of` (UFO,) has an index into `teams` for each slot, and `number` picks the start."""
        self.world, self.team_of = _world(settings, number), team_of
        self.on_deaths: Callable[[list[int]], None] = lambda slots: None
        self._teams = [
            (Pilot(_world(own, number), genome).world, np.flatnonzero(team_of == team))
            for team, (own, genome) in enumerate(teams)
        ]
        self._for_each_team(lambda world: world.observe())
        self.world.excerpt([0]).advance(1)  # compiles now, and not at the start of the flight

    @property
    def is_over(self) -> bool:
        """Only a generational world's flight has an end."""
        return self.world.replacement.generational and bool(self.world.fleet.outcome.all())

    def tick(self) -> None:
        world = self.world
        self._for_each_team(lambda world: world.advance(1))
        if not world.replacement.generational:  # a generational flight is not restarted
            self.on_deaths(world.dead_slots())
            world.respawn_dead()

    def _for_each_team(self, work: Callable[[World], object]) -> None:
        shared = {name: array for name, array in self.world.fleet.arrays.items() if name not in OWN}
        for world, _ in self._teams:
            for name, array in shared.items():
                getattr(world.fleet, name)[...] = array
            work(world)
        work(self.world)
        for world, slots in self._teams:
            for name, array in shared.items():
                array[..., slots] = getattr(world.fleet, name)[..., slots]


def _world(settings: Settings, number: int) -> Scenario:
    scenario, rng = scenario_of(settings), stream(settings.seed, Purpose.EXAM, number)
    return scenario(scenario.exam(settings, rng), rng)
