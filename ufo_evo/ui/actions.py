"""What the user can do. One table gives the keys, the buttons and the help page."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pygame

from ufo_evo.store.brain import Brain, find_brain, keep_brain, newest_kept
from ufo_evo.store.files import LOGS, claim_name, replacing
from ufo_evo.ui.pacer import SPEEDS, speed_text
from ufo_evo.ui.player import Player
from ufo_evo.ui.theme import brief

if TYPE_CHECKING:
    from ufo_evo.ui.app import App


def pause(app: "App") -> str:
    app.pacer.paused = not app.pacer.paused
    return "Paused" if app.pacer.paused else "Running"


def breed_or_pause(app: "App") -> str:
    if not app.run.world.generational:
        return pause(app)
    app.run.end_generation()
    return (
        "Back to the start (evolution is off)"
        if app.run.settings.frozen
        else f"Bred generation {app.run.generation}"
    )


def step(app: "App") -> str:
    app.pacer.paused = True
    app.advance(1)
    return f"Stepped to tick {app.run.ticks:,}"


def set_speed(app: "App", speed: float) -> str:
    if speed != app.pacer.speed:
        app.pacer.speed = speed
        app.run.mark(f"speed: {speed_text(speed)}")
    return f"Speed: {'as fast as this machine allows' if speed == SPEEDS[-1] else speed_text(speed)}"


def faster(app: "App") -> str:
    return set_speed(app, SPEEDS[min(SPEEDS.index(app.pacer.speed) + 1, len(SPEEDS) - 1)])


def slower(app: "App") -> str:
    return set_speed(app, SPEEDS[max(SPEEDS.index(app.pacer.speed) - 1, 0)])


def change(app: "App", /, **values: Any) -> str:
    app.run.change(**values)
    app.session.folder.save()
    return ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in values.items()).capitalize()


def toggle_evolution(app: "App") -> str:
    change(app, frozen=not app.run.settings.frozen)
    return "Evolution is off: every UFO keeps its brain" if app.run.settings.frozen else "Evolution is on"


def save(app: "App") -> str:
    path = keep_brain(Brain._champion_of(app.run))
    fitness = f"{brief(app.run.champion().fitness)} {app.run.scenario.fitness_unit}"
    return f"Saved the top performer ({fitness}) to {path}"


def load_newest(app: "App") -> str:
    path = newest_kept(app.run.settings.scenario)
    return (
        load(app, path) if path else f"There is no saved {app.run.settings.scenario} brain yet: S saves one"
    )


def load(app: "App", path: Path) -> str:
    brain = find_brain(path, app.run.settings.scenario)
    setup, now = app.session.setup_with(brain), app.run.settings
    different = {key: value for key, value in brain._values.items() if value != getattr(now, key)}
    if not different.keys() <= set(now.keys_with("live")):
        app.begin(setup)
        return f"Loaded {path.name} into a new run, because its {', '.join(different)} differs"
    app.follow(None)
    app.run.change(**different)
    app.run.adopt(brain.weights)
    app.run.mark(f"loaded {path.name}")
    app.session.folder.save()
    return f"Every UFO now has {path.name}" + ("" if now.frozen else "; evolution goes on from it")


def restart(app: "App") -> str:
    before = app.session.folder.path
    app.begin(app.session.again())
    return f"Restarted with seed {app.run.settings.seed}; the last run is in {before}"


def switch(app: "App", scenario: str | None = None) -> str:
    before = app.session.folder.path
    if scenario == app.run.settings.scenario:
        return app.view.goal
    app.begin(app.session.setup_for(scenario or app.session.next_scenario()))
    return f"Now in {app.run.settings.scenario}; the last run is in {before}"


def fly(app: "App") -> str:
    if not app.view.can_fly:
        return f"There is no saucer to fly in {app.run.settings.scenario}"
    if app.player:
        app.player.land()
        app.player = None
        return "You have landed"
    app.follow(None)
    set_speed(app, 1)
    app.player, app.pacer.paused, app.tab = Player(app.run), False, "Run"
    return "Your saucer is marked 'you': use the arrow keys, or lead it with the mouse"


def show_tab(app: "App", tab: str) -> str:
    app.follow(None)
    app.tab = "Run" if app.tab == tab else tab
    return {
        "Run": "The run so far",
        "Tune": "Changes apply at once, and are kept with the run",
        "Pool": "The parents, best first",
    }[app.tab]


def inspect(app: "App") -> str:
    app.follow(None if app.follower and not app.follower.fate else app.run.fittest_seat())
    return "Following the fittest; click any other to follow it" if app.follower else "No longer following"


def toggle_field(app: "App") -> str:
    app.shows_field = not app.shows_field or not app.follower
    if not app.follower:
        app.follow(app.run.fittest_seat())
    return "Arrows: where it would steer from each spot" if app.shows_field else "Arrows off"


def whole_arena(app: "App") -> str:
    if app.follower:
        app.follower.leave_zoom_alone()
    app.view.camera.show_all()
    return "The whole arena: the wheel zooms, and dragging pans"


def screenshot(app: "App") -> str:
    path = claim_name(LOGS / "screenshots", app.run.settings.scenario, ".png", Path.touch)
    with replacing(path) as draft, draft.open("wb") as file:
        pygame.image.save(app.window.get_surface(), file, "png")
    return f"Screenshot saved to {path}"


def full_screen(app: "App") -> str:
    app.is_full_screen = not app.is_full_screen
    if app.is_full_screen:
        app.window.set_fullscreen(desktop=True)
    else:
        app.window.set_windowed()
    return "Full screen: F11 goes back" if app.is_full_screen else "Back in a window"


def toggle_help(app: "App") -> str:
    app.shows_help = not app.shows_help
    return ""


def leave(app: "App") -> str:
    app.running, app.shows_help = app.shows_help, False
    return ""


class Action(NamedTuple):
    label: str
    help: str
    act: Callable[["App"], str]
    """Returns the notice to show."""


ACTIONS = {
    "Space": Action("Breed", "Pause; in seek, breed the next generation now", breed_or_pause),
    "P": Action("Pause", "Pause or go on", pause),
    ".": Action("Step", "Run one tick", step),
    "-": Action("Slower", "Slower, down to 1x", slower),
    "+": Action("Faster", "Faster, up to all that the machine can do", faster),
    "S": Action("Save", "Save the top performer's brain", save),
    "L": Action("Load", "Give every UFO the newest saved brain", load_newest),
    "R": Action("Restart", "Save this run and start again", restart),
    "Tab": Action("Scenario", "Save this run and switch scenario", switch),
    "F": Action("Fly", "Fly a saucer: arrow keys or mouse", fly),
    "I": Action("UFO", "Inspect the fittest UFO, or stop following", inspect),
    "A": Action("Arrows", "Draw the followed UFO's steering as arrows", toggle_field),
    "T": Action("Tune", "Change evolution as it runs", lambda app: show_tab(app, "Tune")),
    "O": Action("Pool", "List the pool of parents", lambda app: show_tab(app, "Pool")),
    "E": Action("Evolution", "Evolution on or off", toggle_evolution),
    "Z": Action("Fit", "Show the whole arena", whole_arena),
    "C": Action("Screenshot", "Save a screenshot", screenshot),
    "F11": Action("Full screen", "Full screen, or back", full_screen),
    "H": Action("Help", "This page", toggle_help),
    "Esc": Action("Quit", "Close this page; otherwise save and quit", leave),
}
