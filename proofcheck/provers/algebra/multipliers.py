"""The shapes that a sum of squares may take: which hypotheses multiply which monomials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement, islice
from math import comb, prod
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
    """The product of the roots, and powers of the sum of like variables or of their squares."""
    x = system.target.context().gens()
    signed = [c.polynomial for c in system.inequalities]
    positive = [c.polynomial for c in system.inequalities if c.is_strict]
    roots = [r for r, atom in zip(x, system.atoms, strict=True) if atom.free and atom.op == "pow"]
    if 0 < level == len(roots) and all(root in positive for root in roots):
        yield prod(roots[1:], start=roots[0])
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
            by_grade[grade(tuple(2 * k for k in powers))].append((powers, system.degree(powers)))
    bases: list[tuple[Constraint, list[Exponents]]] = []
    for multiplier in plan.multipliers:
        room = plan.degree - system.total_degree(multiplier.polynomial)
        missing = map(int.__sub__, exponents(target)[0], exponents(multiplier.polynomial)[0])
        classes = defaultdict(list)
        for powers, degree in by_grade[grade(tuple(missing))]:
            if 2 * degree <= room:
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

    def packed(powers: Exponents) -> int:
        return sum(k << 16 * n for n, k in enumerate(powers))

    def signed(polynomial: fmpq_mpoly) -> list[int]:
        """Twice each monomial, and one more if its coefficient is negative."""
        pairs = zip(exponents(polynomial), polynomial.coeffs(), strict=True)
        return [2 * packed(powers) + (c < 0) for powers, c in pairs]

    shifts = [signed(g.polynomial) for g, _ in bases]
    left = [{2 * packed(powers): powers for powers in basis} for _, basis in bases]
    while True:
        cancellable = set(signed(target))
        for multiplier, basis in zip(shifts, left, strict=True):
            mixed = {a + b for a, b in combinations(basis, 2)}
            cancellable.update(m + s for s in multiplier for m in mixed)
            mixed.update(a + a for a in basis)
            cancellable.update(m + (s ^ 1) for s in multiplier for m in mixed)
        kept = [
            {a: basis[a] for a in basis if all(a + a + s in cancellable for s in multiplier)}
            for multiplier, basis in zip(shifts, left, strict=True)
        ]
        if kept == left:
            return [(g, [*b.values()]) for (g, _), b in zip(bases, kept, strict=True) if b]
        left = kept
