"""CMA-ES with an ask-and-tell interface: the caller asks for candidates, scores them and tells the scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
# The library's own __getstate__ rounds its covariance to a symmetric one, which would change a resumed run.
# Its generator is seeded anew in each generation, and its record of scores only serves a rule for stopping.
UNSAVED = ("_rng", "_funhist_values")


class CmaOptimiser:
    def __init__(self, mean: Vectors, sigma: float, candidates: int, mirrored: bool = False) -> None:
        """If `mirrored`, each step from the mean is tried against its opposite."""
        from cmaes import CMA  # it loads SciPy's statistics, which would double the window's start

        self._cma, self._mirrored = CMA(mean, sigma, population_size=candidates), mirrored

    @property
    def mean(self) -> Vectors:
        return self._cma.mean.copy()

    def seed(self, seed: int) -> None:
        self._cma.reseed_rng(seed)

    def ask(self) -> Vectors:
        """Returns (candidate, gene). If mirrored, the last is the opposite of the first, and so on."""
        mirrors = self._cma.population_size // 2 if self._mirrored else 0
        drawn = np.array([self._cma.ask() for _ in range(self._cma.population_size - mirrors)])
        return np.concatenate([drawn, 2 * self.mean - drawn[:mirrors][::-1]])

    def tell(self, candidates: Vectors, scores: Vectors) -> None:
        """Move towards the candidates with the highest `scores`."""
        if self._mirrored:  # If a step and its opposite both won, they would cancel and shrink the search.
            scores = scores - scores[::-1]
        self._cma.tell(list(zip(candidates, -scores, strict=True)))

    def state(self) -> dict[str, Any]:
        return {f"cma.{name}": value for name, value in vars(self._cma).items() if name not in UNSAVED}

    def restore(self, state: Mapping[str, Any]) -> None:
        for name, value in state.items():
            if name.startswith("cma."):
                setattr(self._cma, name.removeprefix("cma."), value)
