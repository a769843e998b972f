"""Lays the window out, and draws each part in its place."""

import time

from pygame import Rect

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.screen import birth, chrome
from ufo_evo.ui.screen.actions import Actions, actions_for
from ufo_evo.ui.screen.brain_list import draw_brain_list
from ufo_evo.ui.screen.following import draw_followed
from ufo_evo.ui.screen.game import GameScreen
from ufo_evo.ui.screen.panels import WIDTH, Tabs
from ufo_evo.ui.screen.race import RaceScreen
from ufo_evo.ui.screen.side_by_side import SideBySideScreen
from ufo_evo.ui.screen.sketching import draw_pencil
from ufo_evo.ui.state.drawing import why_no_strokes
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.state.side_by_side import SideBySide
from ufo_evo.ui.views.base import View

PANEL_SECONDS = 0.1  # between redraws of the figures and buttons, while nobody touches anything
INSPECTOR_SECONDS = 0.04


class Screen:
    def __init__(self, state: State, display: Display) -> None:
        self.state, self.display, self.gui = state, display, Gui(display.surface)
        self.tabs, self._panel, self._arena = Tabs(state, display), Rect(), Rect()
        self._mode_screen: GameScreen | RaceScreen | SideBySideScreen | None = None
        self._show_run()

    @property
    def view_in_arena(self) -> View:
        screen = self._mode_screen
        return screen.view if isinstance(screen, GameScreen | RaceScreen) else self.view

    @property
    def tasks(self) -> dict[str, Actions]:
        return actions_for(self.state, self.display, self.tabs)

    @property
    def actions(self) -> Actions:
        return {key: action for actions in self.tasks.values() for key, action in actions.items()}

    def _show_run(self) -> None:
        state = self.state
        self.view = view_of(state.run.world, state.camera)
        state.on_deaths = self.view.note_deaths
        self.display.window.title = f"ufo_evo: {state.run.settings.scenario}"
        self._panel_due = 0.0

    def catch_up(self) -> None:
        """Called after input, which may have changed anything, even the run."""
        self._panel_due = 0
        if self.view.world is not self.state.run.world:
            self._show_run()

    def draw(self) -> None:
        state, gui, now = self.state, self.gui, time.monotonic()
        if self.view.world is not state.run.world:  # a command that waited for a test may have begun a run
            self._show_run()
        if now < self._panel_due and not state.shows_help and not state.shows_birth:
            self._draw_arena(self._arena, now)  # the rest is still in the window's surface
        else:
            self._panel_due = now + (INSPECTOR_SECONDS if state.follower else PANEL_SECONDS)
            self._draw_all(now)
        if gui.hint and not state.shows_help and not gui.held and gui.pointer != gui.clicked_at:
            chrome.draw_hint(gui, self._arena, *gui.hint)

    def _draw_all(self, now: float) -> None:
        state, gui = self.state, self.gui
        gui.surface, gui.scale = self.display.surface, self.display.scale_for(state.ui_scale)
        gui.controls, gui.hint, whole = {}, None, gui.surface.get_rect()
        room = chrome.draw_toolbar(gui, self.tasks, whole)
        width, bar = room.width - gui.px(WIDTH), gui.px(40)
        self._arena = Rect(0, bar, width, room.height - bar)
        self._panel = Rect(width, 0, room.width - width, room.height)
        self._draw_arena(self._arena, now)
        chrome.draw_top_bar(gui, state, self.actions["Enter"], Rect(0, 0, width, bar))
        self.tabs.draw(gui, self._panel)
        if state.shows_help:
            chrome.draw_help(gui, self.tasks, self.view_in_arena.legend, state.session, whole)

    def _draw_arena(self, arena: Rect, now: float) -> None:
        state, gui = self.state, self.gui
        if state.shows_birth:
            arena, below = arena.move_to(height=arena.height - gui.px(birth.HEIGHT)), arena
            birth.draw_birth(gui, state, below.move_to(top=arena.bottom, height=below.height - arena.height))
        state.camera.viewport = arena
        if not state.mode:
            self._mode_screen = None
            self._draw_run(arena, now)
        elif not self._mode_screen or self._mode_screen.mode is not state.mode:
            if isinstance(state.mode, Game):
                self._mode_screen = GameScreen(state, state.mode)
            elif isinstance(state.mode, Race):
                self._mode_screen = RaceScreen(state.mode)
            elif isinstance(state.mode, SideBySide):
                self._mode_screen = SideBySideScreen(state.mode)
        if self._mode_screen:
            self._mode_screen.draw(gui, arena, now)
        if state.brain_list:
            draw_brain_list(gui, state, state.brain_list, arena)
        if state.mending:
            chrome.draw_progress(gui, arena, state.mending)
        if state.notice.is_showing and not state.shows_help:
            chrome.draw_notice(gui, arena, state.notice)

    def _draw_run(self, arena: Rect, now: float) -> None:
        state, gui, view = self.state, self.gui, self.view
        follower, player = state.follower, state.player
        if follower:
            follower.update(gui.scale)
        elif player:
            state.camera.look_at(state.run.fleet.position[:, player.seat])
        view.followed = follower.seat if follower and not follower.fate else None
        view.inspected = follower.scene if follower else None
        view.lag = 0 if follower else state.pacer.lag(state.run.settings.tick_rate)
        leader = None if state.shows_clones else state.run.fittest_seat()
        view.draw(gui, arena, now, leader, player.seat if player else None)
        if follower and follower.is_saucer:
            draw_followed(gui, follower, state.shows_field)
        if state.is_drawing and not why_no_strokes(state):
            draw_pencil(gui, state)
