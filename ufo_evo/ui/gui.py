"""Immediate-mode widgets: drawing one also notes where it is and what a click on it does."""

import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import pygame
from pygame import Rect

from ufo_evo.reading import ASSETS, read_text
from ufo_evo.ui.camera import Point
from ufo_evo.ui.theme import DIM, EDGE, PANEL, RAISED, SKY, TEXT, WELL, YELLOW, Colour, lettering

CELL_ROW = 17  # points
GLOSSARY: dict[str, str] = tomllib.loads(read_text(ASSETS / "glossary.toml", max_megabytes=1))
Act = Callable[[], str | None]  # It returns the notice to show.
Press = Callable[[str], str | None]  # It does what the given key does.
Button = tuple[str, str, Act]  # its key, if any, and its label


def explanation(label: str) -> str | None:
    """Returns the glossary's line for the longest term that `label` begins with, if any."""
    return GLOSSARY.get(
        max((term for term in GLOSSARY if label.lower().startswith(term)), key=len, default="")
    )


class Control(NamedTuple):
    rect: Rect
    act: Callable[[float], str | None]
    """Called on release, with how far along the control the pointer is, from 0 to 1. Returns a notice."""
    slides: bool = False


class Scroll:
    """How far a list is scrolled, in rows."""

    first = 0

    def visible(self, rows: int, room: int) -> range:
        """The rows that are shown, when there is room for `room` of the `rows`."""
        self.first = max(min(self.first, rows - room), 0)
        return range(rows)[self.first : self.first + room]


class Gui:
    """Draws text and controls. Sizes are given in points, and `px` turns points into pixels."""

    def __init__(self, surface: pygame.Surface, scale: float = 1.0) -> None:
        self.surface, self.scale = surface, scale
        self.pointer: Point = (-1, -1)
        self.held: str | None = None
        self.controls: dict[str, Control] = {}
        self.hint: tuple[Rect, str] | None = None
        """What the pointer is on, and a line that explains it."""
        self.clicked_at: Point | None = None
        """Until the pointer moves from here no hint is shown, since it would cover the click's notice."""

    def px(self, points: float) -> int:
        return max(round(points * self.scale), 1)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(rect)
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def press(self) -> bool:
        """Returns whether a control is under the pointer."""
        hits = [name for name, control in self.controls.items() if control.rect.collidepoint(self.pointer)]
        self.held = hits[-1] if hits else None
        return bool(hits)

    def release(self) -> str | None:
        control, self.held = self.controls.get(self.held or ""), None
        self.clicked_at = self.pointer
        if control and (control.slides or control.rect.collidepoint(self.pointer)):
            return control.act(self.along(control.rect))
        return None

    def explain(self, rect: Rect, text: str | None) -> None:
        if text and rect.collidepoint(self.pointer):
            self.hint = rect, text

    def term(self, rect: Rect, label: str) -> None:
        if rect.collidepoint(self.pointer):
            self.explain(rect, explanation(label))

    def along(self, rect: Rect) -> float:
        return min(max((self.pointer[0] - rect.left) / rect.width, 0), 1)

    def letters(
        self, text: str, size: float = 13, colour: Colour = TEXT, bold: bool = False, wrap: int = 0
    ) -> pygame.Surface:
        return lettering(text, self.px(size), colour, bold, wrap)

    def text(
        self,
        text: str,
        size: float = 13,
        colour: Colour = TEXT,
        bold: bool = False,
        room: int = 0,
        **anchor: Point,
    ) -> Rect:
        """`anchor` is one attribute of a Rect, such as `midleft`. Text wider than `room` px gets smaller."""
        image = self.letters(text, size, colour, bold)
        while room and image.width > room and size > 7:
            size -= 1
            image = self.letters(text, size, colour, bold)
        return self.surface.blit(image, image.get_rect(**anchor))

    def box(self, rect: Rect, colour: Colour, outline: Colour | None = None) -> None:
        pygame.draw.rect(self.surface, colour, rect, border_radius=self.px(5))
        if outline:
            pygame.draw.rect(self.surface, outline, rect, 1, border_radius=self.px(5))

    def bar(self, rect: Rect, share: float, colour: Colour = SKY) -> None:
        """A progress bar, of which `share` is filled."""
        self.surface.fill(EDGE, rect)
        self.surface.fill(colour, rect.move_to(width=rect.width * min(max(share, 0), 1)))

    def progress(self, area: Rect, share: float, text: str) -> None:
        """A labelled progress bar at the top of `area`."""
        pill = Rect(0, 0, self.px(330), self.px(28)).move_to(midtop=(area.centerx, area.top + self.px(8)))
        bar = pill.inflate(-self.px(10), 0).move_to(top=pill.bottom - self.px(5), height=self.px(2))
        self.box(pill, RAISED, EDGE)
        self.bar(bar, share)
        self.text(text, 12, room=bar.width, center=(pill.centerx, pill.centery - self.px(1)))

    def banner(self, area: Rect, title: str, *lines: str) -> None:
        """A large title, such as a countdown, with any lines below it, in the middle of `area`."""
        widths = [self.letters(title, 30, bold=True).width, *(self.letters(line, 14).width for line in lines)]
        size = min(max(widths) + self.px(44), area.width), self.px(62 + 23 * len(lines))
        box = Rect((0, 0), size).move_to(center=area.center)
        self.box(box, PANEL, EDGE)
        room = box.width - self.px(20)
        self.text(title, 30, YELLOW, True, room, center=(box.centerx, box.top + self.px(30)))
        for index, line in enumerate(lines):
            self.text(line, 14, room=room, center=(box.centerx, box.top + self.px(64 + 23 * index)))

    def button_width(self, label: str, key: str = "") -> int:
        cap = self.letters(key, 11, SKY, True).width + self.px(6) if key else 0
        return cap + self.letters(label, 12).width + self.px(16)

    def buttons_at_right(self, row: Rect, buttons: Sequence[Button], name: str = "{}") -> int:
        """Draws buttons from right to left, as controls named after `name`. Returns their left edge."""
        right = row.right
        for key, label, act in buttons:
            rect = row.move_to(width=self.button_width(label, key)).move_to(right=right)
            self.button(name.format(key or label), rect, label, act, key)
            right = rect.left - self.px(4)
        return right

    def link(self, name: str, rect: Rect, act: Act, colour: Colour | None = None) -> None:
        """Makes a row clickable, and fills it with `colour`. Call it before the row's text is drawn."""
        self.controls[name] = Control(rect, lambda along: act())
        if colour := RAISED if rect.collidepoint(self.pointer) else colour:
            self.surface.fill(colour, rect)

    def button(self, name: str, rect: Rect, label: str, act: Act, key: str = "", on: bool = False) -> None:
        self.controls[name] = Control(rect, lambda along: act())
        self.box(rect, SKY if on else EDGE if rect.collidepoint(self.pointer) else RAISED)
        if key:
            left = rect.centerx - self.button_width(label, key) // 2 + self.px(8)
            cap = self.text(key, 11, WELL if on else SKY, True, midleft=(left, rect.centery))
            self.text(label, 12, WELL if on else TEXT, midleft=(cap.right + self.px(6), rect.centery))
        else:
            self.text(label, 12, WELL if on else TEXT, room=rect.width - self.px(4), center=rect.center)


