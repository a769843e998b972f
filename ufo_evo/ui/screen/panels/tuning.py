"""The Tune tab: live settings."""

from functools import partial

from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.screen.panels.chart import draw_chart
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.pacer import SPEEDS, speed_text
from ufo_evo.ui.theme import DIM
from ufo_evo.ui.views import look_of

EVOLUTION = ("evolution on", "evolution off")
CHANCES = [step / 20 for step in range(21)]
UI_SCALES = {"auto": None, "1x": 1.0, "1.25x": 1.25, "1.5x": 1.5, "2x": 2.0, "3x": 3.0}


class Tuning(Panel):
    name, key, help = "Tune", "T", "Change evolution as it runs"
    greeting = "Changes apply at once, and are kept with the run"

    def draw(self, column: Column) -> None:
        state, settings = self.state, self.state.run.settings
        column.choice("set", EVOLUTION, EVOLUTION[settings.frozen], self._switch)
        for key in ("selection", "mutation"):
            _label(column, key.capitalize())
            column.choice(key, settings.choices(key), getattr(settings, key), partial(self._change, key))
        sliders = {"mutation_chance": ("Mutation chance", CHANCES)} | look_of(state.run.world).sliders
        for key, (title, stops) in sliders.items():
            column.slider(title, stops, getattr(settings, key), partial(self._change, key))
        column.slider("Speed", SPEEDS, state.pacer.speed, partial(commands.set_speed, state), speed_text)
        _label(column, "Text size")
        chosen = f"{state.ui_scale:g}x" if state.ui_scale else "auto"
        column.choice("size", list(UI_SCALES), chosen, self._resize)
        draw_chart(state.run, column)

    def _change(self, key: str, value: float | str) -> str:
        return commands.change(self.state, **{key: value})

    def _switch(self, option: str) -> str | None:
        is_so = option == EVOLUTION[self.state.run.settings.frozen]
        return None if is_so else commands.toggle_evolution(self.state)

    def _resize(self, name: str) -> str:
        self.state.ui_scale = UI_SCALES[name]
        return f"Text size: {name}, as far as the window has room"


def _label(column: Column, text: str) -> None:
    column.gui.text(text, 13, DIM, midleft=column.take(20).midleft)
