"""Sums of squares, weighted by hypotheses: the proofs of tight algebraic inequalities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from flint import fmpq_mpoly

from proofcheck.kernel.arithmetic import add, div, mul, square
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num

from ..core.search import Search
from .cones import by_ordering
from .multipliers import Block, Plan, blocks_for, cost, plans
from .quadratics import by_discriminant
from .systems import System, as_system, fails_at_simple_point, rescaled, spelled

_MAX_LEVEL = 4
_COST_OF_IMPORTS = 8000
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
    solved = search.memory.setdefault("squares", {})
    for system, plan, blocks, work in _affordable(search, goal):
        # A goal and its multiples share one solution.
        denominator = plan.denominator / abs(system.target.leading_coefficient())
        target = denominator * system.target
        key = str((target, [(g.polynomial, b) for g, b in blocks])), system.atoms, goal.given
        if key not in solved:
            search.tick(work if solved else work + _COST_OF_IMPORTS)
            solved[key] = _products(search, goal, system, blocks, target)
        if solved[key] and (
            proof := _divided(search, goal, solved[key], spelled(denominator, system.atoms))
        ):
            return proof
    return None


def by_division(search: Search, goal: Goal) -> Step | None:
    """An equation that is a combination of the equations among the hypotheses."""
    if goal.fact.kind != "=" or not any(fact.kind == "=" for fact in goal.given):
        return None
    if (system := as_system(goal)) is None or not system.reduced(system.target).is_zero():
        return None
    return _summed(search, goal, _multiples(system, system.target))


def _affordable(search: Search, goal: Goal) -> Iterator[tuple[System, Plan, list[Block], int]]:
    """What this effort allows, from low degrees to high, with the work that each will take."""
    if (written := as_system(goal)) is None:
        return
    moved = rescaled(written, region(goal.given))
    systems = [written] if moved.atoms == written.atoms else [moved, written]
    for level, system in product(range(min(2 + search.effort, _MAX_LEVEL + 1)), systems):
        for plan in plans(system, level):
            blocks = blocks_for(system, plan)
            search.tick(100 + sum(20 + len(block.basis) ** 2 // 10 for block in blocks))
            # The least even degree succeeds so often that it is tried ahead of its turn.
            work = cost(blocks) // (3 if level <= 1 - plan.degree % 2 else 1)
            if blocks and work <= min(search.budget(11_000), _MAX_COST):
                yield system, plan, blocks, work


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
    products += _multiples(system, target)
    return sorted(products, key=lambda factors: not all(where.sign(f) > 0 for f in factors))


def _multiples(system: System, polynomial: fmpq_mpoly) -> list[Product]:
    pairs = zip(system.equations, system.divided(polynomial)[0], strict=True)
    return [(*h.factors, spelled(quotient, system.atoms)) for h, quotient in pairs if h.factors]


def _summed(search: Search, goal: Goal, products: list[Product]) -> Step | None:
    def by_factors(factors: Product, part: Goal) -> Step | None:
        evident = [search.enclosing] * (1 if part.fact.kind == "=" else len(factors))
        return search.enclosing(part) or search.by(part, "product", *factors, then=evident)

    parts = [mul(*factors) for factors in products]
    return search.by(goal, "total", *parts, then=[partial(by_factors, p) for p in products])


def _divided(search: Search, goal: Goal, products: list[Product], denominator: Term) -> Step | None:
    """The term is the sum of the products over the denominator, wherever that is positive."""
    positive = Fact(denominator, ">")

    def as_quotient(case: Goal) -> Step | None:
        factors = div(ONE, denominator), mul(denominator, goal.fact.term)
        sides = [search.enclosing, lambda g: _summed(search, g, products)]
        return search.unmetered(partial(search.by, case, "product", *factors, then=sides))

    if region(goal.given).proves(positive):
        return as_quotient(goal)
    return search.by(goal, "split", positive, then=[as_quotient, search.solve])
