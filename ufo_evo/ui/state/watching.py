"""The commands that show a birth. Each returns the notice to show."""

from ufo_evo.ui.state.birth_inspector import STEPS
from ufo_evo.ui.state.shown import State


def toggle_birth(state: State) -> str:
    birth_inspector = state.birth_inspector
    if state.shows_birth:
        state.close_birth()
        return "Birth is closed"
    birth_inspector.chose_the_child = not state.follower
    if not state.follower:
        state.follow(birth_inspector.newest_child())
    birth_inspector.is_open, birth_inspector.step = True, 1 if state.pacer.paused else len(STEPS)
    return "How this UFO was made. Step goes through it one part at a time"


def step_through(state: State) -> str:
    """After the last step comes the next birth."""
    birth_inspector = state.birth_inspector
    if not state.pacer.paused:
        state.pacer.paused, birth_inspector.step, birth_inspector.awaited = True, 1, None
    elif birth_inspector.step < len(STEPS) and state.follower and state.follower.birth:
        birth_inspector.step += 1
    else:
        return await_birth(state)
    state.dismiss_notice()
    return ""


def step_back(state: State) -> str:
    birth_inspector = state.birth_inspector
    birth_inspector.step = max((birth_inspector.step if state.pacer.paused else len(STEPS)) - 1, 1)
    state.pacer.paused, birth_inspector.awaited = True, None
    return ""


def await_birth(state: State, mutant: bool = False) -> str:
    if state.run.settings.frozen:
        return "Nobody is born under CMA-ES" if state.session.search else "Evolution is off: E turns it on"
    state.birth_inspector.awaited, state.pacer.paused = state.run.ga.births, False
    state.birth_inspector.awaits_mutant = mutant
    return f"Running until the next {'mutant' if mutant else 'birth'}"
