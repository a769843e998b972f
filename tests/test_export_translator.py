"""The translator, on small functions in every runtime, and on what it must refuse."""

import cmath
import itertools
import re
from contextlib import closing, suppress
from importlib import invalidate_caches
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace

import numpy as np
import pytest

import ufo_evo
from benchmarks.runtimes import RECIPES, TESTED, agents_at, code_for, start
from tests import small_functions as small
from tests.helpers import need
from tests.random_programs import FIRST, HELPERS, LAST, Program, function_of
from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.export.translator.modules import read_module
from ufo_evo.export.translator.program import translate
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.scenarios.crowd import export as crowd

ARGUMENTS = list(
    itertools.product([-7.5 + 3.25j, 2.75 - 4.5j, 3 + 0j, -1.25 - 6j], [3 - 1.5j, 2.5 + 2j, 1 + 0j])
)


def in_python(a, b):
    """What each function returns. Those of sim/plane.py cannot be called from here, so they are said anew."""
    c = (a - 2 * b) * cmath.exp(1j * cmath.phase(b)) + a
    vectors = c + complex(((a + b).conjugate() * c).real, (a.conjugate() * b).imag + abs(a - b))
    world = SimpleNamespace(heap=[small.Entry() for _ in range(5)], flags=[False] * 5)
    plain = (function(a, b) for function in (small.remainders, small.rounding, small.brackets, small.truth))
    return [*plain, vectors, small.loops(a, b), small.arrays(world, a)]


@pytest.mark.parametrize("name", TESTED)
def test_small_functions_mean_the_same_in_every_runtime(name, tmp_path, monkeypatch):
    need(*RECIPES[name].programs)
    monkeypatch.setattr(crowd.entries, "__name__", small.__name__)
    places, velocities = np.repeat(ARGUMENTS, 7, axis=0).T
    agents = agents_at(places, velocity=velocities, radius=np.arange(len(places)) % 7)
    exact = agents_at([1e9 + 0.001 + 0.1j], velocity=1, radius=3)
    with closing(start(name, code_for(name, ufo_evo.load_brain("champion", "crowd")), tmp_path)) as runtime:
        runtime.step(agents, 1)
        runtime.step(exact, 1)
    expected = [in_python(a, b) for a, b in ARGUMENTS]
    np.testing.assert_allclose(agents["place"].reshape(-1, 7), expected, rtol=1e-5, atol=1e-5)
    assert exact["velocity"][0] == 1e9 + 0.001 + 0.1j


# These two were once translated wrongly.
KNOWN = [
    "p.v = complex(p.v.imag, px(p))\n",
    "if p.n > 0:\n    a_x = 100.0\n    total += complex(a.real + a_x, 0)\n",
]
PROGRAMS = [*(FIRST + body + LAST for body in KNOWN), *(Program(seed).text for seed in range(60))]


def is_accepted(number, language):
    name = f"program_{number}"
    Path(f"{name}.py").write_text(HELPERS + function_of("rule", PROGRAMS[number]))
    invalidate_caches()
    with suppress(InputError):
        return translate(name, ["rule"], Symbols(LANGUAGES[language].target()))


def library_of(numbers):
    """small_functions.py, in which an agent's radius picks a program, and its priority whether q is p."""
    calls = "".join(
        f"    if which == {n}:\n        result = program_{n}(world.p, q, a, b)\n" for n in numbers
    )
    text = (
        Path(small.__file__)
        .read_text()
        .replace("class World:\n", f"{HELPERS}\nclass World:\n    p: Pair\n    q: Pair\n")
    )
    text = re.sub(
        r"(?s)    if which == 0:.*?(?=    me.place = result)",
        f"    result = arrays(world, a)\n    q = world.q\n    if priority > 0:\n        q = world.p\n{calls}",
        text,
    )
    return text + "".join(function_of(f"program_{n}", PROGRAMS[n]) for n in numbers)


