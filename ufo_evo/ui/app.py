"""The main loop."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from math import inf
from typing import Any

import pygame

from ufo_evo.errors import InputError
from ufo_evo.jobs import Job
from ufo_evo.sim.kernel import compile_progress
from ufo_evo.ui.display import Display
from ufo_evo.ui.events import BUTTON_EVENTS, CLOSING, Events
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.modes.base import Stack
from ufo_evo.ui.modes.watching import Watching
from ufo_evo.ui.screen import Screen, draw_splash
from ufo_evo.ui.state.session import Session
from ufo_evo.ui.state.shown import Notice, State

WELCOME = "Click a UFO to see what it senses. + speeds evolution up, Enter starts a game, and H is help."
COMPILING = "The first launch of a scenario compiles it, which takes some seconds. Later launches are quick."

LONG_WAIT = 3.0  # Key presses are dropped during a wait of more seconds than this.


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
        gc.freeze()  # Otherwise each full collection walks Numba's many objects, and drops several frames.
        self.state = State(session, seconds, generations)
        self.modes = Stack(self.state, self.display)
        self.screen = Screen(Watching(self.modes))
        self.events = Events(self.screen)
        self.state.notify(session.folder.warning or WELCOME, bool(session.folder.warning))

    def main_loop(self) -> None:
        with closing(self):
            while self.state.running and not self.signals:
                self.events.handle_waiting()
                mode, pacer = self.modes.top, self.modes.top.shown.pacer
                with self.pausing_on_mistakes():
                    for ticks in pacer.due_ticks(mode.shown.view.world.settings.tick_rate):
                        mode.advance(ticks)
                self.finish_frame()
                pacer.wait_for_next_frame()

    def finish_frame(self) -> None:
        """Collects the results of background jobs, and draws the frame."""
        with self.pausing_on_mistakes():
            self.state.update()
            self.state.do(self.modes.clips.finish)
            if self.state.mending and self.state.mending.job.wait(0):
                self.state.do(self.modes.opener("replays"))
        with self.pausing_on_mistakes():
            self.screen.draw()
        self.display.window.flip()

    @contextmanager
    def pausing_on_mistakes(self) -> Iterator[None]:
        """Pauses on an error in a user's own world. The notice stays until another takes its place."""
        try:
            yield
        except InputError as error:
            text = f"{error}. The file is read only at the start, so then quit and --resume"
            self.modes.top.shown.pacer.paused, self.state.notice = True, Notice(text, True, inf)
            self.state.session.broken = self.state.session.folder.run

    def close(self) -> None:
        with closing(self.state):
            self.modes.close_above(self.modes[0])
            self.display.window.destroy()
            gc.unfreeze()
            self.modes.clips.finish(None)

    def _behind_splash(self, work: Callable[[], Any], why: str = COMPILING) -> Any:
        """Does `work`, which may compile kernels, while the window stays alive and shows the progress."""
        began, shares = time.monotonic(), compile_progress()
        job = Job(lambda report, should_stop: work())
        while not job.wait(0.12):
            if self.signals or pygame.event.get(CLOSING):
                raise Abandoned
            if time.monotonic() > began + LONG_WAIT:  # An Esc that was meant to cancel would quit later.
                pygame.event.clear(pygame.KEYDOWN)
            pygame.event.clear(BUTTON_EVENTS)  # Other buttons may be under the pointer afterwards.
            gui = Gui(self.display.surface, self.display.scale_for(None))
            draw_splash(gui, time.monotonic() - began, why, next(shares))
            self.display.window.flip()
        return job.result()
