"""Translates expressions, and works out their types."""

import ast
from collections import ChainMap, Counter
from collections.abc import Sequence

from ufo_evo.export.translator.effects import stored_in
from ufo_evo.export.translator.modules import Definition, Module, read_module
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import (
    BOOL,
    DROPPED,
    FLOAT,
    INT,
    NUMBERS,
    POINT,
    VECTOR,
    VECTORS,
    Code,
    Kind,
)

OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.FloorDiv: "//", ast.And: "and",
    ast.Or: "or", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is",
}  # fmt: skip
OUTSIDE = "use only the subset in docs/extending.md"
NAME_IT = "assign it to a variable first, or some languages would work it out twice"


class Expressions:
    """Translates the expressions of one function, whose variables are in `scope`."""

    def __init__(self, symbols: Symbols, module: Module, scope: dict[str, Code]) -> None:
        self.symbols, self.module, self.scope = symbols, module, ChainMap(scope)
        self.target, self.form = symbols.target, symbols.target.form

    def code(self, node: ast.expr) -> Code:
        match node:
            case ast.Constant(bool(value)):
                return Code(BOOL, self.form(str(value)))
            case ast.Constant(int(value)):
                return Code(INT, str(value))
            case ast.Constant(float()):
                return Code(FLOAT, self.form("number", self.module.spelling(node).replace("_", "")))
            case ast.Constant(0j):
                return Code(VECTOR, self.form("new complex"), [self.form("number", "0.0")] * 2)
            case ast.Name(name):
                return self.scope.get(name) or self._constant(node, name)
            case ast.Attribute(owner, name):
                return self._attribute(node, owner, name)
            case ast.Subscript(array, index) if not isinstance(index, ast.UnaryOp):  # Only Python has [-1].
                return self.item(array, self.text(index, INT))
            case ast.UnaryOp(ast.Not(), operand):
                return Code(BOOL, self.form("not", self.text(operand, BOOL)))
            case ast.UnaryOp(ast.USub(), operand):
                return self._arithmetic(node, "negative", [operand])
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return self._arithmetic(node, OPERATORS[type(operator)], [left, right])
            case ast.BoolOp(logic, values):
                operands = (self.form("condition", self.text(value, BOOL)) for value in values)
                return Code(BOOL, self.form(OPERATORS[type(logic)]).join(operands))
            case ast.Compare(left, [comparison], [right]) if type(comparison) in OPERATORS:
                return Code(BOOL, self._comparison(OPERATORS[type(comparison)], left, right))
            case ast.IfExp():
                return self._choice(node)
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(node, name, arguments)
        self.module.refuse(node, OUTSIDE)

    def texts(self, node: ast.expr, kind: Kind, code: Code | None = None) -> Sequence[str]:
        """Converts `node` to `kind`: one text, or two for a split vector. `code` is its translation."""
        code = code or self.code(node)
        if code.kind == INT and kind == FLOAT:
            is_literal = code.text.lstrip("-").isdigit()
            return [self.form("number", f"{code.text}.0") if is_literal else self.form("float", code.text)]
        if code.kind != kind and not (code.kind in VECTORS and kind in VECTORS):
            cure = "compare it with 0" if kind == BOOL else f"a {kind.name} is needed here"
            self.module.refuse(node, f"it is a {code.kind.name}, and {cure}")
        if self.target.splits(kind):
            return self._parts(node, code)
        return [code.text or self.form("complex", *code.parts)]

    def text(self, node: ast.expr, kind: Kind) -> str:
        return self.texts(node, kind)[0]

    def item(self, array: ast.expr, index: str) -> Code:
        code = self.code(array)
        if not code.kind.item or code.kind.item in VECTORS:
            self.module.refuse(array, "index only arrays of numbers, truth values or records")
        return self._held(code.kind.item, [f"{code.text}[{index}]"])

    def _held(self, kind: Kind, texts: list[str]) -> Code:
        if kind.name == "record":
            return Code(kind, self.form("address", *texts))
        return self.target.stored(kind, texts)

    def _parts(self, node: ast.expr, code: Code) -> Sequence[str]:
        if code.is_call:
            self.module.refuse(node, NAME_IT)
        return code.parts or [self.form(part, code.text) for part in ("real", "imag")]

    def _repeatable(self, node: ast.expr, kind: Kind) -> str:
        if any(isinstance(part, ast.Call) for part in ast.walk(node)):
            self.module.refuse(node, NAME_IT)
        return self.text(node, kind)

    def _constant(self, node: ast.expr, name: str) -> Code:
        match self.module.find(name):
            case Definition(module, _, ast.Assign(value=value)) as definition:
                code = Expressions(self.symbols, module, {}).code(value)
                if code.kind not in NUMBERS:
                    module.refuse(value, "a constant must be a number")
                self.symbols.constants[self.symbols.claim(definition)] = code
                return Code(code.kind, self.form("constant name", name))
            case None if name in ("pi", "inf"):
                return Code(FLOAT, self.form(name))
        self.module.refuse(node, "assign it before the block in which it is set, or make it a constant")

    def _attribute(self, node: ast.expr, owner: ast.expr, name: str) -> Code:
        code = self.code(owner)
        if code.kind in VECTORS and name in ("real", "imag"):
            return Code(FLOAT, self._parts(owner, code)[name == "imag"])
        if code.kind == DROPPED and name in self.symbols.fixed:
            kind = BOOL if isinstance(self.symbols.fixed[name], bool) else FLOAT
            return Code(kind, self.form("constant name", name.upper()))
        fields = self.symbols.fields(code.kind)
        if name not in fields:
            self.module.refuse(node, "it has no such field")
        kind, names = fields[name].kind, self.target.names(name, fields[name].kind, "field")
        if code.kind.name == "tuple":
            return Code(kind, self.form("tuple field", code.text, *names, str(list(fields).index(name))))
        if code.text.startswith("&"):  # in C, write a.b rather than (&a)->b
            return self._held(kind, [f"{code.text[1:]}.{field}" for field in names])
        return self._held(kind, [self.form("field", code.text, field) for field in names])

    def _arithmetic(self, node: ast.expr, operator: str, operands: list[ast.expr]) -> Code:
        codes = [self.code(operand) for operand in operands]
        if codes[0].kind in VECTORS and operator in ("+", "-", "*", "negative"):
            return self._of_vectors(operator, operands, codes)
        if any(code.kind not in NUMBERS for code in codes):
            self.module.refuse(node, "vectors take only +, - and * by a number on their right")
        kind, texts = INT if all(code.kind == INT for code in codes) else FLOAT, [code.text for code in codes]
        if operator == "//" or (operator == "/" and kind == INT):
            quotient = self.form("/", *self.texts(operands[0], FLOAT, codes[0]), texts[1])
            if operator == "/":
                return Code(FLOAT, quotient)
            return Code(kind, self.form(kind.name, self.form("floor", quotient)))
        if operator == "%":
            self._repeatable(operands[1], FLOAT)
        return Code(kind, self.form(f"{kind.name} %" if operator == "%" else operator, *texts))

    def _of_vectors(self, operator: str, operands: list[ast.expr], codes: list[Code]) -> Code:
        kind = POINT if any(code.kind == POINT for code in codes) else VECTOR
        values = [self.texts(operands[0], kind, codes[0])]
        if operator == "*":
            values.append([self._repeatable(operands[1], FLOAT)] * 2)
        elif operands[1:]:
            values.append(self.texts(operands[1], kind, codes[1]))
        if self.target.splits(kind):
            return Code(kind, parts=[self.form(operator, *part) for part in zip(*values, strict=True)])
        return Code(kind, self.form(f"vector {operator}", *(value[0] for value in values)))

    def _comparison(self, operator: str, left: ast.expr, right: ast.expr) -> str:
        one, other = self.code(left), self.code(right)
        if one.kind in VECTORS and operator in ("==", "!="):
            if self.target.splits(one.kind):
                others = ["0", "0"] if other.text == "0" else self.texts(right, one.kind, other)
                parts = (
                    self.form(operator, *pair) for pair in zip(self._parts(left, one), others, strict=True)
                )
                return self.form("and" if operator == "==" else "or").join(parts)
            difference = one if other.text == "0" else self._of_vectors("-", [left, right], [one, other])
            return self.form(f"vector {operator} 0", *self.texts(left, VECTOR, difference))
        are_numbers = one.kind in NUMBERS and other.kind in NUMBERS
        if not (one.kind == other.kind and one.kind.of_class if operator == "is" else are_numbers):
            self.module.refuse(left, "compare numbers, vectors with == or !=, and records with `is`")
        return self.form(operator, one.text, other.text)

    def _choice(self, node: ast.IfExp) -> Code:
        yes, no = self.code(node.body), self.code(node.orelse)
        kind = no.kind if no.kind in (FLOAT, POINT) else yes.kind
        if kind not in NUMBERS + VECTORS:  # Lua's `and` and `or` could not choose a false
            self.module.refuse(node, "choose between numbers or vectors, or else use `and` and `or`")
        test = self._repeatable(node.test, BOOL) if kind in VECTORS else self.text(node.test, BOOL)
        pairs = zip(self.texts(node.body, kind, yes), self.texts(node.orelse, kind, no), strict=True)
        return self.target.stored(kind, [self.form("choice", test, *pair) for pair in pairs])

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Code:
        codes, definition = [self.code(argument) for argument in arguments], self.module.find(name)
        is_of_plane = definition and definition.module == read_module("ufo_evo.sim.plane")

        def values(*kinds: Kind) -> list[str]:
            if len(kinds) != len(arguments):
                self.module.refuse(node, f"give it {len(kinds)} arguments")
            given = zip(arguments, kinds, codes, strict=True)
            return [text for each in given if each[1] != DROPPED for text in self.texts(*each)]

        match name, definition:
            case "scaled", _ if is_of_plane:
                return self._arithmetic(node, "*", arguments)
            case "reserve", _ if codes and (item := codes[0].kind.item):
                form = "record reserve" if item.of_class else "reserve"
                form = f"bounded {form}" if codes[0].kind.most else form
                new = self.target.class_name(item) or self.target.zero(item)
                return Code(BOOL, self.form(form, *values(codes[0].kind, INT), new), is_call=True)
            case _, Definition(node=ast.ClassDef()) if (
                kind := self.symbols.class_kind(definition)
            ).name == "tuple":
                fields = ", ".join(values(*(field.kind for field in self.symbols.fields(kind).values())))
                return Code(kind, self.form("new tuple", self.target.class_name(kind), fields))
            case _, Definition(node=ast.FunctionDef()):
                parameters, result = self.symbols.signature(definition, len(arguments))
                texts = values(*parameters.values())
                if inlined := self._inlined(definition, codes):
                    return inlined
                if is_of_plane and self.target.has(f"call {name}"):
                    return Code(result, self.form(f"call {name}", *texts))
                return Code(result, f"{self.symbols.call(definition)}({', '.join(texts)})", is_call=True)
            case "complex", None:
                parts = values(FLOAT, FLOAT)
                return Code(VECTOR, "" if self.target.splits(VECTOR) else self.form("complex", *parts), parts)
            case "int", None:
                return Code(INT, self.form("int", *values(FLOAT)))
            case "float", None:
                return Code(FLOAT, values(FLOAT)[0])
            case "min" | "max", None if [code.kind for code in codes] == [INT, INT]:
                return Code(INT, self.form(f"int {name}", *values(INT, INT)))
            case "min" | "max" | "atan2", None:
                return Code(FLOAT, self.form(name, *values(FLOAT, FLOAT)))
            case "abs" | "sqrt" | "sin" | "cos" | "asin" | "floor" | "ceil", None:
                return Code(FLOAT, self.form(name, *values(FLOAT)))
        self.module.refuse(node, OUTSIDE)

    def _inlined(self, function: Definition, arguments: list[Code]) -> Code | None:
        """Inlines a one-line function of split vectors, since a call would be slow."""
        assert isinstance(function.node, ast.FunctionDef)
        is_split = any(self.target.splits(code.kind) for code in arguments)
        match function.node.body[bool(ast.get_docstring(function.node)) :]:
            case [ast.Return(ast.expr() as value)] if is_split and not stored_in([value], function.module):
                scope = dict(zip((it.arg for it in function.node.args.args), arguments, strict=True))
                uses = Counter(it.id for it in ast.walk(value) if isinstance(it, ast.Name))
                are_cheap = (
                    code.is_simple or (code.kind == FLOAT and uses[name] == 1) for name, code in scope.items()
                )
                if all(are_cheap):
                    return Expressions(self.symbols, function.module, scope).code(value)
        return None
