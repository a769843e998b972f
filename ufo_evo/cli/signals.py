"""Three ways to handle Ctrl-C, SIGTERM and SIGHUP. Each ends in exit status 128 plus the signal."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TypeVar

from ufo_evo.cli.terminal import progress_bar

SHOW_CURSOR = "\x1b[?25h\n"
Outcome = TypeVar("Outcome")


@contextmanager
def _handled_by(handle: Callable[[int], None]) -> Iterator[None]:
    stops = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        stops.append(signal.SIGHUP)
    usual = {stop: signal.signal(stop, lambda number, frame: handle(number)) for stop in stops}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """A signal is only noted in the list, so that a run can stop between two ticks."""
    caught: list[int] = []
    with _handled_by(caught.append):
        yield caught


def run_in_workers(tasks: Sequence[Callable[[], Outcome]], jobs: int | None, label: str) -> list[Outcome]:
    """Runs `tasks` across cores. A signal raises SystemExit, which stops the workers on its way out."""
    from joblib import Parallel, delayed

    workers = Parallel(n_jobs=jobs or -1, return_as="generator", batch_size=1)
    with _handled_by(lambda number: sys.exit(128 + number)), progress_bar() as bar:
        with deferred_signals() as signals:  # half-started workers cannot be stopped
            outcomes = workers([delayed(task)() for task in tasks])
        if signals:
            outcomes.throw(SystemExit(128 + signals[0]))
        return list(bar.track(outcomes, len(tasks), description=label))


def quit_on_signal(farewell: str = "") -> AbstractContextManager[None]:
    """A signal ends the process on the spot. For work that has nothing to save and may be compiling.

    An exception would not do: one that is raised inside the compiler's callbacks is ignored.
    """

    def quit_now(number: int) -> None:
        # It bypasses every buffer and lock, since the signal may have come while one was in use.
        cursor = SHOW_CURSOR if os.isatty(2) else ""
        with suppress(OSError):
            os.write(2, (cursor + farewell + "\n").encode(sys.stderr.encoding, "replace"))
        os._exit(128 + number)

    return _handled_by(quit_now)
