"""The Instincts tab: a picture and a sentence for each instinct, and buttons that change just that one."""

from functools import partial

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.scenarios.own.declarations import WALL
from ufo_evo.scenarios.own.habits import Habit
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.window.observer import Observer
from ufo_evo.settings import FORGET, TAKE
from ufo_evo.store.brain import read_brain, shortest
from ufo_evo.store.brain_list import Entry
from ufo_evo.ui.camera import as_pairs
from ufo_evo.ui.follower import Follower
from ufo_evo.ui.gui import Column, Gui, Scroll
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, TEXT, WELL, blend
from ufo_evo.ui.views.shapes import PAINTERS
from ufo_evo.world.pen import colour_of

ROW, FOLLOWED_ROW = 70, 52  # points
PICTURE_HELP = (
    "The thing is in the middle, and any tail shows where it came from. An arrow is the push on a UFO there."
)


class InstinctsTab:
    def __init__(self, state: State, observer: Observer) -> None:
        self.state, self.observer, self.world, self.scroll = state, observer, observer.world, Scroll()
        self._donor: Entry | None = None
        self._has_looked = False
        self._followed: tuple[object, dict[str, Habit]] = None, {}

    def draw(self, column: Column) -> None:
        kinds, instincts = self.observer.kinds, self.world.rules.instincts
        rows = [(float(ROW), partial(self._draw_row, kind=kind)) for kind in kinds]
        if not self.state.session.search:
            rows.append((33, partial(self._draw_donor)))
        if absent := [one.words or kind for kind, one in instincts.items() if kind not in kinds]:
            rows.append((50, partial(Column.paragraph, text=f"Not in this world yet: {', '.join(absent)}.")))
        column.scrolled(rows, self.scroll)

    def _draw_row(self, column: Column, kind: str) -> None:
        gui, is_locked = column.gui, getattr(self.world.settings, f"lock_{kind}")
        words = self._draw_habit(column, kind, self.observer.habits[kind])
        row = Rect(words.left, words.bottom - gui.px(21), words.width, gui.px(21))
        buttons = {
            "Forget": (self._forget, "Every brain gets a new random instinct for this, and must relearn it"),
            "Lock": (self._lock, "Every brain gets the pool's version of this, which stops evolving"),
            "Take": (self._take, "Every brain gets this instinct from the saved brain that is named below"),
        }
        for index, (label, (act, about)) in enumerate(() if self.state.session.search else buttons.items()):
            rect = row.move_to(left=row.left + index * row.width // 3, width=row.width // 3 - gui.px(3))
            gui.button(f"{label} {kind}", rect, label, partial(act, kind), on=label == "Lock" and is_locked)
            gui.explain(rect, about)

    def _draw_habit(self, column: Column, kind: str, habit: Habit) -> Rect:
        """Returns the room beside the picture."""
        gui, side = column.gui, column.rect.height - column.gui.px(6)
        picture, instinct = Rect(column.rect.topleft, (side, side)), self.world.rules.instincts[kind]
        _draw_picture(gui, picture, habit, colour_of(instinct.colour), kind == WALL, instinct.moves)
        words = Rect(picture.right + gui.px(8), picture.top, column.rect.width - side - gui.px(8), side)
        Column(gui, words).paragraph(habit.words[0].upper() + habit.words[1:], colour_of(instinct.colour))
        return words

    def draw_followed(self, column: Column, follower: Follower) -> None:
        scene, kinds = follower.scene, self.observer.kinds
        assert isinstance(scene, Own)
        if self._followed[0] != (key := (follower.ufo.brain.genome.tobytes(), scene.settings, kinds)):
            self._followed = key, {kind: self.observer.habit(scene, range(1), kind) for kind in kinds}
        column.heading("Its instincts, in the colours of their arrows")
        height = min(column.rect.height // max(len(kinds), 1), column.gui.px(FOLLOWED_ROW))
        for kind, habit in self._followed[1].items():
            self._draw_habit(
                Column(column.gui, column.take_pixels(max(height, column.gui.px(20)))), kind, habit
            )

    def _words(self, kind: str) -> str:
        return self.world.rules.instincts[kind].words or kind

    def _forget(self, kind: str) -> str:
        commands.edit(self.state, FORGET, kind)
        return f"The fleet has forgotten what to do about {self._words(kind)}, and keeps its other instincts"

    def _lock(self, kind: str) -> str:
        is_locked = not getattr(self.world.settings, f"lock_{kind}")
        commands.change(self.state, **{f"lock_{kind}": is_locked})
        return f"The instinct for {self._words(kind)} {'no longer evolves' if is_locked else 'evolves again'}"

    def _take(self, kind: str) -> str:
        if not (donor := self._donor or self._next_donor()):
            return "There is no saved brain yet: S saves one"
        network, ours = read_brain(donor.path)._network, self.world.topology
        if network.topology != ours:
            return f"{donor.name} has other neurons ({network.topology}) than this fleet ({ours})"
        weights = (str(shortest(weight)) for weight in network.instinct(kind).genome)
        commands.edit(self.state, TAKE, " ".join([kind, *weights]))
        return f"Every brain has the instinct for {self._words(kind)} of {donor.name}"

    def _next_donor(self) -> Entry | None:
        """The brains are listed anew each time, since S may have saved one."""
        session = self.state.session
        listed, own = BrainList(session.scenario, session.parent).entries, session.folder.path.resolve()
        entries = [entry for entry in listed if entry.path.parent.resolve() != own]
        paths = [entry.path for entry in entries]
        after = paths.index(self._donor.path) + 1 if self._donor and self._donor.path in paths else 0
        self._donor, self._has_looked = entries[after % len(entries)] if entries else None, True
        return self._donor

    def _draw_donor(self, column: Column) -> None:
        if not self._has_looked:
            self._next_donor()
        rect = column.take(28).inflate(0, -column.gui.px(4))
        name = self._donor.name if self._donor else "none yet"
        column.gui.button("donor", rect, f"Take from: {name} ▸", self._change_donor)
        column.gui.explain(rect, "Click for the next saved brain")

    def _change_donor(self) -> str:
        return f"Take now uses {donor.name}" if (donor := self._next_donor()) else "S saves a brain"


def _draw_picture(
    gui: Gui, rect: Rect, habit: Habit, colour: tuple[int, int, int], is_wall: bool, moves: bool
) -> None:
    gui.box(rect, WELL)
    gui.explain(rect, PICTURE_HELP)
    middle, half = complex(*rect.center), rect.width / 2
    with gui.clipped(rect):
        if is_wall:
            gui.surface.fill(colour, rect.move_to(width=gui.px(4)).move_to(right=rect.right))
        else:
            if moves:
                tail = rect.centerx - half / 2, rect.centery
                pygame.draw.line(gui.surface, blend(WELL, colour, 0.5), rect.center, tail, gui.px(3))
            pygame.draw.aacircle(gui.surface, colour, rect.center, half / 7)
        arrows = 0.5 * habit.pushes / np.maximum(abs(habit.pushes).max(), 1)
        for place, arrow in zip(1.2 * habit.places, arrows, strict=True):
            ends = as_pairs(middle + half * (place + np.array([-0.5, 0.5]) * arrow)).tolist()
            PAINTERS["arrow"](gui, ends, 0.5, TEXT if abs(arrow) else DIM)
