"""The commands that pick brains and race them. Each returns the notice to show."""

from collections.abc import Mapping
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.scenarios import scenario_named
from ufo_evo.scenarios.gym import refuse_gym
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain, read_brain
from ufo_evo.store.brain_list import Entry, brain_files, entries_of, keep_as
from ufo_evo.store.records import race_key, read_bests
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state import commands
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.state.race import YOU, Race
from ufo_evo.ui.state.shown import State


def toggle_brain_list(state: State) -> str:
    if state.brain_list:
        state.brain_list = None
        return "The list is closed"
    state.clear_arena()
    state.session.save()  # so that this run's champion is up to date
    state.brain_list = BrainList(state.session.scenario, state.session.parent)
    state.session.background.afterwards(state.brain_list.refresh)
    return "Select brains to race them. Dropped files and folders join the list, and Esc closes it"


def add_to_brain_list(state: State, path: Path) -> str:
    if not path.is_dir():
        read_brain(path)  # says what is wrong with it
    if not (entries := entries_of(brain_files(path) if path.is_dir() else [path])):
        raise InputError(f"{path}: there is no brain in it; drop a brain file, or a folder of them")
    if not state.brain_list:
        toggle_brain_list(state)
    assert state.brain_list
    state.brain_list.add(entries)
    return f"Added {len(entries):,} from {path.name}; {len(state.brain_list.ticked)} are selected"


def save_as(state: State) -> str:
    """Saves the top performer under the name that was typed, or asks for a name."""
    brain_list = state.brain_list
    assert brain_list
    if not brain_list.name:
        brain_list.name = ""
        return "Type a name, and press Enter"
    name = brain_list.name

    def keep(brains: list[Brain]) -> str:
        path = keep_as(brains[0], name)
        brain_list.name = None
        brain_list.refresh()
        return commands.saved_notice(brains[0], path)

    return state.session.with_champions(keep)


def load(state: State, path: Path) -> str:
    """Starts a new run from the brain, in the brain's own scenario."""
    if (brain := read_brain(path)).scenario == state.session.scenario:
        return commands.load(state, path)
    state.begin(state.session.setup_for(brain.scenario, brain=brain), state.session.is_barely_begun)
    return f"A new {brain.scenario} run, in which every UFO has {path.name}"


def reopen(state: State, entry: Entry) -> str:
    """Resumes a run, paused: the user may only want a look, and evolving on would replace its champion."""
    with state.changing_run() as session:
        session.reopen(entry.folder)
    state.pacer.paused = True
    return f"{commands.returned(state)}. It is paused: P resumes it"


def race_the_ticked(state: State, has_player: bool) -> str:
    assert state.brain_list
    brains: dict[str, Brain] = {}
    for entry in state.brain_list.ticked.values():
        is_taken = entry.name in brains or entry.name == YOU
        brains[f"{entry.name} ({len(brains) + 1})" if is_taken else entry.name] = read_brain(entry.path)
    if len(brains) + has_player < 2:
        return "Select two brains or more" if not has_player else "Select a brain to race against"
    return race(state, brains, has_player)


def race(state: State, brains: Mapping[str, Brain], has_player: bool = False) -> str:
    """Starts a race: in the run's world if that is of the brains' scenario, and else in the default one."""
    first, session = next(iter(brains.values())), state.session
    is_here = first.scenario == session.scenario
    settings = state.run.settings if is_here else session.setup_for(first.scenario).settings
    settings = settings.replace(species=first.species)
    return _start(state, settings, brains, has_player, 0)


def race_again(state: State, has_player: bool | None = None) -> str:
    last = state.mode
    assert isinstance(last, Race)
    flies = last.has_player if has_player is None else has_player
    return _start(state, last.given, last.brains, flies, last.number + 1)


def _start(
    state: State, settings: Settings, brains: Mapping[str, Brain], has_player: bool, number: int
) -> str:
    refuse_gym(settings.scenario, "a race", "the list's scores compare its brains")
    if has_player and not look_of(scenario_named(settings.scenario)).player_races:
        return f"In {settings.scenario}, only brains race"
    mode = state.session.behind_splash(lambda: Race(settings, brains, has_player, number))
    state.clear_arena()
    state.mode = mode
    if not mode.player_controls:
        return "Each brain flies a team of its colour. Esc goes back to the run"
    mode.best = read_bests().get(race_key(mode.settings))
    return f"Yours is marked 'you': {mode.player_controls.how}"
