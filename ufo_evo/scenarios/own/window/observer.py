"""Keeps track of the living fleet's habits and bodies, and of what they were before the last change."""

import time
from collections import deque
from typing import NamedTuple

import numpy as np

from ufo_evo.history import Event
from ufo_evo.scenario import Measure
from ufo_evo.scenarios.own.habits import Habit, habit_of
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.state.shown import State

SAMPLE = 16  # brains that stand for the fleet
LOOK_SECONDS = 0.17  # of real time between two looks, each at one instinct
SETTLED = 3  # A habit counts as changed when this many looks in a row have found it.
TOGETHER = 15  # Changes within this many simulated seconds of each other are judged as one.
NOTABLE = 1.12  # A measure has changed if it has grown or shrunk by this factor.
PERCENTILES = (10, 50, 90)


class Shift(NamedTuple):
    measure: Measure
    before: float
    now: float

    def is_named_in(self, text: str) -> bool:
        name = self.measure.key.removesuffix("_percent").removeprefix("near_")
        return name.replace("_", " ") in text.lower().replace("_", " ")

    @property
    def factor(self) -> float:
        """How far it has moved, either way. Small percentages are noisy, so those count for less."""
        slack = 10 if self.measure.key.endswith("_percent") else 1e-9
        return (max(self.before, self.now) + slack) / (min(self.before, self.now) + slack)


class Observer:
    def __init__(self, state: State, world: Own) -> None:
        self.state, self.run, self.world = state, state.run, world
        self.kinds: list[str] = []
        """The kinds of thing that are in the world."""
        self.habits: dict[str, Habit] = {}
        self.changes = self._changes_so_far()[:1]
        """The last change, and those that came just before it."""
        self.words_before: dict[str, str] = {}
        self._looks: dict[str, deque[str]] = {}
        self._before = self._now = self.run.recent()
        self._due, self._turn = 0.0, 0
        rows = list(self.run.history.outline(200)) if world.rules.traits else []
        columns = [self.run.history.columns.index(f"recent_{name}") for name in world.rules.traits]
        self.bodies: list[tuple[float, Doubles]] = [(row[2], np.tile(row[columns], (3, 1))) for row in rows]
        """Seconds, and each trait's PERCENTILES (percentile, trait). The history has only their means."""

    def _changes_so_far(self) -> list[Event]:
        """Newest first. What happened before the first tick, such as loading a brain, is no change."""
        return [event for event in reversed(self.run.history.events) if event.tick and not event.is_speed]

    def update(self) -> None:
        """Called in each frame."""
        if (newest := self._changes_so_far()[:1]) != self.changes[-1:]:
            (change,) = newest
            if not self.changes or change.tick - self.changes[-1].tick > self.run.settings.ticks(TOGETHER):
                self.changes, self._before = [], self._now
                self.words_before = {kind: habit.words for kind, habit in self.habits.items()}
            self.changes.append(change)
            self.habits, self._looks = {}, {}
        self.kinds = self.world.present_kinds
        for kind in self.kinds:
            if kind not in self.habits:
                self._look_at(kind)
        if time.monotonic() < self._due:
            return
        self._due, self._turn, self._now = time.monotonic() + LOOK_SECONDS, self._turn + 1, self.run.recent()
        if kinds := self.kinds:
            self._look_at(kinds[self._turn % len(kinds)])
        last = self.bodies[-1][0] if self.bodies else -1
        if self.world.rules.traits and self.run.seconds >= max(last + 1, 1.005 * last):
            self.bodies.append((self.run.seconds, np.percentile(self.world.traits, PERCENTILES, axis=1)))

    def habit(self, world: Own, slots: range, kind: str) -> Habit:
        instinct = world.rules.instincts[kind]
        networks = [world.fleet[slot].brain.instinct(kind) for slot in slots]
        habit = habit_of(networks, kind, instinct, world.rules.speed)
        if kind in world.scene.unseen:
            return habit._replace(words=f"cannot see {instinct.words or kind}", pushes=0 * habit.pushes)
        return habit

    def _look_at(self, kind: str) -> None:
        """The words change only when the new ones have settled, so that they do not flicker."""
        count = len(self.world.fleet)
        habit = self.habit(self.world, range(0, count, max(count // SAMPLE, 1)), kind)
        looks = self._looks.setdefault(kind, deque(maxlen=SETTLED))
        looks.append(habit.words)
        is_settled = kind not in self.habits or len(set(looks)) == 1
        self.habits[kind] = habit if is_settled else habit._replace(words=self.habits[kind].words)

    def _asked_about(self) -> str:
        """The words of the last changes, or else of the run's question."""
        return " ".join(change.text for change in self.changes) or getattr(self.run.settings, "question", "")

    def _kinds_in(self, text: str) -> list[str]:
        text = text.lower().replace("_", " ").replace("map", "wall")
        return [kind for kind in self.kinds if kind.replace("_", " ") in text]

    def findings(self) -> list[str | Shift]:
        """The kinds of thing and the measures that are worth telling of, the most relevant first."""
        asked, measures = self._asked_about(), self.world.measures[1 + len(self.world.failures) :]
        shifts = [Shift(one, self._before[one.key], self._now[one.key]) for one in measures]
        named = [one for one in shifts if one.is_named_in(asked)]
        found: list[str | Shift] = [*self._kinds_in(asked), *named]
        if not self.changes:
            return found or [*self.kinds[:2]]
        found += sorted((one for one in shifts if one.factor >= NOTABLE), key=lambda one: -one.factor)
        found += [kind for event in self._changes_so_far()[:20] for kind in self._kinds_in(event.text)]
        found += [
            kind for kind in self.kinds if self.words_before.get(kind) not in (None, self.habits[kind].words)
        ]
        return [*dict.fromkeys(found)]
