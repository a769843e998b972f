"""Keys, the mouse and dropped files, turned into actions."""

from functools import partial
from math import dist
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from ufo_evo.ui import actions
from ufo_evo.ui.actions import ACTIONS
from ufo_evo.ui.gui import Point
from ufo_evo.ui.keys import shortcut
from ufo_evo.ui.player import ARROWS

if TYPE_CHECKING:
    from ufo_evo.ui.app import App

CLICK_SLACK = 5  # px that the pointer may stray before a click becomes a drag
ZOOM_STEP = 1.25


class Events:
    def __init__(self, app: "App") -> None:
        self.app = app
        self._pressed_at: Point | None = None  # in the arena
        self._dragging = False

    def handle(self, event: pygame.Event) -> None:
        app = self.app
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            app.running = False
        elif event.type == pygame.DROPFILE:
            app.do(actions.load, Path(event.file))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._key(event)
        elif event.type == pygame.MOUSEWHEEL:
            self._wheel(event.y)
        elif event.type == pygame.MOUSEMOTION:
            self._move(event.pos)
        elif (
            event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            and event.button == pygame.BUTTON_LEFT
        ):
            self._move(event.pos)
            (self._press if event.type == pygame.MOUSEBUTTONDOWN else self._release)()

    @property
    def _in_arena(self) -> bool:
        return self.app.view.camera.viewport.collidepoint(self.app.gui.pointer)

    def _key(self, event: pygame.Event) -> None:
        player, down = self.app.player, event.type == pygame.KEYDOWN
        if player and event.key in ARROWS:
            player.keys = player.keys | {event.key} if down else player.keys - {event.key}
            player.target = None
        elif down and (key := shortcut(event, ACTIONS)):
            self.app.do(ACTIONS[key].act)

    def _wheel(self, notches: float) -> None:
        app = self.app
        if self._in_arena:
            app.view.camera.zoom_by(ZOOM_STEP**notches, app.gui.pointer)
            if app.follower:
                app.follower.leave_zoom_alone()
        else:
            app.pool_scroll -= 3 * int(notches)

    def _move(self, point: Point) -> None:
        app, (x, y) = self.app, self.app.gui.pointer
        app.gui.pointer = point
        if self._pressed_at and (self._dragging or dist(point, self._pressed_at) > CLICK_SLACK):
            self._dragging = True
            app.view.camera.pan((point[0] - x, point[1] - y))
            if app.follower:
                app.follower.steers_camera = False
        elif app.player and not app.player.keys and self._in_arena:
            app.player.target = app.view.camera.to_world(point)

    def _press(self) -> None:
        if not self.app.gui.press() and self._in_arena:
            self._pressed_at, self._dragging = self.app.gui.pointer, False

    def _release(self) -> None:
        app, point, self._pressed_at = self.app, self._pressed_at, None
        app.gui.release()
        if not point or self._dragging:
            return
        seat = app.view.seat_at(point)
        if seat is not None and seat < app.run.settings.population:
            app.follow(seat)
        elif changes := app.view.clicked_at(app.view.camera.to_world(point)):
            app.do(partial(actions.change, **changes))
        else:
            app.follow(None)
