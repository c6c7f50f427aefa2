"""What expanded terms mean, written out again with mpmath, for the fuzzers to compare against.

Rational arithmetic is exact, so the edge of a domain is hit exactly. Anything else is worked to
DIGITS digits, and `Unsure` is raised where rounding could decide the outcome.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from math import floor
from typing import Any

from mpmath import libmp, mp

from proofcheck.kernel.goals import Fact
from proofcheck.kernel.terms import Term

DIGITS, QUADRATURE_DIGITS = 130, 20
Number = Any  # a Fraction if exact, and otherwise an mpf
Point = Mapping[str, Number]
_HUGE = 10**25


class NoValue(Exception):
    pass


class Unsure(Exception):
    pass


def exact(rational: Any) -> Fraction:
    return Fraction(int(rational.p), int(rational.q))


def real(x: Number) -> Any:
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction | int) else x


def _arithmetic(operation: Callable[[Number, Number], Number], a: Number, b: Number) -> Number:
    both_exact = isinstance(a, Fraction | int) and isinstance(b, Fraction | int)
    return operation(Fraction(a), b) if both_exact else operation(real(a), real(b))


plus, minus, times = (partial(_arithmetic, f) for f in (operator.add, operator.sub, operator.mul))


def sign(x: Number, digits: int = 50) -> int:
    if not isinstance(x, Fraction | int) and abs(x) * 10**digits < 1:
        raise Unsure
    return int(x > 0) - int(x < 0)


def _need(condition: bool) -> None:
    if not condition:
        raise NoValue


def _over(a: Number, b: Number) -> Number:
    _need(sign(b) != 0)
    return _arithmetic(operator.truediv, a, b)


def _floor(x: Number) -> Number:
    if not isinstance(x, Fraction):
        sign(x - mp.nint(x))
    return Fraction(floor(x) if isinstance(x, Fraction) else int(mp.floor(x)))


def _power(x: Number, y: Number) -> Number:
    if abs(y) > 2000:
        raise Unsure
    if isinstance(y, Fraction) and y.denominator == 1:
        return x ** int(y) if y >= 0 else _over(1, x) ** int(-y)
    if sign(x) > 0:
        return real(x) ** real(y)
    _floor(y)
    _need(sign(x) == 0 and sign(y) > 0)
    return Fraction(0)


def _inside(
    function: Callable[[Any], Any], lo: int, hi: int | None = None, closed: bool = False
) -> Callable[[Number], Number]:
    def restricted(x: Number) -> Number:
        least = min(sign(minus(x, lo)), 1 if hi is None else sign(minus(hi, x)))
        _need(least >= (0 if closed else 1))
        return function(real(x))

    return restricted


_log = _inside(mp.log, 0)
_erfinv = _inside(mp.erfinv, -1, 1)


def _xlogx(x: Number) -> Number:
    return times(x, _log(x)) if sign(x) else x


def _gamma(function: Callable[[Any], Any], x: Number) -> Number:
    if sign(x) <= 0:
        raise Unsure  # conventions differ
    return function(real(x))


def _factorial(n: Number) -> Number:
    return _gamma(mp.gamma, plus(n, 1))


def _divergence(p: Number, q: Number) -> Number:
    if not sign(q) or not sign(minus(1, q)):
        raise Unsure
    halves = ((p, q), (minus(1, p), minus(1, q)))
    return plus(*(minus(_xlogx(a), times(a, _log(b))) for a, b in halves))


def _total(name: str) -> Callable[[Number], Number]:
    def function(x: Number) -> Number:
        if abs(x) > 10**6:
            raise Unsure
        return getattr(mp, name)(real(x))

    return function


MEANINGS: dict[str, Callable[..., Number]] = {
    **{name: _total(name) for name in ("exp", "sin", "cos", "atan", "erf", "erfc")},
    **{name: _total(name) for name in ("sinh", "cosh", "tanh", "asinh")},
    **{f"polygamma{k}": partial(_gamma, partial(mp.psi, k)) for k in range(8)},
    "pi": lambda: +mp.pi,
    "add": lambda *args: reduce(plus, args, Fraction(0)),
    "mul": lambda *args: reduce(times, args, Fraction(1)),
    "neg": operator.neg,
    "div": _over,
    "pow": _power,
    "abs": abs,
    "min": lambda *args: min(args, key=real),
    "max": lambda *args: max(args, key=real),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "sqrt": lambda x: _power(x, Fraction(1, 2)),
    "log": _log,
    "log2": lambda x: _log(x) / mp.log(2),
    "log10": lambda x: _log(x) / mp.log(10),
    "tan": lambda x: _over(mp.sin(real(x)), mp.cos(real(x))),
    "asin": _inside(mp.asin, -1, 1, closed=True),
    "acos": _inside(mp.acos, -1, 1, closed=True),
    "acosh": _inside(mp.acosh, 1, closed=True),
    "atanh": _inside(mp.atanh, -1, 1),
    "erfinv": _erfinv,
    "Phi": _total("ncdf"),
    "Phi_inv": lambda p: mp.sqrt(2) * _erfinv(minus(times(2, p), 1)),
    "xlogx": _xlogx,
    "entropy": lambda p: -plus(_xlogx(p), _xlogx(minus(1, p))),
    "KL": _divergence,
    "loggamma": partial(_gamma, mp.loggamma),
    "factorial": _factorial,
    "binomial": lambda n, k: _factorial(n) / _factorial(k) / _factorial(minus(n, k)),
    "uncovered": partial(_need, False),
}


def value(term: Term, point: Point) -> Number:
    """Raises NoValue or Unsure. Call it under `mp.workdps(DIGITS)`."""
    known: dict[Term, Number] = {}

    def walk(term: Term) -> Number:
        if term not in known:
            known[term] = x = _node(term, walk, point)
            if isinstance(x, Fraction):
                doubtful = max(x.numerator.bit_length(), x.denominator.bit_length()) > 10_000
            else:
                doubtful = mp.dps == DIGITS and x and not 1 / _HUGE < abs(x) < _HUGE
            if doubtful:
                raise Unsure
        return known[term]

    try:
        return walk(term)
    except (libmp.NoConvergence, OverflowError):
        raise Unsure from None


def holds(fact: Fact, point: Point) -> bool:
    signs = {">=": (0, 1), ">": (1,), "=": (0,), "!=": (-1, 1)}[fact.kind]
    return sign(value(fact.term, point)) in signs


def _node(term: Term, walk: Callable[[Term], Number], point: Point) -> Number:
    op, args = term.op, term.args
    if op in ("num", "var"):
        return point[term.name] if op == "var" else exact(term.value)
    if op == "if":
        return walk(args[1] if sign(walk(args[0])) >= 0 else args[2])
    if op == "provided":
        walk(args[1])  # what is differentiated must have a value too
        return walk(args[0])
    if op in ("integral", "expect", "root"):
        ends = [walk(end) for end in args[2:]]
        solve = _root if op == "root" else _quadrature
        return solve(lambda t: real(value(args[0], {**point, args[1].name: t})), *ends)
    return MEANINGS[op](*map(walk, args))


def _quadrature(f: Callable[[Number], Any], *ends: Number) -> Number:
    """Good to about QUADRATURE_DIGITS digits only."""
    with mp.workdps(QUADRATURE_DIGITS):
        nodes = mp.linspace(*map(real, ends), 3) if ends else [-30, -6, -2, 0, 2, 6, 30]
        integrand = f if ends else lambda z: f(z) * mp.npdf(z)
        coarse, error = mp.quad(integrand, nodes, method="gauss-legendre", maxdegree=4, error=True)
        fine = mp.quad(integrand, nodes, maxdegree=5)
    if max(error, abs(fine - coarse)) > 1e-15 or abs(fine) > 1e3:
        raise Unsure
    return fine


def _root(f: Callable[[Number], Any], lo: Number, hi: Number) -> Number:
    _need(sign(minus(hi, lo)) > 0)
    grid = mp.linspace(real(lo), real(hi), 42)[1:-1]
    signs = [sign(f(t)) for t in grid]
    changes = [k for k in range(len(grid) - 1) if signs[k] != signs[k + 1]]
    _need(len(changes) <= 1)
    if not changes:
        raise Unsure  # it may lie next to an end
    bracket = grid[changes[0]], grid[changes[0] + 1]
    found = mp.findroot(f, bracket, solver="anderson", verify=False, maxsteps=60)
    if abs(f(found)) > mp.mpf(10) ** (20 - mp.dps):
        raise Unsure
    return found
