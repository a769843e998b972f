"""A race between brains, as teams in one arena."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ufo_evo.analysis.evaluate import merits_of
from ufo_evo.analysis.tournament import fair_settings, overruled
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Ints
from ufo_evo.store.brain import Brain
from ufo_evo.ui.figures import Counts
from ufo_evo.ui.player import COUNTDOWN_SECONDS
from ufo_evo.world.base import World
from ufo_evo.world.mapped import MapSettings
from ufo_evo.world.pilots import Pilot

OWN = ("genes", "pedigree")  # The teams share all of the fleet's arrays but these.
MOST_TEAMS = 8  # More colours than this cannot be told apart.
ROUND_SECONDS = 60
HEATS = 3  # A round of a generational scenario has this many flights.


class TeamWorld:
    """Each team has a world with its own settings and network, since a kernel flies one shape of network.

    Before a tick the shared arrays are copied into each, and after it each team's slots are copied back.
    """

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
        self.world.excerpt([0]).advance(1)  # This compiles now, and not when the flight starts.

    @property
    def is_over(self) -> bool:
        """Only a generational world's flight has an end."""
        return self.world.replacement.generational and bool(self.world.fleet.outcome.all())

    def tick(self) -> None:
        world = self.world
        self._for_each_team(lambda world: world.advance(1))
        if not world.replacement.generational:  # A generational flight is not restarted.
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


class Standing(NamedTuple):
    team: int
    name: str
    merits: list[float]
    counts: Counts


class Race:
    def __init__(self, settings: Settings, brains: Mapping[str, Brain], number: int = 0) -> None:
        """`number` counts the rounds, and gives each one other starting places."""
        self.given, self.brains, self.number = settings, brains, number
        self.scenario, self.names, self.tick_rate = scenario_of(settings), [*brains], settings.tick_rate
        s = smaller_fleet(settings)
        each = max(s.population // len(brains), 1)
        each = min(each, 4) if self.scenario.replacement.generational else each
        self._team_of = np.tile(np.arange(len(brains)), each)
        values: dict[str, float] = dict.fromkeys(s.head_counts, 0)
        if isinstance(s, MapSettings):  # All teams get the same map scale, whatever their size.
            values["cell"] = s.cell_side
        self.settings = s.replace(
            "the race", population=len(self._team_of), frozen=True, optimizer="ga", changes=[], **values
        )
        fair = {name: fair_settings(brain, self.settings) for name, brain in brains.items()}
        self._teams = [(fair[name], brain.weights) for name, brain in brains.items()]
        self.out_of_place = [
            name
            for name, brain in brains.items()
            if overruled(brain, fair[name]).keys() - {"population", "cell", *values}
        ]
        """The teams whose brains were trained in another world."""
        self.on_deaths: Callable[[list[int]], None] = lambda slots: None
        self._past: list[TeamWorld] = []
        self._begin_heat()

    def _begin_heat(self) -> None:
        self.heat = TeamWorld(
            self.settings, self._teams, self._team_of, HEATS * self.number + len(self._past)
        )
        self.heat.on_deaths = lambda slots: self.on_deaths(slots)
        self.ticks = -self.settings.ticks(1 if self._past else COUNTDOWN_SECONDS)

    @property
    def world(self) -> Scenario:
        return self.heat.world

    @property
    def countdown(self) -> int:
        """Seconds to the start."""
        return max(ceil(-self.ticks / self.tick_rate), 0)

    @property
    def is_over(self) -> bool:
        if self.scenario.replacement.generational:
            return self.heat.is_over and len(self._past) == HEATS - 1
        return self.ticks >= self.settings.ticks(ROUND_SECONDS)

    @property
    def progress(self) -> str:
        if self.is_over:
            return "over"
        if self.scenario.replacement.generational:
            return f"heat {len(self._past) + 1} of {HEATS}"
        return f"{ceil(ROUND_SECONDS - max(self.ticks, 0) / self.tick_rate)} s left"

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            if self.is_over:
                return
            if self.heat.is_over:
                self._past.append(self.heat)
                self._begin_heat()
            if self.ticks >= 0:
                self.heat.tick()
            self.ticks += 1

    def standings(self) -> list[Standing]:
        """Best first, by the exam's measures."""
        world, standings = self.world, []
        fleets = [heat.world.fleet for heat in (*self._past, self.heat)]
        counters = np.sum([fleet.counters + fleet.past_counters for fleet in fleets], axis=0)
        for team, name in enumerate(self.names):
            counts = world.counts(counters[:, self._team_of == team].sum(axis=1))
            merits = merits_of(world, counts)
            standings.append(Standing(team, name, [round(merit, 6) for merit in merits], counts))
        return sorted(standings, key=lambda standing: standing.merits, reverse=True)
