"""The Run tab: how evolution is going."""

from collections.abc import Sequence
from functools import partial

from ufo_evo.analysis.evaluate import Score
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.gym import is_gym
from ufo_evo.ui.figures import Counts, brief, clock_text, measure_text
from ufo_evo.ui.gui import Button, Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.screen.panels.chart import draw_chart
from ufo_evo.ui.screen.panels.learning import draw_families, draw_milestones, draw_score
from ufo_evo.ui.screen.panels.progress import draw_progress
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.learning import STOPPED_DYING
from ufo_evo.ui.state.pacer import speed_text
from ufo_evo.ui.state.shown import CROWDED, FIRST_TAB, State
from ufo_evo.ui.theme import DIM, TEXT, YELLOW

EXAM_HEAD, EXAM_ROW = 96, 33  # points: the exam's heading, names and interval; and each measure


class Overview(Panel):
    name, greeting = FIRST_TAB, "The run so far"
    _shows_all = False

    def draw(self, column: Column) -> None:
        state = self.state
        _draw_head(column, state)
        is_success = state.learning and STOPPED_DYING in state.learning.milestones and state.can_crowd
        column.rect.height -= column.gui.px(62 if is_success else 33)
        foot = Column(column.gui, column.rect.move_to(top=column.rect.bottom + column.gui.px(4)))
        if is_success:
            foot.buttons(
                ("N", f"Success! Continue with {CROWDED} UFOs", partial(commands.crowd_the_arena, state))
            )
        if self._shows_all or state.player:
            self._draw_figures(column)
        else:
            self._draw_headlines(column)
        more: Button = ("", "Fewer figures" if self._shows_all else "More figures", self._show_more)
        then_and_now: Button = ("V", "Then and now", partial(commands.then_and_now, state))
        foot.buttons(*([then_and_now, more] if state.learning else [more]))

    def _show_more(self) -> None:
        self._shows_all = not self._shows_all

    def _draw_headlines(self, column: Column) -> None:
        """The first screen. With the head it has five figures at most."""
        state, run = self.state, self.state.run
        if state.shows_exam and state.examiner:
            _draw_exam(state.examiner, column, is_brief=True)
        elif state.learning:
            draw_score(column, state.learning, min(max(column.rect.height / column.gui.scale - 220, 80), 260))
            draw_families(column, state.learning)
            draw_milestones(column, state.learning)
        elif state.progress:
            draw_progress(column, state.progress)
        else:
            self._draw_recent(column, run.world.headlines())
            draw_chart(state.session.kept_run, column, is_brief=True)

    def _draw_recent(self, column: Column, measures: Sequence[Measure]) -> None:
        state, run, search = self.state, self.state.run, self.state.session.search
        if state.player:
            column.take(6)
            column.row("Since take-off", "You", f"All {run.settings.population:,}", colour=YELLOW)
            _draw_measures(column, run.world, measures, *state.player.counts())
        else:
            column.heading(
                "The best brain so far, flying" if search else run.replacement.recent_span(run.ticks)
            )
            _draw_measures(column, run.world, measures, run.recent_counts())
        if warning := search.ending if search else run.world.map_trouble():
            column.take(6)
            column.paragraph(warning, YELLOW)

    def _draw_speed(self, column: Column) -> None:
        pacer, s = self.state.pacer, self.state.run.settings
        speed, frames = pacer.rates
        real = "paused" if pacer.paused else f"{speed:,.{1 if speed < 10 else 0}f}x real"
        column.row(f"Speed {speed_text(pacer.speed)}", f"{real}, {frames:.0f} fps")
        rules = ", original rules" if s.preset == "original" else ""
        column.row(f"{s.population:,} UFOs{rules}", f"seed {s.seed}", colour=DIM)

    def _draw_figures(self, column: Column) -> None:
        state, run, search = self.state, self.state.run, self.state.session.search
        if search:
            column.row("Best validation score", brief(search.best._origin["fitness"]))
        else:
            unit = run.scenario.fitness_unit
            column.row(
                "Pool average", f"{brief(run.pool_average)} {unit}" if run.ga.pool.members else "empty"
            )
            leaders = run.ga.pool.members[:1] if run.world.keeps_changing else []
            column.row("Best fitness", f"{brief((leaders or [run.fittest_life()])[0].fitness)} {unit}")
        self._draw_speed(column)

        measures = run.world.measures
        if state.shows_exam:  # the exam lists every measure too, so in a low window these give way to it
            spare = column.rect.height / column.gui.scale - EXAM_HEAD - EXAM_ROW * len(measures) - 25
            measures = measures[: max(int(spare / 19), 1)]
        self._draw_recent(column, measures)
        if state.shows_exam and state.examiner:
            _draw_exam(state.examiner, column)
        else:
            draw_chart(state.session.kept_run, column)


def _draw_head(column: Column, state: State) -> None:
    run, search, pacer = state.session.kept_run, state.session.search, state.pacer
    gui, head, is_off = column.gui, column.take(48), not search.is_on if search else run.settings.frozen
    title = "CMA-ES generation" if search else "Generation"
    caption = f"{title}: evolution is off" if is_off else title
    gui.text(caption, 11, YELLOW if is_off else DIM, topleft=head.topleft)
    pace = ": paused" if pacer.paused else "" if pacer.speed == 1 else f" at {speed_text(pacer.speed)}"
    label = "Progress" if search else f"{'Time' if is_off else 'Simulated time'}{pace}"
    gui.text(label, 11, YELLOW if pace else DIM, topright=head.topright)
    middle = head.top + gui.px(29)
    right = f"{min(run.progress, 1):.0%}" if search else clock_text(run.seconds)
    gui.term(head, "Progress" if search else "Simulated time")
    gui.term(head.move_to(width=head.width // 2), title)
    gui.text(f"{run.generation:,}", 24, TEXT, True, head.width // 2, midleft=(head.left, middle))
    gui.text(right, 24, TEXT, True, head.width // 2, midright=(head.right, middle))


def _draw_measures(column: Column, world: Scenario, measures: Sequence[Measure], *columns: Counts) -> None:
    for measure in measures:
        column.row(measure.label, *(measure_text(world, measure, counts) for counts in columns))


def _draw_exam(examiner: Examiner, column: Column, is_brief: bool = False) -> None:
    """Draws a column for each pilot, with dots while it is still flying."""
    gui, exam, scores = (
        column.gui,
        examiner.exam,
        {name: examiner.scores.get(name) for name in examiner.pilots},
    )

    def line(label: str, cells: Sequence[str]) -> None:
        gui.term(column.rect.move_to(height=gui.px(EXAM_ROW)), label)
        gui.text(label, 10, DIM, bottomleft=column.take(16).bottomleft)
        column.cells(cells)

    fleet = "" if is_gym(exam.settings.scenario) else f", {exam.settings.population} UFOs"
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
