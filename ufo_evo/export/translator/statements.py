"""Translates the statements of one function."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

from ufo_evo.export.translator.effects import check_order, stored_in
from ufo_evo.export.translator.expressions import NAME_IT, OPERATORS, OUTSIDE, Expressions
from ufo_evo.export.translator.modules import Definition
from ufo_evo.export.translator.symbols import Spellings, Symbols
from ufo_evo.export.translator.target import (
    BOOL,
    FLOAT,
    INDENT,
    INT,
    NOTHING,
    NUMBERS,
    VECTOR,
    VECTORS,
    WIDTH,
    Code,
    Kind,
    recased,
    wrapped,
)


class Statements(Expressions):
    def __init__(self, symbols: Symbols, function: Definition) -> None:
        parameters, self.result = symbols.signature(function)
        self.spellings = Spellings(symbols.target, function.module, "variable")
        super().__init__(symbols, function.module, {})
        for name, kind in parameters.items():
            self.scope[name] = self.target.stored(kind, self.spellings.add(name, kind, function.node))
        names = {it.id for it in ast.walk(function.node) if isinstance(it, ast.Name)} | parameters.keys()
        self.taken = {recased(name, "camel").lower() + part for name in names for part in ("", "x", "y")}
        """What a variable of the translator's own must not be called."""
        self.lines, self.depth = list[str](), 0
        self.stores = Counter(map(ast.unparse, _stored(function.node)))
        self.inner_names = [set[str]()]  # for each open block, the variables of its finished inner blocks
        self.loop_depth = -1

    def write(self, code: str, comment: str = "") -> None:
        """Adds one or more lines at the present depth."""
        margin, lines = INDENT * self.depth, list[str]()
        for line in code.splitlines():
            lines += wrapped(line, WIDTH - len(margin), self.target.forms["continuation"])
        if comment and len(margin + lines[0] + comment) < WIDTH - 5 and not lines[0].endswith("\\"):
            lines[0] += "  " + self.form("comment", comment)
        elif comment:
            lines.insert(0, self.form("comment", comment))
        self.lines += [margin + line for line in lines]

    def _own_variable(self, *names: str) -> str:
        """Spells the first of `names` that is free in this function, or else numbers the first."""
        options = chain(names, (f"{names[0]}{number}" for number in count(2)))
        name = next(it for it in options if it.replace("_", "") not in self.taken)
        self.taken.add(name.replace("_", ""))
        return self.target.name(name, "variable")

    @contextmanager
    def inside(self) -> Iterator[None]:
        self.scope, self.depth = self.scope.new_child(), self.depth + 1
        self.inner_names.append(set())
        yield
        ended = self.inner_names.pop() | self.scope.maps[0].keys()
        self.inner_names[-1] |= ended
        self.scope, self.depth = self.scope.parents, self.depth - 1

    def block(self, body: Sequence[ast.stmt]) -> None:
        for index, node in enumerate(body):
            for line in self.module.lines_above(node):
                self.lines.append(line and INDENT * self.depth + self.form("comment", line))
            comment = self.module.comment_after(node)
            check_order(node, self.module)
            match node:
                case ast.If(test, [ast.Continue() as jump], []) if self.depth == self.loop_depth:
                    comment = comment or self.module.comment_after(jump)
                    if not self.target.has("continue"):  # the rest of the loop goes under the opposite test
                        self.loop_depth += 1
                        self._branch("if", _opposite(test), body[index + 1 :], comment)
                        self.write(self.form("end"))
                        return
                    self._short_if(test, self.form("continue"), comment)
                case ast.If(test, [ast.Break() | ast.Return() as jump], []):
                    self._short_if(test, self._jump(jump), comment or self.module.comment_after(jump))
                case ast.If():
                    self._if(node, "if")
                    self.write(self.form("end"))
                case ast.For(orelse=[]) | ast.While(orelse=[]):
                    self._loop(node, comment)
                case ast.Break() | ast.Return():
                    self.write(self._jump(node), comment)
                case ast.Continue():
                    self.module.refuse(node, "put it alone under an `if` that is directly in the loop")
                case ast.Expr(ast.Call() as call):
                    self.write(self.form("statement", self.code(call).text), comment)
                case ast.Assign([place], value):
                    self.write(self._assignment(place, value), comment)
                case ast.AnnAssign(ast.Name() as place, annotation, ast.expr() as value):
                    kind = self.symbols.kind(self.module, annotation)
                    self.write(self._assignment(place, value, kind), comment)
                case ast.AugAssign(place, ast.Add() | ast.Sub() | ast.Mult() as operator, value):
                    self.write(self._update(place, operator, value), comment)
                case _:
                    self.module.refuse(node, OUTSIDE)

    def _branch(self, form: str, test: ast.expr | None, body: Sequence[ast.stmt], comment: str = "") -> None:
        self.write(self.form(form, self.text(test, BOOL) if test else ""), comment)
        with self.inside():
            self.block(body)

    def _if(self, node: ast.If, form: str) -> None:
        self._branch(form, node.test, node.body, self.module.comment_after(node))
        match node.orelse:
            case [ast.If() as onward]:
                check_order(onward, self.module)
                self._if(onward, "elif")
            case [_, *_]:
                self._branch("else", None, node.orelse)

    def _short_if(self, test: ast.expr, jump: str, comment: str) -> None:
        condition = self.text(test, BOOL)
        lines = self.form("short if", condition, jump)
        if len(INDENT * self.depth + lines) > WIDTH:
            lines = f"{self.form('if', condition)}\n{INDENT}{jump}\n{self.form('end')}"
        self.write(lines, comment)

    def _jump(self, node: ast.Break | ast.Return) -> str:
        if isinstance(node, ast.Break) or not node.value:
            return self.form("statement", "break" if isinstance(node, ast.Break) else "return")
        code = self.code(node.value)
        values = (
            [code.text] if self._is_pair(code, self.result) else self.texts(node.value, self.result, code)
        )
        if values[1:] and not self.target.has("pair"):
            self.module.refuse(node, "return a complex, or store the Point in a field")
        return self.form("statement", "return " + (self.form("pair", *values) if values[1:] else values[0]))

    def _is_pair(self, code: Code, kind: Kind) -> bool:
        """Whether `code` is a call that returns both parts of a split vector."""
        return code.is_call and code.kind in VECTORS and kind in VECTORS and self.target.splits(VECTOR)

    def _loop(self, node: ast.For | ast.While, comment: str) -> None:
        outer, self.loop_depth, taken = self.loop_depth, self.depth + 1, self.taken.copy()
        if isinstance(node, ast.While):
            self._branch("while", node.test, node.body, comment)
        else:
            header, variables, first_line = self._for(node)
            self.write(header, comment)
            with self.inside():
                self.scope.update(variables)
                self.write(first_line)
                self.block(node.body)
        self.write(self.form("end"))
        self.loop_depth = outer
        self.taken = taken | {
            name for name in self.taken if name.startswith("newx")
        }  # C# needs those unique.

    def _for(self, node: ast.For) -> tuple[str, dict[str, Code], str]:
        """The loop's header, its variables, and the line that fetches its item."""
        array: ast.expr | None = None
        match node.iter:
            case ast.Call(ast.Name("range"), [_] | [_, _] as bounds):
                first, last = [None, *bounds][-2:]
            case ast.Subscript(array, ast.Slice(first, ast.expr() as last, None)):
                pass
            case ast.Name() as array if self.code(array).kind.name == "Sequence":
                first = last = None
            case _:
                self.module.refuse(node.iter, "loop over range(a, b), array[a:b] or a Sequence")
        if not isinstance(node.target, ast.Name) or node.target.id in self.scope:
            self.module.refuse(node.target, "give the loop one variable, with a name of its own")
        changed = {ast.unparse(place) for line in node.body for place in _stored(line)}
        if node.target.id in changed or (array and ast.unparse(array) in changed):
            self.module.refuse(node, "a loop must not change its variable or its array; use `while`")

        item_kind = self.item(array, "0").kind if array else INT
        name = self.spellings.add(node.target.id, item_kind, node)[0]
        start = self.text(first, INT) if first else "0"
        items = self.code(array).text if array else ""
        end = self.text(last, INT) if last else self.form("count", items)
        counting = "for" if first or not self.target.has("for 0") else "for 0"
        limit = ""
        if last and self.target.has("for once") and not _is_fixed(last, changed):
            counting, limit = "for once", self._own_variable("end", "stop", "last")
        if not array:
            return self.form(counting, name, start, end, limit), {node.target.id: Code(INT, name)}, ""
        if not item_kind.of_class and ast.Subscript in stored_in(node.body, self.module):
            self.module.refuse(node, "Python copies a slice, so a loop that changes items needs range(a, b)")
        variables = {node.target.id: Code(item_kind, name)}
        if self.target.has(form := "each of slice" if last else "each"):
            return self.form(form, name, items, start if first else "", end), variables, ""
        index = self._own_variable(*"kjimn")
        fetch = self._set("final declare", item_kind, [name], [self.item(array, index).text])
        return self.form(counting, index, start, end, limit), variables, fetch

    def _assignment(self, place: ast.expr, value: ast.expr, kind: Kind | None = None) -> str:
        code, form = self.code(value), "assign"
        if isinstance(place, ast.Name) and place.id not in self.scope:
            if place.id in self.inner_names[-1]:
                self.module.refuse(place, "a block above has used this name; assign it before that block")
            kind, form = kind or code.kind, "declare" if self.stores[place.id] > 1 else "final declare"
            self.scope[place.id] = self.target.stored(kind, self.spellings.add(place.id, kind, place))
        stored = self.code(place)
        kind, places = stored.kind, stored.parts or [stored.text]
        is_owned = not isinstance(place, ast.Name) and (kind.name == "record" or kind.item)
        if is_owned or kind == NOTHING or ast.unparse(place).endswith((".real", ".imag")):
            self.module.refuse(place, "assign numbers, truth values or whole vectors")
        if places[1:] and any(isinstance(part, ast.Call) for part in ast.walk(place)):
            self.module.refuse(place, NAME_IT)
        if self._is_pair(code, kind):
            return self._set(form, kind, [self.form("pair", *places)], [code.text])
        values = self.texts(value, kind, code)
        if values[1:] and form == "assign" and not _is_partwise(value):  # Its y may read the old x.
            new_x = self._own_variable("new_x")
            first = self._set("final declare", FLOAT, [new_x], values[:1])
            return f"{first}\n{self._set(form, kind, places[::-1], [values[1], new_x])}"
        return self._set(form, kind, places, values)

    def _set(self, form: str, kind: Kind, places: Sequence[str], values: Sequence[str]) -> str:
        named = {"type": self.target.type(kind)}
        if places[1:] and self.target.has(f"{form} two"):
            line = self.form("statement", self.form(f"{form} two", *places, *values, **named))
            if len(INDENT * self.depth + line) <= WIDTH - 20:
                return line
        pairs = zip(places, values, strict=True)
        return "\n".join(self.form("statement", self.form(form, *pair, **named)) for pair in pairs)

    def _update(self, place: ast.expr, operator: ast.operator, value: ast.expr) -> str:
        stored, sign = self.code(place), OPERATORS[type(operator)]
        in_full = self._assignment(place, ast.copy_location(ast.BinOp(place, operator, value), value))
        is_plain = stored.kind in NUMBERS or not (stored.parts or self.target.has(f"vector {sign}"))
        if not (is_plain and self.target.has("update")):
            return in_full
        change = self.text(value, stored.kind) if stored.kind in VECTORS else self.code(value).text
        return self.form("statement", self.form("update", stored.text, sign, change))


