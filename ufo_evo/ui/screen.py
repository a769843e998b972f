"""Lays the window out, and has each part drawn in its place."""

import time

from pygame import Rect

from ufo_evo.ui import chrome
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.watching import Watching
from ufo_evo.ui.theme import PANEL

PANEL_WIDTH, TOP_BAR = 310, 40  # points


class Screen:
    def __init__(self, watching: Watching) -> None:
        self.watching, self.stack, self.state = watching, watching.stack, watching.state
        self.gui, self.arena = Gui(self.stack.display.surface), Rect()
        self.redraw_due = 0.0
        """When to draw more than the arena. Until then the rest stays in the window's surface."""
        self._drawn: tuple[object, ...] = ()

    def draw(self) -> None:
        gui, mode, now = self.gui, self.stack.top, time.monotonic()
        if now < self.redraw_due and self._drawn == (mode, self.state.run):
            self._draw_arena(now)
        else:
            self.redraw_due, self._drawn = now + mode.redraw_seconds, (mode, self.state.run)
            self._draw_all(now)
        if gui.hint and not gui.held and gui.pointer != gui.clicked_at:
            chrome.draw_hint(gui, self.arena, *gui.hint)

    def _draw_all(self, now: float) -> None:
        gui, mode, display = self.gui, self.stack.top, self.stack.display
        gui.surface, gui.scale = display.surface, display.scale_for(self.state.ui_scale)
        gui.controls, gui.hint, actions = {}, None, mode.actions()
        room = chrome.draw_toolbar(gui, actions, gui.surface.get_rect())
        width, bar = room.width - gui.px(PANEL_WIDTH), gui.px(TOP_BAR)
        self.arena, panel = (
            Rect(0, bar, width, room.height - bar),
            Rect(width, 0, room.width - width, room.height),
        )
        self._draw_arena(now)
        chrome.draw_top_bar(gui, self.state, mode.shown.view, actions["Enter"], Rect(0, 0, width, bar))
        gui.surface.fill(PANEL, panel)
        column = Column(gui, panel.inflate(-gui.px(28), 0))
        with gui.clipped(panel):
            if mode.tab:
                self.watching.draw_tabs(column, mode.tab)
            mode.draw_panel(column)
        mode.draw_over_all(gui)

    def _draw_arena(self, now: float) -> None:
        gui, state, mode = self.gui, self.state, self.stack.top
        mode.draw_arena(gui, self.arena, now)
        if state.mending:
            share, words = state.mending.progress()
            chrome.draw_progress(gui, self.arena, share, f"Mending #{state.mending.serial}: {words}")
        if state.notice.is_showing:
            chrome.draw_notice(
                gui, self.arena.move_to(height=self.arena.height - gui.px(mode.covered)), state.notice
            )
