"""Test flights that pick the top performer. One long life is mostly luck; a fleet of clones is not.

The flights have worlds and random streams of their own, so they never change a run's history.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Stopped
from ufo_evo.runs.trials import ShouldStop, smaller_fleet
from ufo_evo.scenarios import scenario_of
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings


class Round(NamedTuple):
    brains: int
    starts: int
    seconds: float


# The best of each round go on to the next. A slow drift into a wall shows only in a long flight.
ROUNDS = (Round(50, 1, 10), Round(10, 3, 15), Round(3, 2, 90))
BESIDE_STILL = Round(1, 3, 60)


def pick_champion(
    settings: Settings, candidates: Sequence[Individual], should_stop: ShouldStop
) -> Individual:
    """The candidate whose clones fly best, all from the same starts. A tie favours the earlier."""
    distinct: dict[bytes, Individual] = {}
    for candidate in candidates:
        distinct.setdefault(candidate.genome.tobytes(), candidate)
    ranked = [(0.0, candidate) for candidate in distinct.values()]
    for number, round_ in enumerate(ROUNDS if len(ranked) > 1 else ()):
        flights = TestFlights(settings, round_, number, should_stop)
        ranked = [(score + flights.score(one.genome), one) for score, one in ranked[: round_.brains]]
        ranked.sort(key=lambda entry: -entry[0])
    return ranked[0][1]


def beside_still(settings: Settings, genome: Genome, should_stop: ShouldStop) -> dict[str, int]:
    """The deaths of `genome`'s clones and of a fleet that stands still, from starts that picked no brain."""
    flights = TestFlights(settings, BESIDE_STILL, len(ROUNDS), should_stop)
    return {"test_deaths": flights.deaths(genome), "still_deaths": flights.deaths(np.zeros_like(genome))}


class TestFlights:
    """The starting worlds of one round, in which each candidate flies."""

    def __init__(self, settings: Settings, round_: Round, number: int, should_stop: ShouldStop) -> None:
        s, self.should_stop = smaller_fleet(settings).replace(frozen=True), should_stop
        streams = (stream(s.seed, Purpose.VALIDATION, number, start) for start in range(round_.starts))
        self.starts = [scenario_of(s)(s, rng) for rng in streams]
        # A huge network gets shorter flights, or saving would take minutes.
        self.ticks = max(round(round_.seconds * min(s.tick_rate, self.starts[0].slice_ticks / 10)), 1)

    def score(self, genome: Genome) -> float:
        return sum(world.lesson_score() for world in self._fly(genome))

    def deaths(self, genome: Genome) -> int:
        worlds = self._fly(genome)
        counts = worlds[0].counts(np.sum([world.fleet.totals() for world in worlds], axis=0))
        return int(sum(counts[failure] for failure in worlds[0].failures))

    def _fly(self, genome: Genome) -> list[Scenario]:
        worlds = [start.twin() for start in self.starts]
        for world in worlds:
            Pilot(world, genome).fly(self.ticks, self.should_stop)
        if self.should_stop():
            raise Stopped
        return worlds
