"""A few points of a domain at high precision, to guess signs without cancellation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from itertools import chain, cycle, product
from random import Random

from flint import arb, ctx

from proofcheck.kernel.balls import Program
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import SIGNS, Fact, Goal
from proofcheck.kernel.intervals import around
from proofcheck.kernel.region import Region
from proofcheck.kernel.terms import Term, subterms

from .chart import Coordinate, chart

BITS = 256
INTEGRAL_BITS = 64
Point = dict[str, arb]


@lru_cache(maxsize=4096)
def _program(term: Term) -> Program:
    return Program([term], term.free)


@lru_cache(maxsize=4096)
def _constant(term: Term, bits: int) -> arb:
    return arb(term.value) if term.op == "num" else _enclosed(term, {}, bits)


def _enclosed(term: Term, point: Mapping[str, arb], bits: int) -> arb:
    bits = min(bits, INTEGRAL_BITS) if has_integral(term) else bits
    try:
        return (
            Region((), bits).within({x: around(point[x]) for x in term.free}).enclose(term).ball()
        )
    except Rejected:
        return arb("nan")


@lru_cache(maxsize=4096)
def has_integral(term: Term) -> bool:
    return any(part.op in ("integral", "expect") for part in subterms(term))


def value(term: Term, point: Mapping[str, arb], bits: int = BITS) -> arb:
    """The term at a point; NaN where it is not analytic."""
    program = _program(term)
    with ctx.workprec(bits):
        leaves = [
            point[leaf.name]
            if leaf.op == "var"
            else _enclosed(leaf, point, bits)
            if leaf.free
            else _constant(leaf, bits)
            for leaf in program.leaves
        ]
        return arb(program(leaves)[0])


def value_nearby(term: Term, point: Mapping[str, arb]) -> arb:
    """The same, but also where the term is merely continuous, as xlogx is at 0."""
    number = value(term, point)
    return number if number.is_finite() else _enclosed(term, point, BITS)


def sign(number: arb) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0


def vanishes(number: arb) -> bool:
    """Whether a number looks like an exact zero."""
    return number.is_finite() and not sign(number) and number.rad() < 1e-15


def violates(number: arb, kind: str) -> bool:
    if kind == "=":
        return sign(number) != 0
    return (kind != ">=" and number.is_zero()) or (kind != "!=" and number < 0)


def satisfies(given: tuple[Fact, ...], point: Point) -> bool:
    """Whether the hypotheses appear to hold, for a point on the chart."""
    for term, kind in given:
        number = value(term, point)
        if violates(number, kind) or not (number.is_finite() or kind == "="):
            return False
    return True


def refutes(goal: Goal, point: Point) -> bool:
    """Whether the goal plainly fails at a point that may be outside the domain."""
    hypotheses = ((value(term, point), kind) for term, kind in goal.given)
    return violates(value(goal.fact.term, point), goal.fact.kind) and all(
        {">": v > 0, ">=": v >= 0, "=": v.is_zero(), "!=": v != 0}[kind] for v, kind in hypotheses
    )


class Probes:
    def __init__(self, given: tuple[Fact, ...], names: frozenset[str]) -> None:
        self._given, self._names = given, names

    @cached_property
    def points(self) -> list[Point]:
        wanted = min(12 * len(self._names), 48) or 1
        random, found = Random(0), []
        with ctx.workprec(BITS):
            for _ in range(12 * wanted):
                point: Point = {}
                for coordinate in chart(self._given, self._names):
                    point[coordinate.name] = _draw(coordinate, point, random)
                if all(x.is_finite() for x in point.values()) and satisfies(self._given, point):
                    found.append(point)
                if len(found) == wanted:
                    break
        return found

    @cached_property
    def edges(self) -> list[Point]:
        """Points on faces and corners of the closure of the domain."""
        coordinates, found = chart(self._given, self._names), []
        choices = list(product((None, 0, 1), repeat=len(coordinates[:3])))[1:]
        random = Random(0)
        with ctx.workprec(BITS):
            for choice in choices if self.points else ():
                point: Point = {}
                for c, side in zip(coordinates, cycle(choice), strict=False):
                    end = None if side is None or c.values else limits(c, point)[side]
                    point[c.name] = _draw(c, point, random) if end is None else end
                found.append(point)
        return [point for point in found if all(x.is_finite() for x in point.values())]

    def values(self, term: Term) -> Iterator[tuple[Point, arb]]:
        points = self.points[:3] if has_integral(term) else self.points
        return ((point, value(term, point)) for point in points)

    def sign(self, term: Term) -> int:
        """The one sign that the term shows at these points, or 0."""
        seen = set()
        for _, number in self.values(term):
            seen.add(sign(number))
            if {1, -1} <= seen:
                break
        return sum(seen)

    def against(self, fact: Fact) -> Point | None:
        if fact.kind not in SIGNS:
            return None
        inner = (p for p, number in self.values(fact.term) if violates(number, fact.kind))
        goal, edges = Goal(self._given, fact), [] if has_integral(fact.term) else self.edges
        return next(chain(inner, (p for p in edges if refutes(goal, p))), None)


def limits(coordinate: Coordinate, point: Point) -> tuple[arb | None, arb | None]:
    lows, highs = ([value(b.term, point) for b in side] for side in coordinate[1:3])
    return reduce(arb.max, lows) if lows else None, reduce(arb.min, highs) if highs else None


def _draw(coordinate: Coordinate, point: Point, random: Random) -> arb:
    if coordinate.values:
        return value(random.choice(coordinate.values), point)
    lo, hi = limits(coordinate, point)
    size = arb(2.0 ** random.gauss(0, random.choice((1.5, 1.5, 6))))
    if lo is not None and hi is not None:
        x = lo + (hi - lo) * size / (1 + size)
    else:
        x = (
            lo + size
            if lo is not None
            else hi - size
            if hi is not None
            else size * random.choice((1, -1))
        )
    return (x + 0.5).mid().floor() if coordinate.is_integer else x.mid()
