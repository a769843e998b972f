"""The seconds before a failure: kept while a world runs, and flown again with any brain."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ufo_evo.network import Floats, Genome
from ufo_evo.scenarios.base import Scenario
from ufo_evo.scenarios.faults import Failure
from ufo_evo.sim.fleet import TICKS

SNAPSHOTS = 4  # in the lead, which is the time from a clip's start to its failure
OVERRUN = 0.75  # of the lead: a replay goes on this long past the failure, so that a delayed one counts too
LIVE_CLIP_SIZE = 100  # UFOs in a live fleet's clip: to fly more again would hold up a frame


class FailureDetector:
    """Reports each failure in a world once."""

    def __init__(self, world: Scenario) -> None:
        self.world, self.faults = world, world.faults(world)
        self.reported = self.faults.count()

    def new_failures(self) -> Iterator[tuple[int, Failure]]:
        """Yields the seat and the failure for each since the last call. Call it before any respawn."""
        before, self.reported = self.reported, self.faults.count()
        if (self.reported > before).any():
            rise = self.reported - before
            for seat in np.flatnonzero(rise.max(axis=0) > 0).tolist():
                failure = self.faults.describe(seat, int(rise[:, seat].argmax()))
                for _ in range(int(rise[:, seat].max())):
                    yield seat, failure

    def fly(self, ticks: int, successors: Floats | None = None) -> Iterator[int]:
        """As `World.fly`. A newborn keeps the brain, or takes its column of `successors` (gene, UFO)."""

        def before_birth(seat: int) -> None:
            self.reported[:, seat] = 0
            if successors is not None:
                self.world.fleet.genes[:, seat] = successors[:, seat]

        return self.world.fly(ticks, before_birth)


@dataclass(frozen=True, eq=False)
class Clip:
    """A world shortly before the UFO in `seat` fails. It can be pickled."""

    start: Scenario
    seat: int
    ticks: int
    """How long to replay it: to the failure and a little beyond."""
    what: str
    """Such as "hit the left wall"."""
    successors: Floats | None = None
    """(gene, UFO) for those born on the way, where each UFO has its own brain. None in a fleet of clones."""

    @property
    def genome(self) -> Genome:
        """The brain that failed."""
        return self.start.fleet.genes[:, self.seat].copy()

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
        distances = np.hypot(*(position - position[:, [self.seat]]))
        distances[self.seat] = -1
        seats = np.argsort(distances, kind="stable")[:clip_size].tolist()
        successors = None if self.successors is None else self.successors[:, seats]
        return replace(self, start=self.start.excerpt(seats), seat=0, successors=successors)


class Replay:
    """A clip flown again, with `genome` in its seat. It stops once that UFO fails or its life ends."""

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
            self.world.fleet.genes[:, clip.seat] = genome
        self._detector = FailureDetector(self.world)

    @property
    def is_over(self) -> bool:
        return self.failure is not None or bool(self.world.fleet.fate[self.clip.seat])

    def advance(self, ticks: int) -> None:
        """A failure that does not end a life is noticed at the end of a slice of these ticks."""
        for _ in self._detector.fly(0 if self.is_over else ticks, self.clip.successors):
            for seat, failure in self._detector.new_failures():
                if seat == self.clip.seat:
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

    def clips(self, seat: int, what: str, successors: Floats | None = None) -> Iterator[Clip]:
        """Yields a clip from each snapshot of the life that has just failed in `seat`, the oldest first."""
        now = self.world.fleet
        for snapshot in self.snapshots:
            then = snapshot.fleet
            if seat < len(then) and then.past_tally[TICKS, seat] == now.past_tally[TICKS, seat]:
                ticks = int(now.tally[TICKS, seat] - then.tally[TICKS, seat] + OVERRUN * self.lead)
                fits = successors is None or len(then) == len(now)
                yield Clip(snapshot, seat, ticks, what, successors if fits else then.genes)


class FailureRecorder:
    """Follows one seat of a live fleet, in which each UFO has its own brain. It never changes the world."""

    def __init__(self, world: Scenario, seat: int) -> None:
        self.world, self.seat = world, seat
        self._buffer, self._faults = SnapshotBuffer(world), world.faults(world)
        self._clip: Clip | None = None
        self._life, self._due, self._settings = -1.0, 0.0, world.settings
        self.note()

    @property
    def ticks_until_due(self) -> int:
        """How far the world may advance before the next `note`; at least 1."""
        return max(int(self._due - self.world.fleet.tally[TICKS, self.seat]), 1)

    def note(self) -> None:
        """Takes a snapshot if one is due. Call it between two advances, as often as you like."""
        fleet = self.world.fleet
        age, life = fleet.tally[TICKS, self.seat], fleet.past_tally[TICKS, self.seat]
        if life != self._life:
            self._life, self._due, self._reported = life, 0, self._faults.count()[:, self.seat]
        is_changed = self.world.settings is not self._settings  # perhaps by a new wall, which is the cause
        if (age >= self._due or is_changed) and not fleet.fate.any():
            self._buffer.take_snapshot()
            self._settings = self.world.settings
            self._due = age + self._buffer.interval

    def clip(self) -> Clip | None:
        """Returns the seat's latest failure that a replay repeats, or None. Call it before a respawn too."""
        fleet, seat = self.world.fleet, self.seat
        if fleet.past_tally[TICKS, seat] == self._life:
            before, self._reported = self._reported, self._faults.count()[:, seat]
            if (self._reported > before).any():
                what = self._faults.describe(seat, int((self._reported - before).argmax())).what
                clips = self._buffer.clips(seat, what, fleet.genes.copy())
                if len(fleet) > LIVE_CLIP_SIZE:
                    clips = (one.close_up(LIVE_CLIP_SIZE) for one in clips)
                self._clip = next((one for one in clips if one.repeats()), self._clip)
        return self._clip
