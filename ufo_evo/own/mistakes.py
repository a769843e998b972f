"""Finding the line of the user's code that a message should name."""

import dis
import re
from collections.abc import Collection, Iterator
from traceback import walk_tb
from types import CodeType

from ufo_evo.errors import InputError

# Advice by a pattern in the exception's text, where Python's or NumPy's own is missing or misleads.
CURES = {
    "truth value of an array": "with a row for each UFO, use np.where for 'if', & for 'and', and | for 'or'",
    r"\bPen\b": "use circle(centre, radius, colour), box(corner, size, colour), line(start, end, colour), "
    "text(centre, words, colour), or another in docs/own_world.md",
}


def place_of(error: BaseException, files: Collection[str]) -> str | None:
    """The last line in `files` that `error` came through."""
    if isinstance(error, SyntaxError) and error.filename in files:
        return f"{error.filename}, line {error.lineno}"
    steps = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    return next((f"{file}, line {line}" for file, line in reversed(steps) if file in files), None)


def user_error(error: BaseException, files: Collection[str], otherwise: str) -> InputError:
    words = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    what = f"{type(error).__name__}: {words:.300}".removesuffix(": ")
    cure = next((cure for sign, cure in CURES.items() if re.search(sign, words)), "correct that line")
    return InputError(f"{place_of(error, files) or otherwise}: {what}; {cure}")


def place_in(code: CodeType, operation: str = "", name: str | None = None) -> str:
    """The one line of `code` that does `operation` (to `name`), or else its first."""
    lines = {
        line
        for line, step in instructions(code)
        if operation and step.opname.startswith(operation) and name in (None, step.argval)
    }
    return f"{code.co_filename}, line {lines.pop() if len(lines) == 1 else code.co_firstlineno}"


def instructions(code: CodeType) -> Iterator[tuple[int, dis.Instruction]]:
    """Yields (line, instruction) for `code`, including its inner functions and comprehensions."""
    for step in dis.get_instructions(code):
        yield (step.positions and step.positions.lineno) or code.co_firstlineno, step
        if isinstance(step.argval, CodeType):
            yield from instructions(step.argval)
