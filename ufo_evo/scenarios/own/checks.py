"""Checks of a user's class: what it must have, and mistakes that would otherwise go unnoticed."""

import dis
import pickle
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from inspect import isfunction, ismodule
from itertools import takewhile
from numbers import Real
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.kernels import COUNTERS
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import SHARED_COUNTERS

GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
CURE = "keep what changes in an attribute that start sets, and draw chance from self.rng"
MAX_INPUTS, MAX_OUTPUTS, MAX_SPECIES = 1000, 16, 8
# Names that a user might guess, and the method that each one means.
HOOKS = {"start": "start", "setup": "start", "reset": "start", "draw": "draw", "render": "draw"}
# A world may use one of these names for a purpose of its own, provided that its code reads it.
OPTIONAL = ("species", "continuous", "parameters", "measures", "baselines", "goals")
# A measure or a baseline cannot have one of these names.
TAKEN = (*SHARED_COUNTERS, *COUNTERS, "ufo_seconds", "score", "interval", "pilot", "seed", "random")


def methods_of(kind: type[OwnWorld]) -> list[FunctionType]:
    """Returns every method that the user wrote for `kind` and its parents."""
    members = (member for one in kind.__mro__ if one not in OwnWorld.__mro__ for member in vars(one).values())
    functions = (getattr(member, "fget", getattr(member, "__func__", member)) for member in members)
    return [function for function in functions if isfunction(function)]


def instructions(code: CodeType) -> Iterator[tuple[int, dis.Instruction]]:
    """Yields (line, instruction) for `code`, including its inner functions and comprehensions."""
    for step in dis.get_instructions(code):
        yield (step.positions and step.positions.lineno) or code.co_firstlineno, step
        if isinstance(step.argval, CodeType):
            yield from instructions(step.argval)


class OutsideState:
    """Checks that a world changes no class attribute or module variable, as no checkpoint would hold it."""

    def __init__(self, kind: type[OwnWorld]) -> None:
        self._things: dict[str, tuple[str, Callable[[], Any]]] = {}
        functions = methods_of(kind)
        for function in functions:  # the list grows as helper functions are found
            module = function.__globals__
            for place, name, fetch in _variables_read(function, kind):
                thing = fetch()
                if isinstance(getattr(thing, "__self__", None), GENERATORS):
                    raise InputError(f"{place}: {name} does not follow the run's seed; use self.rng")
                if not callable(thing):
                    self._things.setdefault(name, (place, fetch))
                elif isfunction(thing) and thing.__globals__ is module and thing not in functions:
                    functions.append(thing)
        self._at_first = {name: _fingerprint(fetch()) for name, (_, fetch) in self._things.items()}

    def check(self) -> None:
        for name, (place, fetch) in self._things.items():
            if _fingerprint(fetch()) != self._at_first[name]:
                raise InputError(f"{place}: {name} is shared by all flights, and it has changed; {CURE}")


def _variables_read(function: FunctionType, kind: type) -> Iterator[tuple[str, str, Callable[[], Any]]]:
    """Yields (place, name, getter) for each outer variable and class attribute that `function` reads."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    steps = list(instructions(function.__code__))
    for index, (line, step) in enumerate(steps):
        place, name = f"{function.__code__.co_filename}, line {line}", step.argval
        if step.opname == "STORE_GLOBAL":
            raise InputError(f"{place}: the global {name} would be lost when a run is resumed; {CURE}")
        if step.opname in ATTRIBUTE and not hasattr(OwnWorld, name):
            yield place, f"{kind.__name__}.{name}", partial(getattr, kind, name, None)
        if step.opname == "LOAD_DEREF" and name in cells:
            yield place, name, partial(getattr, cells[name], "cell_contents")
        if step.opname == "LOAD_GLOBAL":
            fetch: Callable[[], Any] = partial(function.__globals__.get, name)
            for _, dot in takewhile(lambda later: later[1].opname in ATTRIBUTE, steps[index + 1 :]):
                if ismodule(module := fetch()):
                    name, fetch = f"{name}.{dot.argval}", partial(getattr, module, dot.argval, None)
            yield place, name, fetch


def _fingerprint(thing: Any) -> int | None:
    with suppress(Exception):  # Some things cannot be pickled, such as a list of lambdas.
        return hash(pickle.dumps(thing))
    return None


def problems_of(kind: type[OwnWorld]) -> Iterator[tuple[str, str]]:
    """Yields each attribute that is wrong, with a message that says how to fix it."""
    used = names_used(kind)
    for attribute, (fits, cure) in _needs(kind).items():
        value = getattr(kind, attribute, None)
        if fits(value) or (attribute in OPTIONAL and attribute in used):
            continue
        if value is None or value is getattr(OwnWorld, attribute, None):
            yield attribute, f"{kind.__name__} has no {attribute}; {cure}"
        else:
            yield attribute, f"{attribute} cannot be {value!r:.40}; {cure}"
    unused = {name: value for name, value in vars(kind).items() if name not in {*used, *dir(OwnWorld)}}
    for name, value in unused.items():
        if not callable(value) and name in ("life_seconds", "map", *Settings.model_fields):
            yield name, f'{name} does nothing here; write settings = {{"{name}": {value!r:.40}}}'
        for close in get_close_matches(name, HOOKS, cutoff=0.75) if callable(value) else ():
            if getattr(kind, hook := HOOKS[close]) is getattr(OwnWorld, hook):
                yield name, f"nothing calls {name}; did you mean {hook}?"
    if "born" not in used and kind.born is not OwnWorld.born and not declared(kind, "continuous"):
        yield "born", "nothing calls born; add continuous = True"


def declared(kind: type[OwnWorld], attribute: str) -> Any:
    """Returns one of the OPTIONAL attributes, or its default if the world uses that name otherwise."""
    fits = _is_species_table if attribute == "species" else _needs(kind)[attribute][0]
    return getattr(kind if fits(getattr(kind, attribute)) else OwnWorld, attribute)


def names_used(kind: type[OwnWorld], operations: tuple[str, ...] = ("",)) -> set[str]:
    """Returns the names in the world's code; with `operations`, only in bytecodes that begin with one."""
    steps = (step for method in methods_of(kind) for _, step in instructions(method.__code__))
    return {
        step.argval for step in steps if step.opname.startswith(operations) and isinstance(step.argval, str)
    }


