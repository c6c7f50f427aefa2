"""Taylor coefficients for the reader of an expansion. No verdict rests on them."""

from __future__ import annotations

from itertools import product

from flint import fmpq

from proofcheck.kernel.arithmetic import div, mul, power, sub
from proofcheck.kernel.asymptotics import MAX_ORDER, Asymptotics, approaching
from proofcheck.kernel.conditions import definedness, smoothness
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ZERO, Term, num, var
from proofcheck.kernel.tidy import at, tidy


def taylor_coefficients(expression: Term, x: str, count: int, statement: Statement) -> list[Term]:
    """The first coefficients at x = 0. `Rejected` if there is no such series."""
    term = tidy(expand(expression))
    others = region(tuple(fact for fact in statement.facts if x not in fact.term.free))
    if not _is_regular(term, x, others):
        return _by_limits(term, x, count, others)
    coefficients = []
    for k in range(count):
        coefficients.append(canonical(at(term, {x: ZERO}), others))
        term = mul(num(fmpq(1, k + 1)), derivative(term, x))
    return coefficients


def _is_regular(term: Term, x: str, others: Region) -> bool:
    """Whether nothing is seen to go wrong at x = 0, as it does in sin(x)/x."""
    for condition in (*definedness(term), *smoothness(term, x)):
        fact = condition.goal.fact
        if x in fact.term.free and canonical(at(fact.term, {x: ZERO}), others) is ZERO:
            return False
    return True


def _by_limits(term: Term, x: str, count: int, others: Region) -> list[Term]:
    expansions = Asymptotics(x, others, min(count + 4, MAX_ORDER))
    coefficients = []
    for k in range(count):
        scale = power(var(x), num(k))
        limit = expansions.limit(approaching(div(term, scale), x, ZERO, 1))
        if isinstance(limit, int):
            raise Rejected("the expression has no Taylor series")
        coefficients.append(limit)
        term = sub(term, mul(limit, scale))
    return coefficients


def same(a: Term, b: Term, statement: Statement) -> bool:
    """Whether two coefficients are seen to agree on the whole domain."""
    gap = canonical(sub(a, b), region(statement.facts))
    sets = {x: values for x, values in statement.finite.items() if x in gap.free}
    cases = (dict(zip(sets, choice, strict=True)) for choice in product(*sets.values()))
    return all(canonical(at(gap, case), region(statement.facts)) is ZERO for case in cases)
