"""A goal as a system of polynomials, in which roots and other functions are further variables."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from math import lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofcheck.kernel.arithmetic import add, mul, power, sub
from proofcheck.kernel.fractions import product
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ONE, Term, num, subterms

from ..analysis.substitutions import within
from ..core.shapes import base_and_exponent, transcendental_parts

Exponents = tuple[int, ...]
_COMPOUND = ("add", "mul", "num")  # a root of one of these comes with an equation
_MAX_POWER = 60


class Constraint(NamedTuple):
    """A polynomial that is the product of `factors`, whose signs the hypotheses show."""

    polynomial: fmpq_mpoly
    factors: tuple[Term, ...]
    is_strict: bool = False

    def times(self, other: Constraint) -> Constraint:
        return Constraint(
            self.polynomial * other.polynomial,
            self.factors + other.factors,
            self.is_strict and other.is_strict,
        )


class System(NamedTuple):
    atoms: tuple[Term, ...]  # what the variables stand for
    target: fmpq_mpoly
    inequalities: tuple[Constraint, ...]
    equations: tuple[Constraint, ...]  # without factors, one that the normal form knows

    @property
    def one(self) -> Constraint:
        return Constraint(self.target.context().constant(1), (), True)

    def divided(self, polynomial: fmpq_mpoly) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """The multiple of each equation that can be taken away, and what remains."""
        quotients = [polynomial * 0] * len(self.equations)
        while True:
            before = polynomial
            for k, equation in enumerate(self.equations):
                quotient, polynomial = divmod(polynomial, equation.polynomial)
                quotients[k] = quotients[k] + quotient
            if polynomial == before:
                return quotients, polynomial

    def degree(self, powers: Exponents) -> int:
        """Roots of numbers count as coefficients."""
        return sum(k for k, atom in zip(powers, self.atoms, strict=True) if not is_surd(atom))

    def total_degree(self, polynomial: fmpq_mpoly) -> int:
        return max(map(self.degree, exponents(polynomial)), default=0)

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return self.divided(polynomial)[1] if self.equations else polynomial


def rescaled(system: System, where: Region) -> System:
    """With each variable of a far-off, tiny or huge range moved to about [-1, 1]."""
    atoms, old = list(system.atoms), list(system.target.context().gens())
    for k, atom in enumerate(system.atoms):
        values = where.enclose(atom)
        if atom.op == "var" and values.bounded and values.lo < values.hi:
            radius = (values.hi - values.lo) / 2
            unit = fmpq(2) ** (radius.p.bit_length() - radius.q.bit_length())
            centre = round((values.lo + radius) / unit) * unit
            if not fmpq(1, 4) < unit < 3 or abs(centre) > unit:
                atoms[k], old[k] = (
                    mul(num(1 / unit), sub(atom, num(centre))),
                    old[k] * unit + centre,
                )

    def moved(constraints: Sequence[Constraint]) -> tuple[Constraint, ...]:
        return tuple(c._replace(polynomial=c.polynomial.compose(*old)) for c in constraints)

    target = system.target.compose(*old)
    return System(tuple(atoms), target, moved(system.inequalities), moved(system.equations))


def is_surd(atom: Term) -> bool:
    return not atom.free and _as_power(atom)[0] is not atom


def ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", size), "lex")


def exponents(polynomial: fmpq_mpoly) -> list[Exponents]:
    return [tuple(map(int, monomial)) for monomial in polynomial.monoms()]


def spelled(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    return add(
        *(
            mul(num(c), *(power(atom, num(k)) for atom, k in zip(atoms, powers, strict=True) if k))
            for powers, c in polynomial.terms()
        )
    )


def spelled_in_factors(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    constant, parts = polynomial.factor()
    return mul(num(constant), *(power(spelled(part, atoms), num(k)) for part, k in parts))


@lru_cache(maxsize=64)
def as_system(goal: Goal) -> System | None:
    """None if the goal has a denominator, which factoring takes away."""
    where = region(goal.given)
    top, bottom = _fraction(goal.fact.term, where)
    if bottom is not ONE:
        return None
    cleared = [_cleared(fact, where) for fact in _related(goal)]
    degrees = _root_degrees(top, *(term for term, _, _ in cleared))
    # Outer roots come first in the order, so that dividing by their equations lowers them.
    bases = sorted(degrees, key=lambda base: (-base.depth, base.op == "var", base.name, base.rank))
    atoms = tuple(power(base, num(fmpq(1, degrees[base]))) for base in bases)
    context = ring(len(atoms))
    roots = dict(zip(bases, context.gens(), strict=True))

    @cache
    def convert(term: Term) -> fmpq_mpoly:
        if term.op == "num":
            return context.constant(term.value)
        if term.op in ("add", "mul"):
            return reduce(
                fmpq_mpoly.__add__ if term.op == "add" else product, map(convert, term.args)
            )
        base, k = _as_power(term)
        if base.op in _COMPOUND and k.q == 1:
            return reduce(product, [convert(base)] * int(k))
        return roots[base] ** int(k * degrees[base])

    inequalities, equations = [], []
    for base, atom in zip(bases, atoms, strict=True):
        if base.op in _COMPOUND:
            equations.append(Constraint(roots[base] ** degrees[base] - convert(base), ()))
        if atom.op != "var":
            values = where.enclose(atom).shortened(40)
            bounds = within(atom, values) if degrees[base] == 1 else []
            for term, kind in bounds or [Fact(atom, ">" if values.positive else ">=")]:
                if where.proves(Fact(term, kind)):
                    inequalities.append(Constraint(convert(term), (term,), kind == ">"))
    for term, factors, kind in cleared:
        if not (polynomial := convert(term)).is_constant():
            constraint = Constraint(polynomial, factors, kind == ">")
            (equations if kind == "=" else inequalities).append(constraint)
    return System(atoms, convert(top), _distinct(inequalities), tuple(equations))


def _fraction(term: Term, where: Region) -> tuple[Term, Term]:
    """A polynomial is left as written, since the normal form would split its roots."""
    if all(base_and_exponent(part)[1] > 0 for part in subterms(term)):
        return term, ONE
    form = normal_form(term, where)
    return form.spell(form.value.top), form.spell(form.value.bottom)


def _related(goal: Goal) -> list[Fact]:
    """The hypotheses that bear on the goal's variables and bring in no new function."""
    known = set(transcendental_parts(goal.fact.term))
    usable = [f for f in goal.given if f.kind != "!=" and known >= {*transcendental_parts(f.term)}]
    names = goal.fact.term.free
    for _ in usable:
        names = names.union(*(fact.term.free for fact in usable if fact.term.free & names))
    return [fact for fact in usable if fact.term.free & names]


