"""What surrounds the arena: the top bar, the toolbar, notices, the help page and the splash."""

from functools import partial

import pygame
from pygame import Rect

from ufo_evo.scenarios import known_scenarios
from ufo_evo.store.layout import GA_LOG
from ufo_evo.ui.camera import Point
from ufo_evo.ui.gui import Column, Control, Gui
from ufo_evo.ui.looks import look_of, view_of
from ufo_evo.ui.screen.actions import Action, Actions
from ufo_evo.ui.sprites import FRAMES, ORDINARY, saucer, starfield
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.mending import Mending
from ufo_evo.ui.state.notice import Notice
from ufo_evo.ui.state.playing import USUAL_GAME
from ufo_evo.ui.state.session import Session
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, DIMMED, EDGE, ORANGE, PANEL, RAISED, SKY, TEXT, VOID, YELLOW, blend

FURTHER, MORE = ("seek", "traffic"), "more…"  # scenarios that the top bar shows only after that button
HELP_ROW = 19  # points
MOUSE_HELP = (
    "Point at a term or a number for an explanation. Click a UFO to follow it, and empty space to deselect. "
    "The wheel zooms, and dragging pans. Drop a brain or a map on the window to start a new run from it."
)
CHART_HELP = "Trust the recent score, which can fall. The pool average rises even by luck."
LOG_HELP = "Each generation's pool average is added to {log}, beside the run's other files."
SEARCH_HELP = "Under CMA-ES, though, all fly the best brain so far: none leads, and none is born."


def draw_top_bar(gui: Gui, state: State, play: Action, bar: Rect) -> None:
    world = state.mode.world if state.mode else state.run.world
    gui.surface.fill(PANEL, bar)
    icon = saucer(ORDINARY, 0, gui.px(22))
    left = gui.surface.blit(icon, icon.get_rect(midleft=(bar.left + gui.px(10), bar.centery))).right
    left = gui.text("ufo_evo", 16, TEXT, True, midleft=(left + gui.px(6), bar.centery)).right + gui.px(16)
    current = world.settings.scenario
    names = [name for name in known_scenarios() if name not in FURTHER or name == current]
    for name in known_scenarios() if state.shows_all_scenarios else [*names, MORE]:
        rect = Rect(left, bar.centery - gui.px(12), gui.button_width(name), gui.px(24))
        act = commands.show_all_scenarios if name == MORE else partial(commands.switch, scenario=name)
        gui.button(name, rect, name, partial(act, state), on=name == current)
        left = rect.right + gui.px(3)
    right = bar.right - gui.px(8)
    if not isinstance(state.mode, Game):
        label = "Play" if look_of(state.run.scenario).round else f"Play {USUAL_GAME}"
        right = _draw_play_button(gui, label, play, (right, bar.centery), right - left).left - gui.px(14)
    if right - left > gui.px(30):
        left = gui.text("Tab", 11, SKY, True, midleft=(left + gui.px(4), bar.centery)).right + gui.px(16)
    goal = view_of(world).goal
    if gui.letters(goal, 10, DIM).width <= right - left:  # any smaller, it could not be read
        gui.text(goal, 13, DIM, room=right - left, midright=(right, bar.centery))


def _draw_play_button(gui: Gui, label: str, play: Action, midright: Point, room: int) -> Rect:
    """It names its key only if there is `room` for that, in px."""
    words, key = gui.letters(f"▶ {label}", 14, VOID, True), gui.letters("Enter", 11, EDGE, True)
    has_key = words.width + key.width + gui.px(30) <= room
    width = words.width + gui.px(20) + has_key * (key.width + gui.px(10))
    rect = Rect(0, 0, width, gui.px(28)).move_to(midright=midright)
    gui.controls["Play"] = Control(rect, lambda _: play.act())
    gui.explain(rect, play.help)
    gui.box(rect, blend(YELLOW, TEXT, 0.5) if rect.collidepoint(gui.pointer) else YELLOW)
    inside = rect.inflate(-gui.px(20), 0)
    gui.surface.blit(words, words.get_rect(midleft=inside.midleft))
    if has_key:
        gui.surface.blit(key, key.get_rect(midright=inside.midright))
    return rect


def draw_toolbar(gui: Gui, tasks: dict[str, Actions], area: Rect) -> Rect:
    """Draws along the bottom of `area`, in as many rows as it takes, and returns the room above."""
    gap, buttons, left, top = gui.px(3), [], gui.px(10), 0
    for actions in tasks.values():
        shown = {key: action for key, action in actions.items() if action.label and action.applies}
        for key, action in shown.items():
            width = gui.button_width(action.label, key)
            if left + width > area.width - gap:
                left, top = gui.px(10), top + gui.px(28)
            buttons.append((key, Rect(left, top, width, gui.px(24)), action))
            left += width + gap
        if shown:
            left += 3 * gap
    bar = Rect(area.left, area.bottom - top - gui.px(38), area.width, top + gui.px(38))
    gui.surface.fill(PANEL, bar)
    for key, rect, action in buttons:
        rect.move_ip(0, bar.top + gui.px(7))
        gui.button(key, rect, action.label, action.act, key, action.is_lit)
        gui.explain(rect, action.help)
    return Rect(area.topleft, (area.width, bar.top - area.top))


