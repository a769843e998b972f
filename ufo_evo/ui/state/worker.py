"""Long work in another process, so that the window keeps its frame rate.

It must share no lock with the window: a signal to the process group could kill it while it holds one.
"""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ufo_evo.errors import InputError


class Worker:
    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        """Calls `work(send, is_stopped, *arguments)`. An InputError that it raises is its last news."""
        context = multiprocessing.get_context("spawn")
        self._line, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, work, *arguments), daemon=True)
        self._process.start()
        far_end.close()
        self.is_over = False

    def news(self) -> list[Any]:
        """What it has sent since the last call."""
        news = []
        try:
            while not self.is_over and self._line.poll():
                news.append(self._line.recv())
        except (EOFError, OSError):
            self.is_over = True
        return news

    def ask_to_stop(self) -> None:
        self._line.close()
        self.is_over = True

    def join(self) -> None:
        self._process.join()

    def kill(self) -> None:
        """For work that has nothing to save."""
        self.ask_to_stop()
        self._process.kill()
        self.join()


def _work(line: Connection, work: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which then stops this

    def send(news: Any) -> None:
        with suppress(OSError):  # nobody listens any more
            line.send(news)

    def is_stopped() -> bool:
        """The window sends nothing, so any stir means that it has hung up, or has been killed."""
        try:
            return line.poll()
        except OSError:
            return True

    try:
        work(send, is_stopped, *arguments)
    except InputError as error:
        send(error)
