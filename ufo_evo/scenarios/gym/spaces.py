"""Maps a Gymnasium task's spaces to a network's inputs and outputs. The labels state each mapping."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from gymnasium import spaces

from ufo_evo.network import Floats
from ufo_evo.scenarios.own.kernels import LARGEST

# Tasks declare a speed's bounds far beyond its usual values. If scaled by those, Acrobot takes seven times
# as many steps to solve. So a range that is centred on zero is not scaled, if its bounds are within this.
MODEST = 30
UNBOUNDED = 1e6  # A larger bound stands for infinity.
Decoder = Callable[[Sequence[float]], Any]


class UnsupportedSpace(Exception):
    """Raised for a space that a network of a fixed size cannot represent."""


class Observations:
    """An observation becomes inputs by Gymnasium's `flatten`, and then by scaling each number."""

    def __init__(self, space: Any, shrinks: bool) -> None:
        names, flat = [*_input_names(space, "obs")], spaces.flatten_space(space)
        bounds = zip(flat.low.tolist(), flat.high.tolist(), strict=True)
        self.middles, self.halves = np.transpose([_scaling(*pair, shrinks) for pair in bounds])
        self.labels = tuple(map(_label, names, self.middles, self.halves))
        self._flatten = None if isinstance(space, spaces.Box) else partial(spaces.flatten, space)

    def inputs(self, observations: Sequence[Any]) -> Floats:
        """Returns an array (observation, input)."""
        rows = np.array([*map(self._flatten, observations)] if self._flatten else observations, float)
        if not abs(rows).max() <= LARGEST:
            raise ValueError(f"an observation cannot be {rows[~(abs(rows) <= LARGEST)][0]:g}")
        return (rows.reshape(len(rows), -1) - self.middles) / self.halves


def _input_names(space: Any, name: str) -> Iterator[str]:
    """Yields a name for each number, in the order of `flatten`."""
    if isinstance(space, spaces.Discrete):
        yield from (f"{name} == {space.start + k}" for k in range(space.n))
    elif isinstance(space, spaces.Box | spaces.MultiBinary):
        yield from _elements(space, name)
    else:
        for part, own_name in _parts(space, name):
            yield from _input_names(part, own_name)


def _scaling(low: float, high: float, shrinks: bool) -> tuple[float, float]:
    """What to subtract from a number with these bounds, and what to divide it by then."""
    reach, middle = max(abs(low), abs(high)), (low + high) / 2
    is_modest = low <= 0 <= high and abs(middle) <= 1 and reach <= MODEST
    if shrinks and not is_modest and low < high and reach < UNBOUNDED:
        return float(f"{middle:g}"), float(f"{(high - low) / 2:g}")
    # A number that stays far below 1 would need huge weights to count.
    return 0, float(f"{reach:.2g}") if 0 < reach < 1 else 1


def actions(space: Any, name: str = "action") -> tuple[list[str], Decoder]:
    """The labels of the outputs, and a function from their values, each from -1 to 1, to an action."""
    if isinstance(space, spaces.Discrete):
        first, name = int(space.start), f"{name} =" if name.endswith("]") else name
        labels = [f"{name} {first + k} if largest" for k in range(space.n)]
        return labels, lambda outputs: first + outputs.index(max(outputs))
    if isinstance(space, spaces.MultiBinary):
        labels = [f"{element} = 1 if above 0" for element in _elements(space, name)]
        return labels, lambda outputs: _shaped([output > 0 for output in outputs], space)
    if isinstance(space, spaces.Box):
        return _box_actions(space, name)
    each_labels, decoders = zip(*(actions(*part) for part in _parts(space, name)), strict=True)
    slices = [slice(*ends) for ends in pairwise(accumulate(map(len, each_labels), initial=0))]

    def decode(outputs: Sequence[float]) -> Any:
        values = [decoder(outputs[own]) for decoder, own in zip(decoders, slices, strict=True)]
        if isinstance(space, spaces.Dict):
            return dict(zip(space, values, strict=True))
        return tuple(values) if isinstance(space, spaces.Tuple) else _shaped(values, space)

    return [label for labels in each_labels for label in labels], decode


def _box_actions(space: Any, name: str) -> tuple[list[str], Decoder]:
    if not space.is_bounded():
        raise UnsupportedSpace(f"{name} is an unbounded Box")
    bounds = np.column_stack([space.low.ravel(), space.high.ravel()]).tolist()

    def decode(outputs: Sequence[float]) -> Any:
        pairs = zip(outputs, bounds, strict=True)
        values = [low + (high - low) * (output + 1) / 2 for output, (low, high) in pairs]
        return _shaped(values if space.dtype.kind == "f" else np.round(values), space)

    pairs = zip(_elements(space, name), bounds, strict=True)
    return [_label(element, (low + high) / 2, (high - low) / 2) for element, (low, high) in pairs], decode


def _parts(space: Any, name: str) -> list[tuple[Any, str]]:
    """The spaces that `space` is made of, with their names."""
    if isinstance(space, spaces.Dict):
        return [(part, f"{name}[{key!r}]") for key, part in space.items()]
    if isinstance(space, spaces.Tuple):
        return [(part, f"{name}[{index}]") for index, part in enumerate(space)]
    if isinstance(space, spaces.MultiDiscrete):
        sizes = zip(space.nvec.flat, space.start.flat, _elements(space, name), strict=True)
        return [(spaces.Discrete(n, start=start), element) for n, start, element in sizes]
    raise UnsupportedSpace(f"{name} is a {type(space).__name__}")


def _elements(space: Any, name: str) -> list[str]:
    return [name + "".join(f"[{k}]" for k in index) for index in np.ndindex(space.shape)]


def _shaped(values: Any, space: Any) -> Any:
    return np.array(values, space.dtype).reshape(space.shape)


def _label(name: str, middle: float, half: float) -> str:
    """The formula that takes `name` from `middle` ± `half` to ±1."""
    centred = f"({name} {'-' if middle > 0 else '+'} {abs(middle):g})" if middle else name
    return centred if half == 1 else f"{centred} / {half:g}"
