"""How many ticks a frame runs. The wall clock decides only that, and batching never changes a history."""

import time
from collections import deque
from collections.abc import Iterator
from math import inf

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000, inf)
FRAME = 1 / 60
LEAST_WORK = 0.005  # A frame simulates for at least this many seconds, however slow the drawing is.
SLICE = 0.001  # The clock is read about this often, in seconds.


def speed_text(speed: float) -> str:
    return "max" if speed == inf else f"{speed:g}x"


class Pacer:
    def __init__(self) -> None:
        self.speed: float = 1
        self.paused = False
        self._owed = 0.0
        self._slice = 1
        self._elapsed = FRAME
        self._deadline = self._worked_until = time.perf_counter()
        self._drawing = 0.0
        self._simulated = 0.0
        self._frames: deque[tuple[float, float]] = deque(maxlen=60)  # wall and simulated seconds

    def due_ticks(self, tick_rate: int) -> Iterator[int]:
        """Yields the ticks that are due, in batches, while this frame has time. The rest are dropped."""
        now = time.perf_counter()
        stop = now + max(FRAME - self._drawing - 2 * SLICE, LEAST_WORK)
        self._owed = (
            0 if self.paused else min(self._owed + self._elapsed * self.speed * tick_rate + 1e-9, 1e9)
        )
        while self._owed >= 1 and now < stop and not self.paused:
            ticks, before = min(int(self._owed), self._slice), now
            yield ticks
            now = time.perf_counter()
            self._slice = min(max(int(ticks * SLICE / max(now - before, 1e-6)), 1), 2 * self._slice)
            self._owed -= ticks
            self._simulated += ticks / tick_rate
        self._owed %= 1
        self._worked_until = now

    def lag(self, tick_rate: int) -> float:
        """How many simulated seconds to draw the fleet behind, so that it glides between slow ticks."""
        is_slow = self.speed * tick_rate * FRAME < 1
        return (1 - self._owed) / tick_rate if is_slow and not self.paused else 0

    def wait_for_next_frame(self) -> None:
        now = time.perf_counter()
        self._drawing += 0.2 * (now - self._worked_until - self._drawing)
        # A frame that is a little late is made up for by the next, so 1x stays one tick a frame.
        deadline = self._deadline + FRAME if now < self._deadline + 2 * FRAME else now
        self._elapsed, self._deadline = min(deadline - self._deadline, 0.25), deadline
        time.sleep(max(deadline - now, 0))
        self._frames.append((time.perf_counter(), self._simulated))

    @property
    def rates(self) -> tuple[float, float]:
        """Simulated seconds and frames, each per real second."""
        if len(self._frames) < 2:
            return 0, 0
        (began, before), (now, after) = self._frames[0], self._frames[-1]
        return (after - before) / (now - began), (len(self._frames) - 1) / (now - began)
