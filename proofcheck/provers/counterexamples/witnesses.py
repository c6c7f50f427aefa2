"""Exact points that may break a goal, the simplest first. The kernel has the last word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product

import numpy as np
from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, addends, mul
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.functions import exp
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ZERO, Term, node, num, subterms, var
from proofcheck.kernel.tidy import at

from ..core import probes
from ..core.chart import solved
from ..core.floats import Array, Floats
from ..core.numbers import closed_forms, exact, polished, readable
from ..core.rounding import nearby, plainest_point
from ..core.search import Search
from .landscape import Landscape

Point = dict[str, Term]
_TOLERANCES = (0.3, 0.03, 3e-3, 3e-4, 1e-5, 1e-7, 1e-10, 1e-13, 1e-16)
_NUDGES = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 60, 150)
_TINY = [ZERO, *(num(fmpq(1, 10**digits)) for digits in (2, 4, 20, 100, 1000, 5000))]
_HUGE = [*(num(10**digits) for digits in (2, 4, 20, 100, 1000, 5000)), exp(num(10**5))]


class Hunt:
    """Looks for points where the hypotheses of a goal hold and its fact does not."""

    def __init__(self, search: Search, goal: Goal, names: frozenset[str]) -> None:
        self.search, self.goal = search, goal
        self.landscape = Landscape(goal.given, names | goal.free, seed=search.effort)
        self._floats = Floats([goal.fact.term, *addends(goal.fact.term)], self.landscape.names)

    def candidates(self, thorough: bool) -> Iterator[Point]:
        seen: set[tuple[Term, ...]] = set()
        for point in self._thorough() if thorough else self._quick():
            self.search.tick()
            if (key := tuple(point.values())) not in seen and self._may_break(point):
                yield point
            seen.add(key)

    def lowest(self) -> Iterator[Point]:
        """Points at which the goal's term is nearly least."""
        simple = self.landscape.simple_points(400, self._landmarks())
        yield from self._rounded(simple[:, np.argsort(self._absolute(*simple))[:1]], [1e-13])
        ends = self.landscape.minima(self._absolute, 2000, 8, 60)[0]
        yield from self._rounded(ends[:, :2], [1e-4, 1e-8, 1e-13, 1e-17])

    def _quick(self) -> Iterator[Point]:
        simple = self.landscape.simple_points(400, self._landmarks())
        margins, errors = self._margins(simple)
        lenient = self.goal.fact.kind in (">", "!=")
        yield from self._rounded(
            simple[:, (margins <= errors) if lenient else (margins < -errors)][:, :8], [1e-13]
        )
        sample = self.landscape.points(self.landscape.scattered(400))
        sample = sample[:, self.landscape.feasible(sample)]
        margins, errors = self._margins(sample)
        bad = sample[:, margins < -errors]
        yield from self._rounded(bad[:, np.argsort(np.log1p(abs(bad)).sum(0))[:3]], _TOLERANCES)

    def _thorough(self) -> Iterator[Point]:
        effort, names = min(self.search.effort, 3), self.landscape.names
        is_cheap = not probes.has_integral(self.goal.fact.term)
        yield from self._rounded(self._stalls(), _TOLERANCES)
        samples = (2000 if is_cheap else 200) * 3**effort
        ends = [
            self.landscape.minima(objective, samples, 8, 30 * (effort + 1))[0][:, :4]
            for objective in (self._absolute, self._relative)
        ]
        for found in ends:
            yield from self._rounded(found, _TOLERANCES)
        if self.goal.fact.kind != "=" and is_cheap:
            for start in self._rounded(np.hstack([*ends, self._stalls()]), [1e-2, 1e-9]):
                for x in sorted(self.goal.fact.term.free) if len(names) <= 3 else ():
                    yield from self._special_along(start, x)
        simple = self.landscape.simple_points(2000, self._landmarks())
        margins, errors = self._margins(simple)
        doubtful = simple[:, ~(margins > 100 * errors)]
        centres = [
            *self._rounded(doubtful[:, : 40 * (effort + 1)], [1e-13]),
            *self._rounded(ends[0], [1e-3]),
        ]
        yield from centres
        for centre in {tuple(c.values()): c for c in centres}.values() if is_cheap else ():
            yield from self._nudged(centre)
        yield from self._at_extremes()

    def _stalls(self) -> Array:
        names = self.landscape.names
        points = [
            s.point for s in self.search.stalls[::-1] if self.goal.fact.term.free <= set(s.point)
        ]
        base = self.search.probes(Goal(self.goal.given, self.goal.fact)).points[:1] or [{}]
        rows = [[float({**base[0], **p}.get(x, 0)) for x in names] for p in points[:4]]
        found = np.array(rows, dtype=float).reshape(len(rows), len(names)).T
        return found[:, np.isfinite(found).all(0)]

    def _landmarks(self) -> list[float]:
        """Where a linear subterm vanishes: poles, corners and narrow peaks sit there."""
        lines = (
            part
            for part in subterms(self.goal.fact.term)
            if len(part.free) == 1 and part.op == "add"
        )
        zeros = (solved(line, min(line.free)) for line in lines)
        return list(dict.fromkeys(float(probes.value(zero, {})) for zero in zeros if zero))[:6]

    def _margins(self, x: Array) -> tuple[Array, Array]:
        (values, *_), (errors, *_) = self._floats.with_errors(*x)
        kind, count = self.goal.fact.kind, x.shape[1]
        margins = -abs(values) if kind == "=" else abs(values) if kind == "!=" else values
        return np.broadcast_to(margins, count), np.broadcast_to(4 * errors.clip(max=1e300), count)

    def _absolute(self, *x: Array) -> Array:
        return np.add(*self._margins(np.array(x))) if x else np.zeros(1)

    def _relative(self, *x: Array) -> Array:
        return self._absolute(*x) / sum(abs(part) for part in self._floats(*x)[1:])

    def _rounded(self, points: Array, tolerances: Iterable[float]) -> Iterator[Point]:
        for tolerance, column in product(tolerances, points.T):
            yield self._exact(
                dict(zip(self.landscape.names, map(exact, column), strict=True)), exact(tolerance)
            )

    def _exact(self, near: Mapping[str, fmpq], tolerance: fmpq) -> Point:
        point: Point = {}
        for coordinate in self.landscape.coordinates:
            point[coordinate.name] = nearby(coordinate, point, near[coordinate.name], tolerance)
        return point

    def _special_along(self, start: Point, x: str) -> Iterator[Point]:
        """Zeros and critical points in one variable, in closed form or as roots."""
        term, kind = self.goal.fact
        here = {y: probes.value(value, {}) for y, value in start.items()}
        try:
            zero = polished(term if kind == "!=" else derivative(term, x), x, here)
        except Rejected:
            return
        if kind != "!=" and probes.value(term, {**here, x: zero}) > 1e-60:
            return
        yield from ({**start, x: form} for form in closed_forms(zero, 1e-30))
        centre = exact(zero)
        for digits in (12, 20, 40, 70):
            width = (abs(centre) or 1) * fmpq(1, 10**digits)
            yield {**start, x: num(readable(centre - width, centre + width))}
        if kind == "!=" and centre:
            line = at(term, {y: value for y, value in start.items() if y != x})
            lo, hi = (
                num(readable(*sorted((centre * a / 1000, centre * b / 1000))))
                for a, b in ((990, 999), (1001, 1010))
            )
            yield {**start, x: node("root", line, var(x), lo, hi)}

    def _nudged(self, centre: Point) -> Iterator[Point]:
        """A point of equality may have a violation beside it that floats cannot see."""
        names = [c.name for c in self.landscape.coordinates if not c.values and not c.is_integer]
        moves = [{x: a} for x in names for a in (1, -1)]
        if len(names) <= 4:
            moves += [
                {x: a, y: b} for x, y in combinations(names, 2) for a in (1, -1) for b in (1, -1)
            ]
        here = {x: probes.value(term, {}) for x, term in centre.items()}
        for digits, move in product(_NUDGES, moves):
            bits = probes.BITS + 20 * digits
            with ctx.workprec(bits):
                there = {x: v + move.get(x, 0) * arb(10) ** -digits for x, v in here.items()}
            if probes.violates(probes.value(self.goal.fact.term, there, bits), self.goal.fact.kind):
                step = num(fmpq(1, 10**digits))
                yield {x: add(term, mul(num(move.get(x, 0)), step)) for x, term in centre.items()}

    def _at_extremes(self) -> Iterator[Point]:
        """Nearer to an end, or further out, than floats can go."""
        simple = self._rounded(self.landscape.simple_points(100)[:, :2], [1e-13])
        starts = [*simple] or [plainest_point(self.goal.given, frozenset(self.landscape.names))]
        for start, coordinate in product(starts, self.landscape.coordinates):
            for side, bounds in ((1, coordinate.lows), (-1, coordinate.highs)):
                ends = [
                    add(at(bound.term, start), mul(num(side), step))
                    for bound, step in product(bounds, _TINY)
                ]
                for x in ends or [mul(num(-side), size) for size in _HUGE]:
                    yield {**start, coordinate.name: x}

    def _breaks_in_floats(self, point: probes.Point) -> bool:
        """For terms that are too costly to enclose on a mere suspicion, or very far out."""
        x = np.array([[float(point[name])] for name in self.landscape.names])
        (margin,), (error,) = self._margins(x) if len(x) else ([-1.0], [0.0])
        slack = -error - 1e-13 if self.goal.fact.kind in ("=", ">=") else error + 1e-13
        return bool(margin <= slack and abs(x).max(initial=0) < 1e3)

    def _may_break(self, point: Point) -> bool:
        """A cheap filter: no hypothesis is seen to fail, and the fact is not seen to hold."""
        term, kind = self.goal.fact
        numbers = {x: probes.value(value, {}) for x, value in point.items()}
        if probes.has_integral(term) and not self._breaks_in_floats(numbers):
            return False
        value = probes.value(term, numbers)
        if value.is_finite() and probes.sign(value) and not probes.violates(value, kind):
            return False
        try:
            for fact in self.goal.given:
                if _verdict(fact.at(point).opposite()) is True:
                    return False
            broken = _verdict(self.goal.fact.at(point).opposite())
        except Rejected:
            return False
        return broken if broken is not None else self.goal.fact.kind in (">", "!=")


def _verdict(fact: Fact) -> bool | None:
    for bits in (128, 2048, 16000) if not probes.has_integral(fact.term) else (128,):
        where = region((), bits)
        if where.proves(fact) or where.proves(fact.opposite()):
            return not where.proves(fact.opposite())
    return None
