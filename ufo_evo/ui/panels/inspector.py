"""The UFO tab: one UFO's life, and its network at work."""

from functools import partial
from itertools import pairwise

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.network import Floats
from ufo_evo.ui.figures import brief
from ufo_evo.ui.follower import Follower
from ufo_evo.ui.gui import Button, Column, Gui, Press
from ufo_evo.ui.panels.pool import parents_text
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, EDGE, ORANGE, PANEL, SKY, TEXT, WELL, YELLOW, Colour, blend

MOST_NEURONS = 16  # drawn in one layer


def draw_inspector(column: Column, state: State, follower: Follower, press: Press) -> None:
    gui = column.gui
    ufo, scene = follower.ufo, follower.scene
    individual = scene.fleet.individual(0, ufo.fitness)
    head = column.take(28)
    gui.text(f"UFO #{follower.serial}", 17, TEXT, True, head.width // 2, midleft=head.midleft)
    button = Rect(0, 0, gui.button_width("Arrows", "A"), gui.px(23)).move_to(midright=head.midright)
    if follower.has_field:
        gui.button("A", button, "Arrows", partial(press, "A"), "A", state.shows_field)
    for label, text, stands_out in follower.facts():
        column.row(label, text, colour=YELLOW if stands_out else TEXT)
    column.row("Fitness", f"{brief(ufo.fitness)} {scene.fitness_unit}")
    column.row("Parents", parents_text(individual))
    column.row("Mutated", "yes" if individual.mutated else "no")
    is_dead_zone = getattr(scene.settings, "dead_zone", 0) and abs(follower.wish).max() < 0.5
    wish = "0 (dead zone)" if is_dead_zone else "{:+z.0f}, {:+z.0f} px/s".format(*follower.wish)
    if scene.has_arena:
        column.row(follower.wish_label, wish)
    if gains := ufo.brain.gains:
        column.row(", ".join(gains).capitalize(), "  ".join(f"{gain:+z.2f}" for gain in gains.values()))

    column.take(3)
    buttons: list[Button] = [("G", "Its birth", partial(press, "G"))]
    if follower.failure_clip and not state.mending:
        buttons.append(("M", "Mend its brain", partial(press, "M")))
    column.buttons(*buttons)
    if seen := len(follower.senses):
        column.heading(f"Its network: the nearest of {seen} in sight" if seen > 1 else "Its network")
        inputs = follower.senses[follower.senses[:, 0].argmax()]
    else:
        column.heading(f"Its network: {follower.why_no_senses}")
        inputs = np.zeros(len(scene.inputs), np.float32)
    height = min(column.rect.height - gui.px(19 * len(scene.outputs) + 30), gui.px(300))
    outputs = _draw_network(gui, column.take_pixels(height), follower, inputs)
    for label, value in zip(scene.outputs, outputs.tolist(), strict=True):
        column.row(f"Output: {label}", f"{value:+z.2f}" if seen else "unused")
    column.paragraph("Blue is positive, orange negative; brighter is stronger.", size=10)


def _shade(value: float, dark: Colour) -> Colour:
    return blend(dark, SKY if value > 0 else ORANGE, abs(value))


def _draw_network(gui: Gui, rect: Rect, follower: Follower, inputs: Floats) -> Floats:
    """Returns the outputs."""
    network = follower.ufo.brain
    with np.errstate(all="ignore"):
        trace = [
            np.nan_to_num(values, posinf=1e9, neginf=-1e9).clip(-1e9, 1e9) for values in network.trace(inputs)
        ]
    shown = [values[:MOST_NEURONS] for values in trace]
    pitch = min(rect.height / max(map(len, shown)), gui.px(40))
    radius = min(gui.px(6), pitch / 2)
    left, right = rect.left + gui.px(150), rect.right - gui.px(7)
    places = [
        [(x, rect.centery + pitch * (neuron - (len(values) - 1) / 2)) for neuron in range(len(values))]
        for x, values in zip(np.linspace(left, right, len(shown)).tolist(), shown, strict=True)
    ]
    for matrix, values, (starts, ends) in zip(network.matrices, shown, pairwise(places), strict=False):
        flow = matrix[: len(ends), : len(starts)] * values
        flow = flow / max(np.abs(flow).max(), 1e-9)
        for index in np.abs(flow).argsort(axis=None).tolist():
            end, start = divmod(index, len(starts))
            pygame.draw.aaline(
                gui.surface, _shade(flow.item(index), blend(PANEL, EDGE, 0.4)), starts[start], ends[end]
            )
    for values, nodes in zip(shown, places, strict=True):
        for value, place in zip((values / max(np.abs(values).max(), 1)).tolist(), nodes, strict=True):
            pygame.draw.aacircle(gui.surface, DIM, place, radius)
            pygame.draw.aacircle(gui.surface, _shade(value, WELL), place, radius - 1)
    labels = follower.scene.inputs_for(vars(follower.scene.settings))
    for label, value, (_, y) in zip(labels, shown[0].tolist(), places[0], strict=False):
        gui.text(label, 11, DIM, room=gui.px(98), midleft=(rect.left, y))
        gui.text(f"{value:+z.{2 if abs(value) < 10 else 0}f}", 11, TEXT, midright=(left - gui.px(10), y))
    return trace[-1]
