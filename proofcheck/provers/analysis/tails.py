"""Unbounded ranges, far out on which crude bounds will do."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from proofcheck.kernel.arithmetic import add, addends, factors, mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import MINUS_INF
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term, num, var

from ..core.ends import End, both_ends
from ..core.search import Search
from ..core.shapes import base_and_exponent, mapped, open_subterms, size

_CUTS = (4, 16, 256, 2**32)


def by_tail(search: Search, goal: Goal) -> Step | None:
    """Cut off an end on which an enclosure alone shows the sign."""
    term = goal.fact.term
    for end in (end for x in sorted(term.free) for end in both_ends(goal, x) if not end.point):
        for form in dict.fromkeys((term, _with_leading_powers(term, end.x))):
            if tail := _plain_tail(search, goal.showing(form, goal.fact.kind), end):
                enclosing = partial(search.rewriting, term=form, then=search.enclosing)
                return search.by(goal, "split", tail, then=[enclosing, search.solve])
    return None


def by_dropping_waves(search: Search, goal: Goal) -> Step | None:
    """Replace the addends that oscillate without end by their least value."""
    where = region(goal.given)

    def oscillates(addend: Term) -> bool:
        angles = (part.args[0] for part in open_subterms(addend) if part.op in ("sin", "cos"))
        return any(not where.enclose(angle).bounded for angle in angles)

    waves = add(*filter(oscillates, addends(goal.fact.term)))
    if not waves.free or (least := where.enclose(waves).shortened(40).lo) is MINUS_INF:
        return None
    excess = sub(waves, num(least))
    return search.by(goal, "total", sub(goal.fact.term, excess), excess)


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
