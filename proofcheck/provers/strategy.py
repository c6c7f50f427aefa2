"""The order in which tactics are tried: cheap and exact ones first."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import SIGNS, Goal

from .algebra.branches import by_branches, by_floor, by_settled_branches
from .algebra.clearing import by_clearing
from .algebra.constants import by_exact_zero, by_false_hypothesis, by_precision
from .algebra.equations import (
    by_contradiction,
    by_elimination,
    by_hypotheses,
    by_identity,
    by_multiple_of_hypothesis,
    by_two_sides,
)
from .algebra.factoring import (
    by_denominators,
    by_factors,
    by_one_denominator,
    by_outer_root,
    by_signs_of_parts,
    by_simpler_factors,
    by_squaring,
    by_written_factors,
)
from .algebra.integers import by_enumeration, by_integer_cases
from .algebra.polynomials import by_bernstein, is_polynomial
from .algebra.remainders import by_remainders
from .algebra.squares import by_division, by_squares
from .analysis.antiderivatives import by_antiderivative
from .analysis.boxes import few_boxes, many_boxes, may_have_room
from .analysis.edges import by_edges
from .analysis.inverses import by_common_argument, by_inner_bound, by_known_bounds, by_quantile
from .analysis.means import by_moments
from .analysis.roots import by_isolation, by_uniqueness
from .analysis.slopes import by_monotonicity
from .analysis.substitutions import (
    by_change_of_variables,
    by_exponentiating,
    by_forgetting,
    by_logarithms,
    by_reflection,
    by_relaxation,
    by_same_function,
)
from .analysis.tails import by_dropping_waves, by_tail
from .analysis.tight import around_stall, by_widening, in_one_variable
from .core.search import Search, Tactic
from .core.shapes import open_subterms, transcendental_parts

_EXACT = (
    by_identity,
    by_precision,
    by_false_hypothesis,
    by_uniqueness,
    by_exact_zero,
    by_antiderivative,
    by_moments,
)
_NUMBERS = (by_reflection, by_multiple_of_hypothesis, by_division, by_hypotheses, by_contradiction)
_TIDYING = (
    by_enumeration,
    by_elimination,
    by_settled_branches,
    by_multiple_of_hypothesis,
    by_written_factors,
    by_forgetting,
)
_CASES = (by_branches, by_floor, by_edges)
_RADICALS = (by_signs_of_parts, by_factors, by_squaring, by_change_of_variables, by_hypotheses)
# These leave fewer transcendental parts, or plainer ones.
_UNWRAPPING = (
    by_widening,
    by_same_function,
    by_exponentiating,
    by_bernstein,
    by_change_of_variables,
    by_simpler_factors,
    by_edges,
    by_quantile,
    by_known_bounds,
    by_common_argument,
    by_outer_root,
    by_dropping_waves,
)
_REWRITING = (
    by_denominators,
    by_signs_of_parts,
    by_remainders,
    by_factors,
    by_squaring,
    by_relaxation,
)
_LAST = (by_hypotheses, by_integer_cases, by_contradiction)
_BRANCHING = ("abs", "min", "max", "if", "floor")


def tactics(search: Search, goal: Goal) -> tuple[Tactic, ...]:
    if goal.fact.kind not in SIGNS:
        return (by_isolation, by_moments)
    if not goal.fact.term.free:
        return (*_EXACT, *_NUMBERS)
    return (*_EXACT, *_TIDYING, *_by_shape(search, goal), *_LAST)


def _by_shape(search: Search, goal: Goal) -> tuple[Tactic, ...]:
    term, kind = goal.fact
    count = len(term.free)
    slope = in_one_variable if count == 1 else by_monotonicity
    boxes: tuple[Tactic, ...] = (many_boxes, around_stall)
    if count == 1:
        boxes = (by_monotonicity, *boxes) if len(goal.free) > 1 else (many_boxes,)
    if kind == "!=":
        return (by_signs_of_parts, *_CASES, by_two_sides, by_factors)
    if kind == "=":
        return (by_division, by_signs_of_parts, *_CASES, slope, by_two_sides)
    if is_polynomial(goal):
        return (by_bernstein, by_factors, few_boxes, by_hypotheses, by_squares, slope, *boxes)
    first = (by_remainders, by_clearing, few_boxes) if count > 2 else (few_boxes,)
    if any(part.op in _BRANCHING and part.free for part in open_subterms(term)):
        return (*first, by_tail, by_branches, by_floor, *boxes)
    if not transcendental_parts(term):
        rest = (by_clearing, slope, *_RADICALS, by_squares, *boxes)
        return (*first, *_room_first(search, goal, rest))
    main = (by_logarithms, slope, *boxes) if count > 1 else (slope, *boxes, by_logarithms)
    return (*first, by_tail, *_room_first(search, goal, (*_UNWRAPPING, *main, *_REWRITING)))


def _room_first(search: Search, goal: Goal, others: Sequence[Tactic]) -> Sequence[Tactic]:
    """While subdivision makes headway it gets most of the work, and the others share the rest."""
    preparing = (by_reflection, by_inner_bound)

    def together(search: Search, goal: Goal) -> Step | None:
        return search.first(goal, *preparing, by_one_denominator, many_boxes, *others)

    return (together,) if may_have_room(search, goal) else (*preparing, *others)


def new_search(timeout: float) -> Search:
    return Search(tactics, timeout)
