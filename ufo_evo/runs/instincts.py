"""Changes to one instinct in all of a run's brains: it is forgotten, taken from another brain, or locked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm, random_genome
from ufo_evo.evolution.pool import mean_of
from ufo_evo.network import Genome
from ufo_evo.settings import FORGET, TAKE, Change
from ufo_evo.sim.fleet import Fleet


def change_instincts(ga: GeneticAlgorithm, fleet: Fleet, change: Change, new_kinds: list[str]) -> list[str]:
    """Applies `change`, and gives each brain a random instinct for each of the `new_kinds` of thing.

    An instinct that was never used has not stayed varied, since it was passed on with the useful ones.
    Returns the instincts that are now random.
    """
    if not ga.topology.instincts:
        return []
    name, *weights = str(change.value).split() or [""]
    if change.key == TAKE:
        genes = np.array(weights, np.float32)
        _give(ga, fleet, name, lambda: genes)
        ga.locked |= {name: genes} if name in ga.locked else {}
    kinds = [name] if change.key == FORGET else [] if ga.settings.frozen else new_kinds
    renewed = [kind for kind in kinds if kind not in ga.locked]
    for kind in renewed:
        _give(ga, fleet, kind, lambda: random_genome(ga.topology.one_network, ga.settings, ga.rng))
    return renewed


def apply_locks(ga: GeneticAlgorithm, fleet: Fleet) -> None:
    """Locks and unlocks as the settings say. To lock an instinct, every brain gets the pool's version."""
    for name in ga.topology.instincts:
        if not getattr(ga.settings, f"lock_{name}"):
            ga.locked.pop(name, None)
        elif name not in ga.locked:
            genes = ga.locked[name] = _usual_genes(ga, fleet, ga.topology.genes_of(name))
            _give(ga, fleet, name, genes.copy)


def _usual_genes(ga: GeneticAlgorithm, fleet: Fleet, part: slice) -> Genome:
    """The pool's mean. With hidden neurons, which unrelated brains use differently, it is the pool's best."""
    members = ga.pool.members
    if not members or (fleet.genes[part] == fleet.genes[part, :1]).all():
        return fleet.genes[part, 0].copy()
    return (members[0] if ga.settings.hidden else mean_of(members)).genome[part].copy()


def _give(ga: GeneticAlgorithm, fleet: Fleet, name: str, make_genes: Callable[[], Genome]) -> None:
    part = ga.topology.genes_of(name)
    fleet.genes[part] = np.transpose([make_genes() for _ in range(len(fleet))])
    members = [replace(member, genome=member.genome.copy()) for member in ga.pool.members]
    for member in members:  # These are copies, since others may hold the old ones, such as a planned test.
        member.genome[part] = make_genes()
    ga.pool.update(ga.pool.by_serial, members)