def _are_labels(value: Any, most: int) -> bool:
    is_sized = isinstance(value, list | tuple) and 0 < len(value) <= most
    return is_sized and all(isinstance(label, str) for label in value)


def _is_length(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) <= 100_000


def _is_goal(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], str) and _is_length(value[1])


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[^\W\d_][\w ]{0,39}", value)) and value not in TAKEN


def _is_species_table(value: Any) -> bool:
    if not isinstance(value, dict) or len(value) > MAX_SPECIES:
        return False
    return all(re.fullmatch("[a-z][a-z0-9]*", str(name)) and type(n) is int for name, n in value.items())


def _needs(kind: type[OwnWorld]) -> dict[str, tuple[Callable[[Any], bool], str]]:
    """Returns, for each attribute, a test of its value and the advice to give if that fails."""
    species = declared(kind, "species")

    def is_table(value: Any, fits: Callable[[Any, Any], bool], may_nest: bool = True) -> bool:
        return isinstance(value, dict) and all(
            is_table(item, fits, False) if may_nest and key in species else fits(key, item)
            for key, item in value.items()
        )

    def is_for_all(value: Any, fits: Callable[[Any], bool]) -> bool:
        """Whether `value` fits, or is a dict of what fits for every species."""
        is_by_species = isinstance(value, dict) and value and value.keys() == species.keys()
        return all(map(fits, value.values() if is_by_species else [value]))

    return {
        "species": (
            _is_species_table,
            f"give up to {MAX_SPECIES} words in lower case, with their numbers, "
            'as in {"hunter": 10, "prey": 60}',
        ),
        "inputs": (
            lambda value: is_for_all(value, lambda labels: _are_labels(labels, MAX_INPUTS)),
            f'give it up to {MAX_INPUTS} labels, as in inputs = ["height", "speed"]'
            + (", or a dict with those of every species" if species else ""),
        ),
        "outputs": (
            lambda value: _are_labels(value, MAX_OUTPUTS),
            f'give it up to {MAX_OUTPUTS} labels, as in outputs = ["thrust"]',
        ),
        "size": (
            lambda value: isinstance(value, list | tuple) and len(value) == 2 and all(map(_is_length, value)),
            "use (width, height), each above 0 and up to 100000",
        ),
        "radius": (_is_length, "use a number above 0"),
        "unit": (lambda value: is_for_all(value, lambda unit: isinstance(unit, str)), "use text in quotes"),
        "goals": (
            lambda value: is_table(value, lambda name, goal: name in species and _is_goal(goal), False),
            'give species with a task and a reward, as in {"hunter": ("Catch 8 prey", 8)}',
        ),
        "settings": (
            lambda value: is_table(value, lambda key, _: key not in ("scenario", "species")),
            'use a dict of settings other than scenario and species, as in {"population": 100}',
        ),
        "continuous": (lambda value: isinstance(value, bool), "use True or False"),
        "parameters": (lambda value: isinstance(value, dict), 'use a dict, as in {"food": 40}'),
        "measures": (
            lambda value: is_table(value, lambda name, unit: _is_name(name) and isinstance(unit, str)),
            f'give names other than {", ".join(TAKEN)} with their units, as in {{"meals": "per life"}}',
        ),
        "baselines": (
            lambda value: is_table(value, lambda name, rule: _is_name(name) and callable(rule)),
            'give names with functions of the inputs, as in {"greedy": greedy}',
        ),
        "sense": (
            lambda value: callable(value) and value is not OwnWorld.sense,
            "add def sense(self), which returns a row of inputs for each UFO",
        ),
        "step": (
            lambda value: callable(value) and value is not OwnWorld.step,
            "add def step(self, outputs), which moves the UFOs and returns their rewards",
        ),
    }
