"""A run's families over time, as a Muller plot."""

from collections.abc import Callable

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Rect

from ufo_evo.analysis.families import Families, colour_of_family
from ufo_evo.history import clock_text
from ufo_evo.sim.fleet import Doubles
from ufo_evo.ui.gui import Control, Gui
from ufo_evo.ui.panels.chart import LEAST_SPAN
from ufo_evo.ui.theme import DIM, VOID, WELL, blend

Pick = Callable[[int], str | None]  # It gets a family, and returns the notice to show.
MOST_COLUMNS = 90


def draw_families(gui: Gui, rect: Rect, families: Families, pick: Pick, marked: int = 0) -> None:
    """Each family is a band, as thick as its share of the fleet. If one is `marked`, the others are dim."""
    gui.surface.fill(WELL, rect)
    times = np.unique(np.linspace(0, len(families.seconds) - 1, MOST_COLUMNS).round().astype(int))
    across = rect.left + (rect.width - 1) * np.append(0, along(families, families.seconds[times]))
    shares = families.shares[:, [0, *times]]
    edges = rect.top + (rect.height - 1) * np.vstack([np.zeros_like(across), shares.cumsum(axis=0)])
    for name, top, bottom, sizes in zip(families.names, edges, edges[1:], shares, strict=False):
        if len(alive := sizes.nonzero()[0]):
            life, colour = slice(max(alive[0] - 1, 0), alive[-1] + 2), colour_of_family(name)
            outline = np.hstack(
                [(across[life], top[life]), (across[life][::-1], bottom[life][::-1])]
            ).T.tolist()
            pygame.draw.polygon(
                gui.surface, blend(WELL, colour, 0.85 if marked in (0, name) else 0.25), outline
            )
    for name, top, bottom in zip(families.names[:-1], edges, edges[1:], strict=False):
        if bottom[-1] - top[-1] > gui.px(11):
            label = gui.letters(str(name), 10, VOID, True)
            under = across >= across[-1] - label.width - gui.px(6)
            upper, lower = top[under].max(), bottom[under].min()
            if lower - upper > gui.px(9) and not under[0]:
                gui.surface.blit(
                    label, label.get_rect(midright=(across[-1] - gui.px(2), (upper + lower) / 2))
                )

    def row_under_pointer() -> int:
        x, y = gui.pointer
        return int(np.sum([np.interp(x, across, edge) <= y for edge in edges[1:-1]]))

    gui.controls["families"] = Control(rect, lambda _: pick(families.names[row_under_pointer()]))
    if rect.collidepoint(gui.pointer):
        gui.explain(rect, _about(families, row_under_pointer()))


def along(families: Families, seconds: ArrayLike) -> Doubles:
    """The share of the way across the plot. The axis is a square root, since most families die out early."""
    first, last = families.seconds[0] * (families.seconds[0] > 1), families.seconds[-1]
    return np.sqrt(np.subtract(seconds, first).clip(0) / max(last - first, LEAST_SPAN))


def _about(families: Families, row: int) -> str:
    name, shares = families.names[row], families.shares[row]
    if not name:
        return "Families that never grew large"
    if shares[-1]:
        return f"Family {name} is {shares[-1]:.0%} of the fleet. A click marks its members"
    return f"Family {name} died out after {clock_text(families.seconds[shares.nonzero()[0][-1]])}"


def draw_time_axis(gui: Gui, row: Rect, families: Families) -> None:
    right = row.left
    for seconds in (5, 15, 30, 60, 120, 180, 300, 600, 900, 1800, *(3600 * 2**n for n in range(12))):
        x = row.left + (row.width - 1) * along(families, seconds).item()
        label = gui.letters(clock_text(seconds), 9, DIM)
        place = label.get_rect(midtop=(x, row.top + gui.px(3))).clamp(row)
        if x <= row.right and place.left > right + gui.px(6) and seconds >= families.seconds[0]:
            gui.surface.fill(DIM, (x, row.top, 1, gui.px(3)))
            right = gui.surface.blit(label, place).right
