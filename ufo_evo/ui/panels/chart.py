"""The live chart: small plots over the generations, with a line at each event."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import brief, cut_short, measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.theme import DIM, EDGE, ORANGE, PURPLE, SKY, TEXT, WELL, YELLOW, Colour, blend

MOST_POINTS, MOST_EVENTS, MOST_LETTERS = 140, 40, 34
FIGURES = slice(3, None)  # the columns of a history after those of time
LEAST_HEIGHT = 46  # points that a plot needs, with its title


def draw_chart(run: Run, column: Column, is_brief: bool = False) -> None:
    """Fills the rest of `column`. A brief one is a single plot, without its latest figure."""
    gui, score = column.gui, run.scenario.headlines()[0]
    if isinstance(run, LiveRun):  # the recent score comes first, since it can be trusted
        plots = [
            (f"recent_{score.key}", f"Recent: {score.label}", ORANGE),
            ("pool_average", f"Pool average, {run.scenario.fitness_unit}", SKY),
            ("diversity", "Diversity of the pool", PURPLE),
        ]
    else:
        plots = [
            ("pool_average", "Candidates' mean score", SKY),
            (f"recent_{score.key}", f"Candidates: {score.label}", ORANGE),
            ("diversity", "Spread of the candidates", PURPLE),
        ]
    column.take(6)
    if why := run.stall(in_window=True):
        column.paragraph(why, YELLOW)
        if run.generation < 2 or column.rect.height < gui.px(LEAST_HEIGHT + 18):
            return
    room = column.rect.height - gui.px(18)
    plots = plots[: 1 if is_brief else max(room // gui.px(LEAST_HEIGHT), 1)]
    table, events = run.history.outline(MOST_POINTS), run.history.events[-MOST_EVENTS:]
    now = run.present_row()
    if now and len(table) and [*now.values()][FIGURES] != table[-1, FIGURES].tolist():
        table = np.vstack([table, [*(now | {"generation": run.generation + 1}).values()]])  # the present
    last = table[:, 0].max(initial=2)
    for key, title, colour in plots:
        plot = Column(gui, column.take_pixels(min(room // len(plots), gui.px(240 if is_brief else 130))))
        values, head = table[:, run.history.columns.index(key)], plot.take(18)
        gui.term(head.union(plot.rect), title)
        latest = gui.text(
            _figure(run, key, now[key]) if now and not is_brief else "", 11, TEXT, midright=head.midright
        )
        gui.text(title, 11, colour, room=head.width - latest.width - gui.px(6), midleft=head.midleft)
        _plot(gui, plot.rect, (table[:, 0] - 1) / (last - 1), values, colour)
        for event in events:
            x = plot.rect.left + (plot.rect.width - 1) * max(event.generation - 1, 0) / (last - 1)
            top = plot.rect.bottom - gui.px(4) if event.is_speed else plot.rect.top
            pygame.draw.line(gui.surface, DIM, (x, top), (x, plot.rect.bottom - 1))
    foot = column.take(18)
    end = gui.text("generations", 10, DIM, midright=foot.midright)
    changes = [event for event in events if not event.is_speed]
    if changes and run.generation >= 2:
        text = cut_short(changes[-1].text, MOST_LETTERS)
        gui.text(f"| {text}", 10, DIM, room=end.left - foot.left - gui.px(6), midleft=foot.midleft)


def _figure(run: Run, key: str, value: float) -> str:
    """The present value, written as the Run tab writes it. The last generation's may be minutes old."""
    if isinstance(run, LiveRun) and key.startswith("recent_"):
        return measure_text(run.world, run.scenario.headlines()[0], run.recent_counts())
    return brief(value)


def _plot(gui: Gui, rect: Rect, along: Doubles, values: Doubles, colour: Colour) -> None:
    gui.surface.fill(WELL, rect)
    if len(values) < 2:
        gui.text("after two generations", 10, EDGE, center=rect.center)
        return
    low, high = (0.0 if values.min() >= 0 else float(values.min())), float(values.max())
    headroom = min(gui.px(12), rect.height // 3)  # for the label
    heights = (values - low) / (high - low or 1) * (rect.height - 3 - headroom)
    points = np.stack([rect.left + along * (rect.width - 1), rect.bottom - 2 - heights], 1).tolist()
    floor = [(rect.right - 1, rect.bottom - 1), (rect.left, rect.bottom - 1)]
    pygame.draw.polygon(gui.surface, blend(WELL, colour, 0.18), [*points, *floor])
    pygame.draw.aalines(gui.surface, colour, False, points)
    gui.text(f"highest {brief(high)}", 9, DIM, topleft=(rect.left + gui.px(3), rect.top + 1))
    if low:
        gui.text(f"lowest {brief(low)}", 9, DIM, topright=(rect.right - gui.px(3), rect.top + 1))
