"""The Run tab: how evolution is going."""

from collections.abc import Callable, Sequence
from functools import partial

from ufo_evo.analysis.families import Families
from ufo_evo.history import clock_text
from ufo_evo.registry import AFTER_DEFAULT
from ufo_evo.runs.milestones import PARKED, STOPPED_DYING
from ufo_evo.scenario import Measure
from ufo_evo.ui.figures import brief, measure_text
from ufo_evo.ui.gui import Button, Column, Press
from ufo_evo.ui.panels.chart import draw_chart, draw_score
from ufo_evo.ui.panels.exams import EXAM_HEAD, EXAM_ROW, draw_exam, draw_progress
from ufo_evo.ui.panels.families import Pick, draw_families
from ufo_evo.ui.panels.milestones import draw_latest_milestones
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.pacer import speed_text
from ufo_evo.ui.state.shown import CROWDED, State
from ufo_evo.ui.theme import DIM, TEXT, YELLOW


class Overview:
    def __init__(self, state: State, press: Press, pick_family: Pick) -> None:
        self.state, self.press, self._pick_family, self._shows_all = state, press, pick_family, False

    def draw(self, column: Column, own_score: Callable[[Column], None] | None = None) -> None:
        """`own_score` draws a scenario's own headlines."""
        state, milestones = self.state, self.state.run.timeline.milestones
        _draw_head(column, state)
        offers: list[Button] = []
        if PARKED in milestones and state.is_default:
            offers.append(("Tab", f"They park. Try the {AFTER_DEFAULT}", partial(commands.go_on, state)))
        if STOPPED_DYING in milestones and state.can_crowd:
            offers.append(("N", f"Success! Continue with {CROWDED} UFOs", partial(self.press, "N")))
        column.rect.height -= column.gui.px(33 + 29 * len(offers))
        foot = Column(column.gui, column.rect.move_to(top=column.rect.bottom + column.gui.px(4)))
        for offer in offers:
            foot.buttons(offer)
        if self._shows_all:
            self._draw_figures(column)
        elif own_score and state.learning and not state.shows_exam:
            own_score(column)
        else:
            self._draw_headlines(column)
        more: Button = ("", "Fewer figures" if self._shows_all else "More figures", self._show_more)
        then_and_now: Button = ("V", "Then and now", partial(self.press, "V"))
        foot.buttons(*([then_and_now, more] if state.learning else [more]))

    def _show_more(self) -> None:
        self._shows_all = not self._shows_all

    def _draw_headlines(self, column: Column) -> None:
        """Draws the few figures that a newcomer sees first."""
        state, run = self.state, self.state.run
        if state.shows_exam:
            draw_exam(column, state, is_brief=True)
        elif state.learning:
            draw_score(column, state.learning, min(max(column.rect.height / column.gui.scale - 260, 80), 240))
            column.heading("Families: a child has its mother's colour")
            draw_families(column.gui, column.take(56), Families.of(run), self._pick_family)
        elif run.species[1:]:
            draw_progress(column, state)
        else:
            self._draw_recent(column, run.world.headlines())
            draw_chart(state.session.kept_run, column, is_brief=True)
        draw_latest_milestones(column, run)

    def _draw_recent(self, column: Column, measures: Sequence[Measure]) -> None:
        run, search = self.state.run, self.state.session.search
        column.heading("The best brain so far, flying" if search else run.replacement.recent_span(run.ticks))
        counts = run.recent_counts()
        for measure in measures:
            column.row(measure.label, measure_text(run.world, measure, counts))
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
            column.row("Best fitness", f"{brief(run.fittest_life().fitness)} {unit}")
        self._draw_speed(column)

        measures = run.world.measures
        if state.shows_exam:  # The exam lists every measure too, so a low window shows only the exam.
            spare = column.rect.height / column.gui.scale - EXAM_HEAD - EXAM_ROW * len(measures) - 25
            measures = measures[: max(int(spare / 19), 1)]
        self._draw_recent(column, measures)
        if state.shows_exam:
            draw_exam(column, state)
        else:
            draw_chart(state.session.kept_run, column)


def _draw_head(column: Column, state: State) -> None:
    run, search, pacer = state.session.kept_run, state.session.search, state.pacer
    gui, head, is_off = column.gui, column.take(48), state.is_evolution_off
    title = "CMA-ES generation" if search else "Generation"
    caption = f"{title}: evolution is off" if is_off else title
    gui.text(caption, 11, YELLOW if is_off else DIM, topleft=head.topleft)
    pace = ": paused" if pacer.paused else "" if pacer.speed == 1 else f" at {speed_text(pacer.speed)}"
    if pace and not pacer.paused and 0 < (reached := pacer.rates[0]) < 0.7 * pacer.speed:
        pace = f" at {reached:,.{1 if reached < 10 else 0}f}x, its limit"
    label = "Progress" if search else f"{'Time' if is_off else 'Simulated time'}{pace}"
    gui.text(label, 11, YELLOW if pace else DIM, topright=head.topright)
    middle = head.top + gui.px(29)
    right = f"{min(run.progress, 1):.0%}" if search else clock_text(run.seconds)
    gui.term(head, "Progress" if search else "Simulated time")
    gui.term(head.move_to(width=head.width // 2), title)
    gui.text(f"{run.generation:,}", 24, TEXT, True, head.width // 2, midleft=(head.left, middle))
    gui.text(right, 24, TEXT, True, head.width // 2, midright=(head.right, middle))
