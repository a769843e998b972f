"""How a flight in a user's world is scored. `scenario_for` makes a subclass of `Own` for each species."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.network import Genome, NeuralNetwork, trait_from
from ufo_evo.replacement.continuous import Continuous
from ufo_evo.replacement.generational import WholeEpisodes
from ufo_evo.replacement.reevaluated import ContinuousReevaluated
from ufo_evo.scenario import CRASHED, FINISHED, LIFE, REWARD, Measure, Scenario
from ufo_evo.scenarios.own import scene
from ufo_evo.scenarios.own.bytecode import CURE
from ufo_evo.scenarios.own.instinct_world import InstinctWorld
from ufo_evo.scenarios.own.kernels import COUNTERS
from ufo_evo.scenarios.own.pen import MOST_SHAPES, Pen
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.scenarios.own.settings import settings_class_for
from ufo_evo.scenarios.own.survival import SCORE, SPEED, Deaths, Survival, survival_measures
from ufo_evo.scenarios.own.world import OwnSpecies
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Doubles
from ufo_evo.world.base import World
from ufo_evo.world.faults import Failure, Faults
from ufo_evo.world.pilots import Pilot, RandomBrains

DRY_RUN_TICKS = 20
ENDINGS = {scene.CRASHED: "crashed", scene.FINISHED: "finished", scene.LATE: "ran out of time"}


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
        return (SCORE, SPEED) if cls.failures else (*cls.own_measures.values(), REWARD, LIFE)[:2]

    @classmethod
    def layout(cls) -> dict[str, Any]:
        parts = {
            "species": [*cls.rules.counts],
            "continuous": cls.rules.is_continuous,
            "measures": [*cls.rules.counter_names],
            "instincts": [*cls.rules.instincts],
        }
        return {key: value for key, value in parts.items() if value}

    def traits_of(self, genome: Genome) -> dict[str, float]:
        gains = NeuralNetwork(self.topology, genome).gains
        is_inherited = not getattr(self.settings, "same_bodies", False)
        return {name: trait_from(gene).item() for name, gene in gains.items() if is_inherited}

    def ending(self, slot: int) -> str | None:
        end = self.fleet.end.item(slot)
        if isinstance(self, Survival) and end == scene.CRASHED and (cause := self.causes_in([slot])[0]):
            return self.rules.causes[cause][0]
        return "was retired" if end == scene.LATE and self.rules.is_continuous else ENDINGS.get(end)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        lives, minutes = max(counts["lives"], 1), counts["ufo_seconds"] / self.settings.population / 60
        ticks = max(counts["ticks"], 1)
        values = {
            REWARD.key: counts["reward"] / lives,
            LIFE.key: counts["ufo_seconds"] / lives,
            CRASHED.key: 100 * counts["crashes"] / lives,
            FINISHED.key: 100 * counts["finishes"] / lives,
            **{trait: counts[trait] / ticks for trait in self.rules.traits},
        }
        divisors = {"lives": lives, "ticks": ticks / 100, "": minutes}
        for counter, measure in self.own_measures.items():
            values[measure.key] = counts[counter] / divisors[measure.per]
        if isinstance(self, Survival):
            values |= Survival.measure(self, counts)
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
        traits = (Measure(key, key.replace("_", " ").capitalize(), 2, per="ticks") for key in rules.traits)
        own_measures = (*species.measures.values(), *traits)
        members: dict[str, Any] = {
            "rules": rules,
            "name": name,
            "kinds": kinds,
            "settings_class": settings_class,
            "code_digest": code_digest,
            "inputs": species.inputs,
            "outputs": rules.outputs,
            "counter_names": (*COUNTERS, *rules.counter_names),
            "fitness_unit": species.unit,
            "own_measures": species.measures,
            "measures": (REWARD, *own_measures, *Own.measures[1:]),
            "baselines": {**Own.baselines, **written},
            "replacement": ContinuousReevaluated if rules.is_continuous else WholeEpisodes,
            "score_is_fitness": not rules.is_continuous,  # A test may cut continuous lives short.
            "exam_seconds": 60 if rules.is_continuous else 10,
            "exam_trials": 5 if rules.is_continuous else 20,
        }
        bases: tuple[type, ...] = (InstinctWorld, Own) if rules.instincts else (Own,)
        if rules.causes:
            bases += (Survival,)
            members |= {
                "measures": (*survival_measures(rules), *own_measures),
                "failures": rules.death_counters,
                "replacement": Continuous,
                "faults": Deaths,
            }
        kinds[name] = type(rules.kind.__name__, bases, members)
    return next(iter(kinds.values()))


def dry_run(scenario: type[Own]) -> None:
    """Flies a few ticks twice, with random brains and each baseline, to find most mistakes before a run."""
    settings = scenario.settings_class.from_layers()

    def fly() -> list[bytes]:
        first, traces = scenario(settings, np.random.default_rng(0)), []
        pilots = [RandomBrains(world) for world in first.species]
        first.draw(Pen(first.scene.count, MOST_SHAPES))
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
