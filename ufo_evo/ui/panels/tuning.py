"""The Tune tab: live settings."""

from functools import partial
from typing import TYPE_CHECKING, Any

from ufo_evo.ui import actions
from ufo_evo.ui.gui import Column
from ufo_evo.ui.pacer import SPEEDS, speed_text
from ufo_evo.ui.panels.chart import draw_chart
from ufo_evo.ui.theme import DIM

if TYPE_CHECKING:
    from ufo_evo.ui.app import App

CHANCES = [step / 20 for step in range(21)]
UI_SCALES = {"auto": None, "1x": 1.0, "1.25x": 1.25, "1.5x": 1.5, "2x": 2.0, "3x": 3.0}


def draw_tuning(app: "App", column: Column) -> None:
    settings = app.run.settings

    def change(key: str, value: Any) -> None:
        app.do(partial(actions.change, **{key: value}))

    def label(text: str) -> None:
        app.gui.text(text, 13, DIM, midleft=column.take(20).midleft)

    def resize(name: str) -> None:
        app.ui_scale = UI_SCALES[name]
        app.notify(f"Text size: {name}, as far as the window has room")

    def switch(option: str) -> None:
        if option != state:
            app.do(actions.toggle_evolution)

    state = "evolution off" if settings.frozen else "evolution on"
    column.choice("set", ("evolution on", "evolution off"), state, switch)
    for key in ("selection", "mutation"):
        label(key.capitalize())
        column.choice(key, settings.choices(key), getattr(settings, key), partial(change, key))
    for key, (title, stops) in ({"mutation_chance": ("Mutation chance", CHANCES)} | app.view.sliders).items():
        column.slider(title, stops, getattr(settings, key), partial(change, key))
    column.slider("Speed", SPEEDS, app.pacer.speed, partial(app.do, actions.set_speed), speed_text)
    label("Text size")
    column.choice("size", list(UI_SCALES), f"{app.ui_scale:g}x" if app.ui_scale else "auto", resize)
    draw_chart(app.run, column)
