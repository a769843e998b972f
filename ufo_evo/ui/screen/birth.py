"""Under the arena: how the followed UFO was made, from the pool to the child."""

from functools import partial

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.evolution.births import Birth
from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.state import watching
from ufo_evo.ui.state.birth_inspector import LARGEST_FLEET, STEPS
from ufo_evo.ui.state.shown import State
from ufo_evo.ui.theme import DIM, EDGE, MINT, ORANGE, PANEL, PURPLE, SKY, TEXT, WELL, YELLOW, Colour, blend

HEIGHT, WORDS = 372, 0.36  # points; and the share of the width that the words take
ROWS = (82, 84, 58, 58, 44)  # points, for each of STEPS
STRIP = 20  # points
ROLES, ROLE_COLOURS = ("Mother", "Father"), (PURPLE, MINT)
PICKS = {
    "alike": "Alike: the mother is the best of {size} drawn at random, the father the one most like her.",
    "roulette": "Roulette: the fitter, the likelier.",
    "tournament": "Tournament: each parent is the best of {size} drawn at random.",
    "best": "Best: always the fittest in the pool.",
}
MUTATIONS = {
    "swap": "were swapped",
    "mixed": "were flipped, redrawn or scaled",
    "gaussian": "got Gaussian noise",
}


def draw_birth(gui: Gui, state: State, rect: Rect) -> None:
    follower = state.follower
    assert follower
    child, birth = follower.scene.fleet.individual(0, 0), follower.birth
    gui.surface.fill(PANEL, rect)
    gui.surface.fill(EDGE, rect.move_to(height=1))
    column = Column(gui, rect.inflate(-gui.px(24), -gui.px(10)))
    _draw_head(gui, state, column.take(34), child, bool(birth))
    if not birth:
        column.paragraph(_why_no_birth(state, child), TEXT, 13)
        return _Strips(gui, child.genome).draw(column.take(44), child.genome, f"#{child.serial}", TEXT)
    shown = state.birth_inspector.step if state.pacer.paused else len(STEPS)
    steps = _BirthSteps(gui, birth, child, state.run.scenario.fitness_unit, shown)
    parts = steps.pool, steps.selection, steps.crossover, steps.mutation, steps.result
    for number, (title, points, draw) in enumerate(zip(STEPS, ROWS, parts, strict=True), 1):
        row = column.take(points)
        words = Column(gui, row.move_to(width=WORDS * row.width - gui.px(12)))
        colour = EDGE if number > shown else YELLOW if number == shown and state.pacer.paused else TEXT
        gui.text(f"{number}  {title}", 13, colour, True, topleft=words.take(17).topleft)
        if number <= shown:
            picture = row.move_to(width=(1 - WORDS) * row.width).move_to(right=row.right)
            words.paragraph(draw(picture), size=11)


def _draw_head(gui: Gui, state: State, row: Rect, child: Individual, has_steps: bool) -> None:
    is_last = not has_steps or (state.pacer.paused and state.birth_inspector.step == len(STEPS))
    onward = "Next birth" if is_last else "Next step" if state.pacer.paused else "Step by step"
    buttons = [("G", "Close", watching.toggle_birth), (".", onward, watching.step_through)]
    if has_steps:
        buttons.append(("", "Back", watching.step_back))
    if state.run.settings.mutation != "none" and 0 < state.run.settings.mutation_chance < 1:
        buttons.append(("", "Next mutant", partial(watching.await_birth, mutant=True)))
    acts = [(key, label, partial(command, state)) for key, label, command in buttons]
    right = gui.buttons_at_right(row.move_to(height=gui.px(24)), acts, "birth {}")
    middle = row.top + gui.px(12)
    gui.text(f"How #{child.serial} was made", 15, TEXT, True, right - row.left, midleft=(row.left, middle))


