"""The commands that show a birth. Each returns the notice to show."""

from ufo_evo.ui.state.nursery import STEPS
from ufo_evo.ui.state.shown import State


def toggle_birth(state: State) -> str:
    nursery = state.nursery
    if state.shows_birth:
        state.close_birth()
        return "Birth is closed"
    nursery.chose_the_child = not state.follower
    if not state.follower:
        state.follow(nursery.newest_child())
    nursery.is_open, nursery.step = True, 1 if state.pacer.paused else len(STEPS)
    return "How this UFO was made. Step goes through it one part at a time"


def step_through(state: State) -> str:
    """After the last step comes the next birth."""
    nursery = state.nursery
    if not state.pacer.paused:
        state.pacer.paused, nursery.step, nursery.awaited = True, 1, None
    elif nursery.step < len(STEPS) and state.follower and state.follower.birth:
        nursery.step += 1
    else:
        return await_birth(state)
    state.dismiss_notice()
    return ""


def step_back(state: State) -> str:
    nursery = state.nursery
    nursery.step = max((nursery.step if state.pacer.paused else len(STEPS)) - 1, 1)
    state.pacer.paused, nursery.awaited = True, None
    return ""


def await_birth(state: State, mutant: bool = False) -> str:
    if state.run.settings.frozen:
        return "Nobody is born under CMA-ES" if state.session.search else "Evolution is off: E turns it on"
    state.nursery.awaited, state.pacer.paused = state.run.ga.births, False
    state.nursery.awaits_mutant = mutant
    return f"Running until the next {'mutant' if mutant else 'birth'}"
