"""Makes small random programs in the exported subset, full of what a translator could get wrong.

Their names are spelled alike in some languages, their records may be one and the same, and their calls change
what other parts of a statement read. All their numbers are small halves, so that 32 bits hold them exactly.
"""

from random import Random
from textwrap import indent

NAMES = [
    "a_x", "a_y", "b_x", "c", "c_x", "x1", "x_1", "k", "j", "end", "stop", "new_x", "floor", "trunc",
    "truncate", "_px", "one", "two", "three", "four", "five", "six", "seven", "eight",
]  # fmt: skip
HELPERS = """
class Pair:
    v: complex
    n: int

def px(p: Pair) -> float:
    return p.v.real

def cross_of(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real

def swapped(a: complex) -> complex:
    return complex(a.imag, a.real)

def bump(p: Pair) -> int:
    p.n = (p.n + 1) % 4
    p.v += complex(1, -1)
    return p.n
"""
FIRST = "p.v = a\np.n = 2\nq.v = b + a\nq.n = 3\ntotal = 0j\n"
LAST = "return total + p.v + q.v * 2 + a + b + complex(p.n, q.n)\n"
FORMS = {
    "float": [
        "{complex}.real", "{complex}.imag", "px({pair})", "({float} + {float})", "({float} - {int})",
        "({float} * {int} % 9)", "({float} % -4)", "({float} // 2)", "({int} / 2)", "(-{float})",
        "min({float}, {float})", "({float} if {bool} else {float})", "(cross_of({vector}, {vector}) % 5)",
    ],
    "int": [
        "{pair}.n", "{pair}.n", "int({float})", "({int} + {int})", "({int} - {int})", "({int} % 3)",
        "({int} % -3)", "({int} // 2)", "max({int}, {int})", "({int} if {bool} else {int})",
    ],
    "complex": [
        "{pair}.v", "{pair}.v", "complex({float}, {float})", "complex({vector}.imag, px({pair}))",
        "({complex} + {complex})", "({complex} - {complex})", "(-{complex})", "({complex} * 2)",
        "swapped({vector})", "({complex} if {vector} != 0 else {complex})",
    ],
    "bool": [
        "({float} < p.n + 0.25)", "({int} >= q.n * 2 - 1.5)", "({vector} == 0)", "(not {bool})",
        "({bool} and {bool})", "({bool} or {bool})", "(p is q)",
    ],
}  # fmt: skip


class Program:
    """Its `text` is the body of a function of the records p and q, and the vectors a and b."""

    def __init__(self, seed):
        self.rng, self.depth = Random(seed), 0
        self.unused = self.rng.sample(NAMES, len(NAMES))
        self.scope = {"a": "complex", "b": "complex"}
        self.text = FIRST + self.block(5) + LAST

    def __getitem__(self, kind):
        """A random expression of that kind, which `format_map` asks for."""
        rng, names = self.rng, [name for name, its in self.scope.items() if its.removeprefix("loop ") == kind]
        if kind in ("pair", "vector"):
            return rng.choice(["p", "q"] if kind == "pair" else ["a", "b", "p.v", "q.v"])
        if kind == "int" and rng.random() < 0.02:
            return "bump(p)"
        if self.depth > 2 or (kind != "bool" and rng.random() < 0.3):
            simple = {
                "float": ["1.5", "q.v.real"],
                "int": ["q.n", "p.n"],
                "complex": ["p.v"],
                "bool": ["(p.n > 1)"],
            }
            return rng.choice(names + simple[kind])
        self.depth += 1
        text = rng.choice(FORMS[kind]).format_map(self)
        self.depth -= 1
        return text

    def block(self, count):
        """Every variable is added to the total at the end, so that it matters, and C finds it used."""
        outer = self.scope.copy()
        text = "".join(self.statement(count) for _ in range(count))
        for name, kind in [*self.scope.items()][len(outer) :]:
            text += f"total += {name}\n" if kind == "complex" else f"total += complex({name}, 1)\n"
        self.scope = outer
        return text

    def statement(self, room):
        rng, kind = self.rng, self.rng.choice(["float", "int", "complex", "complex"])
        what = rng.choice(["new", "set", "set", "update", "call", *["if", "for"] * (room > 1)])
        places = {"complex": ["p.v", "q.v"], "int": ["p.n"], "float": []}[kind]
        places += [name for name, its in self.scope.items() if its == kind]
        if what in ("set", "update") and places:
            place, value = rng.choice(places), self[kind]
            sign = rng.choice(["+=", "-="]) if what == "update" or value == place else "="
            return f"{place} {sign} {value}\n"
        if what == "call":
            return rng.choice(["bump(q)\n", "p.n = bump(q)\n"])
        if what == "if":
            test, yes, no = self["bool"], self.block(room // 2), self.block(room // 2)
            return f"if {test}:\n{indent(yes, '    ')}else:\n{indent(no, '    ')}"
        name = self.unused.pop()
        if what == "for":
            end, self.scope[name] = rng.choice(["p.n % 4", "min(q.n, 3)", "2"]), "loop int"
            skip = f"if {self['bool']}:\n    {rng.choice(['continue', 'break'])}\n" * (rng.random() < 0.5)
            body = f"{skip}total += complex({name}, 0)\n{self.block(room // 2)}"
            del self.scope[name]
            return f"for {name} in range({end}):\n{indent(body, '    ')}"
        value, self.scope[name] = self[kind], kind
        return f"{name}: {kind} = {value}\n"


def function_of(name, body):
    return f"\ndef {name}(p: Pair, q: Pair, a: complex, b: complex) -> complex:\n{indent(body, '    ')}"
