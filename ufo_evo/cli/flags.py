"""A parser whose flags are derived from the settings."""

import argparse
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from ufo_evo.analysis.evaluate import MAX_TRIALS
from ufo_evo.errors import InputError, quoted
from ufo_evo.maps.formats import SHIPPED
from ufo_evo.scenarios import SCENARIOS
from ufo_evo.scenarios.gym import gym_task, is_gym
from ufo_evo.scenarios.own.loading import NAMED, OwnName, Source, is_own, own_world
from ufo_evo.settings import Layer, Settings
from ufo_evo.store.config import read_config, training_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.resume import resume

SOURCE = "the command line"


def owners(key: str) -> dict[str, type[Settings]]:
    """The settings classes that have `key`, by scenario."""
    classes = {name: scenario.settings_class for name, scenario in SCENARIOS.items()}
    return {name: one for name, one in classes.items() if key in one.model_fields}


def parse_value(key: str, text: str) -> Any:
    """`text` as the type of setting `key`. What does not fit is left for validation to explain."""
    classes = [*(world.settings_class for world in NAMED.values()), *owners(key).values()]
    kind = next((one.kind(key) for one in classes if key in one.model_fields), str)
    with suppress(ValueError, KeyError):
        if kind is list:
            return [int(size) for size in re.findall(r"[^\s,x\[\]]+", text) if size != "none"]
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    return text


def within(kind: type[float] | type[int], low: float, high: float) -> Callable[[str], float]:
    """An argparse type for a number that is not a setting."""

    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= kind(text) <= high:
                return kind(text)
        cure = f"use a {'whole ' if kind is int else ''}number from {low:g} to {high:g}"
        raise argparse.ArgumentTypeError(f"it cannot be {text!r:.40}; {cure}")

    return parse


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None, usage: str = "") -> None:
        program = f"python -m ufo_evo {command}".strip()
        super().__init__(
            program, f"{program} {usage}".strip() + " [options]", description,
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False,
        )  # fmt: skip

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{SOURCE}: {message}" + ("" if "; " in message else f"; see {self.prog} --help"))

    def read(self, arguments: list[str]) -> argparse.Namespace:
        NAMED.clear()  # a command knows only the world that it names
        options, strays = self.parse_known_intermixed_args(arguments)
        key = "setting.scenario" if hasattr(options, "config") else "scenario"
        if is_gym(given := getattr(options, key, "")) or is_own(given):
            world = gym_task(given) if is_gym(given) else own_world(given, SOURCE)
            if key != "scenario":  # Its own settings are flags too.
                for name in world.scenario.settings_class.model_fields.keys() - {"changes"}:
                    with suppress(argparse.ArgumentError):  # the command has that flag already
                        _add_flag(self, world.scenario.settings_class, name, argparse.SUPPRESS)
                options, strays = self.parse_known_intermixed_args(arguments)
            setattr(options, key, world)
        if strays:
            close = get_close_matches(strays[0].split("=")[0], self._option_string_actions, n=1)
            self.error(f"{strays[0]} is not an option" + (f"; did you mean {close[0]}?" if close else ""))
        return options

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print one JSON object")

    def add_jobs(self) -> None:
        self.add_argument("--jobs", type=within(int, 1, 1024), metavar="N", help="cores to use (all)")

    def add_trials(self, least: int = 1) -> None:
        about = "starts in the exam (5; seek and gym 100, course 20)"
        self.add_argument("--trials", type=within(int, least, MAX_TRIALS), metavar="N", help=about)

    def add_results_options(self, command: str) -> None:
        about = f"for the table, CSV and chart (logs/<time>-{command})"
        self.add_argument("--out", type=Path, metavar="DIR", help=about)
        self.add_trials()
        self.add_json()
        self.add_jobs()

    def add_brain(self) -> None:
        self.add_argument(
            "--brain", metavar="FILE", help="start every UFO from this brain; `champion` is the shipped one"
        )

    def add_run_options(self) -> None:
        self.add_brain()
        self.add_argument("--out", type=Path, metavar="DIR", help="the run's folder (logs/<time>-<scenario>)")
        self.add_argument("--resume", type=Path, metavar="DIR", help="go on with the run in this folder")

    def add_settings(self, listed: Collection[str] | None = None, **helps: str) -> None:
        """A flag for every setting. If `listed` is given, --help shows only those, `helps` and the map."""
        self.add_argument("--config", metavar="FILE", help="settings in TOML, or original, cures or tuned")
        groups: dict[str, Any] = {}
        keys = [key for one in SCENARIOS.values() for key in one.settings_class.model_fields]
        for key in dict.fromkeys(key for key in keys if key != "changes"):
            owned = owners(key)
            owner = next(iter(owned.values()))
            title = "settings" if len(owned) == len(SCENARIOS) else f"settings of {' and '.join(owned)}"
            if title not in groups:
                groups[title] = self.add_argument_group(title)
            shown = listed is None or key in (*listed, *helps, "map")
            about = (helps.get(key) or _describe(key)).replace("%", "%%") if shown else argparse.SUPPRESS
            _add_flag(groups[title], owner, key, about)
        if listed is not None:
            self.epilog = "Every other setting has a flag too: `python -m ufo_evo train --help` lists them."


