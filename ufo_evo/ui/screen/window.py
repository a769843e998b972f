"""The commands that concern the system's window. Each returns the notice to show."""

from ufo_evo.ui.display import Display
from ufo_evo.ui.state.shown import State


def screenshot(state: State, display: Display) -> str:
    return f"Screenshot saved to {display.screenshot(state.run.settings.scenario)}"


def full_screen(display: Display) -> str:
    return "Full screen: F11 goes back" if display.toggle_full_screen() else "Back in a window"
