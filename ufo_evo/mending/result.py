"""What a mend found and made, and whether the exam bears it out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple, Self

import numpy as np

from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.statistics import verdict
from ufo_evo.mending.clips import SurveyFlight
from ufo_evo.network import Genome
from ufo_evo.store.brain import Brain
from ufo_evo.world.faults import Failure

VERSION = 1
MOST_FINDINGS = 4
SLIGHT = 10  # px/s² of a side effect, which nobody would notice
ROUGHER = 1.5  # A side effect that grows by less than this factor is not mentioned.


class FlightResults(NamedTuple):
    """One brain's flights from a set of starts."""

    score: Score
    trial_failures: list[int]
    by_kind: Counter[Failure]
    roughness: float
    """The scenario's side effect, in multiples of a slight one: 1 at the least."""

    @classmethod
    def of(cls, name: str, flights: Sequence[SurveyFlight]) -> Self:
        world = flights[0].world
        totals = [flight.world.fleet.totals() for flight in flights]
        failures = [flight.failures for flight in flights]
        score, effect = Exam.score_of(name, world, totals), world.faults.side_effect
        roughness = 1 + score.measures[effect] / SLIGHT if effect else 1
        return cls(score, [one.total() for one in failures], sum(failures, Counter()), roughness)

    @property
    def failures(self) -> int:
        return sum(self.trial_failures)

    def cost(self, weighted: bool = False) -> float:
        """Combines failures and roughness: halving the failures is worth four times the roughness."""
        failures = sum(count * (failure.weight if weighted else 1) for failure, count in self.by_kind.items())
        return (failures + 1) * sqrt(self.roughness)

    def is_no_worse_than(self, other: "FlightResults") -> bool:
        scores_as_well = self.score.sort_key >= other.score.sort_key
        return self.failures <= other.failures and scores_as_well and not self.is_too_rough(other)

    def is_too_rough(self, other: "FlightResults") -> bool:
        """True if it is rougher by more than its fewer failures are worth. A little is always allowed."""
        return self.roughness > ROUGHER * other.roughness and self.cost() > other.cost()

    def beats(self, other: "FlightResults") -> bool:
        """No worse in failures or score, and better in one of them beyond the noise between the trials."""
        # The roots of counts are about equally noisy, however large the counts are.
        fails_less = verdict(np.sqrt(other.trial_failures), np.sqrt(self.trial_failures)) == "better"
        return self.is_no_worse_than(other) and (fails_less or self.score.is_clearly_above(other.score))

    def as_dict(self) -> dict[str, Any]:
        return self.score.figures() | {"failures": self.failures}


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


@dataclass(frozen=True, eq=False)
class Mended:
    """The result of a mend. It can be pickled."""

    genome: Genome
    """The mended brain if `is_better`, and otherwise the old one."""
    is_better: bool
    findings: list[str]
    """Sentences on how the old brain fails, the commonest first."""
    noun: str
    """What the failures are called, such as "deaths"."""
    exam: Exam
    before: FlightResults
    after: FlightResults
    """Of the best brain that the search found, even if it is not kept."""
    cured: FlightResults | None = None
    """Of the old brain after the known cure alone, if the mended brain has had that cure."""
    survives_clip: bool | None = None
    """Whether `genome` gets through the clip, if one was given."""

    @property
    def brain(self) -> Brain:
        return Brain._of(self.exam.settings, self.genome, {"seed": self.exam.settings.seed})

    @property
    def cure(self) -> str | None:
        """What was done to the mended brain by a rule, and not found by the search."""
        return self.exam.scenario.faults.cure if self.cured else None

    @property
    def verdict(self) -> str:
        """One sentence on whether the brain is better, and why."""
        before, after, scenario = self.before, self.after, self.exam.scenario
        if self.is_better and after.failures < before.failures:
            aside = f" (to {self.cured.failures:,} by a known cure alone)" if self.cured else ""
            fall = f"{self.noun} fell from {before.failures:,} to {after.failures:,}"
            return f"Better: {fall}{aside}{self._side_effect_text}."
        if self.is_better:
            key = [scenario.measures[0].key, *scenario.tie_breakers][after.score.deciding_merit(before.score)]
            label, old, new = self._change_in(key)
            return f'Better: "{label}" went from {old} to {new}{self._side_effect_text}.'
        if after is before:
            why = "no try did better" if self.findings else "there is no failure to mend"
        elif after.is_too_rough(before):
            why = f"the best try gained little{self._side_effect_text}"
        elif after.is_no_worse_than(before):
            why = "the gain is within the noise"
        elif after.failures > before.failures:
            why = f"the best try had more {self.noun}"
        else:
            why = "the score fell"
        return f"No better: {why}, so the brain is kept as it was."

    @property
    def _side_effect_text(self) -> str:
        """A clause on the side effect if it grew by much, and otherwise ""."""
        effect = self.exam.scenario.faults.side_effect
        if not effect or self.after.roughness <= ROUGHER * self.before.roughness:
            return ""
        label, old, new = self._change_in(effect)
        return f", but {label.split(',')[0].lower()} rose from {old} to {new}"

    def _change_in(self, key: str) -> tuple[str, str, str]:
        """Returns a measure's label, and its value before and after as text."""
        measure = next(measure for measure in self.exam.scenario.measures if measure.key == key)
        old, new = (measure.text(results.score.measures[key]) for results in (self.before, self.after))
        return measure.label, old, new

    def as_dict(self) -> dict[str, Any]:
        return {
            "format_version": VERSION,
            **self.exam.as_heading(),
            "is_better": self.is_better,
            "verdict": self.verdict,
            "findings": self.findings,
            "cure": self.cure,
            "before": self.before.as_dict(),
            "cure_alone": self.cured.as_dict() if self.cured else None,
            "after": self.after.as_dict(),
        }
