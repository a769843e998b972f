"""The end of a flight in a generational scenario, where the whole fleet is replaced at once."""

from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.runs.champions import ChampionTracker
from ufo_evo.runs.flights import Flights


def replace_generation(flights: Flights, champions: ChampionTracker, ga: GeneticAlgorithm) -> None:
    """The fittest stays as it is, and every other seat gets a child of this generation."""
    fleet, pool = flights.world.fleet, ga.pool
    is_first = not pool.members
    # Lives that have barely begun show nothing, so the last generation's parents breed again.
    is_ranked = is_first or not flights.has_barely_begun
    if is_ranked:
        champions.record_winner()
    if ga.settings.frozen:
        return
    if is_ranked:
        pool.clear()
        for seat in range(len(fleet)):
            if pool.admits(fitness := champions.fitness(fleet, seat)):
                pool.add(fleet.individual(seat, fitness))
    leader = champions.leading_seats(fleet, 1)[0] if is_ranked else champions.seat_of(pool.members[0])
    # Only a whole flight can cost the champion its seat.
    champion = champions.seat_of(champions.best) if flights.is_cut_short and not is_first else None
    elite = [seat for seat in (champion, leader) if seat is not None][: max(len(fleet) - 1, 1)]
    for seat in range(len(fleet)):
        if seat not in elite:
            fleet.seat(seat, ga.breed())
