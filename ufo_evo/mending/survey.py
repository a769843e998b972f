"""Fly a whole fleet of one brain, as the exam does, and note how it fails."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ufo_evo.jobs import ShouldStop
from ufo_evo.mending.clips import Clip, FailureDetector, SnapshotBuffer
from ufo_evo.network import Genome
from ufo_evo.scenario import Scenario
from ufo_evo.world.faults import Failure
from ufo_evo.world.pilots import Pilot

MOST_FINDINGS = 4


@dataclass
class SurveyFlight:
    world: Scenario
    """As the flight left it."""
    failures: Counter[Failure] = field(default_factory=Counter)
    clips: list[Clip] = field(default_factory=list)


class Plan(NamedTuple):
    start: Scenario
    genome: Genome
    ticks: int
    clips: int = 0
    """How many to bring back, at most."""


def survey(plan: Plan, should_stop: ShouldStop) -> SurveyFlight:
    world = plan.start.twin()
    Pilot(world, plan.genome)
    flight, detector, buffer = SurveyFlight(world), FailureDetector(world), SnapshotBuffer(world)
    # Where lives end one by one, a flight is flown to its end.
    ticks = world.settings.generation_ticks if world.replacement.ends_one_by_one else plan.ticks
    flown = tries = 0
    while flown < ticks and not should_stop():
        if tries < plan.clips:
            buffer.take_snapshot()
        for done in detector.fly(min(buffer.interval, ticks - flown)):
            flown += done
            for slot, failure in detector.new_failures():
                flight.failures[failure] += 1
                if tries < plan.clips * (1 + flown / ticks) / 2:  # half are kept for later in the flight
                    tries += 1
                    close_ups = (clip.close_up() for clip in buffer.clips(slot, failure.what))
                    flight.clips += islice((one for one in close_ups if one.repeats()), 1)
            if world.replacement.ends_one_by_one and not world.has_living:
                return flight
    return flight


def findings(failures: Counter[Failure], noun: str) -> list[str]:
    """Returns sentences on how the brain fails, the commonest failure first."""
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
