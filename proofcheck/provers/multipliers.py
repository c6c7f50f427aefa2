"""The shapes that a sum of squares may take: which hypotheses multiply which monomials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb
from operator import add
from typing import NamedTuple

from flint import fmpq_mpoly, fmpz_mat

from .systems import Constraint, Exponents, System, exponents, is_surd

_MAX_PRODUCTS = 130
_MAX_MONOMIALS = 5000
_MAX_BASIS = 250


class Block(NamedTuple):
    """The multiplier times a sum of squares of combinations of the basis."""

    multiplier: Constraint
    basis: list[fmpq_mpoly]


class Plan(NamedTuple):
    """denominator * target as a sum of blocks of at most this degree."""

    denominator: fmpq_mpoly
    multipliers: list[Constraint]
    degree: int


def cost(blocks: Sequence[Block]) -> int:
    """Roughly the work of solving for the blocks once."""
    sizes = [comb(len(block.basis) + 1, 2) for block in blocks]
    return 500 + sum(n**3 // 30_000 + n**2 // 15 + 8 * n + 10 for n in sizes)


def plans(system: System, level: int) -> Iterator[Plan]:
    """The plans that go `level` degrees beyond the target."""
    one = system.one.polynomial
    degree = system.total_degree(system.reduced(system.target))
    grades = _grades(system)
    denominators = [one] if level == 0 or not all(map(any, grades)) else []
    for denominator in (*denominators, *_denominators(system, grades, level)):
        for multipliers in _families(system, degree + level):
            yield Plan(denominator, multipliers, degree + level)


def _denominators(system: System, grades: list[Exponents], level: int) -> Iterator[fmpq_mpoly]:
    """Powers of the sum of like variables, or of their squares where they can be negative."""
    x = system.target.context().gens()
    signed = [c.polynomial for c in system.inequalities]
    for grade in dict.fromkeys(grades) if level else ():
        group = [x[k] for k, other in enumerate(grades) if other == grade and system.atoms[k].free]
        step = 1 if all(variable in signed for variable in group) else 2
        if level % step == 0 and len(group) > 1:
            start = system.one.polynomial * (not any(grade))
            yield sum((variable**step for variable in group), start) ** (level // step)


def _families(system: System, degree: int) -> Iterator[list[Constraint]]:
    """The hypotheses alone, with two bounds on one variable as one, and then their products."""
    sides: dict[Exponents | int, list[Constraint]] = defaultdict(list)
    for k, constraint in enumerate(system.inequalities):
        degrees = tuple(map(int, constraint.polynomial.degrees()))
        sides[degrees if sum(degrees) == 1 else k].append(constraint)
    alone = [system.one]
    for group in sides.values():
        alone += [group[0].times(group[1])] if len(group) == 2 and degree % 2 == 0 else group
    yield alone
    products = (
        reduce(Constraint.times, chosen, system.one)
        for count in range(len(system.inequalities) + 1)
        for chosen in combinations(system.inequalities, count)
    )
    few = [
        c for c in islice(products, _MAX_PRODUCTS) if system.total_degree(c.polynomial) <= degree
    ]
    if len(few) > len(alone):
        yield few


def _supports(system: System) -> list[list[Exponents]]:
    constraints = (c.polynomial for c in (*system.inequalities, *system.equations))
    return [exponents(polynomial) for polynomial in (system.target, *constraints)]


def _grades(system: System) -> list[Exponents]:
    """Each variable's weights in the gradings that make the whole system homogeneous."""
    steps = [
        [a - b for a, b in zip(powers, support[0], strict=True)]
        for support in _supports(system)
        for powers in support
    ]
    matrix = fmpz_mat(steps)
    kernel, count = (matrix.transpose() * matrix).nullspace()
    return [tuple(map(int, row[:count])) for row in kernel.tolist()]


def _parities(system: System) -> list[int]:
    """A basis of the exponents modulo 2. Monomials that differ by no sum of these never meet."""
    basis: list[int] = []
    for powers in (powers for support in _supports(system) for powers in support):
        if rest := _parity_class(powers, basis):
            basis.append(rest)
    return basis


def _parity_class(powers: Exponents, basis: list[int]) -> int:
    bits = sum((k % 2) << n for n, k in enumerate(powers))
    return reduce(lambda rest, vector: min(rest, rest ^ vector), basis, bits)


def blocks_for(system: System, plan: Plan) -> list[Block]:
    """Nothing, if the plan is far too large."""
    context, size = system.target.context(), len(system.atoms)
    target = system.reduced(plan.denominator * system.target)
    half = plan.degree // 2 + sum(map(is_surd, system.atoms))
    if comb(size + half, size) > _MAX_MONOMIALS or target.is_zero():
        return []
    grades, parities = list(zip(*_grades(system), strict=True)), _parities(system)

    def grade(powers: Exponents) -> Exponents:
        return tuple(sum(map(int.__mul__, weights, powers)) for weights in grades)

    leading = [exponents(equation.polynomial)[0] for equation in system.equations]
    by_grade = defaultdict(list)
    for chosen in combinations_with_replacement(range(size + 1), half):
        powers = tuple(map(chosen.count, range(size)))
        if not any(all(map(int.__ge__, powers, lead)) for lead in leading):
            by_grade[grade(tuple(2 * k for k in powers))].append(powers)
    bases: list[tuple[Constraint, list[Exponents]]] = []
    for multiplier in plan.multipliers:
        room = plan.degree - system.total_degree(multiplier.polynomial)
        missing = map(int.__sub__, exponents(target)[0], exponents(multiplier.polynomial)[0])
        classes = defaultdict(list)
        for powers in by_grade[grade(tuple(missing))]:
            if 2 * system.degree(powers) <= room:
                classes[_parity_class(powers, parities)].append(powers)
        bases += ((multiplier, basis) for basis in classes.values())
    if sum(len(basis) ** 2 for _, basis in bases) > _MAX_BASIS**2:
        return []
    if not system.equations:
        bases = _pruned(bases, target)
    return [Block(g, [context.term(1, powers) for powers in basis]) for g, basis in bases]


def _pruned(
    bases: list[tuple[Constraint, list[Exponents]]], target: fmpq_mpoly
) -> list[tuple[Constraint, list[Exponents]]]:
    """Drop each monomial whose square makes a term that nothing else could cancel.

    Without hypotheses this leaves no more than half the Newton polytope.
    """

    def terms(g: Constraint, powers: Exponents) -> Iterator[tuple[Exponents, bool]]:
        for shift, c in zip(exponents(g.polynomial), g.polynomial.coeffs(), strict=True):
            yield tuple(map(add, shift, powers)), c > 0

    while True:
        cancellable = set(zip(exponents(target), (c > 0 for c in target.coeffs()), strict=True))
        for g, basis in bases:
            for powers in {tuple(map(add, a, b)) for a, b in combinations(basis, 2)}:
                cancellable.update(product((m for m, _ in terms(g, powers)), (False, True)))
            for a in basis:
                cancellable.update((m, not sign) for m, sign in terms(g, tuple(map(add, a, a))))
        kept = [
            (g, [a for a in basis if cancellable.issuperset(terms(g, tuple(map(add, a, a))))])
            for g, basis in bases
        ]
        if [basis for _, basis in kept] == [basis for _, basis in bases]:
            return bases
        bases = [(g, basis) for g, basis in kept if basis]
