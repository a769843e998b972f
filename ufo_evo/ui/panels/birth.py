"""The pictures of a birth: the pool, selection, crossover, mutation and the child."""

import numpy as np
import pygame
from pygame import Rect

from ufo_evo.evolution.births import Birth
from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.ui.figures import brief
from ufo_evo.ui.gui import Column, Gui
from ufo_evo.ui.theme import DIM, EDGE, MINT, ORANGE, PANEL, PURPLE, SKY, TEXT, WELL, YELLOW, Colour, blend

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


class Strips:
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


class BirthSteps:
    """The steps of one birth. Each step's method draws its picture, and returns its caption."""

    def __init__(self, gui: Gui, birth: Birth, child: Individual, unit: str, shown: int) -> None:
        self.gui, self.birth, self.child, self.unit, self.shown = gui, birth, child, unit, shown
        self.strips = Strips(gui, *(parent.genome for parent in birth.parents))
        self.cuts = np.flatnonzero(np.diff(birth.fathers_share)) + 1

    def pool(self, rect: Rect) -> str:
        gui, birth = self.gui, self.birth
        bars = Rect(rect.left, rect.top + gui.px(15), rect.width, rect.height - gui.px(22))
        ranks = birth.ranks[: len(birth.parents)] if self.shown > 1 else ()
        picked = dict(zip(ranks, ROLE_COLOURS, strict=False))
        edges = np.linspace(bars.left, bars.right, len(birth.pool) + 1).round().tolist()
        gui.surface.fill(WELL, bars)
        for rank, (member, chance) in enumerate(zip(birth.pool, birth.chances.tolist(), strict=True)):
            place = Rect(edges[rank], bars.top, max(edges[rank + 1] - edges[rank], 1), bars.height)
            height = max(bars.height * chance / birth.chances.max(), gui.px(3 if rank in picked else 1))
            width = place.width - 2 if place.width > 5 else place.width
            bar = place.move_to(width=width, height=height).move_to(bottom=bars.bottom)
            gui.surface.fill(picked.get(rank, blend(EDGE, DIM, 0.35)), bar)
            if bar.width > gui.px(34):
                is_inside = height > gui.px(16)
                ink = WELL if is_inside and rank in picked else TEXT
                gui.text(_percent(chance), 10, ink, midbottom=bar.midbottom if is_inside else bar.midtop)
            if place.collidepoint(gui.pointer):
                gui.explain(place, f"Number {rank + 1} in the pool: {self._about(member, chance)}")
        gui.text(f"best: {self._about(birth.pool[0], birth.chances[0])}", 10, DIM, topleft=rect.topleft)
        gui.text(f"last: {self._about(birth.pool[-1], birth.chances[-1])}", 10, DIM, topright=rect.topright)
        rule = PICKS.get(birth.settings.selection, "").format(size=birth.settings.tournament_size)
        return f"{len(birth.pool)} individuals, best first. A bar is the chance of being picked. {rule}"

    def selection(self, rect: Rect) -> str:
        birth, halves = self.birth, Column(self.gui, rect)
        for role, parent in enumerate(birth.parents):
            about = self._about(parent, birth.chances[birth.ranks[role]])
            row, used = halves.take(40), birth.fathers_share != 1 - role if self.shown > 2 else None
            self.strips.draw(row, parent.genome, f"{ROLES[role]} {about}", ROLE_COLOURS[role], used)
            self._draw_cut(row)
        ranks = " and ".join(str(rank + 1) for rank in birth.ranks[: len(birth.parents)])
        picked = f"Numbers {ranks} were" if len(birth.parents) > 1 else f"Number {ranks} was"
        genome = f"a genome of {len(self.child.genome):,} weights"
        return f"{picked} picked. A strip is {genome}: blue is positive, orange negative."

    def crossover(self, rect: Rect) -> str:
        birth = self.birth
        self.strips.draw(rect, birth.crossed, "Crossed" if len(birth.parents) > 1 else "Copied", TEXT)
        self.strips.mark(rect, np.column_stack([1 - birth.fathers_share, birth.fathers_share]) @ ROLE_COLOURS)
        self._draw_cut(rect)
        fathers, genes = int(birth.fathers_share.sum()), len(birth.fathers_share)
        if len(birth.parents) == 1:
            return "None: the child starts as a copy of its mother."
        if birth.settings.crossover == "blend":
            return "Blend: each gene is a mix of the mother's and the father's."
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
        return "These are the weights of its brain."

    def _about(self, member: Individual, chance: float) -> str:
        return f"#{member.serial}, {brief(member.fitness)} {self.unit}, chance {_percent(chance)}"

    def _draw_cut(self, row: Rect) -> None:
        if self.shown > 2 and len(self.cuts) == 1:
            strip = self.strips.place(row).inflate(0, self.gui.px(6))
            x = strip.left + strip.width * self.cuts[0] / len(self.child.genome)
            pygame.draw.line(self.gui.surface, TEXT, (x, strip.top), (x, strip.bottom), self.gui.px(2))


def _percent(share: float) -> str:
    return f"{share:.{0 if share >= 0.095 or not share else 1}%}"
