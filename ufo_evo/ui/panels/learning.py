"""The Run tab of classic: the fleet against its control, its families and its milestones."""

from math import ceil, floor, log10

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.figures import clock_text, measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.state.learning import Curve, Learning
from ufo_evo.ui.theme import DIM, EDGE, FAMILY_COLOURS, MINT, ORANGE, PANEL, TEXT, WELL, Colour, blend

STEPS = 60
LEAST_SPAN = 60  # seconds across the chart
TITLE = "UFO-seconds per death"


def draw_score(column: Column, learning: Learning, height: float) -> None:
    """`height` is the chart's, in points."""
    gui, run, times = column.gui, learning.run, learning.times_control
    column.heading(f"Recent: {TITLE}")
    row, score = column.take(30), measure_text(run.world, run.scenario.measures[0], run.recent_counts())
    gui.term(row, TITLE)
    figure = gui.text(score if learning.curve.level else "...", 22, ORANGE, True, midleft=row.midleft)
    if times:
        text, room = f"{times:,.{1 if times < 10 else 0}f} x what luck gives", row.right - figure.right
        gui.term(gui.text(text, 13, room=room - gui.px(8), midright=row.midright), "The control")
    _draw_chart(gui, column.take(height), learning)
    column.take(4)


def _draw_chart(gui: Gui, rect: Rect, learning: Learning) -> None:
    """Plots both curves on a logarithmic axis, because the score rises by powers of ten."""
    gui.term(rect, "The control")
    foot, rect = rect.bottom, rect.move_to(height=rect.height - gui.px(15))
    gui.surface.fill(WELL, rect)
    curves: dict[Curve | None, Colour] = {learning.control: DIM, learning.curve: ORANGE}
    scores = [score for curve in curves if curve for _, score in curve.points]
    low, high = floor(log10(min([*scores, 1]))), ceil(log10(max([*scores, 100])))
    span = max(learning.run.seconds, LEAST_SPAN)

    def place(points: list[tuple[float, float]]) -> list[list[float]]:
        seconds, values = np.array(points).T
        heights = (np.log10(values) - low) / (high - low) * (rect.height - gui.px(14))
        return np.stack(
            [rect.left + seconds / span * (rect.width - 1), rect.bottom - 1 - heights], 1
        ).tolist()

    labels = {}
    for power in range(low, high + 1):
        ((_, y),) = place([(0, 10.0**power)])
        pygame.draw.line(gui.surface, blend(WELL, EDGE, 0.6), (rect.left, y), (rect.right - 1, y))
        labels[f"{10.0**power:,g}"] = rect.left + gui.px(3), y
    for curve, colour in curves.items():
        if curve and curve.level:  # at high speed the control falls behind, and its last level is held
            points = place([*_smoothed(curve.points, span), (learning.run.seconds, curve.level)])
            pygame.draw.lines(gui.surface, colour, False, points, gui.px(2))
    for text, corner in labels.items():
        gui.text(text, 9, TEXT, bottomleft=corner)
    if learning.control and learning.control.level:
        label = "Grey: by luck alone, with no breeding"
        gui.text(label, 10, DIM, room=rect.width, bottomleft=(rect.left, foot))


def _smoothed(points: list[tuple[float, float]], span: float) -> list[tuple[float, float]]:
    """Averages to one point for each of STEPS parts of `span`: with few deaths, the score jumps."""
    seconds, scores = np.array(points).T
    _, part, sizes = np.unique((seconds / span * STEPS).astype(int), return_inverse=True, return_counts=True)
    return list(zip(np.bincount(part, seconds) / sizes, sizes / np.bincount(part, 1 / scores), strict=True))


def draw_families(column: Column, learning: Learning) -> None:
    gui, (families, sizes) = column.gui, learning.families()
    column.heading("Families: a child has its mother's colour")
    bar = column.take(14)
    gui.term(bar, "Families")
    edges = (bar.left + np.cumsum([0, *sizes[: bar.width]]) / sizes.sum() * bar.width).round().tolist()
    gui.surface.fill(EDGE, bar)
    for family, left, right in zip(families.tolist(), edges, edges[1:], strict=False):
        gui.surface.fill(
            FAMILY_COLOURS[family % len(FAMILY_COLOURS)], (left, bar.top, right - left, bar.height)
        )
        gui.surface.fill(PANEL, (right - 1, bar.top, 1, bar.height))
    column.take(3)


def draw_milestones(column: Column, learning: Learning) -> None:
    """Lists as many of the newest milestones as fit."""
    rows = (column.rect.height - column.gui.px(25)) // column.gui.px(19)
    if rows > 0:
        column.heading("Milestones")
        for milestone, second in list(learning.milestones.items())[-rows:]:
            column.gui.explain(column.rect.move_to(height=column.gui.px(19)), f"At {clock_text(second)}")
            column.row(milestone, "✓", colour=MINT)
        if not learning.milestones:
            column.paragraph("None yet")
