"""Gives each of pygame's events to a control, or else to the mode at the top of the stack."""

from functools import partial
from pathlib import Path

import pygame

from ufo_evo.ui.modes.base import Input, Mode
from ufo_evo.ui.screen import Screen

CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)
BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
BUTTON_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
PAD_BUTTON_EVENTS = (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP)
PAD_EVENTS = (pygame.CONTROLLERDEVICEADDED, pygame.CONTROLLERAXISMOTION, *PAD_BUTTON_EVENTS)
COMMANDS = (pygame.MOUSEBUTTONUP, pygame.KEYDOWN, pygame.DROPFILE, pygame.CONTROLLERBUTTONDOWN)


class Events:
    def __init__(self, screen: Screen) -> None:
        self.screen, self.stack, self.gui = screen, screen.stack, screen.gui
        self._held: tuple[Mode, object] | None = None
        """The mode and the run in whose arena a button went down. They keep the pointer until it comes up."""

    def handle_waiting(self) -> None:
        """Handles the waiting events. Those after a command wait until its result has been drawn."""
        while event := pygame.event.poll():
            self.stack.state.do(partial(self._route, event))
            self.screen.redraw_due = 0
            if event.type in COMMANDS:
                break

    def _route(self, event: pygame.Event) -> str | None:
        """Passes `event` to a button or to the top mode, and returns the notice to show."""
        mode, point = self.stack.top, self.gui.pointer
        if event.type in CLOSING:
            self.stack.state.running = False
        elif event.type == pygame.DROPFILE:
            return mode.handle(Input("drop", point, Path(event.file)))
        elif event.type == pygame.TEXTINPUT:
            return mode.handle(Input("text", point, event.text))
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP, *PAD_EVENTS):
            return mode.handle(Input("pad" if event.type in PAD_EVENTS else "key", point, event))
        elif event.type == pygame.MOUSEWHEEL:
            return mode.handle(
                Input("wheel" if self.screen.arena.collidepoint(point) else "scroll", point, event.y)
            )
        elif event.type == pygame.MOUSEMOTION or (event.type in BUTTON_EVENTS and event.button in BUTTONS):
            return self._point(event)
        return None

    def _point(self, event: pygame.Event) -> str | None:
        gui, mode, here = self.gui, self.stack.top, (self.stack.top, self.stack.state.run)
        before, gui.pointer = gui.pointer, self.stack.display.to_pixels(event.pos)
        arena = self.screen.arena.move_to(height=self.screen.arena.height - gui.px(mode.covered))
        is_held = self._held == here  # A key may have changed either of them in the middle of a drag.
        if is_held or arena.collidepoint(gui.pointer):
            mode.handle(Input("drag" if is_held else "hover", gui.pointer, before))
        if event.type == pygame.MOUSEBUTTONUP:
            self._held = None
            return mode.handle(Input("release", gui.pointer)) if is_held else gui.release()
        is_press = event.type == pygame.MOUSEBUTTONDOWN and not (
            event.button == pygame.BUTTON_LEFT and gui.press()
        )
        if is_press and arena.collidepoint(gui.pointer):
            self._held = here
            return mode.handle(Input("press", gui.pointer, event.button))
        return None
