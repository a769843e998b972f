"""The app, with synthetic events in place of a user."""

from unittest.mock import patch

import numpy as np
import pygame

from ufo_evo.ui import gui
from ufo_evo.ui.app import App
from ufo_evo.ui.screen.keys import NAMED
from ufo_evo.ui.state.polling import poll


class Driven(App):
    is_patient = True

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

    def send(self, kind, **values):
        pygame.event.post(pygame.Event(kind, values))
        self.frame()
        if self.is_patient:
            self.settle()

    def settle(self):
        """Wait for the test of the top performer, and for what comes after it."""
        while background := self.state.session.background:
            background.wait()
            poll(self.state)

    def press(self, *names):
        for name in names:
            code = next((code for code, known in NAMED.items() if known == name), None) or ord(name.lower())
            self.send(pygame.KEYDOWN, key=code, unicode="", scancode=0, mod=0)
        return self.notice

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
        with patch.object(gui, "lettering", wraps=gui.lettering) as lettering:
            self.screen.catch_up()
            self.screen.draw()
        return list(dict.fromkeys(call.args[0] for call in lettering.call_args_list))

    def place_of(self, seat):
        return self.state.camera.to_screen(self.run.fleet.position[:, seat])
