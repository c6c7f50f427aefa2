"""Evaluation of tidy terms on Arb's real or complex balls.

A finite result also shows that the term is analytic on the ball: each operation gives NaN unless
its argument stays clear of poles, branch cuts, corners and jumps, and NaN reaches the result.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Any

from flint import acb, arb

from .functions import PRIMITIVES, Primitive
from .intervals import INF, MINUS_INF
from .terms import Term

Ball = Any  # arb or acb, one kind throughout a run
Operation = Callable[[Ball, Ball], Ball]


def _finite(x: Ball) -> Ball:
    return x if x.is_finite() else type(x)("nan")


def _monotone(function: Callable[[Ball], Ball], x: Ball) -> Ball:
    if isinstance(x, acb) or x.rel_accuracy_bits() > 12:
        return _finite(function(x))
    low, high = function(x.lower()), function(x.upper())
    return low.union(high) if low.is_finite() and high.is_finite() else arb("nan")


def _primitive(name: str, function: Primitive) -> Operation:
    lo, hi = function.domain.lo, function.domain.hi
    plain = function.phase is not None or function.valley is not None

    def operation(x: Ball, _: Ball) -> Ball:
        inside = (lo is MINUS_INF or x.real > lo) and (hi is INF or x.real < hi)
        if name == "atan":  # its cuts run along the imaginary axis, from i and from -i
            inside = abs(x.imag) < 1 or x.real > 0 or x.real < 0
        if not (inside and x.is_finite()):
            return type(x)("nan")
        return _finite(function.evaluate(x)) if plain else _monotone(function.evaluate, x)

    return operation


def _whole_power(n: int, x: Ball, _: Ball) -> Ball:
    if isinstance(x, arb) and (x > 0 or x < 0):
        return _monotone(lambda y: y**n, x)
    if n < 0:
        x = _finite(1 / x) if isinstance(x, acb) else arb("nan")
        n = -n
    if n == 1 or not x.is_finite():
        return x
    if isinstance(x, arb) and n % 2 == 0 and not (x > 0 or x < 0):
        return _by_squaring(n, x.abs_upper()).union(arb(0))
    return _monotone(partial(_by_squaring, n), x)


def _by_squaring(n: int, x: Ball) -> Ball:
    """Arb's own power is NaN on a ball whose midpoint is zero."""
    result = x
    for bit in bin(n)[3:]:
        result = result * result * x if bit == "1" else result * result
    return result


def _power(x: Ball, exponent: Ball) -> Ball:
    if not (x.real > 0 and x.is_finite() and exponent.is_finite()):
        return type(x)("nan")
    return _monotone(lambda y: (y.log() * exponent).exp(), x)


def _choose(guard: Ball, branches: tuple[Ball, Ball]) -> Ball:
    if guard.is_finite() and (guard.real > 0 or guard.real < 0):
        return branches[0] if guard.real > 0 else branches[1]
    return type(guard)("nan")


def _floor(x: Ball, _: Ball) -> Ball:
    steady = x.is_finite() and not x.real.contains_integer()
    return type(x)(x.real.mid().floor() if steady else "nan")


_OPERATIONS: dict[str, Operation] = {
    "add": operator.add,
    "mul": operator.mul,
    "pow": _power,
    "abs": lambda x, _: _choose(x, (x, -x)),
    "min": lambda a, b: _choose(b - a, (a, b)),
    "max": lambda a, b: _choose(a - b, (a, b)),
    "floor": _floor,
    **{name: _primitive(name, function) for name, function in PRIMITIVES.items()},
}


class Program:
    """Terms laid out as a list of operations, for evaluation at many points.

    `leaves` are the subterms that the caller evaluates: the variables, whatever does not depend
    on them, integrals, and those that it says it `knows`.
    """

    def __init__(
        self, outputs: Sequence[Term], variables: frozenset[str], knows: Container[Term] = ()
    ) -> None:
        self._variables, self._knows = variables, knows
        self._shared: dict[tuple[Operation, int, int], int] = {}
        self.leaves: list[Term] = []
        self._code: list[tuple[Operation, int, int]] = []
        self._slots: dict[Term, int] = {}
        self._outputs = [self._slot(output) for output in outputs]

    def __call__(self, leaves: Sequence[Ball]) -> list[Ball]:
        # Results fill the list from the front, and leaves sit at its negative indices.
        values: list[Ball] = [None] * len(self._code) + [_finite(x) for x in reversed(leaves)]
        for slot, (operation, i, j) in enumerate(self._code):
            values[slot] = operation(values[i], values[j])
        return [values[slot] for slot in self._outputs]

    def _slot(self, term: Term) -> int:
        if term not in self._slots:
            self._slots[term] = self._compile(term)
        return self._slots[term]

    def _emit(self, operation: Operation, i: int, j: int) -> int:
        if (step := (operation, i, j)) not in self._shared:
            self._shared[step] = len(self._code)
            self._code.append(step)
        return self._shared[step]

    def _compile(self, term: Term) -> int:
        op, args = term.op, term.args
        opaque = term in self._knows or (op not in _OPERATIONS and op != "if")
        if opaque or term.free.isdisjoint(self._variables):
            self.leaves.append(term)
            return -len(self.leaves)
        if op == "mul":  # the number goes last, so that more partial products are shared
            args = args[::-1]
        first = self._slot(args[0])
        if op == "if":
            return self._emit(_choose, first, self._emit(_pair, *map(self._slot, args[1:])))
        if op == "pow" and args[1].op == "num" and args[1].value.q == 1:
            return self._emit(partial(_whole_power, int(args[1].value)), first, first)
        for arg in args[1:] or args:
            first = self._emit(_OPERATIONS[op], first, self._slot(arg))
        return first


def _pair(a: Ball, b: Ball) -> Ball:
    return a, b
