"""The commands that change the state. Each returns the notice to show."""

from functools import partial
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.evolution.pool import Individual
from ufo_evo.scenarios.gym import refuse_gym
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.settings import Settings
from ufo_evo.store.brain import Brain, find_brains, keep_brain, newest_kept
from ufo_evo.store.config import Setup
from ufo_evo.store.maps import is_kept, keep_map
from ufo_evo.ui.figures import brief
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state.mending import Mending
from ufo_evo.ui.state.pacer import SPEEDS, speed_text
from ufo_evo.ui.state.shown import CROWDED, FIRST_TAB, State
from ufo_evo.ui.state.side_by_side import ThenAndNow

WAY_BACK = "B goes back to the run that you left"


def pause(state: State) -> str:
    state.pacer.paused = not state.pacer.paused
    return "Paused" if state.pacer.paused else "Running"


def breed(state: State) -> str:
    run = state.run
    parent = next(iter(run.ga.pool.members), None)
    run.end_generation()
    if run.settings.frozen:
        return "Back to the start (evolution is off)"
    if run.ga.pool.members[0] is parent:
        return f"Bred generation {run.generation:,} from the same parents: their children had barely flown"
    return f"Bred generation {run.generation:,}"


def step(state: State) -> str:
    state.pacer.paused = True
    state.advance(1)
    return "Stepped one tick" if state.mode else f"Stepped to tick {state.run.ticks:,}"


def set_speed(state: State, speed: float) -> str:
    if state.mode and state.player_controls:
        return "Your round is flown in real time"
    if speed != state.pacer.speed:
        state.pacer.speed = speed
        if not state.mode:
            state.run.log_event(f"speed: {speed_text(speed)}")
    return f"Speed: {'as fast as this machine allows' if speed == SPEEDS[-1] else speed_text(speed)}"


def shift_speed(state: State, steps: int) -> str:
    return set_speed(state, SPEEDS[min(max(SPEEDS.index(state.pacer.speed) + steps, 0), len(SPEEDS) - 1)])


def change(state: State, /, **values: float | str) -> str:
    state.run.change(**values)
    state.session.save(with_test=False)
    return ", ".join(f"{key.replace('_', ' ')}: {value}" for key, value in values.items()).capitalize()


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
    if isinstance(s, MapSettings) and s.drawn and not is_kept(s):
        return f"{notice}, and your map to {keep_map(s)}"
    return notice


def load_newest(state: State) -> str:
    state.session.finish_saving()
    scenario = state.session.scenario
    paths = [newest_kept(scenario, run.settings.species) for run in state.run.species]
    if not any(paths):
        return f"There is no saved {scenario} brain yet: S saves one"
    return load(state, *filter(None, paths))


def load(state: State, *paths: Path) -> str:
    """Starts a new run from the brains. They could take over this run only if the pool were thrown away."""
    brains = [one for path in paths for one in find_brains(path, state.session.scenario, "", "the window")]
    setup, names = state.session.setup_with(*brains), " or ".join(path.name for path in paths)
    discard = state.session.is_barely_begun
    state.begin(setup, discard)
    state.run.log_event(f"loaded {names}")
    s, who = state.run.settings, setup.settings.species or "UFO"
    notice = f"A new run, in which every {who} has the brain {names}."
    if isinstance(s, MapSettings) and s.is_on_its_map:
        notice += f" It is on {s.map_name}, and D opens other maps."
    return notice if discard else f"{notice} {WAY_BACK}"


def crowd_the_arena(state: State) -> str:
    if not state.can_crowd:
        return f"N continues with {CROWDED} UFOs, in a classic run that has fewer"
    run, crowded = state.run, state.run.settings.replace(population=CROWDED, frozen=False)

    def go_on(best: Individual) -> str:
        if state.run is not run or not state.running:
            return ""
        state.begin(Setup(crowded.replace(seed=state.session.seed), [Brain._of(crowded, best.genome)]))
        return f"A new run of {CROWDED} UFOs, from the brain that flew best among so many. {WAY_BACK}"

    # The best among few may only stand still, and its clones would die out in a crowd.
    test = run.candidates.test(crowded, run.ticks)
    state.session.background.submit(lambda: test.winner(run.champions, run.should_stop), go_on)
    return f"Testing the best brains among {CROWDED}..."


def use_preset(state: State, preset: str) -> str:
    s = state.session.kept_run.settings
    if preset == s.preset:
        return f"This run has the {preset} rules already"
    state.begin(state.session.setup_for(s.scenario, preset=preset, population=s.population))
    return f"A new run with the {preset} rules. {WAY_BACK}"


def then_and_now(state: State) -> str:
    if isinstance(state.mode, ThenAndNow):
        state.mode = None
        return "Back to the run"
    if not state.learning:
        return "Then and now is for classic's genetic algorithm"
    state.clear_arena()
    state.mode = ThenAndNow(state.run)
    return "The run is paused meanwhile. V goes back to it"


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
        state.mode = None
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


def show_all_scenarios(state: State) -> str:
    state.shows_all_scenarios = True
    return ""


def returned(state: State) -> str:
    folder = state.session.folder
    return folder.warning or f"Back at generation {folder.run.generation:,} of {folder.path}"


def fly(state: State) -> str:
    look = look_of(state.run.scenario)
    if not look.controls:
        return f"There is no saucer to fly in {state.run.settings.scenario}"
    if state.player:
        state.land()
        return "You have landed"
    state.clear_arena()
    set_speed(state, 1)
    state.player, state.pacer.paused, state.tab = look.guest(state.run, look.controls), False, FIRST_TAB
    state.camera.zoom *= max(state.player.least_scale / state.camera.scale, 1)
    return state.player.greeting


def mend(state: State) -> str:
    refuse_gym(state.session.scenario, "mend", "let it evolve instead")
    if state.mending:
        return f"#{state.mending.serial} is still being mended"
    if not state.follower or not (clip := state.follower.failure_clip):
        return "There is nothing to mend yet: click a UFO, and follow it until it fails"
    state.mending = Mending(clip, state.follower.serial)
    state.follow(None)
    return f"Mending the brain that {clip.what}. The run continues meanwhile"


def toggle_field(state: State) -> str:
    state.shows_field = not state.shows_field or not state.follower
    if not state.follower:
        state.follow(state.run.fittest_seat())
    if state.follower and not state.follower.has_field:
        return f"There are no arrows in {state.session.scenario}: only its code knows what the outputs mean"
    return "Arrows: where it would steer from each spot" if state.shows_field else "Arrows off"


def whole_arena(state: State) -> str:
    if state.follower:
        state.follower.leave_zoom_alone()
    ((state.mode and state.mode.camera) or state.camera).show_all()
    return "The whole arena: the wheel zooms, and dragging pans"


def toggle_help(state: State) -> str:
    state.shows_help = not state.shows_help
    return ""


def leave(state: State) -> str:
    if state.shows_help:
        state.shows_help = False
    elif state.shows_birth:
        state.close_birth()
    elif state.mode or state.brain_list:
        state.mode = state.brain_list = None
    elif state.is_drawing:
        state.tab = FIRST_TAB
    elif state.follower:
        state.follow(None)
    else:
        state.running = False
    return ""
