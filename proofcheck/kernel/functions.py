"""Each function, described once."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial
from typing import Any

from flint import arb, fmpq

from .arithmetic import add, div, mul, neg, power, sqrt, square, sub
from .intervals import INF, NON_NEGATIVE, POSITIVE, REALS, Interval
from .terms import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, Term, node, num

Formula = Callable[..., Term]
Relations = Callable[..., list[Term]]
MAX_POLYGAMMA = 8
MAX_FACTORIAL = 10_000
MAX_FALLING_FACTORS = 64


@dataclass(frozen=True)
class Primitive:
    """A function of one argument that Arb evaluates.

    It is continuous on `domain` and analytic inside it. It increases strictly, unless `falling`,
    `valley` or `phase` says otherwise.
    """

    evaluate: Callable[[Any], Any]  # on real balls, and on complex ones where it can
    derivative: Formula
    domain: Interval = REALS
    image: Interval = REALS
    falling: bool = False
    valley: Interval | None = None  # falls until this interval, rises after it
    phase: fmpq | None = None  # f(x) = cos(x - phase*pi)
    exact: tuple[tuple[Term, Term], ...] = ()  # arguments with their values
    spelled_out: Formula | None = None  # in simpler functions, inside the domain
    at_infinity: Callable[[Term], tuple[Term, Term]] | None = None  # (g, r) with f = g + O(r)
    between: Callable[[Term], tuple[Term, Term]] | None = None  # (a, b) with a < f < b throughout


@dataclass(frozen=True)
class Shorthand:
    """A function that stands for a formula."""

    arity: int
    meaning: Formula
    needs: Relations = lambda *args: []  # fails only where the function has no value
    covers: Relations = lambda *args: []  # where `meaning` is known to give that value


def apply(name: str, *args: Term) -> Term:
    """The tidy application of a function to tidy arguments."""
    function = FUNCTIONS.get(name)
    if isinstance(function, Shorthand):
        return function.meaning(*args)
    if isinstance(function, Primitive):
        for argument, value in function.exact:
            if args[0] is argument:
                return value
    elif all(arg.op == "num" for arg in args):
        return num(PIECEWISE[name](*(arg.value for arg in args)))
    return node(name, *args)


def exp(term: Term) -> Term:
    return apply("exp", term)


def log(term: Term) -> Term:
    return apply("log", term)


def _at_least(left: Term, right: Term = ZERO) -> Term:
    return node(">=", left, right)


def _above(left: Term, right: Term = ZERO) -> Term:
    return node(">", left, right)


def _between(lo: fmpq | int, hi: fmpq | int, is_open: bool = False) -> Interval:
    return Interval(fmpq(lo), fmpq(hi), is_open, is_open)


def _decimal(digits: int, places: int) -> fmpq:
    return fmpq(digits, 10**places)


def _from(lo: fmpq | int) -> Interval:
    return Interval(fmpq(lo), INF, False, True)


def _gaussian(u: Term) -> Term:
    return div(mul(TWO, exp(neg(square(u)))), sqrt(PI))


def _erfc_at_infinity(u: Term) -> tuple[Term, Term]:
    coefficients = [fmpq(1, 2), fmpq(-1, 4), fmpq(3, 8), fmpq(-15, 16), fmpq(105, 32)]
    series = add(*(mul(num(c), power(u, num(-2 * k - 1))) for k, c in enumerate(coefficients)))
    return mul(_gaussian(u), series), mul(_gaussian(u), power(u, num(-11)))


def _stirling(u: Term) -> tuple[Term, Term]:
    main = add(mul(sub(u, HALF), log(u)), neg(u), mul(HALF, log(mul(TWO, PI))))
    return add(main, div(num(fmpq(1, 12)), u)), power(u, num(-3))


def _stirling_bounds(u: Term) -> tuple[Term, Term]:
    """For u > 0, the remainder of Stirling's series lies between zero and the next term."""
    upper, next_power = _stirling(u)
    return sub(upper, div(next_power, num(360))), upper


def _polygamma(k: int) -> Primitive:
    """The derivative of loggamma of order k + 1. The last has no derivative in the table."""
    if k == 0:
        return Primitive(lambda x: x.digamma(), lambda u: node("polygamma1", u), POSITIVE)
    return Primitive(
        lambda x: type(x)(k + 1).zeta(x) * (-1) ** (k + 1) * factorial(k),
        lambda u: node(f"polygamma{k + 1}", u),
        POSITIVE,
        POSITIVE if k % 2 else POSITIVE.negated(),
        falling=k % 2 == 1,
    )


