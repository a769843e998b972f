"""Continuous replacement in a world that keeps changing, such as one in which an enemy evolves too.

One life is mostly luck, and a record from when the enemy was stupid would never be beaten. So members of the
pool fly again, a brain is judged on all of its lives, and old lives count for less and less.
"""

import numpy as np

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State, mean_of
from ufo_evo.replacement.base import Ranking
from ufo_evo.replacement.continuous import Continuous
from ufo_evo.sim.fleet import SERIAL
from ufo_evo.world.base import World

HALF_LIFE, FORGET_EVERY = 60, 5  # seconds
FLY_AGAIN = 0.25  # the share of births that are a member of the pool
EVERYONE = 0  # no brain has this serial number


class ContinuousReevaluated(Continuous):
    def __init__(self, world: World, ga: GeneticAlgorithm, ranking: Ranking) -> None:
        super().__init__(world, ga, ranking)
        self._interval = world.settings.ticks(FORGET_EVERY)
        self._records: dict[int, tuple[float, float]] = {}
        """Summed rewards and lives, by serial number."""

    def _offer_to_pool(self, slot: int) -> None:
        fleet, pool = self.world.fleet, self.ga.pool
        serial, reward = fleet.pedigree.item(SERIAL, slot), self.ranking.fitness(fleet, slot)
        for key in (serial, EVERYONE):
            rewards, lives = self._records.get(key, (0, 0))
            self._records[key] = rewards + reward, lives + 1
        pool.remove(serial)
        if pool.admits(fitness := self._fitness(serial)):
            pool.add(fleet.individual(slot, fitness))

    def _fitness(self, serial: int) -> float:
        """The mean reward of its lives and of one imaginary poor life, so that one lucky life cannot lead."""
        (rewards, lives), (all_rewards, all_lives) = self._records[serial], self._records[EVERYONE]
        return (rewards + min(all_rewards / all_lives, 0)) / (lives + 1)

    def _returning_parent(self) -> Individual | None:
        ga = self.ga
        if ga.select and len(ga.pool.members) > 1 and ga.rng.random() < FLY_AGAIN:
            return ga.pool.members[ga.select(ga.pool.fitness, ga.rng)[0]]
        return None

    def _rank_the_living(self, now: int) -> None:
        """A life is judged only when it is over."""

    def limit(self, now: int, ticks: int) -> int:
        return min(super().limit(now, ticks), self._interval - now % self._interval)

    def advanced(self, now: int) -> None:
        super().advanced(now)
        if now % self._interval == 0 and not self.world.settings.frozen:
            self._forget(kept=0.5 ** (FORGET_EVERY / HALF_LIFE))

    def forget_records(self) -> None:
        """A trace of each record stays, which keeps the pool in order until its members have flown again."""
        self.ranking.forget_best()
        self._forget(kept=1e-6)

    def _forget(self, kept: float) -> None:
        pool = self.ga.pool
        known = {EVERYONE, *(one.serial for one in pool.members), *self.world.fleet.pedigree[SERIAL].tolist()}
        self._records = {key: (r * kept, n * kept) for key, (r, n) in self._records.items() if key in known}
        members = [Individual.of(one.genome, one.pedigree, self._fitness(one.serial)) for one in pool.members]
        pool.update(known, members)

    def pool_champion(self) -> Individual:
        """Returns the pool's mean brain, in which its members' luck cancels out.

        Unrelated brains use hidden neurons differently, so if there are any it returns the pool's best.
        """
        members = self.ga.pool.members
        return members[0] if self.world.settings.hidden else mean_of(members)

    def fittest_life(self) -> Individual | None:
        return self.ga.pool.members[0] if self.ga.pool.members else self.ranking.best

    def state(self) -> State:
        return super().state() | {"records": np.array([(key, *sums) for key, sums in self._records.items()])}

    def restore(self, state: State) -> None:
        super().restore(state)
        self._records = {int(key): (rewards, lives) for key, rewards, lives in state["records"].tolist()}
