"""The main loop. It joins the state to the screen, and nothing else in `ui` imports it."""

import gc
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import Any

import pygame

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.screen.chrome import draw_splash
from ufo_evo.ui.screen.events import CLOSING, Events
from ufo_evo.ui.screen.layout import Screen
from ufo_evo.ui.state.polling import poll
from ufo_evo.ui.state.session import Session
from ufo_evo.ui.state.shown import State

WELCOME = "Click a UFO to see what it senses. + speeds evolution up, Enter starts a game, and H is help."
COMPILING = "The first launch of a scenario compiles it, which takes some seconds. Later launches are quick."


class Abandoned(Exception):
    """The user quit while a run was getting ready. Its thread cannot be stopped, and is still at work."""


class App:
    def __init__(
        self, session: Session, signals: Sequence[int] = (), seconds: float | None = None,
        generations: int | None = None, size: tuple[int, int] | None = None,
    ) -> None:  # fmt: skip
        """The window closes when `signals` is no longer empty, or at `seconds` or `generations`."""
        self.signals, self.display = signals, Display(size)
        session.start(self._behind_splash)
        gc.freeze()  # or each full collection walks Numba's many objects, and drops several frames
        self.state = State(session, seconds, generations)
        self.screen = Screen(self.state, self.display)
        self.events = Events(self.state, self.screen)
        self.state.notify(session.folder.warning or WELCOME, bool(session.folder.warning))

    def main_loop(self) -> None:
        with closing(self):
            while self.state.running and not self.signals:
                self.frame()
                self.state.pacer.wait_for_next_frame()

    def frame(self) -> None:
        state = self.state
        for event in pygame.event.get():
            self.events.handle(event)
        with state.pausing_on_mistakes():
            state.pacer.work(state.advance, (state.mode or state.run.settings).tick_rate)
        with state.pausing_on_mistakes():
            poll(state)
        with state.pausing_on_mistakes():
            self.screen.draw()
        self.display.window.flip()

    def close(self) -> None:
        with closing(self.state.session):
            self.state.stop_workers()
            self.display.window.destroy()
            gc.unfreeze()

    def _behind_splash(self, work: Callable[[], Any], why: str = COMPILING) -> Any:
        """Do `work`, which may compile kernels, while the window stays alive."""
        thread = ThreadPoolExecutor(1)
        job = thread.submit(work)
        thread.shutdown(wait=False)
        while wait([job], timeout=0.12).not_done:
            if self.signals or pygame.event.get(CLOSING):
                raise Abandoned
            draw_splash(Gui(self.display.surface, self.display.scale_for(None)), time.monotonic(), why)
            self.display.window.flip()
        return job.result()
