"""The seconds before a failure: kept while a world runs, and flown again with any brain."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ufo_evo.mending.faults import Failure, faults_of
from ufo_evo.network import Floats, Genome
from ufo_evo.scenarios.base import Scenario
from ufo_evo.sim.fleet import TICKS

SNAPSHOTS = 4  # in the lead of a failure
SEQUEL = 0.75  # of the lead: a replay goes on for this long, so that to put a failure off is not to avoid it
LIVE_COMPANY = 100  # UFOs in a live fleet's moment: to fly more again would hold up a frame


class Watch:
    """Tells each failure in a world once."""

    def __init__(self, world: Scenario) -> None:
        self.world, self.faults = world, faults_of(type(world))(world)
        self.told = self.faults.count()

    def news(self) -> Iterator[tuple[int, Failure]]:
        """The seats that have failed since the last call. Ask before the dead are replaced."""
        before, self.told = self.told, self.faults.count()
        if (self.told > before).any():
            rise = self.told - before
            for seat in np.flatnonzero(rise.max(axis=0) > 0).tolist():
                failure = self.faults.describe(seat, int(rise[:, seat].argmax()))
                yield from [(seat, failure)] * int(rise[:, seat].max())

    def replace_the_dead(self, heirs: Floats | None = None) -> None:
        """Each keeps its brain, or takes its column of `heirs`."""
        world = self.world
        dead = world.fleet.fate.nonzero()[0].tolist()
        for seat in dead:
            if heirs is not None:
                world.fleet.genes[:, seat] = heirs[:, seat]
            world.spawn(seat)
            self.told[:, seat] = 0
        if dead and world.generational:
            world.brains_changed()


@dataclass(frozen=True, eq=False)
class Moment:
    """A world shortly before the UFO in `seat` fails. It can be pickled."""

    start: Scenario
    seat: int
    ticks: int
    """How long to replay it: to the failure and a little beyond."""
    what: str
    """Such as "hit the left wall"."""
    heirs: Floats | None = None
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

    def close_up(self, company: int | None = None) -> "Moment":
        """With only the nearest UFOs, which is quicker to fly."""
        position, company = self.start.fleet.position, company or faults_of(type(self.start)).company
        distances = np.hypot(*(position - position[:, [self.seat]]))
        distances[self.seat] = -1
        seats = np.argsort(distances, kind="stable")[:company].tolist()
        heirs = None if self.heirs is None else self.heirs[:, seats]
        return replace(self, start=self.start.excerpt(seats), seat=0, heirs=heirs)


class Replay:
    """A moment flown again, with `genome` in its seat. It stops once that UFO fails or its life ends."""

    def __init__(self, moment: Moment, genome: Genome) -> None:
        self.moment, self.world = moment, moment.start.twin()
        self.failure: str | None = None
        """Such as "hit the left wall"."""
        self.cost = 0.0
        """The weight of that failure."""
        if moment.heirs is None:
            self.world.fleet.genes[:] = genome[:, None]
            self.world.brains_changed()
        else:
            self.world.fleet.genes[:, moment.seat] = genome
        self._watch = Watch(self.world)

    @property
    def is_over(self) -> bool:
        return self.failure is not None or bool(self.world.fleet.fate[self.moment.seat])

    def advance(self, ticks: int) -> None:
        """A failure that does not end a life is noticed when these ticks are over."""
        while ticks > 0 and not self.is_over:
            self._watch.replace_the_dead(self.moment.heirs)
            ticks -= self.world.advance(ticks)
            for seat, failure in self._watch.news():
                if seat == self.moment.seat:
                    self.failure, self.cost = failure.what, failure.weight


class Album:
    """Snapshots of the last few seconds of a world."""

    def __init__(self, world: Scenario) -> None:
        self.world = world
        self.lead = max(world.settings.ticks(faults_of(type(world)).lead_seconds), 1)
        self.interval = -(-self.lead // SNAPSHOTS)
        self.snapshots: deque[Scenario] = deque(maxlen=SNAPSHOTS + 1)

    def snap(self) -> None:
        self.snapshots.append(self.world.twin())

    def moments(self, seat: int, what: str, heirs: Floats | None = None) -> Iterator[Moment]:
        """From each snapshot of the life that has just failed in `seat`, the oldest first."""
        now = self.world.fleet
        for snapshot in self.snapshots:
            then = snapshot.fleet
            if seat < len(then) and then.past_tally[TICKS, seat] == now.past_tally[TICKS, seat]:
                ticks = int(now.tally[TICKS, seat] - then.tally[TICKS, seat] + SEQUEL * self.lead)
                fits = heirs is None or len(then) == len(now)
                yield Moment(snapshot, seat, ticks, what, heirs if fits else then.genes)


class Lookback:
    """Follows one seat of a live fleet, in which each UFO has its own brain. It never changes the world."""

    def __init__(self, world: Scenario, seat: int) -> None:
        self.world, self.seat = world, seat
        self._album, self._faults = Album(world), faults_of(type(world))(world)
        self._moment: Moment | None = None
        self._life, self._due, self._settings = -1.0, 0.0, world.settings
        self.note()

    @property
    def ticks_until_due(self) -> int:
        """How far the world may advance before the next `note`; at least 1."""
        return max(int(self._due - self.world.fleet.tally[TICKS, self.seat]), 1)

    def note(self) -> None:
        """Call it between two advances, as often as you like. It takes a snapshot if one is due."""
        fleet = self.world.fleet
        age, life = fleet.tally[TICKS, self.seat], fleet.past_tally[TICKS, self.seat]
        if life != self._life:
            self._life, self._due, self._told = life, 0, self._faults.count()[:, self.seat]
        is_changed = self.world.settings is not self._settings  # perhaps by a new wall, which is the cause
        if (age >= self._due or is_changed) and not fleet.fate.any():
            self._album.snap()
            self._settings = self.world.settings
            self._due = age + self._album.interval

    def moment(self) -> Moment | None:
        """The seat's latest failure that a replay repeats, or None. Ask before the dead are replaced too."""
        fleet, seat = self.world.fleet, self.seat
        if fleet.past_tally[TICKS, seat] == self._life:
            before, self._told = self._told, self._faults.count()[:, seat]
            if (self._told > before).any():
                what = self._faults.describe(seat, int((self._told - before).argmax())).what
                moments = self._album.moments(seat, what, fleet.genes.copy())
                if len(fleet) > LIVE_COMPANY:
                    moments = (one.close_up(LIVE_COMPANY) for one in moments)
                self._moment = next((one for one in moments if one.repeats()), self._moment)
        return self._moment
