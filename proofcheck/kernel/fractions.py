"""Fractions of polynomials in generators that stand for real numbers.

The invariant: at each point of interest, a fraction's denominator is not zero and its quotient is
the number it stands for. Generators need not be independent; a relation that is missed can only
hide a zero, never invent one.
"""

from __future__ import annotations

from math import lcm, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from .arithmetic import add, div, mul, power
from .errors import Rejected
from .terms import Term, num

MAX_GENERATORS = 512
MAX_MONOMIALS = 500_000
MAX_PRODUCTS = 100_000_000
MAX_DEGREE = 20_000
MAX_BITS = 1 << 30  # in all the coefficients of one polynomial


class Fraction(NamedTuple):
    top: fmpq_mpoly
    bottom: fmpq_mpoly


class Restart(Exception):
    """The generators so far will not do; the field has noted what it needs."""


def product(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """a*b, unless that would be too large: FLINT ends the process when it runs out of memory."""
    if a.is_one() or b.is_one():
        return b if a.is_one() else a
    size = work = len(a) * len(b)
    if work > MAX_MONOMIALS:
        size = min(
            work, prod(int(i + j + 1) for i, j in zip(a.degrees(), b.degrees(), strict=True))
        )
    if (
        work > MAX_PRODUCTS
        or size > 20 * MAX_MONOMIALS
        or a.total_degree() + b.total_degree() > MAX_DEGREE
        or max(size, 1024) * (_height(a) + _height(b)) > MAX_BITS
    ):
        raise Rejected("the polynomials are too large to multiply")
    return a * b


def _height(polynomial: fmpq_mpoly) -> int:
    return max(map(fmpq.height_bits, polynomial.coeffs()), default=0)


class Field:
    """Each generator is a root base^(1/L) of a term, where L is usually 1."""

    def __init__(self) -> None:
        self._size = 8
        self._degrees: dict[Term, int] = {}
        self.reset()

    def reset(self) -> None:
        self._context = fmpq_mpoly_ctx.get(("g", self._size), "lex")
        self._one = self._context.constant(1)
        self._indices: dict[Term, int] = {}
        self._bases: dict[int, Term] = {}
        self._relations: list[tuple[int, int, fmpq_mpoly]] = []

    def constant(self, value: fmpq | int) -> Fraction:
        return Fraction(self._context.constant(value), self._one)

    def whole(self, polynomial: fmpq_mpoly) -> Fraction:
        return Fraction(polynomial, self._one)

    def degree(self, base: Term) -> int:
        return self._degrees.get(base, 1)

    def refine(self, base: Term, denominator: int, in_use: bool = False) -> int:
        """Make room for base^(1/denominator)."""
        if self.degree(base) % denominator:
            self._degrees[base] = lcm(self.degree(base), denominator)
            if in_use or base in self._indices:
                raise Restart
        return self.degree(base)

    def generator(
        self, base: Term, exponent: fmpq | int = 1, relation: tuple[int, fmpq_mpoly] | None = None
    ) -> Fraction:
        """base^exponent, where base >= 0 unless the exponent is whole.

        A relation (k, p) says base^k = p, for a polynomial p in earlier generators.
        """
        degree = self.refine(base, int(fmpq(exponent).q))
        if base not in self._indices:
            # Later generators come first in the order, so that dividing by a relation lowers them.
            index = self._size - 1 - len(self._indices)
            if index < 0:
                if self._size >= MAX_GENERATORS:
                    raise Rejected("there are too many distinct subterms for exact algebra")
                self._size *= 2
                raise Restart
            self._indices[base], self._bases[index] = index, base
            if relation:
                order = relation[0] * degree
                self._relations.append(
                    (index, order, self._context.gen(index) ** order - relation[1])
                )
        root = self.whole(self._context.gen(self._indices[base]))
        return self.power(root, int(exponent * degree))

    def _reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        if self._relations:
            degrees = polynomial.degrees()
            for index, order, relation in reversed(self._relations):
                if degrees[index] >= order:
                    polynomial %= relation
                    degrees = polynomial.degrees()
        return polynomial

    def fraction(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Fraction:
        top, bottom = self._reduced(top), self._reduced(bottom)
        if bottom.is_one():
            return Fraction(top, bottom)
        if bottom.is_zero():
            raise Rejected("a denominator is zero")
        for index, order, _ in reversed(self._relations):
            # A root that divides the denominator is not zero, so it can be moved upstairs.
            if shared := int(bottom.term_content().degrees()[index]):
                missing = self._context.gen(index) ** (order - shared)
                top, bottom = self._reduced(top * missing), self._reduced(bottom * missing)
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return Fraction(top / common, bottom / common)

    def add(self, a: Fraction, b: Fraction) -> Fraction:
        if a.bottom == b.bottom:
            return self.fraction(a.top + b.top, a.bottom)
        common = a.bottom.gcd(b.bottom)
        to_a, to_b = b.bottom / common, a.bottom / common
        return self.fraction(product(a.top, to_a) + product(b.top, to_b), product(a.bottom, to_a))

    def mul(self, a: Fraction, b: Fraction) -> Fraction:
        return self.fraction(product(a.top, b.top), product(a.bottom, b.bottom))

    def power(self, a: Fraction, n: int) -> Fraction:
        if n < 0:
            a, n = self.fraction(a.bottom, a.top), -n
        result = a if n else self.constant(1)
        for bit in bin(n)[3:]:
            result = self.mul(result, result)
            result = self.mul(result, a) if bit == "1" else result
        return result

    def monomials(self, polynomial: fmpq_mpoly) -> list[tuple[fmpq, fmpq_mpoly]]:
        return [(c, self._context.term(1, exponents)) for exponents, c in polynomial.terms()]

    def root_of(self, polynomial: fmpq_mpoly) -> Term | None:
        """The base, if the polynomial is a single generator."""
        if len(polynomial) == 1 == polynomial.total_degree() == polynomial.leading_coefficient():
            return self._bases[polynomial.degrees().index(1)]
        return None

    def spell(self, polynomial: fmpq_mpoly) -> Term:
        used = [(i, base, self.degree(base)) for i, base in self._bases.items()]
        return add(
            *(
                mul(num(c), *(power(base, num(fmpq(e[i], n))) for i, base, n in used if e[i]))
                for e, c in polynomial.terms()
            )
        )

    def term(self, a: Fraction) -> Term:
        return div(self.spell(a.top), self.spell(a.bottom))
