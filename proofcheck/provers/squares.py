"""Sums of squares, weighted by hypotheses: the proofs of tight algebraic inequalities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from flint import fmpq_mpoly

from proofcheck.kernel.arithmetic import add, div, mul, square
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num

from .cones import by_ordering
from .multipliers import Block, Plan, blocks_for, cost, plans
from .quadratics import by_discriminant
from .search import Search
from .systems import System, as_system, fails_at_simple_point, spelled

_MAX_LEVEL = 4
_MAX_COST = 300_000

Product = tuple[Term, ...]


def by_squares(search: Search, goal: Goal) -> Step | None:
    system = as_system(goal) if goal.fact.kind in (">=", ">") else None
    if system is None or len(system.atoms) < 2:  # factoring and Bernstein settle one variable
        return None
    search.tick(50 + len(system.target))
    if fails_at_simple_point(goal):
        return None
    return search.first(goal, by_ordering, by_discriminant, by_gram_matrices)


def by_gram_matrices(search: Search, goal: Goal) -> Step | None:
    if (system := as_system(goal)) is None:
        return None
    solved = search.memory.setdefault(("squares", goal), {})
    for plan, blocks in _affordable(search, system):
        target = plan.denominator * system.target
        shape = str([plan.denominator, [(g.polynomial, basis) for g, basis in blocks]])
        if shape not in solved:
            solved[shape] = _products(search, goal, system, blocks, target)
        denominator = spelled(plan.denominator, system.atoms)
        if solved[shape] and (proof := _divided(search, goal, solved[shape], denominator)):
            return proof
    return None


def _affordable(search: Search, system: System) -> Iterator[tuple[Plan, list[Block]]]:
    for level in range(min(2 + search.effort, _MAX_LEVEL + 1)):
        for plan in plans(system, level):
            blocks = blocks_for(system, plan)
            search.tick(100 + 5 * sum(len(block.basis) for block in blocks))
            if blocks and cost(blocks) <= min(search.budget(6000), _MAX_COST):
                yield plan, blocks


def _products(
    search: Search, goal: Goal, system: System, blocks: list[Block], target: fmpq_mpoly
) -> list[Product]:
    """Products that add up to the target. Each is non-negative, or starts with a zero."""
    from .gram import sum_of_squares

    where = region(goal.given)

    def is_nonzero(polynomial: fmpq_mpoly) -> bool:
        return where.proves(Fact(spelled(polynomial, system.atoms), "!="))

    # The last square is that of the last monomial alone, which can show a strict sign.
    blocks = [Block(g, sorted(basis, key=is_nonzero)) for g, basis in blocks]
    if not (found := sum_of_squares(search, system, blocks, system.reduced(target))):
        return []
    products = []
    for (multiplier, _), squares in found:
        terms = (mul(num(weight), square(spelled(p, system.atoms))) for weight, p in squares)
        products.append((*multiplier.factors, add(*terms)))
        target -= multiplier.polynomial * sum(weight * p * p for weight, p in squares)
    for equation, quotient in zip(system.equations, system.divided(target)[0], strict=True):
        if equation.factors:
            products.append((*equation.factors, spelled(quotient, system.atoms)))
    if goal.fact.kind == ">":
        products.sort(key=lambda factors: not all(where.sign(f) > 0 for f in factors))
    return products


def _divided(search: Search, goal: Goal, products: list[Product], denominator: Term) -> Step | None:
    """The term is the sum of the products over the denominator, wherever that is positive."""

    evident = search.enclosing

    def by_factors(factors: Product, part: Goal) -> Step | None:
        return evident(part) or search.by(part, "product", *factors, then=[evident] * len(factors))

    def as_sum(whole: Goal) -> Step | None:
        parts = [mul(*factors) for factors in products]
        return search.by(whole, "total", *parts, then=[partial(by_factors, p) for p in products])

    def as_quotient(case: Goal) -> Step | None:
        factors = div(ONE, denominator), mul(denominator, goal.fact.term)
        return search.by(case, "product", *factors, then=[evident, as_sum])

    if denominator is ONE:
        return as_sum(goal)
    return search.by(goal, "split", Fact(denominator, ">"), then=[as_quotient, search.solve])
