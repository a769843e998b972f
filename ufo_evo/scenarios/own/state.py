"""The attributes of a user's world: copied for each tick, and packed for a checkpoint."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

PLAIN = {bool, int, float, str, type(None)}
SEQUENCES: dict[str, type] = {"list": list, "tuple": tuple}
KEPT = "NumPy arrays, numbers and text, or lists, tuples and dicts of those"
Arrays = dict[str, NDArray[Any]]


def copied(value: Any) -> Any:
    """Returns a deep copy. Raises a TypeError with the type's name if a checkpoint cannot hold it."""
    kind = type(value)
    if kind in PLAIN:
        return value
    if kind is np.ndarray or isinstance(value, np.generic):
        if value.dtype.hasobject:
            raise TypeError("array of Python objects")
        return value.copy()
    if kind is complex:
        return value
    if kind is list or kind is tuple:
        return kind(map(copied, value))
    if kind is dict:
        return {key if type(key) is str else copied(key): copied(item) for key, item in value.items()}
    raise TypeError(kind.__name__)


def sharing_data(values: dict[str, Any]) -> tuple[str, str] | None:
    """Returns the names of two values that share data, if any do. Copying would break that link."""
    arrays = [(name, value) for name, value in values.items() if isinstance(value, np.ndarray)]
    for (first, one), (second, other) in combinations(arrays, 2):
        if np.shares_memory(one, other):
            return first, second
    owners: dict[int, str] = {}
    for name, value in values.items():
        for part in _mutable_parts(value):
            if (owner := owners.setdefault(id(part), name)) != name:
                return owner, name
    return None


def _mutable_parts(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray | list | dict):
        yield value
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _mutable_parts(item)


def packed(value: Any, arrays: Arrays, prefix: str) -> Any:
    """Returns `value` in JSON's types. Its arrays go into `arrays`, under names that begin with `prefix`."""
    if type(value) in PLAIN:
        return value
    if isinstance(value, np.ndarray | np.generic):
        arrays[name := f"{prefix}{len(arrays)}"] = np.asarray(value)
        return ["array" if isinstance(value, np.ndarray) else "scalar", name]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    items = value.items() if isinstance(value, dict) else value
    return [type(value).__name__, *(packed(item, arrays, prefix) for item in items)]


def unpacked(value: Any, arrays: Arrays) -> Any:
    match value:
        case ["array", name]:
            return arrays[name]
        case ["scalar", name]:
            return arrays[name][()]
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case [kind, *items]:
            return SEQUENCES.get(kind, dict)(unpacked(item, arrays) for item in items)
    return value
