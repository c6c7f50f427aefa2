"""Near a singular end, show that the leading term outweighs all the others.

The term is a sum of singular factors, such as log(t) or exp(-t), times smooth ones. Each smooth
factor is bounded by its leading power of the distance t to the end, which leaves plain monomials.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term, num

from ..core import probes
from ..core.ends import End, Ladder, both_ends, is_smooth
from ..core.numbers import exact, readable
from ..core.search import Search
from ..core.shapes import base_and_exponent, collected, with_joined_exponentials
from .slopes import from_end

_MAX_GROUPS = 16
_SLACK = fmpq(1, 32)


class _Group(NamedTuple):
    singular: Term  # positive near the end
    smooth: Term
    leading: Term  # the power of t that `smooth` behaves like

    @property
    def monomial(self) -> Term:
        return with_joined_exponentials(mul(self.singular, self.leading))


class _Balance(NamedTuple):
    """On the first `reach` rungs each group is at least its coefficient times its monomial."""

    coefficients: list[fmpq]
    dominant: int
    worst: list[fmpq]  # the largest ratio of each monomial to the dominant one
    reach: int


def near_singular_end(search: Search, goal: Goal, ladder: Ladder) -> Step | None:
    form = normal_form(goal.fact.term, region(goal.given))
    top, bottom = map(form.spell, form.value)
    sign, reach = ladder.steady(bottom)
    groups = _groups(search, goal, mul(num(sign), top), ladder) if sign else []
    if not 1 < len(groups) <= _MAX_GROUPS or not (balance := _balance(groups, ladder, reach)):
        return None

    def near(part: Goal) -> Step | None:
        scale = with_joined_exponentials(div(num(sign), bottom))
        balanced = partial(_balanced, search, groups, balance, ladder.end)
        return search.by(part, "product", scale, mul(num(sign), top), then=[balanced])

    if balance.reach == len(ladder.rungs):
        return near(goal)
    if (cut := ladder.cut(balance.reach + 1)) is None:
        return None
    return search.by(goal, "split", ladder.end.beyond(cut), then=[search.solve, near])


def _groups(search: Search, goal: Goal, top: Term, ladder: Ladder) -> list[_Group]:
    end = ladder.end

    def is_singular(factor: Term) -> bool:
        base, k = base_and_exponent(factor)
        if end.point is None:
            return end.x in factor.free and not (base.op == "var" and k.q == 1)
        return not is_smooth(search, goal, end, factor)

    groups = []
    for singular, smooth in collected(top, is_singular).items():
        sign, order = ladder.steady(singular)[0], _order(smooth, ladder)
        if not sign or order is None or singular.free - {end.x}:
            return []
        leading = power(end.distance, num(order))
        groups.append(
            _Group(
                with_joined_exponentials(mul(num(sign), singular)), mul(num(sign), smooth), leading
            )
        )
    return groups


def _order(smooth: Term, ladder: Ladder) -> int | None:
    """The whole power of the distance that a term behaves like."""
    end, bits = ladder.end, 16 * probes.BITS
    with ctx.workprec(bits):
        start = probes.value(end.point, {}, bits) if end.point else arb(0)
        steps = [arb(2) ** (-k if end.point else k) for k in (40, 41)]
        side = end.side if end.point else -end.side
        points = ({**ladder.samples[0], end.x: start + side * step} for step in steps)
        a, b = (probes.value(smooth, point, bits) for point in points)
        order = (b / a).log() / (steps[1] / steps[0]).log()
    return round(float(order)) if order.is_finite() else None


def _balance(groups: list[_Group], ladder: Ladder, limit: int) -> _Balance | None:
    """The bounds over as many rungs as leave one group larger than all the negative ones."""
    lows: dict[int, fmpq] = {}
    rows, found = [], None
    for rung in range(limit):
        for k, group in enumerate(groups):
            for ratio in ladder.values(div(group.smooth, group.leading), rung):
                if ratio.rel_accuracy_bits() > 10:
                    lows[k] = min(exact(ratio), lows.get(k, exact(ratio)))
        sizes = [ladder.values(group.monomial, rung)[0] for group in groups]
        if len(lows) == len(groups) and all(x > 0 and x.rel_accuracy_bits() > 10 for x in sizes):
            rows.append(sizes)
            slack = [(lows[k], _SLACK * abs(lows[k])) for k in range(len(groups))]
            bounds = [readable(low - 2 * gap, low - gap) for low, gap in slack]
            if not (wider := next(_balances(bounds, rows, rung + 1), None)):
                break
            found = wider
    return found


def _balances(coefficients: list[fmpq], rows: list[list[arb]], reach: int) -> Iterator[_Balance]:
    for k in (k for k, c in enumerate(coefficients) if c > 0):
        ratios = [max(float(row[j] / row[k]) for row in rows) for j in range(len(coefficients))]
        pairs = list(zip(coefficients, ratios, strict=True))
        if 0.85 * float(coefficients[k]) + sum(float(c) * r for c, r in pairs if c < 0) > 0:
            floor = coefficients[k] / (1000 * max(map(abs, coefficients)))
            worst = [max(exact(r), floor) if c < 0 else fmpq(0) for c, r in pairs]
            yield _Balance(coefficients, k, worst, reach)


def _balanced(
    search: Search, groups: list[_Group], balance: _Balance, end: End, goal: Goal
) -> Step | None:
    pairs = list(zip(groups, map(num, balance.coefficients), strict=True))
    dominant = groups[balance.dominant].monomial
    ratios = [with_joined_exponentials(div(group.monomial, dominant)) for group in groups]
    bounds = [
        Fact(sub(num(readable(worst * 101 / 100, worst * 11 / 10)), ratio), ">=")
        for ratio, worst in zip(ratios, balance.worst, strict=True)
        if worst
    ]

    def leading_terms(part: Goal) -> Step | None:
        relative = add(*(mul(c, ratio) for (_, c), ratio in zip(pairs, ratios, strict=True)))
        rest = partial(_with_bounds, search, bounds, end)
        return search.by(part, "product", dominant, relative, then=[rest])

    main = add(*(mul(c, group.monomial) for group, c in pairs))
    errors = [mul(g.singular, sub(g.smooth, mul(c, g.leading))) for g, c in pairs]
    return search.by(
        goal, "total", main, *errors, then=[leading_terms, *[search.solve] * len(errors)]
    )


def _with_bounds(search: Search, bounds: list[Fact], end: End, goal: Goal) -> Step | None:
    """Each ratio of monomials shrinks towards the end, so its bound holds from the far side."""

    def monotone(part: Goal) -> Step | None:
        far = next(e for e in both_ends(part, end.x) if e.side != end.side)
        return search.enclosing(part) or from_end(search, part, far) or search.solve(part)

    return search.having(goal, bounds, search.solve, using=monotone)
