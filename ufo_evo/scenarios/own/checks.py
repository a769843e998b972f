"""Checks of a user's class: what it must have, and mistakes that would otherwise go unnoticed."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from numbers import Real
from typing import Any

import numpy as np

from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.bytecode import instructions, methods_of
from ufo_evo.scenarios.own.declarations import UFO, WALL, Instinct, Parameter, Tool
from ufo_evo.scenarios.own.kernels import COUNTERS
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import SHARED_COUNTERS
from ufo_evo.world.pen import colour_of

MAX_INPUTS, MAX_OUTPUTS, MAX_SPECIES = 1000, 16, 8
MAX_KINDS, MAX_TOOLS, MAX_NUMBER = 16, 6, 8
# Names that a user might guess, and the method that each one means.
HOOKS = {"start": "start", "setup": "start", "reset": "start", "draw": "draw", "render": "draw"}
# A world may use one of these names for a purpose of its own, provided that its code reads it.
OPTIONAL = (
    "species", "continuous", "parameters", "measures", "baselines", "goals", "instincts", "tools",
    "inherited_traits", "causes_of_death",
)  # fmt: skip
# A measure or a baseline cannot have one of these names.
TAKEN = (*SHARED_COUNTERS, *COUNTERS, "ufo_seconds", "score", "interval", "pilot", "seed", "random")


def problems_of(kind: type[OwnWorld]) -> Iterator[tuple[str, str]]:
    """Yields each attribute that is wrong, with a message that says how to fix it."""
    used = names_used(kind)
    has_instincts = kind.instincts if "instincts" not in used else _has_declarations(kind.instincts)
    needless = ("inputs", "outputs", "sense") if has_instincts else ("speed",)
    for attribute, (fits, cure) in _needs(kind).items():
        value = getattr(kind, attribute, None)
        has_another_use = attribute in OPTIONAL and attribute in used and not _has_declarations(value)
        if fits(value) or attribute in needless or has_another_use:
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
    if declared(kind, "causes_of_death") and not declared(kind, "continuous"):
        yield "causes_of_death", "causes_of_death are for continuous lives; add continuous = True"
    if declared(kind, "instincts") and declared(kind, "species"):
        yield "instincts", "a world cannot have both instincts and species; remove one of them"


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


def _has_declarations(value: Any) -> bool:
    return isinstance(value, dict) and any(
        isinstance(one, Instinct | Parameter | Tool) for one in value.values()
    )


def _is_key(value: Any) -> bool:
    """Whether `value` can be part of a setting's name."""
    return _is_name(value) and bool(re.fullmatch("[a-z]+(_[a-z]+)*", value))


def _is_colour(value: Any) -> bool:
    with suppress(ValueError):
        return bool(colour_of(value))
    return False


def _is_instinct(kind: Any, one: Any) -> bool:
    is_sized = isinstance(one, Instinct) and _is_length(one.sight) and one.number in range(1, MAX_NUMBER + 1)
    return _is_key(kind) and is_sized and _is_colour(one.colour)


def _is_tool(kind: Any, one: Any) -> bool:
    is_placeable = _is_key(kind) and kind not in (UFO, WALL) and isinstance(one, Tool)
    return is_placeable and _is_length(one.radius) and _is_colour(one.colour)


def _is_cause(name: Any, one: Any) -> bool:
    is_pair = isinstance(one, tuple) and len(one) == 2
    return _is_key(name) and is_pair and isinstance(one[0], str) and _is_colour(one[1])


def _is_parameter(value: Any) -> bool:
    if not isinstance(value, Parameter):
        return True
    numbers = [value.default, *value.stops] if np.iterable(value.stops) else []
    are_numbers = len(numbers) > 2 and all(type(one) in (int, float) and np.isfinite(one) for one in numbers)
    return are_numbers and numbers[1:] == sorted(numbers[1:]) and numbers[1] <= value.default <= numbers[-1]


def _is_baseline(name: Any, value: Any) -> bool:
    """A rule may come with the traits that it flies with."""
    rule, traits = value if isinstance(value, tuple) and len(value) == 2 else (value, {})
    are_traits = isinstance(traits, dict) and all(
        _is_length(one) and 0.5 <= one <= 2 for one in traits.values()
    )
    return _is_name(name) and callable(rule) and are_traits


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
        "parameters": (
            lambda value: isinstance(value, dict) and all(map(_is_parameter, value.values())),
            'use a dict, as in {"food": 40}; a Parameter needs rising stops, and a default within them',
        ),
        "instincts": (
            lambda value: is_table(value, _is_instinct, False) and len(value) <= MAX_KINDS,
            f'give up to {MAX_KINDS} names in lower case, as in {{"rock": Instinct(sight=200)}}, each with a '
            f"sight above 0, a number from 1 to {MAX_NUMBER} and a colour that a pen takes",
        ),
        "speed": (_is_length, "give a UFO's top speed in px/s, as in speed = 100"),
        "tools": (
            lambda value: is_table(value, _is_tool, False) and len(value) <= MAX_TOOLS,
            f'give up to {MAX_TOOLS} names in lower case, other than ufo and wall, as in {{"rock": '
            'Tool("Click to place a rock")}, each with a radius above 0 and a colour that a pen takes',
        ),
        "inherited_traits": (
            lambda value: value == () or (_are_labels(value, MAX_KINDS) and all(map(_is_key, value))),
            f'give up to {MAX_KINDS} names in lower case, as in ("top_speed", "size")',
        ),
        "causes_of_death": (
            lambda value: is_table(value, _is_cause, False),
            'give names in lower case with words and a colour, as in {"rock": ("hit a rock", "red")}',
        ),
        "measures": (
            lambda value: is_table(value, lambda name, unit: _is_name(name) and isinstance(unit, str)),
            f'give names other than {", ".join(TAKEN)} with their units, as in {{"meals": "per life"}}',
        ),
        "baselines": (
            lambda value: is_table(value, _is_baseline),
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
