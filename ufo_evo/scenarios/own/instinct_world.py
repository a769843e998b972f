"""A user's world whose brains are made of instincts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ufo_evo.network import Floats, NeuralNetwork, Topology
from ufo_evo.scenarios.own.declarations import UFO, WALL
from ufo_evo.scenarios.own.habits import leaning_of
from ufo_evo.scenarios.own.instinct_kernels import follow_instincts
from ufo_evo.scenarios.own.instincts import Sight, Vectors, cut_to_one, inputs_of, pushes, sights_in
from ufo_evo.scenarios.own.sensing import KNOWN, sensing_for
from ufo_evo.scenarios.own.world import OwnSpecies
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import TICKS, Fleet
from ufo_evo.sim.forward import BATCH, Pairs


class InstinctWorld(OwnSpecies):
    batch = BATCH

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        topology = super().topology_for(settings)
        return replace(topology, output_activation="none", instincts=tuple(cls.rules.instincts))

    @classmethod
    def senses_in_file(cls) -> dict[str, Any]:
        instincts = {
            name: {"sight": float(one.sight), "number": int(one.number), "need": str(one.need)}
            | {key: bool(getattr(one, key)) for key in ("moves", "fades", "walls_hide")}
            for name, one in cls.rules.instincts.items()
        }
        return {"instincts": instincts, "speed": cls.rules.speed, "radius": float(cls.rules.kind.radius)}

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.pairs = Pairs.room(2, self.topology.one_network.size, clones=False)

    def goes_on_after(self, key: str) -> bool:
        return key in (f"lock_{name}" for name in self.rules.instincts) or super().goes_on_after(key)

    @property
    def known_kinds(self) -> list[str]:
        """The kinds of thing that the fleet has had the chance to see."""
        bits = self.arena.snapshot.values[KNOWN]
        return [name for bit, name in enumerate(self.rules.instincts) if bits >> bit & 1]

    @property
    def present_kinds(self) -> list[str]:
        things = self.arena.snapshot.values["things"]
        return [name for name in self.rules.instincts if name in (UFO, WALL) or len(things[name])]

    def leanings(self) -> dict[str, float]:
        """The older half is left out: it would lean away from danger even if nothing were inherited."""
        young = self.fleet.counters[TICKS].argsort(kind="stable")[: len(self.fleet) // 2 + 1]
        usual, leanings = NeuralNetwork(self.topology, self.fleet.genes[:, young].mean(axis=1)), {}
        for name in self.present_kinds:
            if name not in self.scene.unseen:
                instinct = self.rules.instincts[name]
                leanings[instinct.words or name] = leaning_of(
                    usual.instinct(name), instinct, self.rules.speed
                )
        return leanings

    def adapt(self) -> list[str]:
        known = self.known_kinds
        super().adapt()
        return [name for name in self.known_kinds if name not in known]

    def observe(self) -> None:
        self._think()

    def _think(self) -> None:
        fleet, kinds = self.fleet, sensing_for(self.rules, self.scene).kinds
        follow_instincts(
            self.arena.snapshot.senses[""], fleet.row, fleet.end, kinds, self.rules.speed, self.pairs,
            self.brains, fleet.orders,
        )  # fmt: skip

    def sights(self, slots: slice = slice(None)) -> dict[str, Sight]:
        return sights_in(self.arena.snapshot.senses[""][self.fleet.row[slots]], self.rules.instincts)

    def _answer_of(self, rule: Callable[..., Any]) -> Any:
        """A baseline is given the sights, and returns its pushes as complex numbers."""
        return cut_to_one(np.asarray(rule(self.sights()), complex))[..., None].view(float)

    def senses(self) -> Floats:
        """(thing, input): what the first slot's instincts are told of each thing in sight."""
        rows = [
            inputs_of(self.rules.instincts[name], sight, self.rules.speed)[0][0]
            for name, sight in self.sights(slice(1)).items()
        ]
        inputs = np.concatenate(rows).astype(np.float32)
        return inputs[inputs[:, 0] > 0]

    def first_pushes(self) -> dict[str, tuple[Vectors, Vectors]]:
        """By kind, the offset to each thing that the first slot has in sight, and the push from it."""
        found = {}
        for name, sight in self.sights(slice(1)).items():
            instinct = self.rules.instincts[name]
            each = pushes(self.fleet[0].brain.instinct(name), instinct, sight, self.rules.speed)
            found[name] = sight.offset[sight.gap < instinct.sight], each[sight.gap < instinct.sight]
        return found
