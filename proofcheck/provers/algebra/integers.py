"""Integer variables, case by case."""

from __future__ import annotations

from functools import partial
from math import prod

from flint import fmpq

from proofcheck.kernel.arithmetic import sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import num, var

from ..core.search import Search

_FEW_CASES = 200


def by_enumeration(search: Search, goal: Goal) -> Step | None:
    """Go through all the cases, if there are few."""
    ranges = _integer_ranges(goal)
    if set(ranges) != goal.fact.term.free or not all(r.bounded for r in ranges.values()):
        return None
    if not 1 < prod(r.hi - r.lo + 1 for r in ranges.values()) <= search.budget(_FEW_CASES):
        return None
    return search.unmetered(partial(_every_case, search, goal))


def _every_case(search: Search, goal: Goal) -> Step | None:
    if proof := search.enclosing(goal):
        return proof
    for x, values in _integer_ranges(goal).items():
        if values.lo < values.hi:
            halves = [partial(_every_case, search)] * 2
            return search.by(goal, "split", _at_most(x, (values.lo + values.hi) / 2), then=halves)
    return search.solve(goal)


def by_integer_cases(search: Search, goal: Goal) -> Step | None:
    """Halve the range of an integer variable; far enough out, the real statement may hold."""
    for x, values in _integer_ranges(goal).items():
        if values.bounded:
            cut = (values.lo + values.hi) / 2
        elif values.has(-1) and values.has(1):
            cut = fmpq(0)
        elif (start := values.magnitude().lo) < search.budget(16):
            cut = (2 * start + 1) * (1 if values.lo >= 0 else -1)
        else:
            continue
        return search.by(goal, "split", _at_most(x, cut))
    return None


def _integer_ranges(goal: Goal) -> dict[str, Interval]:
    where = region(goal.given)
    names = sorted(goal.fact.term.free)
    return {x: where.enclose(var(x)) for x in names if where.is_integer(var(x))}


def _at_most(x: str, bound: fmpq) -> Fact:
    return Fact(sub(num(bound.floor()), var(x)), ">=")
