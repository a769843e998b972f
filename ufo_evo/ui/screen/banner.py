"""An announcement over the arena, such as a countdown or a result."""

from pygame import Rect

from ufo_evo.ui.gui import Gui
from ufo_evo.ui.theme import EDGE, PANEL, YELLOW


def draw_banner(gui: Gui, area: Rect, title: str, *lines: str) -> None:
    """Draws a large title, with any lines below it, in the middle of `area`."""
    widths = [gui.letters(title, 30, bold=True).width, *(gui.letters(line, 14).width for line in lines)]
    size = min(max(widths) + gui.px(44), area.width), gui.px(62 + 23 * len(lines))
    box = Rect((0, 0), size).move_to(center=area.center)
    gui.box(box, PANEL, EDGE)
    room = box.width - gui.px(20)
    gui.text(title, 30, YELLOW, True, room, center=(box.centerx, box.top + gui.px(30)))
    for index, line in enumerate(lines):
        gui.text(line, 14, room=room, center=(box.centerx, box.top + gui.px(64 + 23 * index)))
