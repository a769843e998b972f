"""Variants of the settings, trained on the same seeds and budget, and judged by the same exam."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import exp, log
from typing import Any

import numpy as np

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.statistics import mean_interval, verdict
from ufo_evo.errors import InputError
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import Setup

CONTROL = "control (no selection)"


@dataclass(frozen=True)
class Outcome:
    """One variant on one seed."""

    variant: str
    seed: int
    generation: int
    pool_average: float
    recent: float
    """The score of those that were flying when training ended."""
    exam: Score
    stall: str | None
    """Why it has fewer generations than expected, if it has."""


@dataclass(frozen=True, kw_only=True)
class Summary(Score):
    """One variant over all seeds: the mean of the scores, and the medians of the other figures."""

    scores: list[float]
    pool_average: float
    against_first: str
    against_control: str
    recent: float
    recent_against_control: str
    """An exam can find a good brain among random ones too, so this is what shows evolution."""
    generations: list[int]
    stalls: list[str | None]
    """Like `scores` and `generations`, one for each seed."""

    def as_dict(self) -> dict[str, Any]:
        unlisted = ("pilot", "is_bound", "counts", "merits")
        return {"variant": self.pilot} | {k: v for k, v in asdict(self).items() if k not in unlisted}


def with_control(variants: dict[str, Setup]) -> dict[str, Setup]:
    """`variants`, all on the first one's budget, and the first again with every child random."""
    first_name, first = next(iter(variants.items()))
    for name, setup in variants.items():
        for key in ("scenario", "seconds", "generations"):
            if getattr(setup.settings, key) != getattr(first.settings, key):
                raise InputError(f"{name}: {key} differs from {first_name}; give all the same with --{key}")
    control = first.settings.replace(selection="none", optimizer="ga", changes=[])
    return variants | {CONTROL: Setup(control)}


def train_and_examine(name: str, setup: Setup, seed: int, exam: Exam) -> Outcome:
    run = setup._replace(settings=setup.settings.replace(seed=seed)).make_run(jobs=1)
    while run.progress < 1:
        run.train_a_little()
    brain = Brain._champion_of(run)
    own = Exam(exam.settings.replace(name, **brain._values), exam.trials)
    recent, score = run.recent().get(run.scenario.measures[0].key, 0.0), own.run(name, brain.weights)
    return Outcome(name, seed, run.generation, run.pool_average, recent, score, run.shortfall())


def _medians(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {key: float(np.median([row[key] for row in rows])) for key in rows[0]}


def summarise(outcomes: Sequence[Outcome], exam: Exam) -> list[Summary]:
    """Summarises each variant. Times per death span orders of magnitude, so their logarithms are used."""
    to_scale, from_scale = (log, exp) if exam.scenario.failures else (float, float)
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.variant, []).append(outcome)
    scaled = {name: [to_scale(outcome.exam.score) for outcome in group] for name, group in groups.items()}

    # Like a logarithm for large values, but a recent score may be 0 or less.
    recent = {name: [np.arcsinh(outcome.recent) for outcome in group] for name, group in groups.items()}

    def against(name: str, other: str, scores: dict[str, list[float]] = scaled) -> str:
        return "" if name == other else verdict(np.subtract(scores[name], scores[other]).tolist())

    summaries, score = [], exam.scenario.measures[0]
    for name, group in groups.items():
        ends = mean_interval(scaled[name])
        low, high = (None if end is None else score.clipped(from_scale(end)) for end in ends)
        summaries.append(
            Summary(
                pilot=name,
                score=from_scale(np.mean(scaled[name])),
                interval=(low, high),
                is_bound=False,
                scores=[outcome.exam.score for outcome in group],
                pool_average=float(np.median([outcome.pool_average for outcome in group])),
                measures=_medians([outcome.exam.measures for outcome in group]),
                against_first=against(name, next(iter(groups))),
                against_control=against(name, CONTROL),
                recent=float(np.median([outcome.recent for outcome in group])),
                recent_against_control=against(name, CONTROL, recent),
                generations=[outcome.generation for outcome in group],
                stalls=[outcome.stall for outcome in group],
                counts=_medians([outcome.exam.counts for outcome in group]),
            )
        )
    return summaries
