"""Routes each event to a control, a panel, the arena's tool or a shortcut."""

from pathlib import Path

import pygame

from ufo_evo.maps.formats import is_map_file
from ufo_evo.store.layout import CHAMPION
from ufo_evo.ui.camera import Point
from ufo_evo.ui.screen import gamepad
from ufo_evo.ui.screen.keys import shortcut
from ufo_evo.ui.screen.layout import Screen
from ufo_evo.ui.screen.tools import Tool, tool_for
from ufo_evo.ui.state import commands, drawing, racing
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.shown import State

CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)
BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
BUTTON_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Events:
    def __init__(self, state: State, screen: Screen) -> None:
        self.state, self.screen, self.gui = state, screen, screen.gui
        self._held: Tool | None = None
        """The tool that was pressed keeps the pointer until the button comes up."""
        self._gamepads = gamepad.Gamepads()

    def handle(self, event: pygame.Event) -> None:
        self.state.do(lambda: self._route(event))
        self.screen.catch_up()

    def _route(self, event: pygame.Event) -> str | None:
        """Returns the notice to show."""
        if event.type in CLOSING:
            self.state.running = False
        elif event.type == pygame.DROPFILE:
            return self._drop(Path(event.file))
        elif event.type == pygame.TEXTINPUT:
            self._tool.text(event.text)
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            return self._key(event)
        elif event.type in gamepad.EVENTS:
            key = self._gamepads.handle(event, self.state.player_controls)
            return self.screen.actions[key].act() if key and isinstance(self.state.mode, Game) else None
        elif event.type == pygame.MOUSEWHEEL and self._in_arena:
            self._tool.wheel(self.gui.pointer, event.y)
        elif event.type == pygame.MOUSEWHEEL:
            self.screen.tabs.shown.wheel(event.y)
        elif event.type == pygame.MOUSEMOTION:
            self._move(event.pos)
        elif event.type in BUTTON_EVENTS and event.button in BUTTONS:
            self._move(event.pos)
            if event.type == pygame.MOUSEBUTTONUP:
                return self._release()
            self._press(event.button)
        return None

    @property
    def _tool(self) -> Tool:
        return tool_for(self.state, self.screen.view_in_arena)

    @property
    def _in_arena(self) -> bool:
        return self.state.camera.viewport.collidepoint(self.gui.pointer)

    def _drop(self, path: Path) -> str:
        if is_map_file(path):
            return drawing.open_file(self.state, path)
        if self.state.brain_list or (path.is_dir() and not (path / CHAMPION).exists()):
            return racing.add_to_brain_list(self.state, path)
        return commands.load(self.state, path)

    def _key(self, event: pygame.Event) -> str | None:
        down, actions = event.type == pygame.KEYDOWN, self.screen.actions
        if not self._tool.key(event.key, down) and down and (key := shortcut(event, actions)):
            return actions[key].act()
        return None

    def _move(self, position: Point) -> None:
        before, self.gui.pointer = self.gui.pointer, self.screen.display.to_pixels(position)
        if self._held:
            self._held.drag(before, self.gui.pointer)
        elif self._in_arena:
            self._tool.hover(self.gui.pointer)

    def _press(self, button: int) -> None:
        if not (button == pygame.BUTTON_LEFT and self.gui.press()) and self._in_arena:
            self._held = tool_for(self.state, self.screen.view_in_arena, button)
            self._held.press(self.gui.pointer)

    def _release(self) -> str | None:
        tool, self._held = self._held, None
        if tool and tool.view is self.screen.view_in_arena:  # a key may have changed the run in mid-drag
            return tool.release(self.gui.pointer)
        return self.gui.release()
