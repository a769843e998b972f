"""A parser whose flags are derived from the settings."""

import argparse
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from ufo_evo.errors import InputError, quoted
from ufo_evo.registry import DEFAULT, LOADED, SCENARIOS, load_world, scenario_named
from ufo_evo.scenario import MAX_TRIALS, Scenario
from ufo_evo.settings import Layer, Settings
from ufo_evo.store.config import read_config, training_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.resume import resume

SOURCE = "the command line"
MOST_MAIN = 10  # --help shows this many of a scenario's own settings.


def parse_value(owner: type[Settings], key: str, text: str) -> Any:
    """`text` as the type of setting `key`. What does not fit is left for validation to explain."""
    if key == "species":
        return text.lower()
    with suppress(ValueError, KeyError):
        if (kind := owner.kind(key)) is list:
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
        self._owners: dict[str, type[Settings]] = {}
        """For each setting that has a flag, the class that it came from."""
        LOADED.clear()  # A command knows only the world that it names.

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{SOURCE}: {message}" + ("" if "; " in message else f"; see {self.prog} --help"))

    def read(self, arguments: list[str]) -> argparse.Namespace:
        options, strays = self.parse_known_intermixed_args(arguments)
        # A file may name the scenario, so a flag that is still unknown is looked for in one after another.
        for name in SCENARIOS if self._owners else ():
            if strays:
                self._add_flags(scenario_named(name).settings_class, {})
                options, strays = self.parse_known_intermixed_args(arguments)
        if strays:
            close = get_close_matches(strays[0].split("=")[0], self._option_string_actions, n=1)
            self.error(f"{strays[0]} is not an option" + (f"; did you mean {close[0]}?" if close else ""))
        options.flags = {"brain": options.brain} if getattr(options, "brain", None) else {}
        for key, owner in self._owners.items():
            if (given := getattr(options, f"setting.{key}", None)) is not None:
                text = " ".join(given) if isinstance(given, list) else str(given)
                options.flags[key] = self._named if key == "scenario" else parse_value(owner, key, text)
        return options

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print one JSON object")

    def add_jobs(self) -> None:
        self.add_argument("--jobs", type=within(int, 1, 1024), metavar="N", help="cores to use (all)")

    def add_trials(self, least: int = 1) -> None:
        about = "starts in the exam (the scenario's usual number)"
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

    def add_settings(self, arguments: list[str], *listed: str, **helps: str) -> type[Scenario] | None:
        """Adds a flag for each setting. Returns the scenario that `arguments` name, or that they ask help on.

        --help shows only the `listed` settings, those in `helps`, and the scenario's main ones.
        """
        early = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        early.add_argument("--scenario", nargs="?")
        self._named = load_world(early.parse_known_args(arguments)[0].scenario, SOURCE)
        name = self._named or (DEFAULT if {"-h", "--help", "--help-all"} & {*arguments} else None)
        scenario = scenario_named(name, SOURCE) if name else None
        owner = scenario.settings_class if scenario else Settings
        own = owner.main_keys or [key for key in owner.model_fields if key not in Settings.model_fields]
        shown = owner.model_fields if "--help-all" in arguments else (*listed, *own[:MOST_MAIN])
        self.add_argument("--help-all", action="help", help="show every setting")
        self.add_argument(
            "--config", metavar="FILE", help="settings in TOML, or a shipped name such as storm"
        )
        self._group = self.add_argument_group(f"settings of {name}".replace("%", "%%"))
        self.epilog = "Add --scenario NAME to see the settings of another scenario."
        self._add_flags(owner, {key: _describe(owner, key) for key in shown} | helps)
        return scenario

    def _add_flags(self, owner: type[Settings], helps: dict[str, str]) -> None:
        for key in [key for key in owner.model_fields if key not in (*self._owners, "changes")]:
            about = helps[key].replace("%", "%%") if key in helps else argparse.SUPPRESS
            options: dict[str, Any] = {"dest": f"setting.{key}", "help": about}
            if owner.kind(key) is bool:
                options["action"] = argparse.BooleanOptionalAction
            elif owner.kind(key) is list:
                options |= {"nargs": "*", "metavar": "N"}
            else:
                options["metavar"] = "NAME" if owner.kind(key) is str else "N"
            with suppress(argparse.ArgumentError):  # A world's parameter may have the name of an option.
                self._group.add_argument(f"--{key.replace('_', '-')}", **options)
                self._owners[key] = owner


def _describe(owner: type[Settings], key: str) -> str:
    others = "your own FILE.py", "or a Gymnasium task such as gym:CartPole-v1"
    choices = [*SCENARIOS, *others] if key == "scenario" else owner.choices(key)
    text = f"{owner.model_fields[key].description}" + (f": {', '.join(choices)}" if choices else "")
    default = owner.default("map_name" if key == "map" else key)
    if default in (None, "") or key == "scenario":
        return text
    return f"{text} ({default:g})" if isinstance(default, float) else f"{text} ({str(default).lower()})"


def world_flag(settings: Settings) -> str:
    """Returns the --scenario flag that a suggested command needs in a world from outside, or else ""."""
    given = getattr(settings.scenario, "given", "")
    return f" --scenario {quoted(given)}" if given else ""


def layers_of(options: argparse.Namespace) -> list[Layer]:
    return [*([read_config(options.config)] if options.config else []), (SOURCE, options.flags)]


def claim_folder(options: argparse.Namespace) -> RunFolder:
    if not options.resume:
        return RunFolder.create(training_setup(*layers_of(options)), options.out)
    if options.out and options.out.resolve() != options.resume.resolve():
        raise InputError(
            f"{SOURCE}: a resumed run stays in its folder; leave out --out, or copy the folder first"
        )
    return resume(options.resume, *layers_of(options))
