"""What the arena shows of the followed UFO: its senses, its wish and its field of arrows."""

import numpy as np
import pygame

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.interactions.follower import FIELD_STEPS, Follower
from ufo_evo.ui.looks import view_of
from ufo_evo.ui.theme import DIMMED, GREEN, SKY, SPACE, TEXT, Colour, blend


def draw_followed(gui: Gui, follower: Follower, with_field: bool) -> None:
    camera = follower.camera
    scene = view_of(follower.scene, camera)
    gui.surface.set_clip(camera.viewport)
    if follower.fate:  # the scene of its death stays, and the living fly on dimly behind it
        gui.surface.fill(DIMMED, camera.viewport, pygame.BLEND_RGB_MULT)
        scene.draw_death(gui)
    if with_field and follower.has_field:
        _draw_field(gui, follower)
    scene.draw_senses(gui)
    place, wish = camera.to_screen(follower.ufo.position), complex(*follower.wish) * 0.7 * camera.scale
    _arrow(gui, complex(*place), wish, blend(GREEN, TEXT, 0.3), gui.px(3))
    scene.tag(gui, 0, f"#{follower.serial}" + (f": {follower.remark}" if follower.remark else ""), TEXT)
    gui.surface.set_clip(None)


def _draw_field(gui: Gui, follower: Follower) -> None:
    camera, (points, wishes) = follower.camera, follower.field()
    longest = 0.75 * follower.field_radius / FIELD_STEPS * camera.scale
    arrows = wishes * longest / np.hypot(*wishes.T).max(initial=20)
    for start, arrow in zip(camera.to_screen(points).tolist(), arrows.tolist(), strict=True):
        _arrow(gui, complex(*start) - complex(*arrow) / 2, complex(*arrow), blend(SPACE, SKY, 0.8), 1)


def _arrow(gui: Gui, start: complex, arrow: complex, colour: Colour, width: int) -> None:
    """Points are complex numbers, so that multiplying turns them."""
    if abs(arrow) < 2:
        gui.surface.fill(colour, (start.real - 1, start.imag - 1, 2, 2))
        return
    tip, barb = start + arrow, arrow / abs(arrow) * min(abs(arrow) / 2, 4 + 2.5 * width)
    head = [(point.real, point.imag) for point in (tip, tip - barb * (1 + 0.5j), tip - barb * (1 - 0.5j))]
    pygame.draw.aaline(
        gui.surface, colour, (start.real, start.imag), ((tip - barb).real, (tip - barb).imag), width
    )
    pygame.draw.polygon(gui.surface, colour, head)
