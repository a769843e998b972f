"""A tournament: which brains take part, with which settings, and a ranking in which close results tie."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ufo_evo.analysis.evaluate import Score
from ufo_evo.analysis.statistics import is_rarer
from ufo_evo.errors import InputError
from ufo_evo.reading import reading
from ufo_evo.registry import DEFAULT, make_settings, scenario_named
from ufo_evo.settings import Layer, Settings, last_to_give
from ufo_evo.store.brain import SHAPE, Brain, read_brain
from ufo_evo.store.brain_list import brain_files, run_folder_of
from ufo_evo.store.brain_lookup import find_brains
from ufo_evo.store.config import make_setup, without, world_only, world_under
from ufo_evo.store.files import CHAMPION, LATEST

SHIPPED = "champion"
MAX_ENTRANTS = 1000

Skip = Callable[[Path, str], None]
"""Called with each path that is left out, and a message that names it and says why."""


class Entrant(NamedTuple):
    name: str
    brain: Brain
    settings: Settings
    """What it flies with."""


def fair_settings(brain: Brain, world: Settings, imposed: Collection[str] = ()) -> Settings:
    """What `brain` flies with against others: its own shape and style, in the physics of `world`.

    Anyone can edit a brain file, so its top speed, sight, size and tick rate count for nothing.
    Style settings that are `imposed` come from `world` too.
    """
    own = [*SHAPE, *(key for key in world.keys_with("style") if key not in imposed)]
    values = {key: brain._values[key] for key in ("species", *own)}
    return make_settings((brain._source, world.model_dump()), (brain._source, values))


def overruled(brain: Brain, settings: Settings) -> dict[str, Any]:
    """The values in the brain's file that `settings` do not follow."""
    asked = {key: brain._values[key] for key in settings.keys_with("flight")} | brain._world
    differing = {key: value for key, value in asked.items() if value != getattr(settings, key)}
    changes = {key: value for key, value in differing.items() if key not in ("map", "map_name", "drawn")}
    if "map" in differing:  # its name stands for it
        changes["map_name"] = asked.get("map_name")
    return changes


def shared_world(brains: Sequence[Brain], settings: type[Settings]) -> dict[str, Any]:
    """The settings of physics and of the world on which all `brains` that know them agree."""
    physics = [key for key in settings.keys_with("flight") if key not in settings.keys_with("style")]
    homes = [{key: brain._values[key] for key in physics} | brain._world for brain in brains]
    values = {key: [home[key] for home in homes if key in home] for home in homes for key in home}
    shared = {key: given[0] for key, given in values.items() if given.count(given[0]) == len(given)}
    if "map" not in shared:
        return {key: value for key, value in shared.items() if key not in ("map_name", "cell", "drawn")}
    return {"map_name": "unnamed", "drawn": any(values.get("drawn", ()))} | shared


@contextmanager
def _skipping(path: Path, skip: Skip) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        skip(path, str(error))


def _read_brains(given: Sequence[str], skip: Skip) -> dict[Path, Brain]:
    """Reads the brains in the files and folders that were given, each file once."""
    files: dict[str, Path] = {}
    for path in [Path(name) for name in given if name != SHIPPED]:
        with _skipping(path, skip):
            for file in _files_in(path, skip):
                files.setdefault(os.path.realpath(file), file)
    if len(files) > MAX_ENTRANTS:
        raise InputError(f"tournament: that is {len(files):,} files; give at most {MAX_ENTRANTS:,}")
    brains = {}
    for file in files.values():
        with _skipping(file, skip):
            brains[file] = read_brain(file)
    return brains


def _files_in(path: Path, skip: Skip) -> list[Path]:
    with reading(path):
        if not path.is_dir():
            return [path]
        inside, files = sorted(path.glob("[!.]*")), brain_files(path)
        is_run = (path / LATEST).exists()
    if not files:
        raise InputError(f"{path}: there is no .json file or run in it; give a folder of brains or of runs")
    # Work that was handed in under another name, or in a folder of its own, must not vanish unseen.
    used = {*files, *(folder for file in files for folder in file.parents)}
    if not is_run and (others := [other.name for other in inside if other not in used]):
        listed = ", ".join(others[:8]) + (f" and {len(others) - 8:,} more" if len(others) > 8 else "")
        skip(path, f"{listed} in {path}: a folder brings only its .json files and its runs; name any other")
    return files


