"""The commands. Each module has a `main(arguments)`, and is imported only when it is asked for."""

import sys
from difflib import get_close_matches
from importlib import import_module

from ufo_evo.errors import InputError

COMMANDS = {
    "train": "evolve without a window, as fast as possible",
    "evaluate": "score a brain beside the baselines",
    "compare": "find out which settings evolve better champions",
    "report": "chart a run's folder or a ga_log.txt",
    "record": "render a run or a brain to a GIF",
    "export": "write a brain as Python, JavaScript or C#",
}


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    command = "window"
    try:
        if arguments and not arguments[0].startswith("-"):
            command, *arguments = arguments
            if command not in COMMANDS:
                close = get_close_matches(command, COMMANDS, n=1)
                cure = f"did you mean {close[0]}?" if close else f"use one of {', '.join(COMMANDS)}"
                raise InputError(f"the command line: {command!r} is not a command; {cure}")
        return import_module(f"ufo_evo.cli.{command}").main(arguments)
    except InputError as error:
        print(f"ufo_evo: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
