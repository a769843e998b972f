"""The Run tab: how evolution is going."""

from collections.abc import Sequence

from ufo_evo.analysis.evaluate import Score
from ufo_evo.ui.figures import brief, clock_text
from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.screen.panels.chart import draw_chart
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.pacer import speed_text
from ufo_evo.ui.state.shown import FIRST_TAB
from ufo_evo.ui.theme import DIM, TEXT, YELLOW, Colour
from ufo_evo.ui.views import look_of


class Overview(Panel):
    name, greeting = FIRST_TAB, "The run so far"

    def draw(self, column: Column) -> None:
        state, gui, run = self.state, column.gui, self.state.run
        unit = run.scenario.fitness_unit
        head = column.take(48)
        title = "Evolution off" if run.settings.frozen else "Generation"
        gui.text(title, 11, YELLOW if run.settings.frozen else DIM, topleft=head.topleft)
        gui.text(
            f"{run.generation:,}", 24, TEXT, True, head.width // 2, midleft=(head.left, head.top + gui.px(29))
        )
        gui.text("Simulated time", 11, DIM, topright=head.topright)
        gui.text(
            clock_text(run.seconds),
            24,
            TEXT,
            True,
            head.width // 2,
            midright=(head.right, head.top + gui.px(29)),
        )
        speed, frames = state.pacer.rates
        column.row("Pool average", f"{brief(run.pool_average)} {unit}" if run.ga.pool.members else "empty")
        column.row(look_of(run.world).best_label, f"{brief(run.champion().fitness)} {unit}")
        real = "paused" if state.pacer.paused else f"{speed:,.{1 if speed < 10 else 0}f}x real"
        column.row(f"Speed {speed_text(state.pacer.speed)}", f"{real}, {frames:.0f} fps")
        column.row(f"{run.settings.population:,} UFOs", f"seed {run.settings.seed}", colour=DIM)

        if state.player:
            column.take(6)
            column.row("Since take-off", "You", "Fleet", colour=YELLOW)
            scores = list(state.player.scores())
        else:
            column.heading(f"The last {run.settings.recent_seconds:g} seconds")
            scores = [run.recent()]
        for measure in run.scenario.measures:
            failures = run.scenario.failures if measure is run.scenario.measures[0] else ()
            cells = [  # seconds per death, with no death, is only a bound
                ">" * bool(failures and not any(score[key] for key in failures))
                + measure.text(score[measure.key])
                for score in scores
            ]
            column.row(measure.label, *cells)
        if state.examiner:
            _draw_exam(state.examiner, column)
        else:
            draw_chart(run, column)


def _draw_exam(examiner: Examiner, column: Column) -> None:
    """A column for each pilot; a dash while it is still flying."""
    gui, exam, scores = column.gui, examiner.exam, examiner.scores

    def line(label: str, cells: Sequence[str], colour: Colour = TEXT) -> None:
        if label:
            gui.text(label, 10, DIM, bottomleft=column.take(16).bottomleft)
        row = column.take(17)
        width = row.width // len(cells)
        for place, cell in enumerate(cells, 1):
            gui.text(
                cell, 12, colour, room=width - gui.px(5), midright=(row.left + place * width, row.centery)
            )

    column.heading(f"Exam: {exam.trials} x {exam.settings.seconds:g} s, {exam.settings.population} UFOs")
    line("", list(scores), YELLOW)
    for index, measure in enumerate(exam.scenario.measures):
        line(
            measure.label,
            [measure.text(one.measures[measure.key]) if one else "-" for one in scores.values()],
        )
        if not index:
            lows, highs = zip(*map(_interval, scores.values()), strict=True)
            line("95% interval", lows)
            line("", highs)


def _interval(score: Score | None) -> tuple[str, str]:
    low, high = score.interval if score else (None, None)
    if low is None:
        return "-", ""
    return brief(low), "or more" if high is None else f"to {brief(high)}"
