"""Following one UFO: the arena shows its senses and its steering, and the panel its network."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.ui.follower import FIELD_STEPS, Follower
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Input, Mode, Stack
from ufo_evo.ui.panels.inspector import draw_inspector
from ufo_evo.ui.state import commands
from ufo_evo.ui.theme import DIMMED, GREEN, SKY, SPACE, TEXT, blend
from ufo_evo.ui.views.view import view_of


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
        """It goes in steps, so that the UFO's last seconds are kept for mending."""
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
        acts = {"A": self._toggle_field, "M": self._mend, "Z": self._show_all}
        if not self.follower.outcome:
            acts["I"] = self._stop
        return actions | {key: actions[key]._replace(act=act) for key, act in acts.items()}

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
        scene, place = view_of(follower.scene, view.camera), follower.ufo.position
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
            pen.arrow(place, place + 0.7 * follower.wish, blend(GREEN, TEXT, 0.3), width=3)
        scene.tag(gui, 0, f"#{follower.serial}" + (f": {follower.remark}" if follower.remark else ""), TEXT)

    def draw_panel(self, column: Column) -> None:
        draw_inspector(column, self.state, self.follower, self.stack.press)
