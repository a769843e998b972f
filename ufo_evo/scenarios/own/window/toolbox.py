"""The bar of tools above the arena, and what the pointer does with each."""

from collections import deque
from functools import partial

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.maps.grid import MOST_CELLS, Map, stroke_between
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.things import Placed, things_text
from ufo_evo.settings import ERASE, PLACE, STROKE
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.modes.base import Action, Input
from ufo_evo.ui.modes.drawing import draw_sketch
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.pencil import MOST_UNDONE, Sketch
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, TEXT
from ufo_evo.ui.views.view import View
from ufo_evo.world.pen import colour_of

Edit = tuple[str, str]  # the key and the value of a change
LOOK, WALL, ERASER = "look", "wall", "erase"
HELPS = {
    LOOK: "Click a UFO to see why it does what it does. Dragging pans, and the wheel zooms",
    WALL: "Drag to draw a wall",
    ERASER: "Click a thing that you placed, or drag over a wall. The right button does this with any tool",
}
NOTHING_PLACED = "Nothing that you placed is there. The World tab sets how many other things there are"
THROW_GAIN, SLOWEST, FASTEST, CLICKED = 1.5, 60, 600, 200  # A drag of 1 px gives that many px/s; then px/s.
LEAST_DRAG, ERASER_REACH = 8, 22  # px on the screen


