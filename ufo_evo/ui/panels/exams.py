"""Scores from `evaluate` in the Run tab: a frozen brain beside the baselines, or each species over time."""

from collections.abc import Sequence

import numpy as np
from pygame import Rect

from ufo_evo.analysis.evaluate import Score
from ufo_evo.runs.champion import Era
from ufo_evo.runs.live import LiveRun
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.panels.chart import level, plot
from ufo_evo.ui.panels.milestones import mark_milestones
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, WELL, YELLOW, Colour

TALLEST, HEAD = 200, 62  # points: of a plot, and of the words around it
THIS_BRAIN = "this brain"
EXAM_HEAD, EXAM_ROW = 96, 33  # points: the exam's heading, names and interval; and each measure


def draw_progress(column: Column, state: State) -> None:
    """Charts each species against a fixed opponent, since live figures stay level if both improve."""
    gui, runs = column.gui, state.run.species
    height = min(column.rect.height / gui.scale / len(runs) - HEAD, TALLEST)
    for run, colour in zip(runs, TEAM_COLOURS, strict=False):
        exam, measure = state.examiner.era_exam(run), run.scenario.headlines()[0]
        curve = [(era, score.measures[measure.key]) for era, score in state.examiner.era_scores(run)]
        gui.term(column.rect.move_to(height=gui.px(HEAD + height)), "Fixed opponent")
        column.heading(f"{run.settings.species} pool, against a fixed {' and '.join(exam.opponents)}")
        row = column.take(26)
        latest = gui.text(brief(curve[-1][1]) if curve else "...", 20, colour, True, midleft=row.midleft)
        words = measure.label.lower() + (f" in generation {curve[-1][0].generation:,}" if curve else "")
        left = latest.right + gui.px(8)
        gui.text(words, 13, room=row.right - left, midleft=(left, row.centery + gui.px(2)))
        if height > HEAD / 2:
            gui.surface.fill(WELL, rect := column.take(height))
            if curve:
                _draw_eras(gui, rect, state.examiner, run, curve, colour)
            else:
                gui.text(
                    "testing..." if run.eras else "after the first generation", 10, DIM, center=rect.center
                )
        column.take(8)


def _draw_eras(
    gui: Gui, rect: Rect, examiner: Examiner, run: LiveRun, curve: list[tuple[Era, float]], colour: Colour
) -> None:
    """A dashed line marks the score of the baseline that flies this species when it does not evolve."""
    name = getattr(run.settings, key := f"{run.settings.species}_pilot")
    name = name if name in run.scenario.baselines else run.settings.default(key)
    rule = examiner.score(examiner.era_exam(run), name)
    ticks, scores = np.array([(era.ticks, score) for era, score in curve]).T
    marks = np.append(scores, [rule.measures[run.scenario.headlines()[0].key] if rule else 0, 0])
    *heights, rule_height, _ = (marks - marks.min()) / (np.ptp(marks) or 1)
    plot(gui, rect, [0, *ticks / ticks[-1]], [heights[0], *heights], colour)
    mark_milestones(gui, rect, run, lambda event: event.tick / ticks[-1])
    if rule:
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
