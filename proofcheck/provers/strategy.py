"""The order in which tactics are tried: cheap and exact ones first."""

from __future__ import annotations

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import SIGNS, Goal

from . import (
    boxes,
    branches,
    constants,
    equations,
    factoring,
    polynomials,
    remainders,
    roots,
    slopes,
    squares,
    substitutions,
)
from .search import Search, Tactic
from .shapes import open_subterms, transcendental_parts


def _prepare(search: Search, goal: Goal) -> tuple[Tactic, ...]:
    term, kind = goal.fact
    if kind not in SIGNS:
        return (roots.by_isolation,)
    first = (
        equations.by_identity,
        constants.by_precision,
        constants.by_false_hypothesis,
        constants.by_exact_zero,
    )
    if not term.free:
        return (*first, equations.by_hypotheses, equations.by_contradiction)
    first += (equations.by_elimination, branches.by_settled_branches)
    last = (equations.by_hypotheses, equations.by_integer_cases, equations.by_contradiction)
    cases = (branches.by_branches, branches.by_floor, branches.by_zero_of_xlogx)
    slope = slopes.in_one_variable if len(term.free) == 1 else slopes.in_several_variables
    if kind in ("=", "!="):
        return (
            *first,
            factoring.by_signs_of_parts,
            *cases,
            equations.by_hypotheses,
            slope,
            equations.by_two_sides,
            *last[1:],
        )
    if any(
        part.op in ("abs", "min", "max", "if", "floor") and part.free
        for part in open_subterms(term)
    ):
        return (*first, *cases, boxes.many_boxes, *last)
    if polynomials.is_polynomial(goal):
        return (
            *first,
            polynomials.by_bernstein,
            factoring.by_factors,
            boxes.few_boxes,
            *last[:1],
            squares.by_squares,
            slope,
            boxes.many_boxes,
            *last[1:],
        )
    if not transcendental_parts(term):
        return (
            *first,
            boxes.few_boxes,
            factoring.by_signs_of_parts,
            factoring.by_factors,
            factoring.by_squaring,
            substitutions.by_new_variables,
            *last[:1],
            squares.by_squares,
            slope,
            boxes.many_boxes,
            *last[1:],
        )
    return (
        *first,
        boxes.few_boxes,
        substitutions.by_same_function,
        polynomials.by_bernstein,
        branches.by_zero_of_xlogx,
        factoring.by_signs_of_parts,
        substitutions.by_new_variables,
        remainders.by_remainders,
        slope,
        substitutions.by_logarithms,
        factoring.by_factors,
        factoring.by_squaring,
        branches.by_xlogx,
        boxes.many_boxes,
        *last,
    )


def best_tactics(search: Search, goal: Goal) -> Step | None:
    return search.first(goal, *_prepare(search, goal))


def new_search(timeout: float) -> Search:
    return Search([best_tactics], timeout)
