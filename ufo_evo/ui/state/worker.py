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

Send = Callable[[Any], None]


class Worker:
    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        """Calls `work(send, is_stopped, *arguments)`. An InputError that it raises is its last message."""
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, work, *arguments), daemon=True)
        self._process.start()
        far_end.close()
        self.is_over = False

    def receive(self) -> list[Any]:
        """Returns the messages that it has sent since the last call."""
        messages = []
        try:
            while not self.is_over and self._pipe.poll():
                messages.append(self._pipe.recv())
        except (EOFError, OSError):
            self.is_over = True
        return messages

    def stop(self) -> None:
        """Asks the work to end, and waits until it has."""
        self._pipe.close()
        self.is_over = True
        self._process.join()

    def kill(self) -> None:
        """Ends the process at once. For work that has nothing to save."""
        self._process.kill()
        self.stop()


def _work(pipe: Connection, work: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which then stops this

    def send(message: Any) -> None:
        with suppress(OSError):  # nobody listens any more
            pipe.send(message)

    def is_stopped() -> bool:
        """The window sends nothing, so a readable pipe means that it has closed its end, or died."""
        try:
            return pipe.poll()
        except OSError:
            return True

    try:
        work(send, is_stopped, *arguments)
    except InputError as error:
        send(error)
