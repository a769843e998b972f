"""The commands. Each module has a `main(arguments)`, and is imported only when it is asked for."""

import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module

from ufo_evo.errors import InputError

COMMANDS = {
    "train": "evolve without a window, as fast as possible",
    "evaluate": "score a brain beside the baselines",
    "mend": "cure a brain of its bad habits",
    "compare": "find out which settings evolve better champions",
    "tournament": "rank brains on the same starts",
    "report": "chart a run's folder or a ga_log.txt",
    "record": "render a run or a brain to a GIF",
    "export": "write a brain as source code for your game",
}


def main(arguments: list[str] | None = None) -> int:
    streams = [stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors="backslashreplace")  # for what the encoding lacks
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        finally:
            for stream in streams:
                stream.flush()  # while a failure can still be caught
    except InputError as error:
        problem = str(error)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        for stream in streams:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Python flushes once more at exit
        return 141
    except OSError as error:
        problem = f"{error.filename or 'the output'}: {error.strerror or error}; check it and its permissions"
    except MemoryError:
        problem = "there is not enough memory; lower population, hidden or cma_candidates"
    except KeyboardInterrupt:
        return 130
    print(f"ufo_evo: {problem}", file=sys.stderr)
    return 2


def _run(arguments: list[str]) -> int:
    command = "window"
    if arguments and not arguments[0].startswith("-"):
        command, *arguments = arguments
        if command not in COMMANDS:
            close = get_close_matches(command, COMMANDS, n=1)
            cure = f"did you mean {close[0]}?" if close else f"use one of {', '.join(COMMANDS)}"
            if command.lower().endswith(".py"):
                cure = f"to run your own world, use --scenario {command}"
            raise InputError(f"the command line: {command!r} is not a command; {cure}")
    return import_module(f"ufo_evo.cli.{command}").main(arguments)
