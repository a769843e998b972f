"""What hunt learns, beside its written rules: python benchmarks/hunt.py [tune]

`tune` searches for the numbers of the written rules instead, on other seeds than the table's.
"""

import sys
from functools import partial
from inspect import signature
from statistics import median
from time import process_time

import numpy as np
from common import live_run

from ufo_evo import load_brain
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.registry import make_settings, scenario_named
from ufo_evo.scenarios import hunt

SEEDS = range(1, 11)
RATE = {"prey": "deaths_per_minute", "hunter": "catches_per_minute"}
RULES = {"prey": ("flee", "sidestep"), "hunter": ("chase", "lead")}
OTHER = {"prey": "hunter", "hunter": "prey"}
RATIOS = [
    ("prey against lead", "3 min", "still"),
    ("hunter against flee", "3 min", "chase"),
    *(("prey against lead", "15 min", other) for other in ("3 min", *RULES["prey"])),
    *(("hunter against flee", "15 min", other) for other in ("3 min", *RULES["hunter"])),
    *((f"{species} against 15 min", "shipped", rule) for species in RULES for rule in RULES[species]),
]
Flier = str | Genome  # a written rule's name, or a brain


def rate(
    species: str, pilot: Flier, opponent: Flier, seed: int, trials: int = 2, seconds: float = 60
) -> float:
    """The prey's deaths or the hunters' catches in a minute, with evolution off."""
    given = {"scenario": "hunt", "species": species, "seed": seed, "seconds": float(seconds)}
    if isinstance(opponent, str):
        given[f"{OTHER[species]}_pilot"] = opponent
    exam = Exam.of(make_settings(("the benchmark", given)), trials)
    if not isinstance(opponent, str):
        network = NeuralNetwork(exam.scenario.topology_for(exam.settings), opponent)
        exam = exam.against(OTHER[species], "a brain", network)
    score = exam.run(pilot) if isinstance(pilot, str) else exam.run("brain", pilot)
    return score.measures[RATE[species]]


def figures_of(seed: int) -> dict[str, float]:
    run, brains, spent = live_run(scenario="hunt", seed=seed), {}, 0.0
    for minutes in (3, 15):
        began = process_time()
        run.advance(run.settings.ticks(60 * minutes) - run.ticks)
        spent += process_time() - began
        brains[f"{minutes} min"] = {one.settings.species: one.champion().genome for one in run.species}
    figures = {"train, x real time": 900 / spent}
    brains["shipped"] = {name: load_brain("champion", "hunt", species=name).weights for name in RATE}

    for species, (fixed, still) in {"prey": ("lead", ["still"]), "hunter": ("flee", [])}.items():
        pilots: dict[str, Flier] = {name: name for name in (*still, *RULES[species])}
        pilots |= {name: both[species] for name, both in brains.items()}
        for name, pilot in pilots.items():
            figures[f"{species} against {fixed}: {name}"] = rate(species, pilot, fixed, seed)
        for name in (*RULES[species], "shipped"):  # none of them has met these opponents
            unseen = brains["15 min"][OTHER[species]]
            figures[f"{species} against 15 min: {name}"] = rate(species, pilots[name], unseen, seed)
    return figures


def main() -> None:
    seeds = [figures_of(seed) for seed in SEEDS]
    print("The median of the seeds, and their range. Prey: deaths a minute; hunter: catches a minute.")
    for name in seeds[0]:
        values = [figures[name] for figures in seeds]
        print(f"{name}: {median(values):.1f} ({min(values):.0f} to {max(values):.0f})")
    print("\nThe median of the seeds' ratios, and in how many seeds the ratio is under 1.")
    for group, name, other in RATIOS:
        ratios = [figures[f"{group}: {name}"] / figures[f"{group}: {other}"] for figures in seeds]
        print(f"{group}: {name} over {other}: {median(ratios):.2f} ({sum(ratio < 1 for ratio in ratios)})")


def tune(species: str, name: str, generations: int = 16) -> None:
    """CMA-ES from the present numbers, against each of the other side's rules in turn."""
    rule, rules = getattr(hunt, name), scenario_named("hunt").rules.species[species].baselines
    start = {key: one.default for key, one in signature(rule).parameters.items() if key != "inputs"}
    search, means = CmaOptimiser(np.zeros(len(start)), 0.5, candidates=12), []

    def numbers(steps: np.ndarray) -> dict[str, float]:
        return {
            key: float(f"{start[key] * np.exp(step):.2g}") for key, step in zip(start, steps, strict=True)
        }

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
        rates = {one: round(flown(values, one, 2000, 240)) for one in RULES[OTHER[species]]}
        print(f"{name}, {label}: {values}, against {rates}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["tune"]:
        for species, names in RULES.items():
            for name in names:
                tune(species, name)
    else:
        main()
