"""What the pointer does in the arena. Points are in window pixels."""

from math import dist

import pygame

from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.ui.camera import Point
from ufo_evo.ui.interactions.player import PlayerControls
from ufo_evo.ui.state import commands, racing
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.state.drawing import start_lap_at, why_no_strokes
from ufo_evo.ui.state.pencil import ERASER, StationSketch
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.views.base import View

CLICK_SLACK = 5  # px that the pointer may stray before a click becomes a drag
ZOOM_STEP = 1.25
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Tool:
    """One object lasts from a press to its release. With every tool, the wheel zooms."""

    def __init__(self, state: State, view: View) -> None:
        self.state, self.view = state, view

    def hover(self, point: Point) -> None:
        """The pointer moved with its button up."""

    def press(self, point: Point) -> None:
        """The button went down."""

    def drag(self, start: Point, end: Point) -> None:
        """The pointer moved with its button down."""

    def release(self, point: Point) -> str | None:
        """The button came up. Returns the notice to show."""

    def key(self, code: int, down: bool) -> bool:
        """Returns whether the tool took the key, which is then no shortcut."""
        return False

    def text(self, typed: str) -> None:
        """Some letters were typed."""

    def wheel(self, point: Point, notches: float) -> None:
        self.view.camera.zoom_by(ZOOM_STEP**notches, point)
        if self.state.follower:
            self.state.follower.leave_zoom_alone()


class Select(Tool):
    """A click follows a UFO or stops following it, and a drag pans."""

    def __init__(self, state: State, view: View, only_pans: bool = False) -> None:
        super().__init__(state, view)
        self._panning = only_pans

    def press(self, point: Point) -> None:
        self._pressed_at = point

    def drag(self, start: Point, end: Point) -> None:
        self._panning = self._panning or dist(end, self._pressed_at) > CLICK_SLACK
        if self._panning:
            self.view.camera.pan((end[0] - start[0], end[1] - start[1]))
            if self.state.follower:
                self.state.follower.steers_camera = False

    def release(self, point: Point) -> str | None:
        if self._panning or self.state.mode:
            return None
        state = self.state
        for run in state.run.species:
            seat = self.view.seat_at(point, run.world)
            if seat is not None and seat < run.settings.population:
                if run is not state.run:
                    state.show_species(run.settings.species)
                state.follow(seat)
                return None
        if state.follower:
            state.follow(None)
        elif changes := self.view.clicked_at(self.view.camera.to_world(point)):
            return commands.change(state, **changes)
        return None


class Steer(Select):
    """The pointer leads the player's saucer, or the arrow keys push it."""

    def __init__(self, state: State, view: View, player_controls: PlayerControls) -> None:
        super().__init__(state, view)
        self.player_controls = player_controls

    def hover(self, point: Point) -> None:
        if not self.player_controls.pushes:
            self.player_controls.target = self.view.camera.to_world(point)

    def key(self, code: int, down: bool) -> bool:
        if code in ARROWS:
            (self.player_controls.pushes.add if down else self.player_controls.pushes.discard)(ARROWS[code])
            self.player_controls.target = None
        return code in ARROWS


class Browse(Tool):
    """Over the list of brains. A letter or a digit begins a name, which then takes every key."""

    def __init__(self, state: State, view: View, brain_list: BrainList) -> None:
        super().__init__(state, view)
        self.brain_list = brain_list

    def press(self, point: Point) -> None:
        self.brain_list.name = None

    def wheel(self, point: Point, notches: float) -> None:
        self.brain_list.first_row -= 3 * int(notches)

    def text(self, typed: str) -> None:
        self.brain_list.type(typed)

    def key(self, code: int, down: bool) -> bool:
        if down and self.brain_list.name is None and code < 0x110000 and chr(code).isalnum():
            self.brain_list.name = ""
        if (name := self.brain_list.name) is None:
            return False
        if down and code in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.state.do(lambda: racing.save_as(self.state))
        elif down:
            self.brain_list.name = {pygame.K_BACKSPACE: name[:-1], pygame.K_ESCAPE: None}.get(code, name)
        return True


class Pen(Tool):
    """The stroke is shown as it is made, and the world gets it when the button comes up."""

    def __init__(self, state: State, view: View, tip: str) -> None:
        super().__init__(state, view)
        self.tip = tip

    def press(self, point: Point) -> None:
        self.state.pencil.press(MapSettings.of(self.state.run.settings), self.state.cell_at(point), self.tip)

    def drag(self, start: Point, end: Point) -> None:
        if sketch := self.state.pencil.sketch:
            sketch.extend(self.state.cell_at(end))

    def release(self, point: Point) -> str | None:
        state, sketch = self.state, self.state.pencil.sketch
        notice = state.pencil.release(state.run)
        if (
            isinstance(sketch, StationSketch) and not sketch.digit
        ):  # no station was held, and none can be added
            return start_lap_at(state, state.cell_at(point)) or notice
        return notice


def tool_for(state: State, view: View, button: int = pygame.BUTTON_LEFT) -> Tool:
    if state.brain_list:
        return Browse(state, view, state.brain_list)
    if state.is_drawing and not why_no_strokes(state) and button != pygame.BUTTON_MIDDLE:
        return Pen(state, view, state.pencil.tip if button == pygame.BUTTON_LEFT else ERASER)
    if state.player_controls and button == pygame.BUTTON_LEFT:
        return Steer(state, view, state.player_controls)
    return Select(state, view, only_pans=button != pygame.BUTTON_LEFT)
