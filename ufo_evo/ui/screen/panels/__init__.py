"""The side panel. To add a tab, write a `Panel` and list it in `PANELS`."""

from pygame import Rect

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.screen.panels.draw import Draw
from ufo_evo.ui.screen.panels.inspector import Inspector
from ufo_evo.ui.screen.panels.levels import draw_levels
from ufo_evo.ui.screen.panels.overview import Overview
from ufo_evo.ui.screen.panels.pool import PoolList
from ufo_evo.ui.screen.panels.scoreboard import draw_scoreboard
from ufo_evo.ui.screen.panels.tuning import Tuning
from ufo_evo.ui.screen.side_by_side import draw_mend_report, draw_then_and_now
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.state.side_by_side import Replays, ThenAndNow
from ufo_evo.ui.theme import PANEL

WIDTH = 310  # points
PANELS: tuple[type[Panel], ...] = (Overview, Tuning, PoolList, Inspector, Draw)


class Tabs:
    def __init__(self, state: State, display: Display) -> None:
        self.state = state
        self.panels = [kind(state, display) for kind in PANELS]

    @property
    def shown(self) -> Panel:
        return next((panel for panel in self.panels if panel.is_shown), self.panels[0])

    def draw(self, gui: Gui, rect: Rect) -> None:
        gui.surface.fill(PANEL, rect)
        column = Column(gui, rect.inflate(-gui.px(28), 0))
        if isinstance(game := self.state.mode, Game):
            return draw_levels(column, self.state, game)
        bar, gap = column.take(40), gui.px(3)
        with_tabs = [panel for panel in self.panels if panel.has_tab]
        width = (bar.width + gap) // len(with_tabs)
        for index, panel in enumerate(with_tabs):
            tab = Rect(bar.left + index * width, bar.centery - gui.px(12), width - gap, gui.px(24))
            gui.button(panel.name, tab, panel.name, panel.open, panel.key, panel.is_shown)
        gui.surface.set_clip(rect)
        match self.state.mode:
            case Race() as race:
                draw_scoreboard(column, race)
            case Replays() as replays:
                draw_mend_report(column, self.state, replays)
            case ThenAndNow() as then_and_now:
                draw_then_and_now(column, then_and_now)
            case _:
                self._draw_species(column)
                self.shown.draw(column)
        gui.surface.set_clip(None)

    def _draw_species(self, column: Column) -> None:
        run = self.state.run
        if names := run.recipe.evolving_species:
            column.choice("species", names, run.settings.species, self.state.show_species, "Show")