def _why_no_birth(state: State, child: Individual) -> str:
    if any(child.parents):
        if state.run.settings.population > LARGEST_FLEET:
            return f"Births are recorded only in a fleet of up to {LARGEST_FLEET:,}."
        return "It was born before this run was opened here, so its birth was not recorded."
    if state.session.search:
        return "It has no parents: it is a copy of the best brain that CMA-ES has found so far."
    if np.all(child.genome == state.run.ga.founder):
        return "It has no parents: it is a copy of the brain that this run was given."
    why = "selection is none" if state.run.settings.selection == "none" else "the pool had no parents yet"
    return f"It has no parents, because {why}: each of its {len(child.genome):,} genes was drawn at random."


class _Strips:
    """Genomes as rows of coloured genes, all on one scale."""

    def __init__(self, gui: Gui, *genomes: Genome) -> None:
        self.gui, self.full = gui, max(float(np.percentile(np.abs(genomes), 90)), 1e-9)

    def draw(
        self, row: Rect, genome: Genome, label: str, colour: Colour, used: np.ndarray | None = None
    ) -> None:
        """Genes that are not `used` are dimmed."""
        dimming = 1 if used is None else np.where(used, 1, 0.22)
        strength = np.minimum(np.abs(genome) / self.full, 1) * dimming
        hues = np.where(genome[:, None] > 0, SKY, ORANGE)
        self.gui.text(label, 11, colour, True, topleft=row.topleft)
        self.paint(self.place(row), WELL + (hues - np.array(WELL)) * strength[:, None])

    def place(self, row: Rect) -> Rect:
        return Rect(row.left, row.top + self.gui.px(15), row.width, self.gui.px(STRIP))

    def mark(self, row: Rect, colours: np.ndarray) -> None:
        """A thin band under a strip, with a colour for each gene."""
        strip = self.place(row)
        self.paint(strip.move_to(top=strip.bottom + self.gui.px(2), height=self.gui.px(6)), colours)

    def paint(self, rect: Rect, colours: np.ndarray) -> None:
        image = pygame.surfarray.make_surface(colours[:, None].astype(np.uint8))
        self.gui.surface.blit(pygame.transform.scale(image, rect.size), rect)
        if (width := rect.width / len(colours)) >= 8:
            for x in (rect.left + width * np.arange(1, len(colours))).round().tolist():
                self.gui.surface.fill(PANEL, (x, rect.top, 1, rect.height))


