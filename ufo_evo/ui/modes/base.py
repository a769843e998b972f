"""A mode, and the stack of them."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from math import dist
from typing import Any, Literal, NamedTuple

import pygame
from pygame import Rect

from ufo_evo.ui.camera import Point
from ufo_evo.ui.clips import Clips
from ufo_evo.ui.display import Display
from ufo_evo.ui.follower import Follower
from ufo_evo.ui.gui import Act, Column, Gui
from ufo_evo.ui.keys import shortcut
from ufo_evo.ui.player import Controls
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.pacer import SPEEDS, Pacer
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.views.view import View

TASKS = {
    "Time": ["Space", "P", ".", "-", "+", "E"],
    "Runs": [*"SLKRNB", "Tab"],
    "Take part": ["Enter", *"1FDXMU"],
    "Look": [*"VWYTQOIGAZ"],
    "Window": ["J", "C", "F11", "H", "Esc"],
}
"""The keys, as the toolbar and the help page group them."""
CLICK_SLACK = 5  # px that the pointer may stray before a click becomes a drag
ZOOM_STEP = 1.25
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Input(NamedTuple):
    """Something that the user did, other than on a button. The pointer's kinds come only from the arena."""

    kind: Literal[
        "press", "drag", "release", "click", "hover", "wheel", "scroll", "key", "text", "drop", "pad"
    ]
    point: Point
    value: Any = None
    """It depends on the kind: a button, a drag's start, wheel notches, text, a path or pygame's event."""


class Action(NamedTuple):
    """What one key does. The shortcuts, the toolbar and the help page are all made from these."""

    label: str
    """The text of its toolbar button. It is empty if its button is elsewhere."""
    help: str
    act: Act
    applies: bool = True
    """An action that does not apply is hidden, and pressing its key says why."""
    is_lit: bool = False


class Extras:
    """What a scenario adds to watching a run. If it has a module `window`, its `extras_for` makes them."""

    tabs: Mapping[str, Callable[[Column], None]] = {}
    """Further tabs of the side panel, with what draws each."""
    draw_bar: Callable[[Gui, Rect], None] | None = None
    """Draws a bar above the arena."""
    draw_score: Callable[[Column], None] | None = None
    """Draws the Run tab's headlines, in place of the usual ones."""
    draw_brain: Callable[[Column, Follower], None] | None = None
    """Draws the followed UFO's brain, in place of its network."""

    def wants(self, given: Input) -> bool:
        """Whether `handle` should get this input."""
        return False

    def handle(self, given: Input) -> str | None:
        return None

    def actions(self) -> dict[str, Action]:
        return {}

    def draw_arena(self, gui: Gui, view: View) -> None:
        """Called in each frame, after the world has been drawn."""


class Mode:
    """One layer of the window's behaviour. It leaves whatever it does not handle to the mode below."""

    below: "Mode"
    covered = 0
    """How many points at the bottom of the arena this mode covers. Notices are drawn above them."""
    redraw_seconds = 0.1
    """The time between redraws of the figures and the buttons, while there is no input."""

    def __init__(self, stack: "Stack") -> None:
        self.stack, self.state = stack, stack.state

    @property
    def shown(self) -> "WorldMode":
        """The mode whose world is in the arena."""
        return self.below.shown

    @property
    def tab(self) -> str | None:
        """The side panel's tab that is lit. With None, there are no tabs."""
        return self.below.tab

    @property
    def extras(self) -> Extras:
        return self.below.extras

    @property
    def suits_a_new_run(self) -> bool:
        """Whether it stays open when the window turns to another run."""
        return False

    def advance(self, ticks: int) -> None:
        self.below.advance(ticks)

    def note_deaths(self, slots: list[int]) -> None:
        """Called with the run's dead, before any is replaced."""
        self.below.note_deaths(slots)

    def handle(self, given: Input) -> str | None:
        """Returns the notice to show."""
        return self.below.handle(given)

    def actions(self) -> dict[str, Action]:
        return self.below.actions() | {"Esc": Action("Close", "Close this", self.leave)}

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        self.below.draw_arena(gui, arena, now)

    def draw_panel(self, column: Column) -> None:
        self.below.draw_panel(column)

    def draw_over_all(self, gui: Gui) -> None:
        """Called last in a frame."""

    def leave(self) -> str | None:
        self.stack.close_above(self.below)
        return None

    def show_ancestors(self, serial: int) -> str:
        """Opens the line of `serial` in the Story tab."""
        return self.below.show_ancestors(serial)

    def closed(self) -> None:
        """Called when it has left the stack."""


