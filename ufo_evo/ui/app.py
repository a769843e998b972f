"""The main loop. It owns the run, and through it the fleet."""

import gc
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from math import inf
from typing import Any

import pygame
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.config import Setup
from ufo_evo.ui import chrome, panels
from ufo_evo.ui.display import open_window
from ufo_evo.ui.events import Events
from ufo_evo.ui.examiner import Examiner
from ufo_evo.ui.follower import Follower
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.pacer import Pacer
from ufo_evo.ui.player import Player
from ufo_evo.ui.session import Session
from ufo_evo.ui.views import view_of

LEAST_ROOM = (900, 590)  # points that the layout needs
USUAL_HEIGHT = 740  # points
NOTICE_SECONDS, ERROR_SECONDS = 4, 12
PANEL_SECONDS = 0.1  # between redraws of the figures and buttons, while nobody touches anything


class App:
    def __init__(
        self, session: Session, signals: Sequence[int] = (), seconds: float | None = None,
        generations: int | None = None, size: tuple[int, int] | None = None,
    ) -> None:  # fmt: skip
        """The window closes when `signals` is no longer empty, or at `seconds` or `generations`."""
        self.session, self.signals = session, signals
        self.last_second, self.last_generation = seconds, generations
        self.window = open_window(size)
        self.gui, self.events, self.pacer = Gui(self.window.get_surface()), Events(self), Pacer()
        self.ui_scale = session.folder.setup.settings.ui_scale
        self.running, self.is_full_screen, self.shows_help, self.shows_field = True, False, False, True
        self.tab, self.pool_scroll = "Run", 0
        self.examiner: Examiner | None = None
        self.notice, self._notice_is_error, self._notice_until = "", False, 0.0
        self._panel_due = 0.0

        self._behind_splash(session.start)
        gc.freeze()  # or each full collection walks Numba's many objects, and drops several frames
        self._show_new_run()
        warning = session.folder.warning
        self.notify(
            warning or "Click a UFO to see what it senses. + speeds evolution up, and H is help.",
            bool(warning),
        )

    @property
    def run(self) -> LiveRun:
        return self.session.run

    def main_loop(self) -> None:
        try:
            while self.running and not self.signals:
                self.frame()
                self.pacer.wait_for_next_frame()
        finally:
            self.close()

    def frame(self) -> None:
        for event in pygame.event.get():
            self.events.handle(event)
            self._panel_due = 0
        self.pacer.work(self.advance, self.run.settings.tick_rate)
        self.do(lambda app: app.session.folder.save_if_due())
        self._keep_exam_current()
        self.draw()
        self.window.flip()

    def close(self) -> None:
        with closing(self.session.folder):
            if self.examiner:
                self.examiner.stop()
            self.window.destroy()
            gc.unfreeze()

    def advance(self, ticks: int) -> None:
        run = self.run
        left = inf if self.last_second is None else run.settings.ticks(self.last_second) - run.ticks
        if left <= 0 or (self.last_generation is not None and run.generation >= self.last_generation):
            self.running = False
        elif self.player:
            for _ in range(int(min(ticks, left))):
                self.player.steer()
                run.advance(1, self.last_generation)
        else:
            run.advance(int(min(ticks, left)), self.last_generation)

    def do(self, act: Callable[..., str | None], *arguments: Any) -> None:
        """Carry out an action and show its notice. Bad input is a notice too, and the run goes on."""
        try:
            self.notify(act(self, *arguments))
        except InputError as error:
            self.notify(str(error), is_error=True)

    def notify(self, text: str | None, is_error: bool = False) -> None:
        if text:
            self.notice, self._notice_is_error = text, is_error
            self._notice_until = time.monotonic() + (ERROR_SECONDS if is_error else NOTICE_SECONDS)

    def begin(self, setup: Setup) -> None:
        self._behind_splash(lambda: self.session.begin(setup))
        self._show_new_run()

    def follow(self, seat: int | None) -> None:
        if self.follower and seat is None:
            self.view.camera.zoom = self._zoom_before_following
        elif not self.follower:
            self._zoom_before_following: float = self.view.camera.zoom
        self.follower: Follower | None = None if seat is None else Follower(self.view, seat)

    def _show_new_run(self) -> None:
        self.view = view_of(self.run.world)
        self.follower, self._panel_due = None, 0
        self.player: Player | None = None
        self.run.on_deaths = self._note_deaths
        self.window.title = f"ufo_evo: {self.run.settings.scenario}"

    def _note_deaths(self, seats: list[int]) -> None:
        self.view.note_deaths(seats)
        if self.follower:
            self.follower.note_deaths(seats)

    def _keep_exam_current(self) -> None:
        """A frozen fleet of one loaded brain is shown beside the baselines."""
        run = self.run
        genome = run.ga.founder if run.settings.frozen and not run.ga.pool.members else None
        if self.examiner and (
            self.examiner.genome is not genome or self.examiner.settings is not run.settings
        ):
            self.examiner.stop()
            self.examiner = None
        if genome is not None and not self.examiner:
            self.examiner = Examiner(run.settings, genome)

    def _behind_splash(self, work: Callable[[], None]) -> None:
        """Do `work`, which may compile kernels, while the window stays alive."""
        with ThreadPoolExecutor(1) as thread:
            job = thread.submit(work)
            while wait([job], timeout=0.12).not_done:
                pygame.event.pump()
                self._fit_gui()
                chrome.draw_splash(self.gui, time.monotonic())
                self.window.flip()
        job.result()

    def _fit_gui(self) -> None:
        surface = self.gui.surface = self.window.get_surface()
        wanted = self.ui_scale or max(surface.height / USUAL_HEIGHT, 1)
        self.gui.scale = min(wanted, surface.width / LEAST_ROOM[0], surface.height / LEAST_ROOM[1])
        self.gui.controls = {}

    def draw(self) -> None:
        gui, now = self.gui, time.monotonic()
        if now < self._panel_due and not self.follower and not self.shows_help:
            self._draw_arena(self.view.camera.viewport, now)  # the rest is still in the window's surface
            return
        self._panel_due = now + PANEL_SECONDS
        self._fit_gui()
        whole = gui.surface.get_rect()
        room = chrome.draw_toolbar(self, whole)
        width, bar = room.width - gui.px(panels.WIDTH), gui.px(40)
        self._draw_arena(Rect(0, bar, width, room.height - bar), now)
        chrome.draw_top_bar(self, Rect(0, 0, width, bar))
        panels.draw_panel(self, Rect(width, 0, room.width - width, room.height))
        if self.shows_help:
            chrome.draw_help(self, whole)

    def _draw_arena(self, arena: Rect, now: float) -> None:
        gui, self.view.camera.viewport = self.gui, arena
        if self.follower:
            self.follower.update(gui.scale)
        elif self.player:
            self.view.camera.look_at(self.run.fleet.position[:, self.player.seat])
        self.view.followed = self.follower.seat if self.follower and not self.follower.fate else None
        leader = None if self.examiner else self.run.fittest_seat()
        self.view.draw(gui, arena, now, leader, self.player.seat if self.player else None)
        if self.follower:
            self.follower.draw(gui, self.shows_field)
        if now < self._notice_until and not self.shows_help:
            chrome.draw_notice(gui, arena, self.notice, self._notice_is_error)
