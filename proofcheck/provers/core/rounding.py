"""Rounding approximate points of a chart to simple exact ones."""

from __future__ import annotations

from flint import arb, fmpq

from proofcheck.kernel.arithmetic import add
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.intervals import INF
from proofcheck.kernel.terms import ONE, Term, num
from proofcheck.kernel.tidy import at

from . import probes
from .chart import Coordinate, chart
from .numbers import exact, readable

Point = dict[str, Term]
_TOO_LONG = 1e100  # to be written in digits


def nearby(coordinate: Coordinate, earlier: Point, x: fmpq, tolerance: fmpq) -> Term:
    """A simple exact value near x, on a closed end if one is near, and inside the open ones."""

    def distance(term: Term) -> fmpq:
        number = probes.value(term, {})
        return abs(exact(number) - x) if number.is_finite() else INF

    if coordinate.values:
        return min((at(value, earlier) for value in coordinate.values), key=distance)
    width = tolerance * (abs(x) + (tolerance > fmpq(1, 10**6)) * tolerance)
    lo, hi = x - width, x + width
    if coordinate.is_integer:
        return num((readable(lo, hi) + fmpq(1, 2)).floor())
    for side, bounds in ((1, coordinate.lows), (-1, coordinate.highs)):
        for bound, is_open in bounds:
            end = at(bound, earlier)
            gap = (exact(probes.value(end, {})) - x) * -side
            if not is_open and gap <= width:
                return end
            if gap <= 0:
                return add(end, num(side * (width or tolerance)))
            lo, hi = (max(lo, x - gap / 2), hi) if side > 0 else (lo, min(hi, x + gap / 2))
    return num(readable(lo, hi))


def plainest_point(given: tuple[Fact, ...], names: frozenset[str]) -> Point:
    """A simple point inside every bound of the chart."""
    point: Point = {}
    for coordinate in chart(given, names):
        numbers = {name: probes.value(term, {}) for name, term in point.items()}
        lo, hi = probes.limits(coordinate, numbers)
        if lo is not None and hi is not None:
            inner = (lo + hi) / 2
        else:
            inner = lo + 1 if lo is not None else hi - 1 if hi is not None else arb(1)
        if coordinate.lows and not inner < _TOO_LONG:
            past = add(at(coordinate.lows[0].term, point), ONE)
            point[coordinate.name] = apply("floor", past) if coordinate.is_integer else past
        else:
            point[coordinate.name] = nearby(coordinate, point, exact(inner), fmpq(1, 100))
    return point
