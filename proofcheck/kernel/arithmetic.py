"""Constructors that tidy as they build.

Each result has a value wherever the untidy term has one, and it is the same value. It may have
a value at more points (x/x becomes 1), so domains are read off a term before it is tidied.
"""

from flint import fmpq

from .terms import HALF, MINUS_ONE, ONE, ZERO, Term, memoized, node, num

MAX_FOLDED_BITS = 1 << 18
_UNIT = fmpq(1)


def _rank(term: Term) -> int:
    return term.rank


@memoized
def split_coefficient(term: Term) -> tuple[fmpq, Term]:
    if term.op == "num":
        return term.value, ONE
    if term.op == "mul" and term.args[0].op == "num":
        number, *rest = term.args
        return number.value, rest[0] if len(rest) == 1 else node("mul", *rest)
    return _UNIT, term


def addends(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def _scaled(coefficient: fmpq, rest: Term) -> Term:
    if rest is ONE:
        return num(coefficient)
    return rest if coefficient == 1 else node("mul", num(coefficient), *factors(rest))


def add(*terms: Term) -> Term:
    collected: dict[Term, fmpq] = {}
    for term in terms:
        for addend in addends(term):
            coefficient, rest = split_coefficient(addend)
            collected[rest] = collected[rest] + coefficient if rest in collected else coefficient
    parts = [
        _scaled(collected[rest], rest) for rest in sorted(collected, key=_rank) if collected[rest]
    ]
    return node("add", *parts) if len(parts) > 1 else parts[0] if parts else ZERO


def mul(*terms: Term) -> Term:
    coefficient = _UNIT
    exponents: dict[Term, fmpq] = {}
    for term in terms:
        for factor in factors(term):
            if factor.op == "num":
                coefficient *= factor.value
                continue
            base, exponent = factor, _UNIT
            if factor.op == "pow" and factor.args[1].op == "num":
                base, exponent = factor.args[0], factor.args[1].value
            exponents[base] = exponents[base] + exponent if base in exponents else exponent
    if not coefficient:
        return ZERO
    parts = [
        base if exponents[base] == 1 else power(base, num(exponents[base]))
        for base in sorted(exponents, key=_rank)
        if exponents[base]
    ]
    if any(_opens_up(part, exponents) for part in parts):
        return mul(num(coefficient), *parts)
    if len(parts) == 1 and parts[0].op == "add" and coefficient != 1:
        split = map(split_coefficient, parts[0].args)
        return node("add", *(_scaled(coefficient * inner, rest) for inner, rest in split))
    return _scaled(
        coefficient, node("mul", *parts) if len(parts) > 1 else parts[0] if parts else ONE
    )


def _opens_up(part: Term, bases: dict[Term, fmpq]) -> bool:
    """Whether joining powers, as in sqrt(2*x)*sqrt(2*x), left something to collect."""
    if part.op == "pow" and part.args[1].op == "num":
        return part.args[0] not in bases
    return part.op in ("num", "mul") or part not in bases


def power(base: Term, exponent: Term) -> Term:
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    if exponent.op == "num":
        k = exponent.value
        if base.op == "num" and (folded := rational_power(base.value, k)) is not None:
            return num(folded)
        if base.op == "mul" and k.q == 1:
            return mul(*(power(factor, exponent) for factor in base.args))
        if base.op == "pow" and base.args[1].op == "num":
            inner = base.args[1].value
            # Only (x^2)^(1/2) and its like can hide a negative x.
            if k.q == 1 or inner.q != 1:
                return power(base.args[0], num(inner * k))
    return node("pow", base, exponent)


def rational_power(base: fmpq, k: fmpq) -> fmpq | None:
    if not base:
        return base if k > 0 else None
    if base == -1 and k.q == 1:
        return fmpq(-1 if k.p % 2 else 1)
    if abs(k.p) * base.height_bits() > MAX_FOLDED_BITS:
        return None
    if k.q != 1:
        if base < 0 or k.q > base.height_bits():
            return None
        root = fmpq(base.p.root(int(k.q)), base.q.root(int(k.q)))
        if root ** int(k.q) != base:
            return None
        base = root
    return base ** int(k.p)


def neg(term: Term) -> Term:
    return mul(MINUS_ONE, term)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def div(numerator: Term, denominator: Term) -> Term:
    return mul(numerator, power(denominator, MINUS_ONE))


def square(term: Term) -> Term:
    return power(term, num(2))


def sqrt(term: Term) -> Term:
    return power(term, HALF)