class _BirthSteps:
    """The steps of one birth. Each step's method draws its picture, and returns its caption."""

    def __init__(self, gui: Gui, birth: Birth, child: Individual, unit: str, shown: int) -> None:
        self.gui, self.birth, self.child, self.unit, self.shown = gui, birth, child, unit, shown
        self.strips = _Strips(gui, *(parent.genome for parent in birth.parents))
        self.cuts = np.flatnonzero(np.diff(birth.from_father)) + 1

    def pool(self, rect: Rect) -> str:
        gui, birth = self.gui, self.birth
        bars = Rect(rect.left, rect.top + gui.px(15), rect.width, rect.height - gui.px(22))
        ranks = birth.ranks[: len(birth.parents)] if self.shown > 1 else ()
        picked = dict(zip(ranks, ROLE_COLOURS, strict=False))
        edges = np.linspace(bars.left, bars.right, len(birth.pool) + 1).round().tolist()
        gui.surface.fill(WELL, bars)
        for rank, (member, chance) in enumerate(zip(birth.pool, birth.chances.tolist(), strict=True)):
            slot = Rect(edges[rank], bars.top, max(edges[rank + 1] - edges[rank], 1), bars.height)
            height = max(bars.height * chance / birth.chances.max(), gui.px(3 if rank in picked else 1))
            width = slot.width - 2 if slot.width > 5 else slot.width
            bar = slot.move_to(width=width, height=height).move_to(bottom=bars.bottom)
            gui.surface.fill(picked.get(rank, blend(EDGE, DIM, 0.35)), bar)
            if bar.width > gui.px(34):
                is_inside = height > gui.px(16)
                ink = WELL if is_inside and rank in picked else TEXT
                gui.text(_percent(chance), 10, ink, midbottom=bar.midbottom if is_inside else bar.midtop)
            if slot.collidepoint(gui.pointer):
                gui.explain(slot, f"Number {rank + 1} in the pool: {self._about(member, chance)}")
        gui.text(f"best: {self._about(birth.pool[0], birth.chances[0])}", 10, DIM, topleft=rect.topleft)
        gui.text(f"last: {self._about(birth.pool[-1], birth.chances[-1])}", 10, DIM, topright=rect.topright)
        rule = PICKS.get(birth.settings.selection, "").format(size=birth.settings.tournament_size)
        return f"{len(birth.pool)} individuals, best first. A bar is the chance of being picked. {rule}"

    def selection(self, rect: Rect) -> str:
        birth, halves = self.birth, Column(self.gui, rect)
        for role, parent in enumerate(birth.parents):
            about = self._about(parent, birth.chances[birth.ranks[role]])
            row, used = halves.take(40), birth.from_father == role if self.shown > 2 else None
            self.strips.draw(row, parent.genome, f"{ROLES[role]} {about}", ROLE_COLOURS[role], used)
            self._draw_cut(row)
        ranks = " and ".join(str(rank + 1) for rank in birth.ranks[: len(birth.parents)])
        picked = f"Numbers {ranks} were" if len(birth.parents) > 1 else f"Number {ranks} was"
        genome = f"a genome of {len(self.child.genome):,} weights"
        return f"{picked} picked. A strip is {genome}: blue is positive, orange negative."

    def crossover(self, rect: Rect) -> str:
        birth = self.birth
        self.strips.draw(rect, birth.crossed, "Crossed" if len(birth.parents) > 1 else "Copied", TEXT)
        self.strips.mark(rect, np.take(ROLE_COLOURS, birth.from_father, axis=0))
        self._draw_cut(rect)
        fathers, genes = int(birth.from_father.sum()), len(birth.from_father)
        if len(birth.parents) == 1:
            return "None: the child starts as a copy of its mother."
        shares = f"{genes - fathers:,} genes are the mother's, and {fathers:,} the father's."
        method = "Uniform" if birth.settings.crossover == "uniform" else "One-point"
        return f"{method}: {shares}"

    def mutation(self, rect: Rect) -> str:
        s, changed = self.birth.settings, self.child.genome != self.birth.crossed
        self.strips.draw(rect, self.child.genome, "Mutated genes", YELLOW, changed)
        self.strips.mark(rect, np.where(changed[:, None], YELLOW, PANEL))
        if s.mutation == "none":
            return "None: mutation is off."
        if not self.child.mutated:
            return f"None this time. A child has a chance of {s.mutation_chance:.0%}."
        if not changed.any():
            return "It was mutated, but by luck no gene changed."
        return f"{changed.sum():,} of its genes {MUTATIONS.get(s.mutation, 'changed')}."

    def result(self, rect: Rect) -> str:
        self.strips.draw(rect, self.child.genome, f"Child #{self.child.serial}", TEXT)
        return "These are the weights of its network."

    def _about(self, member: Individual, chance: float) -> str:
        return f"#{member.serial}, {brief(member.fitness)} {self.unit}, chance {_percent(chance)}"

    def _draw_cut(self, row: Rect) -> None:
        if self.shown > 2 and len(self.cuts) == 1:
            strip = self.strips.place(row).inflate(0, self.gui.px(6))
            x = strip.left + strip.width * self.cuts[0] / len(self.child.genome)
            pygame.draw.line(self.gui.surface, TEXT, (x, strip.top), (x, strip.bottom), self.gui.px(2))


def _percent(share: float) -> str:
    return f"{share:.{0 if share >= 0.095 or not share else 1}%}"
