"""A run joins a scenario to an optimiser, and owns the seed and the tick count."""

from ufo_evo.evolution.custom import Custom
from ufo_evo.network import Genome
from ufo_evo.registry import part_of
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import Settings


def make_run(
    settings: Settings, *starts: Genome, custom: Custom | None = None, jobs: int | None = None
) -> Run:
    """Makes a run and compiles its kernels. It evolves from `starts`, if given: a genome for each species."""
    if settings.optimizer == "cma":
        from ufo_evo.runs.cma import CmaRun

        run: Run = CmaRun(settings, jobs)
    else:
        run = LiveRun(settings, custom)
    if part := part_of(run.scenario, "goal"):
        run.goal = part.GOAL(run)
    for species, start in zip(run.species, starts, strict=False):
        species.adopt(start)
    run.warm_up()
    return run
