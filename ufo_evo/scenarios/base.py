"""What every scenario provides. A scenario is a world: sensors, motion and fitness, but no evolution."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Floats, Genome, Topology
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import ALIVE, Doubles, Fleet
from ufo_evo.sim.forward import make_signals, plan_layers
from ufo_evo.sim.motion import begin_life


class Measure(NamedTuple):
    key: str
    label: str
    decimals: int

    def text(self, value: float) -> str:
        return f"{value:,.{self.decimals}f}"


class Scenario(ABC):
    settings_class: ClassVar[type[Settings]]
    fleet_class: ClassVar[type[Fleet]] = Fleet
    inputs: ClassVar[tuple[str, ...]]
    outputs: ClassVar[tuple[str, ...]]
    tallies: ClassVar[tuple[str, ...]]
    """Names of the rows that the scenario adds to `Fleet.tally`."""
    measures: ClassVar[tuple[Measure, ...]]
    """What `measure` reports. The first is the scenario's score; higher is better."""
    fitness_unit: ClassVar[str]
    baselines: ClassVar[Mapping[str, type[Pilot]]]
    generational: ClassVar[bool] = False
    """True if the whole fleet is replaced at once; otherwise each death is replaced as it happens."""
    shares_classic_log: ClassVar[bool] = False
    exam_seconds: ClassVar[float]
    exam_trials: ClassVar[int] = 5
    cma_generations: ClassVar[int] = 200
    failures: ClassVar[tuple[str, ...]] = ()
    """If the score is UFO-seconds per event, the tallies that count those events."""

    settings: Any
    size: tuple[float, float]
    sight: float = 0.0

    def __init__(self, settings: Settings, rng: Generator) -> None:
        self.rng = rng
        self.topology = self.topology_for(settings)
        self.plan = plan_layers(self.topology)
        self.configure(settings)
        self.use(self.fleet_class(settings.population, self.topology, settings.tick_rate, self.tallies))
        self.restart()

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        layers = (len(cls.inputs), *settings.hidden, len(cls.outputs))
        return Topology(layers, settings.activation, bias=settings.bias)

    @abstractmethod
    def configure(self, settings: Any) -> None:
        """Take on `settings`, at the start and after a live change. Sets `settings` and `size`."""

    @abstractmethod
    def place(self, seat: int) -> None:
        """Give a newborn its position, energy and first fitness."""

    @abstractmethod
    def advance(self, ticks: int) -> int:
        """Run `ticks` ticks, or fewer if a life ends (see `Fleet.fate`). Returns the number run."""

    @abstractmethod
    def observe(self) -> None:
        """Sense and think without moving, which fills `Fleet.wish`."""

    @abstractmethod
    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        """The values of `measures`, from sums of the tallies."""

    def use(self, fleet: Any) -> None:
        self.fleet = fleet
        self.signals = make_signals(self.topology, len(fleet))

    def spawn(self, seat: int) -> None:
        """Begin a new life in `seat`, with whatever brain is there."""
        fleet = self.fleet
        begin_life(fleet.tally, fleet.past_tally, fleet.velocity, fleet.wish, seat)
        fleet.fate[seat] = ALIVE
        self.place(seat)

    def restart(self) -> None:
        for seat in range(len(self.fleet)):
            self.spawn(seat)

    def brains_changed(self) -> None:
        """Called after the whole fleet got new brains, before its next tick."""
        self.observe()

    def counts(self, totals: Doubles) -> dict[str, float]:
        """Sums of the tallies by name, with the ticks as `ufo_seconds` too (never quite 0)."""
        counts = dict(zip(self.fleet.tally_names, totals.tolist(), strict=True))
        return counts | {"ufo_seconds": max(counts["ticks"], 1e-9) / self.settings.tick_rate}

    def senses(self) -> Floats:
        """(runs of the network, inputs): what the first seat senses. Meant for an `excerpt`."""
        self.observe()
        return self.signals[0, : len(self.inputs), 0][None].copy()

    def wished_velocity(self, seat: int) -> Floats:
        return self.fleet.wish[:, seat].copy()

    def excerpt(self, seats: Sequence[int]) -> Self:
        """A scratch copy that holds only `seats`, to ask "what if" without touching this world."""
        scratch = copy(self)
        scratch.use(self.fleet.take(seats))
        return scratch

    def twin(self) -> Self:
        """A copy of the whole world that goes on as this one would."""
        twin = self.excerpt(range(len(self.fleet)))
        twin.rng = deepcopy(self.rng)
        return twin

    @classmethod
    def constants(cls, settings: Any) -> dict[str, float]:
        """The numbers that exported code needs. A setting that is off or unset is 0."""
        return {key: float(getattr(settings, key) or 0) for key in settings.keys_with("flight")}

    @classmethod
    def first_guess(cls, topology: Topology) -> Genome:
        """Where CMA-ES starts its search."""
        return np.zeros(topology.size, np.float32)

    @classmethod
    def exam(cls, settings: Any, rng: Generator) -> Settings:
        """The settings for one trial of `evaluate`."""
        return settings

    @classmethod
    def lessons(cls, settings: Any, rng: Generator) -> list[Settings]:
        """The trials that every candidate flies in one generation of CMA-ES."""
        return [cls.exam(settings, rng)]

    @classmethod
    def validations(cls, settings: Any, rng: Generator) -> list[Settings]:
        """The trials in one round of the validation that picks CMA-ES's champion."""
        return cls.lessons(settings, rng)

    def lesson_score(self) -> float:
        """How well the fleet has flown since the start, for CMA-ES."""
        return self.measure(self.counts(self.fleet.totals()))[self.measures[0].key]
