"""Fly a whole fleet of one brain, as the exam does, and note how it fails."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ufo_evo.mending.faults import Failure
from ufo_evo.mending.moments import Album, Moment, Watch
from ufo_evo.network import Genome
from ufo_evo.runs.trials import ShouldStop
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.pilots import Pilot

MOST_FINDINGS = 4


@dataclass
class Flight:
    world: Scenario
    """As the flight left it."""
    failures: Counter[Failure] = field(default_factory=Counter)
    moments: list[Moment] = field(default_factory=list)


class Plan(NamedTuple):
    start: Scenario
    genome: Genome
    ticks: int
    moments: int = 0
    """How many to bring back, at most. They are spread over the flight."""


def survey(plan: Plan, should_stop: ShouldStop) -> Flight:
    world = Pilot(plan.start.twin(), plan.genome).world
    assert isinstance(world, Scenario)
    flight, watch, album = Flight(world), Watch(world), Album(world)
    flown = due = 0
    while flown < plan.ticks and not should_stop():
        is_wanted = len(flight.moments) < plan.moments * (1 + flown / plan.ticks) / 2
        if flown >= due:
            due = flown + album.interval
            if plan.moments:
                album.snap()
        flown += world.advance(min(due - flown, plan.ticks - flown, world.slice_ticks))
        for seat, failure in watch.news():
            flight.failures[failure] += 1
            if is_wanted and len(flight.moments) < plan.moments:
                close_ups = (moment.close_up() for moment in album.moments(seat, failure.what))
                if moment := next((one for one in close_ups if one.fails(plan.genome)), None):
                    flight.moments.append(moment)
                    is_wanted = len(flight.moments) < plan.moments / 2
        watch.replace_the_dead()
    return flight


def findings(failures: Counter[Failure], noun: str) -> list[str]:
    """Sentences, the commonest failure first."""
    places: dict[str, Counter[str]] = {}
    for failure, count in failures.most_common():
        places.setdefault(failure.where, Counter())[failure.when] += count
    sentences = []
    for where, whens in sorted(places.items(), key=lambda place: -place[1].total())[:MOST_FINDINGS]:
        count, (when, most) = whens.total(), whens.most_common(1)[0]
        share = "" if count == 1 else "all " if most == count else "mostly "
        aside = f", {share}{when}" if when and 2 * most > count else ""
        verb = "was" if count == 1 else "were"
        sentences.append(f"{count:,} of {failures.total():,} {noun} {verb} {where}{aside}.")
    return sentences
