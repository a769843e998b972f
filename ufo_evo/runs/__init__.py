"""A run joins a scenario to an optimiser, and owns the seed and the tick count."""

from ufo_evo.evolution.custom import Custom
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.gym import is_gym
from ufo_evo.settings import Settings


def make_run(
    settings: Settings, *starts: Genome, custom: Custom | None = None, jobs: int | None = None
) -> Run:
    """A run that is ready to go, its kernels compiled. It evolves from `starts`, one for each species."""
    run: Run
    is_cma = settings.optimizer == "cma"
    if is_gym(settings.scenario):
        from ufo_evo.runs.episodes import CmaEpisodeRun, LiveEpisodeRun

        run = CmaEpisodeRun(settings, jobs) if is_cma else LiveEpisodeRun(settings, custom)
    elif is_cma:
        from ufo_evo.runs.cma import CmaRun

        run = CmaRun(settings, jobs)
    else:
        run = LiveRun(settings, custom)
    for species, start in zip(run.species, starts, strict=False):
        species.adopt(start)
    run.warm_up()
    return run
