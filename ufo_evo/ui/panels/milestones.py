"""A run's milestones: as a list, and as markers on a chart."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Rect

from ufo_evo.history import Event, clock_text
from ufo_evo.runs.live import LiveRun
from ufo_evo.ui.gui import Column, Gui, Scroll
from ufo_evo.ui.theme import MINT, TEXT

CLOCK = 46  # points, for the time of a milestone


def mark_milestones(gui: Gui, rect: Rect, run: LiveRun, along: Callable[[Event], float]) -> None:
    """Puts a marker at the foot of a plot for each. `along` gives its share of the way across."""
    for event in run.timeline.milestones.found:
        x, side = rect.left + (rect.width - 1) * min(along(event), 1), gui.px(4)
        corners = (x - side, rect.bottom - 1), (x + side, rect.bottom - 1), (x, rect.bottom - 1.8 * side)
        pygame.draw.polygon(gui.surface, MINT, corners)
        when = clock_text(event.tick / run.settings.tick_rate)
        gui.explain(Rect(x - side, rect.bottom - 4 * side, 2 * side, 4 * side), f"{when}  {event.text}")


def _milestone_rows(column: Column, run: LiveRun) -> list[tuple[float, Callable[[Column], None]]]:
    """The newest is first."""
    gui, rows = column.gui, list[tuple[float, Callable[[Column], None]]]()

    def draw(column: Column, when: str, words: pygame.Surface) -> None:
        gui.text(when, 12, MINT, room=gui.px(CLOCK - 4), topleft=column.rect.topleft)
        gui.surface.blit(words, column.rect.move(gui.px(CLOCK), 0))

    for event in reversed(run.timeline.milestones.found):
        words = gui.letters(event.text, 12, TEXT, wrap=column.rect.width - gui.px(CLOCK))
        when = clock_text(event.tick / run.settings.tick_rate)
        rows.append((words.height / gui.scale + 4, partial(draw, when=when, words=words)))
    return rows


def draw_milestones(column: Column, run: LiveRun, scroll: Scroll) -> None:
    if rows := _milestone_rows(column, run):
        column.scrolled(rows, scroll)
    else:
        column.paragraph("Nothing has clearly changed yet. + speeds evolution up.")


def draw_latest_milestones(column: Column, run: LiveRun) -> None:
    """Lists as many as fit, if there are any."""
    rows = _milestone_rows(column, run)
    if rows and column.rect.height >= column.gui.px(25 + rows[0][0]):
        column.heading("Milestones")
        for height, draw in rows:
            if column.rect.height < column.gui.px(height):
                break
            draw(Column(column.gui, column.take(height)))
