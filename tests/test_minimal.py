"""examples/minimal.py: it learns, it stands alone, and its brains mean the same in the package."""

import ast
import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

import ufo_evo
from examples import minimal
from tests.helpers import SAMPLES, lines_in

CHAMPION = json.loads((SAMPLES / "v3" / "classic" / "champion.json").read_text())


def world_after(ticks, seed=1):
    world = minimal.World(seed)
    for _ in range(ticks):
        world.step()
    return world


def test_it_beats_no_selection_and_appends_both_runs_to_the_log(monkeypatch):
    evolved = world_after(90 * minimal.FPS)
    monkeypatch.setattr(minimal, "SELECTION", False)
    control = world_after(90 * minimal.FPS)
    assert evolved.age.mean() > 2 * control.age.mean()
    log = lines_in("ga_log.txt")
    assert [int(line.split(":")[0]) for line in log] == 2 * list(range(1, 19))
    assert (log[17], log[35]) == (f"18: {evolved.age.mean():.2f}", f"18: {control.age.mean():.2f}")


def test_one_seed_gives_one_history():
    first, again, other = (world_after(70, seed).position for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_it_imports_only_numpy_pygame_and_the_standard_library():
    nodes = list(ast.walk(ast.parse(Path(minimal.__file__).read_text())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert set(names) - sys.stdlib_module_names == {"numpy", "pygame"}


def test_the_packages_window_opens_a_saved_brain(cli, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    minimal.save(world_after(10))
    outcome = cli("--brain brain_1.json --seconds 1 --seed 1")
    assert outcome.status == 0, outcome.err


def test_a_saved_brain_flies_the_same_in_the_package(cli):
    world = world_after(30)
    minimal.save(world)
    world.genomes[:] = world.genomes[world.age.argmax()]
    world.position[:2] = [[60, 70], minimal.ARENA - [80, 90]]  # so that each wall is sensed
    assert np.allclose(ufo_evo.load_brain("brain_1.json").weights, world.genomes[0])
    # An export is the package's own sensing, network and smoothing, behind a public interface.
    assert cli("export brain_1.json --out exported.py").status == 0
    steer = runpy.run_path("exported.py")["steer"]
    ufos = np.hstack([world.position, world.velocity])
    expected = np.array(
        [steer(*ufo, *minimal.ARENA, np.delete(ufos, row, axis=0)) for row, ufo in enumerate(ufos)]
    )
    world.step()
    survivors = world.age > 0
    assert minimal.sense(ufos[:, :2])[0][survivors].any(axis=0).all(), "every input must be in use"
    assert np.allclose(world.velocity[survivors], expected[survivors], atol=1e-3)


def test_it_loads_a_brain_that_the_package_evolved():
    Path("brain_champion.json").write_text(json.dumps(CHAMPION))
    world = minimal.World(1)
    assert minimal.load(world) == "Every UFO now has brain_champion.json"
    assert np.allclose(world.genomes, ufo_evo.load_brain("brain_champion.json").weights)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "press S first"),
        ("{", "not a brain file"),
        ("[]", "not a brain file"),
        (json.dumps(CHAMPION | {"weights": [[[1.0]]]}), "not a brain file"),
        (json.dumps(CHAMPION | {"activation": "tanh"}), "another kind"),
    ],
    ids=["missing", "cut short", "a list", "one weight", "tanh"],
)
def test_a_missing_or_unfit_file_gets_a_message_and_changes_nothing(text, words):
    if text:
        Path("brain_1.json").write_text(text)
    world = minimal.World(1)
    assert words in minimal.load(world)
    assert np.array_equal(world.genomes, minimal.World(1).genomes)


def test_the_main_loop_saves_and_loads_and_overwrites_nothing(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    keys, messages, draw = [pygame.K_l, pygame.K_s, pygame.K_l, pygame.K_s], [], minimal.draw

    def draw_and_press(screen, font, world, message):
        draw(screen, font, world, message)
        messages.append(message)
        event = pygame.Event(pygame.KEYDOWN, key=keys.pop(0)) if keys else pygame.Event(pygame.QUIT)
        pygame.event.post(event)

    monkeypatch.setattr(minimal, "draw", draw_and_press)
    try:
        minimal.main()
    finally:
        pygame.display.quit()
    assert messages[1:] == [
        "Nothing to load yet: press S first",
        "Saved brain_1.json",
        "Every UFO now has brain_1.json",
        "Saved brain_2.json",
    ]
