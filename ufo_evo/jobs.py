"""Background work. There is one kind, a `Job`, which reports its progress, has a result and can be cancelled.

A job is a thread. That suits compiled kernels, which release Python's lock. Work in plain Python would slow
the window down from there, so the job hands it on to a `Worker`, which is another process.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing import resource_tracker
from queue import SimpleQueue
from threading import Event, Thread
from traceback import format_exc
from typing import Any, Generic, TypeVar

from ufo_evo.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")
ShouldStop = Callable[[], bool]
Report = Callable[[Any], None]
Work = Callable[..., Result]
"""It is called as `work(report, should_stop, *arguments)`, and gives `report` its progress in any form."""

PATIENCE = 0.05  # Waits last this many seconds, since on Windows a wait with no end is deaf to Ctrl-C.


class Stopped(Exception):
    """`should_stop` cut some work short. The run is as it was before that work."""


class Job(Generic[Result]):
    def __init__(self, work: Work[Result], *arguments: Any, after: "Job[Any] | None" = None) -> None:
        """Starts `work` at once, or when the job `after` is done."""
        self._future, self._reports, self._cancelled = Future[Result](), SimpleQueue[Any](), Event()

        def run() -> None:
            if after:
                after.wait()
            try:
                self._future.set_result(work(self._reports.put, self._cancelled.is_set, *arguments))
            except BaseException as error:
                self._future.set_exception(error)

        Thread(target=run, daemon=True).start()

    def progress(self) -> list[Any]:
        """All that the work has reported since the last call."""
        return [self._reports.get() for _ in range(self._reports.qsize())]

    def wait(self, seconds: float | None = None) -> bool:
        """Waits for up to `seconds`, and returns whether the work is done."""
        return not wait([self._future], seconds).not_done

    def result(self) -> Result:
        """Waits for the work's result, or raises what the work raised."""
        return self._future.result()

    def cancel(self) -> None:
        self._cancelled.set()


class Worker:
    """Another process, which does one piece of work after another. It starts when it gets the first.

    It shares no lock with this one, since a signal to the process group could kill it while it held one.
    """

    def __init__(self, must_save: bool = False) -> None:
        """Cancelled work is killed. If it `must_save`, it is told through its `should_stop` instead."""
        self._must_save = must_save
        context = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._far_end,), daemon=True)

    def run(self, report: Report, should_stop: ShouldStop, work: Work[Result], *arguments: Any) -> Result:
        """Does `work` in that process. This is itself a `Work`, so a job can be given it."""
        if not self._far_end.closed:
            with _deaf_to_ctrl_c(), closing(self._far_end):
                self._process.start()
        try:
            self._pipe.send((work, arguments))
            while not should_stop():
                if not self._pipe.poll(PATIENCE):
                    continue
                kind, value = self._pipe.recv()
                if kind == "result":
                    return value
                if kind == "error":
                    raise value
                report(value)
                self._pipe.send(None)  # The work has waited for this, so a `report` that waits pauses it.
        except (EOFError, ConnectionError):
            raise InputError("a worker's process has ended; if memory ran out, use fewer --jobs") from None
        self.close()
        raise Stopped

    def run_once(self, *arguments: Any) -> Any:
        """Like `run`, and then ends the process."""
        with closing(self):
            return self.run(*arguments)

    def close(self) -> None:
        self._pipe.close()
        if self._process.pid:
            if not self._must_save:
                self._process.kill()
            self._process.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started in this block ignores Ctrl-C, even while it is still importing."""
    with ExitStack() as cleanup:
        if sys.platform == "win32":
            from ctypes import windll

            windll.kernel32.SetConsoleCtrlHandler(None, True)
            cleanup.callback(windll.kernel32.SetConsoleCtrlHandler, None, False)
        else:
            resource_tracker.ensure_running()  # Starting it later would unblock the signal again.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(pipe: Any) -> None:
    """The worker's side. It ends when the other side closes the pipe, or dies."""
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # Otherwise each worker starts a thread for every core.

    def send(kind: str, value: Any) -> None:
        with suppress(OSError):  # Nobody listens any more.
            pipe.send((kind, value))

    def report(progress: Any) -> None:
        send("progress", progress)
        with suppress(EOFError, OSError):
            pipe.recv()

    def should_stop() -> bool:
        """Nothing else is sent during the work, so a pipe that can be read has been closed."""
        try:
            return pipe.poll()
        except OSError:
            return True

    with suppress(EOFError, OSError):
        while True:
            work, arguments = pipe.recv()
            try:
                send("result", work(report, should_stop, *arguments))
            except Exception as error:
                error.add_note(format_exc())
                send("error", error)


def cpu_count() -> int:
    """The cores that may be used. joblib knows of a container's limits too, but it is slow to load."""
    import joblib

    return joblib.cpu_count()


def in_parallel(
    work: Callable[[Task, ShouldStop], Result],
    tasks: Iterable[Task],
    cores: int,
    should_stop: ShouldStop = lambda: False,
) -> list[Result]:
    """Returns `work` of each task, in order, or raises `Stopped`. The first error stops the other tasks."""
    abandoned = Event()

    def is_over() -> bool:
        return abandoned.is_set() or should_stop()

    def do(task: Task) -> Result:
        if not is_over():
            result = work(task, is_over)
            if not is_over():
                return result
        raise Stopped

    with ThreadPoolExecutor(cores) as threads:
        try:
            futures = [threads.submit(do, task) for task in tasks]
            for future in futures:
                while wait([future], PATIENCE).not_done:
                    pass
                future.result()
        finally:
            abandoned.set()  # Ctrl-C reaches only this thread, so tell the others.
    return [future.result() for future in futures]
