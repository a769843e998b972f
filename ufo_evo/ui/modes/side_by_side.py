"""Two flights side by side, from the same start."""

from abc import ABC, abstractmethod

from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.modes.base import Action, Stack, WorldMode
from ufo_evo.ui.theme import PANEL

HEAD = 30  # points above each flight


class SideBySide(WorldMode, ABC):
    hold_seconds: float
    """How long the end stays, before the flights begin again."""

    def __init__(self, stack: Stack, length: int) -> None:
        super().__init__(stack)
        self.length, self.ticks = length, 0
        self.rewind()

    @abstractmethod
    def rewind(self) -> None:
        """Makes the two flights anew, and sets `ticks` to 0."""

    @abstractmethod
    def fly(self, ticks: int) -> None: ...

    def advance(self, ticks: int) -> None:
        self.fly(max(min(ticks, self.length - self.ticks), 0))
        self.ticks += ticks
        if self.ticks > self.length + self.hold_seconds * self.view.world.settings.tick_rate:
            self.rewind()

    def actions(self) -> dict[str, Action]:
        return super().actions() | {"R": Action("Replay", "The same again, from its start", self.rewind)}

    def halves(self, gui: Gui, arena: Rect) -> list[list[Rect]]:
        """Clears `arena`. Returns two viewports side by side, and two that are one above the other."""
        gui.surface.fill(PANEL, arena)
        head, gap = gui.px(HEAD), gui.px(6)
        beside, above = arena.move_to(width=arena.width // 2), arena.move_to(height=arena.height // 2)
        return [
            [half.inflate(-2 * gap, -head - gap).move(0, (head - gap) // 2) for half in halves]
            for halves in ((beside, beside.move(beside.width, 0)), (above, above.move(0, above.height)))
        ]
