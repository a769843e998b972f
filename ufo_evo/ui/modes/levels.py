"""Before a game against a young run: a copy of the run evolves at full speed, to give it levels."""

from math import inf

from pygame import Rect

from ufo_evo.runs.live import LiveRun
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Stack, WorldMode
from ufo_evo.ui.theme import TEXT
from ufo_evo.ui.views.view import view_of

ENOUGH_GENERATIONS, ENOUGH_SECONDS = 20, 180  # for a run by generations, and for one in which lives overlap


def maturity(run: LiveRun) -> float:
    """At 1, the run has evolved enough for levels that differ."""
    if run.replacement.generational:
        return run.generation / ENOUGH_GENERATIONS
    return run.seconds / ENOUGH_SECONDS


class EvolvingLevels(WorldMode):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        state, self.pacer.speed = self.state, inf
        self.run = state.older_copy or LiveRun(state.run.shared_settings.replace(frozen=False))
        state.older_copy, self.view = self.run, view_of(self.run.world)

    def advance(self, ticks: int) -> None:
        """It stops at the same tick at any speed, so that a seed's levels keep their records."""
        run = self.run
        if maturity(run) >= 1:
            return
        if run.replacement.generational:
            run.advance(ticks, ENOUGH_GENERATIONS)
        else:
            run.advance(min(ticks, run.settings.ticks(ENOUGH_SECONDS) - run.ticks))
        if maturity(run) >= 1:
            self.pacer.paused = True
            self.state.do(self.stack.opener("play", run))

    def actions(self) -> dict[str, Action]:
        common = {key: action for key, action in super().actions().items() if key not in ("-", "+", ".")}
        now = Action("Play now", "Play the levels that there are so far", self.stack.opener("play", self.run))
        return common | {"Enter": now}

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        self.view.draw(gui, arena, now)
        gui.progress(arena, maturity(self.run), f"Evolving your levels: generation {self.run.generation:,}")

    def draw_panel(self, column: Column) -> None:
        column.gui.text("Evolving levels", 20, TEXT, True, midleft=column.take(44).midleft)
        column.paragraph(
            "Your run is young, so a copy of it is evolving at full speed. Its best brains along the way "
            "become your levels. Your own run waits where it was.",
            TEXT,
        )
