"""A brain, and its file: versioned JSON with one neuron a line."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field, ValidationError

from ufo_evo.errors import InputError
from ufo_evo.network import MAX_WEIGHT, Floats, Genome, NeuralNetwork
from ufo_evo.reading import read_text
from ufo_evo.registry import make_settings, refuse_other_labels, scenario_named, scenario_of
from ufo_evo.runs.base import Run
from ufo_evo.runs.champion import ChampionTest, beside_still
from ufo_evo.scenario import Scenario
from ufo_evo.settings import STRICT, Settings
from ufo_evo.store import files
from ufo_evo.store.checkpoint import stored_settings
from ufo_evo.store.migrations import upgrade_settings

FORMAT, VERSION = "ufo_evo brain", 3
SHAPE = ("hidden", "activation", "bias")  # the settings that fix a network's layout
CURE = "use a brain file that ufo_evo saved, such as a run's champion.json"

Weight = Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]


class InstinctFile(BaseModel):
    model_config = STRICT
    sight: float = Field(gt=0, le=MAX_WEIGHT)
    number: int = Field(ge=1, le=100)
    moves: bool
    fades: bool
    need: str
    walls_hide: bool


class BrainFile(BaseModel):
    model_config = STRICT
    format: Literal["ufo_evo brain"]
    format_version: int
    scenario: str
    species: str = ""
    inputs: list[str]
    outputs: list[str]
    layers: list[int] = Field(min_length=2)
    activation: str
    bias: bool
    settings: dict[str, Any]
    world: dict[str, bool | int | float | str | None] = {}
    origin: dict[str, int | float | None] = {}
    instincts: dict[str, InstinctFile] = {}
    speed: float = Field(1, gt=0, le=MAX_WEIGHT)
    radius: float = Field(1, gt=0, le=MAX_WEIGHT)
    gains: dict[str, Weight]
    weights: list[list[list[Weight]]]


@dataclass(frozen=True, eq=False)
class Brain:
    """An evolved network, with the settings that it needs to fly as it was trained, and where.

    Members with an underscore serve the rest of this package, and are no part of the public API.
    """

    _network: NeuralNetwork = field(repr=False)
    _values: dict[str, Any] = field(repr=False)
    _origin: dict[str, Any] = field(repr=False)
    _source: str = field(repr=False, default="the brain")
    _world: dict[str, Any] = field(repr=False, default_factory=dict)
    """The map and the other settings of the world that it was trained in, if they are known."""

    @property
    def scenario(self) -> str:
        return self._values["scenario"]

    @property
    def species(self) -> str:
        """Empty in a world without species."""
        return self._values["species"]

    @property
    def _scenario(self) -> type[Scenario]:
        return scenario_named(self.scenario).of_species(self.species)

    @property
    def _title(self) -> str:
        return f"{self.scenario} {self.species}".strip()

    @property
    def layers(self) -> tuple[int, ...]:
        return self._network.topology.layers

    @property
    def inputs(self) -> tuple[str, ...]:
        """The label of each input."""
        return self._scenario.inputs_for(self._values)

    @property
    def weights(self) -> Floats:
        """A copy of the flat genome."""
        return self._network.genome.copy()

    def __call__(self, inputs: ArrayLike) -> Floats:
        """The network's outputs (..., outputs) for inputs (..., inputs)."""
        try:
            return self._network(inputs)
        except (TypeError, ValueError, IndexError):
            raise InputError(
                f"the brain: inputs cannot be {inputs!r:.40}; give rows of {len(self.inputs)} numbers"
            ) from None

    def __repr__(self) -> str:
        return f"<Brain for {self._title}: {self._network.topology}>"

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        files.write_text(files.path_to_save(path, overwrite), self._as_json())

    @classmethod
    def _champion_later(
        cls, run: Run, tests: Sequence[ChampionTest], is_quick: bool = False
    ) -> Callable[[], "Brain"]:
        """Like `Run.champion_later`. If the aim is to survive, it compares the brain with standing still."""
        pick, moment = run.champion_later(tests), tests[-1] if tests else run
        settings, generation = moment.settings, moment.generation
        is_compared = bool(run.scenario.failures and run.ticks) and not is_quick

        def brain() -> Brain:
            champion = pick()
            origin = {"seed": settings.seed, "generation": generation, "fitness": champion.fitness}
            if run.tests_champion:
                origin["validation_score"] = champion.validation_score
            if is_compared:
                origin |= beside_still(settings, champion.genome, run.should_stop)
            return cls._of(settings, champion.genome, origin)

        return brain

    @property
    def _is_stand_in(self) -> bool:
        """Whether it was saved by a run whose first test was still to come."""
        return self._origin.get("validation_score", 0) is None

    def _is_of_another_world_than(self, other: "Brain") -> bool:
        theirs = other._world | other._values
        return any(theirs.get(key, value) != value for key, value in (self._world | self._values).items())

    @property
    def _beside_still(self) -> str:
        """Words its deaths in the test beside those of a fleet that stood still. Empty if it had no test."""
        ours, still = self._origin.get("test_deaths"), self._origin.get("still_deaths")
        if None in (ours, still):
            return ""
        return f"{ours:,} {'death' if ours == 1 else 'deaths'}; standing still had {still:,}"

    @classmethod
    def _of(cls, settings: Settings, genome: Genome, origin: dict[str, Any] | None = None) -> Self:
        topology = scenario_of(settings).topology_for(settings)
        network = NeuralNetwork(topology, genome)
        return cls(network, _brain_values(settings), origin or {}, _world=world_of(settings))

    def _as_json(self) -> str:
        topology, scenario = self._network.topology, self._scenario
        head = {
            "format": FORMAT,
            "format_version": VERSION,
            "scenario": self.scenario,
            **({"species": self.species} if self.species else {}),
            "inputs": self.inputs,
            "outputs": scenario.outputs,
            "layers": topology.layers,
            "activation": topology.activation,
            "bias": topology.bias,
            "settings": {key: self._values[key] for key in scenario.settings_class.keys_with("flight")},
            "world": self._world,
            "origin": self._origin,
            **scenario.senses_in_file(),
            "gains": {name: shortest(value) for name, value in self._network.gains.items()},
        }
        lines = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in head.items())
        layers = "\n    ],\n    [\n".join(
            ",\n".join(f"      {json.dumps([shortest(weight) for weight in neuron])}" for neuron in matrix)
            for matrix in self._network.matrices
        )
        return f'{{\n{lines}  "weights": [\n    [\n{layers}\n    ]\n  ]\n}}\n'


