"""The loop behind `evolve`: it shows progress, and an interrupt ends it between two ticks."""

import signal
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from ufo_evo.analysis.result import Result
from ufo_evo.errors import InputError
from ufo_evo.runs.base import Run, Stopped
from ufo_evo.runs.progress import ProgressLine
from ufo_evo.store.brain import Brain
from ufo_evo.store.folder import RunFolder, after_grace

PAUSE_SECONDS = 1.0  # after an interrupt, so that a second can stop a loop of runs


class Interrupts:
    """The first Ctrl-C is only noted. The second raises, as usual."""

    def __init__(self) -> None:
        self.count = 0

    def _note(self, *_: object) -> None:
        self.count += 1
        if self.count > 1:
            raise KeyboardInterrupt

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Counts Ctrl-Cs in the block, but only on the main thread and if there is no other handler."""
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if not is_usual or threading.current_thread() is not threading.main_thread():
            yield
            return
        signal.signal(signal.SIGINT, self._note)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    @contextmanager
    def survived(self) -> Iterator[None]:
        """Suppresses `Stopped` and KeyboardInterrupt, unless there has been a second Ctrl-C."""
        try:
            yield
        except (Stopped, KeyboardInterrupt):
            if self.count > 1:
                raise KeyboardInterrupt from None


def _warn(text: str | None) -> None:
    if text:  # blames the caller of `evolve`
        warnings.warn(f"evolve: {text}", RuntimeWarning, stacklevel=4)


def train(run: Run, folder: RunFolder | None, interrupts: Interrupts, progress: bool | None) -> Result:
    is_cut = False
    run.should_stop = after_grace(lambda: is_cut or interrupts.count > 0)
    try:
        with closing(ProgressLine(run, progress)) as line, suppress(Stopped):
            while run.progress < 1 and not interrupts.count:
                run.train_a_little()
                line.update()
                if folder and (notice := folder.save_if_due()):
                    line.close()
                    _warn(notice)
    except KeyboardInterrupt:  # perhaps in the middle of a tick, which no checkpoint may hold
        is_cut = True
    except InputError:  # in the user's own world, whose tick has changed nothing
        if folder and run.scenario.code_digest:
            with suppress(InputError):
                folder.save()
        raise
    if folder:
        try:
            with interrupts.survived():
                (folder.save_champion if is_cut else folder.save)()
        except InputError as error:  # raising would lose the result too
            _warn(str(error))
    if interrupts.count > 1:
        raise KeyboardInterrupt

    champion = None
    with interrupts.survived():
        champion = Brain._champion_of(run)
    is_interrupted = is_cut or interrupts.count > 0 or not champion
    if not champion:
        origin = {"seed": run.settings.seed, "generation": run.generation, "fitness": None}
        champion = Brain._of(run.settings, run.best_at_hand(), origin)
    history = [run.history[index] for index in range(run.generation)]

    again = " Interrupt again at once to stop the program." if interrupts.count else ""
    interrupted = f"Interrupted at generation {run.generation:,}, so the result is unfinished.{again}"
    _warn(interrupted if is_interrupted else run.shortfall())
    if interrupts.count:
        time.sleep(PAUSE_SECONDS)
    return Result(champion, run.settings.seed or 0, history, interrupted=is_interrupted)
