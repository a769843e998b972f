"""The Run tab of a world with species: each one against a fixed opponent."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.state.progress import Progress
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, WELL, Colour, blend

TALLEST, HEAD = 200, 62  # points: of a plot, and of the words around it


def draw_progress(column: Column, each: list[Progress]) -> None:
    gui = column.gui
    height = min(column.rect.height / gui.scale / len(each) - HEAD, TALLEST)
    for progress, colour in zip(each, TEAM_COLOURS, strict=False):
        top, opponents = column.rect.top, " and ".join(progress.exam.opponents)
        column.heading(f"{progress.settings.species} pool, against a fixed {opponents}")
        row, points = column.take(26), sorted(progress.scores.items())
        latest = gui.text(brief(points[-1][1]) if points else "...", 20, colour, True, midleft=row.midleft)
        gui.text(
            progress.measure.label.lower(), 13, midleft=(latest.right + gui.px(8), row.centery + gui.px(2))
        )
        if height > HEAD / 2:
            _plot(gui, column.take(height), progress, colour)
        gui.term(Rect(row.left, top, row.width, column.rect.top - top), "Fixed opponent")
        column.take(8)


def _plot(gui: Gui, rect: Rect, progress: Progress, colour: Colour) -> None:
    gui.surface.fill(WELL, rect)
    if not progress.scores:
        gui.text(
            "testing..." if progress.run.eras else "after the first generation", 10, DIM, center=rect.center
        )
        return
    ticks, scores = np.array(sorted(progress.scores.items())).T
    marks = np.append(scores, [progress.rule_score or 0, 0])
    inner = rect.inflate(-gui.px(10), -gui.px(16))
    *heights, rule, _ = inner.bottom - (marks - marks.min()) / (np.ptp(marks) or 1) * inner.height
    points = np.stack([inner.left + ticks / max(ticks[-1], 1) * inner.width, heights], 1).tolist()
    if points[1:]:
        floor = [(points[-1][0], rect.bottom - 1), (points[0][0], rect.bottom - 1)]
        pygame.draw.polygon(gui.surface, blend(WELL, colour, 0.15), [*points, *floor])
        pygame.draw.aalines(gui.surface, colour, False, points)
    for point in points:
        pygame.draw.aacircle(gui.surface, colour, point, gui.px(2))
    if progress.rule_score is not None:
        for left in range(rect.left, rect.right - gui.px(4), gui.px(8)):
            pygame.draw.line(gui.surface, DIM, (left, rule), (left + gui.px(4), rule))
        words = "random brains" if progress.rule == "random" else f"the written rule “{progress.rule}”"
        label = gui.letters(words, 10, DIM)
        place = label.get_rect(topleft=(inner.left, rule + gui.px(2))).clamp(rect)
        gui.surface.blit(label, place)
