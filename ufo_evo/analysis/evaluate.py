"""The exam: a whole fleet flown by one pilot, with evolution off, on seeds that training never uses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from os.path import exists
from typing import Any, NamedTuple

import numpy as np

from ufo_evo.analysis.statistics import Interval, mean_interval, time_per_event, verdict
from ufo_evo.errors import InputError
from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.registry import DEFAULT, HOME_OF_BASELINE, SCENARIOS, scenario_in, scenario_named, scenario_of
from ufo_evo.runs.trials import fly_trial
from ufo_evo.scenario import MAX_TRIALS, Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Layer, Settings, last_to_give
from ufo_evo.sim.fleet import Doubles
from ufo_evo.store.brain import BrainLike
from ufo_evo.store.config import make_setup
from ufo_evo.world.pilots import Pilot, flown_by

VERSION = 1


class Merit(NamedTuple):
    """One thing to rank pilots by. Higher is better."""

    overall: float
    samples: list[float]
    """One for each trial, to set against another pilot's on the same start."""


def merits_of(world: Scenario, counts: Mapping[str, float]) -> list[float]:
    """Returns what ranks a pilot with these `counts`: its score, then the tie breakers. Higher is better."""
    if world.failures:  # The score would rank one death above none, for which it is only a lower bound.
        return [-sum(counts[failure] for failure in world.failures) / counts["ufo_seconds"]]
    measures = world.measure(counts)
    return [sign * measures[key] for key, sign in {world.measures[0].key: 1, **world.tie_breakers}.items()]


@dataclass(frozen=True)
class Score:
    pilot: str
    score: float
    interval: Interval
    is_bound: bool
    """True if nothing failed, so that `score` is only a lower bound."""
    measures: dict[str, float]
    counts: dict[str, float] = field(default_factory=dict)
    """The counters behind `measures`."""
    merits: Sequence[Merit] = ()
    """The score's, and then those of the scenario's `tie_breakers`."""

    @property
    def sort_key(self) -> list[float]:
        """The score, and then the measures that break a tie in it. Higher is better."""
        return [merit.overall for merit in self.merits]

    def deciding_merit(self, other: "Score") -> int:
        """Returns the index of the first of the `merits` in which the two differ."""
        return int(np.argmax(np.not_equal(self.sort_key, other.sort_key)))

    def is_clearly_above(self, other: "Score") -> bool:
        """Whether it leads in the deciding merit by more than the noise between the trials."""
        index = self.deciding_merit(other)
        return verdict(self.merits[index].samples, other.merits[index].samples) == "better"

    def figures(self) -> dict[str, Any]:
        head = {"score": self.score, "interval": list(self.interval), "is_bound": self.is_bound}
        return head | self.measures

    def as_dict(self) -> dict[str, Any]:
        return {"pilot": self.pilot} | self.figures()


@dataclass(frozen=True)
class Exam:
    """Every pilot that takes one exam gets the same starts."""

    settings: Settings
    trials: int

    @classmethod
    def of(cls, settings: Settings, trials: int | None = None) -> "Exam":
        settings.need_one_species("the exam")
        scenario = scenario_of(settings)
        seconds = scenario.exam_seconds if settings.seconds is None else settings.seconds
        if settings.ticks(seconds) < 1:
            raise InputError(f"evaluate: seconds cannot be {seconds:g}; use one tick or more")
        if trials is not None and (np.ndim(trials) or trials not in range(1, MAX_TRIALS + 1)):
            raise InputError(
                f"evaluate: trials cannot be {trials!r:.40}; use a whole number from 1 to {MAX_TRIALS}"
            )
        settings = settings.replace(frozen=True, seconds=float(seconds), seed=settings.seed or 0, changes=[])
        return cls(settings, int(trials or scenario.exam_trials))

    def against(self, species: str, name: str, network: NeuralNetwork) -> "Exam":
        """The same exam, with a brain called `name` flying one of the other species."""
        return Exam(self.settings.replace(**flown_by(species, name, network)), self.trials)

    @property
    def scenario(self) -> type[Scenario]:
        return scenario_of(self.settings)

    @property
    def ticks(self) -> int:
        return self.settings.ticks(self.settings.seconds or 0)

    @property
    def extent(self) -> str:
        if self.scenario.replacement.ends_one_by_one:
            noun = "flight" if self.scenario.has_arena else "episode"
            return f"1 {noun}" if self.trials == 1 else f"{self.trials} {noun}s"
        return f"{self.trials} x {self.settings.seconds:g} s"

    @property
    def first_trial(self) -> Settings:
        """The settings of the first trial, whose map may be a generated one."""
        return self.scenario.exam(self.settings, stream(self.settings.seed, Purpose.EXAM, 0))

    def world(self, trial: int) -> Scenario:
        rng = stream(self.settings.seed, Purpose.EXAM, trial)
        return self.scenario(self.scenario.exam(self.settings, rng), rng)

    def run(
        self, name: str, genome: Genome | None = None, on_trial: Callable[[], None] = lambda: None
    ) -> Score:
        """Flies `genome`, or else the baseline called `name`. Lives still going at the end count too."""
        totals = []
        for trial in range(self.trials):
            world = self.world(trial)
            pilot = self.scenario.baselines[name](world) if genome is None else Pilot(world, genome)
            fly_trial(world, pilot, self.ticks)
            totals.append(world.fleet.totals())
            on_trial()
        return self.score_of(name, world, totals)

    @staticmethod
    def score_of(name: str, world: Scenario, totals: Sequence[Doubles]) -> Score:
        """The score for each trial's `totals`. `world` is that of any one of them."""
        trials, together = [world.counts(row) for row in totals], world.counts(np.sum(totals, axis=0))
        measures, key = world.measure(together), world.measures[0].key
        if not world.failures:
            each = np.transpose([merits_of(world, counts) for counts in trials]).tolist()
            merits = [*map(Merit, merits_of(world, together), each)]
            ends = mean_interval(merits[0].samples)
            low, high = (None if end is None else world.measures[0].clipped(end) for end in ends)
            return Score(name, measures[key], (low, high), False, measures, together, merits)
        events = [sum(counts[failure] for failure in world.failures) for counts in trials]
        score, interval = time_per_event(together["ufo_seconds"], events)
        # Times per death span orders of magnitude. The 1 keeps a trial with no death finite.
        samples = [log(counts["ufo_seconds"] / (n + 1)) for counts, n in zip(trials, events, strict=True)]
        merits = [Merit(merits_of(world, together)[0], samples)]
        return Score(name, score, interval, not any(events), measures | {key: score}, together, merits)

    def baselines(self) -> list[str]:
        return [name for name, pilot in self.scenario.baselines.items() if not pilot.missing()]

    def as_heading(self) -> dict[str, Any]:
        keys = {"scenario", "map_name", "seed", "population"}
        seconds = None if self.scenario.replacement.ends_one_by_one else self.settings.seconds
        heading = self.first_trial.model_dump(include=keys) | {"seconds": seconds, "trials": self.trials}
        return heading | ({} if self.scenario.has_arena else {"threshold": self.scenario.threshold})

    @property
    def opponents(self) -> dict[str, str]:
        """The baseline or the brain file that flies each other species."""
        s = self.settings
        return {name: getattr(s, f"{name}_pilot") for name in s.all_species if name != s.species}


