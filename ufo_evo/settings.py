"""Every shared tunable, once: its default, range and help. Scenarios add their own by subclassing.

Flags, TOML files, error messages and the window's controls are all derived from these fields.
"""

from collections.abc import Container, Mapping, Sequence
from difflib import get_close_matches
from reprlib import repr as short_repr
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ufo_evo.errors import InputError

MAX_POPULATION = 100_000
MAX_HIDDEN_LAYERS = 6
MAX_LAYER_SIZE = 128
# The keys of changes that are not settings. They change the map, the placed things or an instinct.
STROKE, PLACE, ERASE, FORGET, TAKE = "stroke", "place", "erase", "forget", "take"

Activation = Literal["none", "tanh", "softsign", "relu"]
# live: may change during a run. flight: a brain needs it to fly as it was trained, so its file keeps it.
# free: has no effect on the history, so a resumed run may give it any value.
# style: a flight setting that lifts no limit of speed or sight, so a brain keeps its own in a contest.
# training: a scenario's own setting that only an optimiser uses, so it is no part of the world.
# parameter: a live setting of an own world, whose old records stop counting when it changes.
Role = Literal["live", "flight", "free", "style", "training", "parameter"]
# Where some values came from (a file's name, "the command line"), and the values.
Layer = tuple[str, Mapping[str, Any]]
STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True, defer_build=True)


def setting(
    default: Any, text: str, low: float | None = None, high: float | None = None, *roles: Role
) -> Any:
    extra: dict[str, Any] = {"low": low, "high": high, "roles": roles}
    return Field(default, description=text, ge=low, le=high, json_schema_extra=extra)


def choice(default: Any, text: str, *roles: Role) -> Any:
    return setting(default, text, None, None, *roles)


def last_to_give(key: str, layers: Sequence[Layer]) -> Layer:
    """The layer whose value for `key` counts, which is the one to blame if that value is bad."""
    return next((layer for layer in reversed(layers) if key in layer[1]), ("settings", {}))


def sources_of(layers: Sequence[Layer]) -> str:
    return " and ".join(source for source, values in layers if values)


def in_any_case(value: Any, choices: Container[str]) -> Any:
    """Returns the lower-case choice that `value` spells, or else `value` as it is."""
    return value.lower() if isinstance(value, str) and value.lower() in choices else value


class Change(BaseModel):
    """A new value for a live setting, or another change such as a stroke, made once `tick` ticks have run."""

    model_config = STRICT
    tick: int = Field(ge=0)
    key: str
    value: bool | int | float | str


