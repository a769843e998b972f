"""The commands that change the state. Each returns the notice to show."""

from pathlib import Path

from ufo_evo.store.brain import Brain, find_brain, keep_brain, newest_kept
from ufo_evo.ui.figures import brief
from ufo_evo.ui.state.pacer import SPEEDS, speed_text
from ufo_evo.ui.state.player import Player
from ufo_evo.ui.state.shown import FIRST_TAB, State


def pause(state: State) -> str:
    state.pacer.paused = not state.pacer.paused
    return "Paused" if state.pacer.paused else "Running"


def breed_or_pause(state: State) -> str:
    if not state.run.world.generational:
        return pause(state)
    state.run.end_generation()
    return (
        "Back to the start (evolution is off)"
        if state.run.settings.frozen
        else f"Bred generation {state.run.generation}"
    )


def step(state: State) -> str:
    state.pacer.paused = True
    state.advance(1)
    return f"Stepped to tick {state.run.ticks:,}"


def set_speed(state: State, speed: float) -> str:
    if speed != state.pacer.speed:
        state.pacer.speed = speed
        state.run.mark(f"speed: {speed_text(speed)}")
    return f"Speed: {'as fast as this machine allows' if speed == SPEEDS[-1] else speed_text(speed)}"


def faster(state: State) -> str:
    return set_speed(state, SPEEDS[min(SPEEDS.index(state.pacer.speed) + 1, len(SPEEDS) - 1)])


def slower(state: State) -> str:
    return set_speed(state, SPEEDS[max(SPEEDS.index(state.pacer.speed) - 1, 0)])


def change(state: State, /, **values: float | str) -> str:
    state.run.change(**values)
    state.session.folder.save()
    return ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in values.items()).capitalize()


def toggle_evolution(state: State) -> str:
    change(state, frozen=not state.run.settings.frozen)
    return "Evolution is off: every UFO keeps its brain" if state.run.settings.frozen else "Evolution is on"


def save(state: State) -> str:
    path = keep_brain(Brain._champion_of(state.run))
    fitness = f"{brief(state.run.champion().fitness)} {state.run.scenario.fitness_unit}"
    return f"Saved the top performer ({fitness}) to {path}"


def load_newest(state: State) -> str:
    path = newest_kept(state.run.settings.scenario)
    return (
        load(state, path)
        if path
        else f"There is no saved {state.run.settings.scenario} brain yet: S saves one"
    )


def load(state: State, path: Path) -> str:
    brain = find_brain(path, state.run.settings.scenario)
    setup, now = state.session.setup_with(brain), state.run.settings
    different = {key: value for key, value in brain._values.items() if value != getattr(now, key)}
    if not different.keys() <= set(now.keys_with("live")):
        state.session.begin(setup)
        state.show_run()
        return f"Loaded {path.name} into a new run, because its {', '.join(different)} differs"
    state.follow(None)
    state.run.change(**different)
    state.run.adopt(brain.weights)
    state.run.mark(f"loaded {path.name}")
    state.session.folder.save()
    return f"Every UFO now has {path.name}" + ("" if now.frozen else "; evolution goes on from it")


def restart(state: State) -> str:
    before = state.session.folder.path
    state.session.begin(state.session.again())
    state.show_run()
    return f"Restarted with seed {state.run.settings.seed}; the last run is in {before}"


def switch(state: State, scenario: str | None = None) -> str:
    before = state.session.folder.path
    if scenario == state.run.settings.scenario:
        return f"This is {scenario} already"
    state.session.begin(state.session.setup_for(scenario or state.session.next_scenario()))
    state.show_run()
    return f"Now in {state.run.settings.scenario}; the last run is in {before}"


def fly(state: State) -> str:
    if not state.can_fly:
        return f"There is no saucer to fly in {state.run.settings.scenario}"
    if state.player:
        state.player.land()
        state.player = None
        return "You have landed"
    state.follow(None)
    set_speed(state, 1)
    state.player, state.pacer.paused, state.tab = Player(state.run), False, FIRST_TAB
    return "Your saucer is marked 'you': use the arrow keys, or lead it with the mouse"


def toggle_field(state: State) -> str:
    state.shows_field = not state.shows_field or not state.follower
    if not state.follower:
        state.follow(state.run.fittest_seat())
    return "Arrows: where it would steer from each spot" if state.shows_field else "Arrows off"


def whole_arena(state: State) -> str:
    if state.follower:
        state.follower.leave_zoom_alone()
    state.camera.show_all()
    return "The whole arena: the wheel zooms, and dragging pans"


def toggle_help(state: State) -> str:
    state.shows_help = not state.shows_help
    return ""


def leave(state: State) -> str:
    state.running, state.shows_help = state.shows_help, False
    return ""
