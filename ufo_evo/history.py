"""What a run remembers: a row for each generation, the events that changed the run, and recent totals."""

from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ufo_evo.sim.fleet import Doubles

COLUMNS = ("generation", "ticks", "simulated_seconds", "pool_average", "best_fitness", "diversity")
WHOLE_COLUMNS = ("generation", "ticks")


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class Event(NamedTuple):
    tick: int
    generation: int
    text: str

    @property
    def is_speed(self) -> bool:
        """Whether this is a change of speed, which is recorded but has no effect on the history."""
        return self.text.startswith("speed:")


class History:
    """A row for each generation. They are in one flat array, since a large fleet makes thousands a minute."""

    def __init__(self, measures: Sequence[str]) -> None:
        self.columns = (*COLUMNS, *(f"recent_{key}" for key in measures))
        self.values = array("d")
        self.events: list[Event] = []
        self._extremes, self._searched = np.empty(0, np.int64), 0

    def __len__(self) -> int:
        return len(self.values) // len(self.columns)

    def __getitem__(self, index: int) -> dict[str, float]:
        start = range(len(self))[index] * len(self.columns)
        row = dict(zip(self.columns, self.values[start : start + len(self.columns)], strict=True))
        return row | {key: int(row[key]) for key in WHOLE_COLUMNS}

    def rows(self, start: int = 0) -> Iterator[dict[str, float]]:
        """Yields the rows from `start` on. A negative `start` counts from the end, as in a slice."""
        return (self[index] for index in range(len(self))[start:])

    def append(self, *values: float) -> None:
        """Add the next generation, given every column after the first."""
        self.values.extend((len(self) + 1, *values))

    def table(self) -> Doubles:
        """A copy, (generation, column)."""
        return self._view().copy()

    def outline(self, points: int) -> Doubles:
        """`table`, thinned evenly to about `points` rows. Each column keeps its highest and its lowest."""
        rows = self._view()
        if len(rows) > self._searched:  # A history can be long, so search only new rows and old extremes.
            rivals = np.union1d(self._extremes, np.arange(self._searched, len(rows)))
            self._extremes = rivals[np.append(rows[rivals].argmax(axis=0), rows[rivals].argmin(axis=0))]
            self._searched = len(rows)
        evenly = np.linspace(0, len(rows) - 1, min(len(rows), points)).round().astype(int)
        return rows[np.union1d(evenly, self._extremes)]

    def _view(self) -> Doubles:
        """Returns a view, (generation, column). `values` cannot grow while the view exists."""
        return np.frombuffer(self.values).reshape(-1, len(self.columns))


class RecentTotals:
    """Snapshots of the fleet's running totals, so that measures can cover just the recent past."""

    STEPS = 10

    def __init__(self, window_ticks: int, totals: Doubles) -> None:
        self.interval = max(window_ticks // self.STEPS, 1)
        self.snapshots = deque([totals], maxlen=self.STEPS + 1)

    def next_tick(self, tick: int) -> int:
        return (tick // self.interval + 1) * self.interval

    def recent(self, totals: Doubles) -> Doubles:
        return totals - self.snapshots[0]
