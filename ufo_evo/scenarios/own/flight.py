"""Runs an object of the user's class, checks all that it returns, and takes a `Snapshot` after each tick.

Thanks to the snapshots, a tick that fails changes nothing, and a copied or resumed world goes on exactly.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ufo_evo.scenarios.own import kernels
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.blocks import is_ready
from ufo_evo.scenarios.own.rules import BadResult, Rules
from ufo_evo.scenarios.own.scene import FLYING, LATE, Given, Scene
from ufo_evo.scenarios.own.sensing import sensing_for, things_of
from ufo_evo.scenarios.own.state import KEPT, copied, sharing_data
from ufo_evo.scenarios.own.things import COLUMNS, read_things, rearrange, things_text
from ufo_evo.sim.fleet import Doubles, Flags, Ints

REWARD = "the reward that step returns"
PLACED = "_placed"  # an attribute that lists the user's things that are in `things`


class Snapshot(NamedTuple):
    """A flight between two ticks. Nothing in it is ever changed, so copies of a world share it."""

    values: dict[str, Any]
    """The attributes of the user's object."""
    rng_state: Mapping[str, Any]
    ticks: int
    senses: dict[str, Doubles]
    """What `sense` returned, by species."""


class Flight:
    """Its arrays have a row for each UFO of every species. The caller fills `rows` before each tick."""

    def __init__(self, rules: Rules, scene: Scene, snapshot: Snapshot, rng: Generator) -> None:
        """`rng` is overwritten and reused, since making a new one is slow."""
        self.rules, self.scene, self.snapshot, count = rules, scene, snapshot, scene.count
        before, ends = np.full((2, count), LATE, np.int8)  # UFOs that an excerpt leaves out stay ended.
        self.rows = kernels.Rows(
            before, ends, np.zeros(count, np.int64), np.zeros((count, len(rules.outputs))),
            np.zeros((count, 2)), np.zeros((1 + len(rules.counter_names), count)),
        )  # fmt: skip
        self.rows.places[:] = snapshot.values.get("position", 0)
        rng.bit_generator.state = snapshot.rng_state
        measured = dict(zip(rules.counter_names, self.rows.earned[1:], strict=True))
        self._fixed: dict[str, Any] = {"size": scene.size} if scene.map else {}
        """Attributes that come from the settings, and are no part of the state."""
        if scene.parameters:
            self._fixed["parameters"] = MappingProxyType({**rules.kind.parameters, **scene.parameters})
        self.world = object.__new__(rules.kind)
        self.traits, self._output_scale = np.ones((len(rules.traits), count)), np.ones_like(self.rows.outputs)
        traits = dict(zip(rules.traits, self.traits, strict=True))
        self.given = Given(scene, ends, self.rows.ages, snapshot.ticks, rng, measured, traits)
        self.world._given = self.given
        self._give_copies(snapshot.values, "step")

    def give_traits(self, rows: Ints, traits: Doubles) -> None:
        """`traits` is (trait, UFO). With instincts, outputs are shares of a top speed that may be one."""
        self.traits[:, rows] = traits
        if self.rules.instincts:
            self._output_scale.T[:] = self.rules.speed * self.given.traits.get("top_speed", 1)

    def start(self) -> None:
        world, scene, middle = self.world, self.scene, np.divide(self.scene.size, 2)
        self.rows.ends[:] = FLYING
        world.position = np.tile(middle, (scene.count, 1))
        if scene.map and OwnWorld.touches_wall(world, middle)[0]:
            world.position[:] = scene.free_cell_near(middle)
        if kinds := [*self.rules.instincts, *self.rules.tools]:
            world.things = {kind: np.empty((0, COLUMNS)) for kind in kinds}
            self._place_things()
        self.rules.kind.__init__(world)
        world.start()
        made = {name: value for name, value in vars(world).items() if name not in self._fixed}
        self._give_copies(made, "start")  # This comes first, as it refuses a list that contains itself.
        if shared := sharing_data(made):
            problem = "self.{1} and self.{0} share their numbers, which a checkpoint cannot keep"
            raise BadResult("start", shared[1], problem.format(*shared), "give one a .copy()")
        if self.rows.ends.any():
            raise BadResult("start", None, "a life cannot end before its first tick", "end it in step")
        self._check_position("start", self.rows.ends)
        self._sense_and_snapshot("start")

    def adapt(self) -> None:
        """Brings the user's object into line with a new scene, between two ticks."""
        self._place_things()
        if self.rules.has_on_change:
            self.world.on_change()
        self._check_position("on_change", self.rows.ends)
        self._sense_and_snapshot("on_change")

    def _place_things(self) -> None:
        if tools := self.rules.tools:
            before = read_things(vars(self.world).get(PLACED, ""), tools)
            things = {kind: things_of(self.world, kind) for kind in tools}
            rearrange(things, before, self.scene.placed, tools, self.scene.size)
            self.world.things |= things
            vars(self.world)[PLACED] = things_text(self.scene.placed)

    def tick(self) -> bool:
        """Returns whether any life has ended. Leaves the positions before any birth in `rows.places`."""
        world, given, rows = self.world, self.given, self.rows
        given.ticks += 1
        if self.rules.traits:  # Their measures are the last.
            rows.earned[-len(self.traits) :] = self.traits
        reward: Any = world.step(rows.outputs * self._output_scale)
        self._check_position("step", rows.before)
        if not is_ready(reward, rows.before.shape):
            reward = checked("step", REWARD, reward, rows.before, 1).ravel()
        has_ended, is_finite = kernels.end_step(rows, self.scene.longest, world.position, reward)
        if not is_finite:
            checked("step", REWARD, reward, rows.before, 1)
            checked("step", "a measure", rows.earned.T, rows.before, len(rows.earned))
        if has_ended and self.rules.is_continuous:
            who = rows.ends != rows.before
            given.ends, rows.ages[who] = rows.before.copy(), 0
            world.born(who)
            self._check_position("born", rows.before)
        self._sense_and_snapshot("step")
        given.ends = rows.ends
        return rows.ends.tobytes() != rows.before.tobytes()

    def _check_position(self, method: str, ends: Flags) -> None:
        position = vars(self.world).get("position")
        self.world.position = checked(method, "self.position", position, ends, 2, "position").copy()

    def _sense_and_snapshot(self, method: str) -> None:
        answer, given, rules = self.world.sense(), self.given, self.rules
        if rules.instincts:
            senses = {"": sensing_for(rules, self.scene).sense(self.world, answer)}
        else:
            senses = self._checked_senses(answer)
        values = vars(self.world)
        for name in self._fixed:
            del values[name]
        self._give_copies(values, method)
        self.snapshot = Snapshot(values, given.rng.bit_generator.state, given.ticks, senses)

    def _checked_senses(self, answer: Any) -> dict[str, Doubles]:
        given, senses = self.given, {}
        for name, species in self.rules.species.items():
            what, own, ends = "what sense returns", answer, given.ends
            if name:
                rows, what = self.scene.rows[name], f"{what} for {name}"
                own, ends = answer.get(name) if isinstance(answer, dict) else answer, ends[rows]
                if isinstance(own, np.ndarray) and own.shape[:1] == given.ends.shape:
                    own = own[rows]
            senses[name] = checked("sense", what, own, ends, len(species.inputs))
        return senses

    def _give_copies(self, values: dict[str, Any], method: str) -> None:
        """Gives the user's object copies of `values`, so that those never change and share no data."""
        copies = self._fixed.copy()
        for name, value in values.items():
            try:
                copies[name] = copied(value)
            except (TypeError, RecursionError) as error:
                problem = f"a checkpoint cannot hold self.{name} ({error})"
                raise BadResult(method, name, problem, f"keep only {KEPT} in attributes") from None
        self.world.__dict__ = copies


