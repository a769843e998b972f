"""Over the arena: the list of brains."""

import time
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from ufo_evo.errors import InputError
from ufo_evo.maps.formats import is_map_file
from ufo_evo.store.brain import Brain, read_brain
from ufo_evo.store.brain_list import RUN, SHIPPED, Entry, brain_files, entries_of, keep_as
from ufo_evo.ui.figures import brief, cut_short
from ufo_evo.ui.gui import Button, Column, Control, Gui, Scroll
from ufo_evo.ui.modes.base import Action, Input, Mode, Stack
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.theme import DIM, DIMMED, EDGE, PANEL, RAISED, SKY, TEXT, WELL, YELLOW, Colour

WIDTH, ROW = 900, 26  # points
# Where each column begins, as a share of the width.
TITLES = {
    "Name": 0.05,
    "Kind": 0.4,
    "Date": 0.49,
    "Training score": 0.62,
    "Test score": 0.74,
}
BUTTONS = 0.85


def enter(stack: Stack, dropped: Path | None = None) -> str:
    session, entries = stack.state.session, _entries_in(dropped) if dropped else []
    session.save()  # This run's champion must be up to date in the list.
    stack.open(mode := Browsing(stack, BrainList(session.scenario, session.parent)))
    session.afterwards(mode.list.refresh)
    if dropped:
        return mode.add(entries, dropped)
    return "Select brains to race them. Dropped files and folders join the list, and Esc closes it"


def _entries_in(path: Path) -> list[Entry]:
    if not path.is_dir():
        read_brain(path)  # This says what is wrong with it.
    if not (entries := entries_of(brain_files(path) if path.is_dir() else [path])):
        raise InputError(f"{path}: there is no brain in it; drop a brain file, or a folder of them")
    return entries


