"""Enclosures of integrals and Gaussian expectations, by Arb's integrator."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from flint import acb, arb, ctx, fmpq

from .arithmetic import add, div, mul, neg, power, sqrt, square
from .balls import Program
from .errors import Empty, Rejected
from .functions import apply, exp
from .intervals import REALS, Interval, around
from .terms import HALF, ONE, PI, TWO, Term

if TYPE_CHECKING:
    from .region import Region

MAX_BITS = 512
_MAX_GROWTH = 1 << 20  # in degree, and in bits


def integral_range(term: Term, region: Region) -> Interval:
    body, bound, *ends = term.args
    a, b = map(region.enclose, ends)
    inside = region.apart_from(bound.name)
    if a.lo > b.hi:
        return _between(body, bound.name, b, a, inside).negated()
    return _between(body, bound.name, a, b, inside)


def _between(body: Term, t: str, a: Interval, b: Interval, region: Region) -> Interval:
    def crudely(where: Interval, length: Interval) -> Interval:
        return _values(body, t, where, region).times(length)

    if not (a.bounded and b.bounded and a.hi < b.lo):
        return crudely(a.hull(b), b.plus(a.negated()))
    # Only [a.hi, b.lo] is sure to be part of the path.
    edges = [crudely(end, Interval(fmpq(0), end.hi - end.lo)) for end in (a, b)]
    return reduce(Interval.plus, edges, _quadrature(body, t, a.hi, b.lo, region))


def _values(body: Term, t: str, where: Interval, region: Region) -> Interval:
    try:
        return region.within({t: where}).enclose(body)
    except Empty:  # perhaps only in a case that is never reached
        return REALS


def _quadrature(body: Term, t: str, a: fmpq, b: fmpq, region: Region) -> Interval:
    program = Program([body], frozenset([t]))
    known = [None if t in x.free else _values(x, t, REALS, region).ball() for x in program.leaves]
    if not all(ball is None or ball.is_finite() for ball in known):
        return _values(body, t, Interval(a, b), region).times(Interval(b - a, b - a))
    fixed = [acb("nan" if ball is None else ball) for ball in known]
    is_t = [leaf.op == "var" and leaf.name == t for leaf in program.leaves]

    def integrand(z: acb, analytic: bool) -> acb:
        # The integrator trusts a finite answer to mean analytic, and from `Program` it does.
        (value,) = program([z if moving else x for moving, x in zip(is_t, fixed, strict=True)])
        if value.is_finite() or analytic or not z.imag.is_zero():
            return acb(value)
        return acb(_values(body, t, around(z.real), region).ball())

    bits = min(region.bits, MAX_BITS)
    blur = max([arb(2) ** -bits, *(ball.rad() / 64 for ball in known if ball is not None)])
    tolerance = blur if blur < 1 else arb(1)
    with ctx.workprec(bits + 16):
        result = acb.integral(
            integrand, arb(a), arb(b), rel_tol=tolerance, abs_tol=tolerance, eval_limit=100 * bits
        )
        return around(result.real) if result.is_finite() else REALS


class _Growth(NamedTuple):
    """|f(z)| <= size * (1 + |z|)^degree * exp(rate * |z|) for all z."""

    size: fmpq
    degree: int = 0
    rate: fmpq = fmpq(0)


def expectation_range(term: Term, region: Region) -> Interval:
    body, z = term.args
    inside = region.apart_from(z.name)
    try:
        size, degree, rate = _growth(body, z.name, inside)
    except Rejected:
        return REALS
    # With c = degree + rate, |f| <= size*exp(c|z|), whose two tails have a closed form.
    with ctx.workprec(64):
        c = arb(rate + degree)
        reach = c + (c * c + 1.4 * min(region.bits, MAX_BITS) + 2 * arb(size + 1).log()).sqrt()
        cut = around(reach.ceil()).hi
        tails = arb(size) * (c * c / 2).exp() * ((cut - c) / arb(2).sqrt()).erfc()
    density = div(exp(neg(mul(HALF, square(z)))), sqrt(mul(TWO, PI)))
    middle = _quadrature(mul(body, density), z.name, -cut, cut, inside)
    return middle.plus(around(tails.union(-tails)))


def _growth(term: Term, z: str, region: Region) -> _Growth:
    values = region.enclose(term)
    if values.bounded:
        return _Growth(values.magnitude().hi)
    op, args = term.op, term.args
    if op == "var" and term.name == z:
        return _Growth(fmpq(1), 1)
    if op == "pow" and args[1].op == "num" and args[1].value > 0:
        size, degree, rate = _growth(args[0], z, region)
        k = int(args[1].value.ceil())
        if k * max(size.height_bits() + 1, degree) <= _MAX_GROWTH:
            return _Growth((size + 1) ** k, degree * k, rate * k)
    if op == "log" and args[0].op == "mul":
        return _largest([_log_growth(factor, z, region) for factor in args[0].args])
    if op == "log":
        return _log_growth(args[0], z, region)
    if op in ("exp", "cosh", "sinh"):
        size, degree, rate = _growth(args[0], z, region)
        if degree <= 1 and rate == 0 and size < 1000:
            return _Growth(fmpq(3) ** int(size.ceil()), 0, size)
    if op in ("add", "abs", "min", "max", "if"):
        return _largest([_growth(arg, z, region) for arg in (args[1:] if op == "if" else args)])
    if op == "mul":
        parts = _without_mills_ratios(args)
        sizes, degrees, rates = zip(*(_growth(arg, z, region) for arg in parts), strict=True)
        return _Growth(reduce(fmpq.__mul__, sizes), sum(degrees), sum(rates, fmpq(0)))
    raise Rejected("no bound on the integrand's growth")


def _without_mills_ratios(factors: Sequence[Term]) -> list[Term]:
    """Factors whose product is no smaller in size, by 1/erfc(u) <= 2*(1 + |u|)*exp(u^2)."""
    if not any(factor.op == "pow" and factor.args[0].op == "erfc" for factor in factors):
        return list(factors)  # joined, exp(-z^2) and exp(z) would have no bound of this form
    kept, exponents = [], []
    for factor in factors:
        base, k = factor.args if factor.op == "pow" else (factor, ONE)
        if base.op == "exp":
            exponents.append(mul(k, base.args[0]))
        elif base.op == "erfc" and k.op == "num" and k.value < 0:
            exponents.append(mul(neg(k), square(base.args[0])))
            kept.append(power(mul(TWO, add(ONE, apply("abs", base.args[0]))), neg(k)))
        else:
            kept.append(factor)
    return [*kept, exp(add(*exponents))]


def _largest(parts: list[_Growth]) -> _Growth:
    sizes, degrees, rates = zip(*parts, strict=True)
    return _Growth(sum(sizes, fmpq(0)), max(degrees), max(rates))


def _log_growth(term: Term, z: str, region: Region) -> _Growth:
    """A bound on |log |term||."""
    if term.op == "erfc":  # erfc(u) >= exp(-2u^2)/4, and erfc(u) < 2
        size, degree, rate = _growth(term.args[0], z, region)
        return _Growth(2 * size * size + 2, 2 * degree, 2 * rate)
    least = region.enclose(term).magnitude().lo
    if least == 0:
        raise Rejected("no bound on the integrand's growth")
    size, degree, rate = _growth(term, z, region)  # and log(x) <= x, log(1 + |z|) <= |z|
    return _Growth(1 / least + size + degree + rate, 1)
