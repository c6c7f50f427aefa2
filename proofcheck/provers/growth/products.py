"""The proof that a product of powers of bounded terms is bounded."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from proofcheck.kernel.arithmetic import add, div, factors, mul, neg, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import Region
from proofcheck.kernel.taylor import replaced
from proofcheck.kernel.terms import MINUS_ONE, ONE, ZERO, Term, fresh, subterms, var

from ..analysis.substitutions import within
from ..core.search import Search, Solver
from .estimates import Estimate, by_factors, ceiling, having
from .monomials import plainer, primitive


def multiplied(
    search: Search,
    where: Region,
    term: Term,
    scale: Term,
    parts: Sequence[tuple[Estimate, Term]],
    sums: Iterable[Term],
) -> Estimate:
    """The term is scale * the product of (part.term / part.constant)^weight, with weights >= 0.

    That holds for any positive values of the `sums`. Naming them keeps the kernel from
    multiplying them out, which is slow and hides their signs.
    """
    unbounded = (factor for factor in factors(scale) if not ceiling(factor, where))
    formula = ONE if ceiling(scale, where) else mul(*unbounded)
    rest = div(scale, formula)
    number = ceiling(rest, where) or rest
    constant = mul(number, formula)

    def with_names(variables: Mapping[Term, Term], goal: Goal) -> Step | None:
        plain = [(plainer(part.term, where), part.constant) for part, _ in parts]
        names = _multiples(variables, term, *(bounded for bounded, _ in plain))
        ratios = [div(replaced(bounded, names), bound) for bounded, bound in plain]
        weighted = (mul(weight, log(r)) for r, (_, weight) in zip(ratios, parts, strict=True))
        logarithm = add(log(div(rest, number)), *weighted)
        finish = _by_logarithm(search, replaced(term, names), constant, logarithm)
        bounds = [Fact(sub(ONE, ratio), ">=") for ratio in ratios]
        values = {name.name: total for total, name in variables.items()}
        if variables:
            general = Goal(where.facts, Fact(sub(constant, replaced(term, names)), ">="))
            for total, name in variables.items():
                general = general.assuming(*within(name, where.enclose(total).shortened(40)))
            general = general.assuming(*bounds)
            finish = partial(search.generalizing, general=general, values=values, then=finish)
        solvers = (by_factors(search, p.fact.term, div(ONE, p.constant), p.prove) for p, _ in parts)
        facts = [(bound.at(values), solver) for bound, solver in zip(bounds, solvers, strict=True)]
        return having(search, facts, finish)(goal)

    def prove(goal: Goal) -> Step | None:
        variables = {total: fresh(f"sum{k}", goal.free) for k, total in enumerate(sums)}
        return with_names(variables, goal) or (with_names({}, goal) if variables else None)

    return Estimate(term, constant, prove)


def _by_logarithm(search: Search, term: Term, constant: Term, logarithm: Term) -> Solver:
    """term <= constant, where log(term/constant) is the `logarithm`, which is seen to be <= 0.

    Logarithms turn the weights into coefficients, which the normal form always collects.
    """
    z = var("z")
    small, there = Fact(neg(log(z)), ">="), {z.name: div(term, constant)}
    general = Goal((Fact(z, ">"), small), Fact(sub(ONE, z), ">="))

    def monotone(goal: Goal) -> Step | None:
        return search.by(goal, "monotone", "exp", ZERO, log(z))

    instance = partial(search.generalizing, general=general, values=there, then=monotone)
    known = small.at(there), partial(search.rewriting, term=neg(logarithm))
    scaled = by_factors(search, general.fact.at(there).term, constant, instance)
    return having(search, [known], scaled)


def _multiples(variables: Mapping[Term, Term], *terms: Term) -> dict[Term, Term]:
    """Each subterm that is a multiple of a named sum, as that multiple of the name."""
    found = {}
    for part in (part for part in subterms(*terms) if part.op == "add" and part.free):
        scale, core = primitive(part)
        for sign in (ONE, MINUS_ONE):
            if name := variables.get(mul(sign, core)):
                found[part] = mul(sign, scale, name)
    return found
