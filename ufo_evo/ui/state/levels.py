"""The levels of Play: a run's own past, from generation 1 up to now, and then the shipped champion."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from ufo_evo.network import Genome
from ufo_evo.registry import SCENARIOS
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.brain import Brain, find_brains

PAST_LEVELS = 4
CHAMPION = "Shipped champion"


class Level(NamedTuple):
    name: str
    brains: dict[str, Brain]
    """By species."""

    @property
    def digest(self) -> str:
        """Tells its brains from any others, which may have the same name."""
        return sha256(b"".join(brain.weights.tobytes() for brain in self.brains.values())).hexdigest()[:8]


def levels_of(run: LiveRun, species: Sequence[str]) -> list[Level]:
    """The levels against `species`. Generations are counted by the first of them."""
    runs = [one for one in run.species if one.settings.species in species]
    levels = _own_levels(runs) if runs and len(runs) == len(species) else []
    if (scenario := run.settings.scenario) in SCENARIOS:
        shipped = find_brains("champion", scenario, "", "Play")
        levels.append(Level(CHAMPION, {one.species: one for one in shipped if one.species in species}))
    return levels


def _own_levels(runs: Sequence[LiveRun]) -> list[Level]:
    def level(generation: int, genomes: Sequence[Genome]) -> Level:
        brains = (Brain._of(run.settings, genome) for run, genome in zip(runs, genomes, strict=True))
        return Level(f"Generation {generation:,}", {brain.species: brain for brain in brains})

    now = runs[0].generation
    past = [era for era in runs[0].eras if era.generation < now]
    picks = np.linspace(0, len(past), PAST_LEVELS, endpoint=False, dtype=int).tolist() if past else []
    eras = [past[pick] for pick in sorted(set(picks))]
    levels = [level(era.generation, [_best_at(run, era.ticks) for run in runs]) for era in eras]
    return [*levels, level(max(now, 1), [_best_now(run) for run in runs])]


def _best_at(run: LiveRun, ticks: int) -> Genome:
    if not run.eras:
        return _best_now(run)
    return min(run.eras, key=lambda era: abs(era.ticks - ticks)).genome


def _best_now(run: LiveRun) -> Genome:
    if run.ga.pool.members:
        return run.replacement.pool_champion().genome
    return run.fittest_life().genome if run.ga.founder is None else run.ga.founder
