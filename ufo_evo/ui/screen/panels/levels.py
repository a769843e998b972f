"""Beside a round of Play: its levels, the best to beat, and how to steer."""

from functools import partial

from ufo_evo.ui.gui import Column
from ufo_evo.ui.state import playing
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, MINT, SKY, TEXT, WELL, YELLOW

FEW_LEVELS = 4


def draw_levels(column: Column, state: State, game: Game) -> None:
    gui, levels = column.gui, game.levels[game.role]
    gui.text(f"Level {game.number + 1} of {len(levels)}", 20, TEXT, True, midleft=column.take(44).midleft)
    if len(game.levels) > 1:
        column.choice("role", [*game.levels], game.role, partial(playing.begin, state, game), "Play as")
    column.heading(f"Against the best {' and '.join(filter(None, game.level.brains)) or 'brain'} of")
    for number, level in enumerate(levels):
        row = column.take(32).inflate(0, -gui.px(4))
        gui.button(f"level {number + 1}", row, "", partial(playing.begin, state, game, game.role, number))
        if level is game.level:
            gui.box(row, WELL, SKY)
        row = row.inflate(-gui.px(18), 0)
        is_won = game.has_won(game.role, level)
        gui.text("✓" if is_won else str(number + 1), 13, MINT if is_won else DIM, True, midleft=row.midleft)
        gui.text(level.name, 13, midleft=(row.left + gui.px(22), row.centery))
    column.take(6)
    best = game.best_at(game.level)
    column.row("Your best, to beat", "none yet" if best is None else game.round.score_text(best))
    column.heading("How to play")
    column.paragraph(f"{game.round.controls.how.capitalize()}. A gamepad works too.", TEXT)
    column.paragraph("The levels are this run's own past. Watch what its UFOs do differently in each.")
    if len(levels) < FEW_LEVELS:
        column.paragraph(
            "This run is young. For more levels press Esc, and let it evolve: + is faster.", YELLOW
        )
