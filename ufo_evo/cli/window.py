"""Watch UFOs evolve in a window. Press H there for help."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ufo_evo.cli import COMMANDS
from ufo_evo.cli.flags import Parser, claim_folder, layers_of, world_flag
from ufo_evo.cli.output import remark
from ufo_evo.cli.signals import deferred_signals
from ufo_evo.cli.train import announce, train
from ufo_evo.errors import quoted
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import make_setup
from ufo_evo.store.files import DRAWING, GA_LOG
from ufo_evo.store.folder import RunFolder

if TYPE_CHECKING:  # it loads pygame
    from ufo_evo.ui.state.session import Session

LISTED = ("scenario", "population", "seed", "frozen", "selection", "crossover", "mutation", "ui_scale")


def main(arguments: list[str]) -> int:
    commands = "".join(f"\n  {name:<12}{text}" for name, text in COMMANDS.items())
    parser = Parser("", f"{__doc__}\n\ncommands, each with its own --help:{commands}", "[COMMAND]")
    parser.add_run_options()
    parser.add_argument("--json", action="store_true", help="with no display, print what train --json does")
    parser.add_settings(
        arguments,
        *LISTED,
        seconds="close after this many simulated seconds",
        generations="close at this generation",
    )
    options = parser.read(arguments)
    flags = options.flags
    settings = None if options.resume else make_setup(*layers_of(options)).settings

    from ufo_evo.ui.display import has_display

    with deferred_signals() as signals:
        if not has_display():
            remark("No display was found, so there is no window: doing what `train` does.")
            return train(claim_folder(options), signals, options.json)
        folder = claim_folder(options)
        from ufo_evo.ui.state.session import Session

        announce(folder)
        keeps_seed = settings is not None and settings.seed is not None
        session = Session(folder, options.out, keeps_seed)
        show(session, signals, flags.get("seconds"), flags.get("generations"))
    _say_goodbye(session.folder)
    return 0


def show(
    session: "Session", signals: list[int], seconds: float | None = None, generations: int | None = None,
    racers: Mapping[str, Brain] | None = None,
) -> None:  # fmt: skip
    """Runs the window until it closes. It opens on a race, if there are `racers`."""
    from ufo_evo.ui.app import Abandoned, App

    try:
        app = App(session, signals, seconds, generations)
        if racers:
            app.state.do(app.modes.opener("race", racers))
        app.main_loop()
    except Abandoned:
        _say_goodbye(session.folder)
        os._exit(0)  # all is saved, and an ordinary exit would wait for the compiler


def _say_goodbye(folder: RunFolder) -> None:
    if folder.drawing:
        remark(f"Your drawing is in {folder.path / DRAWING}.")
    go_on = f"python -m ufo_evo --resume {quoted(folder.path)}{world_flag(folder.setup.settings)}"
    logs = " and ".join(str(place / GA_LOG) for place in folder.places)
    remark(f"Each generation's pool average is in {logs}.")
    remark(f"Saved in {folder.path}. Go on with: {go_on}")
