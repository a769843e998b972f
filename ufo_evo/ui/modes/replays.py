"""After a mend: the seconds before the failure again, with the old brain and with the mended one."""

from functools import partial
from pathlib import Path

import numpy as np
from pygame import Rect

from ufo_evo.mending.clips import Clip
from ufo_evo.mending.result import Mended
from ufo_evo.network import Genome
from ufo_evo.store.brain_lookup import keep_brain
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Stack
from ufo_evo.ui.modes.following import Following
from ufo_evo.ui.modes.side_by_side import SideBySide
from ufo_evo.ui.state import commands
from ufo_evo.ui.theme import DIM, GREEN, ORANGE, TEXT, YELLOW, blend
from ufo_evo.ui.views.view import view_of

MARGIN = 7  # radii around the two paths
MOST_FINDINGS, MOST_MEASURES = 2, 3


def enter(stack: Stack) -> str | None:
    """Shows a finished mend, or leaves it for later if the user is busy in another mode."""
    state, mending = stack.state, stack.state.mending
    if not mending or (stack[1:] and not isinstance(stack.top, Following)):
        return None
    state.mending = None
    if not (mended := mending.job.result()).is_better:
        return f"#{mending.serial}: {mended.verdict}"
    stack.open(Replays(stack, mending.clip, mending.serial, mended, keep_brain(mended.brain, "mended")))
    return "The same seconds again, with the old brain and the mended one. Esc goes back"


class ClipFlight:
    """The clip as one brain flies it."""

    def __init__(self, title: str, clip: Clip, genome: Genome) -> None:
        self.title, self.genome, self.replay = title, genome, clip.replay(genome)
        self.ufo, self.view = self.replay.world.fleet[clip.slot], view_of(self.replay.world)
        self.path = [self.ufo.position]


class Replays(SideBySide):
    hold_seconds = 1.5

    def __init__(self, stack: Stack, clip: Clip, serial: int, mended: Mended, path: Path) -> None:
        """`path` is where the mended brain was saved."""
        self.clip, self.serial, self.mended, self.path = clip, serial, mended, path
        super().__init__(stack, clip.ticks)
        self.fly(clip.ticks)
        self._whole_paths = np.concatenate([flight.path for flight in self.flights])
        self.rewind()

    def rewind(self) -> None:
        brains = {"The old brain": self.clip.genome, "The mended brain": self.mended.genome}
        self.flights = [ClipFlight(title, self.clip, genome) for title, genome in brains.items()]
        self.view, self.ticks = self.flights[0].view, 0

    def fly(self, ticks: int) -> None:
        for flight in self.flights * ticks:
            if not flight.replay.is_over:
                flight.replay.advance(1)
                flight.path.append(flight.ufo.position)

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        """Both cameras stand still over the same part of the world."""
        least, most = self._whole_paths.min(axis=0), self._whole_paths.max(axis=0)
        for flight, viewport in zip(self.flights, self.halves(gui, arena)[0], strict=True):
            failure, view, camera = flight.replay.failure, flight.view, flight.view.camera
            ending = failure or ("gets through" if self.ticks >= self.length or flight.replay.is_over else "")
            colour = ORANGE if failure else blend(GREEN, TEXT, 0.4) if ending else TEXT
            title = f"{flight.title}: {ending}" if ending else flight.title
            gui.text(title, 15, colour, True, viewport.width, midbottom=viewport.move(0, -gui.px(5)).midtop)
            half = (most - least) / 2 + MARGIN * view.radius
            camera.viewport, camera.zoom = viewport, 1
            camera.zoom = max(min(np.divide(viewport.size, 2 * half).min(), camera.closest) / camera.scale, 1)
            camera.allow((least + most) / 2, half.min())
            camera.look_at((least + most) / 2)
            view.draw(gui, viewport, now)
            with view.pen(gui) as pen:
                pen.line(np.array(flight.path)[:-1], np.array(flight.path)[1:], colour)
            view.tag(gui, self.clip.slot, f"#{self.serial}", colour)

    def draw_panel(self, column: Column) -> None:
        mended, exam, head = self.mended, self.mended.exam, column.take(44)
        column.gui.text(f"UFO #{self.serial}, mended", 17, TEXT, True, head.width, midleft=head.midleft)
        column.paragraph(mended.verdict, YELLOW, 13)
        if mended.cure:
            column.paragraph(f"The known cure: {mended.cure}.")
        ending = "gets through it" if mended.survives_clip else "still fails there"
        column.paragraph(f"In this replay it {self.clip.what}. The mended brain {ending}.", TEXT)
        column.heading("A fleet of the old brain")
        for finding in mended.findings[:MOST_FINDINGS] or [f"It had no {mended.noun}."]:
            column.paragraph(finding, TEXT)
        column.heading(f"Test on new starts: {exam.extent}")
        column.row("", "Old", "Mended", colour=DIM)
        scores = mended.before.score, mended.after.score
        for measure in exam.scenario.measures[:MOST_MEASURES]:
            column.row(
                measure.label, *(measure.text(one.measures[measure.key], one.counts) for one in scores)
            )
        column.take(10)
        column.buttons(("", "New run from it", partial(commands.load_anywhere, self.state, self.path)))
        column.buttons(("", "Back to the run", self.leave))
        column.paragraph(
            f"It is saved in {self.path.parent}, and K lists it. The run is paused, and unchanged."
        )
