"""The edges of a domain, on which xlogx or a power with a variable exponent meets zero."""

from __future__ import annotations

from collections import Counter
from functools import partial

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term

from ..core import probes
from ..core.search import Search
from ..core.shapes import open_subterms


def by_edges(search: Search, goal: Goal) -> Step | None:
    """Where their arguments are positive, both are made of ordinary logarithms."""
    where = region(goal.given)
    for u in (part.args[0] for part in open_subterms(goal.fact.term) if _has_edge(part)):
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


def _has_edge(part: Term) -> bool:
    return part.op == "xlogx" or (part.op == "pow" and part.args[1].op != "num")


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
