"""In the arena's place: the first fleet and the present one, with a mark where each UFO died."""

import pygame
from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.state.then_and_now import ComparedFlight, ThenAndNow
from ufo_evo.ui.theme import PANEL, SPACE, TEXT, blend
from ufo_evo.ui.views.base import View
from ufo_evo.ui.views.effects import COLOURS

HEAD = 30  # points


class ThenAndNowScreen:
    def __init__(self, mode: ThenAndNow) -> None:
        self.mode, self._views = mode, dict[ComparedFlight, View]()

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        gui.surface.fill(PANEL, arena)
        flights = self.mode.flights
        self._views = {one: self._views.get(one) or view_of(one.run.world) for one in flights}
        for flight, viewport in zip(flights, self._viewports(gui, arena), strict=True):
            deaths = len(flight.deaths)
            above = viewport.move(0, -gui.px(5))
            gui.text(flight.title, 15, TEXT, True, bottomleft=above.topleft)
            count = "1 death" if deaths == 1 else f"{deaths:,} deaths"
            gui.text(count, 15, TEXT, True, bottomright=above.topright)
            self._views[flight].draw(gui, viewport, now)
            _draw_deaths(gui, self._views[flight], flight)

    def _viewports(self, gui: Gui, arena: Rect) -> list[Rect]:
        """Returns two viewports: side by side or one above the other, whichever makes them larger."""
        head, gap, shape = gui.px(HEAD), gui.px(6), Rect((0, 0), self.mode.world.size)
        beside, above = arena.move_to(width=arena.width // 2), arena.move_to(height=arena.height // 2)
        layouts = (beside, beside.move(beside.width, 0)), (above, above.move(0, above.height))
        fitted = [
            [shape.fit(half.inflate(-2 * gap, -head - gap).move(0, (head - gap) // 2)) for half in halves]
            for halves in layouts
        ]
        return max(fitted, key=lambda viewports: viewports[0].width)


def _draw_deaths(gui: Gui, view: View, flight: ComparedFlight) -> None:
    reach = gui.px(3)
    places = view.camera.to_screen([place for _, place in flight.deaths]).tolist() if flight.deaths else []
    for (cause, _), (x, y) in zip(flight.deaths, places, strict=True):
        colour = blend(COLOURS[cause or "time"], SPACE, 0.15)
        for dy in (-reach, reach):
            pygame.draw.line(gui.surface, colour, (x - reach, y - dy), (x + reach, y + dy), gui.px(1.5))
