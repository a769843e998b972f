"""Watching births: how the followed UFO was made, one step after another."""

import numpy as np

from ufo_evo.evolution.births import Births
from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.fleet import MUTATED, SERIAL

STEPS = ("Mating pool", "Selection", "Crossover", "Mutation", "The child")
LARGEST_FLEET = 10_000  # each birth holds on to the pool of its time
SPARE = 200  # births that may pile up, beyond two for each UFO, before those of the dead are dropped


class BirthInspector:
    def __init__(self, run: LiveRun) -> None:
        self.run = run
        self.births = Births(run.ga)
        if run.settings.population <= LARGEST_FLEET:
            run.ga.on_parents = self.births.note
        self.is_open = False
        self.chose_the_child = False
        """True if nobody was followed when it opened. Closing it then stops following."""
        self.step = len(STEPS)
        """How many of STEPS are shown while the run is paused."""
        self.awaited: int | None = None
        """The run pauses at the first child with a higher serial number than this."""
        self.awaits_mutant = False

    def newest_child(self) -> int:
        """Returns the seat of the UFO that was born last."""
        return int(self.run.fleet.pedigree[SERIAL].argmax())

    def awaited_child(self) -> int | None:
        if self.awaited is None:
            return None
        serials, are_mutants = self.run.fleet.pedigree[[SERIAL, MUTATED]]
        seats = np.flatnonzero((serials > self.awaited) & (are_mutants >= self.awaits_mutant))
        return int(seats[0]) if len(seats) else None

    def forget_the_dead(self) -> None:
        if len(self.births) > 2 * len(self.run.fleet) + SPARE:
            self.births.keep_only(set(self.run.fleet.pedigree[SERIAL].tolist()))
