"""The only caller of a user's code. Each call gets a copy of the state, and all that it gives is checked.

So a tick that fails has changed nothing, and a world that is copied or resumed goes on as it would have.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.random import PCG64, Generator
from numpy.typing import NDArray

from ufo_evo.errors import InputError
from ufo_evo.scenarios.own.base import FLYING, Given, OwnWorld
from ufo_evo.scenarios.own.mistakes import place_in, place_of, user_error
from ufo_evo.scenarios.own.outside import CURE, Outside, methods_of
from ufo_evo.scenarios.own.pen import Pen, Shapes
from ufo_evo.scenarios.own.state import KEPT, changeable_parts, copied
from ufo_evo.sim.fleet import Doubles, Flags

LARGEST = 1e15  # its square still fits a float32
DRY_RUN_TICKS = 20


class Snapshot(NamedTuple):
    """A flight between two ticks. Nothing in it is ever changed, so copies of a world share it."""

    values: dict[str, Any]
    """The attributes of the user's object."""
    rng_state: dict[str, Any]
    """The state of its generator."""
    ticks: int


class Outcome(NamedTuple):
    snapshot: Snapshot
    ends: Flags
    senses: Doubles
    reward: Doubles


class Rules:
    def __init__(self, kind: type[OwnWorld], place: str) -> None:
        """`place` is the class's file and line, to report a mistake that is in none of its methods."""
        self.kind, self.place, self.outside = kind, place, Outside(kind)
        self._files = {method.__code__.co_filename for method in methods_of(kind)}

    def begin(self, seed: int, count: int, tick_rate: int) -> Outcome:
        self.outside.check()

        def start(world: OwnWorld) -> float:
            world.position = np.tile(np.divide(self.kind.size, 2), (count, 1))
            self.kind.__init__(world)
            world.start()
            return 0.0

        snapshot = Snapshot({}, dict(PCG64(seed).state), 0)
        return self._outcome("start", start, snapshot, np.zeros(count, np.int8), tick_rate, generator())

    def tick(self, now: Snapshot, ends: Flags, outputs: Doubles, tick_rate: int, rng: Generator) -> Outcome:
        """Runs one tick. `rng` is overwritten and reused, since a new one for each tick would be slow."""
        later = Snapshot(now.values, now.rng_state, now.ticks + 1)
        return self._outcome("step", lambda world: world.step(outputs.copy()), later, ends, tick_rate, rng)

    def shapes(self, now: Snapshot, ends: Flags, tick_rate: int) -> list[Shapes]:
        world, pen = self._world(now, ends, tick_rate, generator()), Pen()
        with self._guard("draw"):
            world.draw(pen)
        return pen._shapes

    def dry_run(self, count: int, tick_rate: int) -> None:
        """Flies a few ticks twice, to find most mistakes before a run begins."""

        def fly() -> Iterator[Outcome]:
            outputs, rng = np.random.default_rng(0), generator()
            yield (last := self.begin(0, count, tick_rate))
            self.shapes(last.snapshot, last.ends, tick_rate)
            while last.snapshot.ticks < DRY_RUN_TICKS and (last.ends == FLYING).any():
                orders = outputs.uniform(-1, 1, (count, len(self.kind.outputs)))
                yield (last := self.tick(last.snapshot, last.ends, orders, tick_rate, rng))

        first, second = ([pickle.dumps(outcome[1:]) for outcome in fly()] for _ in range(2))
        if first != second:
            raise InputError(f"{self.place}: two flights from one seed differ; {CURE}")

    def _world(self, now: Snapshot, ends: Flags, tick_rate: int, rng: Generator) -> OwnWorld:
        world = object.__new__(self.kind)
        rng.bit_generator.state = now.rng_state
        world._given = Given(ends.copy(), now.ticks, tick_rate, rng)
        world.__dict__ = copied(now.values)
        return world

    def _outcome(
        self,
        method: str,
        act: Callable[[OwnWorld], Any],
        now: Snapshot,
        ends: Flags,
        rate: int,
        rng: Generator,
    ) -> Outcome:
        world, count, flying = self._world(now, ends, rate, rng), len(ends), ends == FLYING

        def origin() -> str | None:
            """Repeats the call, and names the first line that makes a NaN or an infinity."""
            again = self._world(now, ends, rate, rng)
            try:
                with np.errstate(all="raise", under="ignore"):
                    act(again)
                    again.sense()
            except FloatingPointError as error:
                return f"it may come from {place_of(error, self._files)} ({error})"
            return None

        def numbers(
            what: str, value: Any, shapes: list[tuple[int, ...]], place: Callable[[], str]
        ) -> Doubles:
            """Checks `value` and returns it in `shapes[0]`, with 0 for a UFO whose life is over."""
            array = _as_array(value)
            if array is None or array.shape not in shapes:
                found = f"is {value!r:.40}" if array is None else f"has shape {array.shape}"
                raise InputError(
                    f"{place()}: {what} {' '.join(found.split())}; "
                    f"it must be numbers in shape {shapes[0]}, with a row for each UFO"
                )
            array = np.where(flying, array.T, 0.0).T.reshape(shapes[0])
            if not np.abs(array).max() <= LARGEST:
                stray = array[~(np.abs(array) <= LARGEST)][0]
                cure = origin() or f"keep it finite, and within {LARGEST:g}"
                raise InputError(
                    f"{place()}: {what} holds {stray:g}, at tick {now.ticks} of a flight; {cure}"
                )
            return array

        with self._guard(method):
            reward = act(world)
        if not now.ticks:
            self._kept(world, method)  # first, since it refuses a list that contains itself
            self._refuse_shared(vars(world))
        position = vars(world).get("position")
        position = numbers("self.position", position, [(count, 2)], lambda: self._set_at(method, "position"))
        reward = numbers("the reward that step returns", reward, [(count,), ()], lambda: self._end_of("step"))
        world.position = np.where(flying[:, None], position, now.values.get("position", 0.0))
        with self._guard("sense"):
            senses = world.sense()
        flying, columns = world.alive, len(self.kind.inputs)
        shapes: list[tuple[int, ...]] = [(count, 1), (count,)] if columns == 1 else [(count, columns)]
        senses = numbers("what sense returns", senses, shapes, lambda: self._end_of("sense"))
        snapshot = Snapshot(self._kept(world, method), dict(rng.bit_generator.state), now.ticks)
        return Outcome(snapshot, world._given.ends, senses, reward)

    def _kept(self, world: OwnWorld, method: str) -> dict[str, Any]:
        values = {}
        for name, value in vars(world).items():
            try:
                values[name] = copied(value)
            except (TypeError, RecursionError) as error:
                raise InputError(
                    f"{self._set_at(method, name)}: a checkpoint cannot hold self.{name} ({error}); "
                    f"keep only {KEPT} in attributes"
                ) from None
        return values

    def _refuse_shared(self, values: dict[str, Any]) -> None:
        """Refuses attributes that share data: once copied, a change to one would not show in the other."""
        arrays = [(name, value) for name, value in values.items() if isinstance(value, np.ndarray)]
        shared = [(a, b) for (a, one), (b, other) in combinations(arrays, 2) if np.shares_memory(one, other)]
        owners: dict[int, str] = {}
        for name, value in values.items():
            for part in changeable_parts(value):
                if (owner := owners.setdefault(id(part), name)) != name:
                    shared.append((owner, name))
        for first, second in shared:
            raise InputError(
                f"{self._set_at('start', second)}: self.{second} and self.{first} share their numbers, which "
                "a checkpoint cannot keep; give one a .copy()"
            )

    @contextmanager
    def _guard(self, method: str) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):  # a NaN is reported if it comes to matter
                yield
        except (Exception, SystemExit) as error:
            raise user_error(error, self._files, self._place(method)) from error

    def _end_of(self, method: str) -> str:
        return self._place(method, "RETURN")

    def _set_at(self, method: str, attribute: str) -> str:
        return self._place(method, "STORE_ATTR", attribute)

    def _place(self, method: str, operation: str = "", name: str | None = None) -> str:
        code = getattr(getattr(self.kind, method), "__code__", None)
        return place_in(code, operation, name) if code and code.co_filename in self._files else self.place


def generator() -> Generator:
    return Generator(PCG64(0))


def _as_array(value: Any) -> NDArray[Any] | None:
    """Returns `value` as an array, or None unless it holds real numbers."""
    with suppress(ValueError):
        if (array := np.asarray(value)).dtype.kind in "biuf":
            return array
    return None
