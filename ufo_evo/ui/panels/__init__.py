"""The side panel and its four tabs."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from ufo_evo.ui import actions
from ufo_evo.ui.gui import Column
from ufo_evo.ui.panels.inspector import draw_inspector
from ufo_evo.ui.panels.overview import draw_overview
from ufo_evo.ui.panels.pool import draw_pool
from ufo_evo.ui.panels.tuning import draw_tuning
from ufo_evo.ui.theme import PANEL

if TYPE_CHECKING:
    from ufo_evo.ui.app import App

WIDTH = 310  # points
TABS = {
    "Run": ("", draw_overview),
    "Tune": ("T", draw_tuning),
    "Pool": ("O", draw_pool),
    "UFO": ("I", draw_inspector),
}


def draw_panel(app: "App", rect: Rect) -> None:
    gui, shown = app.gui, "UFO" if app.follower else app.tab
    gui.surface.fill(PANEL, rect)
    column = Column(gui, rect.inflate(-gui.px(28), 0))
    bar, gap = column.take(40), gui.px(3)
    width = (bar.width + gap) // len(TABS)
    for index, (name, (key, _)) in enumerate(TABS.items()):
        act = partial(app.do, actions.inspect) if name == "UFO" else partial(app.do, actions.show_tab, name)
        tab = Rect(bar.left + index * width, bar.centery - gui.px(12), width - gap, gui.px(24))
        gui.button(name, tab, name, act, key, on=name == shown)
    gui.surface.set_clip(rect)
    TABS[shown][1](app, column)
    gui.surface.set_clip(None)
