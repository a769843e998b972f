"""The Tune tab: live settings."""

from functools import partial
from math import inf

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Column, Press
from ufo_evo.ui.panels.chart import draw_chart
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.pacer import SPEEDS, speed_text
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.views.view import view_class

EVOLUTION = ("evolution on", "evolution off")
CHANCES = [step / 20 for step in range(21)]
TEXT_SIZES = {"auto": None, **{f"{size:g}x": size for size in (0.75, 1, 1.25, 1.5, 2, 3)}, "max": inf}


class Tuning:
    def __init__(self, state: State, press: Press, display: Display) -> None:
        self.state, self.press, self.display, self._shows_all = state, press, display, False

    def draw(self, column: Column) -> None:
        state = self.state
        column.choice("set", EVOLUTION, EVOLUTION[self.state.is_evolution_off], self._switch)
        if state.session.search:
            column.paragraph("CMA-ES tunes its own steps, and has no live controls.")
        else:
            self._draw_sliders(column)
        column.slider(
            "Speed", SPEEDS, state.pacer.speed, partial(commands.set_speed, state, state.pacer), speed_text
        )
        column.row("Text size")
        room = self.display.scale_for(inf) / self.display.density
        sizes = [name for name, size in TEXT_SIZES.items() if not size or size < room or size == inf]
        chosen = next((name for name in sizes if TEXT_SIZES[name] == state.ui_scale), "")
        column.choice("size", sizes, chosen, self._resize)
        column.buttons(
            ("C", "Screenshot", partial(self.press, "C")), ("F11", "Full screen", partial(self.press, "F11"))
        )
        column.buttons(("", "Fewer controls" if self._shows_all else "More controls", self._show_more))
        if self._shows_all:
            self._draw_operators(column)
        draw_chart(state.session.kept_run, column)

    def _show_more(self) -> None:
        self._shows_all = not self._shows_all

    def _draw_operators(self, column: Column) -> None:
        state, s = self.state, self.state.run.settings
        for key in () if state.session.search else ("selection", "mutation"):
            column.row(key.capitalize())
            column.choice(key, s.choices(key), getattr(s, key), partial(self._change, key))
        if s.original:
            column.choice(
                "rules", s.choices("preset"), s.preset, partial(commands.use_preset, state), "New run"
            )

    def _draw_sliders(self, column: Column) -> None:
        settings, view = self.state.run.settings, view_class(self.state.run.scenario)
        for key, (title, stops) in ({"mutation_chance": ("Mutation chance", CHANCES)} | view.sliders).items():
            column.slider(title, stops, getattr(settings, key), partial(self._change, key))

    def _change(self, key: str, value: float | str) -> str:
        return commands.change(self.state, **{key: value})

    def _switch(self, option: str) -> str | None:
        return (
            None
            if option == EVOLUTION[self.state.is_evolution_off]
            else commands.toggle_evolution(self.state)
        )

    def _resize(self, name: str) -> str:
        self.state.ui_scale = TEXT_SIZES[name]
        return f"Text size: {name}"
