"""The Story tab's first page: the families, and one UFO's line of mothers back to its founder."""

from collections.abc import Callable
from functools import partial

from ufo_evo.analysis.families import Families, colour_of_family
from ufo_evo.history import clock_text
from ufo_evo.replacement.lineage import Life
from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.fleet import FAMILY, SERIAL
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import CELL_ROW, Act, Column, Scroll
from ufo_evo.ui.panels.families import draw_families, draw_time_axis
from ufo_evo.ui.theme import DIM, TEXT, WELL, YELLOW

Flight = Callable[[list[Life], int], Act]  # It gives the command that flies one of a line.
EDGES = (0.0, 0.27, 0.45, 0.63, 1.0)  # of the columns, as shares of the width
ABOUT, BELOW_THE_CHART = 84, 360  # points
AFTERLIFE = "A brain in the pool can have children, or fly again, after its UFO has died."


class Ancestors:
    def __init__(self, run: LiveRun, flight: Flight) -> None:
        self.run, self.flight, self.scroll = run, flight, Scroll()
        self.family = 0
        """The family that is marked, if any."""
        self._line: list[Life] = []
        """Once the user has picked from a line, it stays as it was. Until then, it follows the run."""
        self._picked = -1
        """An index into the line. At first it is the founder's."""
        self._young_serial = 0

    def mark(self, family: int) -> str:
        """Marks the family's living members, or takes the marks off if they have them."""
        members = int((self.run.fleet.pedigree[FAMILY] == family).sum())
        self.family = family if members and family != self.family else 0
        self._pick([], -1)
        if self.family:
            return f"Family {family} has {members:,} living member{'s' * (members > 1)}, marked with rings"
        return "No family is marked" if members or not family else f"Family {family} has died out"

    def show(self, line: list[Life]) -> None:
        self._pick(line, 0)
        self.family = self.scroll.first = 0

    def _pick(self, line: list[Life], index: int) -> None:
        self._line, self._picked = line, index

    def _young_members_line(self, family: int) -> list[Life]:
        """The line of the family's youngest member. It stays until that one has died."""
        serials, families = self.run.fleet.pedigree[[SERIAL, FAMILY]]
        if self._young_serial not in (members := serials[families == family]):
            self._young_serial = int(members.max(initial=0))
        return self.run.lineage.line_of(self._young_serial)

    def draw(self, column: Column) -> None:
        gui, families = column.gui, Families.of(self.run)
        leader = families.names[families.leader]
        column.heading(f"Families at {clock_text(self.run.seconds)}")
        Column(gui, column.take(36)).paragraph(families.verdict(), colour_of_family(leader), 13)
        height = min(max(column.rect.height / gui.scale - BELOW_THE_CHART, 70), 170)
        draw_families(gui, column.take(height), families, self.mark, self.family)
        draw_time_axis(gui, column.take(16), families)
        line = (
            self._line or self._young_members_line(self.family or leader) or self._young_members_line(leader)
        )
        if not line:  # The fleet was given its brains, and has not bred.
            return
        life = line[self._picked]
        column.heading(title_of(life))
        with gui.clipped(about := column.take(ABOUT)):
            Column(gui, about).paragraph(biography(self.run, life), TEXT)
        column.buttons(
            ("", f"Fly #{life.individual.serial} beside the champion", self.flight(line, self._picked))
        )
        youngest = "" if self._line else ", a young member,"
        column.heading(f"From #{line[0].individual.serial}{youngest} back to its founder")
        column.cells(("UFO", "Born", "Lived", "Its end"), DIM, EDGES)
        rows = [
            (float(CELL_ROW), partial(self._draw_row, line=line, index=index)) for index in range(len(line))
        ]
        column.scrolled([*rows, (36, partial(Column.paragraph, text=AFTERLIFE, size=10))], self.scroll)

    def _draw_row(self, column: Column, line: list[Life], index: int) -> None:
        gui, life, rate = column.gui, line[index], self.run.settings.tick_rate
        is_picked = life is line[self._picked]
        gui.link(
            f"ancestor {index}", column.rect, partial(self._pick, line, index), WELL if is_picked else None
        )
        is_after_gap = index and line[index - 1].depth - life.depth > 1
        name = f"{'… ' if is_after_gap else ''}#{life.individual.serial}"
        lived = f"{life.ticks / rate:,.0f} s" if life.ticks else "-"
        cells = name, clock_text(life.born / rate), lived, life.ending or "alive"
        column.cells(cells, YELLOW if is_picked else TEXT, EDGES)


def title_of(life: Life) -> str:
    one = life.individual
    if life.ancestor:
        births = "1 birth" if life.depth == 1 else f"{life.depth:,} births"
        return f"#{one.serial} of family {one.family}, {births} after its founder"
    return f"#{one.serial}, the {'first known' if any(one.parents) else 'founder'} of family {one.family}"


def biography(run: LiveRun, life: Life) -> str:
    """When it lived and how it died, and what changed at its birth."""
    (mother, father), rate = life.individual.parents, run.settings.tick_rate
    birth = f"Born {'by' if 0 < life.born == run.lineage.began else 'at'} {clock_text(life.born / rate)}"
    change = "Its brain was random." if run.ga.founder is None else "Its brain was loaded."
    if mother:
        birth += f" to mother #{mother}" + f" and father #{father}" * bool(father)
        birth += ", with a mutation" * (life.individual.mutated and run.settings.mutation_chance < 1)
        change = run.lineage.differences_of(life)
    seconds = f"{brief(life.ticks / rate)} s"
    fate = f"{life.ending} after {seconds}" if life.ending else f"has flown for {seconds}"
    return f"{birth}. It {fate if life.ticks else life.ending or fate}. {change}".strip()
