"""Chains of derivative signs: a term is not negative at an end, and rises away from it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.kernel.arithmetic import add, div, mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical, normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num, var
from proofcheck.kernel.tidy import at

from ..core import probes
from ..core.ends import End, Ladder, both_ends, is_smooth, values_at
from ..core.search import Search
from ..core.shapes import (
    base_and_exponent,
    collected,
    is_transcendental,
    size,
    transcendental_parts,
    with_joined_exponentials,
)
from .valleys import valley_floors

_LIMIT_ORDERS = (1, 3, 8)
_MAX_SIZE = 4000


def from_end(search: Search, goal: Goal, end: End) -> Step | None:
    """Apply the rule `slope`, taking the end itself as a separate case if need be."""
    x, start, side = end
    term, kind = goal.fact
    if size(term) > _MAX_SIZE:
        return None
    first = values_at(search, goal, end, at(term, {x: start})) if start else []
    smooth = is_smooth(search, goal, end)
    off_end = Fact(end.distance, ">")
    apart = not start or region(goal.given).proves(off_end)
    steep = int(kind == ">" and apart and not (first and all(v > 0 for v in first)))
    if (smooth or not apart) and (proof := search.by(goal, "slope", x, start, side, steep, 0)):
        return proof
    if not apart:
        if (smooth and kind != ">") or Fact(end.distance, "!=") in goal.given:
            return None
        off = partial(search.having, facts=[off_end], then=partial(from_end, search, end=end))
        return search.by(goal, "split", Fact(end.distance, "="), then=[search.solve, off])
    for order in _LIMIT_ORDERS if not smooth else ():
        for is_steep in sorted({steep, 0}, reverse=True):
            search.tick(10 * order * size(term))
            if proof := search.by(goal, "slope", x, start or "infinity", side, is_steep, order):
                return proof
    return None


def pivots(goal: Goal, x: str) -> list[Term]:
    return list(dict.fromkeys(_pivots(goal, x)))


def _pivots(goal: Goal, x: str) -> Iterator[Term]:
    """Divisors after which the derivative has one transcendental part fewer."""
    form = normal_form(goal.fact.term, region(goal.given))
    top, bottom = map(form.spell, form.value)

    def moves(factor: Term) -> bool:
        return x in factor.free and (
            is_transcendental(factor) or is_transcendental(base_and_exponent(factor)[0])
        )

    def simplifies(factor: Term) -> bool:
        if probes.has_integral(top):
            return x in factor.free and probes.has_integral(factor)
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
    parts = (canonical(div(mul(key, c), bottom), where) for key, c in groups.items())
    return with_joined_exponentials(add(*parts))


def near_end(search: Search, goal: Goal, ladder: Ladder, pivot: Term) -> Step | None:
    """Find how far from a difficult end the derivative keeps its sign, and cut there."""
    end = ladder.end
    sign, reach = ladder.steady(pivot)
    if not sign:
        return None
    pivot = mul(num(sign), pivot) if pivot.free else ONE
    rising, rising_reach = ladder.steady(derivative(_quotient(goal, pivot), end.x))
    inwards = rising * end.side < 0  # the term falls away from the end, so start on the far side
    if (reach := min(reach, rising_reach)) == len(ladder.rungs):
        other = next(e for e in both_ends(goal, end.x) if e.side != end.side)
        return _over(search, goal, pivot, other if inwards else end)
    if (cut := ladder.cut(reach)) is None:
        return None
    start = End(end.x, num(cut), -end.side) if inwards else end
    near = partial(_over, search, pivot=pivot, end=start)
    return search.by(goal, "split", end.beyond(cut), then=[search.solve, near])


def by_monotonicity(search: Search, goal: Goal) -> Step | None:
    """Start from the set on which the term is least along one variable."""
    if goal.fact.kind not in (">=", ">", "=") or len(goal.free) < 2:
        return None
    term = goal.fact.term
    names = sorted(term.free, key=lambda x: (size(derivative(term, x)), x))
    for plans in (((x, ONE) for x in names), _plans_with_pivots(search, goal, names)):
        attempts = [attempt for x, pivot in plans for attempt in _along(search, goal, x, pivot)]
        for _, attempt in sorted(attempts, key=lambda pair: not pair[0]):
            if proof := search.trying(attempt):
                return proof
    return None


def _plans_with_pivots(search: Search, goal: Goal, names: list[str]) -> Iterator[tuple[str, Term]]:
    for x in names if transcendental_parts(goal.fact.term) else ():
        for pivot in pivots(goal, x)[:2]:
            if x in pivot.free and (sign := search.sign(goal, pivot)):
                yield x, mul(num(sign), pivot)


def _along(
    search: Search, goal: Goal, x: str, pivot: Term
) -> Iterator[tuple[bool, partial[Step | None]]]:
    """Starts at an end, or where the derivative changes sign; with whether the term is 0 there."""
    term = _quotient(goal, pivot)
    rate, samples = derivative(term, x), search.probes(goal)
    search.tick(12 * size(rate))

    def is_tight(end: End) -> bool:
        return all(map(probes.vanishes, values_at(search, goal, end, term)))

    side = samples.sign(rate)
    if side or all(probes.vanishes(v) for _, v in samples.values(rate)):
        for end in both_ends(goal, x):
            if side in (end.side, 0):
                yield is_tight(end), partial(_over, search, goal, pivot, end)
        return
    for start in valley_floors(goal, x, rate, samples):
        above = sub(var(x), start)
        if samples.sign(mul(rate, above)) > 0:
            sides = [partial(_over, search, pivot=pivot, end=End(x, start, s)) for s in (1, -1)]
            split = partial(search.by, goal, "split", Fact(above, ">="), then=sides)
            yield is_tight(End(x, start, 0)), split
            return
