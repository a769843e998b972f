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
SHARES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)  # of a parameter's default
TEXT_SIZES = {"auto": None, **{f"{size:g}x": size for size in (0.75, 1, 1.25, 1.5, 2, 3)}, "max": inf}


class Tuning:
    def __init__(self, state: State, press: Press, display: Display) -> None:
        self.state, self.press, self.display, self._parameter = state, press, display, 0

    def draw(self, column: Column) -> None:
        state = self.state
        if (s := state.run.settings).original:
            column.choice(
                "rules", s.choices("preset"), s.preset, partial(commands.use_preset, state), "New run"
            )
        column.choice("set", EVOLUTION, EVOLUTION[self.state.is_evolution_off], self._switch)
        if state.session.search:
            column.paragraph("CMA-ES tunes its own steps, and has no live controls.")
        else:
            self._draw_parameters(column)
            self._draw_operators(column)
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
        draw_chart(state.session.kept_run, column)

    def _draw_parameters(self, column: Column) -> None:
        s = self.state.run.settings
        keys = [key for key in s.keys_with("parameter") if s.kind(key) is not str]
        if keys[1:]:  # They are shown one at a time, since there may be many.
            page = self._parameter % len(keys)
            column.buttons(("", f"Parameter {page + 1} of {len(keys)}: show the next", self._next_parameter))
            keys = [keys[page]]
        for key in keys:
            kind, usual, label = s.kind(key), s.default(key), key.replace("_", " ").capitalize()
            values = (usual * share if usual else share * 4 for share in SHARES)
            stops = sorted({round(value, None if kind is int else 9) for value in values} | {usual})
            stops = [False, True] if kind is bool else stops
            column.slider(label, stops, getattr(s, key), partial(self._change, key))

    def _next_parameter(self) -> None:
        self._parameter += 1

    def _draw_operators(self, column: Column) -> None:
        settings, view = self.state.run.settings, view_class(self.state.run.scenario)
        for key in ("selection", "mutation"):
            column.row(key.capitalize())
            column.choice(key, settings.choices(key), getattr(settings, key), partial(self._change, key))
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
