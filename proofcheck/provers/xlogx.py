"""Between u*log(u), which suits algebra, and xlogx(u), whose enclosure is bounded near zero."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, power, split_coefficient
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import apply, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import Term, num

from . import probes
from .search import Search
from .shapes import base_and_exponent, mapped, open_subterms


def by_zero_of_xlogx(search: Search, goal: Goal) -> Step | None:
    """Where its argument is positive, xlogx is an ordinary product. Take the rest apart."""
    where = region(goal.given)
    arguments = (part.args[0] for part in open_subterms(goal.fact.term) if part.op == "xlogx")
    for u in arguments:
        if where.proves(Fact(u, ">")) or Fact(u, "=") in goal.given:
            continue
        positive = partial(search.having, facts=[Fact(u, ">")], then=search.solve)
        if edge := _edge_with_zeros(search, goal, u):
            on_edge = partial(search.having, facts=[Fact(edge, "=")], then=search.solve)
            return search.by(goal, "split", Fact(edge, ">"), then=[search.solve, on_edge])
        return positive(goal) or search.by(
            goal, "split", Fact(u, "="), then=[search.solve, positive]
        )
    return None


def _edge_with_zeros(search: Search, goal: Goal, u: Term) -> Term | None:
    """The closed edge of the domain on which u vanishes most often."""
    where = region(goal.given)
    strict = [fact.term for fact in goal.given if fact.kind == ">"]
    closed = [f.term for f in goal.given if f.kind == ">=" and where.enclose(f.term).hi > 0]
    zeros: Counter[Term] = Counter()
    for point in search.probes(goal).edges:
        vanishing = [t for t in (u, *strict, *closed) if probes.vanishes(probes.value(t, point))]
        if u in vanishing and not any(term in vanishing for term in strict):
            zeros.update(edge for edge in closed if edge in vanishing)
    return max(zeros, key=zeros.__getitem__, default=None)


def with_xlogx(term: Term, where: Region) -> Term:
    def joined(part: Term) -> Term:
        logarithms = [f for f in factors(part) if f.op == "log"] if part.op == "mul" else []
        for logarithm, factor in product(logarithms, factors(part)):
            for u, k in _vanishing_factors(logarithm.args[0], where):
                if (scale := _multiple(factor, u)) is not None:
                    rest = mul(scale, *(f for f in factors(part) if f not in (factor, logarithm)))
                    left_over = log(div(logarithm.args[0], power(u, k)))
                    return add(mul(k, rest, apply("xlogx", u)), joined(mul(rest, u, left_over)))
        return part

    return mapped(term, joined)


def _vanishing_factors(argument: Term, where: Region) -> Iterator[tuple[Term, Term]]:
    for base, k in map(base_and_exponent, factors(argument)):
        if (base.free and where.enclose(base).lo == 0) or (
            base is argument and where.enclose(base).lo < 0
        ):
            yield base, num(k)


def _multiple(factor: Term, u: Term) -> Term | None:
    """factor / u, if that is plainly bounded where u vanishes."""
    base, k = base_and_exponent(factor)
    scale = num(split_coefficient(addends(base)[0])[0] / split_coefficient(addends(u)[0])[0])
    return mul(scale, power(base, num(k - 1))) if k >= 1 and mul(scale, u) is base else None
