"""The order in which tactics are tried: cheap and exact ones first."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import SIGNS, Goal

from .antiderivatives import by_antiderivative
from .boxes import few_boxes, many_boxes, may_have_room
from .branches import by_branches, by_floor, by_settled_branches
from .clearing import by_clearing
from .constants import by_exact_zero, by_false_hypothesis, by_precision
from .edges import by_edges
from .equations import (
    by_contradiction,
    by_elimination,
    by_hypotheses,
    by_identity,
    by_multiple_of_hypothesis,
    by_two_sides,
)
from .factoring import (
    by_denominators,
    by_factors,
    by_one_denominator,
    by_outer_root,
    by_signs_of_parts,
    by_simpler_factors,
    by_squaring,
    by_written_factors,
)
from .integers import by_enumeration, by_integer_cases
from .inverses import by_common_argument, by_inner_bound, by_known_bounds, by_quantile
from .polynomials import by_bernstein, is_polynomial
from .remainders import by_remainders
from .roots import by_isolation
from .search import Search, Tactic
from .shapes import open_subterms, transcendental_parts
from .slopes import by_monotonicity
from .squares import by_squares
from .substitutions import (
    by_change_of_variables,
    by_exponentiating,
    by_forgetting,
    by_logarithms,
    by_reflection,
    by_relaxation,
    by_same_function,
)
from .tails import by_tail
from .tight import around_stall, in_one_variable

_NUMBERS = (by_identity, by_precision, by_false_hypothesis, by_exact_zero)
_FIRST = (
    *_NUMBERS,
    by_enumeration,
    by_elimination,
    by_settled_branches,
    by_multiple_of_hypothesis,
    by_written_factors,
    by_forgetting,
    by_antiderivative,
)
_CASES = (by_branches, by_floor, by_edges)
_LAST = (by_hypotheses, by_integer_cases, by_contradiction)
_BRANCHING = ("abs", "min", "max", "if", "floor")


def tactics(search: Search, goal: Goal) -> tuple[Tactic, ...]:
    if goal.fact.kind not in SIGNS:
        return (by_isolation,)
    if not goal.fact.term.free:
        return (
            *_NUMBERS,
            by_antiderivative,
            by_reflection,
            by_multiple_of_hypothesis,
            by_hypotheses,
            by_contradiction,
        )
    return (*_FIRST, *_by_shape(search, goal), *_LAST)


def _by_shape(search: Search, goal: Goal) -> tuple[Tactic, ...]:
    term, kind = goal.fact
    slope = in_one_variable if len(term.free) == 1 else by_monotonicity
    boxes: tuple[Tactic, ...] = (many_boxes, around_stall)
    if len(term.free) == 1:
        boxes = (by_monotonicity, *boxes) if len(goal.free) > 1 else (many_boxes,)
    if kind == "!=":
        return (by_signs_of_parts, *_CASES, by_two_sides, by_factors)
    if kind == "=":
        return (by_signs_of_parts, *_CASES, slope, by_two_sides)
    if is_polynomial(goal):
        return (by_bernstein, by_factors, few_boxes, by_hypotheses, by_squares, slope, *boxes)
    direct = (by_remainders, by_clearing) if len(term.free) > 2 else ()
    if any(part.op in _BRANCHING and part.free for part in open_subterms(term)):
        return (*direct, few_boxes, by_tail, by_branches, by_floor, *boxes)
    if not transcendental_parts(term):
        algebra = (by_signs_of_parts, by_factors, by_squaring, by_change_of_variables)
        rest = (by_clearing, few_boxes, slope, *algebra, by_hypotheses, by_squares, *boxes)
        return (*direct, few_boxes, *_room_first(search, goal, rest))
    simplifying = (
        by_same_function,
        by_exponentiating,
        by_bernstein,
        by_change_of_variables,
        by_simpler_factors,
    )
    rewriting = (by_denominators, by_signs_of_parts)
    last = (by_remainders, by_factors, by_squaring, by_relaxation)
    unwrapping = (by_edges, by_quantile, by_known_bounds, by_common_argument, by_outer_root)
    main = (by_logarithms, slope, *boxes) if len(term.free) > 1 else (slope, *boxes, by_logarithms)
    rest = (*simplifying, *unwrapping, *main, *rewriting, *last)
    return (*direct, few_boxes, by_tail, *_room_first(search, goal, rest))


def _room_first(search: Search, goal: Goal, others: Sequence[Tactic]) -> Sequence[Tactic]:
    """While subdivision makes headway it gets most of the work, and the others share the rest."""

    def together(search: Search, goal: Goal) -> Step | None:
        return search.first(
            goal, by_reflection, by_inner_bound, by_one_denominator, many_boxes, *others
        )

    return (together,) if may_have_room(search, goal) else (by_reflection, by_inner_bound, *others)


def new_search(timeout: float) -> Search:
    return Search(tactics, timeout)
