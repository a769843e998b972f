"""Two flights side by side from the same start, such as a run's first fleet and its present one."""

from abc import ABC, abstractmethod

import numpy as np
from pygame import Rect

from ufo_evo.registry import DEFAULT
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Stack, WorldMode
from ufo_evo.ui.theme import PANEL, TEXT, YELLOW
from ufo_evo.ui.views.effects import COLOURS
from ufo_evo.ui.views.view import view_of

HEAD = 30  # points above each flight
FLIGHT_SECONDS = 15


def enter(stack: Stack) -> str:
    if not stack.state.learning:
        return f"Then and now needs a fleet that evolves to stay alive, as in {DEFAULT}"
    stack.open(ThenAndNow(stack, stack.state.run.settings.ticks(FLIGHT_SECONDS)))
    return "The run is paused meanwhile. V goes back to it"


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


class FleetFlight:
    def __init__(self, title: str, run: LiveRun) -> None:
        self.title, self.run, self.view = title, run, view_of(run.world)
        self.deaths: list[tuple[float, ...]] = []
        """The place of each death, and the colour of its cause."""
        run.on_deaths = self._note_deaths

    def _note_deaths(self, slots: list[int]) -> None:
        for ufo in map(self.run.fleet.__getitem__, slots):
            self.deaths.append((*ufo.position, *COLOURS[ufo.cause_of_death or "time"]))


class ThenAndNow(SideBySide):
    hold_seconds = 4

    def rewind(self) -> None:
        """The run's seed gives both fleets its first places, and one of them its first brains."""
        run = self.state.run
        settings = smaller_fleet(run.settings).replace(frozen=True)
        then, now = LiveRun(settings), LiveRun(settings)
        if run.ga.founder is not None:
            then.adopt(run.ga.founder)
        for slot in range(settings.population):
            now.fleet.put(slot, run.fleet.individual(slot, 0))
        now.world.brains_changed()
        title = f"Now: generation {max(run.generation, 1):,}"
        self.flights = FleetFlight("Then: generation 1", then), FleetFlight(title, now)
        self.view, self.ticks = self.flights[0].view, 0

    def fly(self, ticks: int) -> None:
        for flight in self.flights:
            flight.run.advance(ticks)

    def actions(self) -> dict[str, Action]:
        return super().actions() | {"V": Action("", "Go back to the run", self.leave)}

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        shape = Rect((0, 0), self.view.world.size)
        layouts = ([shape.fit(half) for half in halves] for halves in self.halves(gui, arena))
        for flight, viewport in zip(self.flights, max(layouts, key=lambda two: two[0].width), strict=True):
            above, deaths, view = (
                viewport.move(0, -gui.px(5)),
                np.reshape(flight.deaths, (-1, 5)),
                flight.view,
            )
            gui.text(flight.title, 15, TEXT, True, bottomleft=above.topleft)
            count = "1 death" if len(deaths) == 1 else f"{len(deaths):,} deaths"
            gui.text(count, 15, TEXT, True, bottomright=above.topright)
            view.camera.show_all()
            view.draw(gui, viewport, now)
            with view.pen(gui) as pen:
                pen.cross(deaths[-2000:, :2], gui.px(3) / view.camera.scale, deaths[-2000:, 2:], 0.85)

    def draw_panel(self, column: Column) -> None:
        runs, world = [flight.run for flight in self.flights], self.view.world
        column.gui.text("Then and now", 20, TEXT, True, midleft=column.take(44).midleft)
        column.paragraph(
            "The brains that this run began with, and those that are flying now. Both fleets start from "
            "the same places, and neither evolves: a UFO that dies comes back elsewhere with the same brain."
        )
        column.paragraph("A purple cross is a death at the wall, and an orange one a death by collision.")
        column.take(6)
        column.row(f"After {runs[0].seconds:.0f} of {FLIGHT_SECONDS} s", "Then", "Now", colour=YELLOW)
        counts = [world.counts(run.fleet.totals()) for run in runs]
        for measure in world.measures[:4]:
            column.row(measure.label, *(measure_text(world, measure, one) for one in counts))
