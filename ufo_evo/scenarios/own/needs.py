"""Checks of a user's world class: what it must have, and mistakes that would otherwise go unnoticed."""

from collections.abc import Iterator
from difflib import get_close_matches
from numbers import Real
from typing import Any

from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.mistakes import instructions
from ufo_evo.scenarios.own.outside import methods_of
from ufo_evo.scenarios.own.scenario import OwnSettings

MAX_INPUTS, MAX_OUTPUTS = 1000, 16
# Names that a user might guess, and the method that each one means.
HOOKS = {"start": "start", "setup": "start", "reset": "start", "draw": "draw", "render": "draw"}


def problems_of(kind: type[OwnWorld]) -> Iterator[tuple[str, str]]:
    """Yields each attribute that is wrong, with a message that says how to fix it."""
    for attribute, (fits, cure) in _NEEDS.items():
        if not fits(value := getattr(kind, attribute, None)):
            if value is None or value is getattr(OwnWorld, attribute, None):
                yield attribute, f"{kind.__name__} has no {attribute}; {cure}"
            else:
                yield attribute, f"{attribute} cannot be {value!r:.40}; {cure}"
    for name, value in _unused(kind).items():
        if not callable(value) and name in ("life_seconds", *OwnSettings.defaults):
            yield name, f'{name} does nothing here; write settings = {{"{name}": {value!r:.40}}}'
        for close in get_close_matches(name, HOOKS, cutoff=0.75) if callable(value) else ():
            if getattr(kind, hook := HOOKS[close]) is getattr(OwnWorld, hook):
                yield name, f"nothing calls {name}; did you mean {hook}?"


def _unused(kind: type[OwnWorld]) -> dict[str, Any]:
    """The members that neither we nor its own code ever read."""
    steps = (step for method in methods_of(kind) for _, step in instructions(method.__code__))
    used = {step.argval for step in steps if isinstance(step.argval, str)} | {*dir(OwnWorld), *_NEEDS}
    return {name: value for name, value in vars(kind).items() if name not in used}


def _are_labels(value: object, most: int) -> bool:
    is_sized = isinstance(value, list | tuple) and 0 < len(value) <= most
    return is_sized and all(isinstance(label, str) for label in value)  # type: ignore[attr-defined]


def _is_length(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) <= 100_000


_NEEDS: dict[str, tuple[Any, str]] = {
    "inputs": (
        lambda value: _are_labels(value, MAX_INPUTS),
        f'give it up to {MAX_INPUTS} labels, as in inputs = ["height", "speed"]',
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
    "unit": (lambda value: isinstance(value, str), "use text in quotes"),
    "settings": (
        lambda value: isinstance(value, dict) and "scenario" not in value,
        'use a dict of settings other than scenario, as in {"population": 100}',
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
