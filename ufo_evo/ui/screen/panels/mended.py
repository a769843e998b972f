"""Beside the replay of a mend: what was found, and the exam before and after."""

from functools import partial

from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.state import commands, racing
from ufo_evo.ui.state.mending import Replays
from ufo_evo.ui.theme import DIM, TEXT, YELLOW

MOST_FINDINGS, MOST_MEASURES = 2, 3


class MendedReport(Panel):
    name, greeting, has_tab = "Mended", "", False

    @property
    def is_shown(self) -> bool:
        return isinstance(self.state.mode, Replays)

    def draw(self, column: Column) -> None:
        state, mode = self.state, self.state.mode
        assert isinstance(mode, Replays)
        mended, exam, head = mode.mended, mode.mended.exam, column.take(28)
        column.gui.text(f"UFO #{mode.serial}, mended", 17, TEXT, True, head.width, midleft=head.midleft)
        column.paragraph(mended.verdict, YELLOW, 13)
        if mended.cure:
            column.paragraph(f"The known cure: {mended.cure}.")
        outcome = "gets through it" if mended.survives_clip else "still fails there"
        column.paragraph(f"In your moment it {mode.clip.what}. The mended brain {outcome}.", TEXT)
        column.heading("A fleet of the old brain")
        for finding in mended.findings[:MOST_FINDINGS] or [f"It had no {mended.noun}."]:
            column.paragraph(finding, TEXT)
        column.heading(f"Exam on new starts: {exam.extent}")
        column.row("", "Old", "Mended", colour=DIM)
        for measure in exam.scenario.measures[:MOST_MEASURES]:
            scores = mended.before.score, mended.after.score
            column.row(
                measure.label, *(measure.text(one.measures[measure.key], one.counts) for one in scores)
            )
        column.take(10)
        column.buttons(("", "New run from it", partial(racing.load, state, mode.path)))
        column.buttons(("", "Back to the run", partial(commands.leave, state)))
        column.paragraph(
            f"It is saved in {mode.path.parent}, and K lists it. The run waits, and is as it was."
        )
