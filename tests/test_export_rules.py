"""The recordings that the exports replay must reach every branch of the crowd's rules, and of its routes.

After a change to the library, `python -m tests.test_export_rules` prints new LEVELS.
"""

import re
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import ufo_evo
from benchmarks.runtimes import code_for
from tests import levels
from tests.recordings import EVERY_BRANCH, champions, mismatches, record
from tests.test_export_crowd import MAIN_RUNTIMES, champions_code, started, without_plugs
from tests.watched import Watched, functions_in
from ufo_evo.network import MAX_WEIGHT
from ufo_evo.scenarios import crowd
from ufo_evo.scenarios.crowd import library

LEVELS = [0, 12, 28, 61, 75, 90, 225, 285]
# These functions fail only when memory runs out.
ALLOCATING = re.compile(
    r"\b(reserve\w*|make_room|clear_(grid|for)|link_(disc|agents?)|add_(wall|plug|point)|(copy|index)_walls|"
    r"build_piece|(begin|grow)_mesh|see_agents|find_ways)\("
)
GUARDS_AGAINST_ROUNDING = [
    "crossed == NONE",
    "before <= 0",
    "distance_to(foot, place)",
    "number == NONE or route.face",
]
# The drivers cannot do these, so test_export_routes.py does.
ONLY_IN_PYTHON = ["is_listed(world, me)", "progress.pieces == ALL_PIECES"]


def test_the_recordings_take_each_branch_of_the_rules_both_ways():
    met, rules = set(), functions_in(crowd) - functions_in(library)
    export = Watched(without_plugs(champions_code("Python")), rules, met)
    assert not any(mismatches(export, champions(stage)) for stage in EVERY_BRANCH)

    # Only a brain that overflows can take the last.
    wild = ufo_evo.evolve(
        "crowd", seed=1, seconds=0, population=1, hidden=[2] * 6, activation="none"
    ).champion
    wild._network.genome[:] = MAX_WEIGHT
    assert not mismatches(Watched(code_for("Python", wild), rules, met), record(wild, "swap", 80))
    assert (len(export.tests) > 70, export.missed(met)) == (True, [])


def watched(met):
    return Watched(
        levels.with_constants(champions_code("Python"), levels.SMALL_LIMITS), functions_in(library), met
    )


def with_small_limits(name, folder):
    return started(name, folder, levels.with_constants(champions_code(name), levels.SMALL_LIMITS))


@cache
def played():
    """The recording of each level, and the branches that none takes."""
    export = watched(met := set())
    assert len(export.tests) > 200
    return [levels.play(export, seed) for seed in LEVELS], export.missed(met)


def test_the_levels_take_each_branch_of_the_routes_both_ways():
    missed = [test for test, _ in played()[1] if not ALLOCATING.search(test)]
    excused = [*GUARDS_AGAINST_ROUNDING, *ONLY_IN_PYTHON]
    assert len(missed) <= len(excused), missed
    assert [test for test in missed if not any(words in test for words in excused)] == []


@pytest.mark.parametrize("name", [name for name in MAIN_RUNTIMES if name != "Python"])
def test_every_language_plays_those_levels_alike(name, tmp_path):
    with with_small_limits(name, tmp_path) as runtime:
        assert [levels.mismatches(runtime, calls) for calls in played()[0]] == [[]] * len(LEVELS)


def choose_levels(tries=400):
    """A few levels that take all the branches, from those in which rounding to 32 bits flips no threshold."""
    export, branches, chosen = watched(met := set()), {}, []
    with ExitStack() as stack:
        folders = {name: Path(stack.enter_context(TemporaryDirectory())) for name in ("Mono", "Godot 3")}
        narrow = [stack.enter_context(with_small_limits(*both)) for both in folders.items()]
        for seed in range(tries):
            met.clear()
            calls = levels.play(export, seed)
            if not any(levels.mismatches(runtime, calls) for runtime in narrow):
                branches[seed] = set(met)
    print(f"{len(branches)} of {tries} levels are free of such flips.")
    left = set().union(*branches.values())
    while left:
        chosen.append(max(branches, key=lambda seed: len(branches[seed] & left)))
        left -= branches[chosen[-1]]
    return sorted(chosen)


if __name__ == "__main__":
    print("LEVELS =", choose_levels())
