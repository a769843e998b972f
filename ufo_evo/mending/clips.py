"""Finds the failures in a flight, and keeps the seconds before each as a clip that any brain can replay."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from ufo_evo.jobs import ShouldStop
from ufo_evo.network import Floats, Genome
from ufo_evo.scenario import Scenario
from ufo_evo.sim.fleet import TICKS
from ufo_evo.world.faults import Failure
from ufo_evo.world.pilots import Pilot

SNAPSHOTS = 4  # This many are taken during the lead: the time from a clip's start to its failure.
OVERRUN = 0.75  # A replay goes on past the failure for this share of the lead, to catch a delayed one.
LIVE_CLIP_SIZE = 100  # UFOs in a live fleet's clip: to fly more again would hold up a frame


class FailureDetector:
    """Reports each failure in a world once."""

    def __init__(self, world: Scenario) -> None:
        self.world, self.faults = world, world.faults(world)
        self.reported = self.faults.count()

    def new_failures(self) -> Iterator[tuple[int, Failure]]:
        """Yields the slot and the failure for each since the last call. Call it before any respawn."""
        before, self.reported = self.reported, self.faults.count()
        if (self.reported > before).any():
            rise = self.reported - before
            for slot in np.flatnonzero(rise.max(axis=0) > 0).tolist():
                failure = self.faults.describe(slot, int(rise[:, slot].argmax()))
                for _ in range(int(rise[:, slot].max())):
                    yield slot, failure

    def fly(self, ticks: int, successors: Floats | None = None) -> Iterator[int]:
        """As `World.fly`. A newborn keeps the brain, or takes its column of `successors` (gene, UFO)."""

        def before_birth(slot: int) -> None:
            self.reported[:, slot] = 0
            if successors is not None:
                self.world.fleet.genes[:, slot] = successors[:, slot]

        return self.world.fly(ticks, before_birth)


@dataclass(frozen=True, eq=False)
class Clip:
    """A world shortly before the UFO in `slot` fails. It can be pickled."""

    start: Scenario
    slot: int
    ticks: int
    """How long to replay it: to the failure and a little beyond."""
    what: str
    """Such as "hit the left wall"."""
    successors: Floats | None = None
    """The genomes (gene, UFO) of the UFOs that are born during the clip. None in a fleet of clones."""

    @property
    def genome(self) -> Genome:
        """The brain that failed."""
        return self.start.fleet.genes[:, self.slot].copy()

    def replay(self, genome: Genome) -> "Replay":
        return Replay(self, genome)

    def flown_by(self, genome: Genome) -> "Replay":
        replay = self.replay(genome)
        replay.advance(self.ticks)
        return replay

    def fails(self, genome: Genome) -> bool:
        return self.flown_by(genome).failure is not None

    def repeats(self) -> bool:
        """Whether the brain that failed fails again, and in the same way."""
        return self.flown_by(self.genome).failure == self.what

    def close_up(self, clip_size: int | None = None) -> "Clip":
        """Returns the clip with only the nearest UFOs, which is quicker to fly."""
        position, clip_size = self.start.fleet.position, clip_size or self.start.faults.clip_size
        distances = np.hypot(*(position - position[:, [self.slot]]))
        distances[self.slot] = -1
        slots = np.argsort(distances, kind="stable")[:clip_size].tolist()
        successors = None if self.successors is None else self.successors[:, slots]
        return replace(self, start=self.start.excerpt(slots), slot=0, successors=successors)


class Replay:
    """A clip flown again, with `genome` in its slot. It stops once that UFO fails or its life ends."""

    def __init__(self, clip: Clip, genome: Genome) -> None:
        self.clip, self.world = clip, clip.start.twin()
        self.failure: str | None = None
        """Such as "hit the left wall"."""
        self.cost = 0.0
        """The weight of that failure."""
        if clip.successors is None:
            self.world.fleet.genes[:] = genome[:, None]
            self.world.brains_changed()
        else:
            self.world.fleet.genes[:, clip.slot] = genome
        self._detector = FailureDetector(self.world)

    @property
    def is_over(self) -> bool:
        return self.failure is not None or bool(self.world.fleet.outcome[self.clip.slot])

    def advance(self, ticks: int) -> None:
        """A failure that does not end a life is noticed at the end of a slice of these ticks."""
        for _ in self._detector.fly(0 if self.is_over else ticks, self.clip.successors):
            for slot, failure in self._detector.new_failures():
                if slot == self.clip.slot:
                    self.failure, self.cost = failure.what, failure.weight
            if self.is_over:
                break


class SnapshotBuffer:
    """Snapshots of the last few seconds of a world."""

    def __init__(self, world: Scenario) -> None:
        self.world = world
        self.lead = max(world.settings.ticks(world.faults.lead_seconds), 1)
        self.interval = -(-self.lead // SNAPSHOTS)
        self.snapshots: deque[Scenario] = deque(maxlen=SNAPSHOTS + 1)

    def take_snapshot(self) -> None:
        self.snapshots.append(self.world.twin())

    def clips(self, slot: int, what: str, successors: Floats | None = None) -> Iterator[Clip]:
        """Yields a clip from each snapshot of the life that has just failed in `slot`, the oldest first."""
        now = self.world.fleet
        for snapshot in self.snapshots:
            then = snapshot.fleet
            if slot < len(then) and then.past_counters[TICKS, slot] == now.past_counters[TICKS, slot]:
                ticks = int(now.counters[TICKS, slot] - then.counters[TICKS, slot] + OVERRUN * self.lead)
                fits = successors is None or len(then) == len(now)
                yield Clip(snapshot, slot, ticks, what, successors if fits else then.genes)


@dataclass
class SurveyFlight:
    world: Scenario
    """As the flight left it."""
    failures: Counter[Failure] = field(default_factory=Counter)
    clips: list[Clip] = field(default_factory=list)


def survey(start: Scenario, genome: Genome, ticks: int, clips: int, should_stop: ShouldStop) -> SurveyFlight:
    """Flies a whole fleet of `genome`, as the exam does. It counts the failures, and keeps up to `clips`."""
    world = start.twin()
    Pilot(world, genome)
    flight, detector, buffer = SurveyFlight(world), FailureDetector(world), SnapshotBuffer(world)
    # Where lives end one by one, a flight is flown to its end.
    ticks = world.settings.generation_ticks if world.replacement.ends_one_by_one else ticks
    flown = tries = 0
    while flown < ticks and not should_stop():
        if tries < clips:
            buffer.take_snapshot()
        for done in detector.fly(min(buffer.interval, ticks - flown)):
            flown += done
            for slot, failure in detector.new_failures():
                flight.failures[failure] += 1
                if tries < clips * (1 + flown / ticks) / 2:  # half are kept for later in the flight
                    tries += 1
                    close_ups = (clip.close_up() for clip in buffer.clips(slot, failure.what))
                    flight.clips += islice((one for one in close_ups if one.repeats()), 1)
            if world.replacement.ends_one_by_one and not world.has_living:
                return flight
    return flight


class FailureRecorder:
    """Follows one slot of a live fleet, in which each UFO has its own brain. It never changes the world."""

    def __init__(self, world: Scenario, slot: int) -> None:
        self.world, self.slot = world, slot
        self._buffer, self._faults = SnapshotBuffer(world), world.faults(world)
        self._clip: Clip | None = None
        self._life, self._due, self._settings = -1.0, 0.0, world.settings
        self.note()

    @property
    def ticks_until_due(self) -> int:
        """How far the world may advance before the next `note`; at least 1."""
        return max(int(self._due - self.world.fleet.counters[TICKS, self.slot]), 1)

    def note(self) -> None:
        """Takes a snapshot if one is due. Call it between two advances, as often as you like."""
        fleet = self.world.fleet
        age, life = fleet.counters[TICKS, self.slot], fleet.past_counters[TICKS, self.slot]
        if life != self._life:
            self._life, self._due, self._reported = life, 0, self._faults.count()[:, self.slot]
        is_changed = self.world.settings is not self._settings  # perhaps by a new wall, which is the cause
        if (age >= self._due or is_changed) and not fleet.outcome.any():
            self._buffer.take_snapshot()
            self._settings = self.world.settings
            self._due = age + self._buffer.interval

    def clip(self) -> Clip | None:
        """Returns the slot's latest failure that a replay repeats, or None. Call it before a respawn too."""
        fleet, slot = self.world.fleet, self.slot
        if fleet.past_counters[TICKS, slot] == self._life:
            before, self._reported = self._reported, self._faults.count()[:, slot]
            if (self._reported > before).any():
                what = self._faults.describe(slot, int((self._reported - before).argmax())).what
                clips = self._buffer.clips(slot, what, fleet.genes.copy())
                if len(fleet) > LIVE_CLIP_SIZE:
                    clips = (one.close_up(LIVE_CLIP_SIZE) for one in clips)
                self._clip = next((one for one in clips if one.repeats()), self._clip)
        return self._clip
