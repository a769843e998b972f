"""The help page: the keys that apply below it, and how to read the run."""

from functools import partial

import pygame
from pygame import Rect

from ufo_evo.store.files import GA_LOG
from ufo_evo.ui.gui import Act, Column, Control, Gui
from ufo_evo.ui.modes.base import TASKS, Action, Input, Mode, Stack
from ufo_evo.ui.theme import DIMMED, EDGE, PANEL, SKY, TEXT

HELP_ROW = 19  # points
MOUSE_HELP = (
    "Point at a term or a number for an explanation. Click a UFO to follow it, and empty space to deselect. "
    "The wheel zooms, and dragging pans. Drop a brain or a map on the window to try it."
)
CHART_HELP = "Trust the recent score, which can fall. The pool average rises even by luck."
LOG_HELP = "Each generation's pool average is added to {log}, beside the run's other files."
SEARCH_HELP = "Under CMA-ES, though, all fly the best brain so far: none leads, and none is born."


def enter(stack: Stack) -> None:
    stack.push(Help(stack))


class Help(Mode):
    redraw_seconds = 0

    def advance(self, ticks: int) -> None:
        if not self.shown.controls:  # A player cannot steer behind the page.
            super().advance(ticks)

    def handle(self, given: Input) -> str | None:
        return self.shown.handle(given) if given.kind in ("key", "drop") else None

    def actions(self) -> dict[str, Action]:
        """Any other key closes the page, and then does what it does below."""

        def close_and(act: Act) -> str | None:
            self.leave()
            return act()

        actions = {
            key: one._replace(act=partial(close_and, one.act)) for key, one in self.below.actions().items()
        }
        return actions | {key: actions[key]._replace(act=self.leave) for key in ("H", "Esc")}

    def draw_over_all(self, gui: Gui) -> None:
        session, window = self.state.session, gui.surface.get_rect()
        gui.controls, gui.hint = {"help": Control(window, lambda _: self.leave())}, None
        gui.surface.fill(DIMMED, special_flags=pygame.BLEND_RGB_MULT)
        texts = {key: one.help for key, one in self.below.actions().items() if one.applies}
        helps = [(task, {key: texts[key] for key in keys if key in texts}) for task, keys in TASKS.items()]
        halves = [{task: keys for task, keys in helps[first::2] if keys} for first in (0, 1)]
        keys_height = max(sum(25 + HELP_ROW * len(keys) for keys in half.values()) for half in halves)
        log = LOG_HELP.format(log=session.folder.place_of(session.run.settings.species) / GA_LOG)
        reading = f"{self.shown.view.legend} {SEARCH_HELP if session.search else CHART_HELP} {log}"
        texts = {"Mouse": MOUSE_HELP, "Reading the run": reading}
        height = sum(gui.letters(text, 13, wrap=gui.px(840) - gui.px(48)).height for text in texts.values())
        page = Rect(0, 0, gui.px(840), gui.px(keys_height + 84) + height).move_to(center=window.center)
        gui.box(page, PANEL, EDGE)
        column = Column(gui, page.inflate(-gui.px(48), -gui.px(20)))
        table = column.take(keys_height)
        for left, half in zip((table.left, table.centerx), halves, strict=True):
            side = Column(gui, table.move_to(left=left, width=table.width // 2))
            for task, keys in half.items():
                side.heading(task)
                for key, text in keys.items():
                    row = side.take(HELP_ROW)
                    gui.text(key, 12, SKY, True, midleft=row.midleft)
                    gui.text(text, 13, room=row.width - gui.px(60), midleft=(left + gui.px(54), row.centery))
        for title, text in texts.items():
            column.heading(title)
            column.paragraph(text, TEXT, 13)
