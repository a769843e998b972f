"""A round between brains, as teams in one arena, with or without the player."""

from collections.abc import Callable, Mapping
from math import ceil
from typing import NamedTuple

import numpy as np

from ufo_evo.analysis.entrants import fair_settings, overruled
from ufo_evo.analysis.evaluate import merits_of
from ufo_evo.runs.teams import TeamWorld
from ufo_evo.runs.trials import HEAD_COUNTS, smaller_fleet
from ufo_evo.scenarios import scenario_of
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.figures import Counts
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state.mode import COUNTDOWN_SECONDS, Mode

MOST_TEAMS = 8  # there are no more colours that can be told apart
ROUND_SECONDS = 60
HEATS = 3  # in a round of a generational scenario
YOU = "you"
SET_BY_RACE = {"population", "cell", *HEAD_COUNTS}  # settings in which a race differs from any world


class Standing(NamedTuple):
    team: int
    name: str
    merits: list[float]
    counts: Counts


class Race(Mode):
    camera: Camera

    def __init__(
        self, settings: Settings, brains: Mapping[str, Brain], has_player: bool, number: int = 0
    ) -> None:
        """Each `number` is another start. The player has the last team, and the last seat."""
        super().__init__(settings.tick_rate)
        self.given, self.brains, self.has_player, self.number = settings, brains, has_player, number
        self.scenario = scenario_of(settings)
        self.names = [*brains, YOU] if has_player else [*brains]
        s = smaller_fleet(settings)
        each = max(s.population // len(brains), 1)
        each = min(each, 4) if self.scenario.generational else each
        self._team_of = np.tile(np.arange(len(brains)), each)
        if has_player:
            self._team_of = np.append(self._team_of, len(brains))
        values: dict[str, float] = dict.fromkeys(s.model_dump(include=HEAD_COUNTS), 0)
        if isinstance(s, MapSettings):  # the same for all, whatever their size
            values["cell"] = s.cell_side
        self.settings = s.replace(
            "the race", population=len(self._team_of), frozen=True, optimizer="ga", changes=[], **values
        )
        fair = {name: fair_settings(brain, self.settings) for name, brain in brains.items()}
        self._teams = [(fair[name], brain.weights) for name, brain in brains.items()]
        self.out_of_place = [
            name for name, brain in brains.items() if overruled(brain, fair[name]).keys() - SET_BY_RACE
        ]
        """The teams whose brains were trained in another world."""
        self.on_deaths: Callable[[list[int]], None] = lambda seats: None
        self.best: float | None = None
        """The player's record in this world."""
        self.is_recorded = False
        self._past: list[TeamWorld] = []
        self._begin_heat()
        if has_player and (controls := look_of(self.scenario).controls):
            self.player_controls = controls(self.world, len(self._team_of) - 1)
        self.camera = Camera(self.heat.world.size)

    def _begin_heat(self) -> None:
        self.heat = TeamWorld(
            self.settings, self._teams, self._team_of, HEATS * self.number + len(self._past)
        )
        self.heat.on_deaths = lambda seats: self.on_deaths(seats)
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
        if self.scenario.generational:
            return self.heat.is_over and len(self._past) == HEATS - 1
        return self.ticks >= self.settings.ticks(ROUND_SECONDS)

    @property
    def progress(self) -> str:
        if self.is_over:
            return "over"
        if self.scenario.generational:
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
                if self.player_controls:
                    self.player_controls.steer()
                self.heat.tick()
            self.ticks += 1

    def standings(self) -> list[Standing]:
        """Best first, by the exam's measures."""
        world, standings = self.world, []
        fleets = [heat.world.fleet for heat in (*self._past, self.heat)]
        tallies = np.sum([fleet.tally + fleet.past_tally for fleet in fleets], axis=0)
        for team, name in enumerate(self.names):
            counts = world.counts(tallies[:, self._team_of == team].sum(axis=1))
            merits = merits_of(world, counts)
            standings.append(Standing(team, name, [round(merit, 6) for merit in merits], counts))
        return sorted(standings, key=lambda standing: standing.merits, reverse=True)

    @property
    def players_score(self) -> float:
        return next(round(one.merits[0], 1) for one in self.standings() if one.name == YOU)
