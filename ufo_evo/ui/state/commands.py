"""The commands that change the state. Each returns the notice to show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.evolution.pool import Individual
from ufo_evo.mending.clips import Clip
from ufo_evo.registry import AFTER_DEFAULT
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain, read_brain
from ufo_evo.store.brain_lookup import find_brains, keep_brain, newest_kept
from ufo_evo.store.config import Setup
from ufo_evo.ui.figures import brief
from ufo_evo.ui.state.pacer import SPEEDS, Pacer, speed_text
from ufo_evo.ui.state.shown import CROWDED, State

Command = Callable[[State], str]
WAY_BACK = "B goes back to the run that you left"


def breed(state: State) -> str:
    run = state.run
    parent = next(iter(run.ga.pool.members), None)
    run.end_generation()
    if run.settings.frozen:
        return "Back to the start (evolution is off)"
    if run.ga.pool.members[0] is parent:
        return f"Bred generation {run.generation:,} from the same parents: their children had barely flown"
    return f"Bred generation {run.generation:,}"


def set_speed(state: State, pacer: Pacer, speed: float) -> str:
    if speed != pacer.speed and pacer is state.pacer:
        state.run.log_event(f"speed: {speed_text(speed)}")
    pacer.speed = speed
    return f"Speed: {'as fast as this machine allows' if speed == SPEEDS[-1] else speed_text(speed)}"


def change(state: State, /, **values: float | str) -> str:
    state.run.change(**values)
    state.session.save(with_test=False)
    return ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in values.items()).capitalize()


def edit(state: State, key: str, value: str) -> str | None:
    aftermath = state.run.edit(key, value)
    state.session.save(with_test=False)
    return aftermath


def toggle_evolution(state: State) -> str:
    if search := state.session.search:
        search.is_on = not search.is_on
        return search.ending or ("The search has resumed" if search.is_on else "The search is paused")
    change(state, frozen=not state.run.settings.frozen)
    return "Evolution is off: every UFO keeps its brain" if state.run.settings.frozen else "Evolution is on"


def save(state: State) -> str:
    return state.session.with_champions(partial(_keep, state.run.settings))


def saved_notice(brain: Brain, path: Path) -> str:
    if brain._beside_still:
        return f"Saved the top performer to {path}. In a test it had {brain._beside_still}"
    return f"Saved the top performer (fitness {brief(brain._origin['fitness'])}) to {path}"


def _keep(s: Settings, brains: list[Brain]) -> str:
    path, *others = map(keep_brain, brains)
    notice = saved_notice(brains[0], path)
    if others:
        notice = ", and ".join([f"Saved the top performers to {path}", *(other.name for other in others)])
    if getattr(s, "drawn", False):
        from ufo_evo.store.maps import is_kept, keep_map

        return notice if is_kept(s) else f"{notice}, and your map to {keep_map(s)}"
    return notice


def load_newest(state: State) -> str:
    state.session.finish_saving()
    scenario = state.session.scenario
    paths = [newest_kept(scenario, run.settings.species) for run in state.run.species]
    if not any(paths):
        return f"There is no saved {scenario} brain yet: S saves one"
    return load(state, *filter(None, paths))


def load(state: State, *paths: Path) -> str:
    """Starts a new run from the brains, because putting them into this one would destroy its pool."""
    brains = [one for path in paths for one in find_brains(path, state.session.scenario, "", "the window")]
    setup, names = state.session.setup_with(*brains), " or ".join(path.name for path in paths)
    discard = state.session.is_barely_begun
    state.begin(setup, discard)
    state.run.log_event(f"loaded {names}")
    s, who = state.run.settings, setup.settings.species or "UFO"
    notice = f"A new run, in which every {who} has the brain {names}."
    if map_name := getattr(s, "is_on_its_map", False) and vars(s)["map_name"]:
        notice += f" It is on {map_name}, and D opens other maps."
    return notice if discard else f"{notice} {WAY_BACK}"


def load_anywhere(state: State, path: Path) -> str:
    """Starts a new run from the brain, in the brain's own scenario."""
    if (brain := read_brain(path)).scenario == state.session.scenario:
        return load(state, path)
    state.begin(state.session.setup_for(brain.scenario, brain=brain), state.session.is_barely_begun)
    return f"A new {brain.scenario} run, in which every UFO has {path.name}"


def reopen(state: State, folder: Path) -> str:
    """Resumes a run, paused: the user may only want a look, and evolving on would replace its champion."""
    with state.changing_run() as session:
        session.reopen(folder)
    state.pacer.paused = True
    return f"{returned(state)}. It is paused: P resumes it"


def crowd(state: State) -> str:
    if not state.can_crowd:
        return f"N continues with {CROWDED} UFOs, in a run to stay alive that has fewer"
    run, crowded = state.run, state.run.settings.replace(population=CROWDED, frozen=False)

    def begin(best: Individual) -> str:
        if state.run is not run or not state.running:
            return ""
        state.begin(Setup(crowded.replace(seed=state.session.seed), [Brain._of(crowded, best.genome)]))
        return f"A new run of {CROWDED} UFOs, from the brain that flew best among so many. {WAY_BACK}"

    # The best brain in a small fleet may only stand still, and its clones would die out in a crowd.
    test = run.candidates.test(crowded, run.ticks)
    state.session.in_background(lambda: test.winner(run.champions, run.should_stop), begin)
    return f"Testing the best brains among {CROWDED}..."


def use_preset(state: State, preset: str) -> str:
    s = state.session.kept_run.settings
    if preset == s.preset:
        return f"This run has the {preset} rules already"
    state.begin(state.session.setup_for(s.scenario, preset=preset, population=s.population))
    return f"A new run with the {preset} rules. {WAY_BACK}"


def restart(state: State) -> str:
    setup = state.session.again()
    state.begin(setup)
    start = " from the loaded brain" if setup.brains else ""
    return f"Restarted{start} with seed {state.run.settings.seed}. {WAY_BACK}"


def back(state: State) -> str:
    scenario = state.session.scenario
    if not state.can_go_back:
        return f"There is no other {scenario} run to go back to"
    with state.changing_run() as session:
        session.return_to(scenario)
    return returned(state)


def switch(state: State, scenario: str | None = None) -> str:
    """Switches to the run that was left in `scenario`, or else to a new one."""
    before, trouble = state.session.scenario, None
    scenario = scenario or state.session.next_scenario()
    if scenario == before:
        state.on_new_run()
        return f"This is {scenario} already"
    with state.changing_run() as session:
        if session.left[scenario]:
            try:
                session.return_to(scenario)
                return returned(state)
            except InputError as error:
                trouble = error
        session.begin(session.setup_for(scenario))
    if trouble:
        raise InputError(f"This is a new {scenario} run, because the last cannot be resumed. {trouble}")
    return f"Now in {scenario}. The {before} run is saved where you left it"


def go_on(state: State) -> str:
    return switch(state, AFTER_DEFAULT)


def returned(state: State) -> str:
    folder = state.session.folder
    return folder.warning or f"Back at generation {folder.run.generation:,} of {folder.path}"


def mend(state: State, clip: Clip | None = None, serial: int = 0) -> str:
    """Starts to mend the brain of UFO `serial`, which has failed in `clip`."""
    from ufo_evo.ui.state.mending import Mending

    state.run.scenario.need_arena("mend", "let it evolve instead")
    if state.mending:
        return f"#{state.mending.serial} is still being mended"
    if not clip:
        return "There is nothing to mend yet: click a UFO, and follow it until it fails"
    state.mending = Mending(clip, serial)
    return f"Mending the brain that {clip.what}. The run continues meanwhile"
