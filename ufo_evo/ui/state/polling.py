"""What each frame takes in from the work that goes on beside the run. Each step returns a notice."""

from functools import partial

from ufo_evo.store.brain import keep_brain
from ufo_evo.store.records import keep_best, race_key, read_bests
from ufo_evo.ui.state.examiner import Entrant, Examiner
from ufo_evo.ui.state.game import Game
from ufo_evo.ui.state.learning import STOPPED_DYING
from ufo_evo.ui.state.progress import Progress
from ufo_evo.ui.state.race import Race
from ufo_evo.ui.state.shown import CROWDED, State
from ufo_evo.ui.state.side_by_side import Replays


def poll(state: State) -> None:
    state.notify(state.session.poll(state.pacer.paused), is_urgent=True)
    while state.session.background.has_finished_job:
        state.do(state.session.background.finish_oldest)
    for step in (_announce_milestone, _update_progress, _update_exam, _update_mending, _save_high_score):
        state.do(partial(step, state))


def _announce_milestone(state: State) -> str | None:
    """Stays silent if it would hide another notice. The Run tab lists the milestone too."""
    milestone = state.learning and state.learning.update()
    if not milestone or (state.notice.is_showing and not state.notice.text.startswith("Milestone")):
        return None
    onward = f". N continues with {CROWDED} UFOs" if milestone == STOPPED_DYING and state.can_crowd else ""
    return f"Milestone: {milestone}{onward}"


def _update_progress(state: State) -> None:
    """A change to the world begins the tests anew, once the pencil is put away."""
    runs = state.run.species
    if len(runs) == 1 or state.mode or state.is_drawing:
        return
    if not state.progress or state.progress[0].is_outdated:
        state.progress = [Progress(run) for run in runs]
    for progress in state.progress:
        progress.update()


def _update_exam(state: State) -> None:
    if state.examiner and state.examiner.settings is not state.run.settings:
        state.examiner.stop()
        state.examiner = None
    if not state.examiner and (state.shows_exam or state.brain_list):
        state.examiner = Examiner(state.run)
    if state.examiner:
        entrants: list[Entrant] = [*state.examiner.pilots] if state.shows_exam else []
        if state.brain_list:
            kind = state.session.scenario, state.run.settings.species
            entrants += [one for one in state.brain_list.entries if (one.scenario, one.species) == kind]
        state.examiner.update(entrants)


def _update_mending(state: State) -> str | None:
    if not (mending := state.mending):
        return None
    state.mending = None  # for good, if it has failed
    mending.update()
    if not mending.result or state.has_something_open or state.player:  # it can wait
        state.mending = mending
        return None
    mending.worker.kill()
    if not mending.result.is_better:
        return f"#{mending.serial}: {mending.result.verdict}"
    state.follow(None)
    path = keep_brain(mending.result.brain, "mended")
    state.mode = Replays(mending.clip, mending.serial, mending.result, path)
    return "The same seconds again, with the old brain and the mended one. Esc goes back"


def _save_high_score(state: State) -> None:
    match state.mode:
        case Game(is_recorded=False) as game if game.is_over:
            game.keep_record()
        case Race(has_player=True, is_recorded=False) as race if race.is_over:
            race.is_recorded, key = True, race_key(race.settings)
            keep_best(key, race.players_score)
            race.best = read_bests()[key]
