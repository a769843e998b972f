"""How a user's world is scored if its aim is to stay alive: as in classic, by UFO-seconds per death."""

from collections.abc import Mapping
from math import asinh

import numpy as np

from ufo_evo.scenario import Advice, Measure, Scenario
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.scenarios.own.world import OwnSpecies
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles, Ints
from ufo_evo.world.faults import Failure, Faults

SCORE = Measure("seconds_per_death", "UFO-seconds per death", 1)
SPEED = Measure("mean_speed", "Mean speed, px/s", 1)
SHORT_LIFE, FAIR_CHANCE = 10, 90  # A world is too hard if lives stay this short for this long, in seconds.


def survival_measures(rules: Rules) -> tuple[Measure, ...]:
    deaths = (Measure(key, key.replace("_", " ").capitalize(), 0) for key in rules.death_counters)
    return SCORE, *deaths, SPEED


class Deaths(Faults):
    world: "Survival"
    are_known = True
    lead_seconds, generations, surveys = 2, 16, (0.5,) * 8

    def count(self) -> Doubles:
        return self.counters(*self.world.failures)

    def describe(self, slot: int, kind: int) -> Failure:
        words = [*self.world.rules.causes.values()][kind][0]
        return Failure(words, f"those that {words}")


class Survival(OwnSpecies, Scenario):
    test_flights = 45  # A flight must be long, since a slow death such as starving shows only then.
    most_still_flights = 1

    @classmethod
    def quick_flights(cls, settings: Settings) -> float:
        """A small fleet gets no more of them, since its ticks take almost as long."""
        return min(super().quick_flights(settings), cls.test_flights)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        deaths, seconds = {key: counts[key] for key in self.failures}, counts["ufo_seconds"]
        return {
            SCORE.key: seconds / max(sum(deaths.values()), 1),
            **deaths,
            SPEED.key: counts["distance"] / seconds,
        }

    def episode_score(self) -> float:
        """The reward per death, on a logarithmic scale so that one lucky trial cannot outweigh the rest."""
        counts = self.counts(self.fleet.totals())
        return asinh(counts["reward"] / (sum(counts[key] for key in self.failures) + 1))

    def causes_in(self, slots: Ints | list[int]) -> list[str | None]:
        """What has just killed the UFO in each of `slots`, if anything."""
        deaths, names = self.faults(self).count()[:, slots], [None, *self.rules.causes]
        return [names[index] for index in np.where(deaths.any(axis=0), deaths.argmax(axis=0) + 1, 0)]

    def trouble(self, counts: Mapping[str, float], unchanged_seconds: float) -> Advice | None:
        deaths = np.array([counts[key] for key in self.failures])
        life = counts["ufo_seconds"] / max(deaths.sum(), 1)
        is_control = self.settings.frozen or self.settings.selection == "none"
        if life >= SHORT_LIFE or unchanged_seconds < FAIR_CHANCE or is_control:
            return None
        words, share = [*self.rules.causes.values()][deaths.argmax()][0], deaths.max() / deaths.sum()
        trouble = (
            f"Hardly anyone can live here. A life lasts {life:.1f} s, and {share:.0%} of the dead {words}"
        )
        return Advice(trouble, "make the world easier", "the World tab can make it easier")
