"""The ends of a variable's range, and how a term behaves as it nears one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import mul, sub
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.terms import Term, num, var

from . import probes
from .chart import ends
from .numbers import exact, readable
from .search import Search
from .shapes import size

_RUNGS = (*(k / 2 for k in range(-12, 13)), 8, 10, 14, 20, 30, 50, 80, 160, 320, 1000)


class End(NamedTuple):
    x: str
    point: Term | None  # None at infinity
    side: int  # the range lies above (1) or below (-1) the end

    @property
    def distance(self) -> Term:
        """From a finite end, and otherwise from zero."""
        if self.point is None:
            return mul(num(-self.side), var(self.x))
        return mul(num(self.side), sub(var(self.x), self.point))

    def value(self, term: Term, others: probes.Point) -> arb:
        """NaN where the term is not analytic, and at infinity."""
        if self.point is None:
            return arb("nan") if self.x in term.free else probes.value(term, others)
        return probes.value(term, {**others, self.x: probes.value(self.point, others)})

    def beyond(self, cut: fmpq) -> Fact:
        """That the variable is further from this end than the cut."""
        return Fact(mul(num(self.side), sub(var(self.x), num(cut))), ">")


def both_ends(goal: Goal, x: str) -> list[End]:
    return [
        End(x, point, side)
        for side in (1, -1)
        for point in tuple(bound.term for bound in ends(goal.given, x, side)) or (None,)
    ]


def values_at(search: Search, goal: Goal, end: End, term: Term | None = None) -> list[arb]:
    return [end.value(term or goal.fact.term, p) for p in search.probes(goal).points[:2]]


def is_difficult(search: Search, goal: Goal, end: End) -> bool:
    """Whether the term vanishes or is singular all along the end."""
    return all(not v.is_finite() or probes.vanishes(v) for v in values_at(search, goal, end))


def is_smooth(search: Search, goal: Goal, end: End, term: Term | None = None) -> bool:
    return all(v.is_finite() for v in values_at(search, goal, end, term))


class Ladder:
    """Rungs from very near one end of a range to the other, with samples of the other variables."""

    def __init__(self, search: Search, goal: Goal, end: End, other: End) -> None:
        assert other.point is not None
        self._search, self.end = search, end
        several = len(goal.fact.term.free) > 1
        self.samples = search.probes(goal).points[: 12 if several else 1]
        far = probes.value(other.point, {})
        with ctx.workprec(probes.BITS):
            steps = [arb(2) ** arb(k) for k in reversed(_RUNGS)]
            if end.point is None:
                rungs = [far - end.side * (1 + abs(far)) * step for step in steps]
            else:
                near = probes.value(end.point, {})
                rungs = [near + (far - near) / (1 + step) for step in steps[3:]]
            self.rungs = [*(rung.mid() for rung in rungs), far]

    def values(self, term: Term, rung: int) -> Sequence[arb]:
        samples = self.samples if len(term.free) > 1 else self.samples[:1]
        self._search.tick(1 + len(samples) * size(term) // 5)
        return [probes.value(term, {**p, self.end.x: self.rungs[rung]}) for p in samples]

    def steady(self, term: Term) -> tuple[int, int]:
        """The sign of a term near the end, and for how many rungs it lasts."""
        seen: set[int] = set()
        for rung in range(len(self.rungs)):
            first = sum(seen)
            seen.update(map(probes.sign, self.values(term, rung)))
            if {1, -1} <= seen:
                return first, rung
        return sum(seen), len(self.rungs)

    def cut(self, reach: int) -> fmpq | None:
        """A plain number well inside the first rungs."""
        if reach < 3:
            return None
        return readable(*sorted(map(exact, self.rungs[reach - 3 : reach - 1])))
