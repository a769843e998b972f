"""Finds what has changed in a run, by comparing what is measured now with what was measured before."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ufo_evo.evolution.pool import State
from ufo_evo.history import Event
from ufo_evo.scenario import Measure, Scenario
from ufo_evo.sim.fleet import MOTHER

STOPPED_DYING, PARKED = "The fleet has stopped dying", "The fleet has learned to park"
TAKEN_OVER = 0.9  # a family's share of the fleet
SHARES = {TAKEN_OVER: "has taken over", 0.5: "is half of the fleet"}
# A change counts when this many samples in a row have shown it, over as many whole flights and these seconds.
SETTLED, SETTLED_SECONDS = 3, 10
FIRST_SECONDS = 8  # A measure says little until then.
FACTOR, TRAIT_FACTOR, POINTS = 4, 1.5, 40  # A measure, a trait or a percentage must change by this much.
SURVIVAL_FACTOR = 10  # Survival gains more without any breeding, since the poorest brains die first.
GONE, FEWEST_DEATHS = 20, 20  # A cause has gone when it is this many times rarer than in a time of many.
CALM_SECONDS, PARKING_SPEED = 30, 8  # px/s
CLEAR_LEANING = 1.0  # a push, as a share of the top speed


class Finding(NamedTuple):
    topic: str
    words: str
    level: float
    """What the topic's next finding is compared with."""


