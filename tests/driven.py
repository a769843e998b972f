"""The app, with synthetic events in place of a user."""

from unittest.mock import patch

import numpy as np
import pygame

from ufo_evo.ui import gui
from ufo_evo.ui.app import App
from ufo_evo.ui.clips import Clips
from ufo_evo.ui.keys import NAMED
from ufo_evo.ui.state.shown import Notice


class Driven(App):
    is_patient = True

    @property
    def mode(self):
        return self.modes.top

    @property
    def is_watching(self):
        return len(self.modes) == 1

    @property
    def view(self):
        return self.mode.shown.view

    @property
    def actions(self):
        return self.mode.actions()

    @property
    def follower(self):
        return getattr(self.modes[:2][-1], "follower", None)

    @property
    def brain_list(self):
        return getattr(self.mode, "list", None)

    @property
    def run(self):
        return self.state.run

    @property
    def folder(self):
        return self.state.session.folder.path

    @property
    def notice(self):
        return self.state.notice.text

    @property
    def controls(self):
        return self.screen.gui.controls

    def frame(self):
        """One turn of the main loop, without its wait."""
        self.events.handle_waiting()
        with self.pausing_on_mistakes():
            for ticks in self.mode.shown.pacer.due_ticks(self.view.world.settings.tick_rate):
                self.advance(ticks)
        self.finish_frame()

    def advance(self, ticks):
        self.mode.advance(ticks)

    def follow(self, slot):
        self.modes.opener("following", slot)()

    def send(self, kind, **values):
        pygame.event.post(pygame.Event(kind, values))
        self.frame()
        if self.is_patient:
            self.settle()

    def settle(self):
        """Wait for the test of the top performer, and for what comes after it."""
        while pending := self.state.session.pending:
            pending[-1].job.wait()
            self.state.update()

    def press(self, *names):
        """Returns the notice that the last key gave, or "". It fails if a key gives an error."""
        for name in names:
            notice = self._press(name)
            assert not notice.is_urgent, f"{name}: {notice.text}"
        return notice.text if names else ""

    def refusal(self, name):
        """Returns the error that a key gives."""
        notice = self._press(name)
        assert notice.is_urgent, f"{name}: {notice.text}"
        return notice.text

    def _press(self, name):
        before = self.state.notice
        code = next((code for code, known in NAMED.items() if known == name), None) or ord(name.lower())
        self.send(pygame.KEYDOWN, key=code, unicode="", scancode=0, mod=0)
        return Notice() if self.state.notice is before else self.state.notice

    def click(self, target):
        point = self.controls[target].rect.center if isinstance(target, str) else tuple(target)
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=point, button=1))
        self.send(pygame.MOUSEBUTTONUP, pos=point, button=1)

    def drag(self, *cells, button=1):
        """Through the middles of the map's cells, each given as (column, row)."""
        points = [tuple(self.state.camera.to_screen((np.array(cell) + 0.5) * self.cell)) for cell in cells]
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button))
        for point in points:
            self.send(pygame.MOUSEMOTION, pos=point)
        self.send(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)
        return self.notice

    @property
    def cell(self):
        return self.run.settings.cell_side

    def words(self):
        """Every text of a whole frame, in the order drawn."""
        with patch.object(gui, "lettering", wraps=gui.lettering) as lettering, patch.object(Clips, "note"):
            self.screen.redraw_due = 0
            self.screen.draw()
        return list(dict.fromkeys(call.args[0] for call in lettering.call_args_list))

    def place_of(self, slot):
        return self.state.camera.to_screen(self.run.fleet.position[:, slot])
