"""The line that shows how far `evolve` is. Plain text, since a notebook needs widgets for rich's bar."""

import sys
import time
from math import inf

from ufo_evo.runs.base import Run

QUIET_SECONDS, REFRESH_SECONDS = 2.0, 0.5


def _is_watched() -> bool:
    """Whether stderr is a terminal, or a notebook's stream, which handles a carriage return too."""
    return bool(sys.stderr) and (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"))


class ProgressLine:
    def __init__(self, run: Run, wanted: bool | None) -> None:
        """If `wanted` is None, it shows once the run proves long, and only where someone is watching."""
        self.run, self._began, self._width = run, time.monotonic(), 0
        wait = 0 if wanted else QUIET_SECONDS if wanted is None and _is_watched() else inf
        self._due = self._began + wait

    def update(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due, done = now + REFRESH_SECONDS, self.run.progress
            self._write(f", about {(now - self._began) * (1 / done - 1):,.0f} s left" if 0 < done < 1 else "")

    def close(self) -> None:
        """Leave the last figures standing, and end the line. A later `update` begins another."""
        if self._width:
            self._write("", end="\n")
            self._width = 0

    def _write(self, tail: str, end: str = "") -> None:
        run = self.run
        text = (
            f"evolve: {int(100 * min(run.progress, 1))}%, generation {run.generation:,}, "
            f"pool average {run.pool_average:,.2f}{tail}"
        )
        self._width = max(self._width, len(text))
        print(f"\r{text:<{self._width}}", end=end, file=sys.stderr, flush=True)
