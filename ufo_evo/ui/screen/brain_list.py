"""Over the arena: the list of brains."""

import time
from functools import partial

import pygame
from pygame import Rect

from ufo_evo.store.brain_list import RUN, SHIPPED, Entry
from ufo_evo.ui.figures import brief, cut_short
from ufo_evo.ui.gui import Button, Column, Control, Gui
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state import racing
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.state.shown import State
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


def draw_brain_list(gui: Gui, state: State, brain_list: BrainList, arena: Rect) -> None:
    gui.surface.fill(DIMMED, arena, pygame.BLEND_RGB_MULT)
    size = min(gui.px(WIDTH), arena.width - gui.px(16)), arena.height - gui.px(70)  # above the notices
    page = Rect((0, 0), size).move_to(midtop=(arena.centerx, arena.top + gui.px(10)))
    gui.box(page, PANEL, EDGE)
    column = Column(gui, page.inflate(-gui.px(28), -gui.px(20)))
    _draw_naming(gui, state, brain_list, column.take(36).move_to(height=gui.px(26)))
    head = column.take(22)
    for title, share in TITLES.items():
        room, left = _room(gui, title, head), head.left + share * head.width
        gui.term(gui.text(title, 11, DIM, room=room, midleft=(left, head.centery)), title)
    rows = max((column.rect.height - gui.px(32)) // gui.px(ROW), 1)
    first = brain_list.first_row = max(min(brain_list.first_row, len(brain_list.entries) - rows), 0)
    for index, entry in enumerate(brain_list.entries[first : first + rows], first):
        _draw_entry(gui, state, brain_list, column.take(ROW), entry, index)
    foot = Rect(head.left, column.rect.bottom - gui.px(26), head.width, gui.px(26))
    race = partial(racing.race_the_ticked, state)
    races: list[Button] = [("", "Race", partial(race, False))]
    if look_of(state.run.scenario).player_races:
        races.append(("", "Race them yourself", partial(race, True)))
    right = gui.buttons_at_right(foot, races)
    more = f". Scroll to see all {len(brain_list.entries)}" if len(brain_list.entries) > rows else ""
    gui.text(
        f"{len(brain_list.ticked)} selected{more}", 12, DIM, room=right - foot.left, midleft=foot.midleft
    )


def _room(gui: Gui, title: str, row: Rect) -> int:
    end = next(share for share in (*TITLES.values(), BUTTONS) if share > TITLES[title])
    return int((end - TITLES[title]) * row.width) - gui.px(6)


def _draw_naming(gui: Gui, state: State, brain_list: BrainList, row: Rect) -> None:
    gui.text(f"Brains of {cut_short(brain_list.scenario, 20)}", 17, TEXT, True, midleft=row.midleft)
    right = gui.buttons_at_right(row, [("", "Save", partial(racing.save_as, state))])
    field = row.move_to(width=0.5 * row.width).move_to(right=right)
    gui.controls["name"] = Control(field, lambda _: setattr(brain_list, "name", brain_list.name or ""))
    gui.box(field, WELL, EDGE if brain_list.name is None else SKY)
    if brain_list.name is None:
        text, colour = "Type a name for this run's top performer", DIM
    else:
        text, colour = f"{brain_list.name}|", TEXT
    gui.text(text, 13, colour, room=field.width - gui.px(16), midleft=(field.left + gui.px(8), field.centery))


def _draw_entry(gui: Gui, state: State, brain_list: BrainList, row: Rect, entry: Entry, index: int) -> None:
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
    cell("Date", "" if entry.kind == SHIPPED else time.strftime("%d %b %H:%M", time.localtime(entry.written)))
    cell("Training score", "" if entry.fitness is None else brief(entry.fitness))
    cell("Test score", _exam_score_text(state, entry), TEXT)
    buttons: list[Button] = [("", "Load", partial(racing.load, state, entry.path))]
    if entry.kind == RUN and not is_open:
        buttons.append(("", "Reopen", partial(racing.reopen, state, entry)))
    gui.buttons_at_right(row.inflate(0, -gui.px(4)), buttons, f"{{}} {index}")


def _exam_score_text(state: State, entry: Entry) -> str:
    if not state.examiner or entry not in state.examiner.scores:
        is_due = (entry.scenario, entry.species) == (state.session.scenario, state.run.settings.species)
        return "..." if is_due else ""
    score = state.examiner.scores[entry]
    return f"{'>' if score.is_bound else ''}{brief(score.score)}" if score else "-"
