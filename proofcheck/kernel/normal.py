"""The exact normal form: a tidy term as a fraction of polynomials in as few atoms as possible.

Every identity used here holds at each point of the region where the whole term has a value. Those
that depend on a sign, such as log(ab) = log(a) + log(b), are used only where the region shows it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, reduce
from math import comb, lcm

from flint import fmpq, fmpq_mpoly

from . import angles
from .arithmetic import add, mul, neg, power, sub
from .errors import Rejected
from .fractions import MAX_MONOMIALS, Field, Fraction, Restart
from .functions import PRIMITIVES, apply, exp, log
from .intervals import Interval
from .region import Region
from .terms import HALF, ONE, TWO, ZERO, Term, num

MAX_ROOT = 240
MAX_POWER = 2000
MAX_GAMMA_SHIFT = 64


class NormalForm(Field):
    def __init__(self, term: Term, region: Region) -> None:
        self.region = region
        self.unsigned: dict[Term, None] = {}  # knowing the signs of these would simplify more
        super().__init__()
        while True:
            try:
                self.value = self.of(term)
                return
            except Restart:
                self.reset()

    def reset(self) -> None:
        super().reset()
        self._done: dict[Term, Fraction] = {}

    def of(self, term: Term) -> Fraction:
        if term not in self._done:
            self._done[term] = self._convert(term)
        return self._done[term]

    def canonical(self, term: Term) -> Term:
        return self.term(self.of(term))

    def _convert(self, term: Term) -> Fraction:
        op, args = term.op, term.args
        match op:
            case "num":
                return self.constant(term.value)
            case "add" | "mul":
                return reduce(self.add if op == "add" else self.mul, map(self.of, args))
            case "pow":
                return self._power(args[0], self.canonical(args[1]))
            case "abs":
                return self._abs(args[0])
            case "min" | "max":
                gap = apply("abs", sub(*args))
                return self.of(mul(HALF, add(*args, gap if op == "max" else neg(gap))))
            case "if":
                signs = self.region.enclose(args[0]).meet(self._range(args[0]))
                if signs.lo >= 0 or signs.negative:
                    return self.of(args[1] if signs.lo >= 0 else args[2])
            case "floor":
                return self._floor(self.canonical(args[0]))
            case _ if op in PRIMITIVES:
                return self._function(op, args[0])
        return self.generator(term)

    def _range(self, term: Term) -> Interval:
        return self.region.enclose(self.canonical(term))

    def _floor(self, u: Term) -> Fraction:
        values = self.region.enclose(apply("floor", u))
        if values.lo == values.hi:
            return self.constant(values.lo)
        return self.of(u) if self.region.is_integer(u) else self.generator(apply("floor", u))

    def _function(self, name: str, written: Term) -> Fraction:
        function = PRIMITIVES[name]
        if name == "asin" and (angle := angles.undo_sine(written, self.region)):
            return self.of(angle)
        u = self.canonical(written)
        if (applied := apply(name, u)).op != name:
            return self.of(applied)
        if function.spelled_out and (name != "xlogx" or self._is_positive(written)):
            return self.of(function.spelled_out(u))
        match name:
            case "exp":
                return reduce(self.mul, (self._exp(c, m) for c, m in self.summands(u)))
            case "log":
                logs = (self._log(base, e) for base, e in self._positive_factors(u, True))
                return reduce(self.add, logs, self.constant(0))
            case "sin" | "cos":
                return angles.cosine_and_sine(self, u)[name == "sin"]
            case "loggamma" if self._can_shift(u):
                return self.of(add(apply(name, sub(u, ONE)), log(sub(u, ONE))))
        simpler = self._reflected(name, u) or angles.inverse_identity(self, name, u)
        return self.of(simpler) if simpler else self.generator(applied)

    def _is_positive(self, u: Term) -> bool:
        return self.region.sign(u) > 0 or self._range(u).positive

    def _can_shift(self, u: Term) -> bool:
        offset = sum((c for c, m in self.summands(u) if m is ONE), fmpq(0))
        return 0 < offset < MAX_GAMMA_SHIFT and self.region.sign(sub(u, ONE)) > 0

    def _reflected(self, name: str, u: Term) -> Term | None:
        """f(u) through f(-u), so that only one of the two becomes an atom."""
        if name == "erfc" and u.op == "erfinv":
            return sub(ONE, u.args[0])
        if name == "erfinv" and sub(ONE, u).op == "erfc":
            return sub(ONE, u).args[0]
        if name == "erfinv" and add(ONE, u).op == "erfc":
            return neg(add(ONE, u).args[0])
        negative = (self.region.sign(u) or self.of(u).top.leading_coefficient()) < 0
        if negative and name in ("atan", "asin", "erfinv", "erfc"):
            return sub(TWO if name == "erfc" else ZERO, apply(name, neg(u)))
        return None

    def summands(self, u: Term) -> Iterator[tuple[fmpq, Term]]:
        """Pairs (c, m) with u = the sum of c*m, where each m is a monomial over a denominator."""
        top, bottom = self.of(u)
        quotient, remainder = divmod(top, bottom)
        for c, monomial in self.monomials(quotient):
            yield c, self.spell(monomial)
        for c, monomial in self.monomials(remainder):
            common = monomial.gcd(bottom)
            yield c, self.term(Fraction(monomial / common, bottom / common))

    def _exp(self, c: fmpq, m: Term) -> Fraction:
        if m.op == "log":
            return self._power(m.args[0], num(c))
        if self._has_room(exp(m), c):
            return self.generator(exp(m), c)
        return self.generator(exp(mul(num(abs(c)), m)), 1 if c > 0 else -1)

    def _has_room(self, base: Term, k: fmpq) -> bool:
        degree = lcm(self.degree(base), int(k.q))
        return degree <= MAX_ROOT and abs(k) * degree <= MAX_POWER

    def _log(self, base: Term, e: fmpq) -> Fraction:
        if base.op == "pow" and base.args[1].op == "num" and base.args[1].value.q != 1:
            return self._log(base.args[0], e * base.args[1].value)
        value = self.of(base.args[0]) if base.op == "exp" else self.generator(log(base))
        return self.mul(self.constant(e), value)

    def _power(self, base: Term, exponent: Term) -> Fraction:
        if exponent.op != "num":
            if self._is_positive(base):
                return self.of(exp(mul(exponent, log(base))))
            self.unsigned[base] = None
            return self.generator(power(self.canonical(base), exponent))
        k = exponent.value
        if k.q != 1:
            roots = (self._root(b, e * k) for b, e in self._positive_factors(base, k < 0))
            return reduce(self.mul, roots, self.constant(1))
        if _is_huge(self.of(base), abs(int(k))):
            return self.generator(power(base, num(abs(k))), 1 if k > 0 else -1)
        return self.power(self.of(base), int(k))

    def _root(self, base: Term, k: fmpq) -> Fraction:
        """base^k, for a base from `_positive_factors`."""
        if k.q == 1 or base is ZERO:
            return self._power(base, num(k.ceil()))
        if base.op == "exp":
            return self.of(exp(mul(num(k), base.args[0])))
        if not self._has_room(base, k):
            # Of base^f and base^(1 - f), only one becomes an atom.
            whole = k.floor() + (k - k.floor() > fmpq(1, 2) and self.region.sign(base) > 0)
            rest = self.generator(power(base, num(abs(k - whole))), 1 if k > whole else -1)
            return self.mul(self._power(base, num(whole)), rest)
        value = self.of(base)
        return self.generator(base, k, (1, value.top) if value.bottom.is_one() else None)

    def _abs(self, u: Term) -> Fraction:
        if (signs := self.region.enclose(u)).lo >= 0 or signs.hi <= 0:
            return self.of(u if signs.lo >= 0 else neg(u))
        constant, parts = self.factored(self.of(u))
        result = self.constant(abs(constant))
        for factor, e in parts:
            if (sign := self._weak_sign(factor)) or e % 2 == 0:
                size = self.whole(factor * (sign or 1))
            else:
                size = self.generator(apply("abs", self.spell(factor)), 1, (2, factor * factor))
            result = self.mul(result, self.power(size, e))
        return result

    def factored(self, value: Fraction) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
        (a, above), (b, below) = value.top.factor(), value.bottom.factor()
        return a / b, [(f, int(e)) for f, e in above] + [(f, -int(e)) for f, e in below]

    def _weak_sign(self, factor: fmpq_mpoly) -> int:
        values = self.region.enclose(self.spell(factor))
        if values.lo < 0 < values.hi:
            self.unsigned[self.spell(factor)] = None
        return 1 if values.lo >= 0 else -1 if values.hi <= 0 else 0

    def _positive_factors(self, u: Term, nonzero: bool) -> list[tuple[Term, fmpq]]:
        """Pairs (b, e) with u = the product of b^e and every b >= 0, given that u >= 0."""
        constant, parts = self.factored(self.of(u))
        if not constant:
            return [(ZERO, fmpq(1))]
        signs = [self._weak_sign(factor) for factor, _ in parts]
        doubtful = any(not sign and e % 2 for sign, (_, e) in zip(signs, parts, strict=True))
        pairs = [(num(p), fmpq(e)) for p, e in abs(constant.p).factor_smooth(15)]
        pairs += [(num(p), fmpq(-e)) for p, e in constant.q.factor_smooth(15)]
        rest = self.constant(1 if constant > 0 else -1).top
        for sign, (factor, e) in zip(signs, parts, strict=True):
            spelled = self.spell(factor)
            if doubtful and not (nonzero or e < 0 or self.region.sign(spelled)):
                rest *= factor**e  # where it vanishes, the rest could have either sign
            elif sign:
                rest *= sign ** (e % 2)
                base = self.root_of(factor * sign)
                pairs.append(
                    (base, fmpq(e, self.degree(base)))
                    if base
                    else (mul(num(sign), spelled), fmpq(e))
                )
            else:
                rest *= factor ** (e % 2)
                pairs += [(apply("abs", spelled), fmpq(e - e % 2))] if e != 1 else []
        if (-rest).is_one():
            return [(self.canonical(u), fmpq(1))]  # u <= 0, so it can only be zero
        return pairs if rest.is_one() else [*pairs, (self.spell(rest), fmpq(1))]


def _is_huge(value: Fraction, n: int) -> bool:
    if n <= 2:
        return False
    size = len(value.top) + len(value.bottom) - 1
    dense = (n * int(max(*value.top.degrees(), *value.bottom.degrees())) + 1) ** sum(
        d > 0 for d in value.top.degrees()
    )
    return n > MAX_POWER or min(comb(n + size, n), dense) > MAX_MONOMIALS


@lru_cache(maxsize=256)
def normal_form(term: Term, region: Region) -> NormalForm:
    return NormalForm(term, region)


def canonical(term: Term, region: Region) -> Term:
    """An equal term, which is the number 0 if the term is seen to vanish."""
    if term.op in ("num", "var"):
        return term
    form = normal_form(term, region)
    return form.term(form.value)


def require_equal(a: Term, b: Term, region: Region) -> None:
    difference = sub(a, b)
    if difference is not ZERO and not normal_form(difference, region).value.top.is_zero():
        raise Rejected("the two sides have different normal forms")
