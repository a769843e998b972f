"""A user's world as a scenario. The fleet takes off together, and its lives end one by one.

Each world gets subclasses of `OwnSettings` and `Own`, which `loading` makes.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from pydantic import field_validator

from ufo_evo.errors import InputError
from ufo_evo.network import Floats, Topology
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.faults import Failure, Faults
from ufo_evo.scenarios.own import base
from ufo_evo.scenarios.own.base import FLYING, LATE
from ufo_evo.scenarios.own.pen import Shapes
from ufo_evo.scenarios.own.rules import Outcome, Rules, Snapshot, generator
from ufo_evo.scenarios.own.state import Arrays, packed, unpacked
from ufo_evo.scenarios.pilots import Pilot, RandomBrains
from ufo_evo.settings import Settings, setting
from ufo_evo.sim.fleet import (
    COLLISION,
    DISTANCE,
    FINISH,
    TICKS,
    TIME_UP,
    VELOCITY_CHANGE,
    Doubles,
    Flags,
    Fleet,
)
from ufo_evo.sim.forward import forward

REWARD, LIVES, CRASHES, FINISHES = range(3, 7)  # rows of the tally, after the shared ones
FATES = np.array([TIME_UP, COLLISION, FINISH, TIME_UP], np.int8)  # for each of `OwnFleet.end`
SLICE = 200_000  # UFOs x ticks: some milliseconds


class OwnSettings(Settings):
    defaults: ClassVar[dict[str, Any]] = {
        "population": 60, "hidden": [6], "activation": "tanh", "pool_size": 10, "selection": "tournament",
        "mutation": "gaussian", "mutation_chance": 1.0, "validation_rounds": 8,
    }  # fmt: skip

    life_seconds: float = setting(10.0, "The longest life", 0.1, 3600)

    @field_validator("scenario")
    @classmethod
    def _with_its_world(cls, name: str) -> str:
        """Keeps the `OwnName`, which pydantic would turn into a plain string."""
        return cls.defaults["scenario"]

    @property
    def generation_ticks(self) -> int:
        return max(self.ticks(self.life_seconds), 1)

    def model_dump(self, **options: Any) -> dict[str, Any]:
        values = super().model_dump(**options)
        return values | {"scenario": self.scenario} if "scenario" in values else values

    def __reduce__(self) -> tuple[Any, ...]:
        return _settings_from, (self.model_dump(),)


def _settings_from(values: dict[str, Any]) -> Settings:
    return values["scenario"].scenario.settings_class.model_validate(values)


class OwnFleet(Fleet):
    def __init__(self, size: int, topology: Topology, tick_rate: int, tallies: Sequence[str]) -> None:
        super().__init__(size, topology, tick_rate, tallies)
        self.row = np.arange(size)  # in the user's arrays, which stay whole in an excerpt
        self.end = np.full(size, LATE, np.int8)
        self.sensed = np.zeros((topology.layers[0], size), np.float32)
        self.orders = np.zeros((topology.layers[-1], size), np.float32)  # the outputs, for the next tick


class OwnFaults(Faults):
    noun = "crashes"
    lead_seconds = 2
    generations = 16
    surveys = (1,) * 8

    def count(self) -> Doubles:
        return self.tallies("crashes")

    def describe(self, seat: int, kind: int) -> Failure:
        is_early = 2 * self.world.fleet.tally[TICKS, seat] < self.world.settings.generation_ticks
        return Failure("crashed", f"in the {'first' if is_early else 'second'} half of a flight")


class Own(Scenario):
    rules: ClassVar[Rules]
    settings: OwnSettings
    fleet: OwnFleet
    fleet_class = OwnFleet
    tallies = ("reward", "lives", "crashes", "finishes")
    measures = (
        Measure("mean_reward", "Mean reward", 2, per="lives"),
        Measure("mean_life", "Time flown, s", 1, per="lives"),
        Measure("crashed_percent", "Crashed, %", 0, per="lives"),
        Measure("finished_percent", "Finished, %", 0, per="lives"),
    )
    baselines: ClassVar = {"still": Pilot, "random": RandomBrains}
    faults = OwnFaults
    generational = ends_one_by_one = fitness_can_fall = True
    exam_seconds = 10
    exam_trials = 20
    cma_generations = 30

    def __init__(self, settings: Settings, rng: Generator) -> None:
        self._snapshot = Snapshot({}, {}, 0)
        self._seed = 0
        self._is_begun = False
        super().__init__(settings, rng)
        self._begin_if_due()

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_world, (self.settings,), vars(self)

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), output_activation="tanh")

    def configure(self, settings: Settings) -> None:
        self.settings, (width, height) = OwnSettings.of(settings), self.rules.kind.size
        self.size = float(width), float(height)

    @property
    def has_living(self) -> bool:
        return bool((self.fleet.end == FLYING).any())

    @property
    def slice_ticks(self) -> int:
        return min(super().slice_ticks, max(SLICE // (self.settings.population + 2000), 1))

    def place(self, seat: int) -> None:
        """Placing seat 0 starts the whole fleet's flight. An unfinished one restarts from its seed."""
        if seat:
            return
        if not self.has_living:
            self._seed = int(self.rng.integers(2**63))
        self.fleet.end[:], self.fleet.fitness[:], self._is_begun = FLYING, 0, False
        # An error is raised by the next tick: here, between two generations, the run could not be saved.
        with suppress(InputError):
            self._begin_if_due()

    def _begin_if_due(self) -> None:
        if not self._is_begun:
            outcome = self.rules.begin(self._seed, self.settings.population, self.settings.tick_rate)
            if outcome.ends.any():
                raise InputError(
                    f"{self.rules.place}: a life cannot end before its first tick; end it in step"
                )
            self._apply(outcome)
            self._is_begun = True

    def end_lives(self) -> None:
        fleet = self.fleet
        fleet.end[fleet.end == FLYING] = LATE
        fleet.fate[:] = FATES[fleet.end]

    def advance(self, ticks: int) -> int:
        if not self._is_begun:
            self._begin_if_due()
            self.observe()
        rng = generator()
        for done in range(ticks):
            try:
                self._tick(rng)
            except InputError:
                if not done:
                    raise
                return done  # the ticks so far count; the next call raises the error again
            if self._snapshot.ticks >= self.settings.generation_ticks or not self.has_living:
                self.end_lives()
                return done + 1
        return ticks

    def _tick(self, rng: Generator) -> None:
        fleet, s = self.fleet, self.settings
        outputs = np.zeros((s.population, len(self.outputs)))
        outputs[fleet.row] = fleet.orders.T
        outcome = self.rules.tick(self._snapshot, self._ends(), outputs, s.tick_rate, rng)
        flying, before, tally = fleet.end == FLYING, fleet.position.copy(), fleet.tally
        self._apply(outcome)
        velocity = (fleet.position - before) * s.tick_rate
        tally[TICKS] += flying
        tally[DISTANCE] += np.hypot(*velocity) / s.tick_rate
        tally[VELOCITY_CHANGE] += np.hypot(*(velocity - fleet.velocity)) * flying
        tally[REWARD] += outcome.reward[fleet.row]
        tally[LIVES] = 1
        tally[CRASHES] = fleet.end == base.CRASHED
        tally[FINISHES] = fleet.end == base.FINISHED
        fleet.velocity[:], fleet.fitness[:] = velocity, tally[REWARD]
        self.observe()

    def _ends(self) -> Flags:
        """Returns each life's status, by the user's rows. A UFO that an excerpt leaves out is LATE."""
        ends = np.full(self.settings.population, LATE, np.int8)
        ends[self.fleet.row] = self.fleet.end
        return ends

    def _apply(self, outcome: Outcome) -> None:
        fleet, self._snapshot = self.fleet, outcome.snapshot
        fleet.position[:] = outcome.snapshot.values["position"][fleet.row].T
        fleet.end[:] = outcome.ends[fleet.row]
        # The last senses of a life stay, for the inspector.
        np.copyto(fleet.sensed, outcome.senses[fleet.row].T, where=fleet.end == FLYING)

    def observe(self) -> None:
        fleet, seats = self.fleet, len(self.fleet)
        self.signals[0, : len(self.inputs), :seats] = fleet.sensed
        forward(fleet.genes, self.plan, self.signals, seats)
        outputs = self.signals[-1, : len(self.outputs), :seats]
        fleet.orders[:] = np.where((fleet.end == FLYING) & ~np.isnan(outputs), outputs, 0)  # NaN: overflow

    def wished_velocity(self, seat: int) -> Floats:
        """Only the user knows what the outputs mean, so this is the velocity that they led to."""
        return self.fleet.velocity[:, seat].copy()

    def shapes(self) -> list[Shapes]:
        return self.rules.shapes(self._snapshot, self._ends(), self.settings.tick_rate)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives = max(counts["lives"], 1)
        return {
            "mean_reward": counts["reward"] / lives,
            "mean_life": counts["ufo_seconds"] / lives,
            "crashed_percent": 100 * counts["crashes"] / lives,
            "finished_percent": 100 * counts["finishes"] / lives,
        }

    def state(self) -> dict[str, Any]:
        arrays: Arrays = {}
        flight = packed((*self._snapshot, self._seed, self._is_begun), arrays, "world.")
        return {"world": flight, **arrays}

    def restore(self, state: dict[str, Any]) -> None:
        values, rng_state, ticks, self._seed, self._is_begun = unpacked(state["world"], state)
        self._snapshot = Snapshot(values, rng_state, ticks)


def _blank_world(settings: Settings) -> Own:
    return object.__new__(settings.scenario.scenario)  # type: ignore[attr-defined]
