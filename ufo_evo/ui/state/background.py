"""Work of a second or so in another thread, such as the test of the top performer. Frames go on meanwhile."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from ufo_evo.errors import InputError

Outcome = TypeVar("Outcome")


class Background:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._jobs: deque[tuple[Future[Any], Callable[[Any], str | None]]] = deque()

    def __len__(self) -> int:
        return len(self._jobs)

    def submit(self, work: Callable[[], Outcome], then: Callable[[Outcome], str | None]) -> None:
        """`work` must touch nothing that the window changes. `then` runs in the window's thread, in turn."""
        self._jobs.append((self._thread.submit(work), then))

    def afterwards(self, then: Callable[[], None]) -> None:
        """Call `then` once all that is under way is done."""
        if self._jobs:
            self.submit(lambda: None, lambda _: then())
        else:
            then()

    @property
    def has_finished_job(self) -> bool:
        return bool(self._jobs) and self._jobs[0][0].done()

    def finish_oldest(self) -> str | None:
        """Finish the oldest job, waiting for it if need be. Returns its notice."""
        job, then = self._jobs.popleft()
        return then(job.result())

    def finish(self) -> None:
        """Finish every job, and then raise for the first that failed."""
        failures = []
        while self._jobs:
            try:
                self.finish_oldest()
            except InputError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def wait(self) -> None:
        wait([job for job, _ in self._jobs])