def draw_notice(gui: Gui, arena: Rect, notice: Notice) -> None:
    image = gui.letters(notice.text, 13, wrap=arena.width - gui.px(60))
    rect = image.get_rect(midbottom=(arena.centerx, arena.bottom - gui.px(18)))
    gui.box(rect.inflate(gui.px(24), gui.px(14)), RAISED, ORANGE if notice.is_urgent else EDGE)
    gui.surface.blit(image, rect)


def draw_progress(gui: Gui, arena: Rect, mending: Mending) -> None:
    pill = Rect(0, 0, gui.px(330), gui.px(28)).move_to(midtop=(arena.centerx, arena.top + gui.px(8)))
    gui.box(pill, RAISED, EDGE)
    bar = pill.inflate(-gui.px(10), 0).move_to(top=pill.bottom - gui.px(5), height=gui.px(2))
    gui.surface.fill(SKY, bar.move_to(width=bar.width * mending.share))
    text = f"Mending #{mending.serial}: {mending.words}"
    gui.text(text, 12, room=bar.width, center=(pill.centerx, pill.centery - gui.px(1)))


def draw_hint(gui: Gui, area: Rect, subject: Rect, text: str) -> None:
    """Draws `text` within `area`, as near to `subject` as possible."""
    image = gui.letters(text, 12, VOID, wrap=area.width - gui.px(30))
    image = image.subsurface(image.get_bounding_rect())
    box = image.get_rect().inflate(gui.px(16), gui.px(12))
    box.midbottom = (subject.centerx, subject.top - gui.px(4))
    if subject.left >= area.right:
        box.centery = subject.centery
    box.clamp_ip(area.inflate(-gui.px(8), -gui.px(8)))
    gui.box(box, blend(TEXT, SKY, 0.2))
    gui.surface.blit(image, image.get_rect(center=box.center))


def draw_help(gui: Gui, tasks: dict[str, Actions], legend: str, session: Session, window: Rect) -> None:
    gui.controls = {"help": Control(window, lambda _: tasks["Window"]["H"].act())}
    gui.surface.fill(DIMMED, special_flags=pygame.BLEND_RGB_MULT)
    helps = {task: {key: one.help for key, one in tasks[task].items() if one.applies} for task in tasks}
    halves = [dict(list(helps.items())[half]) for half in (slice(0, None, 2), slice(1, None, 2))]
    keys_height = max(sum(25 + HELP_ROW * len(keys) for keys in half.values()) for half in halves)
    log = LOG_HELP.format(log=session.folder.place_of(session.run.settings.species) / GA_LOG)
    reading = f"{legend} {SEARCH_HELP if session.search else CHART_HELP} {log}"
    texts = {"Mouse": MOUSE_HELP, "Reading the run": reading}
    height = sum(gui.letters(text, 13, wrap=gui.px(840) - gui.px(48)).height for text in texts.values())
    page = Rect(0, 0, gui.px(840), gui.px(keys_height + 84) + height).move_to(center=window.center)
    gui.box(page, PANEL, EDGE)
    column = Column(gui, page.inflate(-gui.px(48), -gui.px(20)))
    table = column.take(keys_height)
    for left, half in zip((table.left, table.centerx), halves, strict=True):
        side = Column(gui, table.move_to(left=left, width=table.width // 2))
        for task, keys in half.items():
            side.heading(task)
            for key, text in keys.items():
                row = side.take(HELP_ROW)
                gui.text(key, 12, SKY, True, midleft=row.midleft)
                gui.text(text, 13, room=row.width - gui.px(60), midleft=(left + gui.px(54), row.centery))
    for title, text in texts.items():
        column.heading(title)
        column.paragraph(text, TEXT, 13)


def draw_splash(gui: Gui, seconds: float, why: str) -> None:
    x, y = gui.surface.get_rect().center
    gui.surface.blit(starfield(gui.surface.size))
    image = saucer(ORDINARY, int(seconds * 7) % FRAMES, gui.px(96))
    gui.surface.blit(image, image.get_rect(midbottom=(x, y - gui.px(10))))
    gui.text("Getting ready", 20, TEXT, True, midtop=(x, y))
    gui.text(why, 13, DIM, midtop=(x, y + gui.px(36)))
