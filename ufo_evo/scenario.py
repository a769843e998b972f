"""A scenario is a world, and how a flight in it is judged: its measures, baselines and episodes."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.network import Genome, Topology
from ufo_evo.replacement.base import Replacement
from ufo_evo.replacement.continuous import Continuous
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.world.base import World
from ufo_evo.world.faults import Faults
from ufo_evo.world.pilots import Pilot

MAX_TRIALS = 10_000  # in one exam


class Measure(NamedTuple):
    key: str
    label: str
    decimals: int
    per: str = ""
    """The counter that it is divided by, if that can be 0."""
    limits: tuple[float, float] = -inf, inf

    def clipped(self, value: float) -> float:
        return float(np.clip(value, *self.limits))

    def text(self, value: float, counts: Mapping[str, float] | None = None) -> str:
        """Formats `value`, or returns a dash if `counts` show that there was nothing to divide by."""
        return "-" if counts and self.per and not counts[self.per] else f"{value:z,.{self.decimals}f}"


# Every world whose fitness is a sum of rewards has these.
REWARD = Measure("mean_reward", "Mean reward", 2, per="lives")
LIFE = Measure("mean_life", "Time flown, s", 1, per="lives")
CRASHED = Measure("crashed_percent", "Crashed, %", 0, per="lives")
FINISHED = Measure("finished_percent", "Finished, %", 0, per="lives")


class Advice(NamedTuple):
    """A problem with a run, and its fix worded for the command line and for the window."""

    trouble: str
    by_flags: str
    by_keys: str

    def text(self, in_window: bool) -> str:
        return f"{self.trouble}; {self.by_keys if in_window else self.by_flags}."


class Scenario(World):
    settings_class: ClassVar[type[Settings]]
    measures: ClassVar[tuple[Measure, ...]]
    """What `measure` reports. The first is the scenario's score; higher is better."""
    tie_breakers: ClassVar[Mapping[str, int]] = {}
    """The measures that, in turn, rank brains with the very same score. 1 if higher is better, else -1."""
    fitness_unit: ClassVar[str]
    baselines: ClassVar[Mapping[str, type[Pilot]]]
    replacement: ClassVar[type[Replacement]] = Continuous
    """How the genetic algorithm replaces the lives that end."""
    faults: ClassVar[type[Faults]] = Faults
    shares_log: ClassVar[bool] = False
    """Whether a run in logs/ also appends to logs/ga_log.txt."""
    has_arena: ClassVar[bool] = True
    """False if each UFO plays alone in a task from outside. It then has no place, and cannot race."""
    exam_trials: ClassVar[int] = 5
    cma_generations: ClassVar[int] = 200
    test_flights: ClassVar[int] = 8
    """How many flights of its usual fleet and network take a fraction of a second."""
    most_still_flights: ClassVar[int] = 3
    """How many flights it can afford for comparing a champion with standing still."""
    score_is_fitness: ClassVar[bool] = False
    """True if `episode_score` is the mean fitness of a life."""
    failures: ClassVar[tuple[str, ...]] = ()
    """If the score is UFO-seconds per event, the counters that count those events."""
    threshold: ClassVar[float | None] = None
    """The score at which it counts as solved, if there is one."""
    code_digest: ClassVar[str] = ""
    """For a world from outside, a text that changes whenever its rules do."""

    @classmethod
    def of_species(cls, name: str) -> type["Scenario"]:
        """Returns the class for the species `name`, or for the first species if `name` is empty."""
        return cls

    @classmethod
    def headlines(cls) -> tuple[Measure, ...]:
        """The one or two measures that tell a newcomer most."""
        return cls.measures[:2]

    @classmethod
    def layout(cls) -> dict[str, Any]:
        """What a user's world must keep as it is, beside its inputs and outputs, for a run to resume."""
        return {}

    @classmethod
    def senses_in_file(cls) -> dict[str, Any]:
        """What a brain file must say of this world, so that `export` need not run the world's code."""
        return {}

    @classmethod
    def need_arena(cls, what: str, cure: str) -> None:
        if not cls.has_arena:
            name = cls.settings_class.default("scenario")
            raise InputError(f"{name}: {what} is not for a Gymnasium task; {cure}")

    def respawn_dead(self, before_birth: Callable[[int], None] = lambda slot: None) -> None:
        is_new_flight = self.replacement.generational and self.fleet.outcome.any()
        super().respawn_dead(before_birth)
        if is_new_flight:
            self.brains_changed()

    @abstractmethod
    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        """Returns the values of `measures`, given the sums of the counters."""

    def counts(self, totals: Doubles) -> dict[str, float]:
        """Returns `totals` by counter name. It adds `ufo_seconds`, the time flown, which is never 0."""
        counts = dict(zip(self.fleet.counter_names, totals.tolist(), strict=True))
        return counts | {"ufo_seconds": max(counts["ticks"], 1e-9) / self.settings.tick_rate}

    @classmethod
    def first_guess(cls, topology: Topology) -> Genome:
        """Where CMA-ES starts its search."""
        return np.zeros(topology.size, np.float32)

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """The settings for one trial of `evaluate`."""
        return settings

    @classmethod
    def training_episodes(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """The trials that every candidate flies in one generation of CMA-ES."""
        return [cls.exam(settings, rng)]

    @classmethod
    def ticks_in_generation(cls, settings: Settings, ticks: Ints) -> int:
        """The simulated time of a generation of CMA-ES whose trials took `ticks` (candidate, start)."""
        return int(ticks.sum())

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """The trials in one round of the validation that picks CMA-ES's champion."""
        return cls.training_episodes(settings, rng)

    @classmethod
    def validation_flight(cls, settings: Settings, rng: Generator) -> Settings:
        """The settings for one flight in the test that picks a genetic algorithm's champion."""
        return cls.exam(settings, rng)

    @classmethod
    def quick_flights(cls, settings: Settings) -> float:
        """The flights that the champion's test may take, however short the run has been."""
        usual = cls.settings_class.from_layers(("", {"species": settings.species}))
        now, then = (one.population * max(cls.topology_for(one).size, 200) for one in (settings, usual))
        return cls.test_flights * then / now

    @classmethod
    def mending_trials(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """The trials that every candidate flies in one generation of `mend`, beside the replays."""
        return cls.training_episodes(settings, rng)

    @classmethod
    def cure_for_plateau(cls, settings: Settings, rows: Sequence[Mapping[str, float]]) -> Advice | None:
        """Returns advice for when these history `rows` gained nothing, or None if that is no failure."""
        return None

    def trouble(self, counts: Mapping[str, float], unchanged_seconds: float) -> Advice | None:
        """Returns advice if these recent `counts` show a world that is too hard to evolve in."""
        return None

    def episode_score(self) -> float:
        """How well the fleet has flown since the start, for CMA-ES and for the champion's test."""
        return self.measure(self.counts(self.fleet.totals()))[self.measures[0].key]
