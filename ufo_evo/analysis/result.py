"""What `evolve` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ufo_evo.analysis.report import Report
from ufo_evo.store.brain import HasChampion

if TYPE_CHECKING:  # it is slow to load
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Result(HasChampion):
    """What `evolve` returns. Wherever a brain goes, it stands for its champion."""

    seed: int
    history: list[dict[str, float]]
    """A row for each generation, with the columns of history.csv."""
    interrupted: bool = field(default=False, kw_only=True)

    def __repr__(self) -> str:
        return f"<Result of {self._summary()}>"

    def _summary(self) -> str:
        count = "1 generation" if len(self.history) == 1 else f"{len(self.history):,} generations"
        text = f"{self.champion.scenario}, seed {self.seed}: {count}"
        return f"{text}, interrupted" if self.interrupted else text

    def chart(self) -> "Figure":
        """What `report` draws, as a new figure that pyplot knows nothing of."""
        from ufo_evo.analysis.charts import draw_report

        columns = {key: [row[key] for row in self.history] for row in self.history[:1] for key in row}
        averages = {int(row["generation"]): row["pool_average"] for row in self.history}
        return draw_report(Report([averages], columns), self._summary())
