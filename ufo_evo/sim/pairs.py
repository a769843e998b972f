"""One small network that runs once for each neighbour, on a batch of pairs at a time.

The network sees a pair in a frame that points from its owner at the neighbour, so what it learns holds in
every direction. Its two outputs are a push in that frame, and an owner's pushes are added up.
"""

from typing import NamedTuple

import numpy as np

from ufo_evo.network import Floats
from ufo_evo.sim.forward import Brains, forward
from ufo_evo.sim.kernel import inline, step
from ufo_evo.sim.lanes import LANES, Lanes, aligned_zeros, load
from ufo_evo.sim.neighbours import Slots

BATCH = 15 * LANES  # few enough to stay in the processor's cache, and no power of two, whose rows would clash
TOWARDS = 0  # the first two rows of `Pairs.facts`


class Pairs(NamedTuple):
    """Scratch arrays for one batch."""

    facts: Floats
    """(row, pair). The offset to the neighbour, which sensing makes a unit vector; then the scenario's."""
    weight: Floats
    """What the push is scaled by. It grows with closeness, so that a neighbour fades in without a jolt."""
    owner: Slots
    genes: Floats
    """(gene, pair): each owner's genome. It has one column if the whole fleet is known to share one."""

    @property
    def clones(self) -> bool:
        return self.genes.shape[1] == 1

    @classmethod
    def room(cls, rows: int, genes: int, clones: bool) -> "Pairs":
        genomes = np.empty((genes, 1 if clones else BATCH), np.float32)
        return cls(aligned_zeros(rows, BATCH), aligned_zeros(BATCH), np.zeros(BATCH, np.uint32), genomes)


@inline
def write(facts: Floats, row: int, pair: np.uint32, x: float | np.float32, y: float | np.float32) -> None:
    facts[row, pair], facts[row + 1, pair] = x, y


@inline
def in_frame(facts: Floats, row: int, column: int) -> tuple[Lanes, Lanes]:
    """The vectors in `row` and the next, along and across the lines to the neighbours."""
    ux, uy = load(facts, TOWARDS, column), load(facts, TOWARDS + 1, column)
    x, y = load(facts, row, column), load(facts, row + 1, column)
    return x * ux + y * uy, y * ux - x * uy


@step
def add_pushes(pairs: Pairs, count: int, brains: Brains, total: Floats) -> None:
    """Run the network on `count` pairs whose inputs are filled in, and add each push to `total` (2, UFO)."""
    (facts, weight, owner, genes), signals, last = pairs, brains.signals, len(brains.plan)
    for gene in range(len(genes)):
        for p in range(min(count, genes.shape[1])):
            genes[gene, p] = brains.genes[gene, owner[p]]
    forward(genes, brains.plan, signals, count)
    for p in range(count):
        along, across = signals[last, 0, p] * weight[p], signals[last, 1, p] * weight[p]
        ux, uy = facts[TOWARDS, p], facts[TOWARDS + 1, p]
        total[0, owner[p]] += along * ux - across * uy
        total[1, owner[p]] += along * uy + across * ux
