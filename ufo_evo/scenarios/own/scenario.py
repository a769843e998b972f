"""How a flight in a user's world is scored. `scenario_for` makes a subclass of `Own` for each species."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.replacement.generational import WholeEpisodes
from ufo_evo.replacement.reevaluated import ContinuousReevaluated
from ufo_evo.scenario import CRASHED, FINISHED, LIFE, REWARD, Measure, Scenario
from ufo_evo.scenarios.own.checks import CURE
from ufo_evo.scenarios.own.kernels import COUNTERS
from ufo_evo.scenarios.own.pen import Pen
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.scenarios.own.settings import settings_class_for
from ufo_evo.scenarios.own.world import OwnSpecies
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.world.base import World
from ufo_evo.world.faults import Failure, Faults
from ufo_evo.world.pilots import Pilot, RandomBrains

DRY_RUN_TICKS = 20


class OwnFaults(Faults):
    noun = "crashes"
    lead_seconds = 2
    generations = 16
    surveys = (1,) * 8

    def count(self) -> Doubles:
        return self.counters("crashes")

    def describe(self, slot: int, kind: int) -> Failure:
        is_early = 2 * self.world.fleet.counters[TICKS, slot] < self.world.settings.generation_ticks
        return Failure("crashed", f"in the {'first' if is_early else 'second'} half of a flight")


class Own(OwnSpecies, Scenario):
    measures: ClassVar[tuple[Measure, ...]] = (REWARD, LIFE, CRASHED, FINISHED)
    own_measures: ClassVar[Mapping[str, Measure]] = {}
    """The user's measures, each under the name of the counter that it is computed from."""
    baselines: ClassVar = {"still": Pilot, "random": RandomBrains}
    faults = OwnFaults
    cma_generations = 30

    @classmethod
    def of_species(cls, name: str) -> type["Own"]:
        return cls.kinds[name or next(iter(cls.kinds))]

    @classmethod
    def training_episodes(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Returns an episode against each baseline of each opponent whose pilot the user has not chosen."""
        episodes = []
        for name, species in cls.rules.species.items():
            if name != cls.name and getattr(settings, key := f"{name}_pilot") == settings.default(key):
                episodes += [settings.replace(**{key: rule}) for rule in species.baselines if rule != "still"]
        return episodes or [settings]

    @classmethod
    def headlines(cls) -> tuple[Measure, ...]:
        return (*cls.own_measures.values(), REWARD, LIFE)[:2]

    @classmethod
    def layout(cls) -> dict[str, Any]:
        parts = {
            "species": [*cls.rules.counts],
            "continuous": cls.rules.is_continuous,
            "measures": [*cls.rules.counter_names],
        }
        return {key: value for key, value in parts.items() if value}

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives, minutes = max(counts["lives"], 1), counts["ufo_seconds"] / self.settings.population / 60
        values = {
            REWARD.key: counts["reward"] / lives,
            LIFE.key: counts["ufo_seconds"] / lives,
            CRASHED.key: 100 * counts["crashes"] / lives,
            FINISHED.key: 100 * counts["finishes"] / lives,
        }
        for counter, measure in self.own_measures.items():
            values[measure.key] = counts[counter] / (lives if measure.per else minutes)
        return {measure.key: values[measure.key] for measure in self.measures}


class WrittenRule(Pilot):
    """One of the user's `baselines`. The world calls it in each tick."""

    name: ClassVar[str]

    def __init__(self, world: World, genome: Genome | None = None) -> None:
        assert isinstance(world, Own)
        world.pilot = self.name
        super().__init__(world)


def scenario_for(called: str, rules: Rules, place: Callable[[str], str], code_digest: str) -> type[Own]:
    """Makes a scenario class for each species, and returns the first."""
    kinds: dict[str, type[Own]] = {}
    settings_class = settings_class_for(called, rules, place)
    for name, species in rules.species.items():
        written = {rule: type(rule, (WrittenRule,), {"name": rule}) for rule in species.baselines}
        members: dict[str, Any] = {
            "rules": rules,
            "name": name,
            "kinds": kinds,
            "settings_class": settings_class,
            "code_digest": code_digest,
            "inputs": species.inputs,
            "outputs": tuple(rules.kind.outputs),
            "counter_names": (*COUNTERS, *rules.counter_names),
            "fitness_unit": species.unit,
            "own_measures": species.measures,
            "measures": (REWARD, *species.measures.values(), *Own.measures[1:]),
            "baselines": {**Own.baselines, **written},
            "replacement": ContinuousReevaluated if rules.is_continuous else WholeEpisodes,
            "score_is_fitness": not rules.is_continuous,  # A test may cut continuous lives short.
            "exam_seconds": 60 if rules.is_continuous else 10,
            "exam_trials": 5 if rules.is_continuous else 20,
        }
        kinds[name] = type(rules.kind.__name__, (Own,), members)
    return next(iter(kinds.values()))


def dry_run(scenario: type[Own]) -> None:
    """Flies a few ticks twice, with random brains and each baseline, to find most mistakes before a run."""
    settings = scenario.settings_class.from_layers()

    def fly() -> list[bytes]:
        first, traces = scenario(settings, np.random.default_rng(0)), []
        pilots = [RandomBrains(world) for world in first.species]
        first.draw(Pen(first.scene.count))
        for _ in range(DRY_RUN_TICKS):
            first.advance(1)
            traces += [array.tobytes() for world in first.species for array in world.fleet.arrays.values()]
            for pilot in pilots:
                pilot.world.respawn_dead(pilot.board)
        for world in first.species:
            for name in scenario.rules.species[world.name].baselines:
                world.baselines[name](world.twin()).fly(1)
        return traces

    if fly() != fly():
        raise InputError(f"{scenario.rules.place}: two flights from one seed differ; {CURE}")
