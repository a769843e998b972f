"""The charts of the side panel."""

from itertools import pairwise
from math import ceil, floor, log10
from typing import Any

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Rect

from ufo_evo.history import clock_text
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.figures import brief, cut_short, measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.panels.milestones import mark_milestones
from ufo_evo.ui.state.learning import Learning
from ufo_evo.ui.theme import DIM, EDGE, ORANGE, PURPLE, SKY, TEXT, WELL, YELLOW, Colour, blend

MOST_POINTS, MOST_EVENTS, MOST_LETTERS = 140, 40, 34
FIGURES = slice(3, None)  # the columns of a history after those of time
LEAST_HEIGHT = 46  # points that a plot needs, with its title
STEPS = 60
LEAST_SPAN = 60  # seconds across the chart
TITLE = "UFO-seconds per death"


def plot(
    gui: Gui, rect: Rect, along: ArrayLike, heights: ArrayLike, colour: Colour, is_filled: bool = True
) -> None:
    """Draws a curve whose points are given as shares of the way across `rect`, and of the way up it."""
    points = np.column_stack(
        [rect.left + np.multiply(along, rect.width - 1), level(gui, rect, heights)]
    ).tolist()
    if is_filled:
        floor = [(points[-1][0], rect.bottom - 1), (points[0][0], rect.bottom - 1)]
        pygame.draw.polygon(gui.surface, blend(WELL, colour, 0.18), [*points, *floor])
    for start, end in pairwise(points):
        pygame.draw.aaline(gui.surface, colour, start, end, gui.px(1 if is_filled else 2))


def level(gui: Gui, rect: Rect, share: ArrayLike) -> Any:
    """The y at that share of the way up a plot. Its top is kept free for a label."""
    return rect.bottom - 2 - np.multiply(share, rect.height - 3 - min(gui.px(12), rect.height // 3))


def draw_chart(run: Run, column: Column, is_brief: bool = False) -> None:
    """Fills the rest of `column`. A brief one is a single plot, without its latest figure."""
    gui, score = column.gui, run.scenario.headlines()[0]
    if isinstance(run, LiveRun):  # The recent score comes first, since it can be trusted.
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
        part = Column(gui, column.take_pixels(min(room // len(plots), gui.px(240 if is_brief else 130))))
        values, head = table[:, run.history.columns.index(key)], part.take(18)
        gui.term(head.union(part.rect), title)
        latest = gui.text(
            _figure(run, key, now[key]) if now and not is_brief else "", 11, TEXT, midright=head.midright
        )
        gui.text(title, 11, colour, room=head.width - latest.width - gui.px(6), midleft=head.midleft)
        _draw_history(gui, part.rect, (table[:, 0] - 1) / (last - 1), values, colour)
        for event in events:
            x = part.rect.left + (part.rect.width - 1) * max(event.generation - 1, 0) / (last - 1)
            top = part.rect.bottom - gui.px(4) if event.is_speed else part.rect.top
            pygame.draw.line(gui.surface, DIM, (x, top), (x, part.rect.bottom - 1))
        if isinstance(run, LiveRun) and key == plots[0][0] and len(table) > 1:
            mark_milestones(gui, part.rect, run, lambda event: event.generation / (last - 1))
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


def _draw_history(gui: Gui, rect: Rect, along: Doubles, values: Doubles, colour: Colour) -> None:
    gui.surface.fill(WELL, rect)
    if len(values) < 2:
        gui.text("after two generations", 10, EDGE, center=rect.center)
        return
    low, high = (0.0 if values.min() >= 0 else float(values.min())), float(values.max())
    plot(gui, rect, along, (values - low) / (high - low or 1), colour)
    gui.text(f"highest {brief(high)}", 9, DIM, topleft=(rect.left + gui.px(3), rect.top + 1))
    if low:
        gui.text(f"lowest {brief(low)}", 9, DIM, topright=(rect.right - gui.px(3), rect.top + 1))


def draw_score(column: Column, learning: Learning, height: float) -> None:
    """`height` is the chart's, in points."""
    gui, run, points = column.gui, learning.run, learning.points
    column.heading(f"Recent: {TITLE}")
    row, score = column.take(30), measure_text(run.world, run.scenario.measures[0], run.recent_counts())
    gui.term(row, TITLE)
    figure = gui.text(score if points else "...", 22, ORANGE, True, midleft=row.midleft)
    if claim := learning.claim():
        room = row.right - figure.right - gui.px(8)
        gui.term(gui.text(claim, 13, room=room, midright=row.midright), "The control")
    _draw_chart(gui, column.take(height), run, {DIM: run.timeline.control, ORANGE: points})
    column.take(4)


def _draw_chart(gui: Gui, rect: Rect, run: LiveRun, curves: dict[Colour, list[list[float]]]) -> None:
    """Plots both curves on a logarithmic axis, because the score rises by powers of ten."""
    gui.term(rect, "The control")
    foot, rect = rect.bottom, rect.move_to(height=rect.height - gui.px(15))
    gui.surface.fill(WELL, rect)
    scores = [score for points in curves.values() for _, score in points]
    low, high = floor(log10(min([*scores, 1]))), ceil(log10(max([*scores, 100])))
    span, tick_rate = max(run.seconds, LEAST_SPAN), run.settings.tick_rate

    levels = {10.0**power: level(gui, rect, (power - low) / (high - low)) for power in range(low, high + 1)}
    for y in levels.values():
        gui.surface.fill(blend(WELL, EDGE, 0.6), (rect.left, y, rect.width, 1))
    for event in [one for one in run.history.events if not one.is_speed][-MOST_EVENTS:]:
        mark = Rect(rect.left + (rect.width - 1) * event.tick / tick_rate / span, rect.top, 1, rect.height)
        gui.surface.fill(blend(WELL, SKY, 0.6), mark)
        gui.explain(mark.inflate(gui.px(8), 0), f"At {clock_text(event.tick / tick_rate)}, {event.text}")
    for colour, points in curves.items():
        if points:  # At high speed the control falls behind, and its last level is held.
            seconds, values = np.transpose([*_smoothed(points, span), (run.seconds, points[-1][1])])
            plot(gui, rect, seconds / span, (np.log10(values) - low) / (high - low), colour, is_filled=False)
    for value, y in levels.items():
        gui.text(f"{value:,g}", 9, TEXT, bottomleft=(rect.left + gui.px(3), y))
    mark_milestones(gui, rect, run, lambda event: event.tick / tick_rate / span)
    if curves[DIM]:
        gui.text(
            "Grey: by luck alone, with no breeding", 10, DIM, room=rect.width, bottomleft=(rect.left, foot)
        )


def _smoothed(points: list[list[float]], span: float) -> list[tuple[float, float]]:
    """Averages to one point for each of STEPS parts of `span`: with few deaths, the score jumps."""
    seconds, scores = np.array(points).T
    _, part, sizes = np.unique((seconds / span * STEPS).astype(int), return_inverse=True, return_counts=True)
    return list(zip(np.bincount(part, seconds) / sizes, sizes / np.bincount(part, 1 / scores), strict=True))