@dataclass(frozen=True)
class HasChampion:
    """The base of `Result`, so that a result is accepted wherever a brain is."""

    champion: Brain
    species: Mapping[str, Self] = field(default_factory=dict, kw_only=True)
    """If several species evolved, this has a result for each, and the other fields describe the first."""


BrainLike = Brain | HasChampion | str | PathLike[str]


def shortest(value: float) -> float:
    """The float with the fewest digits that still reads back as the same float32."""
    return float(str(np.float32(value)))


def _brain_values(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(include={"scenario", "species", *SHAPE, *settings.keys_with("flight")})


def world_of(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(include=set(settings.world_keys()))


def read_brain_file(path: Path) -> BrainFile:
    """Checks only the file's form, so it needs no code of a user's own world."""
    text = read_text(path, max_megabytes=20)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not JSON, or it is cut short ({error}); {CURE}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f'{path}: format is not "{FORMAT}"; {CURE}')
    files.check_version(path, content.get("format_version"), VERSION)
    try:
        return BrainFile.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise InputError(f"{path}: {key}: {problem['msg'].lower()}; {CURE}") from None


def read_brain(path: Path) -> Brain:
    file = read_brain_file(path)
    kind = scenario_named(file.scenario, str(path)).settings_class
    flight = upgrade_settings(file.settings | {"scenario": file.scenario}, file.format_version)
    refuse_other_labels(str(path), file.scenario, file.species, file.inputs, file.outputs, flight)
    if (scenario := scenario_named(file.scenario).of_species(file.species)).code_digest:
        known = {key: value for key, value in file.world.items() if key in kind.world_keys()}
        file = file.model_copy(update={"world": known})  # the user may have removed a parameter since
    for key, values, allowed in [
        ("settings", file.settings, kind.keys_with("flight")),
        ("world", file.world, kind.world_keys()),
    ]:
        if strays := values.keys() - allowed:
            raise InputError(f"{path}: {key} cannot hold {min(strays)!r:.40}; remove it")
    if "\n" not in str(file.world.get("map", "\n")):  # a brain from elsewhere must not choose a file to read
        raise InputError(f"{path}: world.map must be the grid itself, not a name; remove it, and use --map")
    shape = file.model_dump(include={"scenario", "species", "activation", "bias"})
    settings = make_settings((str(path), flight | shape | {"hidden": file.layers[1:-1]}))
    topology = scenario.topology_for(settings)
    rows = [[len(neuron) for neuron in layer] for layer in file.weights]
    for key, found, expected in [
        ("inputs", file.inputs, list(scenario.inputs_for(flight))),
        ("outputs", file.outputs, list(scenario.outputs)),
        ("layers", file.layers, list(topology.layers)),
        ("instincts", [*file.instincts], [*topology.instincts]),
        ("gains", sorted(file.gains), sorted(topology.gains)),
        ("weights", rows, [[weights] * neurons for neurons, weights in topology.matrix_shapes]),
    ]:
        if found != expected:
            raise InputError(f"{path}: its {key} do not fit a {file.scenario} brain of {topology}; {CURE}")
    genes = [weight for layer in file.weights for neuron in layer for weight in neuron]
    genome = np.array(genes + [file.gains[name] for name in topology.gains], np.float32)
    world = file.world
    if not world and path.name == files.CHAMPION:  # an older file, whose run still knows
        stored = stored_settings(path.parent)
        world = {key: stored[key] for key in stored if key in kind.world_keys()}
    return Brain(NeuralNetwork(topology, genome), _brain_values(settings), file.origin, str(path), world)
