"""Variants of the settings, trained on the same seeds and budget, and judged by the same exam."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from math import ceil, exp, log
from typing import Any, NamedTuple

import numpy as np

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.statistics import mean_interval, verdict
from ufo_evo.errors import InputError
from ufo_evo.history import History
from ufo_evo.registry import scenario_of
from ufo_evo.runs.base import Run
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import Setup

CONTROL = "control (no selection)"
LEEWAY = 1.1  # The longest of the simulated times is at most this many times the shortest.
WIDEST = 100  # An interval of times per death whose ends differ by a larger factor says nothing.


class Variant(NamedTuple):
    setup: Setup
    world: dict[str, Any]
    """How the world of its exam differs from the common one. It is empty unless the world is varied."""

    @property
    def place(self) -> str:
        return place_of(self.world)

    def placed(self, name: str) -> str:
        """The name of a control or a baseline in this variant's world."""
        return f"{name}, {self.place}" if self.world else name


def place_of(world: dict[str, Any]) -> str:
    """Returns `world` as text in the form that --vary takes, such as "food=20"."""
    texts = {key: str(value).lower() if type(value) is bool else str(value) for key, value in world.items()}
    return " ".join(f"{key}={text.removesuffix('.0')}" for key, text in texts.items())


@dataclass(frozen=True)
class Outcome:
    """One variant on one seed, for one species."""

    variant: str
    seed: int
    generation: int
    pool_average: float
    seconds: float
    recent: dict[str, float]
    """The measures of those that were flying when training ended."""
    history: History
    exam: Score
    stall: str | None
    """Why it has fewer generations than expected, if it has."""


@dataclass(frozen=True, kw_only=True)
class Summary(Score):
    """One variant over all seeds: the mean of the scores, and the medians of the other figures."""

    world: dict[str, Any]
    """The same as `Variant.world`."""
    scores: list[float]
    pool_average: float
    against_first: str
    against_control: str
    seconds: list[float]
    """The simulated time that each seed trained for."""
    recent: float
    recent_against_control: str
    """An exam can find a good brain among random ones too, so this is what shows evolution."""
    generations: list[int]
    stalls: list[str | None]
    """Like `scores` and `generations`, one for each seed."""

    def as_dict(self) -> dict[str, Any]:
        unlisted = ("pilot", "is_bound", "counts", "merits")
        return {"variant": self.pilot} | {k: v for k, v in asdict(self).items() if k not in unlisted}


class Comparison(NamedTuple):
    """All the results for one species."""

    variants: dict[str, Variant]
    outcomes: list[Outcome]
    baselines: list[Score]
    exams: dict[str, Exam]
    """The exam for each `Variant.place`."""

    @property
    def exam(self) -> Exam:
        """The first variant's exam. The others have the same measures."""
        return next(iter(self.exams.values()))


def with_controls(variants: dict[str, Variant]) -> dict[str, Variant]:
    """Checks that `variants` share a budget, and adds for each world a control whose children are random."""
    first_name, first = next(iter(variants.items()))
    controls: dict[str, Variant] = {}
    each = [variant.setup.settings for variant in variants.values()]
    is_tested = any(one.optimizer == "cma" or one.champion_by == "test" for one in each)
    for name, variant in variants.items():
        settings = variant.setup.settings
        for key in ("scenario", "species", "seconds", "generations"):
            if getattr(settings, key) != getattr(first.setup.settings, key):
                raise InputError(f"{name}: {key} differs from {first_name}; give all the same with --{key}")
        picked_by = "test" if is_tested else "fitness"
        control = settings.replace(selection="none", optimizer="ga", changes=[], champion_by=picked_by)
        controls.setdefault(variant.placed(CONTROL), Variant(Setup(control), variant.world))
    return variants | controls


def counts_generations(variants: Mapping[str, Variant]) -> bool:
    """Whether the budget is in generations rather than time. CMA-ES's generations cannot be compared."""
    each = [variant.setup.settings for variant in variants.values()]
    return each[0].generations is not None and all(one.optimizer == "ga" for one in each)


def batches(variants: dict[str, Variant]) -> list[dict[str, Variant]]:
    """Groups the variants into tasks. All train together if the budget does not say how long they take."""
    each = [variant.setup.settings for variant in variants.values()]
    ends_on_time = each[0].seconds is not None or scenario_of(each[0]).has_arena
    if counts_generations(variants) or (ends_on_time and all(one.optimizer == "ga" for one in each)):
        return [{name: variant} for name, variant in variants.items()]
    return [variants]


