"""Reads the bytecode of a user's class, to find state that it keeps outside itself."""

import dis
import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from inspect import isfunction, ismodule
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.scenarios.own.base import OwnWorld

GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
CURE = "keep what changes in an attribute that start sets, and draw chance from self.rng"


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
