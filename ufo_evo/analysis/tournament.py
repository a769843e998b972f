"""Brains that take the same exam, ranked only as far as the noise allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ufo_evo.analysis.entrants import Entrant, overruled
from ufo_evo.analysis.evaluate import Score
from ufo_evo.analysis.statistics import is_rarer, verdict


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    score: Score
    rank: int
    """The best place that it may deserve: one more than the number of brains that beat it."""
    tied_with: list[str]
    beaten_baselines: list[str]

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def lowest_rank(self) -> int:
        return self.rank + len(self.tied_with)

    @property
    def place(self) -> str:
        return f"tie {self.rank}-{self.lowest_rank}" if self.tied_with else str(self.rank)

    def as_dict(self) -> dict[str, Any]:
        brain = self.entrant.brain
        return {key: value for key, value in self.score.as_dict().items() if key != "pilot"} | {
            "name": self.name,
            "file": brain._source,
            "layers": list(brain.layers),
            "rank": self.rank,
            "lowest_rank": self.lowest_rank,
            "tied_with": self.tied_with,
            "beaten_baselines": self.beaten_baselines,
            "overruled": overruled(brain, self.entrant.settings),
        }


def _order(score: Score) -> list[float]:
    return [merit.overall for merit in score.merits]


def beats(one: Score, other: Score, failures: Sequence[str]) -> bool:
    """True if `one` is better beyond the noise, start for start, and its failures are rarer beyond chance."""
    if _order(one) <= _order(other):
        return False
    pairs = zip(one.merits, other.merits, strict=True)
    mine, theirs = next((a, b) for a, b in pairs if a.overall != b.overall)
    if verdict(np.subtract(mine.samples, theirs.samples).tolist()) != "better":
        return False
    # A handful of deaths can look steady by chance, so their rates are tested too.
    fewer, more = (sum(score.counts[key] for key in failures) for score in (one, other))
    return not failures or is_rarer(fewer, one.counts["ufo_seconds"], more, other.counts["ufo_seconds"])


def rank(
    entrants: Sequence[Entrant], scores: Sequence[Score], baselines: Sequence[Score], failures: Sequence[str]
) -> list[Standing]:
    """Best score first. Each pair is judged by itself, so a tie with B is no tie with all that B ties."""
    ordered = sorted(zip(entrants, scores, strict=True), key=lambda pair: _order(pair[1]), reverse=True)
    wins = np.array([[beats(one, other, failures) for _, other in ordered] for _, one in ordered])
    ties = ~(wins | wins.T | np.eye(len(ordered), dtype=bool))
    return [
        Standing(
            entrant,
            score,
            rank=1 + int(wins[:, index].sum()),
            tied_with=[ordered[other][0].name for other in np.flatnonzero(ties[index])],
            beaten_baselines=[rival.pilot for rival in baselines if beats(score, rival, failures)],
        )
        for index, (entrant, score) in enumerate(ordered)
    ]