def train_and_examine(
    variants: Mapping[str, Variant], seed: int, exams: Mapping[str, Sequence[Exam]]
) -> dict[str, list[Outcome]]:
    """Trains `variants` for the same time. There is an exam, and then an outcome, for each species."""
    runs = {
        name: one.setup._replace(settings=one.setup.settings.replace(seed=seed)).make_run(jobs=1)
        for name, one in variants.items()
    }
    for name, run in runs.items():
        if len(runs) == 1 or name != variants[name].placed(CONTROL):
            _train(run)
    _train_to_same_time(list(runs.values()))
    return {name: _examine(name, run, exams[variants[name].place]) for name, run in runs.items()}


def _train(run: Run) -> None:
    while run.progress < 1:
        run.train_a_little()


def _train_to_same_time(runs: Sequence[Run]) -> None:
    """Trains each run on to the time of the longest. CMA-ES may pass that with a whole generation."""
    while True:
        longest = max(run.seconds for run in runs)
        for run in runs:
            rate = run.settings.tick_rate
            goal = ceil(rate * longest / LEEWAY) / rate if run.settings.optimizer == "cma" else longest
            if run.seconds < goal:
                run.first_settings = run.first_settings.replace(seconds=goal, generations=None)
                _train(run)
        if longest == max(run.seconds for run in runs):
            return


def _examine(name: str, run: Run, exams: Sequence[Exam]) -> list[Outcome]:
    outcomes = []
    for one, exam in zip(run.species, exams, strict=True):
        brain = Brain._of(one.settings, one.champion().genome)
        score = Exam(exam.settings.replace(name, **brain._values), exam.trials).run(name, brain.weights)
        stall = one.shortfall() if one is run else one.stall()  # a budget counts the first one's generations
        training = one.generation, one.pool_average, one.seconds, one.recent(), one.history
        outcomes.append(Outcome(name, run.settings.seed or 0, *training, score, stall))
    return outcomes


def _medians(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {key: float(np.median([row[key] for row in rows])) for key in rows[0]}


def summarise(comparison: Comparison) -> list[Summary]:
    """Summarises each variant. Times per death span orders of magnitude, so their logarithms are used."""
    variants, exam = comparison.variants, comparison.exam
    to_scale, from_scale = (log, exp) if exam.scenario.failures else (float, float)
    groups = {name: [one for one in comparison.outcomes if one.variant == name] for name in variants}
    scaled = {name: [to_scale(outcome.exam.score) for outcome in group] for name, group in groups.items()}

    score = exam.scenario.measures[0]
    recent = {name: [one.recent.get(score.key, 0.0) for one in group] for name, group in groups.items()}
    # Like a logarithm for large values, but a recent score may be 0 or less.
    scaled_recent = {name: np.arcsinh(values).tolist() for name, values in recent.items()}

    def against(name: str, other: str, scores: dict[str, list[float]] = scaled) -> str:
        return "" if name == other else verdict(scores[name], scores[other])

    summaries = []
    for name, group in groups.items():
        ends, control = mean_interval(scaled[name]), variants[name].placed(CONTROL)
        if exam.scenario.failures and ends[0] is not None and np.ptp(np.array(ends)) > log(WIDEST):
            ends = None, None
        low, high = (None if end is None else score.clipped(from_scale(end)) for end in ends)
        summaries.append(
            Summary(
                pilot=name,
                score=from_scale(np.mean(scaled[name])),
                interval=(low, high),
                is_bound=False,
                world=variants[name].world,
                scores=[outcome.exam.score for outcome in group],
                pool_average=float(np.median([outcome.pool_average for outcome in group])),
                measures=_medians([outcome.exam.measures for outcome in group]),
                against_first=against(name, next(iter(groups))),
                against_control=against(name, control),
                seconds=[outcome.seconds for outcome in group],
                recent=float(np.median(recent[name])),
                recent_against_control=against(name, control, scaled_recent),
                generations=[outcome.generation for outcome in group],
                stalls=[outcome.stall for outcome in group],
                counts=_medians([outcome.exam.counts for outcome in group]),
            )
        )
    return summaries
