"""Two flights side by side in the arena, and their figures in the panel."""

from functools import partial

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.figures import measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.state import commands, racing
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.state.side_by_side import (
    FLIGHT_SECONDS,
    ClipFlight,
    FleetFlight,
    Replays,
    SideBySide,
    ThenAndNow,
)
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, PANEL, SPACE, TEXT, YELLOW, blend
from ufo_evo.ui.views.base import View
from ufo_evo.ui.views.effects import COLOURS, draw_cross

HEAD = 30  # points
MARGIN = 7  # radii around the two paths of a replay
MOST_FINDINGS, MOST_MEASURES = 2, 3


class SideBySideScreen:
    def __init__(self, mode: SideBySide) -> None:
        self.mode, self._views = mode, dict[FleetFlight | ClipFlight, View]()

    def draw(self, gui: Gui, arena: Rect, now: float) -> None:
        mode = self.mode
        gui.surface.fill(PANEL, arena)
        self._views = {one: self._views.get(one) or view_of(one.world) for one in mode.flights}
        for (flight, view), viewport in zip(self._views.items(), self._viewports(gui, arena), strict=True):
            if isinstance(flight, FleetFlight):
                _draw_fleet(gui, flight, view, viewport, now)
            elif isinstance(mode, Replays):
                _draw_replay(gui, mode, flight, view, viewport, now)

    def _viewports(self, gui: Gui, arena: Rect) -> list[Rect]:
        """Returns two viewports: side by side or one above the other, whichever makes them larger."""
        head, gap, shape = gui.px(HEAD), gui.px(6), Rect((0, 0), self.mode.world.size)
        beside, above = arena.move_to(width=arena.width // 2), arena.move_to(height=arena.height // 2)
        layouts = [
            [half.inflate(-2 * gap, -head - gap).move(0, (head - gap) // 2) for half in halves]
            for halves in ((beside, beside.move(beside.width, 0)), (above, above.move(0, above.height)))
        ]
        if isinstance(self.mode, Replays):  # which zooms in, and so can fill any shape
            return layouts[0]
        return max(([shape.fit(half) for half in halves] for halves in layouts), key=lambda two: two[0].width)


def _draw_fleet(gui: Gui, flight: FleetFlight, view: View, viewport: Rect, now: float) -> None:
    above, deaths = viewport.move(0, -gui.px(5)), len(flight.deaths)
    gui.text(flight.title, 15, TEXT, True, bottomleft=above.topleft)
    gui.text("1 death" if deaths == 1 else f"{deaths:,} deaths", 15, TEXT, True, bottomright=above.topright)
    view.draw(gui, viewport, now)
    places = view.camera.to_screen(np.reshape([place for _, place in flight.deaths], (-1, 2))).tolist()
    for (cause, _), place in zip(flight.deaths, places, strict=True):
        draw_cross(gui.surface, blend(COLOURS[cause or "time"], SPACE, 0.15), place, gui.px(3), gui.px(1))


def _draw_replay(gui: Gui, mode: Replays, flight: ClipFlight, view: View, viewport: Rect, now: float) -> None:
    failure, camera = flight.replay.failure, view.camera
    outcome = failure or ("gets through" if mode.ticks >= mode.length or flight.replay.is_over else "")
    colour = ORANGE if failure else blend(GREEN, TEXT, 0.4) if outcome else TEXT
    title = f"{flight.title}: {outcome}" if outcome else flight.title
    gui.text(title, 15, colour, True, viewport.width, midbottom=viewport.move(0, -gui.px(5)).midtop)
    # Both cameras stand still over the same part of the world.
    least, most = mode.whole_paths.min(axis=0), mode.whole_paths.max(axis=0)
    half = (most - least) / 2 + MARGIN * view.radius
    camera.viewport, camera.zoom = viewport, 1
    camera.zoom = max(min(np.divide(viewport.size, 2 * half).min(), camera.closest) / camera.scale, 1)
    camera.allow((least + most) / 2, half.min())
    camera.look_at((least + most) / 2)
    view.draw(gui, viewport, now)
    gui.surface.set_clip(viewport)
    if len(flight.path) > 1:
        pygame.draw.lines(gui.surface, colour, False, camera.to_screen(flight.path).tolist(), gui.px(2))
    view.tag(gui, flight.seat, f"#{mode.serial}", colour)
    gui.surface.set_clip(None)


def draw_then_and_now(column: Column, mode: ThenAndNow) -> None:
    runs = [flight.run for flight in mode.flights]
    column.heading("Then and now")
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


def draw_mend_report(column: Column, state: State, mode: Replays) -> None:
    mended, exam, head = mode.mended, mode.mended.exam, column.take(28)
    column.gui.text(f"UFO #{mode.serial}, mended", 17, TEXT, True, head.width, midleft=head.midleft)
    column.paragraph(mended.verdict, YELLOW, 13)
    if mended.cure:
        column.paragraph(f"The known cure: {mended.cure}.")
    outcome = "gets through it" if mended.survives_clip else "still fails there"
    column.paragraph(f"In this replay it {mode.clip.what}. The mended brain {outcome}.", TEXT)
    column.heading("A fleet of the old brain")
    for finding in mended.findings[:MOST_FINDINGS] or [f"It had no {mended.noun}."]:
        column.paragraph(finding, TEXT)
    column.heading(f"Test on new starts: {exam.extent}")
    column.row("", "Old", "Mended", colour=DIM)
    scores = mended.before.score, mended.after.score
    for measure in exam.scenario.measures[:MOST_MEASURES]:
        column.row(measure.label, *(measure.text(one.measures[measure.key], one.counts) for one in scores))
    column.take(10)
    column.buttons(("", "New run from it", partial(racing.load, state, mode.path)))
    column.buttons(("", "Back to the run", partial(commands.leave, state)))
    column.paragraph(f"It is saved in {mode.path.parent}, and K lists it. The run is paused, and unchanged.")
