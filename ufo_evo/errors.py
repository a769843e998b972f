"""The one error that bad input raises, and help with wording its cure."""

import os
import shlex
from subprocess import list2cmdline


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the source, the key and the cure."""


def quoted(path: str | os.PathLike[str]) -> str:
    """`path` as a shell needs it in a suggested command."""
    name = os.fspath(path)
    if name.startswith("-"):  # which would be taken for a flag
        name = os.curdir + os.sep + name
    return list2cmdline([name]) if os.name == "nt" else shlex.quote(name)
