"""The Pool tab: the parents, best first."""

from functools import partial

from ufo_evo.evolution.pool import Individual
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import CELL_ROW, Column, Press, Scroll
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, TEXT, WELL, YELLOW

EDGES = (0.0, 0.08, 0.27, 0.46, 0.83, 1.0)  # of the columns, as shares of the width


def parents_text(individual: Individual) -> str:
    return " + ".join(f"#{parent}" for parent in individual.parents if parent) or "none"


class PoolList:
    def __init__(self, state: State, press: Press) -> None:
        self.state, self.press, self.scroll = state, press, Scroll()

    def draw(self, column: Column) -> None:
        gui, run, pool = column.gui, self.state.run, self.state.run.ga.pool
        if self.state.session.search:
            return column.paragraph(
                "CMA-ES keeps no pool. Each generation it draws new candidates around one point, "
                "and moves that point towards those that flew best."
            )
        # A generational pool is one generation, so it never holds more than the fleet.
        size = min(pool.size, run.settings.population) if run.world.replacement.generational else pool.size
        column.row("In the pool", f"{len(pool.members)} of {size}")
        column.row("Diversity (0 is all alike)", f"{pool.diversity:.3f}")
        column.buttons(("G", "See a birth", partial(self.press, "G")))
        column.cells(("", "UFO", "Fitness", "Parents", "Mutant"), DIM, EDGES)
        rows = max(column.rect.height // gui.px(CELL_ROW) - 1, 1)
        first = self.scroll.visible(len(pool.members), rows).start
        for rank, member in enumerate(pool.members[first : first + rows], first + 1):
            if rank % 2:
                gui.surface.fill(WELL, column.rect.move_to(height=gui.px(CELL_ROW)))
            mutant = "yes" if member.mutated else ""
            cells = str(rank), f"#{member.serial}", brief(member.fitness), parents_text(member), mutant
            column.cells(cells, YELLOW if rank == 1 else TEXT, EDGES)
        if len(pool.members) > rows:
            gui.text("Scroll for more", 10, DIM, center=column.take(CELL_ROW).center)
        elif not pool.members:
            when = "after its first second" if run.settings.living_in_pool else "when its life ends"
            column.paragraph(f"The pool is empty. A UFO joins it {when}.")
