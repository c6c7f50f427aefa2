"""Chains of derivative signs, for inequalities that are tight, singular or unbounded.

In one variable the range is cut until each piece has at most one difficult end, and the chain
starts there. In several, it starts on the set where the term is least along one variable.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical, normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, Term, num, var
from proofcheck.kernel.tidy import at

from . import probes
from .boxes import cut_point, hardest_point, subdivided
from .chart import ends, variable_range
from .numbers import closed_forms, exact, polished, readable
from .search import Search
from .shapes import base_and_exponent, collected, is_transcendental, size, transcendental_parts
from .valleys import valley_floors

_LIMIT_ORDERS = (1, 3, 8)
_LADDER = (*(k / 2 for k in range(-12, 13)), 8, 10, 14, 20, 30, 50, 80, 160, 320, 1000)
_MAX_CHAIN = 14
_MAX_SIZE = 4000


class End(NamedTuple):
    x: str
    point: Term | None  # None at infinity
    side: int  # the range lies above (1) or below (-1) the end


def from_end(search: Search, goal: Goal, end: End) -> Step | None:
    """Apply the rule `slope`, taking the end itself as a separate case if need be."""
    x, start, side = end
    term, kind = goal.fact
    where = region(goal.given)
    samples = search.probes(goal).points[:2]
    first = [probes.value(at(term, {x: start}), p) for p in samples] if start else []
    smooth = bool(start) and all(_at(term, x, start or ZERO, p).is_finite() for p in samples)
    apart = not start or where.proves(Fact(mul(num(side), sub(var(x), start)), ">"))
    steep = int(kind == ">" and apart and not (first and all(v > 0 for v in first)))
    if (
        start
        and (smooth or not apart)
        and (proof := search.by(goal, "slope", x, start, side, steep, 0))
    ):
        return proof
    if start and not apart:
        distance = mul(num(side), sub(var(x), start))
        off = lambda g: search.having(g, [Fact(distance, ">")], lambda h: from_end(search, h, end))  # noqa: E731
        retry = (not smooth or kind == ">") and Fact(distance, "!=") not in goal.given
        return (
            search.by(goal, "split", Fact(distance, "="), then=[search.solve, off])
            if retry
            else None
        )
    for order in _LIMIT_ORDERS if not smooth else ():
        for is_steep in sorted({steep, 0}, reverse=True):
            if proof := search.by(goal, "slope", x, start or "infinity", side, is_steep, order):
                return proof
    return None


def _at(term: Term, x: str, start: Term, point: probes.Point) -> arb:
    return probes.value(term, {**point, x: probes.value(start, point)})


def _both_ends(goal: Goal, x: str) -> list[End]:
    return [
        End(x, point, side)
        for side in (1, -1)
        for point in [bound.term for bound in ends(goal.given, x, side)] or [None]
    ]


def _is_difficult(search: Search, goal: Goal, end: End) -> bool:
    if end.point is None:
        return True
    values = (_at(goal.fact.term, end.x, end.point, p) for p in search.probes(goal).points[:2])
    return all(not v.is_finite() or probes.vanishes(v) for v in values)


def _is_smooth(search: Search, goal: Goal, end: End) -> bool:
    points = search.probes(goal).points[:1]
    return end.point is not None and all(
        _at(goal.fact.term, end.x, end.point, p).is_finite() for p in points
    )


def _pivots(goal: Goal, x: str) -> Iterator[Term]:
    """Divisors after which the derivative has one transcendental part fewer."""
    form = normal_form(goal.fact.term, region(goal.given))
    top, bottom = map(form.spell, form.value)

    def moves(factor: Term) -> bool:
        return x in factor.free and (
            is_transcendental(factor) or is_transcendental(base_and_exponent(factor)[0])
        )

    def simplifies(factor: Term) -> bool:
        return moves(factor) and base_and_exponent(factor)[0].op not in (
            "exp",
            "sin",
            "cos",
            "pow",
            "var",
        )

    logs = {key: c for key, c in collected(top, simplifies).items() if key is not ONE}
    if logs:
        for key in sorted(logs, key=lambda key: (-size(key), size(logs[key]), key.rank)):
            yield div(logs[key], bottom)
    elif len(terms := collected(top, moves)) > 1:
        for key in sorted(terms, key=lambda key: (size(terms[key]), key.rank)):
            yield div(mul(key, terms[key]), bottom)


def _over(search: Search, goal: Goal, pivot: Term, end: End) -> Step | None:
    """The goal divided by a positive pivot, from an end."""
    if pivot is ONE:
        return from_end(search, goal, end)
    quotient = _quotient(goal, pivot)
    finish = [search.solve, lambda g: from_end(search, g, end)]
    return search.having(
        goal, [Fact(pivot, ">")], lambda g: search.by(g, "product", pivot, quotient, then=finish)
    )


def _quotient(goal: Goal, pivot: Term) -> Term:
    """Term by term, so that the derivative of each stays small."""
    if pivot is ONE:
        return goal.fact.term
    where = region(goal.given)
    form = normal_form(div(goal.fact.term, pivot), where)
    top, bottom = map(form.spell, form.value)
    groups = collected(top, lambda factor: bool(transcendental_parts(factor)))
    return add(*(canonical(div(mul(key, c), bottom), where) for key, c in groups.items()))


def _nested(search: Search, goal: Goal, attempt: Iterator[Step | None]) -> Step | None:
    depth = search.memory.get("chain", 0)
    if depth >= _MAX_CHAIN + 4 * search.effort or size(goal.fact.term) > _MAX_SIZE:
        return None
    search.memory["chain"] = depth + (1 if len(goal.fact.term.free) == 1 else 3)
    try:
        return next(filter(None, attempt), None)
    finally:
        search.memory["chain"] = depth


def in_one_variable(search: Search, goal: Goal) -> Step | None:
    if len(goal.fact.term.free) != 1 or goal.fact.kind not in (">=", ">", "="):
        return None
    (x,) = goal.fact.term.free
    both = _both_ends(goal, x)
    if any(end.point and end.point.free for end in both):
        return in_several_variables(search, goal)
    hard = [end for end in both if _is_difficult(search, goal, end)]
    if len(hard) == 2:
        middle = cut_point(variable_range(goal.given, x).shortened(24))
        return search.by(goal, "split", Fact(sub(var(x), num(middle)), ">="))
    if hard:
        return _nested(
            search, goal, _near_end(search, goal, hard[0], next(e for e in both if e != hard[0]))
        )
    if proof := subdivided(search, goal, 150):
        return proof
    for touch in _touching_points(search, goal, x):
        return search.by(goal, "split", Fact(sub(var(x), touch), ">="))
    return None


def _touching_points(search: Search, goal: Goal, x: str) -> Iterator[Term]:
    """Exact points, near where subdivision stalled, at which the term vanishes or is singular."""
    if (stall := hardest_point(search, goal)) is None:
        return
    term, where = goal.fact.term, region(goal.given)
    critical = (
        polished(derivative(term, x), x, stall[x]) if not probes.has_integral(term) else stall[x]
    )
    for point in (
        *closed_forms(critical, 1e-25),
        *closed_forms(stall[x], 1e-5),
        *closed_forms(stall[x], 9e-4),
    ):
        there = _at(term, x, point, {})
        offsets = where.enclose(sub(var(x), point))
        if offsets.lo < 0 < offsets.hi and (probes.vanishes(there) or not there.is_finite()):
            yield point


def _near_end(search: Search, goal: Goal, end: End, other: End) -> Iterator[Step | None]:
    """Find how far from the difficult end the derivative keeps its sign, and cut there."""
    x, term = end.x, goal.fact.term
    ladder = _ladder(end, other)
    smooth = _is_smooth(search, goal, end)
    pivots = [ONE] if smooth else [*dict.fromkeys(_pivots(goal, x)), ONE][: 2 + search.effort]
    for pivot in pivots:
        pivot_sign, pivot_reach = _steady(pivot, x, ladder)
        pivot = mul(num(pivot_sign), pivot) if pivot.free else ONE
        if not pivot_sign:
            continue
        rising, reach = _steady(derivative(_quotient(goal, pivot), x), x, ladder)
        start = other if rising * end.side < 0 else end
        if (reach := min(reach, pivot_reach)) == len(ladder):
            yield _over(search, goal, pivot, start)
        elif reach > 2:
            cut = _between(ladder[reach - 3], ladder[reach - 2])
            start = start if start is end else End(x, num(cut), -end.side)
            near = lambda g: _over(search, g, pivot, start)  # noqa: B023, E731
            yield search.by(
                goal,
                "split",
                Fact(mul(num(end.side), sub(var(x), num(cut))), ">"),
                then=[search.solve, near],
            )
    if not smooth or size(term) > _MAX_SIZE:
        return
    # The derivative may touch zero where the ladder does not look.
    cut = _between(ladder[-12], ladder[-11])
    if search.effort and abs(float(ladder[0] - ladder[-1])) > 1e-3:
        yield search.by(goal, "split", Fact(sub(var(x), num(cut)), ">="))


def _ladder(end: End, other: End) -> list[arb]:
    """Points from very near one end to the other."""
    assert other.point is not None
    far = probes.value(other.point, {})
    with ctx.workprec(probes.BITS):
        steps = [arb(2) ** arb(k) for k in reversed(_LADDER)]
        if end.point is None:
            return [(far - end.side * (1 + abs(far)) * step).mid() for step in steps] + [far]
        near = probes.value(end.point, {})
        return [(near + (far - near) / (1 + step)).mid() for step in steps[3:]] + [far]


def _steady(term: Term, x: str, ladder: list[arb]) -> tuple[int, int]:
    """The sign of a term at the start of the ladder, and for how many rungs it lasts."""
    first = 0
    for rung, point in enumerate(ladder):
        sign = probes.sign(probes.value(term, {x: point}))
        if first * sign < 0:
            return first, rung
        first = first or sign
    return first, len(ladder)


def _between(a: arb, b: arb) -> fmpq:
    return readable(*sorted((exact(a), exact(b))))


def in_several_variables(search: Search, goal: Goal) -> Step | None:
    if goal.fact.kind not in (">=", ">", "=") or len(goal.free) < 2:
        return None
    return _nested(search, goal, _monotone_attempts(search, goal))


def _monotone_attempts(search: Search, goal: Goal) -> Iterator[Step | None]:
    term = goal.fact.term
    names = sorted(term.free, key=lambda x: (size(derivative(term, x)), x))
    plans = [(x, ONE) for x in names]
    if transcendental_parts(term):
        for x in names:
            for pivot in list(dict.fromkeys(_pivots(goal, x)))[:2]:
                if x in pivot.free and (sign := search.sign(goal, pivot)):
                    plans.append((x, mul(num(sign), pivot)))
    for tight_only in (True, False):
        for x, pivot in plans:
            yield from _along(search, goal, x, pivot, tight_only)


def _along(search: Search, goal: Goal, x: str, pivot: Term, tight: bool) -> Iterator[Step | None]:
    """Start where the term is least along x: at an end, or where the derivative changes sign."""
    term = _quotient(goal, pivot)
    rate, samples = derivative(term, x), search.probes(goal)

    def is_tight(start: Term | None) -> bool:
        values = [_at(term, x, start, p) for p in samples.points[:2]] if start else []
        return bool(values) and all(map(probes.vanishes, values))

    side = samples.sign(rate)
    if side or all(probes.vanishes(v) for _, v in samples.values(rate)):
        for end in _both_ends(goal, x):
            if side in (end.side, 0) and is_tight(end.point) == tight:
                yield _over(search, goal, pivot, end)
        return
    for start in valley_floors(goal, x, rate, samples):
        if is_tight(start) == tight and samples.sign(mul(rate, sub(var(x), start))) > 0:
            sides = [lambda g, s=s, a=start: _over(search, g, pivot, End(x, a, s)) for s in (1, -1)]
            yield search.by(goal, "split", Fact(sub(var(x), start), ">="), then=sides)
            return
