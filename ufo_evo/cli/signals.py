"""Two ways to handle Ctrl-C, SIGTERM and SIGHUP. Each ends in exit status 128 plus the signal."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from multiprocessing import active_children

from ufo_evo.cli.output import progress_bar
from ufo_evo.jobs import Report, Result, ShouldStop, Worker, cpu_count, in_parallel

SHOW_CURSOR = "\x1b[?25h\n"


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


def run_in_workers(tasks: Sequence[Callable[[], Result]], jobs: int | None, label: str) -> list[Result]:
    """Runs `tasks` in a process for each core, with a progress bar. A signal ends them all."""
    workers = [Worker() for _ in range(min(jobs or cpu_count(), len(tasks)))]
    idle = workers.copy()

    def run(task: Callable[[], Result], should_stop: ShouldStop) -> Result:
        worker = idle.pop()
        try:
            return worker.run(print, should_stop, _call, task) if workers[1:] else task()
        finally:
            idle.append(worker)
            bar.advance(shown)

    with progress_bar() as bar, quit_on_signal(), ExitStack() as cleanup:
        shown = bar.add_task(label, total=len(tasks))
        for worker in workers:
            cleanup.callback(worker.close)
        return in_parallel(run, tasks, len(workers))


def _call(report: Report, should_stop: ShouldStop, task: Callable[[], Result]) -> Result:
    return task()


def quit_on_signal(farewell: str = "") -> AbstractContextManager[None]:
    """A signal ends the process on the spot. For work that has nothing to save and may be compiling.

    An exception would not do: one that is raised inside the compiler's callbacks is ignored.
    """

    def quit_now(number: int) -> None:
        # It bypasses every buffer and lock, since the signal may have come while one was in use.
        cursor = SHOW_CURSOR if os.isatty(2) else ""
        with suppress(OSError):
            os.write(2, (cursor + farewell + "\n").encode(sys.stderr.encoding, "replace"))
        for worker in active_children():
            worker.kill()
        os._exit(128 + number)

    return _handled_by(quit_now)
