"""A user's own operators, wrapped so that a mistake in one is named and cannot harm the pool."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from math import isfinite
from numbers import Integral, Real
from reprlib import repr as short_repr
from typing import Any

import numpy as np
from numpy.random import Generator

from ufo_evo.errors import InputError
from ufo_evo.evolution.selection import Fitness
from ufo_evo.network import MAX_WEIGHT, Genome

Function = Callable[..., Any]
# Keyed by "selection", "crossover", "mutation" or "fitness".
Custom = Mapping[str, Function]


def checked(role: str, function: Function) -> Function:
    def refuse(result: Any, cure: str) -> InputError:
        name = getattr(function, "__name__", "function")
        return InputError(f"{role}: {name} returned {short_repr(result)}; return {cure}")

    def select(fitness: Fitness, rng: Generator) -> tuple[int, int]:
        result = function(fitness.copy(), rng)
        ranks = list(result) if np.iterable(result) else []
        if len(ranks) != 2 or not all(isinstance(r, Integral) and 0 <= int(r) < len(fitness) for r in ranks):
            raise refuse(result, f"two whole numbers from 0 to {len(fitness) - 1}")
        return int(ranks[0]), int(ranks[1])

    def vary(*arguments: Any) -> Genome:
        *parents, rng = arguments
        result = function(*(parent.copy() for parent in parents), rng)
        with suppress(TypeError, ValueError):
            child = np.asarray(result, np.float64)
            if child.shape == parents[0].shape and np.isfinite(child).all():
                return child.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float32)
        raise refuse(result, f"an array of {len(parents[0])} finite numbers")

    def score(subject: Any) -> float:
        result = function(subject)
        if not isinstance(result, Real) or not isfinite(result):
            raise refuse(result, "a finite number")
        return float(result)

    if role == "selection":
        return select
    return score if role == "fitness" else vary