class Toolbox:
    def __init__(self, state: State, world: Own) -> None:
        self.state, self.world, self.tools, self.tool = state, world, world.rules.tools, LOOK
        can_draw = world.scene.map and Map.of(world.scene.map).cells.size <= MOST_CELLS
        self.names = [LOOK, *self.tools, *[WALL] * bool(can_draw), ERASER]
        self._held: tuple[str, Doubles] | None = None
        """The tool in use, and where in the arena its button went down."""
        self._sketch: Sketch | None = None
        self._undo: deque[tuple[str, list[Edit]]] = deque(maxlen=MOST_UNDONE)
        """What the tools did, in words, with the changes that would undo it."""

    def _help(self, name: str) -> str:
        return self.tools[name].help if name in self.tools else HELPS[name]

    def _pick(self, name: str) -> str:
        self.tool = name
        return self._help(name)

    def actions(self) -> dict[str, Action]:
        about = f"Pick a tool, with the keys 1 to {len(self.names)}"
        actions = {
            str(key): Action("", about, partial(self._pick, name)) for key, name in enumerate(self.names, 1)
        }
        return actions | {"U": Action("", "Undo the last use of a tool; so does Ctrl+Z", self.undo)}

    def draw_bar(self, gui: Gui, bar: Rect) -> None:
        row = Rect(bar.left + gui.px(10), bar.top + gui.px(2), bar.width - gui.px(18), gui.px(26))
        dot = gui.px(4)
        room = gui.buttons_at_right(row, [("", "Clear", self._clear), ("U", "Undo", self.undo)]) - row.left
        gui.explain(gui.controls["Clear"].rect, "Erase all that you have placed or drawn")
        labels = {
            name: f"{'    ' * (name in self.tools)}{name.replace('_', ' ').capitalize()}"
            for name in self.names
        }
        widths = np.array([gui.button_width(label) for label in labels.values()], float)
        widths += min((room - widths.sum()) / len(widths), gui.px(14))
        for (name, label), left, width in zip(labels.items(), widths.cumsum() - widths, widths, strict=True):
            rect = Rect(row.left + left, row.top, width - gui.px(3), row.height)
            gui.button(f"tool {name}", rect, label, partial(self._pick, name), on=name == self.tool)
            gui.explain(rect, self._help(name))
            if name in self.tools:
                x = max(rect.centerx - gui.letters(label, 12).width // 2 + dot, rect.left + dot + 2)
                pygame.draw.aacircle(gui.surface, colour_of(self.tools[name].colour), (x, rect.centery), dot)

    def wants(self, given: Input) -> bool:
        if given.kind == "press":
            self._held = self._sketch = None  # A key may have taken the last release away.
            return self.tool != LOOK and given.value != pygame.BUTTON_MIDDLE
        return given.kind in ("drag", "release") and self._held is not None

    def handle(self, given: Input) -> str | None:
        point, scene = self.state.camera.to_world(given.point), self.world.scene
        cell = complex(*point) / scene.ground.cell_width
        if given.kind == "press":
            tool = self.tool if given.value == pygame.BUTTON_LEFT else ERASER
            self._held = tool, point
            if tool == ERASER and (thing := self._thing_at(point)):
                self._held = LOOK, point
                return self._do(f"Erased: {thing.kind}", (ERASE, str(thing)))
            if tool in (WALL, ERASER) and WALL in self.names:
                self._sketch = Sketch(Map.of(scene.map or ""), cell, 1, is_wall=tool == WALL)
        elif given.kind == "drag" and self._sketch:
            self._sketch.extend(cell)
        elif given.kind == "release" and self._held:
            (tool, start), sketch, self._held, self._sketch = self._held, self._sketch, None, None
            if tool in self.tools:
                return self._place(tool, start, point)
            if sketch and (stroke := stroke_between(sketch.grid, Map(sketch.cells))):
                return self._do("Drawn: wall" if tool == WALL else "Erased: wall", (STROKE, stroke))
            if tool == ERASER:
                return NOTHING_PLACED
        return None

    def _thing_at(self, point: Doubles) -> Placed | None:
        return self.world.placed_near(point, ERASER_REACH / self.state.camera.scale)

    def _velocity(self, start: Doubles, end: Doubles) -> Doubles:
        """A drag's direction and length give a throw. A click throws at the middle of the arena."""
        way, speed = end - start, np.clip(THROW_GAIN * np.hypot(*(end - start)), SLOWEST, FASTEST)
        if np.hypot(*way) * self.state.camera.scale < LEAST_DRAG:
            way, speed = np.divide(self.world.size, 2) - start + (1e-3, 0), CLICKED
        return way / np.hypot(*way) * speed

    def _place(self, kind: str, start: Doubles, end: Doubles) -> str:
        is_thrown = self.tools[kind].is_thrown
        x, y = (100 * (start if is_thrown else end) / self.world.size).clip(0, 100).round(2).tolist()
        thing = str(Placed(kind, x, y, *(self._velocity(start, end).round().tolist() if is_thrown else ())))
        return self._do(f"{'Thrown' if is_thrown else 'Placed'}: {kind}", (PLACE, thing))

    def _clear(self) -> str:
        """Erases the placed things, and brings back the map that the run began with."""
        maps = self.world.scene.map or "", self.state.run.first_settings.grid
        stroke = stroke_between(*map(Map.of, maps)) if WALL in self.names else ""
        edits = [
            edit for edit in ((ERASE, things_text(self.world.scene.placed)), (STROKE, stroke)) if edit[1]
        ]
        return self._do("Cleared: all that you had placed or drawn", *edits) if edits else NOTHING_PLACED

    def _do(self, words: str, *edits: Edit) -> str:
        opposites, aftermath = [], None
        for key, value in edits:
            before = self.world.scene.map or ""
            aftermath = commands.edit(self.state, key, value)
            if key == STROKE:
                opposites.append((key, stroke_between(Map.of(self.world.scene.map or ""), Map.of(before))))
            else:
                opposites.append((ERASE if key == PLACE else PLACE, value))
        words = words.replace("_", " ")
        self._undo.append((words, opposites))
        return f"{words}. {aftermath or 'Fitness counts from now'}"

    def undo(self) -> str:
        if not self._undo:
            return "No tool has been used, so there is nothing to undo"
        words, edits = self._undo.pop()
        for edit in edits:
            commands.edit(self.state, *edit)
        return f"Undid the last use of a tool ({words.lower()})"

    def draw_pointer(self, gui: Gui, view: View) -> None:
        """Shows what a release would do."""
        if self.tool == LOOK or not (self._held or view.camera.viewport.collidepoint(gui.pointer)):
            return
        point, cell = view.camera.to_world(gui.pointer), self.world.scene.ground.cell_width
        name, start = self._held or (self.tool, point)
        with view.pen(gui) as pen:
            if self._sketch:
                draw_sketch(pen, self._sketch, cell)
            if tool := self.tools.get(name):
                pen.ring(start if tool.is_thrown else point, tool.radius, tool.colour)
                if tool.is_thrown and self._held:
                    pen.arrow(start, start + self._velocity(start, point) / THROW_GAIN, tool.colour, 3)
            elif name == WALL:
                pen.polygon((point // cell + [(0, 0), (1, 0), (1, 1), (0, 1)]) * cell, TEXT, filled=False)
            else:
                pen.ring(point, ERASER_REACH / view.camera.scale, TEXT if self._thing_at(point) else DIM)
