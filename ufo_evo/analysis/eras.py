"""Progress in a world with two species. Their live figures stay level while both improve, so `report` flies
each side's past champions against a fixed opponent, and against each other's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.runs.champion import Era
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenario import Measure

MOST_ERAS = 10
SECONDS = 15.0  # in one flight
RULE_FLIGHTS = 2  # for a point of a curve; a cell of the table has one


@dataclass(frozen=True)
class Side:
    """One species, with the exam against its fixed opponent."""

    exam: Exam
    eras: list[Era]

    @classmethod
    def of(cls, run: LiveRun, most: int) -> "Side":
        """The last era is the present champion."""
        past = [era for era in run.eras if era.generation < run.generation]
        eras = [*past, Era(run.generation, run.ticks, run.best_at_hand())]
        kept = np.linspace(0, len(eras) - 1, min(most, len(eras))).round().astype(int)
        exam = Exam.of(smaller_fleet(run.settings).replace(seconds=SECONDS), RULE_FLIGHTS)
        return cls(exam, [eras[index] for index in kept])

    @property
    def measure(self) -> Measure:
        return self.exam.scenario.headlines()[0]

    @property
    def rules(self) -> list[str]:
        return [name for name in self.exam.baselines() if name != "random"]

    def fly(self, name: str, genome: Genome | None = None) -> float:
        return self.exam.run(name, genome).measures[self.measure.key]

    def against(self, other: "Side", era: Era) -> "Side":
        """This side, with an exam of one flight against an era of the `other`."""
        s = other.exam.settings
        network = NeuralNetwork(other.exam.scenario.topology_for(s), era.genome)
        return replace(self, exam=replace(self.exam, trials=1).against(s.species, "an era", network))


@dataclass(frozen=True)
class ArmsRace:
    sides: Sequence[Side]
    curves: list[list[float]]
    """(side, era), against the fixed opponent."""
    baselines: list[dict[str, float]]
    table: list[list[float]]
    """(the second side's era, the first side's era), in the second side's measure."""

    @classmethod
    def of(cls, run: LiveRun, most: int, on_progress: Callable[[float], None]) -> "ArmsRace":
        first, second = sides = [Side.of(one, most) for one in run.species]
        curves = [[side.fly("brain", era.genome) for era in side.eras] for side in sides]
        baselines = [{name: side.fly(name) for name in side.rules} for side in sides]
        table: list[list[float]] = []
        for era in second.eras:
            on_progress((len(table) + 1) / (len(second.eras) + 1))
            table.append([second.against(first, other).fly("brain", era.genome) for other in first.eras])
        return cls(sides, curves, baselines, table)

    def as_dict(self) -> dict[str, Any]:
        species = {
            side.exam.settings.species: {
                "measure": side.measure.key,
                "opponents": side.exam.opponents,
                "generations": [era.generation for era in side.eras],
                "values": curve,
                "baselines": baselines,
            }
            for side, curve, baselines in zip(self.sides, self.curves, self.baselines, strict=True)
        }
        return {"species": species, "table": self.table}