@dataclass
class Column:
    """Lays rows out from the top of `rect` down. `rect` is the room that is left."""

    gui: Gui
    rect: Rect

    def take(self, points: float) -> Rect:
        return self.take_pixels(self.gui.px(points))

    def take_pixels(self, height: int) -> Rect:
        row = Rect(self.rect.topleft, (self.rect.width, height))
        self.rect = Rect(row.bottomleft, (row.width, self.rect.height - height))
        return row

    def scrolled(self, rows: Sequence[tuple[float, Callable[["Column"], None]]], scroll: Scroll) -> None:
        """Draws as many of `rows` as fit. Each is its height in points, and what draws it."""
        heights, room = [self.gui.px(height) for height, _ in rows], self.rect.height
        room -= self.gui.px(CELL_ROW) * (sum(heights) > room)
        last_page = sum(total <= room for total in accumulate(reversed(heights)))
        first = scroll.visible(len(rows), max(last_page, 1)).start
        for (height, draw), total in zip(rows[first:], accumulate(heights[first:]), strict=True):
            if total <= room:
                draw(Column(self.gui, self.take(height)))
        if last_page < len(rows):
            more = "Scroll for more" if first + last_page < len(rows) else "Scroll up for more"
            self.gui.text(more, 10, DIM, center=self.take(CELL_ROW).center)

    def heading(self, text: str) -> None:
        row = self.take(25)
        self.gui.term(row, text)
        self.gui.text(
            text.upper(), 10, SKY, True, row.width, bottomleft=(row.left, row.bottom - self.gui.px(3))
        )

    def row(self, label: str, *values: str, colour: Colour = TEXT) -> None:
        row = self.take(19)
        right = row.right
        self.gui.term(row, values[0] if label[:1].isdigit() else label)  # "80 UFOs" is beside the seed
        for place, value in enumerate(reversed(values)):
            right = self.gui.text(
                value, 13, colour, midright=(row.right - place * self.gui.px(66), row.centery)
            ).left
        self.gui.text(label, 13, DIM, room=right - row.left - self.gui.px(6), midleft=row.midleft)

    def cells(self, texts: Sequence[str], colour: Colour = TEXT, edges: Sequence[float] = ()) -> None:
        """A row of a table. `edges` are shares of the width; with none, the columns are equal."""
        row, edges = self.take(CELL_ROW), edges or [n / len(texts) for n in range(len(texts) + 1)]
        for text, (left, right) in zip(texts, pairwise(edges), strict=True):
            cell = row.move_to(left=row.left + left * row.width, width=(right - left) * row.width - 2)
            self.gui.term(cell, text)
            self.gui.text(text, 11, colour, room=cell.width - self.gui.px(2), midright=cell.midright)

    def paragraph(self, text: str, colour: Colour = DIM, size: float = 12) -> None:
        image = self.gui.letters(text, size, colour, wrap=self.rect.width)
        self.gui.surface.blit(image, self.take_pixels(image.height + self.gui.px(5)))

    def choice(
        self,
        name: str,
        options: Sequence[str],
        chosen: str,
        pick: Callable[[str], str | None],
        label: str = "",
    ) -> None:
        """A row of buttons, each as wide as its word needs."""
        row, gap = self.take(27), self.gui.px(3)
        if label:
            taken = (
                self.gui.text(label, 13, DIM, midleft=(row.left, row.top + self.gui.px(11))).width + 3 * gap
            )
            row = row.move_to(left=row.left + taken, width=row.width - taken)
        widths = [self.gui.button_width(option) for option in options]
        stretch, left = (row.width + gap) / sum(widths), float(row.left)
        for option, width in zip(options, widths, strict=True):
            rect = Rect(left, row.top, width * stretch - gap, self.gui.px(23))
            self.gui.button(f"{name} {option}", rect, option, partial(pick, option), on=option == chosen)
            self.gui.term(rect, f"{name} {option}")
            left += width * stretch

    def buttons(self, *buttons: Button) -> None:
        """A row of equal buttons."""
        row, gap = self.take(29), self.gui.px(3)
        width = (row.width + gap) // len(buttons)
        for index, (key, label, act) in enumerate(buttons):
            rect = Rect(row.left + index * width, row.top, width - gap, self.gui.px(24))
            self.gui.button(key or label, rect, label, act, key)

    def slider(
        self,
        label: str,
        stops: Sequence[float],
        value: float,
        pick: Callable[[float], str | None],
        show: Callable[[float], str] = "{:g}".format,
        is_one_row: bool = False,
    ) -> None:
        """Draws a slider. `pick` is called only on release, so that a drag makes one change."""
        gui, knob, row = self.gui, self.gui.px(6), self.rect.move_to(height=self.gui.px(19))
        if is_one_row:
            track = Rect(row.left + 0.42 * row.width, row.top, 0.41 * row.width, row.height).inflate(0, -knob)
        else:
            track = Rect(row.bottomleft, (row.width, gui.px(16))).inflate(-2 * knob, 0)

        def stop_at(along: float) -> float:
            return stops[round(along * (len(stops) - 1))]

        if gui.held == label:
            value = stop_at(gui.along(track))
        if is_one_row:
            gui.text(label, 13, DIM, room=track.left - row.left - 2 * knob, midleft=row.midleft)
            gui.text(show(value), 13, room=row.right - track.right - knob, midright=row.midright)
        else:
            self.row(label, show(value))
        self.take(22 if is_one_row else 16)
        gui.controls[label] = Control(
            track.inflate(2 * knob, knob), lambda _: pick(stop_at(gui.along(track))), True
        )
        x = track.left + track.width * min(sum(stop < value for stop in stops) / (len(stops) - 1), 1)
        pygame.draw.line(gui.surface, EDGE, track.midleft, track.midright, gui.px(3))
        pygame.draw.line(gui.surface, SKY, track.midleft, (x, track.centery), gui.px(3))
        pygame.draw.aacircle(gui.surface, TEXT, (x, track.centery), knob)
