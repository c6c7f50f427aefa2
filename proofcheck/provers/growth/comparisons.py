"""The bounded monomials of a domain: from its hypotheses, and from what each atom is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from flint import arb, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, neg, power, sub
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.intervals import INF
from proofcheck.kernel.terms import HALF, ONE, ZERO, Term, num

from ..core.numbers import exact
from .estimates import (
    Estimate,
    at_least,
    by_factors,
    ceiling,
    decay,
    having,
    of_exponentials,
    of_logarithms,
    of_slower,
    quotient,
    summed,
)
from .monomials import Unsettled, Vanishes, logarithm, magnitude, signed_parts
from .profiles import profiles
from .weights import THETA, TINY, Powers, Row

if TYPE_CHECKING:
    from .domain import Domain

_UNKNOWN_COST = fmpq(20)
_POWERS = (1, 2, 4, 16, 256)
_FASTER = (num(2), num(fmpq(3, 2)), num(fmpq(9, 8)))


class Comparisons:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.search, self.where = domain, domain.search, domain.where
        self.rows: list[Row] = []
        self.leaders: dict[Term, Term] = {}  # a sum, and an addend that bounds it
        self.doubts: list[Fact] = []  # splitting on one of these would give more rows
        self._atoms: dict[Term, None] = {}
        self._logarithms: dict[Term, Term] = {}  # a positive term, and its exponential
        self._done: set[tuple[Term, ...]] = set()

    def studying(self, atoms: Powers, thorough: bool) -> Iterator[None]:
        """Learn about a monomial's atoms, cheap things first, and pause whenever there is news."""
        if self._is_new():
            for fact in self.domain.given:
                self._hypothesis(fact)
        for atom in atoms:
            self._learn(atom)
        self._dominants(atoms)
        self._exponents(atoms)
        yield
        costly = (self._pairs, self._profiles)
        for stage in (partial(self._dominants, self._atoms), *(costly if thorough else ())):
            count = len(self.rows)
            stage()
            if len(self.rows) > count:
                yield

    def _is_new(self, *job: Term) -> bool:
        new = job not in self._done
        self._done.add(job)
        return new

    @contextmanager
    def _noting_doubts(self) -> Iterator[None]:
        try:
            yield
        except Unsettled as doubt:
            self.doubts.append(doubt.fact)
        except Vanishes:
            pass

    def _add(self, estimate: Estimate | None) -> None:
        if estimate:
            self._promise(estimate.term, estimate.constant, lambda _: estimate)

    def _promise(
        self, term: Term, bound: Term, estimate: Callable[[Term], Estimate | None]
    ) -> None:
        with self._noting_doubts():
            coefficient, powers = self.domain.monomial(term)
            most = self.where.enclose(div(bound, coefficient)).hi
            # A little extra keeps rounding from making a free lunch of x <= y and y <= x.
            cost = (
                _UNKNOWN_COST if most is INF or most <= 0 else exact(float(arb(most).log()) + 1e-3)
            )
            if powers:
                self.rows.append(Row(powers, fmpq((cost * 4096).ceil(), 4096), estimate))
            for atom in powers:
                self._learn(atom)

    def _hypothesis(self, fact: Fact) -> None:
        term, kind = fact
        if kind == "!=" or term.free <= self.domain.fixed or term.op != "add":
            return
        if (
            len(term.args) == 2
            and any(part.op == "num" for part in term.args)
            and term.depth <= 3
            and len(term.free) == 1
        ):
            return  # the range of one variable
        if not (parts := signed_parts(term, self.where)):
            signed = (
                part
                for part in term.args
                if self.where.enclose(part).lo < 0 < self.where.enclose(part).hi
            )
            with self._noting_doubts():
                self.domain.monomial(next(signed))
            return
        for large, small in (parts, parts[::-1]) if kind == "=" else (parts,):
            if ZERO not in parts:
                self._add(quotient(self.search, small, large))

    def _learn(self, atom: Term) -> None:
        if atom in self._atoms:
            return
        self._atoms[atom] = None
        for term in (atom, div(ONE, atom)):
            if number := ceiling(term, self.where):
                self._add(Estimate(term, number, self.search.solve))
        if atom.op == "add":
            self._sum(atom)
        elif atom.op == "exp" and atom.args[0].op == "loggamma":
            self._stirling(atom.args[0])
        elif atom.op == "exp":
            with self._noting_doubts():
                size = magnitude(atom.args[0], self.where)
                self._logarithm(size, exp(size))
        elif argument := logarithm(atom):
            self._logarithm(atom, argument)
            self._away_from_one(atom, argument)

    def _sum(self, total: Term) -> None:
        parts = signed_parts(total, self.where)
        if parts and parts[1] is ZERO:
            for addend in total.args:
                self._add(quotient(self.search, addend, total))
        elif parts and self.where.sign(parts[0]) > 0:
            gains, losses = parts
            if (share := self.domain.number(div(losses, gains))) and share.constant.value < 1:
                constant = num(1 / (1 - share.constant.value))
                ratio = div(gains, total)
                prove = by_factors(self.search, share.fact.term, mul(constant, ratio), share.prove)
                self._add(Estimate(ratio, constant, prove))

    def _dominants(self, atoms: Collection[Term]) -> None:
        for atom in list(atoms):
            if atom.op == "add" and self._is_new(atom, atom):
                with self._noting_doubts():
                    self._dominant(atom)

    def _dominant(self, total: Term) -> None:
        """Bound a sum by its largest addend, or note two that may be either way round."""
        gains = [addend for addend in total.args if self.where.sign(addend) > 0]
        if not gains:
            self.doubts += [Fact(a, ">") for a in total.args if self.where.enclose(a).hi > 0][:1]
            return
        leader = gains[0]
        for addend in gains[1:]:
            leader = leader if self.domain.estimate(div(addend, leader)) else addend
        parts = []
        for addend in total.args:
            if not (part := self.domain.estimate(div(addend, leader))):
                self.doubts.append(Fact(sub(addend, leader), ">="))
                return
            parts.append(part)
        self.leaders[total] = leader
        self._add(summed(self.search, div(total, leader), parts))

    def _logarithm(self, size: Term, exponential: Term) -> None:
        self._logarithms[size] = exponential
        self._decay(size, 1 / TINY)

    def _decay(self, size: Term, bound: fmpq) -> None:
        self._promise(
            mul(size, exp(neg(mul(THETA, size)))),
            num(bound),
            lambda theta: decay(self.search, mul(theta, size)),
        )

    def _exponents(self, powers: Powers) -> None:
        """x^-k beats k log x, however small k is. That helps where k is also a factor."""
        names = frozenset().union(*(atom.free for atom in powers))
        for atom, k in powers.items():
            if k.free & names - atom.free and atom.op == "var" and self._is_new(atom, k, k):
                with self._noting_doubts():
                    size = mul(magnitude(k, self.where), magnitude(log(atom), self.where))
                    self._decay(size, fmpq(1))  # preferred to the row for log x alone

    def _stirling(self, logarithm: Term) -> None:
        """Γ(u) is within constant factors of u^(u - 1/2) exp(-u), if u stays away from zero."""
        u = logarithm.args[0]
        shifted = self.where.enclose(u).lo > 1  # then Γ(n + 1) is compared with powers of n
        n = sub(u, ONE) if shifted else u
        error = sub(logarithm, sub(mul(add(n, HALF if shifted else neg(HALF)), log(n)), n))
        if not (inverse := ceiling(div(ONE, n), self.where)):
            return
        for excess in (sub(error, add(ONE, inverse)), neg(error)):
            known = [(Fact(neg(excess), ">="), self.search.solve)]
            self._add(Estimate(exp(excess), ONE, having(self.search, known, self.search.solve)))

    def _away_from_one(self, atom: Term, argument: Term) -> None:
        if self.where.enclose(atom).lo > 0 or len(argument.free) < 2:
            return
        inverse = self.domain.number(div(ONE, argument))
        if inverse and 0 < inverse.constant.value < 1:
            least = at_least(self.search, inverse)
            if number := ceiling(div(ONE, atom), self.domain.assuming(least[0]).where):
                prove = having(self.search, [least], self.search.solve)
                self._add(Estimate(div(ONE, atom), number, prove))

    def _pairs(self) -> None:
        """Compare logarithms through their arguments, and exponentials through theirs."""
        for (a, exp_a), (b, exp_b) in permutations(list(self._logarithms.items()), 2):
            if not self._is_new(a, b) or (exp_a.op == "exp" and self._is_slower(a, b)):
                continue
            if ratio := self.domain.estimate(div(a, b)):
                self._add(of_exponentials(self.search, a, b, ratio))
            else:
                self._by_arguments(a, b, exp_a, exp_b)

    def _is_slower(self, a: Term, b: Term) -> bool:
        """Whether a higher power of a is O(b). Then any power of exp(b) beats exp(a)."""
        for q in _FASTER:
            if powers := self.domain.estimate(div(power(a, q), b)):
                slower = partial(of_slower, self.search, a, b, q, powers)
                self._promise(exp(sub(a, mul(THETA, b))), num(1 / TINY), slower)
                return True
        return False

    def _by_arguments(self, a: Term, b: Term, exp_a: Term, exp_b: Term) -> None:
        """a/b is bounded if exp(a) is at most a power of exp(b)."""

        def bounded(k: Term) -> Estimate | None:
            return self.domain.estimate(div(exp_a, power(exp_b, k)))

        exponents = dict.fromkeys(k for row in self.rows for k in row.powers.values() if k.free)
        fixed = [k for k in exponents if k.free <= self.domain.fixed and self.where.sign(k)]
        formulas = [add(ONE, *(magnitude(k, self.where) for k in fixed))] if fixed else []
        for scale in (ONE, *formulas):
            if bounded(mul(scale, num(_POWERS[-1]))):
                least = ceiling(div(ONE, b), self.where)
                lowest = 1 / least.value if least else fmpq(0)
                for k in (mul(scale, num(k)) for k in _POWERS):
                    powers = bounded(k)
                    if powers and (row := of_logarithms(self.search, a, b, k, lowest, powers)):
                        self._add(row)
                        return

    def _profiles(self) -> None:
        for atom in list(self._atoms) if self.domain.inquiry.keen else ():
            if atom.op not in ("var", "exp") and self._is_new(atom):
                with self._noting_doubts():
                    for term, constant, estimate in profiles(self.domain, atom):
                        self._promise(term, constant, estimate)
