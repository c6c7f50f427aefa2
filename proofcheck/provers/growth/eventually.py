"""Inequalities for all large N, where the small side over the large one is O(1/log N).

If that ratio is at most C/log N, then any N above exp(C) will do. C may depend on fixed names.
"""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.kernel.arithmetic import div, mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.terms import Term

from ..core.search import Solver
from .domain import Domain
from .estimates import Estimate, having
from .monomials import signed_parts


class Slack(NamedTuple):
    """On the domain, log(size) * losses / gains is at most the estimate's constant."""

    domain: Domain
    size: Term
    gains: Term
    estimate: Estimate

    def prove(self, goal: Goal) -> Step | None:
        """gains - losses > 0, given that the size exceeds the exponential of the constant."""
        domain, size, gains, estimate = self
        search, room = domain.search, sub(log(size), estimate.constant)

        def monotone(goal: Goal) -> Step | None:
            return search.by(goal, "monotone", "log", size, exp(estimate.constant))

        def finish(goal: Goal) -> Step | None:
            scale = div(gains, log(size))
            return search.by(goal, "total", mul(scale, room), mul(scale, estimate.fact.term))

        facts: list[tuple[Fact, Solver]] = [
            *((fact, search.solve) for fact in domain.given if fact not in goal.given),
            (estimate.fact, estimate.prove),
            (Fact(room, ">"), monotone),
        ]
        return having(search, facts, finish)(goal)


def slack(domain: Domain, fact: Fact, size: Term) -> Slack | None:
    parts = signed_parts(fact.term, domain.where)
    if fact.kind not in (">=", ">") or not parts or domain.where.sign(parts[0]) <= 0:
        return None
    gains, losses = parts
    estimate = domain.estimate(div(mul(log(size), losses), gains), thorough=True)
    return Slack(domain, size, gains, estimate) if estimate else None
