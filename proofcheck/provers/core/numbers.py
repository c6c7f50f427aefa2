"""Simple exact numbers near approximate ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import floor, log10

from flint import arb, ctx, fmpq, fmpz_mat

from proofcheck.kernel.arithmetic import add, div, mul, neg, power, sqrt
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.intervals import around
from proofcheck.kernel.terms import PI, Term, num

from .probes import BITS, value

_PLAIN_DENOMINATOR = 100


def exact(number: float | arb) -> fmpq:
    values = around(arb(number).mid())
    if not values.bounded:
        raise Rejected("a number is too large to write out")
    return values.lo


def simplest(lo: fmpq, hi: fmpq) -> fmpq:
    """The fraction with the least denominator in [lo, hi]."""
    if lo <= 0 <= hi:
        return fmpq(0)
    if hi < 0:
        return -simplest(-hi, -lo)
    if lo.ceil() <= hi:
        return fmpq(lo.ceil())
    return lo.floor() + 1 / simplest(1 / (hi - lo.floor()), 1 / (lo - lo.floor()))


def shortest_decimal(lo: fmpq, hi: fmpq) -> fmpq:
    if lo <= 0 <= hi or lo == hi:
        return max(lo, min(hi, fmpq(0)))
    if hi < 0:
        return -shortest_decimal(-hi, -lo)
    width = hi - lo
    unit = fmpq(10) ** (int(0.30103 * (width.p.bit_length() - width.q.bit_length())) + 3)
    while (lo / unit).ceil() * unit > hi:
        unit /= 10
    return (lo / unit).ceil() * unit


def readable(lo: fmpq, hi: fmpq) -> fmpq:
    """A number in [lo, hi] that a person would pick."""
    if hi - lo > 10 or max(lo.height_bits(), hi.height_bits()) > 2000:
        return shortest_decimal(lo, hi)
    plain = simplest(lo, hi)
    return plain if plain.q <= _PLAIN_DENOMINATOR else shortest_decimal(lo, hi)


def rounded_up(number: float, digits: int) -> fmpq:
    unit = fmpq(10) ** (floor(log10(number)) + 1 - digits)
    return (exact(number) / unit).ceil() * unit


def polished(term: Term, x: str, point: Mapping[str, arb]) -> arb:
    """A zero of a term along one variable, by a Newton iteration that also suits multiple zeros."""
    start = point[x]
    first = derivative(term, x)
    second = derivative(first, x)
    with ctx.workprec(BITS):
        for _ in range(12):
            f, df, ddf = (value(t, {**point, x: start}) for t in (term, first, second))
            if not (step := f * df / (df * df - f * ddf)).is_finite() or step.contains(0):
                break
            start = (start - step).mid()
    return start


def closed_forms(number: arb, error: float) -> Iterator[Term]:
    """Short expressions within a relative error of a number. The caller must confirm them."""
    with ctx.workprec(BITS):
        shapes: list[tuple[arb, Callable[[Term], Term]]] = [
            (number, lambda r: r),
            (number / arb.pi(), lambda r: mul(r, PI)),
            (number.log(), exp),
            (number.exp(), log),
            (number * number, lambda r: sqrt(r) if number > 0 else neg(sqrt(r))),
            (number**3, lambda r: power(r, num(fmpq(1, 3)))),
        ]
        for image, shape in shapes:
            if image.is_finite() and abs(image) < 1e30:
                centre, width = exact(image), exact(error) * (abs(exact(image)) + 1)
                ratio = simplest(centre - width, centre + width)
                if ratio.q**2 * width * 1000 < 1 and (ratio or image is number):
                    yield shape(num(ratio))
        if error < 1e-15 and abs(number) < 1e6:
            yield from _quadratic_surds(number, error)


def integer_relation(numbers: Sequence[arb], error: float) -> list[int]:
    """Short multipliers that nearly cancel the numbers. They are long if there is no relation."""
    scaled = [(exact(number) / exact(error)).floor() for number in numbers]
    rows = [[int(i == j) for j in range(len(scaled))] + [x] for i, x in enumerate(scaled)]
    reduced = fmpz_mat(rows).lll()
    return [int(reduced[0, k]) for k in range(len(scaled))]


def _quadratic_surds(number: arb, error: float) -> Iterator[Term]:
    c, b, a = integer_relation([arb(1), number, number * number], error)
    if a and max(abs(a), abs(b), abs(c)) < 10_000 and b * b > 4 * a * c:
        side = 1 if 2 * a * number + b > 0 else -1
        yield div(add(num(-b), mul(num(side), sqrt(num(b * b - 4 * a * c)))), num(2 * a))
