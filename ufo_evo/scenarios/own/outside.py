"""State that a user's world keeps outside its attributes, where no checkpoint or copy would carry it."""

import pickle
import random
from collections.abc import Iterator
from contextlib import suppress
from inspect import isfunction, ismodule
from itertools import takewhile
from types import FunctionType
from typing import Any

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.mistakes import instructions

GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
CHANGEABLE = (np.ndarray, list, dict, set, *GENERATORS)
ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
CURE = "keep what changes in an attribute that start sets, and draw chance from self.rng"


def methods_of(kind: type[OwnWorld]) -> list[FunctionType]:
    """All that the user wrote for `kind` and its parents."""
    members = (member for one in kind.__mro__ if one is not OwnWorld for member in vars(one).values())
    functions = (getattr(member, "fget", getattr(member, "__func__", member)) for member in members)
    return [function for function in functions if isfunction(function)]


class Outside:
    """The arrays, lists and generators of its class and its module that a world's code reaches."""

    def __init__(self, kind: type[OwnWorld]) -> None:
        self._things: dict[str, tuple[str, Any]] = {}
        functions = methods_of(kind)
        for function in functions:  # which grows
            for place, name, thing in _reached(function, kind):
                if isinstance(getattr(thing, "__self__", None), GENERATORS):
                    raise InputError(f"{place}: {name} does not follow the run's seed; use self.rng")
                if isinstance(thing, CHANGEABLE):
                    self._things.setdefault(name, (place, thing))
                elif isfunction(thing) and thing.__globals__ is function.__globals__:
                    functions += [thing] * (thing not in functions)
        self._contents = {name: _content(thing) for name, (_, thing) in self._things.items()}

    def check(self) -> None:
        for name, (place, thing) in self._things.items():
            if _content(thing) != self._contents[name]:
                raise InputError(f"{place}: {name} is shared by all flights, and it has changed; {CURE}")


def _reached(function: FunctionType, kind: type[OwnWorld]) -> Iterator[tuple[str, str, Any]]:
    """The place, name and value of each global and class attribute that `function` reads."""
    steps = list(instructions(function.__code__))
    for index, (line, step) in enumerate(steps):
        place, name = f"{function.__code__.co_filename}, line {line}", step.argval
        if step.opname == "STORE_GLOBAL":
            raise InputError(f"{place}: the global {name} would be lost when a run is resumed; {CURE}")
        if step.opname in ATTRIBUTE and not hasattr(OwnWorld, name):
            yield place, name, getattr(kind, name, None)
        if step.opname == "LOAD_GLOBAL":
            thing = function.__globals__.get(name)
            for _, dot in takewhile(lambda later: later[1].opname in ATTRIBUTE, steps[index + 1 :]):
                if ismodule(thing):
                    name, thing = f"{name}.{dot.argval}", getattr(thing, dot.argval, None)
            yield place, name, thing


def _content(thing: Any) -> int | None:
    with suppress(Exception):  # a list of lambdas, say
        return hash(pickle.dumps(thing))
    return None
