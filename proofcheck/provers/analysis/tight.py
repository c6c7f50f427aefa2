"""Cutting a domain around the places where a term is tight, singular or unbounded.

A difficult face is approached along one variable. A difficult point is first turned into a face:
the domain is cut into cones at the point, and each cone is straightened into a box.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from flint import fmpq

from proofcheck.kernel.arithmetic import add, div, mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, fresh, num, var
from proofcheck.kernel.tidy import at

from ..algebra.factoring import by_denominators
from ..core import probes
from ..core.chart import bound_from, chart, ends, side_conditions, variable_range
from ..core.ends import End, Ladder, both_ends, is_difficult, is_smooth
from ..core.numbers import closed_forms, polished
from ..core.search import Search
from ..core.shapes import as_quotient
from .boxes import cut_point, many_boxes, stalling_point
from .dominance import near_singular_end
from .edges import by_edges
from .slopes import near_end, pivots
from .valleys import valley_floors

_MAX_VARIABLES = 4
_MANY_SCALES = 10**9


def in_one_variable(search: Search, goal: Goal) -> Step | None:
    (x,) = goal.fact.term.free
    if not _has_plain_range(goal, x):
        return None
    if hard := [end for end in both_ends(goal, x) if is_difficult(search, goal, end)]:
        return _at_face(search, goal, hard[0])
    return many_boxes(search, goal) or around_stall(search, goal)


def by_widening(search: Search, goal: Goal) -> Step | None:
    """Let a range that stops just short of a singularity at zero run all the way up to it."""
    x, *others = goal.free
    values = variable_range(goal.given, x)
    if others or not (values.bounded and 0 < values.lo * _MANY_SCALES < min(values.hi, fmpq(1))):
        return None
    if is_smooth(search, goal, End(x, ZERO, 1)):
        return None
    wider = Fact(var(x), ">"), Fact(sub(num(values.hi), var(x)), ">=")
    return search.generalizing(goal, Goal(wider, goal.fact), {})


def _has_plain_range(goal: Goal, x: str) -> bool:
    both = both_ends(goal, x)
    return len(both) == 2 and not any(end.point and end.point.free for end in both)


def _at_face(search: Search, goal: Goal, end: End) -> Step | None:
    other = next(e for e in both_ends(goal, end.x) if e.side != end.side)
    if is_difficult(search, goal, other):
        middle = cut_point(variable_range(goal.given, end.x).shortened(24))
        return search.by(goal, "split", Fact(sub(var(end.x), num(middle)), ">="))
    if not search.probes(goal).points:
        return None
    if end.point and is_smooth(search, goal, end, as_quotient(goal.fact.term)[0]) > is_smooth(
        search, goal, end
    ):
        return by_denominators(search, goal)
    ladder = Ladder(search, goal, end, other)
    attempts = [partial(near_end, pivot=ONE)]
    if not is_smooth(search, goal, end):
        divisors = pivots(goal, end.x)[: 2 + search.effort]
        attempts = [*(partial(near_end, pivot=p) for p in divisors), *attempts]
        attempts[:0] = [] if probes.has_integral(goal.fact.term) else [partial(near_singular_end)]
    for attempt in attempts:
        if proof := search.trying(partial(attempt, search, goal, ladder)):
            return proof
    # The derivative may touch zero where the ladder does not look.
    wide = abs(float(ladder.rungs[0] - ladder.rungs[-1])) > 1e-3
    if search.effort and wide and (cut := ladder.cut(len(ladder.rungs) - 9)) is not None:
        return search.by(goal, "split", end.beyond(cut))
    return None


def around_stall(search: Search, goal: Goal) -> Step | None:
    """Find the exact face, curve or point at which subdivision gave up."""
    term = goal.fact.term
    if (stall := stalling_point(search, goal)) is None or len(term.free) > _MAX_VARIABLES:
        return None
    if side_conditions(goal.given) and (proof := by_straightening(search, goal)):
        return proof
    names = [x for x in sorted(term.free) if _has_plain_range(goal, x)]
    places = {x: end for x in names if (end := _place(goal, x, stall))}
    for end in places.values():
        if is_difficult(search, goal, end) and not _has_room(search, goal, end):
            if not end.side:
                return _split_at(search, goal, end)
            return by_edges(search, goal) or _at_face(search, goal, end)
    for x in names if len(names) > 1 else ():
        for floor in valley_floors(goal, x, derivative(term, x), search.probes(goal)):
            if floor.free and is_difficult(search, goal, End(x, floor, 0)):
                straight = partial(_straightened, search, x=x)
                return search.by(goal, "split", Fact(sub(var(x), floor), ">="), then=[straight] * 2)
    for corner in _difficult_corners(search, goal, [e for e in places.values() if e.point]):
        if inner := [end for end in corner if not end.side]:
            return _split_at(search, goal, inner[0])
        return _in_cones(search, goal, *corner[:2])
    return None


def _has_room(search: Search, goal: Goal, end: End) -> bool:
    """Whether a term that is not smooth on a face is still plainly positive there."""
    term = at(goal.fact.term, {end.x: end.point}) if end.point else ZERO
    samples = search.probes(goal).points[:2] if len(goal.fact.term.free) > 1 else []
    return bool(samples) and all(probes.value_nearby(term, point) > 0 for point in samples)


def _split_at(search: Search, goal: Goal, end: End) -> Step | None:
    return search.by(goal, "split", Fact(sub(var(end.x), end.point or ZERO), ">="))


def _place(goal: Goal, x: str, stall: probes.Point) -> End | None:
    """The end of its range, or with side 0 the exact inner value, that a variable stalled near."""
    for end in both_ends(goal, x):
        gap = probes.value(end.distance, stall)
        if gap < 1e-3 if end.point else gap > 1e6:
            return end
    term, where = goal.fact.term, region(goal.given)
    guesses = [(stall[x], 1e-5), (stall[x], 9e-4)]
    if len(term.free) == 1 and not probes.has_integral(term):
        guesses.insert(0, (polished(derivative(term, x), x, stall), 1e-25))
    for point in (point for guess in guesses for point in closed_forms(*guess)):
        offsets, there = where.enclose(sub(var(x), point)), End(x, point, 0).value(term, stall)
        plausible = len(term.free) > 1 or not probes.sign(there)
        if offsets.lo < 0 < offsets.hi and plausible:
            return End(x, point, 0)
    return None


def _difficult_corners(search: Search, goal: Goal, places: list[End]) -> Iterator[tuple[End, ...]]:
    for count in range(2, len(places) + 1):
        for corner in combinations(places, count):
            values = {end.x: probes.value(end.point or ZERO, {}) for end in corner}
            samples = search.probes(goal).points[:2]
            there = [probes.value_nearby(goal.fact.term, sample | values) for sample in samples]
            if there and not any(map(probes.sign, there)):
                yield corner


def _in_cones(search: Search, goal: Goal, a: End, b: End) -> Step | None:
    """Compare the distances from two faces, each as a share of its range."""
    shares = []
    for end in (a, b):
        other = next(e for e in both_ends(goal, end.x) if e.side != end.side)
        if other.point is None:
            return search.by(goal, "split", Fact(sub(end.distance, ONE), ">="))
        shares.append(div(end.distance, at(end.distance, {end.x: other.point})))
    cones = [partial(_straightened, search, x=end.x) for end in (b, a)]
    return search.by(goal, "split", Fact(sub(*shares), ">="), then=cones)


def by_straightening(search: Search, goal: Goal) -> Step | None:
    for coordinate in reversed(chart(goal.given, goal.free)):
        bounds = (*coordinate.lows, *coordinate.highs)
        if coordinate.name in goal.fact.term.free and any(bound.term.free for bound in bounds):
            return _straightened(search, goal, coordinate.name)
    return None


def _straightened(search: Search, goal: Goal, x: str) -> Step | None:
    """Let x run from one bound to the other as a new variable runs from 0 to 1."""
    again = partial(_straightened, search, x=x)
    lows, highs = (ends(goal.given, x, side) for side in (1, -1))
    for bounds in (lows, highs):
        if len(bounds) > 1:
            order = Fact(sub(bounds[0].term, bounds[1].term), ">=")
            return search.by(goal, "split", order, then=[again, again])
    if not any(bound.term.free for bound in (*lows, *highs)):
        return search.solve(goal)
    s, start = fresh("s", goal.free), (lows or highs)[0]
    facts = [Fact(s, ">" if start.is_open else ">=")]
    width = num(1 if lows else -1)
    if lows and highs:
        width = sub(highs[0].term, start.term)
        facts.append(Fact(sub(ONE, s), ">" if highs[0].is_open else ">="))
        if not region(goal.given).proves(Fact(width, ">")):
            return search.by(goal, "split", Fact(width, ">"), then=[again, search.solve])
    old = {x: add(start.term, mul(s, width))}
    kept = [f for f in goal.given if x not in f.term.free or not _is_bound(f, x, goal)]
    general = Goal(tuple(kept), goal.fact).at(old).assuming(*facts)
    return search.generalizing(goal, general, {s.name: div(sub(var(x), start.term), width)})


def _is_bound(fact: Fact, x: str, goal: Goal) -> bool:
    return bound_from(fact, x, region(goal.given)) is not None
