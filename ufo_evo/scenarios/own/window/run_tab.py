"""The Run tab where the aim is to stay alive: the score, what kills the UFOs, and what they have learned."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from ufo_evo.history import clock_text
from ufo_evo.reading import ASSETS, read_text
from ufo_evo.scenarios.own.window.observer import Observer
from ufo_evo.store.config import make_setup, read_config
from ufo_evo.ui.figures import cut_short
from ufo_evo.ui.gui import Column
from ufo_evo.ui.panels.chart import draw_score
from ufo_evo.ui.panels.milestones import draw_latest_milestones
from ufo_evo.ui.state.commands import WAY_BACK
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, YELLOW
from ufo_evo.world.pen import colour_of

MOST_CAUSES, MOST_FINDINGS = 3, 6
BELOW_THE_CHART = 350  # points


@cache
def experiments(scenario: str) -> dict[Path, str]:
    """The shipped settings files of `scenario` that ask a question, with those questions."""
    files = {path: tomllib.loads(read_text(path, 1)) for path in sorted((ASSETS / "settings").glob("*.toml"))}
    return {
        path: one["question"]
        for path, one in files.items()
        if one.get("scenario") == scenario and "question" in one
    }


class RunTab:
    def __init__(self, state: State, observer: Observer) -> None:
        self.state, self.observer, self.rules = state, observer, observer.world.rules

    def draw(self, column: Column) -> None:
        gui, run = column.gui, self.state.run
        if offered := experiments(str(run.settings.scenario)):
            column.rect.height -= gui.px(52)
            self._draw_experiments(Column(gui, column.rect.move_to(top=column.rect.bottom)), offered)
        if question := getattr(run.settings, "question", ""):
            column.paragraph(cut_short(question, 200), YELLOW)
        assert self.state.learning
        draw_score(
            column, self.state.learning, min(max(column.rect.height / gui.scale - BELOW_THE_CHART, 75), 220)
        )
        self._draw_deaths(column)
        with gui.clipped(column.rect):
            if trouble := run.trouble():
                column.take(6)
                column.paragraph(trouble.text(in_window=True), YELLOW)
            self._draw_lessons(column)
            draw_latest_milestones(column, run)

    def _draw_deaths(self, column: Column) -> None:
        gui, counts, causes = column.gui, self.state.run.recent_counts(), [*self.rules.causes.values()]
        deaths = np.array([counts[key] for key in self.rules.death_counters])
        column.heading("What they are dying of")
        for rank, cause in enumerate(np.argsort(-deaths, kind="stable")[:MOST_CAUSES].tolist()):
            row, (words, colour) = column.take(19), causes[cause]
            if count := deaths[cause]:
                bar = row.move_to(left=row.left + 0.42 * row.width, width=0.58 * row.width)
                gui.bar(bar.inflate(0, -gui.px(11)), max(count / deaths.sum(), 0.01), colour_of(colour))
                gui.text(
                    words.capitalize(), 13, DIM, room=bar.left - row.left - gui.px(6), midleft=row.midleft
                )
                span = self.state.run.replacement.recent_span(self.state.run.ticks)
                gui.explain(row, f"{span}: {count:,.0f} of {deaths.sum():,.0f} deaths")
            elif not rank:
                gui.text("Nobody has died lately", 13, DIM, midleft=row.midleft)

    def _draw_lessons(self, column: Column) -> None:
        observer, gui, changes = self.observer, column.gui, self.observer.changes
        if not self.rules.instincts and not changes:
            return
        if changes:
            when = clock_text(changes[0].tick / self.state.run.settings.tick_rate)
            what = (
                f"{len(changes)} changes" if changes[1:] else cut_short(changes[0].text.replace("_", " "), 32)
            )
            column.heading(f"Since {when} ({what})")
        else:
            column.heading("What the fleet does")
        for found in observer.findings()[:MOST_FINDINGS]:
            if column.rect.height < gui.px(19):
                break
            if isinstance(found, str):
                words, before = observer.habits[found].words, observer.words_before.get(found)
                lead = "It" if not before else "It still" if words == before else "Now it"
                column.paragraph(f"{lead} {words}.", colour_of(self.rules.instincts[found].colour))
            else:
                figures = map(found.measure.text, (found.before, found.now) if changes else (found.now,))
                column.row(found.measure.label, " → ".join(figures))
        if not observer.findings():
            column.paragraph("No habit has changed yet. + speeds evolution up.")

    def _draw_experiments(self, column: Column, offered: dict[Path, str]) -> None:
        column.heading("Experiments: guess, and then try")
        paths = {path.stem: path for path in offered}
        asked = getattr(self.state.run.settings, "question", "")
        running = next((path.stem for path, question in offered.items() if question == asked), "")
        column.choice("experiment", [*paths], running, lambda name: self._begin(paths[name]))
        for name, path in paths.items():
            column.gui.explain(column.gui.controls[f"experiment {name}"].rect, offered[path])

    def _begin(self, path: Path) -> str:
        session = self.state.session
        setup = make_setup(read_config(path), ("the window", {"seed": session.seed}))
        discard = session.is_barely_begun
        self.state.begin(setup, discard)
        return f"{vars(setup.settings)['question']} {'' if discard else WAY_BACK}".strip()