def _factorial(n: Term) -> Term:
    if n.op == "num" and n.value.q == 1 and 0 <= n.value <= MAX_FACTORIAL:
        return num(factorial(int(n.value)))
    return exp(apply("loggamma", add(n, ONE)))


def _is_short_product(k: Term) -> bool:
    return k.op == "num" and k.value.q == 1 and 0 <= k.value <= MAX_FALLING_FACTORS


def _binomial(n: Term, k: Term) -> Term:
    if _is_short_product(k):
        return div(mul(*(sub(n, num(j)) for j in range(int(k.value)))), _factorial(k))
    return div(_factorial(n), mul(_factorial(k), _factorial(sub(n, k))))


def _binomial_covers(n: Term, k: Term) -> list[Term]:
    """With a small whole k it is a polynomial in n. That agrees with the quotient of factorials."""
    return [] if _is_short_product(k) else [_above(u, MINUS_ONE) for u in (n, k, sub(n, k))]


def _kl(p: Term, q: Term) -> Term:
    return neg(add(apply("entropy", p), mul(p, log(q)), mul(sub(ONE, p), log(sub(ONE, q)))))


def _kl_needs(p: Term, q: Term) -> list[Term]:
    """q may be 0 or 1 only when p is the same."""
    inside = [_at_least(p), _at_least(ONE, p), _at_least(q), _at_least(ONE, q)]
    apart = apply("abs", sub(p, q))
    return [*inside, _above(node("if", neg(apart), ONE, mul(q, sub(ONE, q))))]


def _probability(p: Term) -> list[Term]:
    return [_above(p), _above(ONE, p)]


def _logarithm(base: int) -> Shorthand:
    return Shorthand(1, lambda u: div(log(u), log(num(base))), lambda u: [_above(u)])


_HALF_PI = mul(HALF, PI)
_OVER_HALF_PI = _decimal(15707963267949, 13)
_ODD = ((ZERO, ZERO),)

# Continuous (but for floor) and built from two smooth pieces at a time.
PIECEWISE: dict[str, Callable[..., fmpq]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: fmpq(x.floor()),
}

