"""A run's first fleet beside its present one, or an ancestor beside the champion."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pygame import Rect

from ufo_evo.evolution.pool import Individual
from ufo_evo.replacement.lineage import Life
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.sim.fleet import FAMILY
from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Stack
from ufo_evo.ui.modes.side_by_side import HEAD, SideBySide
from ufo_evo.ui.panels.ancestors import biography, title_of
from ufo_evo.ui.theme import TEXT, YELLOW
from ufo_evo.ui.views.view import view_of

FLIGHT_SECONDS, LONGEST_FLIGHT = 15, 60  # The second is for a flight that ends by itself.


def enter(stack: Stack, line: Sequence[Life] = (), index: int = 0) -> str:
    """With a `line` of ancestors, it flies the one at `index`."""
    if stack.state.session.search:
        return "Then and now needs a fleet that breeds, and CMA-ES has none"
    stack.open(Ancestor(stack, line, index % len(line)) if line else ThenAndNow(stack))
    return "The run is paused meanwhile. V goes back to it"


class FleetFlight:
    def __init__(self, title: str, run: LiveRun) -> None:
        self.title, self.run, self.view = title, run, view_of(run.world)
        self.deaths: list[tuple[float, ...]] = []
        """If the aim is to stay alive: the place of each death, and the colour of its cause."""
        run.on_deaths = self._note_deaths if run.scenario.failures else self.view.note_deaths

    def _note_deaths(self, slots: list[int]) -> None:
        for slot, colour in zip(slots, self.view.death_colours(slots), strict=True):
            self.deaths.append((*self.run.fleet[slot].position, *colour))

    @property
    def is_over(self) -> bool:
        return bool(self.run.world.dead_slots())

    def fly(self, ticks: int) -> None:
        """A whole generation flies once, and then stays where it has ended."""
        if not self.run.replacement.generational:
            return self.run.advance(ticks)
        while ticks > 0 and not self.is_over:
            ticks -= self.run.world.advance(ticks)

    def draw(self, gui: Gui, viewport: Rect, now: float) -> None:
        above, deaths, view = viewport.move(0, -gui.px(5)), np.reshape(self.deaths, (-1, 5)), self.view
        gui.text(self.title, 15, TEXT, True, int(0.75 * viewport.width), bottomleft=above.topleft)
        if self.run.scenario.failures:
            count = "1 death" if len(deaths) == 1 else f"{len(deaths):,} deaths"
            gui.text(count, 15, TEXT, True, bottomright=above.topright)
        view.camera.show_all()
        view.draw(gui, viewport, now)
        with view.pen(gui) as pen:
            pen.cross(deaths[-2000:, :2], gui.px(3) / view.camera.scale, deaths[-2000:, 2:], 0.85)


class ThenAndNow(SideBySide):
    hold_seconds = 4

    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, 0)

    def rewind(self) -> None:
        self.flights = self._flights()
        self.view, self.ticks, run = self.flights[0].view, 0, self.state.run
        self.length = run.settings.ticks(LONGEST_FLIGHT if run.replacement.generational else FLIGHT_SECONDS)

    def _flights(self) -> tuple[FleetFlight, FleetFlight]:
        run, then, now = self.state.run, self._copy(), self._copy(is_present=True)
        if run.ga.founder is not None:
            then.adopt(run.ga.founder)
        title = f"Now: generation {max(run.generation, 1):,}"
        return FleetFlight("Then: generation 1", then), FleetFlight(title, now)

    def _copy(self, is_present: bool = False) -> LiveRun:
        """The run from its first places, with evolution off. Any other species has its present brains.

        The one that is shown has the first brains of the run's seed, unless `is_present`.
        """
        shown = self.state.run
        copies = LiveRun(smaller_fleet(shown.shared_settings).replace(frozen=True)).species
        for run, copy in zip(shown.species, copies, strict=True):
            for slot in range(len(copy.fleet) if is_present or run is not shown else 0):
                copy.fleet.put(slot, run.fleet.individual(slot, 0))
            copy.world.brains_changed()
        return copies[shown.species.index(shown)]

    def fly(self, ticks: int) -> None:
        for flight in self.flights:
            flight.fly(ticks)
        if all(flight.is_over for flight in self.flights):
            self.length = min(self.length, self.ticks + ticks)

    def actions(self) -> dict[str, Action]:
        return super().actions() | {"V": Action("", "Go back to the run", self.leave)}

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        shape = Rect((0, 0), self.view.world.size)
        layouts = ([shape.fit(half) for half in halves] for halves in self.halves(gui, arena))
        first, second = viewports = max(layouts, key=lambda two: two[0].width)
        self.filmed = second.union(first.move(0, -gui.px(HEAD))).inflate(gui.px(12), gui.px(8)).clip(arena)
        for flight, viewport in zip(self.flights, viewports, strict=True):
            flight.view.lag = self.pacer.lag(flight.run.settings.tick_rate) * (self.ticks < self.length)
            flight.draw(gui, viewport, now)

    def draw_panel(self, column: Column) -> None:
        runs, world = [flight.run for flight in self.flights], self.view.world
        self._draw_introduction(column)
        crosses = self.view.crosses if world.failures else ""
        column.paragraph(f"Both fleets start from the same places, and neither evolves. {crosses}")
        column.take(6)
        column.row(
            f"After {min(self.ticks, self.length) / world.settings.tick_rate:.0f} s",
            "Then",
            "Now",
            colour=YELLOW,
        )
        counts = [world.counts(run.fleet.totals()) for run in runs]
        for measure in world.measures[: len(world.failures) + 2]:
            column.row(measure.label, *(measure_text(world, measure, one) for one in counts))

    def _draw_introduction(self, column: Column) -> None:
        column.gui.text("Then and now", 20, TEXT, True, midleft=column.take(44).midleft)
        column.paragraph("The brains that this run began with, and those that are flying now.", TEXT)


class Ancestor(ThenAndNow):
    """Until the champion's test is over, the brain that stands for the pool flies in its place."""

    def __init__(self, stack: Stack, line: Sequence[Life], index: int) -> None:
        run, self.line, self.index = stack.state.run, line, index
        self._rival, self._rival_title = run.best_of_pool(), "Now: the best of the pool"
        super().__init__(stack)
        tests = []
        if run.tests_champion:
            tests = [*run.champions.take_due(), run.candidates.test(run.settings, 0)]
        self.state.session.in_background(run.champion_later(tests), self._fly_beside)

    def _fly_beside(self, champion: Individual) -> str:
        if self not in self.stack:
            return ""
        self._rival = champion.genome
        self._rival_title = f"Now: the champion of generation {self.state.run.generation:,}"
        self.rewind()
        return "The champion has been picked, so both fleets start again"

    def _flights(self) -> tuple[FleetFlight, FleetFlight]:
        one, then, now = self.line[self.index].individual, self._copy(), self._copy()
        then.adopt(one.genome)
        now.adopt(self._rival)
        # Only the ancestor wears a family's colour.
        then.fleet.pedigree[FAMILY], now.fleet.pedigree[FAMILY] = one.family, 0
        title = f"Then: #{one.serial} of family {one.family}"
        return FleetFlight(title, then), FleetFlight(self._rival_title, now)

    def _step_back(self, steps: int) -> str | None:
        if not 0 <= self.index + steps < len(self.line):
            return f"This is the {'oldest' if steps > 0 else 'youngest'} of its line"
        self.index += steps
        self.rewind()
        return None

    def _draw_introduction(self, column: Column) -> None:
        life = self.line[self.index]
        column.gui.text("An ancestor", 20, TEXT, True, midleft=column.take(44).midleft)
        column.buttons(
            ("", "◀ Older", partial(self._step_back, 1)), ("", "Younger ▶", partial(self._step_back, -1))
        )
        column.heading(title_of(life))
        column.paragraph(biography(self.state.run, life), TEXT)
        column.paragraph("One fleet is all clones of it, and the other of the champion.")