@pytest.mark.parametrize("name", [name for name in TESTED if name not in ("Lua 5.2", "Lua 5.3", "LuaJIT")])
def test_a_random_program_is_refused_or_means_what_it_does_in_python(name, tmp_path, monkeypatch):
    need(*RECIPES[name].programs)
    monkeypatch.syspath_prepend(tmp_path)
    read_module.cache_clear()
    numbers = [number for number in range(len(PROGRAMS)) if is_accepted(number, RECIPES[name].language)]
    assert numbers[0] == 0 and len(numbers) > len(PROGRAMS) / 3
    Path("programs.py").write_text(library_of(numbers))
    invalidate_caches()
    exec(HELPERS + "".join(function_of(f"program_{n}", PROGRAMS[n]) for n in numbers), python := {})
    cases = [
        (n, a, b, is_same)
        for n in numbers
        for a, b in [(1 + 2j, -3 + 0.5j), (-2.5 + 0j, 2.5 + 0j)]
        for is_same in (0, 1)
    ]
    expected = []
    for number, a, b, is_same in cases:
        p = python["Pair"]()
        expected.append(python[f"program_{number}"](p, p if is_same else python["Pair"](), a, b))

    monkeypatch.setattr(crowd.entries, "__name__", "programs")
    radii, places, velocities, priorities = zip(*cases, strict=True)
    agents = agents_at(places, velocity=velocities, radius=radii, priority=priorities)
    with closing(start(name, code_for(name, ufo_evo.load_brain("champion", "crowd")), tmp_path)) as runtime:
        runtime.step(agents, 1)
    wrong = np.array(radii)[agents["place"] != expected]
    assert not len(wrong), PROGRAMS[wrong[0]]


def translated(body, language, monkeypatch):
    header = "def twice(a: complex) -> complex:\n    return a * 2\ndef rule(a: complex, n: int) -> None:\n"
    Path("edited_rule.py").write_text(header + indent(body, "    "))
    monkeypatch.syspath_prepend(Path.cwd())
    read_module.cache_clear()
    return translate("edited_rule", ["rule"], Symbols(LANGUAGES[language].target()))["functions"]


@pytest.mark.parametrize(
    ("body", "line", "cure"),
    [
        ("x = [n]", 4, "subset"),
        ("x = 1\nx, n = n, x", 5, "subset"),
        ("x = n**2", 4, "subset"),
        ("x = 0 < n < 2", 4, "subset"),
        ("print(n)", 4, "subset"),
        ("if n:\n    return", 4, "compare it with 0"),
        ("x = not a", 4, "compare it with 0"),
        ("n = 0.5", 4, "int is needed"),
        ("x = a * a", 4, "float is needed"),
        ("x = True if n > 0 else False", 4, "`and` and `or`"),
        ("x = twice(a + a) + a", 4, "variable first"),
        ("if n > 0:\n    a_x = 100.0\n    n = int(a.real + a_x)", 5, "both would be called a_x"),
        ("if n > 0:\n    x = 1\nn = x", 6, "before the block"),
        ("for k in range(n):\n    k += 1", 4, "`while`"),
        ("while n > 0:\n    if n > 1:\n        n = 0\n        continue", 7, "alone under an `if`"),
        ("rule(a, n)", 3, "calls itself"),
    ],
)
def test_it_names_the_line_of_anything_outside_the_subset(cli, monkeypatch, body, line, cure):
    with pytest.raises(InputError, match=rf"edited_rule.py, line {line}: .*{cure}"):
        translated(body, "lua", monkeypatch)


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_and_comments_come_through(cli, monkeypatch, language):
    code = translated('"""What it does."""\n# Why.\nfree_slots = n + 1  # and how', language, monkeypatch)
    name = "freeSlots" if language in ("csharp", "javascript") else "free_slots"
    assert all(text in code for text in ("What it does.", " Why.\n", f"{name} = n + 1", " and how"))
