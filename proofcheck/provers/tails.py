"""Cutting off an unbounded end of a range, on which an enclosure alone shows the sign."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from proofcheck.kernel.arithmetic import add, factors, mul, power
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term, num, var

from .ends import End, both_ends
from .search import Search
from .shapes import base_and_exponent, mapped, size

_CUTS = (4, 16, 256, 2**32)


def by_tail(search: Search, goal: Goal) -> Step | None:
    term = goal.fact.term
    for end in (end for x in sorted(term.free) for end in both_ends(goal, x) if not end.point):
        for form in dict.fromkeys((term, _with_leading_powers(term, end.x))):
            if tail := _plain_tail(search, goal.showing(form, goal.fact.kind), end):
                enclosing = partial(search.rewriting, term=form, then=search.enclosing)
                return search.by(goal, "split", tail, then=[enclosing, search.solve])
    return None


def _plain_tail(search: Search, goal: Goal, end: End) -> Fact | None:
    """The longest tail on which the enclosure will do."""
    found = None
    for cut in reversed(_CUTS):
        search.tick(3 * size(goal.fact.term))
        tail = end.beyond(fmpq(-end.side * cut)).opposite()
        if region(goal.given).proves(tail) or not region((*goal.given, tail)).proves(goal.fact):
            break
        found = tail
    return found


def _with_leading_powers(term: Term, x: str) -> Term:
    """Each sum with its highest power of x taken out, so that what is left stays bounded."""

    def degree(addend: Term) -> fmpq:
        pairs = map(base_and_exponent, factors(addend))
        return next((k for base, k in pairs if base is var(x)), fmpq(0))

    def factored(part: Term) -> Term:
        if part.op != "add" or (k := max(map(degree, part.args))) <= 0:
            return part
        rest = add(*(mul(addend, power(var(x), num(-k))) for addend in part.args))
        return mul(power(var(x), num(k)), rest)

    return mapped(term, factored)
