"""One round of Play: the player's task in a world that evolved brains fly, and how it ends."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

from numpy.random import Generator

from ufo_evo.analysis.entrants import fair_settings
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenarios import scenario_of
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.course import Course
from ufo_evo.scenarios.course.tick import CRASHED, DRIVING, ROUTE
from ufo_evo.scenarios.own.kernels import REWARD
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED as OWN_CRASH
from ufo_evo.scenarios.own.scene import FLYING
from ufo_evo.scenarios.own.settings import OwnSettings
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.settings import Settings
from ufo_evo.store.brain import SHAPE, Brain
from ufo_evo.ui.interactions.player import CourseControls, OwnControls, PlayerControls

LONGEST_LIFE, LONGEST_DRIVE = 30, 55  # seconds
PAR, EASIEST_PAR = 1.3, 3  # times the rival's time, and times the route at top speed
LEAST_SLACK = 1.7  # times the route at top speed, that must fit in a round
REACTION_SECONDS, MOST_STARTS = 2, 8  # a start that kills sooner is drawn again, up to so many times
RIVAL, PLAYER = 0, 1  # seats on a track


class Round(ABC):
    """It is made from a run's settings, each species' brain, and the species that the player is."""

    world: Scenario
    controls: PlayerControls
    task: str
    seconds: float
    """The longest that it lasts."""
    higher_is_better: ClassVar[bool] = True

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        self.ticks = 0
        self.on_deaths: Callable[[list[int]], None] = lambda seats: None

    @classmethod
    def roles(cls, scenario: type[Scenario]) -> dict[str, list[str]]:
        """The species that the player can be, each with the species whose brains it then meets."""
        return {"": [""]}

    @property
    def elapsed(self) -> float:
        return self.ticks / self.world.settings.tick_rate

    @abstractmethod
    def tick(self) -> None: ...

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def progress(self) -> float:
        """How much of the task is done. 1 or more at the end is a win."""

    @property
    @abstractmethod
    def score(self) -> float | None:
        """None if there is nothing to set against a record."""

    @abstractmethod
    def score_text(self, score: float | None) -> str: ...


class OwnRound(Round):
    """One life. With a goal the player is alone of its species; without, it must beat the others of it."""

    world: Own

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        super().__init__(settings, brains, role, rng)
        s, scenario = OwnSettings.of(smaller_fleet(settings)).replace(species=""), scenario_of(settings)
        assert issubclass(scenario, Own)
        self._goal = scenario.rules.declared.goals.get(role)
        self.task = self._goal[0] if self._goal else "Earn more than the average brain"
        self.seconds = LONGEST_LIFE if self._goal else min(s.life_ticks(role) / s.tick_rate, LONGEST_LIFE)

        def key_of(species: str, key: str) -> str:
            return f"{species}_{key}" if key in s.by_species else key

        values = {key_of(name, key): brain._values[key] for name, brain in brains.items() for key in SHAPE}
        if self._goal:  # which was set for the usual numbers
            values |= {key: s.default(key) for key in (f"{name}_population" for name in s.all_species)}
            values |= {key_of(role, "population"): 1, key_of(role, "life_seconds"): float(self.seconds)}
        s = s.replace(frozen=True, optimizer="ga", changes=[], **values)
        for _ in range(MOST_STARTS):
            worlds = {world.name: world for world in scenario.of_species("")(s, rng).species}
            for name, brain in brains.items():
                Pilot(worlds[name], brain.weights)
            self.world = worlds[role]
            if self._is_fair():
                break
        self.controls = OwnControls(self.world, 0)

    def _is_fair(self) -> bool:
        """Whether a player who is slow to react would live through the first seconds."""
        world = self.world.twin()
        for _ in range(world.settings.ticks(REACTION_SECONDS)):
            OwnControls(world, 0).steer()
            world.advance(1)
            if world.fleet.end[0] != FLYING:
                return world.fleet.end[0] != OWN_CRASH
            world.respawn_dead()
        return True

    @classmethod
    def roles(cls, scenario: type[Scenario]) -> dict[str, list[str]]:
        assert issubclass(scenario, Own)
        names, goals = [*scenario.kinds], scenario.rules.declared.goals
        return {role: [name for name in names if name != role or not goals] for role in goals or names}

    def tick(self) -> None:
        self.controls.steer()
        self.ticks += self.world.advance(1)
        if not self.is_over:
            self.on_deaths(self.world.dead_seats())
            for world in self.world.species:
                world.respawn_dead()

    @property
    def is_over(self) -> bool:
        has_ended = self.world.fleet.end[0] != FLYING
        if self.world.generational and not self._goal:  # the others may still catch up
            has_ended = not self.world.has_living
        return has_ended or self.elapsed >= self.seconds

    @property
    def progress(self) -> float:
        if self._goal:
            return self.score / self._goal[1]
        fleet = self.world.fleet
        others = (fleet.tally + fleet.past_tally)[REWARD, 1:]
        return float(self.score > round(others.sum() / max(len(others), 1), 1))

    @property
    def score(self) -> float:
        return round(self.world.fleet.tally.item(REWARD, 0), 1)

    def score_text(self, score: float | None) -> str:
        return f"{score:zg} {self.world.fitness_unit}"


class CourseRound(Round):
    """A drive beside one brain's craft, against a par time that its own time sets. A crash starts again."""

    world: Course
    higher_is_better = False

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        super().__init__(settings, brains, role, rng)
        endless = dict.fromkeys(("idle_seconds", "life_seconds"), 2.0 * LONGEST_DRIVE)
        s = settings.replace(population=2, optimizer="ga", changes=[], varied_starts=False, **endless)
        world = self.world = Course(fair_settings(brains[role], s), rng)
        Pilot(world, brains[role].weights)
        self.controls = CourseControls(world, PLAYER)
        quickest = world.track.length / world.settings.step / s.tick_rate
        self._share = min(LONGEST_DRIVE / (LEAST_SLACK * quickest), 1)
        """Of the route, that is driven. It is less than 1 on a track too long for one round."""
        easiest = EASIEST_PAR * quickest * self._share
        self.seconds = round(min(PAR * self._rivals_time(), easiest, LONGEST_DRIVE), 1)
        what = "Finish" if self._share == 1 else f"Drive {self._share:.0%} of the track"
        self.task = f"{what} in {self.seconds:g} seconds"

    def _rivals_time(self) -> float:
        """Seconds; or the longest drive, if it does not get there."""
        rival = self.world.excerpt([RIVAL])
        while rival.fleet.state[0] == DRIVING:
            rival.advance(1)
            if rival.fleet.tally[ROUTE, 0] >= self._share:
                return rival.fleet[0].age
        return LONGEST_DRIVE

    def tick(self) -> None:
        self.controls.steer()
        self.ticks += self.world.advance(1)
        if self.world.fleet.state[PLAYER] == CRASHED:
            self.on_deaths([RIVAL, PLAYER])
            self.world.restart()
            self.world.brains_changed()
            self.ticks = 0

    @property
    def is_over(self) -> bool:
        return self.progress >= 1 or self.elapsed >= self.seconds

    @property
    def progress(self) -> float:
        return self.world.fleet.tally.item(ROUTE, PLAYER) / self._share

    @property
    def score(self) -> float | None:
        return round(self.elapsed, 2) if self.progress >= 1 else None

    def score_text(self, score: float | None) -> str:
        return f"{self.progress:.0%} of the way" if score is None else f"{score:.2f} s"
