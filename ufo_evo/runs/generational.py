"""Generational replacement: the whole fleet flies together, and is then replaced at once."""

from collections.abc import Callable

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.runs.base import State
from ufo_evo.runs.champions import ChampionTracker, fittest
from ufo_evo.runs.flights import Flights, UnevenFlights
from ufo_evo.runs.replacement import Replacement
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import Doubles


class Generational(Replacement):
    def __init__(self, world: Scenario, ga: GeneticAlgorithm, champions: ChampionTracker) -> None:
        super().__init__(world, ga, champions)
        self.flights = UnevenFlights(world) if world.ends_one_by_one else Flights(world)

    def replace(self, dead: list[int], now: int, finish_generation: Callable[[], bool]) -> None:
        self.flights.close(self.totals())
        # Lives that have barely begun show nothing, so the last generation's parents breed again.
        is_ranked = not self.ga.pool.members or not self.flights.has_barely_begun
        if is_ranked:
            self._record_winner()
        if not self.world.settings.frozen:
            self._breed(is_ranked)
            finish_generation()
        self.world.restart()
        self.world.brains_changed()

    def _record_winner(self) -> None:
        """Updates the best. If it flew too, the winner replaces it with any score: the task may be new."""
        champions = self.champions
        winner = champions.leader(self.flights.flown_out().fleet)
        flew_too = not self.world.settings.frozen and champions.seat_of(champions.best) is not None
        if flew_too or fittest(winner, champions.best) is winner:
            champions.best = winner

    def _breed(self, is_ranked: bool) -> None:
        """The fittest stays as it is, and every other seat gets a child of this generation."""
        fleet, pool, champions = self.world.fleet, self.ga.pool, self.champions
        # Only a whole flight can cost the champion its seat.
        champion = champions.seat_of(champions.best) if self.flights.is_cut_short and pool.members else None
        if is_ranked:
            pool.clear()
            for seat in range(len(fleet)):
                if pool.admits(fitness := champions.fitness(fleet, seat)):
                    pool.add(fleet.individual(seat, fitness))
        leader = champions.leading_seats(fleet, 1)[0] if is_ranked else champions.seat_of(pool.members[0])
        elite = [seat for seat in (champion, leader) if seat is not None][: max(len(fleet) - 1, 1)]
        for seat in range(len(fleet)):
            if seat not in elite:
                fleet.seat(seat, self.ga.breed())

    def abandon_lives(self) -> None:
        self.flights.close(self.totals())
        super().abandon_lives()

    def fittest_life(self) -> Individual | None:
        """Returns the best life, but never from the pool, which may hold lives that were cut short."""
        if self.world.settings.frozen:
            return self.champions.best
        return fittest(self.champions.best, self.champions.leader(self.world.fleet, self.flights.full))

    def record_best(self) -> None:
        self.champions.offer(self.champions.leader(self.flights.flown_out().fleet))

    def recent(self) -> Doubles:
        return self.flights.recent()

    def recent_span(self, now: int) -> str:
        return self.flights.recent_span()

    def state(self) -> State:
        return self.flights.state()

    def restore(self, state: State) -> None:
        self.flights.restore(state)