class Settings(BaseModel):
    model_config = STRICT
    defaults: ClassVar[dict[str, Any]] = {}
    """A scenario's own defaults for the fields below."""
    cma_defaults: ClassVar[dict[str, Any]] = {}
    """Defaults that differ when the optimizer is cma."""
    original: ClassVar[dict[str, Any]] = {}
    """Defaults that differ when the preset is original."""
    other_changes: ClassVar[tuple[str, ...]] = ()
    """The keys that a `Change` may have although they are not settings. A subclass's `after` applies them."""
    main_keys: ClassVar[tuple[str, ...]] = ()
    """The scenario's own settings that --help shows. By default it shows the first few."""
    head_counts: ClassVar[tuple[str, ...]] = ()
    """Settings that count some of the UFOs, and so shrink with the fleet."""
    all_species: ClassVar[tuple[str, ...]] = ()
    by_species: ClassVar[tuple[str, ...]] = ()
    """The keys that each species has its own value for, in the setting `<species>_<key>`."""

    scenario: str = choice("", "The world to evolve in")
    species: str = choice("", "In a world with species: only this one, among fixed opponents")
    preset: Literal["default", "original"] = choice("default", "Where unset settings come from")
    seed: int | None = setting(None, "One seed gives one history; drawn at random if not given", 0, 2**63 - 1)
    population: int = setting(80, "UFOs alive at once", 1, MAX_POPULATION)
    seconds: float | None = setting(
        None, "Simulated seconds after which train stops (3600, unless generations is set)", 0, 1e9, "free"
    )
    generations: int | None = setting(None, "Generation at which train stops", 0, 10**9, "free")
    stall_seconds: float = setting(
        3600.0, "With only generations set, train gives up when none ends for this long", 1, 1e9, "free"
    )
    tick_rate: int = setting(60, "Ticks in a simulated second", 1, 1000, "flight")
    frozen: bool = choice(False, "Evolution off: every UFO keeps its brain", "live")
    recent_seconds: float = setting(60.0, "Simulated seconds that the recent measures cover", 1, 3600)
    ui_scale: float | None = setting(
        None, "Size of the window's text and controls (automatic)", 0.5, 4, "free"
    )

    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=MAX_LAYER_SIZE)]], Field(max_length=MAX_HIDDEN_LAYERS)
    ] = choice([10, 10], "Neurons in each hidden layer")
    activation: Activation = choice("none", "Function that a hidden neuron applies to its sum")
    bias: bool = choice(True, "Neurons have a bias weight; without, no input gives no output")
    weight_range: float = setting(1.0, "New weights are uniform within plus or minus this", 0.001, 100)
    bias_scale: float = setting(1.0, "A bias starts, and mutates, this many times as far as a weight", 0, 100)

    pool_size: int = setting(40, "Best lives kept as parents", 2, 1000)
    living_in_pool: bool = choice(False, "The living enter the pool too, with their fitness so far", "live")
    retire_seconds: float = setting(
        0.0, "After this long with no birth, a child replaces a random UFO; 0 for never", 0, 3600, "live"
    )
    episodes: int = setting(1, "Flights or episodes that each brain of a generation is judged on", 1, 1000)
    lives_per_brain: int = setting(
        1, "Where UFOs get different starts, each brain of a generation flies this many of them", 1, 1000
    )
    champion_by: Literal["test", "fitness"] = choice(
        "test", "ga: the champion is the best in test flights, or the fittest life", "free"
    )
    selection: Literal["alike", "roulette", "tournament", "best", "none"] = choice(
        "roulette", "How parents are picked; none makes every child random", "live"
    )
    tournament_size: int = setting(3, "Entrants in a tournament", 1, 1000, "live")
    crossover: Literal["before_bias", "neuron", "uniform", "blend", "none"] = choice(
        "neuron", "How two parents combine", "live"
    )
    mutation: Literal["swap", "mixed", "gaussian", "none"] = choice("swap", "How a child is altered", "live")
    mutation_chance: float = setting(0.1, "Chance that a child is mutated at all", 0, 1, "live")
    mutation_rate: float = setting(
        0.4, "mixed, gaussian: rate for each gene of a mutated child", 0, 1, "live"
    )
    mutation_sigma: float = setting(0.3, "gaussian: standard deviation of the noise", 0, 100, "live")
    swap_share: float = setting(0.5, "swap: swaps stay below this share of the gene count", 0, 1, "live")
    flip_share: float = setting(0.1, "mixed: share of the rate that flips a gene's sign", 0, 1, "live")
    redraw_share: float = setting(0.1, "mixed: share of the rate that redraws a gene", 0, 1, "live")
    grow_share: float = setting(0.25, "mixed: share of the rate that grows a gene", 0, 1, "live")
    shrink_share: float = setting(0.25, "mixed: share of the rate that shrinks a gene", 0, 1, "live")
    grow_limit: float = setting(2.0, "mixed: a gene grows by at most this factor", 1, 100, "live")

    optimizer: Literal["ga", "cma"] = choice("ga", "ga evolves a living fleet; cma flies trials")
    cma_candidates: int = setting(24, "cma: brains tried in a generation", 4, 1000)
    cma_sigma: float = setting(0.3, "cma: first step size", 0.001, 100)
    cma_mirrored: bool = choice(False, "cma: try each step and its opposite, which helps with noisy scores")
    cma_averaging: int = setting(1, "cma: generations over which the champion is averaged", 1, 10_000)
    trial_seconds: float = setting(20.0, "cma: simulated seconds in one trial", 0.1, 3600)
    validate_every: int = setting(20, "cma: generations between flights on the validation seeds", 1, 10**6)
    validation_rounds: int = setting(16, "cma: rounds of trials in one validation", 1, 1000)

    changes: list[Change] = choice([], "Live settings that change on the way")

    @model_validator(mode="before")
    @classmethod
    def _with_scenario_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        defaults = cls.defaults | (cls.cma_defaults if values.get("optimizer") == "cma" else {})
        if values.get("preset") != "original":
            return defaults | values
        return defaults | cls.original | values | {"preset": "original" if cls.original else "default"}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.flip_share + self.redraw_share + self.grow_share + self.shrink_share > 1 + 1e-9:
            raise ValueError("flip_share, redraw_share, grow_share and shrink_share must add up to 1 or less")
        if self.species not in ("", *self.all_species):
            cure = f"use {' or '.join(self.all_species)}" if self.all_species else "this world has none"
            raise ValueError(f"species cannot be {self.species!r:.40}; {cure}")
        live = [*self.keys_with("live"), *self.other_changes]
        for change in self.changes:
            if change.key not in live:
                raise ValueError(f"changes: {change.key!r} cannot change in a run; use {', '.join(live)}")
        return self

    @classmethod
    def from_layers(cls, *layers: Layer) -> Self:
        """Validate `layers` merged in order, blaming an error on the layer that gave the value."""
        merged = {key: value for _, values in layers for key, value in values.items()}
        for key, value in merged.items():
            if isinstance(value, str) and key in cls.model_fields:
                merged[key] = in_any_case(value, cls.choices(key))
        try:
            return cls.model_validate(merged)
        except ValidationError as error:
            problem = error.errors()[0]
        if not problem["loc"]:
            raise InputError(f"{sources_of(layers)}: {problem['ctx']['error']}")
        key = str(problem["loc"][0])
        source, values = last_to_give(key, layers)
        if key in cls.model_fields:
            raise InputError(f"{source}: {key} cannot be {short_repr(values[key])}; use {cls.allowed(key)}")
        close = get_close_matches(key, cls.model_fields, n=1)
        cure = f"did you mean {close[0]}?" if close else "remove it (`train --help-all` lists the settings)"
        raise InputError(f"{source}: {short_repr(key)} is not a setting of {cls.default('scenario')}; {cure}")

    def replace(self, source: str = "settings", /, **values: Any) -> Self:
        return self.from_layers((source, self.model_dump() | values))

    def after(self, change: Change, source: str = "settings") -> Self:
        return self.replace(source, **{change.key: change.value})

    def words_for(self, change: Change) -> str:
        """What `change` does to these settings, for the run's log and its charts."""
        if change.key in self.other_changes:
            return "the map was redrawn"
        return f"{change.key}: {getattr(self, change.key)} to {change.value}".lower()

    @classmethod
    def of(cls, settings: "Settings") -> Self:
        """Returns `settings`, after asserting that they are of this class, for the type checker."""
        assert isinstance(settings, cls)
        return settings

    @property
    def title(self) -> str:
        """The world, in a few words."""
        return f"{self.scenario} {self.species}".strip()

    @property
    def grid(self) -> str:
        """The map as text, or "" in a scenario that has none."""
        return ""

    @property
    def evolving_species(self) -> tuple[str, ...]:
        """The species of a run in which several evolve; empty if there is one, or one is chosen."""
        return () if self.species else self.all_species

    def need_one_species(self, source: str) -> None:
        if names := self.evolving_species:
            raise InputError(
                f"{source}: this takes one species of {self.scenario}; add --species {'|'.join(names)}"
            )

    @property
    def generation_ticks(self) -> int:
        """The ticks in a generation that ends on a timer; 0 if there is no timer, or it is off."""
        return 0

    def episodes_in(self, generation: int) -> int:
        """The flights that each brain is judged on, when `generation` generations are over."""
        return self.episodes

    def ticks(self, seconds: float) -> int:
        return round(seconds * self.tick_rate)

    @classmethod
    def default(cls, key: str) -> Any:
        return cls.defaults.get(key, cls.model_fields[key].default)

    @classmethod
    def keys_with(cls, role: Role) -> list[str]:
        return [key for key in cls.model_fields if role in cls._extra(key)["roles"]]

    @classmethod
    def world_keys(cls) -> list[str]:
        """The settings that describe the world, other than those of flight."""
        others = {*Settings.model_fields, *cls.keys_with("flight"), *cls.keys_with("training")}
        return ["population", *(key for key in cls.model_fields if key not in others)]

    @classmethod
    def limits(cls, key: str) -> tuple[float, float]:
        return cls._extra(key)["low"], cls._extra(key)["high"]

    @classmethod
    def kind(cls, key: str) -> Any:
        """The field's type: bool, int, float, str or list."""
        annotation = cls.model_fields[key].annotation
        if get_origin(annotation) is Literal:
            return str
        return list if get_origin(annotation) is list else (get_args(annotation) or (annotation,))[0]

    @classmethod
    def choices(cls, key: str) -> tuple[str, ...]:
        annotation = cls.model_fields[key].annotation
        return get_args(annotation) if get_origin(annotation) is Literal else ()

    @classmethod
    def allowed(cls, key: str) -> str:
        """The values that `key` accepts, in words."""
        if key == "hidden":
            return f"a list of up to {MAX_HIDDEN_LAYERS} layer sizes, each from 1 to {MAX_LAYER_SIZE}"
        if key == "changes":
            return "[[changes]] tables, each with a tick, a key and a value"
        if cls.kind(key) is bool:
            return "true or false"
        if cls.kind(key) is str:
            return "one of " + ", ".join(cls.choices(key)) if cls.choices(key) else "text in quotes"
        low, high = (int(limit) if limit == int(limit) else limit for limit in cls.limits(key))
        return f"{'a whole number' if cls.kind(key) is int else 'a number'} from {low} to {high}"

    @classmethod
    def _extra(cls, key: str) -> Any:
        return cls.model_fields[key].json_schema_extra
