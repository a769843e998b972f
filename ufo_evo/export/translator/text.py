"""The text of code in any of the languages: brackets, the case of names, and the length of lines."""

import re

WIDTH, INDENT = 116, "    "
# The operators of all the languages, from those that bind least.
LEVELS = {
    "choice": r" if | \? ",
    "or": r" or | \|\| ",
    "and": " and | && ",
    "not": "^not ",
    "comparison": " ([<>]=?|[=!~]==?|is) ",
    "sum": " [-+] ",
    "product": " [*/%] ",
    "unary": r"^[-!&]|^\(_*\)\w",
    "atom": "",
}
BREAKS = (
    r"(?<=,) ",
    r" (?=if |else |\? |: )",
    r" (?=or |\|\| )",
    " (?=and |&& )",
    " (?=[-+<>] )",
    " (?=[*/] )",
)


class Operand(str):
    """An expression. The format `{0:sum}` puts it in brackets unless it binds at least as a sum does."""

    def __format__(self, needed: str) -> str:
        outside = "".join("_" if depth else letter for letter, depth in zip(self, _depths(self), strict=True))
        level = next(level for level, operators in LEVELS.items() if re.search(operators, outside))
        binds_less = needed and list(LEVELS).index(level) < list(LEVELS).index(needed)
        return "(" + self + ")" if binds_less else str(self)


def _depths(text: str) -> list[int]:
    """How many brackets are round each letter."""
    depths, depth = [], 0
    for letter in text:
        depth -= letter in ")]"
        depths.append(depth)
        depth += letter in "(["
    return depths


def recased(name: str, case: str) -> str:
    """`name`, which is in snake case or is a class's, in "snake", "camel" or "pascal" case."""
    first, *rest = words = re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_").split("_")
    if case == "snake":
        return "_".join(words)
    return (first if case == "camel" else first.capitalize()) + "".join(map(str.capitalize, rest))


def wrapped(line: str, width: int, continuation: str) -> list[str]:
    """Breaks a line of code where it binds least. `continuation` ends a line outside all brackets."""
    lines, depths, start = list[str](), _depths(line), 0
    while len(line) - start > (room := width - 2 * len(INDENT) * bool(lines)):
        places = [
            (depths[space.start()], rank, -space.start())
            for rank, pattern in enumerate(BREAKS)
            for space in re.finditer(pattern, line)
            if room / 3 < space.start() - start < room - len(continuation)
        ]
        if not places:
            break
        end = -min(places)[2]
        lines.append(line[start:end] + ("" if depths[end] else continuation))
        start = end + 1
    first, *rest = [*lines, line[start:]]
    return [first, *(2 * INDENT + part for part in rest)]