class Candidate(NamedTuple):
    settings: Settings
    name: str
    genome: Genome | None
    """None for a baseline."""


def candidates(pilot: BrainLike, *layers: Layer) -> list[Candidate]:
    """What `pilot` stands for, for each of its species. It is a brain in any form, or a baseline's name."""
    name = pilot if isinstance(pilot, str) else "brain"
    is_named = bool(last_to_give("scenario", layers)[1])
    owners = _owners(name, scenario_in(*layers) if is_named else None) if isinstance(pilot, str) else []
    if not owners:
        settings, brains = make_setup(*layers, ("evaluate", {"brain": pilot}))
        return [Candidate(settings.replace(species=brain.species), name, brain.weights) for brain in brains]
    whose = f"{name}: this is a baseline of {' and '.join(owners)}"
    if not is_named:
        default = owners[0] if len(owners) == 1 else HOME_OF_BASELINE.get(name)
        if not default:
            raise InputError(f"{whose}; choose one with --scenario")
        layers = (*layers, (name, {"scenario": default}))
    settings = make_setup(*layers).settings
    each = [settings.replace(species=species) for species in settings.evolving_species] or [settings]
    if not (fitting := [one for one in each if name in scenario_of(one).baselines]):
        raise InputError(
            f"{whose}, not of {settings.title}; use one of {', '.join(scenario_of(settings).baselines)}"
        )
    if lack := scenario_of(fitting[0]).baselines[name].missing():
        raise InputError(f"{name}: {lack}")
    return [Candidate(one, name, None) for one in fitting]


def _owners(name: str, asked: type[Scenario] | None) -> list[str]:
    """Returns the scenarios that have the baseline `name`. It loads all of them only as a last resort."""
    is_brain = name == "champion" or exists(name)  # noqa: PTH110 (it never raises)
    if (asked or not is_brain) and name in baselines_of(first := asked or scenario_named(DEFAULT)):
        return [first.settings_class.default("scenario")]
    return [] if is_brain else [key for key in SCENARIOS if name in baselines_of(scenario_named(key))]


def baselines_of(scenario: type[Scenario]) -> set[str]:
    """The names of the baselines of all its species."""
    kinds = map(scenario.of_species, scenario.settings_class.all_species or ("",))
    return {name for kind in kinds for name in kind.baselines}


def results_as_dict(
    results: Sequence[tuple[Exam, list[Score]]], with_baselines: bool = True
) -> dict[str, Any]:
    """Each exam's first score, with the others under `baselines`. With species, each is under its name."""
    by_species = {}
    for exam, scores in results:
        own = by_species[exam.settings.species] = scores[0].as_dict()
        if with_baselines:
            baselines = [one for one in scores if one.pilot in exam.scenario.baselines]
            own["baselines"] = {one.pilot: one.as_dict() for one in baselines}
        if exam.settings.species:
            own |= {"population": exam.settings.population, "opponents": exam.opponents}
    whole = {"format_version": VERSION, **results[0][0].as_heading()}
    if not exam.settings.species:
        return whole | by_species[""]
    return whole | {"population": exam.settings.replace(species="").population, "species": by_species}
