"""What the command line, the files and the API need of a run, whichever optimiser drives it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Protocol

from ufo_evo.evolution.custom import Custom
from ufo_evo.evolution.pool import Individual, State
from ufo_evo.history import Event, History
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.runs.champion import Champions, ChampionTest
from ufo_evo.runs.stall import plateau
from ufo_evo.scenario import Advice
from ufo_evo.settings import Settings

# The ticks and the generation at which training stops; None for no limit.
Budget = tuple[int | None, int | None]
DEFAULT_SECONDS = 3600


class Goal(Protocol):
    """Ends a run as soon as a brain is good enough. A scenario may have one, in its goal.py."""

    solver: Individual | None
    most_generations: int

    def is_reached(self) -> bool: ...

    def outcome(self) -> str | None:
        """How the run has ended, in words. None if it was given a budget instead."""


class Run(ABC):
    goal: Goal | None = None
    species: Sequence["Run"]
    """A run for each species that evolves in this world. This one is among them."""

    def __init__(self, first_settings: Settings, settings: Settings, custom: Custom | None = None) -> None:
        self.first_settings = first_settings
        """The settings at the start, with the changes since: enough to repeat the run."""
        self.settings = settings
        """The settings now in force."""
        self.custom = dict(custom or {})
        self.scenario = scenario_of(settings)
        self.topology = self.scenario.topology_for(settings)
        self.history = History([measure.key for measure in self.scenario.measures])
        self.ticks = 0
        self.on_generation: Callable[[dict[str, float]], None] = lambda row: None
        self.should_stop: Callable[[], bool] = lambda: False
        """Slow work calls this now and then, and raises `Stopped` if it returns True."""
        self.is_hurried: Callable[[], bool] = lambda: False
        """Whether the user has interrupted the run, and so should not wait for a large test."""
        self.champions = Champions()

    @property
    def shared_settings(self) -> Settings:
        """The settings now in force for the run as a whole, with all its species."""
        return self.settings.replace(species="") if self.first_settings.evolving_species else self.settings

    @property
    def generation(self) -> int:
        """Generations completed."""
        return len(self.history)

    @property
    def seconds(self) -> float:
        return self.ticks / self.settings.tick_rate

    @property
    def budget(self) -> Budget:
        """The limits that were asked for, or the default if neither was."""
        s = self.first_settings
        if s.seconds is not None or s.generations is not None:
            return None if s.seconds is None else s.ticks(s.seconds), s.generations
        if self.goal:
            return None, self.goal.most_generations
        if s.optimizer == "cma":
            return None, self.scenario.cma_generations
        return s.ticks(DEFAULT_SECONDS), None

    @property
    def deadline(self) -> int | None:
        """The tick at which training stops: the end of the budget, or where it gives up on a stall."""
        return self.budget[0]

    @property
    def progress(self) -> float:
        """The share of the budget that is spent; 1 or more when training is over."""
        deadline = self.deadline
        if (self.goal and self.goal.is_reached()) or (deadline is not None and self.ticks >= deadline):
            return 1.0
        spent = zip((self.ticks, self.generation), self.budget, strict=True)
        return max(done / limit if limit else 1.0 for done, limit in spent if limit is not None)

    def shortfall(self) -> str | None:
        """Why a run that is over has fewer generations than its user expects, if it has."""
        if self.goal and (outcome := self.goal.outcome()):
            return None if self.goal.solver else outcome
        ticks, generations = self.budget
        if ticks is None and generations and self.generation < generations:
            return f"Gave up at generation {self.generation:,} of {generations:,}. {self.stall()}"
        return None if self.settings.frozen and not generations else self.stall()

    def stall(self, in_window: bool = False) -> str | None:
        """Why no generation ends, or none does any better, with the cure. None if all is well."""
        advice = self._advice()
        return advice.text(in_window) if advice else None

    def _advice(self) -> Advice | None:
        return plateau(self.history, self.scenario, self.settings)

    def present_row(self) -> dict[str, float]:
        """The figures of this moment, with the columns of the history. It is empty if there are none yet."""
        return self.history[-1] if self.generation else {}

    @property
    def pool_average(self) -> float:
        return self.present_row().get("pool_average", 0.0)

    def recent(self) -> dict[str, float]:
        """Returns the scenario's measures over the recent past. Unlike the pool average, they can fall."""
        row = self.present_row()
        return {key.removeprefix("recent_"): value for key, value in row.items() if key.startswith("recent_")}

    def log_event(self, text: str) -> None:
        self.history.events.append(Event(self.ticks, self.generation, text))

    def _record(self, *values: float) -> None:
        self.history.append(self.ticks, self.seconds, *values)
        self.on_generation(self.history[-1])

    @abstractmethod
    def train_a_little(self) -> None:
        """Trains for a fraction of a second, or for one generation if the optimiser cannot stop sooner."""

    @abstractmethod
    def warm_up(self) -> None:
        """Compile the kernels, or load them from the cache, without changing the run."""

    @abstractmethod
    def adopt(self, genome: Genome) -> None:
        """Go on evolving from `genome`."""

    @property
    def tests_champion(self) -> bool:
        """Whether a test picks the champion. Otherwise it is the fittest life."""
        return True

    def champion(self) -> Individual:
        return self.champion_later(self.tests_until_now())()

    def tests_until_now(self) -> list[ChampionTest]:
        """Takes the tests that are due, and adds one of the present candidates."""
        if self.goal and self.goal.solver:
            return []
        tests = self.champions.take_due()
        return [*tests, test] if self.tests_champion and (test := self.champion_test()) else tests

    def champion_later(self, tests: Sequence[ChampionTest]) -> Callable[[], Individual]:
        """Returns a function that runs `tests` and gives the champion. Another thread may call it."""
        stand_in, champions = self.untested_best(), self.champions

        def champion() -> Individual:
            for test in tests:
                champions.crown(test.winner(champions, self.should_stop))
            return champions.present if champions.present and self.tests_champion else stand_in

        return champion

    @abstractmethod
    def champion_test(self) -> ChampionTest | None:
        """A test of the present candidates, or None if nothing has flown yet."""

    @abstractmethod
    def untested_best(self) -> Individual:
        """The brain that stands in for the champion until there has been a test."""

    def best_at_hand(self) -> Genome:
        """Returns a fallback for an interrupted `champion`, with no flights or calls of user code."""
        return (self.champions.present or self.untested_best()).genome

    def remember(self, champion: Individual, generation: int) -> None:
        """Tells a resumed run of the champion that was saved in `generation`."""
        self.champions.crown(champion)

    def take_on_new_rules(self) -> None:  # noqa: B027
        """Called when the world's code has changed. The brains stay, and their flights start again."""

    @abstractmethod
    def state(self) -> State:
        """Everything but the settings, the ticks and the history."""

    @abstractmethod
    def restore(self, state: State) -> None: ...
