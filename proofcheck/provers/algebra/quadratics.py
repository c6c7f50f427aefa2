"""Completing the square in one variable. On a matrix claim this takes Schur complements."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import add, div, mul, neg, square, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.terms import TWO, Term, var

from ..core.search import Search
from .systems import System, as_system, fails_at_simple_point, spelled_in_factors

_MAX_MONOMIALS = 2000


def by_discriminant(search: Search, goal: Goal) -> Step | None:
    """a*x^2 + 2*b*x + c, where the hypotheses leave x free, has the sign of a*c - b^2."""
    system = as_system(goal)
    if system is None or not (options := _quadratics(goal, system)):
        return None
    x, a, b, c, discriminant = options[0]
    kind = goal.fact.kind
    definite = goal.showing(a, ">")
    if not fails_at_simple_point(definite) and search.solve(definite):
        parts = div(discriminant, a), div(square(add(mul(a, x), b)), a)
        finish = lambda g: search.by(g, "total", *parts)  # noqa: E731
        return search.having(goal, [Fact(a, ">"), Fact(discriminant, kind)], finish)
    if kind == ">":
        return None
    values = {"x": x, "a": a, "b": b, "c": c}
    sides = [
        lambda g: search.rewriting(g, discriminant),
        lambda g: search.generalizing(g, _GENERAL, values, partial(_general_case, search)),
    ]
    return search.by(goal, "have", _GENERAL.given[-1].at(values), then=sides)


def _quadratics(goal: Goal, system: System) -> list[tuple[Term, Term, Term, Term, Term]]:
    """(x, a, b, c, a*c - b^2) for the variable with the simplest a, if there is one."""
    bound = frozenset().union(
        *(fact.term.free for fact in goal.given),
        *(atom.free for atom in system.atoms if atom.op != "var"),
    )
    target, found = system.target, []
    for k, atom in enumerate(system.atoms):
        if target.degrees()[k] == 2 and atom.op == "var" and atom.name not in bound:
            slope = target.derivative(k) / 2
            found.append((atom, slope.derivative(k), slope.subs({k: 0}), target.subs({k: 0})))
    if not found or len(target) > _MAX_MONOMIALS:
        return []
    x, a, b, c = min(found, key=lambda option: (option[1].total_degree(), len(option[1])))
    spell = partial(spelled_in_factors, atoms=system.atoms)
    return [(x, spell(a), spell(b), spell(c), spell(a * c - b * b))]


_X, _A, _B, _C = map(var, "xabc")
_DISCRIMINANT = sub(mul(_A, _C), square(_B))
_GENERAL = Goal(
    (Fact(_A, ">="), Fact(_C, ">="), Fact(_DISCRIMINANT, ">=")),
    Fact(add(mul(_A, square(_X)), mul(TWO, _B, _X), _C), ">="),
)


def _general_case(search: Search, goal: Goal) -> Step | None:
    """Where a = 0 the discriminant leaves only b = 0."""
    completed = div(add(square(add(mul(_A, _X), _B)), _DISCRIMINANT), _A)
    sides = [
        lambda g: search.rewriting(g, completed),
        lambda g: search.having(g, [Fact(neg(square(_B)), ">=")], search.solve),
    ]
    return search.by(goal, "split", Fact(_A, ">"), then=sides)