FUNCTIONS: dict[str, Primitive | Shorthand] = {
    "exp": Primitive(lambda x: x.exp(), exp, image=POSITIVE, exact=((ZERO, ONE),)),
    "log": Primitive(lambda x: x.log(), lambda u: div(ONE, u), POSITIVE, exact=((ONE, ZERO),)),
    "sin": Primitive(
        lambda x: x.sin(),
        lambda u: apply("cos", u),
        image=_between(-1, 1),
        phase=fmpq(1, 2),
        exact=_ODD,
    ),
    "cos": Primitive(
        lambda x: x.cos(),
        lambda u: neg(apply("sin", u)),
        image=_between(-1, 1),
        phase=fmpq(0),
        exact=((ZERO, ONE),),
    ),
    "asin": Primitive(
        lambda x: x.asin(),
        lambda u: div(ONE, sqrt(sub(ONE, square(u)))),
        _between(-1, 1),
        _between(-_OVER_HALF_PI, _OVER_HALF_PI),
        exact=(*_ODD, (ONE, _HALF_PI), (MINUS_ONE, neg(_HALF_PI))),
    ),
    "acos": Primitive(
        lambda x: x.acos(),
        lambda u: div(MINUS_ONE, sqrt(sub(ONE, square(u)))),
        _between(-1, 1),
        _between(0, 2 * _OVER_HALF_PI),
        falling=True,
        exact=((ONE, ZERO), (ZERO, _HALF_PI), (MINUS_ONE, PI)),
        spelled_out=lambda u: sub(_HALF_PI, apply("asin", u)),
    ),
    "atan": Primitive(
        lambda x: x.atan(),
        lambda u: div(ONE, add(ONE, square(u))),
        image=_between(-_OVER_HALF_PI, _OVER_HALF_PI),
        exact=_ODD,
        at_infinity=lambda u: (sub(_HALF_PI, apply("atan", div(ONE, u))), ZERO),
    ),
    "sinh": Primitive(
        lambda x: x.sinh(),
        lambda u: apply("cosh", u),
        exact=_ODD,
        spelled_out=lambda u: mul(HALF, sub(exp(u), exp(neg(u)))),
    ),
    "cosh": Primitive(
        lambda x: x.cosh(),
        lambda u: apply("sinh", u),
        image=_from(1),
        valley=_between(0, 0),
        exact=((ZERO, ONE),),
        spelled_out=lambda u: mul(HALF, add(exp(u), exp(neg(u)))),
    ),
    "tanh": Primitive(
        lambda x: x.tanh(),
        lambda u: sub(ONE, square(apply("tanh", u))),
        image=_between(-1, 1, is_open=True),
        exact=_ODD,
        spelled_out=lambda u: sub(ONE, div(TWO, add(exp(mul(TWO, u)), ONE))),
    ),
    "atanh": Primitive(
        lambda x: x.atanh(),
        lambda u: div(ONE, sub(ONE, square(u))),
        _between(-1, 1, is_open=True),
        exact=_ODD,
        spelled_out=lambda u: mul(HALF, log(div(add(ONE, u), sub(ONE, u)))),
    ),
    "erf": Primitive(
        lambda x: x.erf(),
        _gaussian,
        image=_between(-1, 1, is_open=True),
        exact=_ODD,
        spelled_out=lambda u: sub(ONE, apply("erfc", u)),
    ),
    "erfc": Primitive(
        lambda x: x.erfc(),
        lambda u: neg(_gaussian(u)),
        image=_between(0, 2, is_open=True),
        falling=True,
        exact=((ZERO, ONE),),
        at_infinity=_erfc_at_infinity,
    ),
    "erfinv": Primitive(
        lambda x: x.erfinv() if isinstance(x, arb) else type(x)("nan"),
        lambda u: mul(HALF, sqrt(PI), exp(square(apply("erfinv", u)))),
        _between(-1, 1, is_open=True),
        exact=_ODD,
    ),
    "xlogx": Primitive(
        lambda x: x if x.is_zero() else x * x.log(),
        lambda u: add(log(u), ONE),
        NON_NEGATIVE,
        _from(-_decimal(367879441171442322, 18)),
        valley=_between(_decimal(367879441171442321, 18), _decimal(367879441171442322, 18)),
        exact=(*_ODD, (ONE, ZERO)),
        spelled_out=lambda u: mul(u, log(u)),
    ),
    "loggamma": Primitive(
        lambda x: x.lgamma(),
        lambda u: node("polygamma0", u),
        POSITIVE,
        _from(-_decimal(121486290535849609, 18)),
        valley=_between(_decimal(1461632144968362, 15), _decimal(1461632144968363, 15)),
        exact=((ONE, ZERO), (TWO, ZERO), (HALF, mul(HALF, node("log", PI)))),
        at_infinity=_stirling,
        between=_stirling_bounds,
    ),
    **{f"polygamma{k}": _polygamma(k) for k in range(MAX_POLYGAMMA)},
    "sqrt": Shorthand(1, sqrt, lambda u: [_at_least(u)]),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "tan": Shorthand(
        1,
        lambda u: div(apply("sin", u), apply("cos", u)),
        lambda u: [node("!=", apply("cos", u), ZERO)],
    ),
    "asinh": Shorthand(1, lambda u: log(add(u, sqrt(add(square(u), ONE))))),
    "acosh": Shorthand(
        1, lambda u: log(add(u, sqrt(sub(square(u), ONE)))), lambda u: [_at_least(u, ONE)]
    ),
    "ceil": Shorthand(1, lambda u: neg(apply("floor", neg(u)))),
    "Phi": Shorthand(1, lambda u: mul(HALF, apply("erfc", neg(div(u, sqrt(TWO)))))),
    "Phi_inv": Shorthand(
        1, lambda p: mul(sqrt(TWO), apply("erfinv", sub(mul(TWO, p), ONE))), _probability
    ),
    "entropy": Shorthand(
        1,
        lambda p: neg(add(apply("xlogx", p), apply("xlogx", sub(ONE, p)))),
        lambda p: [_at_least(p), _at_least(ONE, p)],
    ),
    "KL": Shorthand(2, _kl, _kl_needs, lambda p, q: _probability(q)),
    "factorial": Shorthand(1, _factorial, covers=lambda n: [_above(n, MINUS_ONE)]),
    "binomial": Shorthand(2, _binomial, covers=_binomial_covers),
}
PRIMITIVES = {name: f for name, f in FUNCTIONS.items() if isinstance(f, Primitive)}


def arity(name: str) -> int | None:
    """How many arguments a function takes; None for min and max, which take two or more."""
    function = FUNCTIONS.get(name)
    if isinstance(function, Shorthand):
        return function.arity
    return None if name in ("min", "max") else 1
