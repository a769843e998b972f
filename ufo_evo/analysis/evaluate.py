"""The exam: a whole fleet flown by one pilot, with evolution off, on seeds that training never uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import log
from typing import Any, NamedTuple

import numpy as np

from ufo_evo.analysis.statistics import Interval, mean_interval, time_per_event
from ufo_evo.errors import InputError
from ufo_evo.network import Genome
from ufo_evo.scenarios import SCENARIOS, scenario_named
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Layer, Settings, last_to_give
from ufo_evo.sim.fleet import Doubles
from ufo_evo.store.brain import BrainLike
from ufo_evo.store.config import make_setup

VERSION = 1
DEFAULT_SCENARIOS = {"orca": "traffic", "random": "classic"}  # for baselines that several scenarios have
MAX_TRIALS = 10_000


class Merit(NamedTuple):
    """One thing to rank pilots by. Higher is better."""

    overall: float
    samples: list[float]
    """One for each trial, to set against another pilot's on the same start."""


@dataclass(frozen=True)
class Score:
    pilot: str
    score: float
    interval: Interval
    is_bound: bool
    """True if nothing failed, so that `score` is only a lower bound."""
    measures: dict[str, float]
    counts: dict[str, float] = field(default_factory=dict)
    """The tallies behind `measures`."""
    merits: Sequence[Merit] = ()
    """The score's, and then those of the scenario's `tie_breakers`."""

    def as_dict(self) -> dict[str, Any]:
        head = {
            "pilot": self.pilot,
            "score": self.score,
            "interval": list(self.interval),
            "is_bound": self.is_bound,
        }
        return head | self.measures


@dataclass(frozen=True)
class Exam:
    """Every pilot that takes one exam gets the same starts."""

    settings: Settings
    trials: int

    @classmethod
    def of(cls, settings: Settings, trials: int | None = None) -> "Exam":
        scenario = scenario_named(settings.scenario)
        seconds = scenario.exam_seconds if settings.seconds is None else settings.seconds
        if settings.ticks(seconds) < 1:
            raise InputError(f"evaluate: seconds cannot be {seconds:g}; use one tick or more")
        if trials is not None and (np.ndim(trials) or trials not in range(1, MAX_TRIALS + 1)):
            raise InputError(
                f"evaluate: trials cannot be {trials!r:.40}; use a whole number from 1 to {MAX_TRIALS}"
            )
        settings = settings.replace(frozen=True, seconds=float(seconds), seed=settings.seed or 0, changes=[])
        return cls(settings, int(trials or scenario.exam_trials))

    @property
    def scenario(self) -> type[Scenario]:
        return scenario_named(self.settings.scenario)

    @property
    def ticks(self) -> int:
        return self.settings.ticks(self.settings.seconds or 0)

    @property
    def extent(self) -> str:
        if self.scenario.ends_one_by_one:
            return "1 flight" if self.trials == 1 else f"{self.trials} flights"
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
            pilot.fly_trial(self.ticks)
            totals.append(world.fleet.totals())
            on_trial()
        return self.score_of(name, world, totals)

    @staticmethod
    def score_of(name: str, world: Scenario, totals: Sequence[Doubles]) -> Score:
        """The score for each trial's `totals`. `world` is that of any one of them."""
        trials, together = [world.counts(row) for row in totals], world.counts(np.sum(totals, axis=0))
        measures, key = world.measure(together), world.measures[0].key
        if not world.failures:
            each = [world.measure(counts) for counts in trials]
            merits = [
                Merit(sign * measures[by], [sign * one[by] for one in each])
                for by, sign in {key: 1, **world.tie_breakers}.items()
            ]
            ends = mean_interval(merits[0].samples)
            low, high = (None if end is None else world.measures[0].clipped(end) for end in ends)
            return Score(name, measures[key], (low, high), False, measures, together, merits)
        events = [sum(counts[failure] for failure in world.failures) for counts in trials]
        score, interval = time_per_event(together["ufo_seconds"], events)
        # Times per death span orders of magnitude. The 1 keeps a trial with no death finite.
        samples = [log(counts["ufo_seconds"] / (n + 1)) for counts, n in zip(trials, events, strict=True)]
        # Not by the score: no death is better than one, though its lower bound is the smaller figure.
        merits = [Merit(-sum(events) / together["ufo_seconds"], samples)]
        return Score(name, score, interval, not any(events), measures | {key: score}, together, merits)

    def baselines(self) -> list[str]:
        return [name for name, pilot in self.scenario.baselines.items() if not pilot.missing()]

    def as_heading(self) -> dict[str, Any]:
        keys = {"scenario", "map_name", "seed", "population"}
        seconds = None if self.scenario.ends_one_by_one else self.settings.seconds
        return self.first_trial.model_dump(include=keys) | {"seconds": seconds, "trials": self.trials}

    def as_dict(self, scores: list[Score]) -> dict[str, Any]:
        """The first score at the top level, and the others under `baselines`."""
        baselines = {one.pilot: one.as_dict() for one in scores if one.pilot in self.scenario.baselines}
        return {"format_version": VERSION, **self.as_heading(), **scores[0].as_dict(), "baselines": baselines}


def candidate(pilot: BrainLike, *layers: Layer) -> tuple[Settings, str, Genome | None]:
    """The settings, name and genome for `pilot`: a brain in any form, or a baseline's name."""
    name = pilot if isinstance(pilot, str) else "brain"
    owners = [key for key, scenario in SCENARIOS.items() if name in scenario.baselines]
    if not owners:
        setup = make_setup(*layers, ("evaluate", {"brain": pilot}))
        return setup.settings, name, setup.genome
    whose = f"{name}: this is a baseline of {' and '.join(owners)}"
    if not last_to_give("scenario", layers)[1]:
        default = owners[0] if len(owners) == 1 else DEFAULT_SCENARIOS.get(name)
        if not default:
            raise InputError(f"{whose}; choose one with --scenario")
        layers = (*layers, (name, {"scenario": default}))
    settings = make_setup(*layers).settings
    baselines = scenario_named(settings.scenario).baselines
    if name not in baselines:
        raise InputError(f"{whose}, not of {settings.scenario}; use one of {', '.join(baselines)}")
    if lack := baselines[name].missing():
        raise InputError(f"{name}: {lack}")
    return settings, name, None