def _cleared(fact: Fact, where: Region) -> tuple[Term, tuple[Term, ...], str]:
    """A hypothesis without its denominator: as a polynomial, as a product, and its kind."""
    top, bottom = _fraction(fact.term, where)
    if bottom is ONE:
        return top, (fact.term,), fact.kind
    sign = num(where.sign(bottom)) if fact.kind != "=" else ONE
    scale = sign if sign is not num(0) else bottom
    return _fraction(mul(top, scale), where)[0], (fact.term, mul(bottom, scale)), fact.kind


def _as_power(term: Term) -> tuple[Term, fmpq]:
    base, k = base_and_exponent(term)
    return (base, k) if 0 < k.p <= _MAX_POWER and k.q <= _MAX_POWER else (term, fmpq(1))


def _root_degrees(*terms: Term) -> dict[Term, int]:
    """For each base, the root of it that all its powers are whole powers of."""
    degrees: dict[Term, int] = {}

    @cache
    def visit(term: Term) -> None:
        base, k = _as_power(term)
        if k.q > 1 or base.op not in _COMPOUND:
            degrees[base] = lcm(degrees.get(base, 1), int(k.q))
        for arg in base.args if base.op in _COMPOUND else ():
            visit(arg)

    for term in terms:
        visit(term)
    return degrees


def _distinct(constraints: Iterable[Constraint]) -> tuple[Constraint, ...]:
    kept: dict[str, Constraint] = {}
    for constraint in sorted(constraints, key=lambda c: not c.is_strict):
        polynomial = constraint.polynomial
        kept.setdefault(str(polynomial / abs(polynomial.leading_coefficient())), constraint)
    return tuple(kept.values())


@lru_cache(maxsize=256)
def fails_at_simple_point(goal: Goal) -> bool:
    """Whether the system fails at a point with coordinates 0, 1 and -1, which sampling misses."""
    if (system := as_system(goal)) is None:
        return False

    def holds(polynomial: fmpq_mpoly, strictly: bool, point: tuple[int, ...]) -> bool:
        return polynomial(*point) > 0 if strictly else polynomial(*point) >= 0

    size = len(system.atoms)
    return any(
        all(holds(c.polynomial, c.is_strict, point) for c in system.inequalities)
        and not any(c.polynomial(*point) for c in system.equations)
        and not holds(system.target, goal.fact.kind == ">", point)
        and (all(point) or not any(fact.kind == "!=" for fact in goal.given))
        for point in itertools.islice(itertools.product((0, 1, -1), repeat=size), 81)
    )
