"""Beside "then and now": the two fleets' figures."""

from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.state.then_and_now import FLIGHT_SECONDS, ThenAndNow
from ufo_evo.ui.theme import YELLOW


class ThenAndNowFigures(Panel):
    name, has_tab, greeting = "Then and now", False, ""

    @property
    def is_shown(self) -> bool:
        return isinstance(self.state.mode, ThenAndNow)

    def draw(self, column: Column) -> None:
        mode = self.state.mode
        assert isinstance(mode, ThenAndNow)
        runs = [flight.run for flight in mode.flights]
        column.heading(self.name)
        column.paragraph(
            "The brains that this run began with, and those that are flying now. Both fleets start from "
            "the same places, and neither evolves: a UFO that dies comes back elsewhere with the same brain."
        )
        column.paragraph("A purple cross is a death at the wall, and an orange one a death by collision.")
        column.take(6)
        column.row(f"After {runs[0].seconds:.0f} of {FLIGHT_SECONDS} s", "Then", "Now", colour=YELLOW)
        counts = [run.world.counts(run.totals()) for run in runs]
        for measure in mode.world.measures[:4]:
            column.row(measure.label, *(measure_text(mode.world, measure, one) for one in counts))
