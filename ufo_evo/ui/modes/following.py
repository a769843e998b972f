"""Following one UFO: the arena shows its senses and its steering, and the panel its life and its network."""

from functools import partial
from itertools import pairwise

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.network import Floats
from ufo_evo.sim.fleet import MOTHER, SERIAL
from ufo_evo.ui.figures import brief
from ufo_evo.ui.follower import FIELD_STEPS, Follower
from ufo_evo.ui.gui import Button, Column, Gui, Press
from ufo_evo.ui.modes.base import Action, Input, Mode, Stack
from ufo_evo.ui.panels.pool import parents_text
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import (
    DIM,
    DIMMED,
    EDGE,
    ORANGE,
    PANEL,
    SKY,
    SPACE,
    TEXT,
    WELL,
    YELLOW,
    Colour,
    blend,
)
from ufo_evo.ui.views.view import view_of

MOST_NEURONS = 16  # drawn in one layer


def enter(stack: Stack, slot: int | None = None) -> str | None:
    """Follows the UFO in `slot`, or else the fittest. A birth that is open stays open."""
    mode = stack[1] if stack[1:] else None
    if not isinstance(mode, Following):
        stack.open(mode := Following(stack))
    elif slot is None and not mode.follower.outcome:
        return "Click any other UFO to follow it, or empty space to deselect"
    mode.follow(stack.state.run.fittest_slot() if slot is None else slot)
    return "Following the fittest; click any other to follow it" if slot is None else None


class Following(Mode):
    follower: Follower
    tab, redraw_seconds = "UFO", 0.04

    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._view, self._zoom_before = stack[0].shown.view, self.state.camera.zoom

    def follow(self, slot: int) -> None:
        run, view = self.state.run, self._view
        self.follower = view.follower(run.world, view.camera, slot, self.state.births[run.settings.species])

    def closed(self) -> None:
        self._view.followed = self._view.inspected = None
        self._view.camera.zoom = self._zoom_before
        self._view.camera.keep_to_arena()

    def advance(self, ticks: int) -> None:
        """Advances in short steps, so that the UFO's last seconds can be recorded for mending."""
        while ticks > 0 and self.state.running:
            step = min(self.follower.recorder.ticks_until_due, ticks) if self.follower.recorder else ticks
            super().advance(step)
            self._look_for_failure()
            ticks -= step

    def note_deaths(self, slots: list[int]) -> None:
        super().note_deaths(slots)
        self.follower.note_deaths(slots)
        self._look_for_failure()

    def _look_for_failure(self) -> None:
        if clip := self.follower.watch():
            self.state.notify(f"#{self.follower.serial} {clip.what}. M retrains its brain to avoid that")

    def handle(self, given: Input) -> str | None:
        centre, notice = self._view.camera.centre, super().handle(given)
        if given.kind == "wheel":
            self.follower.is_zooming = False
        elif given.kind == "drag" and centre is not self._view.camera.centre:
            self.follower.steers_camera = False
        return notice

    def actions(self) -> dict[str, Action]:
        actions = super().actions()
        acts = {"A": self._toggle_field, "M": self._mend, "Q": self._show_ancestors, "Z": self._show_all}
        if not self.follower.outcome:
            acts["I"] = self._stop
        return actions | {key: actions[key]._replace(act=act) for key, act in acts.items()}

    def _show_ancestors(self) -> str:
        """If it has died and left no record, its mother's line is shown."""
        serial, mother = self.follower.scene.fleet.pedigree[[SERIAL, MOTHER], 0].tolist()
        return self.show_ancestors(serial if self.state.run.lineage.line_of(serial) else mother or serial)

    def _stop(self) -> str:
        self.leave()
        return "No longer following"

    def _show_all(self) -> str | None:
        self.follower.is_zooming = False
        return self.below.actions()["Z"].act()

    def _toggle_field(self) -> str:
        if not self.follower.has_field:
            return "There are no arrows in this world: only its code knows what the outputs mean"
        self.state.shows_field = not self.state.shows_field
        return "Arrows: where it would steer from each spot" if self.state.shows_field else "Arrows off"

    def _mend(self) -> str:
        if not self.state.mending and self.follower.failure_clip:
            self.leave()
        return commands.mend(self.state, self.follower.failure_clip, self.follower.serial)

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        follower, view = self.follower, self._view
        view.camera.viewport = arena
        follower.update(gui.scale)
        view.followed, view.inspected = None if follower.outcome else follower.slot, follower.scene
        super().draw_arena(gui, arena, now)
        if not follower.world.has_arena:
            return
        scene = view_of(follower.scene, view.camera)
        scene.lag = 0 if follower.outcome else view.lag
        place = scene.positions[:, 0] if scene.senses_glide else follower.ufo.position
        with gui.clipped(arena):
            if follower.outcome:  # The scene of its death stays, and the living fly on dimly behind it.
                gui.surface.fill(DIMMED, arena, pygame.BLEND_RGB_MULT)
                scene.draw_death(gui)
        with scene.pen(gui) as pen:
            if self.state.shows_field and follower.has_field:
                points, wishes = follower.field()
                halves = (
                    wishes * 0.375 * follower.field_radius / FIELD_STEPS / np.hypot(*wishes.T).max(initial=20)
                )
                pen.arrow(points - halves, points + halves, blend(SPACE, SKY, 0.8), width=1)
            scene.draw_senses(pen)
            pen.arrow(place, place + 0.7 * follower.wish, follower.wish_colour, width=3)
        scene.tag(gui, 0, f"#{follower.serial}" + (f": {follower.remark}" if follower.remark else ""), TEXT)

    def draw_panel(self, column: Column) -> None:
        draw_inspector(column, self.state, self.follower, self.stack.press)
        (self.extras.draw_brain or _draw_brain)(column, self.follower)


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
    gui.link("parents", column.rect.move_to(height=gui.px(19)), partial(press, "Q"))
    column.row("Parents", parents_text(individual))
    column.row("Mutated", "yes" if individual.mutated else "no")
    is_dead_zone = getattr(scene.settings, "dead_zone", 0) and abs(follower.wish).max() < 0.5
    wish = "0 (dead zone)" if is_dead_zone else "{:+z.0f}, {:+z.0f} px/s".format(*follower.wish)
    if scene.has_arena:
        column.row(follower.wish_label, wish)
    if gains := follower.gains():
        column.row(", ".join(gains).replace("_", " ").capitalize(), "  ".join(gains.values()))

    column.take(3)
    buttons: list[Button] = [("G", "Its birth", partial(press, "G")), ("Q", "Ancestors", partial(press, "Q"))]
    if follower.failure_clip and not state.mending:
        buttons.append(("M", "Mend it", partial(press, "M")))
    column.buttons(*buttons)


def _draw_brain(column: Column, follower: Follower) -> None:
    gui, scene = column.gui, follower.scene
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
    """Draws the network with its present activity, and returns its outputs."""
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
