"""The triangle inequality: |a linear form| against a weighted sum of the sizes of its variables."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import add, addends, mul, split_coefficient
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.terms import HALF, MINUS_ONE, ONE, ZERO, Term, var
from proofcheck.kernel.tidy import at

from ..core.search import Search, Solver
from ..core.shapes import open_subterms, replaced


def by_triangle_inequality(search: Search, goal: Goal, then: Solver) -> Step | None:
    """It is enough to check plus and minus each basis vector, which `then` does."""
    term, kind = goal.fact
    bars = [part.args[0] for part in open_subterms(term) if part.op == "abs"]
    vector = {part.name for part in bars if part.op == "var"}
    vector -= {x for fact in goal.given for x in fact.term.free}
    forms = [
        part.args[0]
        for c, part in map(split_coefficient, addends(term))
        if part.op == "abs" and c < 0 and len(part.free & vector) > 1
    ]
    if kind != ">=" or len(forms) != 1:
        return None
    (form,) = forms

    def with_sign(sign: Term, case: Goal) -> Step | None:
        linear = replaced(term, {apply("abs", form): mul(sign, form)})
        pairs = [
            (
                mul(HALF, add(apply("abs", var(x)), mul(end, var(x)))),
                at(linear, dict.fromkeys(vector, ZERO) | {x: end}),
            )
            for x in sorted(vector)
            for end in (ONE, MINUS_ONE)
        ]
        solvers = [partial(product, *pair) for pair in pairs]
        return search.by(case, "total", *(mul(*pair) for pair in pairs), then=solvers)

    def product(length: Term, value: Term, part: Goal) -> Step | None:
        return search.by(part, "product", length, value, then=[without_hypotheses, then])

    def without_hypotheses(subgoal: Goal) -> Step | None:
        return search.generalizing(subgoal, Goal((), subgoal.fact), {})

    cases = [partial(with_sign, ONE), partial(with_sign, MINUS_ONE)]
    return search.by(goal, "split", Fact(form, ">="), then=cases)