def _add_flag(group: Any, owner: type[Settings], key: str, about: str) -> None:
    options: dict[str, Any] = {"dest": f"setting.{key}", "default": argparse.SUPPRESS, "help": about}
    if owner.kind(key) is bool:
        options["action"] = argparse.BooleanOptionalAction
    elif owner.kind(key) is list:
        options |= {"nargs": "*", "metavar": "N"}
    else:
        options["metavar"] = "NAME" if owner.kind(key) is str else "N"
    group.add_argument(f"--{key.replace('_', '-')}", **options)


def _describe(key: str) -> str:
    owned = owners(key)
    owner = next(iter(owned.values()))
    if key == "map":
        usual = ", ".join(f"{name} {one.default('map_name')}" for name, one in owned.items())
        return f"A text grid, a MovingAI .map, a picture, or one of {', '.join(SHIPPED)} ({usual})"
    others = "your own FILE.py", "or a Gymnasium task such as gym:CartPole-v1"
    choices = [*SCENARIOS, *others] if key == "scenario" else owner.choices(key)
    text = f"{owner.model_fields[key].description}" + (f": {', '.join(choices)}" if choices else "")
    defaults = {name: one.default(key) for name, one in owned.items() if one.default(key) not in (None, "")}
    shown = {
        name: f"{value:g}" if isinstance(value, float) else str(value).lower()
        for name, value in defaults.items()
    }
    if key == "scenario" or (len(shown) == len(owned) and len(set(shown.values())) == 1):
        return f"{text} ({next(iter(shown.values()))})"
    return text + (f" ({', '.join(f'{name} {value}' for name, value in shown.items())})" if shown else "")


def flag_values(options: argparse.Namespace) -> dict[str, Any]:
    values = {}
    for name, given in vars(options).items():
        if name.startswith("setting."):
            key = name.removeprefix("setting.")
            text = " ".join(given) if isinstance(given, list) else given
            values[key] = parse_value(key, text) if type(text) is str else text
    return values | ({"brain": options.brain} if getattr(options, "brain", None) else {})


def world_flag(settings: Settings) -> str:
    """Returns the --scenario flag that a suggested command needs in a user's own world, or else ""."""
    if is_gym(name := settings.scenario):
        return f" --scenario {name}"
    file = name.origin if isinstance(name, OwnName) else None
    return f" --scenario {quoted(file.given)}" if isinstance(file, Source) else ""


def layers_of(options: argparse.Namespace) -> list[Layer]:
    return [*([read_config(options.config)] if options.config else []), (SOURCE, flag_values(options))]


def claim_folder(options: argparse.Namespace) -> RunFolder:
    if not options.resume:
        return RunFolder.create(training_setup(*layers_of(options)), options.out)
    if options.out and options.out.resolve() != options.resume.resolve():
        raise InputError(
            f"{SOURCE}: a resumed run stays in its folder; leave out --out, or copy the folder first"
        )
    return resume(options.resume, *layers_of(options))
