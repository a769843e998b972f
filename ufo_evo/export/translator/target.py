"""The subset's types, and how a language spells them. templates/forms.toml describes the forms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ufo_evo.export.translator.modules import Definition

WIDTH, INDENT = 116, "    "
# Patterns for the operators of all the languages, from the lowest precedence to the highest.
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
BREAKS = (  # the spaces at which a long line may be broken, best first
    r"(?<=,) ",
    r" (?=if |else |\? |: )",
    r" (?=or |\|\| )",
    " (?=and |&& )",
    " (?=[-+<>] )",
    " (?=[*/] )",
)


class Operand(str):
    """An expression. The format `{0:sum}` brackets it if it binds less tightly than a sum."""

    def __format__(self, needed: str) -> str:
        if not needed or self.isidentifier():
            return str(self)
        outside = "".join("_" if depth else letter for letter, depth in zip(self, _depths(self), strict=True))
        level = next(level for level, operators in LEVELS.items() if re.search(operators, outside))
        binds_less = list(LEVELS).index(level) < list(LEVELS).index(needed)
        return "(" + self + ")" if binds_less else str(self)


def _depths(text: str) -> list[int]:
    """Returns, for each character, how many brackets enclose it."""
    depths, depth = [], 0
    for letter in text:
        depth -= letter in ")]"
        depths.append(depth)
        depth += letter in "(["
    return depths


def recased(name: str, case: str) -> str:
    """Converts a name in snake case or Pascal case to the "snake", "camel" or "pascal" `case`."""
    first, *rest = words = re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower().strip("_").split("_")
    if case == "snake":
        return "_".join(words)
    return (first if case == "camel" else first.capitalize()) + "".join(map(str.capitalize, rest))


def wrapped(line: str, width: int, continuation: str) -> list[str]:
    """Wraps a line of code at its loosest operators. A break outside all brackets gets `continuation`."""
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


class Kind(NamedTuple):
    """A type of the subset. A "record" or a "tuple" has a class; an "array" or a "Sequence" has items."""

    name: str
    of_class: Definition | None = None
    item: "Kind | None" = None
    most: str = ""  # the constant that bounds an array, if any


BOOL, INT, FLOAT, VECTOR, POINT = map(Kind, ("bool", "int", "float", "complex", "Point"))
NOTHING, DROPPED = Kind("None"), Kind("dropped")
NUMBERS, VECTORS = (INT, FLOAT), (VECTOR, POINT)


class Code(NamedTuple):
    """A translated expression. A vector has a `text`, or its x and y as two `parts`, or both."""

    kind: Kind
    text: str = ""
    parts: Sequence[str] = ()
    is_call: bool = False  # a call must not be written out twice

    @property
    def is_simple(self) -> bool:
        return all(re.fullmatch(r"[\w.\[\]]+", text) for text in self.parts or [self.text])


@dataclass(frozen=True)
class Target:
    forms: Mapping[str, str]

    def form(self, form: str, /, *operands: str, **named: str) -> str:
        """Fills in a form. A missing one falls back on a more general one: "int min" on "min"."""
        while form not in self.forms and " " in form:
            form = form.partition(" ")[2]
        pattern = self.forms[form]
        if named.get("type", "").endswith("*"):  # in C, the star goes with the name
            pattern = pattern.replace("{type} ", "{type}")
        return pattern.format(*map(Operand, operands), **named)

    def has(self, form: str) -> bool:
        return bool(self.forms.get(form))

    def splits(self, kind: Kind) -> bool:
        """Whether a value of `kind` is held as two numbers."""
        return kind in VECTORS and kind.name in self.forms["split"].split()

    def name(self, name: str, role: str) -> str:
        """Spells the name of a "variable", "field", "function" or "class"."""
        name = self.form(f"{role} name", recased(name, self.form(f"{role} case")))
        is_taken = name in self.forms["reserved"].split() or (role == "variable" and name in self._own_words)
        return f"{name}_" if is_taken else name

    @cached_property
    def _own_words(self) -> set[str]:
        """The functions and the constants that the forms use, such as `floor`. No variable may hide one."""
        calls = re.findall(r"(?<![.\w])(\w+)\(", " ".join(self.forms.values()))
        return {*calls, self.forms["pi"], self.forms["inf"]}

    def names(self, name: str, kind: Kind, role: str) -> list[str]:
        return [self.name(name + part, role) for part in (("_x", "_y") if self.splits(kind) else ("",))]

    def stored(self, kind: Kind, texts: Sequence[str]) -> Code:
        """Returns the code of a variable or a field, whose `texts` are those that `names` returns."""
        return Code(kind, parts=texts) if self.splits(kind) else Code(kind, texts[0])

    def class_name(self, kind: Kind) -> str:
        return self.name(kind.of_class.name, "class") if kind.of_class else ""

    def type(self, kind: Kind) -> str:
        """The type of a variable, or of each of its parts."""
        if kind.item:
            return self.form(f"{kind.name} type", self.held_type(kind.item)).replace("* *", "**")
        name = "float" if self.splits(kind) else "complex" if kind == POINT else kind.name
        return self.form(f"{name} type", self.class_name(kind))

    def held_type(self, kind: Kind) -> str:
        """The type of a field or an item. A record is stored inline, unless the game owns it."""
        return self.class_name(kind) if kind.name == "record" else self.type(kind)

    def zero(self, kind: Kind) -> str:
        name = "float" if self.splits(kind) else "complex" if kind == POINT else kind.name
        return self.form("new record" if kind.of_class else f"new {name}", self.class_name(kind))
