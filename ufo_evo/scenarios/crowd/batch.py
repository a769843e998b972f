"""Runs the network for the simulation, on many pairs of an agent and a thing at once.

An export has its own `add_push`, with the network written out.
"""

from typing import NamedTuple

from ufo_evo.network import Floats
from ufo_evo.scenarios.crowd.mind import Mind
from ufo_evo.sim.forward import BATCH, TOWARDS, Brains, Pairs, add_pushes
from ufo_evo.sim.kernel import step

FILLED, FACT_ROWS = 2, 3  # the row of `Pairs.facts` whose first number counts the waiting pairs


class Batch(NamedTuple):
    pairs: Pairs
    brains: Brains
    total: Floats  # (2, slot): the sums of the pushes


@step
def add_push(batch: Batch, me: Mind, towards: complex, *inputs: float) -> None:
    """Queues one run of the network. Its answer is a push along and across `towards`, and scaled by it."""
    facts, signals = batch.pairs.facts, batch.brains.signals
    if facts[FILLED, 0] == BATCH:
        flush(batch)
    pair = int(facts[FILLED, 0])
    facts[FILLED, 0] += 1
    facts[TOWARDS, pair], facts[TOWARDS + 1, pair] = towards.real, towards.imag
    batch.pairs.weight[pair], batch.pairs.owner[pair] = 1, me.slot
    for row in range(len(inputs)):
        signals[0, row, pair] = inputs[row]


@step
def flush(batch: Batch) -> int:
    """Adds the pushes of the waiting pairs to `total`, and returns how many there were."""
    count = int(batch.pairs.facts[FILLED, 0])
    batch.pairs.facts[FILLED, 0] = 0
    add_pushes(batch.pairs, count, batch.brains, batch.total)
    return count
