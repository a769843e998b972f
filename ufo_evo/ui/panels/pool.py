"""The list of the pool: the parents, best first."""

from collections.abc import Callable
from functools import partial

from ufo_evo.evolution.pool import Individual
from ufo_evo.runs.live import LiveRun
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import CELL_ROW, Column, Press, Scroll
from ufo_evo.ui.theme import DIM, TEXT, WELL, YELLOW

EDGES = (0.0, 0.08, 0.27, 0.46, 0.83, 1.0)  # of the columns, as shares of the width


def parents_text(individual: Individual) -> str:
    return " + ".join(f"#{parent}" for parent in individual.parents if parent) or "none"


class PoolList:
    def __init__(self, run: LiveRun, press: Press, show_line: Callable[[int], str]) -> None:
        self.run, self.press, self.show_line, self.scroll = run, press, show_line, Scroll()

    def draw(self, column: Column) -> None:
        gui, run, pool = column.gui, self.run, self.run.ga.pool
        # A generational pool is one generation, so it never holds more than the fleet.
        size = min(pool.size, run.settings.population) if run.world.replacement.generational else pool.size
        column.row("In the pool", f"{len(pool.members)} of {size}")
        column.row("Diversity (0 is all alike)", f"{pool.diversity:.3f}")
        column.buttons(("G", "See a birth", partial(self.press, "G")))
        column.cells(("", "UFO", "Fitness", "Parents", "Mutant"), DIM, EDGES)
        rows = max(column.rect.height // gui.px(CELL_ROW) - 1, 1)
        first = self.scroll.visible(len(pool.members), rows).start
        for rank, member in enumerate(pool.members[first : first + rows], first + 1):
            row = column.rect.move_to(height=gui.px(CELL_ROW))
            gui.link(
                f"member {rank}", row, partial(self.show_line, member.serial), WELL if rank % 2 else None
            )
            mutant = "yes" if member.mutated else ""
            cells = str(rank), f"#{member.serial}", brief(member.fitness), parents_text(member), mutant
            column.cells(cells, YELLOW if rank == 1 else TEXT, EDGES)
        if len(pool.members) > rows:
            gui.text("Scroll for more", 10, DIM, center=column.take(CELL_ROW).center)
        elif not pool.members:
            when = "after its first second" if run.settings.living_in_pool else "when its life ends"
            column.paragraph(f"The pool is empty. A UFO joins it {when}.")
