"""Gaussian means of polynomials and exponentials, which have closed forms."""

from __future__ import annotations

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import exp
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.moments import Monomials, closed_mean
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term

from ..algebra.equations import with_equal_part
from ..core.chart import as_linear
from ..core.search import Search
from ..core.shapes import base_and_exponent, open_subterms, with_joined_exponentials


def by_moments(search: Search, goal: Goal) -> Step | None:
    for mean in (part for part in open_subterms(goal.fact.term) if part.op == "expect"):
        if (monomials := _monomials(*mean.args)) is not None:
            return _with_moments(search, goal, mean, monomials)
    return None


def _with_moments(search: Search, goal: Goal, mean: Term, monomials: Monomials) -> Step | None:
    def by_rule(subgoal: Goal) -> Step | None:
        return search.by(subgoal, "moments", mean, monomials)

    if goal.fact.kind == "integrable":
        return by_rule(goal)
    return with_equal_part(search, goal, mean, closed_mean(mean, monomials), by_rule)


def _monomials(body: Term, z: Term) -> Monomials | None:
    form = normal_form(body, region())
    top, bottom = map(form.spell, form.value)
    found = [_monomial(with_joined_exponentials(div(part, bottom)), z) for part in addends(top)]
    return None if None in found else tuple(filter(None, found))


def _monomial(term: Term, z: Term) -> tuple[Term, int, Term] | None:
    coefficient, degree, rate = [], 0, add()
    for factor in factors(term):
        base, k = base_and_exponent(factor)
        if z.name not in factor.free:
            coefficient.append(factor)
        elif base is z and k.q == 1 and k > 0:
            degree = int(k)
        elif factor.op == "exp" and (line := as_linear(factor.args[0], z.name)):
            rate = line[0]
            coefficient.append(exp(line[1]))
        else:
            return None
    return mul(*coefficient), degree, rate