class Browsing(Mode):
    def __init__(self, stack: Stack, brain_list: BrainList) -> None:
        super().__init__(stack)
        self.list, self._scroll = brain_list, Scroll()

    def add(self, entries: list[Entry], path: Path) -> str:
        self.list.add(entries)
        self._scroll.first = 0
        return f"Added {len(entries):,} from {path.name}; {len(self.list.ticked)} are selected"

    def handle(self, given: Input) -> str | None:
        kind, _, value = given
        if kind == "drop" and not is_map_file(value):
            return self.add(_entries_in(value), value)
        if kind == "key" and value.type == pygame.KEYDOWN:
            return self._key(given)
        if kind == "text":
            self.list.type(value)
        elif kind == "wheel":
            self._scroll.first -= 3 * int(value)
        elif kind == "press":
            self.list.name = None
        return super().handle(given) if kind in ("drop", "scroll") else None

    def _key(self, given: Input) -> str | None:
        """A letter or a digit begins a name, which then takes every key."""
        code, name = given.value.key, self.list.name
        if name is None and not (code < 0x110000 and chr(code).isalnum()):
            return super().handle(given)
        if code in (pygame.K_RETURN, pygame.K_KP_ENTER):
            return self._save_as()
        name = name or ""
        self.list.name = {pygame.K_BACKSPACE: name[:-1], pygame.K_ESCAPE: None}.get(code, name)
        return None

    def actions(self) -> dict[str, Action]:
        actions = super().actions()
        close = actions["K"]._replace(act=self.leave, is_lit=True)
        return actions | {"K": close, "Z": actions["Z"]._replace(applies=False)}

    def _save_as(self) -> str:
        """Saves the top performer under the name that was typed, or asks for a name."""
        if not (name := self.list.name):
            self.list.name = ""
            return "Type a name, and press Enter"

        def keep(brains: list[Brain]) -> str:
            path, self.list.name = keep_as(brains[0], name), None
            self.list.refresh()
            return commands.saved_notice(brains[0], path)

        return self.state.session.with_champions(keep)

    def _race(self) -> str | None:
        brains: dict[str, Brain] = {}
        for entry in self.list.ticked.values():
            name = f"{entry.name} ({len(brains) + 1})" if entry.name in brains else entry.name
            brains[name] = read_brain(entry.path)
        return self.stack.opener("race", brains)() if len(brains) > 1 else "Select two brains or more"

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        brain_list = self.list
        super().draw_arena(gui, arena, now)
        gui.surface.fill(DIMMED, arena, pygame.BLEND_RGB_MULT)
        size = min(gui.px(WIDTH), arena.width - gui.px(16)), arena.height - gui.px(70)  # above the notices
        page = Rect((0, 0), size).move_to(midtop=(arena.centerx, arena.top + gui.px(10)))
        gui.box(page, PANEL, EDGE)
        column = Column(gui, page.inflate(-gui.px(28), -gui.px(20)))
        self._draw_naming(gui, column.take(36).move_to(height=gui.px(26)))
        head = column.take(22)
        for title, share in TITLES.items():
            room, left = _room(gui, title, head), head.left + share * head.width
            gui.term(gui.text(title, 11, DIM, room=room, midleft=(left, head.centery)), title)
        rows = max((column.rect.height - gui.px(32)) // gui.px(ROW), 1)
        for index in self._scroll.visible(len(brain_list.entries), rows):
            self._draw_entry(gui, column.take(ROW), brain_list.entries[index], index)
        foot = Rect(head.left, column.rect.bottom - gui.px(26), head.width, gui.px(26))
        right = gui.buttons_at_right(foot, [("", "Race", self._race)])
        more = f". Scroll to see all {len(brain_list.entries)}" if len(brain_list.entries) > rows else ""
        gui.text(
            f"{len(brain_list.ticked)} selected{more}", 12, DIM, room=right - foot.left, midleft=foot.midleft
        )

    def _draw_naming(self, gui: Gui, row: Rect) -> None:
        brain_list = self.list
        gui.text(f"Brains of {cut_short(brain_list.scenario, 20)}", 17, TEXT, True, midleft=row.midleft)
        right = gui.buttons_at_right(row, [("", "Save", self._save_as)])
        field = row.move_to(width=0.5 * row.width).move_to(right=right)
        gui.controls["name"] = Control(field, lambda _: setattr(brain_list, "name", brain_list.name or ""))
        gui.box(field, WELL, EDGE if brain_list.name is None else SKY)
        if brain_list.name is None:
            text, colour = "Type a name for this run's top performer", DIM
        else:
            text, colour = f"{brain_list.name}|", TEXT
        gui.text(
            text, 13, colour, room=field.width - gui.px(16), midleft=(field.left + gui.px(8), field.centery)
        )

    def _draw_entry(self, gui: Gui, row: Rect, entry: Entry, index: int) -> None:
        state, brain_list = self.state, self.list

        def cell(title: str, text: str, colour: Colour = DIM) -> None:
            room = _room(gui, title, row)
            gui.text(text, 12, colour, room=room, midleft=(row.left + TITLES[title] * row.width, row.centery))

        is_ticked, clickable = brain_list.is_ticked(entry), row.move_to(width=BUTTONS * row.width - gui.px(8))
        is_open = entry.kind == RUN and entry.folder.resolve() == state.session.folder.path.resolve()
        gui.surface.fill(RAISED if clickable.collidepoint(gui.pointer) else PANEL if index % 2 else WELL, row)
        gui.controls[f"tick {index}"] = Control(clickable, lambda _: brain_list.tick(entry))
        box = Rect(0, 0, gui.px(16), gui.px(16)).move_to(midleft=(row.left + gui.px(6), row.centery))
        gui.box(box, SKY if is_ticked else WELL, DIM)
        gui.text("✓" if is_ticked else "", 12, WELL, True, center=box.center)
        name = f"{entry.name} on {entry.map_name}" if entry.map_name else entry.name
        cell("Name", cut_short(name, _room(gui, "Name", row) // gui.px(6)), YELLOW if is_ticked else TEXT)
        kind = entry.kind if entry.scenario == brain_list.scenario else cut_short(entry.scenario, 14)
        cell("Kind", "this run" if is_open else kind)
        cell(
            "Date",
            "" if entry.kind == SHIPPED else time.strftime("%d %b %H:%M", time.localtime(entry.written)),
        )
        cell("Training score", "" if entry.fitness is None else brief(entry.fitness))
        cell("Test score", self._score_text(entry), TEXT)
        buttons: list[Button] = [("", "Load", partial(commands.load_anywhere, state, entry.path))]
        if entry.kind == RUN and not is_open:
            buttons.append(("", "Reopen", partial(commands.reopen, state, entry.folder)))
        gui.buttons_at_right(row.inflate(0, -gui.px(4)), buttons, f"{{}} {index}")

    def _score_text(self, entry: Entry) -> str:
        examiner, s, name = self.state.examiner, self.state.run.settings, f"{entry.path} of {entry.written}"
        if (entry.scenario, entry.species) != (s.scenario, s.species):
            return ""
        if score := examiner.score(exam := examiner.exam(s), name, entry.path):
            return f"{'>' if score.is_bound else ''}{brief(score.score)}"
        return "-" if (id(exam), name) in examiner.scores else "..."


def _room(gui: Gui, title: str, row: Rect) -> int:
    end = next(share for share in (*TITLES.values(), BUTTONS) if share > TITLES[title])
    return int((end - TITLES[title]) * row.width) - gui.px(6)
