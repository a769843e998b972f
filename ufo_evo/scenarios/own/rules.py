"""What a user's class declares, and the messages that name the line of a mistake in it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.scenario import Measure
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.blocks import WALL_BLOCKS
from ufo_evo.scenarios.own.bytecode import ATTRIBUTE, OutsideState, instructions, methods_of
from ufo_evo.scenarios.own.checks import declared, names_used
from ufo_evo.scenarios.own.declarations import WALL, Instinct, Parameter, Tool
from ufo_evo.scenarios.own.instincts import INPUTS, OUTPUTS
from ufo_evo.scenarios.own.kernels import LARGEST
from ufo_evo.world.pen import Colour

SHARE_OF_TIME = "% of the time"  # the unit of a measure that is given a mask in every tick
# Advice for an exception whose text matches the pattern. Python's or NumPy's own is missing or misleading.
CURES = {
    "truth value of an array": "with a row for each UFO, use np.where for 'if', & for 'and', and | for 'or'",
    r"\bPen\b": "use circle(centre, radius, colour), box(corner, size, colour), line(start, end, colour), "
    "text(centre, words, colour), or another in docs/own_world.md",
}


class BadResult(Exception):
    """`method` returned a wrong value, or put one in `attribute`. `cure` is None for a non-finite number."""

    def __init__(self, method: str, attribute: str | None, problem: str, cure: str | None = None) -> None:
        self.method, self.attribute, self.problem, self.cure = method, attribute, problem, cure


class Baseline(NamedTuple):
    rule: Callable[..., Any]
    traits: Mapping[str, float] = {}


class Species(NamedTuple):
    inputs: tuple[str, ...]
    unit: str
    settings: dict[str, Any]  # only those that are not shared with the other species
    measures: dict[str, Measure]  # each under the name of the counter that it is computed from
    baselines: dict[str, Baseline]


class Rules:
    """A user's class, `kind`, with its declarations sorted by species."""

    def __init__(self, kind: type[OwnWorld], place: str) -> None:
        """`place` is the class's file and line, to report a mistake that is in none of its methods."""
        self.kind, self.place = kind, place
        self._files = {method.__code__.co_filename for method in methods_of(kind)}
        self.counts: dict[str, int] = dict(declared(kind, "species"))
        self.is_continuous: bool = declared(kind, "continuous")
        self.settings = self._shared(_with_lists(kind.settings))
        self.parameters: dict[str, Any] = {
            name: value
            for name, value in declared(kind, "parameters").items()
            if type(value) in (bool, int, float, str, Parameter) and str(name).isidentifier()
        }
        self.instincts: dict[str, Instinct] = dict(declared(kind, "instincts"))
        self.tools: dict[str, Tool] = dict(declared(kind, "tools"))
        self.traits: tuple[str, ...] = tuple(dict.fromkeys(declared(kind, "inherited_traits")))
        self.causes: dict[str, tuple[str, Colour]] = dict(declared(kind, "causes_of_death"))
        self.outputs = OUTPUTS if self.instincts else tuple(kind.outputs)
        self.speed = float(kind.speed) if self.instincts else 0.0
        self.species = {name: self._species(name) for name in self.counts or [""]}
        """A world without species has one, named ""."""
        self.death_counters = tuple(f"{cause}_deaths" for cause in self.causes)
        measured = {name: None for one in self.species.values() for name in one.measures}
        self.counter_names = (*measured, *self.death_counters, *self.traits)
        self.goals: dict[str, tuple[str, float]] = dict(declared(kind, "goals"))
        self.has_map = "map" in self.settings or WALL in self.instincts or _calls_a_wall_block(kind)
        self.has_on_change = kind.on_change is not OwnWorld.on_change
        self.has_player = kind.player is not OwnWorld.player

    def _species(self, name: str) -> Species:
        kind = self.kind

        def entries(attribute: str) -> dict[str, Any]:
            values = declared(kind, attribute)
            return self._shared(values) | values.get(name, {})

        inputs = INPUTS if self.instincts else kind.inputs
        inputs = inputs[name] if isinstance(inputs, Mapping) else inputs
        unit = kind.unit if isinstance(kind.unit, str) else kind.unit[name]
        settings = _with_lists(kind.settings.get(name, {}))
        measures = {counter: _measure(counter, its) for counter, its in entries("measures").items()}
        baselines = {
            key: Baseline(*one) if isinstance(one, tuple) else Baseline(one)
            for key, one in entries("baselines").items()
        }
        return Species(tuple(inputs), unit, settings, measures, baselines)

    def _shared(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if key not in self.counts}

    @cached_property
    def outside_state(self) -> OutsideState:
        return OutsideState(self.kind)

    @contextmanager
    def reporting(self, method: str, repeat: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Turns an error in the block into an `InputError`. `repeat` reruns the block, to trace a NaN."""
        try:
            with np.errstate(all="ignore"):  # A NaN is reported only if it reaches a result.
                yield
        except BadResult as error:
            place = self._place(error.method, "STORE_ATTR" if error.attribute else "RETURN", error.attribute)
            raise InputError(f"{place}: {error.problem}; {error.cure or self._trace_nan(repeat)}") from None
        except (Exception, SystemExit) as error:
            raise user_error(error, self._files, self._place(method)) from error

    def _trace_nan(self, repeat: Callable[[], object]) -> str:
        try:
            with suppress(BadResult), np.errstate(all="raise", under="ignore"):
                repeat()
        except FloatingPointError as error:
            return f"it may come from {_last_line(error, self._files)} ({error})"
        return f"keep it finite, and within {LARGEST:g}"

    def _place(self, method: str, operation: str = "", name: str | None = None) -> str:
        """Names the line of `method` that does `operation` (to `name`) if only one does, else its first."""
        code = getattr(getattr(self.kind, method, None), "__code__", None)
        if not code or code.co_filename not in self._files:
            return self.place
        lines = {
            line
            for line, step in instructions(code)
            if operation and step.opname.startswith(operation) and name in (None, step.argval)
        }
        return f"{code.co_filename}, line {lines.pop() if len(lines) == 1 else code.co_firstlineno}"


def _measure(name: str, unit: str) -> Measure:
    key, label = name.replace(" ", "_"), name.replace("_", " ").capitalize()
    if unit == "per minute":
        return Measure(f"{key}_per_minute", f"{label} {unit}", 1)
    if unit == SHARE_OF_TIME:
        return Measure(f"{key}_percent", f"{label}, %", 0, per="ticks")
    return Measure(key, f"{label}, {unit}".removesuffix(", "), 2, per="lives")


def _calls_a_wall_block(kind: type[OwnWorld]) -> bool:
    called = WALL_BLOCKS & names_used(kind, ATTRIBUTE) - names_used(kind, ("STORE_ATTR",))
    return any(getattr(kind, name) is getattr(OwnWorld, name) for name in called)


def _with_lists(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}


def _last_line(error: BaseException, files: Collection[str]) -> str | None:
    """Names the last line of the traceback that is in one of `files`."""
    if isinstance(error, SyntaxError) and error.filename in files:
        return f"{error.filename}, line {error.lineno}"
    steps = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((f"{file}, line {line}" for file, line in reversed(steps) if file in files), None)


def user_error(error: BaseException, files: Collection[str], otherwise: str) -> InputError:
    words = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    what = f"{type(error).__name__}: {words:.300}".removesuffix(": ")
    cure = next((cure for sign, cure in CURES.items() if re.search(sign, words)), "correct that line")
    return InputError(f"{_last_line(error, files) or otherwise}: {what}; {cure}")
