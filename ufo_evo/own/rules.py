"""A user's class, and the messages that name the line of a mistake in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np

from ufo_evo.errors import InputError
from ufo_evo.own.base import OwnWorld
from ufo_evo.own.declared import Declared
from ufo_evo.own.flight import Unsound
from ufo_evo.own.kernels import LARGEST
from ufo_evo.own.mistakes import place_in, place_of, user_error
from ufo_evo.own.outside import Outside, methods_of


class Rules:
    def __init__(self, kind: type[OwnWorld], place: str) -> None:
        """`place` is the class's file and line, to report a mistake that is in none of its methods."""
        self.kind, self.place, self.declared = kind, place, Declared(kind)
        self._files = {method.__code__.co_filename for method in methods_of(kind)}

    @cached_property
    def outside(self) -> Outside:
        return Outside(self.kind)

    @contextmanager
    def reporting(self, method: str, repeat: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Turns an error in the block into an `InputError`. `repeat` makes it again, to trace a NaN."""
        try:
            with np.errstate(all="ignore"):  # a NaN is reported if it comes to matter
                yield
        except Unsound as error:
            place = self._place(error.method, "STORE_ATTR" if error.attribute else "RETURN", error.attribute)
            raise InputError(f"{place}: {error.problem}; {error.cure or self._origin(repeat)}") from None
        except (Exception, SystemExit) as error:
            raise user_error(error, self._files, self._place(method)) from error

    def _origin(self, repeat: Callable[[], object]) -> str:
        try:
            with suppress(Unsound), np.errstate(all="raise", under="ignore"):
                repeat()
        except FloatingPointError as error:
            return f"it may come from {place_of(error, self._files)} ({error})"
        return f"keep it finite, and within {LARGEST:g}"

    def _place(self, method: str, operation: str = "", name: str | None = None) -> str:
        code = getattr(getattr(self.kind, method, None), "__code__", None)
        return place_in(code, operation, name) if code and code.co_filename in self._files else self.place
