"""What surrounds the arena: the top bar, the toolbar, notices, the help page and the splash."""

from functools import partial

import pygame
from pygame import Rect

from ufo_evo.scenarios import SCENARIOS
from ufo_evo.ui.gui import Column, Control, Gui
from ufo_evo.ui.screen.actions import Action
from ufo_evo.ui.sprites import FRAMES, ORDINARY, saucer, starfield
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import Notice, State
from ufo_evo.ui.theme import DIM, DIMMED, EDGE, ORANGE, PANEL, RAISED, SKY, TEXT
from ufo_evo.ui.views import look_of

TOOLBAR = (".", "-", "+", "S", "L", "R", "B", "F", "Z", "C", "F11", "H", "Esc")
MOUSE_HELP = (
    "Click a UFO to follow it, and empty space to let go. The wheel zooms, and dragging pans. "
    "Drop a brain file on the window to start a new run from it."
)
CHART_HELP = "The pool average rises even by luck; the recent score can fall, so trust that one."


def draw_top_bar(gui: Gui, state: State, bar: Rect) -> None:
    gui.surface.fill(PANEL, bar)
    icon = saucer(ORDINARY, 0, gui.px(22))
    left = gui.surface.blit(icon, icon.get_rect(midleft=(bar.left + gui.px(10), bar.centery))).right
    left = gui.text("ufo_evo", 16, TEXT, True, midleft=(left + gui.px(6), bar.centery)).right + gui.px(16)
    for name in SCENARIOS:
        rect = Rect(left, bar.centery - gui.px(12), gui.button_width(name), gui.px(24))
        gui.button(
            name, rect, name, partial(commands.switch, state, name), on=name == state.run.settings.scenario
        )
        left = rect.right + gui.px(3)
    left = gui.text("Tab", 11, SKY, True, midleft=(left + gui.px(4), bar.centery)).right + gui.px(16)
    goal, room = look_of(state.run.world).goal, bar.right - left - gui.px(8)
    if gui.letters(goal, 10, DIM).width <= room:  # any smaller, it could not be read
        gui.text(goal, 13, DIM, room=room, midright=(bar.right - gui.px(8), bar.centery))


def draw_toolbar(gui: Gui, state: State, actions: dict[str, Action], area: Rect) -> Rect:
    """Draws along the bottom of `area`, in as many rows as it takes, and returns the room above."""
    gap = gui.px(4)
    keys = ["Space", "P"] if state.run.world.generational else ["Space"]
    usable = {"F": state.can_fly, "B": state.can_go_back}
    labels = {key: actions[key].label for key in (*keys, *TOOLBAR) if usable.get(key, True)}
    labels[keys[-1]] = "Pause"
    lit = {keys[-1]: state.pacer.paused, "F": bool(state.player), "H": state.shows_help}
    rects, left, top = {}, gui.px(10), 0
    for key, label in labels.items():
        width = gui.button_width(label, key)
        if left + width > area.width - gap:
            left, top = gui.px(10), top + gui.px(28)
        rects[key], left = Rect(left, top, width, gui.px(24)), left + width + gap
    bar = Rect(area.left, area.bottom - top - gui.px(38), area.width, top + gui.px(38))
    gui.surface.fill(PANEL, bar)
    for key, rect in rects.items():
        act = actions[key].act
        gui.button(key, rect.move(0, bar.top + gui.px(7)), labels[key], act, key, lit.get(key, False))
    return Rect(area.topleft, (area.width, bar.top - area.top))


def draw_notice(gui: Gui, arena: Rect, notice: Notice) -> None:
    image = gui.letters(notice.text, 13, wrap=arena.width - gui.px(60))
    rect = image.get_rect(midbottom=(arena.centerx, arena.bottom - gui.px(18)))
    gui.box(rect.inflate(gui.px(24), gui.px(14)), RAISED, ORANGE if notice.is_urgent else EDGE)
    gui.surface.blit(image, rect)


def draw_help(gui: Gui, actions: dict[str, Action], legend: str, window: Rect) -> None:
    gui.controls = {"help": Control(window, lambda _: actions["H"].act())}
    gui.surface.fill(DIMMED, special_flags=pygame.BLEND_RGB_MULT)
    half = (len(actions) + 1) // 2
    texts = {"Mouse": MOUSE_HELP, "Reading the arena": f"{legend} {CHART_HELP}"}
    height = sum(gui.letters(text, 13, wrap=gui.px(800) - gui.px(48)).height for text in texts.values())
    page = Rect(0, 0, gui.px(800), gui.px(23 * half + 116) + height).move_to(center=window.center)
    gui.box(page, PANEL, EDGE)
    column = Column(gui, page.inflate(-gui.px(48), -gui.px(24)))
    column.heading("Keys (each has a button too)")
    table = column.take(23 * half)
    for index, (key, action) in enumerate(actions.items()):
        x, y = table.left + index // half * table.width // 2, table.top + gui.px(12 + 23 * (index % half))
        gui.text(key, 12, SKY, True, midleft=(x, y))
        gui.text(action.help, 13, room=table.width // 2 - gui.px(60), midleft=(x + gui.px(54), y))
    for title, text in texts.items():
        column.heading(title)
        column.paragraph(text, TEXT, 13)


def draw_splash(gui: Gui, seconds: float) -> None:
    x, y = gui.surface.get_rect().center
    gui.surface.blit(starfield(gui.surface.size))
    image = saucer(ORDINARY, int(seconds * 7) % FRAMES, gui.px(96))
    gui.surface.blit(image, image.get_rect(midbottom=(x, y - gui.px(10))))
    gui.text("Getting ready", 20, TEXT, True, midtop=(x, y))
    text = "The first launch of a scenario compiles it, which takes some seconds. Later launches are quick."
    gui.text(text, 13, DIM, midtop=(x, y + gui.px(36)))
