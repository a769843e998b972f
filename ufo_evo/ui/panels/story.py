"""The Story tab, whose pages are the families, the milestones and the pool."""

from functools import partial

from ufo_evo.ui.gui import Column, Press, Scroll
from ufo_evo.ui.panels.ancestors import Ancestors, Flight
from ufo_evo.ui.panels.milestones import draw_milestones
from ufo_evo.ui.panels.pool import PoolList
from ufo_evo.ui.state.shown import State

FAMILIES, MILESTONES, POOL = "families", "milestones", "pool"
PAGES = {
    FAMILIES: "Each band is a family. Click one to mark its members, or click an ancestor to read its life",
    MILESTONES: "What has measurably changed in this run. Each is marked on the chart too",
    POOL: "The mating pool: the fittest UFOs, from which parents are picked",
}
NO_POOL = (
    "CMA-ES keeps no pool, and has no families. Each generation it draws new candidates around one point, "
    "and moves that point towards those that flew best."
)


class Story:
    def __init__(self, state: State, press: Press, flight: Flight) -> None:
        self.state, self._press, self.page, self._milestones_scroll = state, press, FAMILIES, Scroll()
        self.ancestors, self._pool = Ancestors(state.run, flight), PoolList(state.run, press, self.show_line)

    @property
    def scroll(self) -> Scroll:
        if self.page == MILESTONES:
            return self._milestones_scroll
        return self.ancestors.scroll if self.page == FAMILIES else self._pool.scroll

    @property
    def marked_family(self) -> int:
        return self.ancestors.family if self.page == FAMILIES else 0

    def show_line(self, serial: int) -> str:
        if not (line := self.state.run.lineage.line_of(serial)):
            return f"#{serial} left no descendants, so its line has not been kept"
        self.page = FAMILIES
        self.ancestors.show(line)
        return f"The line of #{serial}, from mother to mother. Click an ancestor to read its life"

    def _turn_to(self, page: str) -> str:
        self.page = page
        return PAGES[page]

    def draw(self, column: Column) -> None:
        if self.state.session.search:
            return column.paragraph(NO_POOL)
        column.choice("page", [*PAGES], self.page, self._turn_to)
        if self.page == MILESTONES:
            column.buttons(("V", "Then and now", partial(self._press, "V")))
            return draw_milestones(column, self.state.run, self.scroll)
        return (self.ancestors if self.page == FAMILIES else self._pool).draw(column)
