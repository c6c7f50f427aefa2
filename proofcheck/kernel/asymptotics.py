"""Asymptotic expansions as one variable tends to infinity, the others staying put.

A series is a finite sum of coefficient * monomial, plus O(error). A monomial is the exponential
of a combination of scales. The scale k is the k-fold logarithm of the variable, so x^2 is
exp(2 * scale 1); any other scale is a monomial that tends to infinity. Coefficients are exact
terms. Whenever a sign is needed and the region does not show it, the expansion is rejected.

Of two different scales one is o(the other), so the largest scale in a monomial decides where it
tends. A coefficient may be a hidden zero: that is harmless in an upper bound, and wherever a
leading term is relied on, its sign is asked for. Constants in O(...) may depend on other variables.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key, reduce
from math import factorial
from typing import NamedTuple

from flint import fmpq

from .arithmetic import add, div, mul, neg, power, sub
from .conditions import smoothness
from .derivative import derivative
from .errors import Rejected
from .functions import PRIMITIVES, apply, exp, log
from .normal import canonical
from .region import Region
from .terms import MINUS_ONE, ONE, TWO, ZERO, Term, fresh, node, num, var
from .tidy import at

Monomial = frozenset[tuple["int | Monomial", Term]]
UNIT: Monomial = frozenset()
MAX_ORDER = 24


class Series(NamedTuple):
    terms: tuple[tuple[Monomial, Term], ...]  # largest first, each larger than the error
    error: Monomial | None = None


def _as_monomial(scale: int | Monomial) -> Monomial:
    return frozenset([(scale + 1, ONE)]) if isinstance(scale, int) else scale


def _as_scale(monomial: Monomial) -> int | Monomial:
    for scale, exponent in monomial if len(monomial) == 1 else ():
        if isinstance(scale, int) and scale > 1 and exponent is ONE:
            return scale - 1
    return monomial


class Asymptotics:
    """Expands terms that have a value for all large x. The region must say nothing of x's size."""

    def __init__(self, x: str, region: Region, order: int) -> None:
        if not 1 <= order <= MAX_ORDER:
            raise Rejected(f"the order of an expansion must be between 1 and {MAX_ORDER}")
        self.x, self.region, self.order = x, region, order
        self._done: dict[Term, Series] = {}
        self._sizes: dict[Monomial, int] = {UNIT: 0}

    def sign(self, term: Term) -> int:
        """The sign of the term for all large x; 0 only if it is exactly zero."""
        series = self.of(term)
        return self._sign(self._leading(series)[1]) if series != Series(()) else 0

    def limit(self, term: Term) -> Term | int:
        """The limit, or 1 or -1 for an infinite one."""
        series = self.of(term)
        if series.terms and self.size(series.terms[0][0]) > 0:
            return self._sign(series.terms[0][1])
        if series.error is not None and self.size(series.error) >= 0:
            raise Rejected("the expansion is too short to show the limit")
        return dict(series.terms).get(UNIT, ZERO)

    def size(self, monomial: Monomial) -> int:
        """1 if the monomial tends to infinity, -1 if to zero, 0 if it is 1."""
        if monomial not in self._sizes:
            by_scale = cmp_to_key(lambda a, b: self._compare_scales(a[0], b[0]))  # type: ignore[index]
            self._sizes[monomial] = self._sign(max(monomial, key=by_scale)[1])
        return self._sizes[monomial]

    def _compare_scales(self, a: int | Monomial, b: int | Monomial) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return b - a
        return self._compare(_as_monomial(a), _as_monomial(b))

    def _compare(self, a: Monomial, b: Monomial) -> int:
        size = self.size(self._times(a, b, MINUS_ONE))
        if not size and a != b:  # kept apart, their coefficients could cancel unseen
            raise Rejected("one monomial is spelled in two ways")
        return size

    def _exact(self, term: Term) -> Term:
        return canonical(term, self.region)

    def _sign(self, coefficient: Term) -> int:
        if not (sign := self.region.sign(coefficient)):
            raise Rejected("the sign of a coefficient is not known")
        return sign

    def _times(self, a: Monomial, b: Monomial, k: Term = ONE) -> Monomial:
        """a * b^k."""
        exponents = dict(a)
        for scale, exponent in b:
            exponents[scale] = self._exact(add(exponents.get(scale, ZERO), mul(k, exponent)))
        return frozenset(pair for pair in exponents.items() if pair[1] is not ZERO)

    def _series(
        self, terms: Iterable[tuple[Monomial, Term]], errors: Iterable[Monomial | None] = ()
    ) -> Series:
        """Terms no larger than the error join it, and so does the tail of a long series."""
        collected: dict[Monomial, list[Term]] = {}
        for monomial, coefficient in terms:
            collected.setdefault(monomial, []).append(coefficient)
        by_size = cmp_to_key(self._compare)
        error = max((e for e in errors if e is not None), key=by_size, default=None)
        kept: list[tuple[Monomial, Term]] = []
        for monomial in sorted(collected, key=by_size, reverse=True):
            if error is not None and self._compare(monomial, error) <= 0:
                break
            if (coefficient := self._exact(add(*collected[monomial]))) is not ZERO:
                if len(kept) > 2 * self.order:
                    return Series(tuple(kept), monomial)
                kept.append((monomial, coefficient))
        return Series(tuple(kept), error)

    def _sum(self, *parts: Series) -> Series:
        return self._series((t for part in parts for t in part.terms), (p.error for p in parts))

    def _product(self, a: Series, b: Series) -> Series:
        """Each error is multiplied by a bound on the whole of the other factor."""
        errors = [
            self._times(one.error, bound)
            for one, other in ((a, b), (b, a))
            if one.error is not None and (bound := _bound(other)) is not None
        ]
        terms = ((self._times(m, n), mul(c, d)) for m, c in a.terms for n, d in b.terms)
        return self._series(terms, errors)

    def _leading(self, series: Series) -> tuple[Monomial, Term]:
        if not series.terms:
            raise Rejected("the expansion is too short to show a leading term")
        return series.terms[0]

    def _relative(self, series: Series) -> Series:
        """The series over its leading term, less 1."""
        monomial, coefficient = self._leading(series)
        self._sign(coefficient)
        inverse = self._times(UNIT, monomial, MINUS_ONE), div(ONE, coefficient)
        return self._product(series._replace(terms=series.terms[1:]), Series((inverse,)))

    def _near(self, formula: Term, y: str, centre: Term, small: Series) -> Series:
        """Taylor's theorem for formula(y) at y = centre + small.

        The formula is smooth around the centre and `small` tends to 0, so the next derivative is
        bounded on the way and the remainder is O(small^(order + 1)).
        """
        bound = _bound(small)
        if bound is None:
            return self._series([(UNIT, at(formula, {y: centre}))])
        conditions = (c.goal.at({y: centre}) for c in smoothness(formula, y))
        if self.size(bound) >= 0 or not all(self.region.proves(g.fact) for g in conditions):
            raise Rejected("a function is not smooth at the limit of its argument")
        parts, shift = [Series((), self._times(UNIT, bound, num(self.order + 1)))], _constant(ONE)
        for k in range(self.order + 1):
            coefficient = mul(num(fmpq(1, factorial(k))), at(formula, {y: centre}))
            parts.append(self._product(_constant(coefficient), shift))
            formula, shift = derivative(formula, y), self._product(shift, small)
        return self._sum(*parts)

    def of(self, term: Term) -> Series:
        if term not in self._done:
            self._done[term] = self._expand(term)
        return self._done[term]

    def _expand(self, term: Term) -> Series:
        op, args = term.op, term.args
        if self.x not in term.free:
            return self._series([(UNIT, term)])
        match op:
            case "var":
                return Series(((frozenset([(1, ONE)]), ONE),))
            case "add":
                return self._sum(*map(self.of, args))
            case "mul":
                return reduce(self._product, map(self.of, args))
            case "pow":
                return self._power(*args)
            case "exp":
                return self._exp(self.of(args[0]))
            case "log":
                return self._log(self.of(args[0]))
            case "abs":  # a sign that settles leaves one branch for all large x
                return self.of(mul(num(self.sign(args[0])), args[0]))
            case "min" | "max":
                return self.of(args[(self.sign(sub(*args)) > 0) == (op == "min")])
            case "if":
                return self.of(args[1] if self.sign(args[0]) >= 0 else args[2])
            case "floor":  # it is within 1 of its argument
                exact = self.region.is_integer(args[0])
                return self._sum(self.of(args[0]), Series((), None if exact else UNIT))
        if op not in PRIMITIVES:
            raise Rejected(f"{op} has no expansion")
        return self._function(op, args[0])

    def _power(self, base: Term, exponent: Term) -> Series:
        """(c*m*(1 + r))^k = c^k * m^k * (1 + r)^k, where r tends to 0; c > 0 unless k is whole."""
        series = self.of(base)
        whole = exponent.op == "num" and exponent.value.q == 1
        if whole and 0 < exponent.value <= MAX_ORDER:
            return reduce(self._product, [series] * int(exponent.value))
        if not whole and self.sign(base) <= 0:
            raise Rejected("the base of a power is not positive")
        if self.x in exponent.free:
            return self.of(exp(mul(exponent, log(base))))
        monomial, coefficient = self._leading(series)
        y = fresh("y", exponent.free)
        rest = self._near(power(y, exponent), y.name, ONE, self._relative(series))
        leading = self._times(UNIT, monomial, exponent), power(coefficient, exponent)
        return self._product(Series((leading,)), rest)

    def _split(self, series: Series) -> tuple[list[tuple[Monomial, Term]], Term, Series]:
        """The unbounded terms, the constant and the rest."""
        large = [t for t in series.terms if self.size(t[0]) > 0]
        small = tuple(t for t in series.terms if self.size(t[0]) < 0)
        return large, dict(series.terms).get(UNIT, ZERO), Series(small, series.error)

    def _exp(self, series: Series) -> Series:
        """Unbounded terms become scales. `_near` rejects an error that does not tend to 0."""
        large, constant, small = self._split(series)
        monomial = frozenset((_as_scale(m), c) for m, c in large)
        rest = self._near(exp(var("y")), "y", ZERO, small)
        return self._product(Series(((monomial, exp(constant)),)), rest)

    def _log(self, series: Series) -> Series:
        """log(c*m*(1 + r)) = log c + log m + log(1 + r), and log m is a combination of scales."""
        monomial, coefficient = self._leading(series)
        if self._sign(coefficient) < 0:
            raise Rejected("a logarithm of a negative number")
        leading = [(UNIT, log(coefficient)), *((_as_monomial(s), c) for s, c in monomial)]
        rest = self._near(log(var("y")), "y", ONE, self._relative(series))
        return self._sum(self._series(leading), rest)

    def _function(self, name: str, u: Term) -> Series:
        function = PRIMITIVES[name]
        if function.spelled_out and self.of(u) != Series(()):
            return self.of(function.spelled_out(u))
        large, constant, small = self._split(self.of(u))
        if function.phase is not None and (large or small.error == UNIT):
            return Series((), UNIT)  # a sine or a cosine is O(1) anywhere
        if not large:
            return self._near(node(name, var("y")), "y", constant, small)
        if self.sign(u) < 0 and name in ("atan", "erfc"):
            return self.of(sub(TWO if name == "erfc" else ZERO, apply(name, neg(u))))
        if self.sign(u) < 0 or not function.at_infinity:
            raise Rejected(f"{name} has no expansion at infinity")
        main, remainder = function.at_infinity(u)
        return self._sum(self.of(main), Series((), _bound(self.of(remainder))))


def _constant(term: Term) -> Series:
    return Series(((UNIT, term),) if term is not ZERO else ())


def _bound(series: Series) -> Monomial | None:
    """A monomial m with series = O(m); None if the series is zero."""
    return series.terms[0][0] if series.terms else series.error


def approaching(term: Term, x: str, end: Term | None, side: int) -> Term:
    """The term with x replaced so that x -> infinity approaches `end` from `side`.

    Without an end it approaches -infinity from above, or infinity from below.
    """
    moving = mul(num(-side), var(x)) if end is None else add(end, div(num(side), var(x)))
    return at(term, {x: moving})
