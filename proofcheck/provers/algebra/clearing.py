"""From quotients, square roots and absolute values straight to one or two polynomials.

The polynomials can be long, so they go to Bernstein coefficients without any further search.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from flint import fmpq_mpoly

from proofcheck.kernel.arithmetic import add, div, factors, mul, neg, power, square, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import NormalForm, normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, Term, num, var

from ..core.search import Search
from ..core.shapes import collected, is_square_root, open_subterms, transcendental_parts
from .forms import by_rescaling
from .polynomials import bernstein_step, by_bernstein, is_polynomial
from .triangle import by_triangle_inequality

_SHORT = 12  # monomials; the enclosure of a longer factor will not show its sign
_A, _B = var("a"), var("b")
_SIDES, _SQUARES = (add(_A, _B), sub(_A, _B)), (_A, sub(square(_A), square(_B)))


def by_clearing(search: Search, goal: Goal) -> Step | None:
    term, kind = goal.fact
    if kind not in (">=", ">") or transcendental_parts(term):
        return None
    if any(part.op in ("min", "max") for part in open_subterms(term)):
        return None
    cleared = partial(_cleared, search)
    return search.unmetered(
        lambda: (
            by_triangle_inequality(search, goal, cleared)
            or by_rescaling(search, goal, cleared)
            or cleared(goal)
        )
    )


def _cleared(search: Search, goal: Goal) -> Step | None:
    form = normal_form(goal.fact.term, region(goal.given))
    if not (parts := _evident_and_core(form, goal.fact.kind)):
        return None
    evident, core = parts[0], form.spell(parts[1])
    if is_polynomial(goal.showing(core, ">=")):
        finish = by_bernstein
    elif len(collected(core, _is_root).keys() - {ONE}) == 1:
        finish = _one_root
    else:
        return None
    return search.by(goal, "product", evident, core, then=[partial(finish, search)])


def _evident_and_core(form: NormalForm, kind: str) -> tuple[Term, fmpq_mpoly] | None:
    """The normal form as a term that plainly has the sign, times a polynomial."""
    constant, parts = form.factored(form.value)
    evident, core = [], form.constant(constant).top
    for factor, e in parts:
        options = (power(form.spell(factor * sign), num(e)) for sign in (1, -1))
        signed = [len(factor) <= _SHORT and form.region.proves(Fact(p, kind)) for p in options]
        if any(signed):
            sign = 1 if signed[0] else -1
            evident.append(power(form.spell(factor * sign), num(e)))
            core *= sign
        elif e < 0:
            return None
        else:
            core *= factor**e
    return mul(*evident), core


def _is_root(factor: Term) -> bool:
    return bool(factor.free) and is_square_root(factor)


def _one_root(search: Search, goal: Goal) -> Step | None:
    """a + b >= 0, where b holds all the roots and bars, because a >= |b|."""
    term, kind = goal.fact
    groups = collected(term, _is_root)
    a = groups.pop(ONE, ZERO)
    ((root, coefficient),) = groups.items()
    barred = [factor for factor in factors(root) if factor.op == "abs"]
    b = mul(coefficient, *(f.args[0] if f in barred else f for f in factors(root)))
    values = {_A.name: a, _B.name: b}
    conclusion = Fact(sub(_A, apply("abs", _B)) if barred else add(_A, _B), kind)
    if search.looks_false(Goal(goal.given, Fact(sub(a, apply("abs", b)), kind))):
        return None

    def polynomial(subgoal: Goal) -> Step | None:
        return search.enclosing(subgoal) or bernstein_step(search, subgoal)

    finish = partial(search.rewriting, term=conclusion.at(values).term, then=search.enclosing)
    # Without squaring, each root counts as one more variable. That is cheaper, and loses more.
    for needed, tactic in ((_SIDES, _by_sides), (_SQUARES, _by_squares)):
        general = Goal(tuple(Fact(part, kind) for part in needed), conclusion)
        arguments = general.given, conclusion, tuple(values.items())
        if search.first(general, tactic) and (
            proof := search.by(goal, "lemma", *arguments, then=[polynomial, polynomial, finish])
        ):
            return proof
    return None


def _by_sign_of_b(
    search: Search, goal: Goal, then: Callable[[Term, Goal], Step | None]
) -> Step | None:
    cases = [partial(then, _B), partial(then, neg(_B))]
    return search.by(goal, "split", Fact(_B, ">="), then=cases)


def _by_sides(search: Search, goal: Goal) -> Step | None:
    return search.enclosing(goal) or _by_sign_of_b(
        search, goal, lambda size, case: search.rewriting(case, sub(_A, size), search.enclosing)
    )


def _by_squares(search: Search, goal: Goal) -> Step | None:
    """a - |b| is (a^2 - b^2)/(a + |b|), unless b = 0."""

    def quotient(size: Term, case: Goal) -> Step | None:
        if goal.fact.term is add(_A, size):
            return search.enclosing(case)
        return search.by(case, "product", _SQUARES[1], div(ONE, add(_A, size)))

    nonzero = partial(_by_sign_of_b, search, then=quotient)
    return search.by(goal, "split", Fact(_B, "!="), then=[nonzero, search.solve])
