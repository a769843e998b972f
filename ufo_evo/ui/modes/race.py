"""A race: the teams in their colours, the countdown, the standings and the result."""

from collections.abc import Mapping
from functools import partial

import pygame
from pygame import Rect

from ufo_evo.registry import scenario_of
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain
from ufo_evo.ui.figures import cut_short, measure_text
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.modes.base import Action, Stack, WorldMode
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.theme import DIM, TEAM_COLOURS, TEXT, WELL, YELLOW
from ufo_evo.ui.views.view import view_of

ROW, LONGEST_NAME = 40, 28  # points, and letters


def enter(stack: Stack, brains: Mapping[str, Brain]) -> str:
    """Starts a race: in the run's world if that is of the brains' scenario, and else in the default one."""
    first, session = next(iter(brains.values())), stack.state.session
    is_here = first.scenario == session.scenario
    settings = session.run.settings if is_here else session.setup_for(first.scenario).settings
    return _start(stack, settings.replace(species=first.species), brains, 0)


def _start(stack: Stack, settings: Settings, brains: Mapping[str, Brain], number: int) -> str:
    scenario_of(settings).need_arena("a race", "the list's scores compare its brains")
    stack.open(Racing(stack, stack.state.session.behind_splash(lambda: Race(settings, brains, number))))
    return "Each brain flies a team of its colour. Esc goes back to the run"


class Racing(WorldMode):
    def __init__(self, stack: Stack, race: Race) -> None:
        super().__init__(stack)
        self.race, self.view = race, view_of(race.world)
        race.on_deaths = lambda slots: self.view.note_deaths(slots)

    def advance(self, ticks: int) -> None:
        self.race.advance(ticks)

    def actions(self) -> dict[str, Action]:
        again = partial(_start, self.stack, self.race.given, self.race.brains, self.race.number + 1)
        return super().actions() | {
            "R": Action("Race again", "Another round, from a new start", again),
            "K": self.below.actions()["K"],
        }

    def draw_arena(self, gui: Gui, arena: Rect, now: float) -> None:
        race, top = self.race, arena.move_to(height=gui.px(140))
        if self.view.world is not race.world:  # Another heat has begun.
            self.view = view_of(race.world, self.view.camera)
        self.view.team_colours = [TEAM_COLOURS[team] for team in race.heat.team_of.tolist()]
        self.view.draw(gui, arena, now)
        if race.countdown:
            gui.banner(top, str(race.countdown))
        elif race.is_over:
            first, *others = race.standings()
            is_tie = any(other.merits == first.merits for other in others)
            gui.banner(
                top, "A tie" if is_tie else f"{first.name} wins", "One round can be luck. R races again"
            )

    def draw_panel(self, column: Column) -> None:
        gui, race = column.gui, self.race
        head, standings, world = column.take(44), race.standings(), race.world
        gui.text(f"Round {race.number + 1}", 17, TEXT, True, midleft=head.midleft)
        gui.text(race.progress, 17, YELLOW, True, midright=head.midright)
        column.row(cut_short(race.settings.title, 30), f"{len(world.fleet):,} UFOs", colour=DIM)
        column.heading(world.measures[0].label)
        details = [one for one in world.measures if one.key in world.tie_breakers] or world.measures[1:3]
        for standing in standings:
            row, colour = column.take(ROW), TEAM_COLOURS[standing.team]
            row.height -= gui.px(3)
            gui.box(row, WELL)
            row.inflate_ip(-gui.px(16), 0)
            line, place = row.top + gui.px(12), 1 + sum(other.merits > standing.merits for other in standings)
            gui.text(str(place), 13, DIM, midleft=(row.left, line))
            pygame.draw.aacircle(gui.surface, colour, (row.left + gui.px(21), line), gui.px(6))
            text = measure_text(world, world.measures[0], standing.counts)
            score = gui.text(text, 14, TEXT, True, midright=(row.right, line))
            left, name = row.left + gui.px(33), cut_short(standing.name, LONGEST_NAME)
            gui.text(name, 13, colour, True, score.left - left - gui.px(6), midleft=(left, line))
            values = world.measure(standing.counts)
            words = "   ".join(f"{one.label} {one.text(values[one.key], standing.counts)}" for one in details)
            gui.text(words, 10, DIM, room=row.width, midleft=(row.left, row.top + gui.px(28)))
        column.take(6)
        meet = (
            "never meet"
            if world.replacement.generational
            else "share the arena, so one can spoil another's score"
        )
        meet = "share the arena" if world.code_digest else meet  # Only its code knows whether they meet.
        column.paragraph(f"The teams {meet}. A small gap may be luck: R races again.", size=11)
        if race.out_of_place:
            names = cut_short(", ".join(race.out_of_place), 2 * LONGEST_NAME)
            column.paragraph(f"Trained in another world: {names}.", YELLOW, 11)