def _stored(node: ast.stmt) -> list[ast.expr]:
    """The variables and fields that are assigned anywhere in `node`."""
    places = (it for it in ast.walk(node) if isinstance(it, ast.Name | ast.Attribute))
    return [place for place in places if isinstance(place.ctx, ast.Store)]


def _is_fixed(end: ast.expr, changed: set[str]) -> bool:
    """Whether a loop's end stays the same, if the loop assigns to the `changed` places."""
    return isinstance(end, ast.Constant) or (isinstance(end, ast.Name) and end.id not in changed)


def _is_partwise(value: ast.expr) -> bool:
    """Whether a vector's y is sure to be worked out with no look at the x of any vector."""
    for part in ast.walk(value):
        match part:
            case ast.Call(ast.Name("complex" | "scaled")):
                pass
            case ast.Call() | ast.Attribute(attr="real") | ast.Compare():
                return False
    return True


def _opposite(test: ast.expr) -> ast.expr:
    """Negates `test`. A `<` does not become `>=`, since a NaN fails both."""
    opposite: ast.expr = ast.UnaryOp(ast.Not(), test)
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return operand
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], right):
            opposite = ast.Compare(left, [ast.NotEq() if isinstance(sign, ast.Eq) else ast.Eq()], right)
    return ast.copy_location(opposite, test)
