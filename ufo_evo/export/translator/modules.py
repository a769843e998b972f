"""Reads Python source: what each name stands for, and the comments that go with a statement."""

import ast
import tokenize
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, NoReturn

from ufo_evo.errors import InputError


class Definition(NamedTuple):
    """A function, a class or a constant at the top level of a module."""

    module: "Module"
    name: str
    node: ast.stmt


class Module:
    def __init__(self, path: Path) -> None:
        self.path, self.lines = path, path.read_text(encoding="utf-8").splitlines(keepends=True)
        self.tree = ast.parse("".join(self.lines))
        self._comments = {
            token.start[0]: token.string.lstrip("# ")
            for token in tokenize.generate_tokens(iter(self.lines).__next__)
            if token.type == tokenize.COMMENT and not token.string.startswith(("# fmt:", "# noqa", "# type:"))
        }

    def find(self, name: str) -> Definition | None:
        """Follows imports from ufo_evo. Returns None for a name from anywhere else, such as `math`."""
        for node in reversed(self.tree.body):
            match node:
                case ast.FunctionDef(name=own) | ast.ClassDef(name=own) | ast.Assign([ast.Name(own)]):
                    if own == name:
                        return Definition(self, name, node)
                case ast.ImportFrom(str(origin), names) if origin.startswith("ufo_evo."):
                    if any(alias.name == name and not alias.asname for alias in names):
                        return read_module(origin).find(name)
        return None

    def lines_above(self, node: ast.stmt) -> list[str]:
        """Returns the comments just above `node`. The list starts with "" if a blank line is above those."""
        found, number = list[str](), node.lineno - 1
        while number in self._comments and self.lines[number - 1].lstrip().startswith("#"):
            found.insert(0, self._comments[number])
            number -= 1
        return found if self.lines[number - 1].strip() else ["", *found]

    def comment_after(self, node: ast.stmt) -> str:
        return self._comments.get(node.lineno, "")

    def spelling(self, node: ast.expr) -> str:
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]

    def refuse(self, node: ast.stmt | ast.expr | ast.arg, cure: str) -> NoReturn:
        code = ast.unparse(node).partition("\n")[0]
        raise InputError(f"{self.path}, line {node.lineno}: `{code}` cannot be exported; {cure}")


@cache
def read_module(name: str) -> Module:
    spec = find_spec(name)
    assert spec and spec.origin, name
    return Module(Path(spec.origin))
