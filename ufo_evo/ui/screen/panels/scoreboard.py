"""Beside a race: the teams, best first."""

import pygame

from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.ui.figures import cut_short, measure_text
from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.race import colour_of
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.theme import DIM, TEXT, WELL, YELLOW

ROW, LONGEST_NAME = 40, 22  # points, and letters


def draw_scoreboard(column: Column, race: Race) -> None:
    gui = column.gui
    head, standings, world = column.take(30), race.standings(), race.world
    gui.text(f"Round {race.number + 1}", 17, TEXT, True, midleft=head.midleft)
    gui.text(race.progress, 17, YELLOW, True, midright=head.midright)
    column.row(cut_short(race.settings.title, 30), f"{len(world.fleet):,} UFOs", colour=DIM)
    column.heading(world.measures[0].label)
    details = [one for one in world.measures if one.key in world.tie_breakers] or world.measures[1:3]
    for standing in standings:
        row, colour = column.take(ROW), colour_of(race, standing.team)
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
    if race.has_player:
        column.row("Your best, to beat", "none yet" if race.best is None else f"{race.best:,.1f}")
    column.take(6)
    meet = "never meet" if world.generational else "share the arena, so one can spoil another's score"
    meet = "share the arena" if isinstance(world, Own) else meet  # only its code knows whether they meet
    column.paragraph(f"The teams {meet}. A small gap may be luck: R races again.", size=11)
    if race.out_of_place:
        names = cut_short(", ".join(race.out_of_place), 2 * LONGEST_NAME)
        column.paragraph(f"Trained in another world: {names}.", YELLOW, 11)