def checked(
    method: str, what: str, value: Any, ends: Flags, columns: int, attribute: str | None = None
) -> Doubles:
    """Returns `value` as an array (UFO, columns), or raises. The rows of dead UFOs may hold any number."""
    if is_ready(value, (len(ends), columns)) and what is not REWARD and kernels.are_finite(value, ends):
        return value
    numbers = np.empty((len(ends), columns))
    try:
        array = np.asarray(value)
    except ValueError:  # rows of different lengths
        array = np.asarray(None)
    is_real, is_reward = array.dtype.kind in "biuf", what is REWARD
    if is_real and array.shape == numbers.shape and not is_reward:
        numbers[:] = array
    elif is_real and columns == 1 and (array.shape == ends.shape or (is_reward and not array.ndim)):
        numbers[:, 0] = array
    else:
        found = f"has shape {array.shape}" if is_real else " ".join(f"is {value!r:.40}".split())
        shape = ends.shape if is_reward else numbers.shape
        cure = f"it must be numbers in shape {shape}, with a row for each UFO"
        raise BadResult(method, attribute, f"{what} {found}", cure)
    if not kernels.are_finite(numbers, ends):
        flying = numbers[ends == FLYING]
        raise BadResult(method, attribute, f"{what} holds {flying[~(abs(flying) <= kernels.LARGEST)][0]:g}")
    return numbers
