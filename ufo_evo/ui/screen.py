"""Lays the window out, and draws what surrounds the modes: the bars, notices and the splash."""

import time
from functools import partial

from pygame import Rect

from ufo_evo.registry import AFTER_DEFAULT, DEFAULT, FOR_PLAY, IN_TOP_BAR, SCENARIOS, scenario_names
from ufo_evo.ui.camera import Point
from ufo_evo.ui.gui import Column, Control, Gui
from ufo_evo.ui.modes.base import TASKS, Action
from ufo_evo.ui.modes.watching import Watching
from ufo_evo.ui.sprites import FRAMES, ORDINARY, saucer, starfield
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import Notice, State
from ufo_evo.ui.theme import DIM, EDGE, ORANGE, PANEL, RAISED, SKY, TEXT, VOID, YELLOW, blend
from ufo_evo.ui.views.view import View, view_class

PANEL_WIDTH, TOP_BAR, TOOL_BAR = 310, 40, 34  # points
MORE = "more…"
INVITATION = "A world in which holding still loses, and which you can change as it runs"


class Screen:
    def __init__(self, watching: Watching) -> None:
        self.watching, self.stack, self.state = watching, watching.stack, watching.state
        self.gui, self.arena = Gui(self.stack.display.surface), Rect()
        self.redraw_due = 0.0
        """When to redraw the panel and the bars. Until then, only the arena is drawn."""
        self._drawn: tuple[object, ...] = ()

    def draw(self) -> None:
        gui, mode, now = self.gui, self.stack.top, time.monotonic()
        if now < self.redraw_due and self._drawn == (mode, self.state.run):
            self._draw_arena(now)
        else:
            self.redraw_due, self._drawn = now + mode.redraw_seconds, (mode, self.state.run)
            self._draw_all(now)
        if gui.hint and not gui.held and gui.pointer != gui.clicked_at:
            draw_hint(gui, self.arena, *gui.hint)

    def _draw_all(self, now: float) -> None:
        gui, mode, display = self.gui, self.stack.top, self.stack.display
        gui.surface, gui.scale = display.surface, display.scale_for(self.state.ui_scale)
        gui.controls, gui.hint, actions = {}, None, mode.actions()
        room = draw_toolbar(gui, actions, gui.surface.get_rect())
        width, bar = room.width - gui.px(PANEL_WIDTH), gui.px(TOP_BAR)
        self.arena, panel = (
            Rect(0, bar, width, room.height - bar),
            Rect(width, 0, room.width - width, room.height),
        )
        if draw_bar := mode.extras.draw_bar:
            strip = self.arena.move_to(height=gui.px(TOOL_BAR))
            self.arena = self.arena.move_to(top=strip.bottom, height=self.arena.height - strip.height)
            gui.surface.fill(PANEL, strip)
            draw_bar(gui, strip)
        self._draw_arena(now)
        draw_top_bar(gui, self.state, mode.shown.view, actions["Enter"], Rect(0, 0, width, bar))
        gui.surface.fill(PANEL, panel)
        column = Column(gui, panel.inflate(-gui.px(28), 0))
        with gui.clipped(panel):
            if mode.tab:
                self.watching.draw_tabs(column, mode.tab)
            mode.draw_panel(column)
        mode.draw_over_all(gui)

    def _draw_arena(self, now: float) -> None:
        gui, state, mode = self.gui, self.state, self.stack.top
        mode.draw_arena(gui, self.arena, now)
        if not mode.shown.pacer.paused:
            self.stack.clips.note(state, gui.surface, mode.shown.filmed or self.arena, now)
        if state.mending:
            share, words = state.mending.progress()
            gui.progress(self.arena, share, f"Mending #{state.mending.serial}: {words}")
        if state.notice.is_showing:
            draw_notice(
                gui, self.arena.move_to(height=self.arena.height - gui.px(mode.covered)), state.notice
            )


def draw_top_bar(gui: Gui, state: State, view: View, play: Action, bar: Rect) -> None:
    gui.surface.fill(PANEL, bar)
    icon = saucer(ORDINARY, 0, gui.px(22))
    left = gui.surface.blit(icon, icon.get_rect(midleft=(bar.left + gui.px(10), bar.centery))).right
    left = gui.text("ufo_evo", 16, TEXT, True, midleft=(left + gui.px(6), bar.centery)).right + gui.px(16)
    current, further = view.world.settings.scenario, [*SCENARIOS][IN_TOP_BAR:]
    names = [name for name in scenario_names() if name not in further or name == current]
    show_all = partial(setattr, state, "shows_all_scenarios", True)
    for name in scenario_names() if state.shows_all_scenarios else [*names, MORE]:
        rect = Rect(left, bar.centery - gui.px(12), gui.button_width(name), gui.px(24))
        act = show_all if name == MORE else partial(commands.switch, state, name)
        gui.button(name, rect, name, act, on=name == current)
        left = rect.right + gui.px(3)
    right = bar.right - gui.px(8)
    if current == DEFAULT and not play.label:
        label, key = AFTER_DEFAULT.capitalize(), "Tab"
        play = Action("", INVITATION, partial(commands.go_on, state))
    else:
        has_game = view_class(state.run.scenario).has_game(state.run.scenario)
        label, key = "Play" if has_game else f"Play {FOR_PLAY}", "Enter"
    if not play.label:  # During a game, Enter has another use and a button in the toolbar.
        button = _draw_yellow_button(gui, label, key, play, (right, bar.centery), right - left)
        right = button.left - gui.px(14)
    if right - left > gui.px(30) and key != "Tab":
        left = gui.text("Tab", 11, SKY, True, midleft=(left + gui.px(4), bar.centery)).right + gui.px(16)
    if gui.letters(view.goal, 10, DIM).width <= right - left:  # Any smaller, it could not be read.
        gui.text(view.goal, 13, DIM, room=right - left, midright=(right, bar.centery))


def _draw_yellow_button(gui: Gui, label: str, cap: str, play: Action, midright: Point, room: int) -> Rect:
    """It shows its label and its key only if they fit into `room` px."""
    words, key = gui.letters(f"▶ {label}", 14, VOID, True), gui.letters(cap, 11, EDGE, True)
    if words.width + gui.px(20) > room:
        words = gui.letters("▶", 14, VOID, True)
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


def draw_toolbar(gui: Gui, actions: dict[str, Action], area: Rect) -> Rect:
    """Draws along the bottom of `area`, in as many rows as it takes, and returns the room above."""
    gap, buttons, left, top = gui.px(3), [], gui.px(10), 0
    for keys in TASKS.values():
        shown = {key: one for key in keys if (one := actions.get(key)) and one.label and one.applies}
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


def draw_splash(gui: Gui, seconds: float, why: str, share: float) -> None:
    """Draws the waiting screen after `seconds`, with `share` of the compiling done."""
    x, y = gui.surface.get_rect().center
    gui.surface.blit(starfield(gui.surface.size))
    image = saucer(ORDINARY, int(seconds * 7) % FRAMES, gui.px(96))
    gui.surface.blit(image, image.get_rect(midbottom=(x, y - gui.px(10))))
    gui.text("Getting ready", 20, TEXT, True, midtop=(x, y))
    gui.text(why, 13, DIM, midtop=(x, y + gui.px(36)))
    if share:
        gui.bar(Rect(x - gui.px(160), y + gui.px(70), gui.px(320), gui.px(4)), share)
        gui.text(f"About {share:.0%} compiled, after {seconds:.0f} s", 12, DIM, midtop=(x, y + gui.px(82)))
