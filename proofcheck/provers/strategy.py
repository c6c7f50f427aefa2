"""The order in which tactics are tried: cheap and exact ones first."""

from __future__ import annotations

from proofcheck.kernel.goals import SIGNS, Goal

from .boxes import few_boxes, many_boxes
from .branches import by_branches, by_floor, by_settled_branches
from .constants import by_exact_zero, by_false_hypothesis, by_precision
from .equations import (
    by_contradiction,
    by_elimination,
    by_hypotheses,
    by_identity,
    by_integer_cases,
    by_multiple_of_hypothesis,
    by_two_sides,
)
from .factoring import (
    by_denominators,
    by_factors,
    by_signs_of_parts,
    by_simpler_factors,
    by_squaring,
    by_written_factors,
)
from .polynomials import by_bernstein, is_polynomial
from .remainders import by_remainders
from .roots import by_isolation
from .search import Search, Tactic
from .shapes import open_subterms, transcendental_parts
from .slopes import by_monotonicity
from .squares import by_squares
from .substitutions import (
    by_change_of_variables,
    by_inner_bound,
    by_logarithms,
    by_reflection,
    by_relaxation,
    by_same_function,
)
from .tight import around_stall, in_one_variable
from .xlogx import by_zero_of_xlogx

_NUMBERS = (by_identity, by_precision, by_false_hypothesis, by_exact_zero)
_FIRST = (
    *_NUMBERS,
    by_elimination,
    by_settled_branches,
    by_multiple_of_hypothesis,
    by_written_factors,
)
_CASES = (by_branches, by_floor, by_zero_of_xlogx)
_LAST = (by_hypotheses, by_integer_cases, by_contradiction)
_BRANCHING = ("abs", "min", "max", "if", "floor")


def tactics(goal: Goal) -> tuple[Tactic, ...]:
    if goal.fact.kind not in SIGNS:
        return (by_isolation,)
    if not goal.fact.term.free:
        return (
            *_NUMBERS,
            by_reflection,
            by_multiple_of_hypothesis,
            by_hypotheses,
            by_contradiction,
        )
    return (*_FIRST, *_by_shape(goal), *_LAST)


def _by_shape(goal: Goal) -> tuple[Tactic, ...]:
    term, kind = goal.fact
    slopes = (in_one_variable if len(term.free) == 1 else by_monotonicity,)
    boxes: tuple[Tactic, ...] = (many_boxes, around_stall)
    if len(term.free) == 1:
        boxes = (by_monotonicity, *boxes) if len(goal.free) > 1 else (many_boxes,)
    if kind == "!=":
        return (by_signs_of_parts, *_CASES, by_two_sides, by_factors)
    if kind == "=":
        return (by_signs_of_parts, *_CASES, *slopes, by_two_sides)
    if any(part.op in _BRANCHING and part.free for part in open_subterms(term)):
        return (few_boxes, *_CASES, many_boxes)
    if is_polynomial(goal):
        return (by_bernstein, by_factors, few_boxes, by_hypotheses, by_squares, *slopes, *boxes)
    if not transcendental_parts(term):
        algebra = (by_signs_of_parts, by_factors, by_squaring, by_change_of_variables)
        return (few_boxes, *algebra, by_hypotheses, by_squares, *slopes, *boxes)
    return (
        *(
            by_reflection,
            by_inner_bound,
            few_boxes,
            by_same_function,
            by_bernstein,
            by_change_of_variables,
            by_simpler_factors,
        ),
        *(*slopes, *boxes, by_zero_of_xlogx, by_logarithms, by_denominators, by_signs_of_parts),
        *(by_remainders, by_factors, by_squaring, by_relaxation),
    )


def new_search(timeout: float) -> Search:
    return Search(tactics, timeout)
