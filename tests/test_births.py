"""A birth as it is shown must be the birth that took place."""

from itertools import product
from unittest.mock import patch

import numpy as np
import pygame
import pytest

from tests.helpers import settings_of
from ufo_evo.evolution.births import Births
from ufo_evo.evolution.crossover import CROSSOVERS
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.mutation import MUTATIONS
from ufo_evo.evolution.selection import SELECTIONS
from ufo_evo.network import Topology
from ufo_evo.ui.gui import Column, explanation

PICKING = [name for name in SELECTIONS if name != "none"]


def watched(fitnesses, **values):
    ga = GeneticAlgorithm(Topology((3, 4, 2)), settings_of(**values), np.random.default_rng(1))
    for fitness in fitnesses:
        member = ga.newcomer()
        member.fitness = fitness
        ga.pool.add(member)
    births = Births(ga)
    ga.on_parents = births.note
    return ga, births


@pytest.mark.parametrize(("crossover", "mutation"), list(product(CROSSOVERS, MUTATIONS)))
def test_the_parents_the_cut_and_the_mutated_genes_are_the_real_ones(crossover, mutation):
    ga, births = watched(range(6), crossover=crossover, mutation=mutation, mutation_chance=0.5)
    mutate, unmutated = ga.mutate, []
    ga.mutate = mutate and (lambda genome, rng: unmutated.append(genome) or mutate(genome, rng))
    for _ in range(30):
        child = ga.breed()
        birth = births[child.serial]
        assert [parent.serial for parent in birth.parents] == [serial for serial in child.parents if serial]
        assert (birth.crossed == (unmutated.pop() if child.mutated else child.genome)).all()
        assert ((birth.fathers_share > 0) == (birth.crossed != birth.parents[0].genome)).all()


def test_the_cut_is_known_even_between_clones():
    ga, births = watched([1, 2], mutation="none")
    ga.pool.members[1].genome = ga.pool.members[0].genome
    cuts = {int(births[ga.breed().serial].fathers_share.argmax()) for _ in range(60)}
    assert cuts == {end - 1 for end in ga.topology.neuron_ends}


@pytest.mark.parametrize("selection", PICKING)
@pytest.mark.parametrize(("fitnesses", "crossover"), [([9, 5, 2, 1], "neuron"), ([3, -1, -4], "none")])
def test_each_chance_is_the_share_of_children_that_a_member_gets(selection, fitnesses, crossover):
    ga, births = watched(fitnesses, selection=selection, crossover=crossover)
    parents = np.array([ga.breed().parents for _ in range(3000)])
    shares = [(parents == member.serial).any(axis=1).mean() for member in ga.pool.members]
    assert births[ga.births].chances == pytest.approx(np.divide(shares, sum(shares)), abs=0.03)
    assert not np.signbit(births[ga.births].chances).any()  # or the window would show "-0%"


def test_step_goes_through_a_birth_and_then_stops_at_the_next(open_app, scenario):
    app = open_app(scenario, population=12, pool_size=4)
    app.press("P", "G")
    assert any("no parents" in words for words in app.words())
    while not app.follower.birth:
        app.press(".")
        while not app.state.pacer.paused:
            app.advance(100)
    ticks, mother = app.run.ticks, app.follower.birth.parents[0]
    assert not any(words.startswith("Mother") for words in app.words())
    app.press(".")
    assert any(words.startswith(f"Mother #{mother.serial},") for words in app.words())
    app.press(".", ".", ".")
    assert (f"Child #{app.follower.serial}" in app.words(), app.run.ticks) == (True, ticks)


def test_only_the_births_of_the_living_are_kept_for_long(open_app):
    app = open_app(population=20, width=400.0, height=400.0)
    for _ in range(30):
        app.advance(300)
    births = app.state.births[""]
    assert len(births) <= 240 < app.run.ga.births / 3
    assert set(app.run.fleet.pedigree[0, app.run.fleet.pedigree[1] > 0]) <= births.keys()


def test_every_figure_is_explained_in_one_line(open_app, scenario):
    app = open_app(scenario)
    with patch.object(Column, "row", autospec=True, side_effect=Column.row) as row:
        app.press("P", "T", "O", "I")
    labels = {call.args[1] for call in row.call_args_list if not call.args[1][0].isdigit()}
    assert [label for label in labels if not 0 < len(explanation(label) or "") < 120] == []
    app.press("I", "O")
    app.send(pygame.MOUSEMOTION, pos=(1030, 80))
    assert explanation("generation") in app.words()


def test_speed_goes_below_real_time(open_app):
    app = open_app()
    assert "0.25x" in app.press("-", "-")
    before = app.run.ticks
    for _ in range(8):
        app.frame()
    assert app.run.ticks - before == 2
