"""The last step under `use` hints, which is often just to add the premises up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from flint import fmpq

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, split_coefficient, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.terms import Term, num

from ..core.search import Search, Solver
from .equations import by_multiple_of_hypothesis


def by_adding_up(search: Search, goal: Goal) -> Step | None:
    """Take away each hypothesis that cancels a summand. What is left must be evident, or zero."""
    if goal.fact.kind not in (">=", "="):
        return None
    rest, taken = goal.fact.term, []
    waiting = [fact for fact in goal.given if len(fact.term.free) > 1]
    while found := _cancelling(rest, waiting):
        waiting.remove(found[0])
        taken.append(found[1])
        rest = sub(rest, found[1])
    if not taken:
        return None
    solvers: list[Solver] = [partial(_left_over, search), *[search.enclosing] * len(taken)]
    return search.by(goal, "total", rest, *taken, then=solvers)


def _summands(term: Term) -> dict[Term, fmpq]:
    return {part: c for c, part in map(split_coefficient, addends(term)) if part.free}


def _cancelling(term: Term, facts: Sequence[Fact]) -> tuple[Fact, Term] | None:
    """A fact, and a multiple of it that is not negative and shares a summand with the term.

    The summand that fewest facts have is the surest guide to the multiple.
    """
    wanted = _summands(term)
    owners = Counter(part for fact in facts for part in _summands(fact.term))
    options = [
        (owners[part], fact, wanted[part] / c)
        for fact in reversed(facts)
        for part, c in _summands(fact.term).items()
        if part in wanted and (fact.kind == "=" or (fact.kind != "!=" and wanted[part] / c > 0))
    ]
    if not options:
        return None
    _, fact, multiple = min(options, key=lambda option: option[0])
    return fact, mul(num(multiple), fact.term)


def _left_over(search: Search, goal: Goal) -> Step | None:
    """A factor that all its summands share may hide more hypotheses."""
    evident = search.enclosing(goal) or search.by(goal, "identity")
    if proof := evident or search.first(goal, by_multiple_of_hypothesis):
        return proof
    first, *others = map(factors, addends(goal.fact.term))
    common = mul(*(f for f in first if f.free and all(f in other for other in others)))
    if not common.free or not others or goal.fact.kind == "=":
        return None
    quotient = add(*(div(part, common) for part in addends(goal.fact.term)))
    solvers: list[Solver] = [search.enclosing, partial(by_adding_up, search)]
    return search.by(goal, "product", common, quotient, then=solvers)
