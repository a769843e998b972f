"""The family tree of a run. It follows mothers, as families do, and never changes a history.

Only a member of the pool can become a parent, so only those are recorded. The rest of the living are read
from the fleet when they are asked for.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ufo_evo.evolution.pool import Individual, Pool, State, pack, unpack
from ufo_evo.network import Genome
from ufo_evo.sim.fleet import MOTHER, SERIAL, TICKS
from ufo_evo.world.base import World

SPARE = 300  # records that may pile up before the tree is thinned
DENSITY = 8  # A line keeps this many ancestors for each doubling of the distance from its nearer end.


@dataclass(slots=True)
class Life:
    """An individual's place in the tree. Times are in ticks."""

    individual: Individual
    born: int
    depth: int
    """How many births lie between its founder and it."""
    ancestor: int
    """The serial number of its nearest ancestor that is kept, or 0 if the tree begins with it."""
    died: int = 0
    ticks: int = 0
    """How long its latest flight lasted."""
    ending: str = ""
    """How it died. This is empty while it lives."""
    differences: str = ""
    """How it differs from its mother. This is filled in when her record is dropped."""


def differences(world: World, child: Genome, mother: Genome) -> str:
    """How `child` differs from its mother, as a sentence."""
    topology, steps = world.topology, abs(child - mother)
    if not steps.any():
        return "It is a copy of its mother."
    words = f"Of its {len(steps):,} genes, {np.count_nonzero(steps):,} differ from its mother's."
    if topology.instincts:
        most = max(world.present_kinds, key=lambda kind: steps[topology.genes_of(kind)].sum())
        words = f"Of its mother's instincts, the {most.replace('ufo', 'UFO')} one changed most."
    hers = world.traits_of(mother)
    body = [f"{name} {factor / hers[name] - 1:+z.0%}" for name, factor in world.traits_of(child).items()]
    return (f"{words} Its body changed too: {', '.join(body)}." if body else words).replace("_", " ")


class Lineage:
    def __init__(self, world: World, pool: Pool) -> None:
        self.world, self.pool = world, pool
        self.records: dict[int, Life] = {}
        self.born = np.zeros(len(world.fleet), np.int64)
        """The tick at which each slot's brain was born."""
        self.began = 0
        """The tick at which the tree begins. It is 0, unless an earlier release began the run."""
        self._limit = SPARE

    def note_death(self, slot: int, now: int) -> None:
        """Call it once the life in `slot` has been offered to the pool."""
        serial = self.world.fleet.pedigree.item(SERIAL, slot)
        if serial in self.pool.by_serial or serial in self.records:
            individual = self.pool.by_serial.get(serial) or self.records[serial].individual
            life = self.records[serial] = self._life_in(slot, individual)
            life.died, life.ending = now, self.world.ending(slot) or "was retired"

    def note_birth(self, slot: int, child: Individual, now: int) -> None:
        """Call it once `child` is in `slot`."""
        self.born[slot] = now
        if (mother := child.parents[0]) and mother not in self.records:  # Then she is still alive.
            for her_slot in self._slots_of(mother) if mother in self.pool.by_serial else ():
                self.records[mother] = self._life_in(her_slot, self.pool.by_serial[mother])

    def _slots_of(self, serial: int) -> list[int]:
        """The first slot that has this brain, if any."""
        return (self.world.fleet.pedigree[SERIAL] == serial).nonzero()[0][:1].tolist()

    def _life_in(self, slot: int, individual: Individual) -> Life:
        """A new record of the life in `slot`, as it is so far."""
        ticks = int(self.world.fleet.counters.item(TICKS, slot))
        if known := self.records.get(individual.serial):
            return Life(individual, known.born, known.depth, known.ancestor, 0, ticks, "", known.differences)
        mother = self.records.get(individual.parents[0])
        depth, ancestor = (mother.depth + 1, individual.parents[0]) if mother else (0, 0)
        return Life(individual, self.born.item(slot), depth, ancestor, ticks=ticks)

    def _living(self, slots: list[int]) -> dict[int, Life]:
        fleet = self.world.fleet
        columns = fleet.genes.T[slots], fleet.pedigree.T[slots].tolist(), fleet.fitness[slots].tolist()
        return {
            life.individual.serial: life for life in map(self._life_in, slots, map(Individual.of, *columns))
        }

    def line_of(self, serial: int) -> list[Life]:
        """That individual and its ancestors, back to the founder. It is empty if the tree has lost it."""
        line, living = list[Life](), set(self.world.fleet.pedigree[SERIAL].tolist())
        while serial in living or serial in self.records:
            line.append(
                self._living(self._slots_of(serial))[serial] if serial in living else self.records[serial]
            )
            serial = line[-1].ancestor
        return line

    def tree(self) -> list[Life]:
        """The living, the pool and their ancestors, in the order of their births."""
        lives = self._ancestry() | self._living([*range(len(self.world.fleet))])
        return [lives[serial] for serial in sorted(lives)]

    def differences_of(self, life: Life) -> str:
        if not (mother := self.records.get(life.individual.parents[0])):
            return life.differences
        return differences(self.world, life.individual.genome, mother.individual.genome)

    def _tips(self) -> set[int]:
        return {*self.pool.by_serial, *self.world.fleet.pedigree[[SERIAL, MOTHER]].ravel().tolist()}

    def _ancestry(self) -> dict[int, Life]:
        """The records that lead to the living or to the pool, in the order of their births."""
        kept: set[int] = set()
        for serial in self._tips():
            while serial in self.records and serial not in kept:
                kept.add(serial)
                serial = self.records[serial].ancestor
        return {serial: self.records[serial] for serial in sorted(kept)}

    def thin_if_due(self) -> None:
        """Drops the lines that have died out, and most ancestors in the middle of a long, unbranched line."""
        if len(self.records) <= self._limit:
            return
        lives, tips = self._ancestry(), self._tips()
        children = Counter(life.ancestor for life in lives.values())
        deepest, dropped = max((life.depth for life in lives.values()), default=0), set()
        for serial, life in lives.items():
            stride = 2 ** (min(life.depth, deepest - life.depth) // (2 * DENSITY)).bit_length()
            if life.depth % stride and children[serial] == 1 and serial not in tips:
                dropped.add(serial)
            if life.ancestor in dropped:
                life.differences = "" if serial in dropped else self.differences_of(life)
                life.ancestor = lives[life.ancestor].ancestor
        self.records = {serial: life for serial, life in lives.items() if serial not in dropped}
        self._limit = 2 * len(self.records) + max(SPARE, len(self.world.fleet) // 4)

    def state(self) -> State:
        lives = self.records.values()
        numbers = [(life.born, life.depth, life.ancestor, life.died, life.ticks) for life in lives]
        return pack("lineage", *(life.individual for life in lives)) | {
            "lineage.numbers": np.array(numbers, np.int64),
            "lineage.words": [[life.ending, life.differences] for life in lives],
            "lineage.born": self.born,
            "lineage.began": self.began,
            "lineage.limit": self._limit,
        }

    def restore(self, state: State) -> None:
        rows = zip(
            unpack("lineage", state), state["lineage.numbers"].tolist(), state["lineage.words"], strict=True
        )
        self.records = {one.serial: Life(one, *numbers, *words) for one, numbers, words in rows}
        self.born[:] = state["lineage.born"]
        self.began, self._limit = state["lineage.began"], state["lineage.limit"]
