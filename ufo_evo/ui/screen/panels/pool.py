"""The Pool tab: the parents, best first."""

from functools import partial

from ufo_evo.evolution.pool import Individual
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column
from ufo_evo.ui.screen.panels.base import Panel
from ufo_evo.ui.state import watching
from ufo_evo.ui.theme import DIM, TEXT, WELL, YELLOW, Colour

ROW = 18  # points
CELLS = ((0.0, 0.07), (0.08, 0.27), (0.28, 0.46), (0.48, 0.83), (0.85, 1.0))  # shares of the width


def parents_text(individual: Individual) -> str:
    return " + ".join(f"#{parent}" for parent in individual.parents if parent) or "none"


class PoolList(Panel):
    name, key, help = "Pool", "O", "List the pool of parents"
    greeting = "The pool"
    _first = 0  # the rank at the top of the list

    def wheel(self, notches: float) -> None:
        self._first -= 3 * int(notches)

    def draw(self, column: Column) -> None:
        gui, run, pool = column.gui, self.state.run, self.state.run.ga.pool
        if self.state.session.search:
            return column.paragraph(
                "CMA-ES keeps no pool. Each generation it draws new candidates around one point, "
                "and moves that point towards those that flew best."
            )
        # A generational pool is one generation, so it never holds more than the fleet.
        size = min(pool.size, run.settings.population) if run.world.generational else pool.size

        def line(cells: tuple[str, ...], colour: Colour, shaded: bool = False) -> None:
            row = column.take(ROW)
            if shaded:
                gui.surface.fill(WELL, row)
            for text, (left, right) in zip(cells, CELLS, strict=True):
                room = int((right - left) * row.width)
                gui.term(row.move_to(left=row.left + left * row.width, width=room), text)
                gui.text(
                    text, 11, colour, room=room, midright=(row.left + right * row.width - 2, row.centery)
                )

        column.row("In the pool", f"{len(pool.members)} of {size}")
        column.row("Diversity (0 is all alike)", f"{pool.diversity:.3f}")
        column.buttons(("G", "See a birth", partial(watching.toggle_birth, self.state)))
        line(("", "UFO", "Fitness", "Parents", "Mutant"), DIM)
        rows = max(column.rect.height // gui.px(ROW) - 1, 1)
        first = self._first = max(min(self._first, len(pool.members) - rows), 0)
        for rank, member in enumerate(pool.members[first : first + rows], first + 1):
            cells = (
                str(rank),
                f"#{member.serial}",
                brief(member.fitness),
                parents_text(member),
                "yes" if member.mutated else "",
            )
            line(cells, YELLOW if rank == 1 else TEXT, shaded=rank % 2 == 1)
        if len(pool.members) > rows:
            gui.text("Turn the wheel for more", 10, DIM, center=column.take(ROW).center)
        elif not pool.members:
            when = "after its first second" if run.settings.living_in_pool else "when its life ends"
            column.paragraph(f"The pool is empty. A UFO joins it {when}.")
