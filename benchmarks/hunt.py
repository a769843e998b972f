"""What hunt learns, beside its written rules: python benchmarks/hunt.py [tune]

`tune` searches for the numbers of the written rules instead, on other seeds than the table's.
"""

import sys
from dataclasses import replace
from functools import partial
from inspect import signature

import numpy as np

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.network import Genome
from ufo_evo.scenarios import SCENARIOS, hunt, make_settings

RATE = {"prey": "deaths_per_minute", "hunter": "catches_per_minute"}
RULES = {"prey": ("flee", "sidestep"), "hunter": ("chase", "lead")}
OTHER = {"prey": "hunter", "hunter": "prey"}
Flier = str | Genome  # a written rule's name, or a brain


def rate(species: str, pilot: Flier, opponent: Flier, seed: int, trials: int = 2, seconds: float = 60) -> float:
    """The prey's deaths or the hunters' catches in a minute, with evolution off."""
    values = {"scenario": "hunt", "species": species, "seed": seed, "seconds": float(seconds)}
    if isinstance(opponent, str):
        values[f"{OTHER[species]}_pilot"] = opponent
    exam = Exam.of(make_settings(("the benchmark", values)), trials)
    exam = exam if isinstance(opponent, str) else replace(exam, opponent=opponent)
    score = exam.run(pilot) if isinstance(pilot, str) else exam.run("brain", pilot)
    return score.measures[RATE[species]]


def tune(species: str, name: str, generations: int = 16) -> None:
    """CMA-ES from the present numbers, against each of the other side's rules in turn."""
    rule, rules = getattr(hunt, name), SCENARIOS["hunt"].rules.declared.species[species].baselines
    start = {key: one.default for key, one in signature(rule).parameters.items() if key != "inputs"}
    search, means = CmaOptimiser(np.zeros(len(start)), 0.5, candidates=12), []

    def numbers(steps: np.ndarray) -> dict[str, float]:
        return {key: float(f"{start[key] * np.exp(step):.2g}") for key, step in zip(start, steps, strict=True)}

    def flown(values: dict[str, float], opponent: str, seed: int, seconds: float) -> float:
        rules[name] = partial(rule, **values)
        return rate(species, name, opponent, seed, 1, seconds)

    search.seed(1000)
    for generation in range(generations):
        tried, opponent = search.ask(), RULES[OTHER[species]][generation % 2]
        rates = np.array([flown(numbers(steps), opponent, 1000 + generation, 20) for steps in tried])
        search.tell(tried, rates if species == "hunter" else -rates)
        means.append(search.mean)
    for label, values in (("now", start), ("found", numbers(np.mean(means[-4:], axis=0)))):
        rates = {one: round(flown(values, one, 2000, 120)) for one in RULES[OTHER[species]]}
        print(f"{name}, {label}: {values}, against {rates}", flush=True)
