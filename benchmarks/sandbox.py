"""What the sandbox learns, beside its controls: python benchmarks/sandbox.py [tune | speed]

`tune` searches for the numbers of the written rules instead, on other seeds than the table's. `speed` times
`train`, and a world with ten times the UFOs and the things.
"""

import sys
from functools import partial
from inspect import signature
from multiprocessing import Pool
from statistics import median
from typing import Any

import numpy as np
from common import live_run, train

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.network import Genome, trait_from
from ufo_evo.registry import make_settings, scenario_named
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.own.rules import Baseline
from ufo_evo.store.config import read_config

SEEDS = range(3001, 3011)
SCORE, TRAITS = "seconds_per_death", ("top_speed", "size")
REWARDS = {"company": "company_percent", "beacon": "near_beacon_percent", "moving": "mean_speed"}
RULES, TUNING_SECONDS = ("repel", "lookahead"), 120
RATIOS = [
    ("fleet at 10 s", "still"),
    ("fleet at 2 min", "still"),
    ("fleet at 2 min", "control at 2 min"),
    ("fleet at 15 min", "fleet at 2 min"),
    ("champion", "repel"),
    ("champion", "lookahead"),
    ("champion", "control's champion"),
    ("champion", "best of the control's whole pool"),
    ("2 min after the first meteors", "still"),
    *((f"storm {trait}", f"famine {trait}") for trait in TRAITS),
    *((f"{key} at {sign}", f"{key} at 0") for key in REWARDS.values() for sign in ("1", "-1")),
]


def score(pilot: str | Genome, seed: int, seconds: float = 300, trials: int = 2) -> float:
    """UFO-seconds per death of a written rule, or of a brain's clones, with evolution off."""
    settings = make_settings(
        ("the benchmark", {"scenario": "sandbox", "seed": seed, "seconds": float(seconds)})
    )
    exam = Exam.of(settings, trials)
    return (exam.run(pilot) if isinstance(pilot, str) else exam.run("brain", pilot)).score


def recent_at(run: LiveRun, seconds: float) -> dict[str, float]:
    run.advance(run.settings.ticks(seconds) - run.ticks)
    return run.recent()


def sandbox(seed: int, config: str = "", **values: Any) -> LiveRun:
    given = {"scenario": "sandbox"} | dict(read_config(config)[1] if config else {})
    return live_run(**given, seed=seed, **values)


def best_of(genomes: list[Genome], seed: int) -> Genome:
    """A longer test than a run's own, of every brain given: the better half flies on, for twice as long."""
    seconds = 20
    while len(genomes) > 1:
        genomes = sorted(genomes, key=lambda one: -score(one, seed + 1000 * seconds, seconds, 1))
        genomes, seconds = genomes[: max(len(genomes) // 3, 1)], 2 * seconds
    return genomes[0]


def figures_of(seed: int) -> dict[str, float]:
    figures = {
        "still": score("still", seed, 60),
        **{rule: score(rule, seed) for rule in RULES},
    }
    run, control = sandbox(seed), sandbox(seed, selection="none")
    for when, seconds in {"10 s": 10, "2 min": 120, "5 min": 300, "15 min": 900}.items():
        figures[f"fleet at {when}"] = recent_at(run, seconds)[SCORE]
        figures[f"control at {when}"] = recent_at(control, seconds)[SCORE]
    figures["champion"] = score(run.champion().genome, seed)
    figures["control's champion"] = score(control.champion().genome, seed)
    luckiest = best_of([member.genome for member in control.ga.pool.members], seed)
    figures["best of the control's whole pool"] = score(luckiest, seed)
    figures["2 min after the first meteors"] = recent_at(sandbox(seed, "surprise"), 300)[SCORE]
    for config in ("storm", "famine"):
        recent = recent_at(sandbox(seed, config), 900)
        figures |= {f"{config} {trait}": recent[trait] for trait in TRAITS}
    plain = recent_at(sandbox(seed, things="beacon 50 50"), 300)
    for reward, key in REWARDS.items():
        figures[f"{key} at 0"] = plain[key]
        for sign in (1, -1):
            run = sandbox(seed, things="beacon 50 50", **{f"{reward}_reward": float(sign)})
            figures[f"{key} at {sign}"] = recent_at(run, 300)[key]
    return figures


def table() -> None:
    with Pool() as pool:
        seeds = pool.map(figures_of, SEEDS, chunksize=1)
    print(f"Medians of seeds {SEEDS[0]} to {SEEDS[-1]}, with the lowest and the highest")
    rows = {key: [one[key] for one in seeds] for key in seeds[0]}
    rows |= {f"{top} / {bottom}": np.divide(rows[top], rows[bottom]).tolist() for top, bottom in RATIOS}
    for key, values in rows.items():
        print(f"{key:<58}{median(values):10,.2f}  ({min(values):,.2f} to {max(values):,.2f})")


def rule_with(name: str, genes: Genome) -> Baseline:
    """Each gene but the last two scales one of the rule's numbers. Those two move its body."""
    rule, traits = SHIPPED[name]
    usual = {key: one.default for key, one in [*signature(rule).parameters.items()][1:]}
    numbers = {
        key: float(value * np.exp(gene)) for (key, value), gene in zip(usual.items(), genes, strict=False)
    }
    body = np.arctanh(np.log2([traits[trait] for trait in TRAITS])) / 0.4 + 2 * genes[-2:]
    return Baseline(partial(rule, **numbers), dict(zip(TRAITS, trait_from(body).tolist(), strict=True)))


def try_rule(name: str, seed: int, seconds: float, genes: Genome) -> float:
    BASELINES[name] = rule_with(name, genes)
    return float(np.log(score(name, seed, seconds, 1)))


def tune(generations: int = 20, candidates: int = 16) -> None:
    """Each search begins at the rule's present numbers."""
    for name in RULES:
        size = len(signature(SHIPPED[name].rule).parameters) + 1
        search = CmaOptimiser(np.zeros(size), 0.3, candidates)
        with Pool() as pool:
            for generation in range(generations):
                search.seed(generation)
                asked = search.ask()
                scores = pool.map(partial(try_rule, name, generation, TUNING_SECONDS), asked)
                search.tell(asked, np.array(scores))
            before, after = np.exp(
                pool.map(partial(try_rule, name, 999, 1200), [np.zeros(size), search.mean])
            )
        rule, traits = rule_with(name, search.mean)
        numbers = {key: round(value, 2) for key, value in (rule.keywords | traits).items()}
        print(f"{name}: from {before:,.0f} to {after:,.0f}, with {numbers}", flush=True)


def speed() -> None:
    one, ten = (train(scenario="sandbox", seed=1, seconds=900, population=size) for size in (80, 800))
    hour = train(scenario="sandbox", seed=1)
    for title, summary in {"15 minutes": one, "an hour": hour}.items():
        print(f"train, {title}: {summary['simulated_seconds'] / summary['wall_seconds']:.0f} times real time")
    time, memory = (ten[key] / one[key] for key in ("wall_seconds", "megabytes"))
    print(f"Ten times the UFOs and the things: {time:.1f} times the time, and {memory:.2f} times the memory")


BASELINES = scenario_named("sandbox").rules.species[""].baselines
SHIPPED = dict(BASELINES)

if __name__ == "__main__":
    {"tune": tune, "speed": speed}.get("".join(sys.argv[1:]), table)()
