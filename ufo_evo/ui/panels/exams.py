"""Scores from `evaluate` in the Run tab: a frozen brain beside the baselines, or each species over time."""

from collections.abc import Sequence

import numpy as np
from pygame import Rect

from ufo_evo.analysis.evaluate import Score
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.panels.chart import level, plot
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, WELL, YELLOW, Colour

TALLEST, HEAD = 200, 62  # points: of a plot, and of the words around it
TEST_SECONDS = 30.0
THIS_BRAIN = "this brain"
EXAM_HEAD, EXAM_ROW = 96, 33  # points: the exam's heading, names and interval; and each measure


def draw_progress(column: Column, state: State) -> None:
    """Charts each species against a fixed opponent, since live figures stay level if both improve."""
    gui, examiner, runs = column.gui, state.examiner, state.run.species
    height = min(column.rect.height / gui.scale / len(runs) - HEAD, TALLEST)
    for run in [run for run in runs if run.eras]:  # Each side gets a figure before either gets a whole curve.
        examiner.score(examiner.exam(run.settings, TEST_SECONDS, 1), "era 1", run.eras[0].genome)
    for run, colour in zip(runs, TEAM_COLOURS, strict=False):
        exam, measure, s = (
            examiner.exam(run.settings, TEST_SECONDS, 1),
            run.scenario.headlines()[0],
            run.settings,
        )
        rule = getattr(s, key := f"{s.species}_pilot")
        rule = rule if rule in run.scenario.baselines else s.default(key)
        eras = run.eras[::-1]  # The newest is asked for first, so that it is soon there at any speed.
        scores = {era.ticks: examiner.score(exam, f"era {era.generation}", era.genome) for era in eras}
        points = sorted((ticks, score.measures[measure.key]) for ticks, score in scores.items() if score)
        rules_score = examiner.score(exam, rule) if points else None
        top = column.rect.top
        column.heading(f"{s.species} pool, against a fixed {' and '.join(exam.opponents)}")
        row = column.take(26)
        latest = gui.text(brief(points[-1][1]) if points else "...", 20, colour, True, midleft=row.midleft)
        gui.text(measure.label.lower(), 13, midleft=(latest.right + gui.px(8), row.centery + gui.px(2)))
        if height > HEAD / 2:
            gui.surface.fill(WELL, rect := column.take(height))
            if points:
                _plot(
                    gui,
                    rect,
                    points,
                    colour,
                    rule,
                    rules_score.measures[measure.key] if rules_score else None,
                )
            else:
                gui.text("testing..." if eras else "after the first generation", 10, DIM, center=rect.center)
        gui.term(Rect(row.left, top, row.width, column.rect.top - top), "Fixed opponent")
        column.take(8)


def _plot(
    gui: Gui, rect: Rect, curve: list[tuple[int, float]], colour: Colour, name: str, rule_score: float | None
) -> None:
    """A dashed line marks the score of the baseline called `name`."""
    ticks, scores = np.array(curve).T
    marks = np.append(scores, [rule_score or 0, 0])
    *heights, rule_height, _ = (marks - marks.min()) / (np.ptp(marks) or 1)
    plot(gui, rect, [0, *ticks / max(ticks[-1], 1)], [heights[0], *heights], colour)
    if rule_score is not None:
        y = level(gui, rect, rule_height)
        for left in range(rect.left, rect.right - gui.px(4), gui.px(8)):
            gui.surface.fill(DIM, (left, y, gui.px(4), 1))
        words = "random brains" if name == "random" else f"the written rule “{name}”"
        label = gui.letters(words, 10, DIM)
        place = label.get_rect(topleft=(rect.left + gui.px(5), y + gui.px(2))).clamp(rect)
        gui.surface.blit(label, place)


def draw_exam(column: Column, state: State, is_brief: bool = False) -> None:
    """Draws a column for each pilot, with dots while it is still flying."""
    gui, examiner, exam = column.gui, state.examiner, state.examiner.exam(state.run.settings)
    scores = {THIS_BRAIN: examiner.score(exam, THIS_BRAIN, state.run.ga.founder)}
    scores |= {name: examiner.score(exam, name) for name in exam.baselines()}

    def line(label: str, cells: Sequence[str]) -> None:
        gui.term(column.rect.move_to(height=gui.px(EXAM_ROW)), label)
        gui.text(label, 10, DIM, bottomleft=column.take(16).bottomleft)
        column.cells(cells)

    fleet = f", {exam.settings.population} UFOs" if exam.scenario.has_arena else ""
    column.heading(f"Test: {exam.extent}{fleet}")
    column.cells(list(scores), YELLOW)
    for index, measure in enumerate(exam.scenario.headlines()[:1] if is_brief else exam.scenario.measures):
        texts = [
            measure.text(one.measures[measure.key], one.counts) if one else "..." for one in scores.values()
        ]
        line(measure.label, texts)
        if not index and not is_brief:
            lows, highs = zip(*map(_interval, scores.values()), strict=True)
            line("95% interval", lows)
            column.cells(highs)


def _interval(score: Score | None) -> tuple[str, str]:
    low, high = score.interval if score else (None, None)
    if low is None:
        return "-", ""
    return brief(low), "or more" if high is None else f"to {brief(high)}"
