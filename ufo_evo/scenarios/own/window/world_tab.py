"""The World tab: a world's parameters, what the fleet can see, and its bodies."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.scenarios.own.declarations import Parameter
from ufo_evo.scenarios.own.window.observer import Observer
from ufo_evo.ui.gui import Column, Scroll
from ufo_evo.ui.panels.chart import LEAST_SPAN, level, plot
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, EDGE, MINT, PURPLE, SKY, WELL, blend

Row = tuple[float, Callable[[Column], None]]
IN_A_ROW = 4  # buttons for senses
BODIES = ("inherited", "all alike")
TRAIT_COLOURS = (SKY, PURPLE, MINT)


def label_of(key: str) -> str:
    return "UFO" if key == "ufo" else key.replace("_", " ").capitalize()


class WorldTab:
    def __init__(self, state: State, observer: Observer) -> None:
        self.state, self.observer, self.world, self.scroll = state, observer, observer.world, Scroll()
        self.groups: dict[str, list[str]] = defaultdict(list)
        for key, given in self.world.rules.parameters.items():
            if not isinstance(given, str):
                group = given.group if isinstance(given, Parameter) else Parameter._field_defaults["group"]
                self.groups[group].append(key)
        self.has_controls = bool(self.groups or self.world.rules.instincts or self.world.rules.traits)

    def draw(self, column: Column) -> None:
        rules, rows = self.world.rules, list[Row]()

        def heading(text: str) -> Row:
            return 25, partial(Column.heading, text=text)

        for group, keys in self.groups.items():
            rows += [heading(group), *((22, partial(self._draw_slider, key=key)) for key in keys)]
        if kinds := [*rules.instincts]:
            rows.append(heading("Senses: click one to blind the fleet to it"))
            rows += [
                (27, partial(self._draw_senses, kinds=kinds[at:][:IN_A_ROW]))
                for at in range(0, len(kinds), IN_A_ROW)
            ]
        if rules.traits:
            rows += [heading("Bodies"), (27, self._draw_switch)]
            spare = column.rect.height / column.gui.scale - sum(height for height, _ in rows) - 8
            height = min(max(spare / len(rules.traits), 50), 110)
            rows += [(height, partial(self._draw_trait, trait=n)) for n in range(len(rules.traits))]
        column.scrolled(rows, self.scroll)

    def _change(self, key: str, value: float) -> str:
        if value == getattr(self.world.settings, key):
            return ""
        notice = commands.change(self.state, **{key: value})
        return f"{notice}. {self.state.run.aftermath or 'Fitness counts from now'}"

    def _draw_slider(self, column: Column, key: str) -> None:
        s, row = self.world.settings, column.rect
        stops = [False, True] if s.kind(key) is bool else s.slider_stops(key)
        column.slider(label_of(key), stops, getattr(s, key), partial(self._change, key), is_one_row=True)
        column.gui.explain(row, type(s).model_fields[key].description)

    def _draw_senses(self, column: Column, kinds: list[str]) -> None:
        gui, width = column.gui, (column.rect.width + column.gui.px(3)) // IN_A_ROW
        for index, kind in enumerate(kinds):
            rect = Rect(column.rect.left + index * width, column.rect.top, width - gui.px(3), gui.px(23))
            is_seen = kind not in self.world.scene.unseen
            gui.button(
                f"sees {kind}", rect, label_of(kind), partial(self._see, kind, not is_seen), on=is_seen
            )

    def _see(self, kind: str, is_seen: bool) -> str:
        self._change(f"sees_{kind}", is_seen)
        words = self.world.rules.instincts[kind].words or kind
        return f"The fleet can see {words} again" if is_seen else f"The fleet is blind to {words}"

    def _draw_switch(self, column: Column) -> None:
        def pick(option: str) -> str:
            self._change("same_bodies", option == BODIES[1])
            return f"Bodies are {option}"

        column.choice("bodies", BODIES, BODIES[vars(self.world.settings)["same_bodies"]], pick)

    def _draw_trait(self, column: Column, trait: int) -> None:
        """The axis is logarithmic, from half to double, so the usual body is in the middle."""
        gui, run, colour = column.gui, self.state.run, TRAIT_COLOURS[trait % len(TRAIT_COLOURS)]
        head, bodies = column.take(17), self.observer.bodies
        rect = column.rect.move_to(height=column.rect.height - 3)
        gui.text(label_of(self.world.rules.traits[trait]), 11, colour, midleft=head.midleft)
        gui.explain(rect, "The line is the middle UFO, and the band holds eight in ten. 1 is the usual body.")
        gui.surface.fill(WELL, rect)
        gui.surface.fill(EDGE, (rect.left, level(gui, rect, 0.5), rect.width, 1))
        if len(bodies) < 2:
            return
        along = np.array([seconds for seconds, _ in bodies]) / max(run.seconds, LEAST_SPAN)
        factors = np.array([table[:, trait] for _, table in bodies]).T.clip(0.5, 2)
        low, middle, high = (np.log2(factors) + 1) / 2
        seen = slice(int(np.argmax(high > low)), None)  # The spread from before a resume is not known.
        x = rect.left + np.append(along[seen], along[seen][::-1]) * (rect.width - 1)
        y = level(gui, rect, [*low[seen], *high[seen][::-1]])
        if len(x) > 2:
            pygame.draw.polygon(gui.surface, blend(WELL, colour, 0.28), np.column_stack([x, y]).tolist())
        plot(gui, rect, along, middle, colour, is_filled=False)
        latest = "{1:.2f}, mostly {0:.2f} to {2:.2f}".format(*factors[:, -1])
        gui.text(latest, 11, DIM, midright=head.midright)