class Milestones:
    def __init__(self, world: Scenario) -> None:
        self.world = world
        self.found: list[Event] = []
        self._levels: dict[str, float] = {}
        """By topic, the level that was first measured, or last told of."""
        self._unsettled: dict[str, list[list[int]]] = {}
        """By topic, the tick and the generation of each sample in a row that has had a finding."""

    def __contains__(self, words: str) -> bool:
        return any(event.text == words for event in self.found)

    def add(self, event: Event) -> None:
        self.found = sorted([*self.found, event], key=lambda one: one.tick)

    def check(
        self, now: int, generation: int, changed_at: int, counts: Mapping[str, float],
        recent: Mapping[str, float], largest_family: Sequence[int],
    ) -> None:  # fmt: skip
        """Adds the milestones that this sample settles.

        `counts` and `recent` are of the recent past, and `largest_family` is a family and its size.
        """
        world, s = self.world, self.world.settings
        findings = [*self._family(*largest_family), *self._traits(recent), *self._instincts()]
        # Until the recent past is all of the changed world, it shows the change and not what was learned.
        wait = s.ticks(s.recent_seconds if changed_at else FIRST_SECONDS)
        if now < changed_at + wait or (world.replacement.generational and not generation):
            self._levels = {topic: level for topic, level in self._levels.items() if "recent" not in topic}
        else:
            findings += [*self._measures(counts, recent), *self._deaths(counts, recent)]
            self._look_for_calm(now, generation)
        self._unsettled = {
            one.topic: [*self._unsettled.get(one.topic, ()), [now, generation]] for one in findings
        }
        for topic, words, level in findings:
            (tick, first_generation), *later = self._unsettled[topic]
            flights = generation - first_generation if world.replacement.generational else len(later)
            if min(len(later), flights) + 1 >= SETTLED and now - tick >= s.ticks(SETTLED_SECONDS):
                self._levels[topic] = level
                self.add(Event(tick, first_generation, words))
                del self._unsettled[topic]

    def _family(self, family: int, size: int) -> Iterator[Finding]:
        topic, share = f"family {family}", size / len(self.world.fleet)
        step = next((step for step in SHARES if share >= step), 0)
        if not self._levels:  # The clones of a loaded brain are one family from the start.
            self._levels[topic] = step
        if step > self._levels.get(topic, 0):
            yield Finding(topic, f"Family {family} {SHARES[step]}", step)

    def _traits(self, recent: Mapping[str, float]) -> Iterator[Finding]:
        for name in self.world.topology.gains:
            if now := recent.get(name):
                before = self._levels.setdefault(name, now)
                if not 1 / TRAIT_FACTOR < now / before < TRAIT_FACTOR:
                    how = "grown by half" if now > before else "shrunk by a third"
                    yield Finding(name, f"{name.replace('_', ' ').capitalize()} has {how}", now)

    def _instincts(self) -> Iterator[Finding]:
        for things, leaning in self.world.leanings().items():
            side, topic = (leaning > CLEAR_LEANING) - (leaning < -CLEAR_LEANING), f"instinct for {things}"
            if side not in (0, before := self._levels.setdefault(topic, side)):
                habit = f"now {'rushes to' if side > 0 else 'avoids'} {things}"
                words = f"An instinct has turned round: the fleet {habit}" if before else f"The fleet {habit}"
                yield Finding(topic, words, side)

    def _measures(self, counts: Mapping[str, float], recent: Mapping[str, float]) -> Iterator[Finding]:
        """A measure that swings back is only noisy, so it must keep moving away from its first level."""
        failures = self.world.failures
        for measure in self.world.headlines()[: 1 if failures else None]:
            if measure.per and not counts[measure.per]:
                continue
            topic, now = f"recent {measure.key}", recent[measure.key]
            first, before = (self._levels.setdefault(key, now) for key in (f"{topic} at first", topic))
            is_onward = (now - before) * (before - first) >= 0
            if is_onward and _is_far(measure, before, now, SURVIVAL_FACTOR if failures else FACTOR):
                yield Finding(topic, _change_text(measure, before, now), now)

    def _deaths(self, counts: Mapping[str, float], recent: Mapping[str, float]) -> Iterator[Finding]:
        world, levels = self.world, self._levels
        if not world.failures:
            return
        for cause in world.failures:
            topic, rate = f"recent peak of {cause}", counts[cause] / counts["ufo_seconds"]
            if counts[cause] >= FEWEST_DEATHS and levels.get(topic, 0) >= 0:
                levels[topic] = max(levels.get(topic, 0), rate)
            if GONE * rate < levels.get(topic, 0):
                how = f"are {GONE} times rarer" if rate else "have stopped"
                yield Finding(topic, f"{cause.replace('_', ' ').capitalize()} {how}", -1)
        first_speed = levels.setdefault("speed", recent["mean_speed"])
        if recent["mean_speed"] < PARKING_SPEED < first_speed and world.fleet.pedigree[MOTHER].any():
            yield Finding("speed", PARKED, 0)

    def _look_for_calm(self, now: int, generation: int) -> None:
        world, levels = self.world, self._levels
        if not world.failures or STOPPED_DYING in self:
            return
        totals = world.counts(world.fleet.totals())
        if (deaths := sum(totals[cause] for cause in world.failures)) != levels.get("deaths"):
            levels["deaths"], levels["calm since"] = deaths, now
        if now - levels["calm since"] >= world.settings.ticks(CALM_SECONDS):
            self.add(Event(now, generation, STOPPED_DYING))

    def state(self) -> State:
        return {"milestones": [[*map(list, self.found)], self._levels.copy(), self._unsettled.copy()]}

    def restore(self, state: State) -> None:
        found, self._levels, self._unsettled = state["milestones"]
        self.found = [Event(*event) for event in found]


def _is_far(measure: Measure, before: float, now: float, factor: float) -> bool:
    if measure.key.endswith("_percent"):
        return abs(now - before) >= POINTS
    low, high = sorted((abs(before), abs(now)))
    return high >= factor * low and high - low >= 50 * 0.1**measure.decimals  # Tiny values are noise.


def _change_text(measure: Measure, before: float, now: float) -> str:
    if measure.label.endswith(", %"):
        return f"{measure.label.removesuffix(', %')}: from {before:.0f}% to {now:.0f}%"
    return f"{measure.label}: from {measure.text(before)} to {measure.text(now)}"
