"""The sympy-side vocabulary of lemma modules.

Each function returns a sympy expression that carries the kernel's own term, so sympy neither
evaluates nor simplifies what is inside. Arguments may be any piece that the reader takes, and
text among them can name the caller's definitions.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.terms import Term, node
from proofcheck.syntax.reader import read_parts
from proofcheck.syntax.sympy_terms import Opaque
from proofcheck.syntax.written import differentiated

from .scope import visible_definitions


@dataclass(frozen=True)
class Definition:
    """A named function or operator. Call it with ( ) or [ ]."""

    term: Term
    symbols: frozenset[Any]

    @property
    def name(self) -> str:
        return self.term.name

    def __call__(self, *args: object) -> Any:
        if len(args) != (wanted := len(self.term.args) - 1):
            raise InputError(f"{self.name} takes {wanted} arguments, not {len(args)}")
        call = _build("row", *args)
        symbols = self.symbols | call.converted.symbols
        return Opaque(node("call", self.term, *call.term.args), symbols)

    def __getitem__(self, args: object) -> Any:
        return self(*args) if isinstance(args, tuple) else self(args)

    __iter__ = None  # or else __getitem__ would make it an endless sequence

    def _sympy_(self) -> Any:
        return Opaque(self.term, self.symbols)


def define(name: str, body: object, *parameters: object) -> Any:
    """A name for `body`: an expression, or with parameters a function.

    Its other variables stay free, so that a sum or a substitution outside reaches them.
    """
    definition = _definition("define", name, body, parameters)
    return definition if parameters else definition()


def operator(name: str, body: object, *parameters: object) -> Definition:
    """Like a function, but sums in `body` reach the variables of the arguments, as in E[x*y]."""
    return _definition("operator", name, body, parameters)


def total(body: object, x: object, values: Iterable[object]) -> Any:
    """The sum over x in values. Given several variables, each runs over all the values."""
    members = _members(values)
    for variable in reversed(x) if isinstance(x, list | tuple) else (x,):
        body = _build("sum", body, _variable(variable), members)
    return body


def diff(f: object, x: object, n: int = 1) -> Any:
    both = _build("row", f, _variable(x))
    body, variable = both.term.args
    return Opaque(differentiated(body, variable, n), both.converted.symbols)


def subs(f: object, values: Mapping[Any, object]) -> Any:
    """f with all the values put in at once."""
    return _build("subs", f, *(part for x, a in values.items() for part in (_variable(x), a)))


def root(lhs: object, rhs: object, x: object, lo: object, hi: object) -> Any:
    """The only x with lo < x < hi at which lhs = rhs."""
    return _build("root", _build("=", lhs, rhs), _variable(x), lo, hi)


def integral(f: object, x: object, a: object, b: object) -> Any:
    return _build("integral", f, _variable(x), a, b)


def expect(f: object, z: object) -> Any:
    """The mean of f over a standard Gaussian z."""
    return _build("expect", f, _variable(z))


def piecewise(*cases: object) -> Any:
    """piecewise((value, condition), ..., otherwise): the first condition that holds decides."""
    parts: list[object] = []
    for i, case in enumerate(cases):
        if isinstance(case, tuple) and len(case) == 2:
            parts += [_opaque(case[1], is_relation=True), case[0]]
        elif 0 < i == len(cases) - 1:
            parts.append(case)
        else:
            raise InputError("write piecewise((value, condition), ..., otherwise)")
    return _build("cases", *parts)


def Phi(x: object) -> Any:
    return _build("Phi", x)


def Phi_inv(p: object) -> Any:
    return _build("Phi_inv", p)


def KL(p: object, q: object) -> Any:
    return _build("KL", p, q)


def entropy(p: object) -> Any:
    return _build("entropy", p)


def xlogx(x: object) -> Any:
    return _build("xlogx", x)


def between(lo: object, x: object, hi: object, *, strict: bool = False) -> Any:
    """lo <= x <= hi, or with `strict` lo < x < hi."""
    sign = "<" if strict else "<="
    return _build("and", _build(sign, lo, x), _build(sign, x, hi))


def member(x: object, values: Iterable[object]) -> Any:
    return _build("in", _variable(x), _members(values))


def integer(n: object) -> Any:
    return _build("integer", n)


def large(n: object) -> Any:
    return _build("large", _variable(n))


def exact(digits: str) -> Any:
    """The number that this text spells, such as "0.642" or "5e-5"."""
    return _opaque(digits)


def _opaque(piece: object, is_relation: bool = False) -> Any:
    if isinstance(piece, Opaque) and not is_relation:
        return piece
    return Opaque(*read_parts(piece, visible_definitions(), is_relation=is_relation))


def _build(op: str, *pieces: object, name: str = "") -> Any:
    parts = [_opaque(piece).converted for piece in pieces]
    symbols = frozenset().union(*(part.symbols for part in parts))
    return Opaque(node(op, *(part.term for part in parts), name=name), symbols)


def _variable(piece: object) -> Any:
    if (x := _opaque(piece)).term.op != "var":
        raise InputError(f"expected a variable, not {x}")
    return x


def _members(values: Iterable[object]) -> Any:
    if isinstance(values, range) and values.step == 1:
        return _build("range", values.start, values.stop - 1)
    return _build("set", *(sorted(values, key=str) if isinstance(values, set) else values))


def _definition(op: str, name: str, body: object, parameters: tuple[object, ...]) -> Definition:
    if not isinstance(name, str) or not name.rstrip("'").isidentifier():
        example = f'{op}("f", "x^2 + 1", "x")'
        raise InputError(f"{name!r} is not a name; any arguments come last, as in {example}")
    return Definition(*_build(op, body, *map(_variable, parameters), name=name).converted)
