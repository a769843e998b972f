"""From a user's file or class to a scenario. A file runs only when the user has named it."""

import ast
import inspect
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from uuid import uuid4

from ufo_evo.errors import InputError
from ufo_evo.own.base import OwnWorld
from ufo_evo.own.digest import code_digest
from ufo_evo.own.mistakes import user_error
from ufo_evo.own.needs import problems_of
from ufo_evo.own.rules import Rules
from ufo_evo.own.scenario import Own, dry_run, scenario_for
from ufo_evo.own.settings import settings_class_for
from ufo_evo.reading import path_from, read_text
from ufo_evo.registry import LOADED, OWN, LoadedName

EXAMPLE = "see docs/own_world.md"


class Source(NamedTuple):
    """A file as it was read. Other processes run this text, whatever has become of the file."""

    given: str
    folder: str
    text: str


def own_world(given: Any, source: str) -> LoadedName:
    """Loads a world from a class or from a file, which it runs, and returns the world's name."""
    origin: Any
    if not isinstance(given, type):
        path = path_from(given, source, "scenario")
        origin = Source(str(path), str(path.resolve().parent), read_text(path, max_megabytes=1))
    elif issubclass(given, OwnWorld):
        origin = given
    else:
        raise InputError(f"{source}: scenario cannot be {given.__name__}; subclass ufo_evo.OwnWorld")
    return _made(origin, uuid4().hex)


@cache
def built_in(kind: type[OwnWorld], called: str) -> LoadedName:
    """Loads a world that the table of scenarios lists. Its brains do not depend on the text of its code."""
    name, rules = LoadedName(called), Rules(kind, called)
    name.loader = built_in, (kind, called)
    name.scenario = scenario_for(rules, settings_class_for(name, kind, rules.declared, lambda _: called), "")
    return name


@cache
def _made(origin: Source | type[OwnWorld], token: str) -> LoadedName:
    kind, text = (_run(origin, token), origin.text) if isinstance(origin, Source) else (origin, "")
    name = LoadedName(OWN + kind.__name__)
    name.loader = _made, (origin, token)
    name.given = origin.given if isinstance(origin, Source) else ""
    name.scenario = scenario = _scenario(name, kind, text or _text_of(kind))
    dry_run(scenario)
    LOADED[name] = scenario
    return name


def _run(file: Source, token: str) -> type[OwnWorld]:
    """Runs `file` as a module with a unique name, and returns the one world that it defines."""
    module = sys.modules[f"own_world_{token}"] = ModuleType(f"own_world_{token}")
    module.__file__ = str(Path(file.folder, Path(file.given).name))
    if file.folder not in sys.path:
        sys.path.append(file.folder)  # for the modules beside it; last, so that they hide no other
    try:
        exec(compile(file.text, file.given, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise user_error(error, [file.given], file.given) from error
    classes = {one: None for one in vars(module).values() if isinstance(one, type)}
    own = [one for one in classes if issubclass(one, OwnWorld) and one.__module__ == module.__name__]
    worlds = [one for one in own if not any(one in other.__mro__[1:] for other in own)]
    if not worlds:
        raise InputError(f"{file.given}: it defines no world; add a subclass of ufo_evo.OwnWorld ({EXAMPLE})")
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


def _scenario(name: LoadedName, kind: type[OwnWorld], text: str) -> type[Own]:
    file = name.given or getattr(sys.modules.get(kind.__module__), "__file__", "")

    def place(attribute: str = "") -> str:
        return _place_of(kind, file, text, attribute)

    for attribute, fault in problems_of(kind):
        raise InputError(f"{place(attribute)}: {fault}")
    rules = Rules(kind, place())
    settings_class = settings_class_for(name, kind, rules.declared, place)
    return scenario_for(rules, settings_class, code_digest(text))
