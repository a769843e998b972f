"""The commands of Play. Each returns the notice to show."""

from ufo_evo.store.records import read_bests
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.shown import State

USUAL_GAME = "hunt"


def play(state: State) -> str:
    """Starts at the first level not won. A scenario with no game is left for one that has."""
    notice = "" if look_of(state.run.scenario).round else commands.switch(state, USUAL_GAME)
    kind = look_of(state.run.scenario).round
    assert kind
    if not (game := Game(state.run, kind, state.levels_won)).levels:
        return "To play, let all the species evolve: start without --species"
    state.clear_arena()
    begin(state, game, next(iter(game.levels)))
    state.mode = game
    game.bests = read_bests()
    return notice


def begin(state: State, game: Game, role: str, number: int | None = None) -> str:
    game.begin(role, number)
    state.dismiss_notice()
    return ""


def shift_level(state: State, game: Game, steps: int) -> str:
    return begin(state, game, game.role, game.number + steps)


def go_on(state: State, game: Game) -> str:
    """After a win, the next level; after a loss, the same again."""
    return shift_level(state, game, game.is_won) if game.is_over else ""


def swap_sides(state: State, game: Game) -> str:
    roles = [*game.levels]
    return begin(state, game, roles[roles.index(game.role) - 1])


def toggle_sound(state: State) -> str:
    state.is_muted = not state.is_muted
    return "Sound off" if state.is_muted else "Sound on"