def admit(entries: Sequence[str], layers: Sequence[Layer], skip: Skip) -> tuple[Settings, list[Entrant]]:
    """Returns the world of a tournament, and the brains among `entries` that can fly in it."""
    source, flags = layers[-1]
    if shape := [key for key in SHAPE if key in flags]:
        raise InputError(f"{source}: each brain has its own {shape[0]}; leave out --{shape[0]}")
    # A run's settings.toml may name the brain that the run began from, which has no say in the world.
    layers = without(world_only(layers), "brain")
    brains = _read_brains(entries, skip)
    votes = Counter(brain.scenario for brain in brains.values())
    scenario = max(votes, key=votes.__getitem__, default=DEFAULT)
    if last_to_give("scenario", layers)[1]:
        scenario = make_setup(*layers).settings.scenario
    species = {brain.species for brain in brains.values() if brain.scenario == scenario}
    if last_to_give("species", layers)[1]:  # a run brings all of its species
        species = {last_to_give("species", layers)[1]["species"]}
        brains = {path: one for path, one in brains.items() if one.species in ("", *species)}
    rivals = [brain for brain in brains.values() if brain.scenario == scenario]
    kind = scenario_named(scenario).settings_class
    shared = world_under(shared_world(rivals, kind), kind, layers)
    world = make_setup(("the brains", {"scenario": scenario} | shared), *layers).settings
    world = world.replace(species=species.pop()) if len(species) == 1 else world
    world.need_one_species("tournament")

    admitted, shipped = {}, []
    for path, brain in brains.items():
        with _skipping(path, skip):
            if brain.scenario != scenario:
                cure = "--scenario chooses which brains are ranked"
                raise InputError(f"{path}: this brain's scenario is {brain.scenario}, not {scenario}; {cure}")
            admitted[path] = brain, fair_settings(brain, world, flags)
    if SHIPPED in entries:
        with _skipping(Path(SHIPPED), skip):
            (brain,) = find_brains(SHIPPED, world.scenario, world.species, SHIPPED)
            shipped.append(Entrant(SHIPPED, brain, fair_settings(brain, world, flags)))
    names = distinct_names(list(admitted), [one.name for one in shipped])
    entrants = [Entrant(name, *rest) for name, rest in zip(names, admitted.values(), strict=True)]
    return world, entrants + shipped


def distinct_names(paths: Sequence[Path], taken: Sequence[str] = ()) -> list[str]:
    """A file's stem, or a run's name, with as many of the folders above as tell it from the others."""
    choices = [_ever_longer_names(Path(os.path.abspath(path))) for path in paths]  # noqa: PTH100
    while True:
        uses = Counter([*taken, *(names[0] for names in choices)])
        if not (clashes := [names for names in choices if uses[names[0]] > 1 and names[1:]]):
            return [names[0] for names in choices]
        for names in clashes:
            del names[0]


def _ever_longer_names(path: Path) -> list[str]:
    parts = run_folder_of(path).parts if path.name == CHAMPION else (*path.parent.parts, path.stem)
    return [*(printable("/".join(parts[-n:])) for n in range(1, len(parts))), printable(str(path))]


def printable(text: str) -> str:
    """Escapes what a file's name may hold: a new line, a terminal's escape, or bytes that are no text."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


@dataclass(frozen=True)
class Standing:
    entrant: Entrant
    score: Score
    rank: int
    """The best place that it may deserve: one more than the number of brains that beat it."""
    tied_with: list[str]
    beaten_baselines: list[str]

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def lowest_rank(self) -> int:
        return self.rank + len(self.tied_with)

    @property
    def place(self) -> str:
        return f"tie {self.rank}-{self.lowest_rank}" if self.tied_with else str(self.rank)

    def as_dict(self) -> dict[str, Any]:
        brain = self.entrant.brain
        return self.score.figures() | {
            "name": self.name,
            "file": brain._source,
            "layers": list(brain.layers),
            "rank": self.rank,
            "lowest_rank": self.lowest_rank,
            "tied_with": self.tied_with,
            "beaten_baselines": self.beaten_baselines,
            "overruled": overruled(brain, self.entrant.settings),
        }


def beats(one: Score, other: Score, failures: Sequence[str]) -> bool:
    """True if `one` is better beyond the noise, start for start, and its failures are rarer beyond chance."""
    if one.sort_key <= other.sort_key or not one.is_clearly_above(other):
        return False
    # A handful of deaths can look steady by chance, so their rates are tested too.
    fewer, more = (sum(score.counts[key] for key in failures) for score in (one, other))
    return not failures or is_rarer(fewer, one.counts["ufo_seconds"], more, other.counts["ufo_seconds"])


def rank(
    entrants: Sequence[Entrant], scores: Sequence[Score], baselines: Sequence[Score], failures: Sequence[str]
) -> list[Standing]:
    """Returns the best first. Each pair is judged separately, so A may beat C though both tie with B."""
    ordered = sorted(zip(entrants, scores, strict=True), key=lambda pair: pair[1].sort_key, reverse=True)
    wins = np.array([[beats(one, other, failures) for _, other in ordered] for _, one in ordered])
    ties = ~(wins | wins.T | np.eye(len(ordered), dtype=bool))
    return [
        Standing(
            entrant,
            score,
            rank=1 + int(wins[:, index].sum()),
            tied_with=[ordered[other][0].name for other in np.flatnonzero(ties[index])],
            beaten_baselines=[rival.pilot for rival in baselines if beats(score, rival, failures)],
        )
        for index, (entrant, score) in enumerate(ordered)
    ]
