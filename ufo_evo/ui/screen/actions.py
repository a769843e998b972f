"""What the user can do. One table gives the keys, the buttons and the help page."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ufo_evo.ui.display import Display
from ufo_evo.ui.screen.panels import Tabs
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.shown import State


class Action(NamedTuple):
    label: str
    help: str
    act: Callable[[], str]
    """Returns the notice to show."""


def actions_for(state: State, display: Display, tabs: Tabs) -> dict[str, Action]:
    """By key."""

    def action(label: str, text: str, command: Callable[[State], str]) -> Action:
        return Action(label, text, partial(command, state))

    def screenshot() -> str:
        return f"Screenshot saved to {display.screenshot(state.run.settings.scenario)}"

    def full_screen() -> str:
        return "Full screen: F11 goes back" if display.toggle_full_screen() else "Back in a window"

    return {
        "Space": action("Breed", "Pause; in seek, breed the next generation now", commands.breed_or_pause),
        "P": action("Pause", "Pause or go on", commands.pause),
        ".": action("Step", "Run one tick", commands.step),
        "-": action("Slower", "Slower, down to 1x", commands.slower),
        "+": action("Faster", "Faster, up to all that the machine can do", commands.faster),
        "S": action("Save", "Save the top performer's brain", commands.save),
        "L": action("Load", "Start a new run from the newest saved brain", commands.load_newest),
        "R": action("Restart", "Save this run and start again", commands.restart),
        "B": action("Back", "Go back to the run that L or R left", commands.back),
        "Tab": action("Scenario", "Switch scenario; each run waits for you", commands.switch),
        "F": action("Fly", "Fly a saucer: arrow keys or mouse", commands.fly),
        **{panel.key: Action(panel.name, panel.help, panel.toggle) for panel in tabs.panels if panel.key},
        "A": action("Arrows", "Show or hide the followed UFO's steering", commands.toggle_field),
        "E": action("Evolution", "Evolution on or off", commands.toggle_evolution),
        "Z": action("Fit", "Show the whole arena", commands.whole_arena),
        "C": Action("Screenshot", "Save a screenshot", screenshot),
        "F11": Action("Full screen", "Full screen, or back", full_screen),
        "H": action("Help", "This page", commands.toggle_help),
        "Esc": action("Quit", "Close this page; otherwise save and quit", commands.leave),
    }
