"""Ordering non-negative quantities and taking differences, until no coefficient is negative.

Linear hypotheses span a cone. Asking which of two coordinates is larger cuts it in two, and the
cuts run through the simple rational points and planes on which equality tends to hold.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq_mat, fmpq_mpoly

from proofcheck.kernel.arithmetic import mul, square, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term

from ..core.search import Search
from .systems import Constraint, System, as_system, exponents, ring, spelled

_MAX_ATOMS = 7
_MAX_CONES = 24
_MAX_DEPTH = 40
_MAX_SIGN_CASES = 3
_MAX_MONOMIALS = 40_000  # in all the cones of one proof


class Coordinate(NamedTuple):
    term: Term
    is_strict: bool
    merged: frozenset[int]  # the edges that this one is the sum of, since the last full ordering


class Cone(NamedTuple):
    polynomial: fmpq_mpoly  # homogeneous, in the coordinates
    coordinates: tuple[Coordinate, ...]

    def where_larger(self, i: int, j: int, strictly: bool) -> Cone:
        """The part in which coordinate i is at least coordinate j."""
        y, new = list(self.polynomial.context().gens()), list(self.coordinates)
        y[i] = y[i] + y[j]
        new[j] = new[j]._replace(merged=new[i].merged | new[j].merged)
        new[i] = Coordinate(sub(new[i].term, new[j].term), strictly, new[i].merged)
        return Cone(self.polynomial.compose(*y), tuple(new))


class Cut(NamedTuple):
    fact: Fact
    sides: tuple[Cut | Cone, Cut | Cone]


def by_ordering(search: Search, goal: Goal) -> Step | None:
    system = as_system(goal)
    if system is None or system.equations or len(system.atoms) > _MAX_ATOMS:
        return None
    where = region(goal.given)
    signed = [where.enclose(atom).lo >= 0 or where.enclose(atom).hi <= 0 for atom in system.atoms]
    powers = list(zip(*exponents(system.target), strict=True))
    even = [k for k, own in enumerate(powers) if not signed[k] and not any(n % 2 for n in own)]
    linear = [
        c
        for c in system.inequalities
        if c.polynomial.total_degree() == 1 and not any(c.polynomial.degrees()[k] for k in even)
    ]
    odd = [
        k
        for k in range(len(powers))
        if k not in even and not any(c.polynomial.degrees()[k] for c in linear)
    ]
    if odd:
        if len(odd) > _MAX_SIGN_CASES or not search.effort:
            return None
        again = [lambda g: by_ordering(search, g)] * 2
        return search.by(goal, "split", Fact(system.atoms[odd[0]], ">="), then=again)
    allowance = [min(search.budget(4000), _MAX_MONOMIALS)]
    for cone in islice(_cones(system, linear, even), _MAX_CONES):
        if tree := _divided(search, cone, goal.fact.kind == ">", allowance, 0):
            return search.unmetered(partial(_proof, search, goal, tree))
    return None


def _cones(system: System, linear: list[Constraint], even: list[int]) -> Iterator[Cone]:
    """Cones that hold the domain. The variables in `even` are replaced by their squares."""
    size, x = len(system.atoms), system.target.context().gens()
    target = system.target.deflate([2 if k in even else 1 for k in range(size)])
    degree = int(target.total_degree())
    homogeneous = ring(size + 1).from_dict(
        {(*powers, degree - sum(powers)): c for powers, c in target.terms()}
    )
    sides = [
        *sorted(linear, key=lambda c: -sum(c.polynomial.degrees())),
        *(Constraint(x[k], (square(system.atoms[k]),)) for k in even),
        system.one,
    ]
    places = [*(exponents(variable)[0] for variable in x), (0,) * size]
    y = homogeneous.context().gens()
    for chosen in islice(combinations(sides, size + 1), 20 * _MAX_CONES):
        matrix = fmpq_mat([[side.polynomial[place] for place in places] for side in chosen])
        if matrix.det():
            old = (sum(map(fmpq_mpoly.__mul__, y, row), 0 * y[0]) for row in matrix.inv().tolist())
            coordinates = (
                Coordinate(mul(*side.factors), side.is_strict, frozenset()) for side in chosen
            )
            yield _afresh(Cone(homogeneous.compose(*old), tuple(coordinates)))


def _afresh(cone: Cone) -> Cone:
    apart = (c._replace(merged=frozenset([k])) for k, c in enumerate(cone.coordinates))
    return cone._replace(coordinates=tuple(apart))


def _divided(
    search: Search, cone: Cone, strict: bool, allowance: list[int], depth: int
) -> Cut | Cone | None:
    polynomial, coordinates = cone
    search.tick(10 + len(polynomial) // 2)
    allowance[0] -= len(polynomial) + 10
    negative = [polynomial.monomial(n) for n, c in enumerate(polynomial.coeffs()) if c < 0]
    if not negative:
        return cone if not strict or _has_positive_monomial(cone) else None
    if allowance[0] < 0 or depth > _MAX_DEPTH or any(max(m) == sum(m) for m in negative):
        return None
    pairs = [
        (i, j)
        for i, j in combinations(range(len(coordinates)), 2)
        if any(m[i] and m[j] for m in negative)
    ]
    unordered = [(i, j) for i, j in pairs if not coordinates[i].merged & coordinates[j].merged]
    if not unordered:
        return _divided(search, _afresh(cone), strict, allowance, depth)
    pair = max(unordered, key=lambda pair: sum(len(coordinates[k].merged) for k in pair))
    i, j = sorted(pair, key=lambda k: coordinates[k].is_strict)  # each side keeps a strict one
    first = _divided(search, cone.where_larger(i, j, False), strict, allowance, depth + 1)
    second = first and _divided(search, cone.where_larger(j, i, True), strict, allowance, depth + 1)
    gap = Fact(sub(coordinates[i].term, coordinates[j].term), ">=")
    return Cut(gap, (first, second)) if first and second else None


def _has_positive_monomial(cone: Cone) -> bool:
    return any(
        all(c.is_strict for c, k in zip(cone.coordinates, powers, strict=True) if k)
        for powers in cone.polynomial.monoms()
    )


def _proof(search: Search, goal: Goal, tree: Cut | Cone) -> Step | None:
    search.tick()
    if isinstance(tree, Cone):
        term = spelled(tree.polynomial, [c.term for c in tree.coordinates])
        return search.rewriting(goal, term, search.enclosing)
    first, second = tree.sides
    sides = [lambda g: _proof(search, g, first), lambda g: _proof(search, g, second)]
    return search.by(goal, "split", tree.fact, then=sides)
