"""Between u*log(u), which suits algebra, and xlogx(u), whose enclosure is bounded near zero."""

from __future__ import annotations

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
    doubtful = [u for u in arguments if u.free and not where.proves(Fact(u, ">"))]
    closed = (f.term for f in goal.given if f.kind == ">=" and where.enclose(f.term).has(0))
    for edge in closed if doubtful else ():
        if where.enclose(edge).hi > 0 and _vanishes_on(search, goal, edge, doubtful):
            on_edge = partial(search.having, facts=[Fact(edge, "=")], then=search.solve)
            return search.by(goal, "split", Fact(edge, ">"), then=[search.solve, on_edge])
    for u in (u for u in doubtful if Fact(u, "=") not in goal.given):
        positive = partial(search.having, facts=[Fact(u, ">")], then=search.solve)
        if search.solve(goal.showing(u, ">")):
            return positive(goal)
        return search.by(goal, "split", Fact(u, "="), then=[search.solve, positive])
    return None


def _vanishes_on(search: Search, goal: Goal, edge: Term, arguments: list[Term]) -> bool:
    """Whether one of the arguments is zero somewhere on that edge of the domain."""
    strict = [fact.term for fact in goal.given if fact.kind == ">"]
    for point in search.probes(goal).edges:
        is_zero = [probes.vanishes(probes.value(term, point)) for term in (edge, *strict)]
        if is_zero[0] and not any(is_zero[1:]):
            if any(probes.vanishes(probes.value(u, point)) for u in arguments):
                return True
    return False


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
