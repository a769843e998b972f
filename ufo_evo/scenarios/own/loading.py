"""Turns a user's file or class into a scenario. A file runs only when the user has named it."""

import ast
import inspect
import sys
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from uuid import uuid4

from ufo_evo.errors import InputError
from ufo_evo.reading import path_from, read_text
from ufo_evo.registry import LOADED, OWN, LoadedName
from ufo_evo.scenarios.own.base import OwnWorld
from ufo_evo.scenarios.own.checks import problems_of
from ufo_evo.scenarios.own.rules import Rules, user_error
from ufo_evo.scenarios.own.scenario import dry_run, scenario_for

ADD_A_WORLD = "add a subclass of ufo_evo.OwnWorld (see docs/own_world.md)"


class Source(NamedTuple):
    """A file as it was read. Other processes run this text, whatever has become of the file."""

    given: str
    folder: str
    text: str


def own_world(given: Any, source: str) -> LoadedName:
    """Loads a world from a class or from a file, which it runs, and returns the world's name."""
    if not isinstance(given, type):
        path = path_from(given, source, "scenario")
        given = Source(str(path), str(path.resolve().parent), read_text(path, max_megabytes=1))
    elif not issubclass(given, OwnWorld):
        raise InputError(f"{source}: scenario cannot be {given.__name__}; subclass ufo_evo.OwnWorld")
    return _loaded(given, uuid4().hex)


@cache
def built_in(kind: type[OwnWorld], called: str) -> LoadedName:
    """Loads a world that the registry lists. It has no digest, so its runs survive changes to its code."""
    name = LoadedName(called)
    name.loader = built_in, (kind, called)
    name.scenario = scenario_for(name, Rules(kind, called), lambda _: called, code_digest="")
    return name


@cache
def _loaded(origin: Source | type[OwnWorld], token: str) -> LoadedName:
    """`token` is unique to one loading, so that a worker process runs the file once for each."""
    kind = _run(origin, token) if isinstance(origin, Source) else origin
    name = LoadedName(OWN + kind.__name__)
    name.loader = _loaded, (origin, token)
    name.given, text = (origin.given, origin.text) if isinstance(origin, Source) else ("", _text_of(kind))
    file = name.given or getattr(sys.modules.get(kind.__module__), "__file__", "")
    place = partial(_place_of, kind, file, text)
    for attribute, fault in problems_of(kind):
        raise InputError(f"{place(attribute)}: {fault}")
    name.scenario = scenario = scenario_for(name, Rules(kind, place()), place, code_digest(text))
    dry_run(scenario)
    LOADED[name] = scenario
    return name


def _run(file: Source, token: str) -> type[OwnWorld]:
    """Runs `file` as a module with a unique name, and returns the one world that it defines."""
    module = sys.modules[f"own_world_{token}"] = ModuleType(f"own_world_{token}")
    module.__file__ = str(Path(file.folder, Path(file.given).name))
    if file.folder not in sys.path:
        sys.path.append(file.folder)  # It may import modules beside it. Put last, they hide no others.
    try:
        exec(compile(file.text, file.given, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise user_error(error, [file.given], file.given) from error
    classes = {one: None for one in vars(module).values() if isinstance(one, type)}
    own = [one for one in classes if issubclass(one, OwnWorld) and one.__module__ == module.__name__]
    worlds = [one for one in own if not any(one in other.__mro__[1:] for other in own)]
    if not worlds:
        raise InputError(f"{file.given}: it defines no world; {ADD_A_WORLD}")
    if len(worlds) > 1:
        raise InputError(
            f"{_place_of(worlds[1], file.given, file.text)}: {worlds[1].__name__} is a second world, beside "
            f"{worlds[0].__name__}; keep one in a file"
        )
    return worlds[0]


def _text_of(kind: type[OwnWorld]) -> str:
    with suppress(OSError, TypeError):  # a notebook's class has no file
        return inspect.getsource(sys.modules.get(kind.__module__, kind))
    return ""


def _place_of(kind: type[OwnWorld], file: str, text: str, attribute: str = "") -> str:
    """Returns "file, line N" for the class, or for the line in it that sets `attribute`."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ClassDef) and node.name == kind.__name__:
            lines = (
                name.lineno
                for statement in node.body
                if isinstance(statement, ast.Assign | ast.AnnAssign)
                for name in ast.walk(statement)
                if isinstance(name, ast.Name) and name.id == attribute
            )
            methods = (one.lineno for one in node.body if getattr(one, "name", None) == attribute)
            return f"{file}, line {next(lines, next(methods, node.lineno))}"
    return kind.__name__


def code_digest(source: str) -> str:
    """Returns a hash that tells a resumed run whether the world's rules have changed.

    It is the same on every Python, and ignores comments, layout, docstrings and a class's `settings`.
    """
    tree = ast.parse(source)
    reads_settings = any(getattr(node, "attr", "") == "settings" for node in ast.walk(tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            ignores_settings = isinstance(node, ast.ClassDef) and not reads_settings
            node.body = [statement for statement in node.body if _is_hashed(statement, ignores_settings)]
        if isinstance(node, ast.JoinedStr):  # Some Pythons put empty pieces of text into an f-string.
            node.values = [piece for piece in node.values if getattr(piece, "value", None) != ""]
    return digest_of(tree_text(tree))


def digest_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def tree_text(node: object, omitted: tuple[object, ...] = (None, 0, [])) -> str:
    """Like `ast.dump`, but omits fields with an `omitted` value, such as those that newer Pythons add."""
    if isinstance(node, list):
        return f"[{', '.join(tree_text(item, omitted) for item in node)}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    is_literal = isinstance(node, ast.Constant | ast.MatchSingleton)
    fields = (
        f"{name}={tree_text(value, omitted)}"
        for name, value in ast.iter_fields(node)
        if value not in omitted or (is_literal and name == "value")
    )
    return f"{type(node).__name__}({', '.join(fields)})"


def _is_hashed(statement: ast.stmt, ignores_settings: bool) -> bool:
    match statement:
        case ast.Expr(ast.Constant()):  # a docstring
            return False
        case ast.Assign(targets=[ast.Name("settings")]) | ast.AnnAssign(target=ast.Name("settings")):
            return not ignores_settings
    return True