class WorldMode(Mode):
    """A mode that fills the arena with a world of its own. The modes below it wait."""

    view: View
    controls: Controls | None = None
    """The controls of the UFO that the user is flying, if any. Such a flight runs in real time."""
    filmed: Rect | None = None
    """The part of the window that a clip shows, if that is not the whole arena."""
    _pressed_at: Point | None = None
    """Where the left button went down, until the pointer strays from there."""

    def __init__(self, stack: "Stack") -> None:
        super().__init__(stack)
        self.pacer = Pacer()

    @property
    def shown(self) -> "WorldMode":
        return self

    @property
    def tab(self) -> str | None:
        return None

    @property
    def extras(self) -> Extras:
        return Extras()

    def handle(self, given: Input) -> str | None:
        """The wheel zooms, a drag pans, and the pointer or the arrow keys steer."""
        (kind, point, value), camera, controls = given, self.view.camera, self.controls
        if kind == "press":
            self._pressed_at = point if value == pygame.BUTTON_LEFT else None
        elif kind == "drag" and (not self._pressed_at or dist(point, self._pressed_at) > CLICK_SLACK):
            self._pressed_at = None
            camera.pan((point[0] - value[0], point[1] - value[1]))
        elif kind == "release" and self._pressed_at:
            return self.stack.top.handle(Input("click", point))
        elif kind == "wheel":
            camera.zoom_by(ZOOM_STEP**value, point)
        elif kind == "hover" and controls and not controls.pushes:
            controls.target = camera.to_world(point)
        elif kind == "key" and controls and value.key in ARROWS:
            controls.push(ARROWS[value.key], value.type == pygame.KEYDOWN)
        elif kind == "key" and value.type == pygame.KEYDOWN:
            key = shortcut(value, self.stack.top.actions())
            return self.stack.press(key) if key else None
        elif kind == "drop":
            return self.below.handle(given)
        return None

    def actions(self) -> dict[str, Action]:
        state, display, has_speeds = self.state, self.stack.display, not self.controls
        world, is_zoomed = self.view.world, self.view.camera.zoom > 1
        pause = "Paused" if self.pacer.paused else "Pause"
        return {
            "Space": Action(pause, "Pause or resume", self._pause, is_lit=self.pacer.paused),
            "P": Action(pause, "Pause or resume", self._pause, False, self.pacer.paused),
            ".": Action("Step", "Run one tick", self._step, has_speeds),
            "-": Action("Slower", "Slower, down to 0.1x", partial(self._shift_speed, -1), has_speeds),
            "+": Action("Faster", "Faster, with no limit", partial(self._shift_speed, 1), has_speeds),
            "Tab": Action("", "Switch scenario; each run is kept", partial(commands.switch, state)),
            "Enter": Action("", "Play against what has evolved", self.stack.opener("play")),
            "Z": Action("Fit" if is_zoomed else "", "Show the whole arena", self._show_all, world.has_arena),
            "J": Action("Clip", "Save the last ten seconds as a GIF", partial(self.stack.clips.save, state)),
            "C": Action("", "Save a screenshot", partial(display.screenshot, state.session.scenario)),
            "F11": Action("", "Full screen, or back", display.toggle_full_screen),
            "H": Action("Help", "This page", self.stack.opener("help")),
            "Esc": Action("Close", "Go back to the run", self.leave),
        }

    def leave(self) -> str | None:
        """The notice takes the place of this mode's instructions."""
        return super().leave() or "Back at the run"

    def _pause(self) -> str:
        self.pacer.paused = not self.pacer.paused
        return "Paused" if self.pacer.paused else "Running"

    def _step(self) -> str:
        self.pacer.paused = True
        self.stack.top.advance(1)
        return "Stepped one tick"

    def _shift_speed(self, steps: int) -> str:
        if self.controls:
            return "You fly in real time"
        index = min(max(SPEEDS.index(self.pacer.speed) + steps, 0), len(SPEEDS) - 1)
        return commands.set_speed(self.state, self.pacer, SPEEDS[index])

    def _show_all(self) -> str:
        self.view.camera.show_all()
        return "The whole arena: the wheel zooms, and dragging pans"


class Stack(list[Mode]):
    def __init__(self, state: State, display: Display) -> None:
        self.state, self.display, self.clips = state, display, Clips()

    @property
    def top(self) -> Mode:
        return self[-1]

    def push(self, mode: Mode) -> None:
        mode.below = self.top
        self.append(mode)

    def close_above(self, mode: Mode) -> None:
        while self.top is not mode:
            self.pop().closed()

    def open(self, mode: Mode) -> None:
        """Closes all that is above the run, and opens `mode` there."""
        self.close_above(self[0])
        self.push(mode)

    def opener(self, name: str, *arguments: Any) -> Callable[[], str | None]:
        """A command that enters the mode in the module `name`."""
        return lambda: import_module(f"ufo_evo.ui.modes.{name}").enter(self, *arguments)

    def press(self, key: str) -> str | None:
        """Does what `key` does now."""
        return self.top.actions()[key].act()
