"""The functions behind `import ufo_evo`. docs/api.md describes them."""

from collections.abc import Callable
from contextlib import ExitStack
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from ufo_evo.analysis.evaluate import Exam, candidates, results_as_dict
from ufo_evo.errors import InputError
from ufo_evo.mending.mend import mend_brain
from ufo_evo.mending.result import Mended as Mended
from ufo_evo.reading import path_from
from ufo_evo.registry import DEFAULT, load_world, scenario_of
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import Layer
from ufo_evo.sim.fleet import Ufo
from ufo_evo.store.brain import Brain, BrainLike
from ufo_evo.store.config import make_setup, read_config, training_setup, world_only
from ufo_evo.store.folder import RunFolder
from ufo_evo.training import Result as Result
from ufo_evo.training import noted_interrupts, train

if TYPE_CHECKING:  # one needs an extra, and the other loads pygame
    from ufo_evo.env import FleetEnv
    from ufo_evo.ui.film import Film

FileName = str | PathLike[str]
WorldLike = FileName | type  # The class is an OwnWorld.


def _layers(source: str, config: FileName | None, values: dict[str, Any]) -> list[Layer]:
    """Returns a layer for `config`, and one for the keyword arguments, converted to plain Python types."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple | list):
            return [plain(item) for item in value]
        return value.tolist() if isinstance(value, np.generic | np.ndarray) else value

    if config is not None:
        path_from(config, source, "config", "give the name of a TOML file, or pass settings as keywords")
    given = {key: plain(value) for key, value in values.items() if value is not None}
    if "scenario" in given:
        given["scenario"] = load_world(given["scenario"], source)
    return [*([read_config(config)] if config else []), (source, given)]


def evolve(
    scenario: WorldLike | None = None,
    *,
    brain: BrainLike | None = None,
    config: FileName | None = None,
    out: FileName | None = None,
    fitness: Callable[[Ufo], float] | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Result:
    """Do what `train` does. Any setting is a keyword, and nothing is written unless `out` names a folder.

    `selection`, `crossover` and `mutation` take a name or a function; `fitness` takes a function of a `Ufo`.
    A long run shows `progress` in a terminal or a notebook. An interrupt returns what there is.
    """
    custom = {
        role: settings.pop(role)
        for role in ("selection", "crossover", "mutation")
        if callable(settings.get(role))
    }
    if fitness is not None:
        if not callable(fitness):
            raise InputError(f"evolve: fitness cannot be {fitness!r:.40}; give a function of one Ufo")
        custom["fitness"] = fitness
    layers = _layers("evolve", config, settings | {"scenario": scenario, "brain": brain})
    setup = training_setup(*layers).seeded()
    if custom and setup.settings.optimizer != "ga":
        raise InputError(f'evolve: only the genetic algorithm uses your {min(custom)}; use optimizer="ga"')
    with noted_interrupts() as interrupts, ExitStack() as cleanup:
        folder = None
        if out:
            folder = RunFolder.create(setup, path_from(out, "evolve", "out", "give a folder's name"), custom)
            cleanup.callback(folder.release)
        run = folder.start() if folder else setup.make_run(custom)
        return train(run, folder, interrupts, progress)


def film(
    brain: BrainLike, *, speed: float = 1, pixels: int = 640, config: FileName | None = None, **settings: Any
) -> "Film":
    """A fleet of `brain` in flight, with evolution off, as a GIF that a notebook shows. It needs no display.

    `seconds` is the simulated time to film, `speed` is in times real time, and `pixels` is the width.
    """
    from ufo_evo.ui.film import Film, count_frames

    layers = world_only(_layers("film", config, settings))
    fixed: dict[str, Any] = {"brain": brain, "frozen": True, "optimizer": "ga", "changes": []}
    setup = make_setup(("film", {"seed": 0}), *layers, ("film", fixed))
    frames = count_frames("film", setup.settings.seconds, speed, pixels)
    run = setup.make_run()
    assert isinstance(run, LiveRun)
    return Film.of(run, frames, speed, int(pixels))


def evaluate(
    brain: BrainLike, *, config: FileName | None = None, trials: int | None = None, **settings: Any
) -> dict[str, Any]:
    """Score a brain, or a baseline by name. Returns what `evaluate --json` prints, without the baselines."""
    results = []
    for chosen, name, genome in candidates(brain, *world_only(_layers("evaluate", config, settings))):
        exam = Exam.of(chosen, trials)
        results.append((exam, [exam.run(name, genome)]))
    return results_as_dict(results, with_baselines=False)


def mend(
    brain: BrainLike, *, config: FileName | None = None, trials: int | None = None, **settings: Any
) -> Mended:
    """Do what the `mend` command does, but write nothing: the result's `brain` can be saved."""
    setup = make_setup(*world_only(_layers("mend", config, settings)), ("mend", {"brain": brain}))
    genome = setup.only_brain("mend").weights
    scenario_of(setup.settings).need_arena("mend", "go on from the brain with evolve(brain=...)")
    return mend_brain(setup.settings, genome, trials)


def load_brain(path: BrainLike, scenario: WorldLike | None = None, *, species: str | None = None) -> Brain:
    """Read a brain file, a run's folder or "champion". With `scenario`, a brain for another is refused."""
    ((source, given),) = _layers("load_brain", None, {"scenario": scenario, "species": species})
    return make_setup((source, {**given, "brain": path})).only_brain(source)


def parallel_env(
    scenario: str = DEFAULT,
    *,
    render_mode: str | None = None,
    config: FileName | None = None,
    **settings: Any,
) -> "FleetEnv":
    """A PettingZoo `ParallelEnv` on the scenario's own physics. It needs the `pettingzoo` extra."""
    try:
        from ufo_evo.env import FleetEnv
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f'{error}; in the checkout, run pip install ".[pettingzoo]"') from None
    # A learner gets the original's plain senses and physics, with none of the aids that evolution has.
    layers = _layers("parallel_env", config, settings | {"scenario": scenario})
    return FleetEnv(make_setup(("parallel_env", {"preset": "original"}), *layers), render_mode)
