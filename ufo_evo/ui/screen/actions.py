"""What the user can do. One table, grouped by task, gives the keys, the buttons and the help page."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ufo_evo.ui.display import Display
from ufo_evo.ui.gui import Act
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.screen.panels import Tabs
from ufo_evo.ui.state import commands, drawing, playing, racing, watching
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.state.shown import CROWDED, State
from ufo_evo.ui.state.side_by_side import SideBySide


class Action(NamedTuple):
    label: str
    """The text of its toolbar button. Empty if its button is elsewhere."""
    help: str
    act: Act
    applies: bool = True
    """If not, it is shown nowhere, and its key says why."""
    is_lit: bool = False


Actions = dict[str, Action]  # by key


def actions_for(state: State, display: Display, tabs: Tabs) -> dict[str, Actions]:
    """Returns the actions for the present state, grouped by task."""

    def action(
        label: str, text: str, command: Callable[[State], str], applies: bool = True, is_lit: bool = False
    ) -> Action:
        return Action(label, text, partial(command, state), applies, is_lit)

    def panels(*keys: str) -> Actions:
        return {
            one.key: Action("" if one.has_tab else one.name, one.help, one.toggle, one.applies, one.is_shown)
            for one in tabs.panels
            if one.key in keys
        }

    pause = action("Pause", "Pause or resume", commands.pause, is_lit=state.pacer.paused)
    switch = action("", "Switch scenario; each run is kept", commands.switch)
    window = {
        "C": Action("", "Save a screenshot", partial(display.screenshot, state.session.scenario)),
        "F11": Action("", "Full screen, or back", display.toggle_full_screen),
        "H": action("Help", "This page", commands.toggle_help, is_lit=state.shows_help),
        "Esc": action(
            "Close" if state.has_something_open or state.follower else "Quit",
            "Close what is open; otherwise save and quit",
            commands.leave,
        ),
    }
    if isinstance(state.mode, Game):
        return {
            "Play": {"Space": pause, **_game_actions(state, state.mode)},
            "Window": {"Tab": switch, **window},
        }
    breed = action("Breed", "Breed the next generation now", commands.breed, state.can_breed)
    space_breeds = state.can_breed and look_of(state.run.scenario).space_breeds
    crowd = action(
        "", f"Continue with {CROWDED} UFOs, in a new run", commands.crowd_the_arena, state.can_crowd
    )
    files = {
        "S": action("Save", "Save the top performer's brain", commands.save),
        "L": action("Load", "Start a new run from the newest saved brain", commands.load_newest),
    }
    if state.is_drawing:
        files = {
            "S": action("Save", "Save the map", drawing.save_map),
            "L": action("Load", "Start a new run on the newest saved map", drawing.open_newest_map),
        }
    elif state.mode:
        files = {key: action._replace(applies=False) for key, action in files.items()}
    restart = action("Restart", "Save this run and start again", commands.restart)
    can_fly = look_of(state.run.scenario).controls is not None
    follower = look_of(state.run.scenario).follower
    has_saucers = follower.is_saucer
    fly = action("Fly", "Fly a saucer: arrow keys or mouse", commands.fly, can_fly, bool(state.player))
    if isinstance(race := state.mode, Race):
        restart = action("Race again", "Another round, from a new start", racing.race_again)
        enter = partial(racing.race_again, has_player=not race.has_player)
        can_fly = look_of(race.scenario).player_races
        fly = action("Fly", "A new round, with or without you", enter, can_fly, race.has_player)
    elif isinstance(state.mode, SideBySide):
        restart = Action("Replay", "The same again, from its start", state.mode.rewind)
    slower, faster = (partial(commands.shift_speed, steps=steps) for steps in (-1, 1))
    has_speeds = not (state.mode and state.player_controls)
    return {
        "Time": {
            "Space": breed if space_breeds else pause,
            "P": pause._replace(applies=space_breeds),
            ".": action(
                "Step",
                "Run one tick, or the next step of a birth",
                watching.step_through if state.shows_birth else commands.step,
            ),
            "-": action("Slower", "Slower, down to 0.1x", slower, has_speeds),
            "+": action("Faster", "Faster, up to as fast as possible", faster, has_speeds),
            "E": action("", "Evolution on or off", commands.toggle_evolution),
        },
        "Runs": {
            **files,
            "K": action(
                "Brains",
                "List brains and runs: load, name, reopen or race",
                racing.toggle_brain_list,
                is_lit=bool(state.brain_list),
            ),
            "R": restart,
            "N": breed if state.can_breed and not space_breeds else crowd,
            "B": action(
                "Back",
                "Go back to the run that you left",
                commands.back,
                state.can_go_back and not state.mode,
            ),
            "Tab": switch,
        },
        "Take part": {
            "Enter": action("", "Play against what has evolved: here, or else in hunt", playing.play),
            "F": fly,
            **panels("D"),
            "M": action(
                "", "Mend: retrain the followed UFO's brain after it fails", commands.mend, has_saucers
            ),
            "U": action("", "Undo a stroke; so does Ctrl+Z", drawing.undo, state.is_drawing),
        },
        "Look": {
            "V": action(
                "", "Then and now: generation 1 beside this one", commands.then_and_now, bool(state.learning)
            ),
            **panels("T", "O", "I"),
            "G": action("", "See how the followed or the newest UFO was made", watching.toggle_birth),
            "A": action(
                "", "Show or hide the followed UFO's steering", commands.toggle_field, follower.has_field
            ),
            "Z": action(
                "Fit", "Show the whole arena", commands.whole_arena, has_saucers and not state.brain_list
            ),
        },
        "Window": window,
    }


def _game_actions(state: State, game: Game) -> Actions:
    shift, has_sides = partial(playing.shift_level, state, game), len(game.levels) > 1
    return {
        "Enter": Action(
            "Go on", "The next level, if this one is won", partial(playing.go_on, state, game), game.is_over
        ),
        "R": Action("Again", "This level again, from a new start", partial(shift, 0)),
        "-": Action("Easier", "The level before", partial(shift, -1)),
        "+": Action("Harder", "The next level", partial(shift, 1)),
        "X": Action(
            "Swap sides", "Play as the other species", partial(playing.swap_sides, state, game), has_sides
        ),
        "M": Action("Mute", "Sound off or on", partial(playing.toggle_sound, state), is_lit=state.is_muted),
    }
