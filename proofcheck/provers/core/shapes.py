"""Ways of taking a tidy term apart, shared by several tactics."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from flint import fmpq

from proofcheck.kernel.arithmetic import add, addends, factors, mul, power, sqrt
from proofcheck.kernel.functions import exp
from proofcheck.kernel.taylor import replaced as replaced
from proofcheck.kernel.terms import BINDERS, MINUS_ONE, ONE, ZERO, Term, memoized, num, subterms
from proofcheck.kernel.tidy import rebuild

_ALGEBRAIC = ("num", "var", "add", "mul", "abs")


@memoized
def size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def is_transcendental(atom: Term) -> bool:
    """Whether the outermost operation of a term with variables is not algebraic."""
    if atom.op == "pow":
        k = atom.args[1]
        return bool(atom.free) and (k.op != "num" or k.value.q > 240)
    return bool(atom.free) and atom.op not in _ALGEBRAIC


@memoized
def transcendental_parts(term: Term) -> tuple[Term, ...]:
    return tuple(filter(is_transcendental, open_subterms(term)))


def open_subterms(term: Term) -> list[Term]:
    """The subterms outside any binder, innermost first."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if part not in found:
            for arg in part.args if part.op not in BINDERS else ():
                visit(arg)
            found[part] = None

    visit(term)
    return list(found)


def mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply a change to every subterm outside any binder, innermost first."""
    done: dict[Term, Term] = {}
    for part in open_subterms(term):
        changed = part.op not in BINDERS and any(done[arg] is not arg for arg in part.args)
        done[part] = change(
            rebuild(part.op, *(done[arg] for arg in part.args)) if changed else part
        )
    return done[term]


def base_and_exponent(factor: Term) -> tuple[Term, fmpq]:
    if factor.op == "pow" and factor.args[1].op == "num":
        return factor.args[0], factor.args[1].value
    return factor, fmpq(1)


def collected(polynomial: Term, is_key: Callable[[Term], bool]) -> dict[Term, Term]:
    """An expanded sum as {product of key factors: coefficient}."""
    groups: dict[Term, list[Term]] = {}
    for addend in addends(polynomial):
        keys = [factor for factor in factors(addend) if is_key(factor)]
        rest = [factor for factor in factors(addend) if factor not in keys]
        groups.setdefault(mul(*keys), []).append(mul(*rest))
    return {key: add(*parts) for key, parts in groups.items()}


def is_square_root(factor: Term) -> bool:
    return factor.op == "abs" or base_and_exponent(factor)[1].q == 2


def radical_parts(polynomial: Term) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Ways to write an expanded sum as a + b*root, with root >= 0, and the square of the root."""
    monomials = [key for key in collected(polynomial, is_square_root) if key is not ONE]
    bases = {base_and_exponent(f)[0] for key in monomials for f in factors(key)}
    outermost_first = sorted(bases, key=lambda base: (not base.free, -base.depth, base.rank))
    together = [[base_and_exponent(f)[0] for f in factors(key)] for key in monomials]
    groups = together if len({frozenset(g) for g in together}) == 1 else []
    for group in (*groups[:1], *([base] for base in outermost_first)):
        root = mul(*(base if base.op == "abs" else sqrt(base) for base in group))
        squared = mul(*(power(b.args[0], num(2)) if b.op == "abs" else b for b in group))
        odd = [
            t
            for t in addends(polynomial)
            if any(is_square_root(f) and base_and_exponent(f)[0] is group[0] for f in factors(t))
        ]
        even = [t for t in addends(polynomial) if t not in odd]
        yield add(ZERO, *even), add(*(mul(t, power(root, num(-1))) for t in odd)), root, squared


@memoized
def as_quotient(term: Term) -> tuple[Term, dict[Term, fmpq]]:
    """A numerator, not multiplied out, and the bases of the denominator with their exponents."""
    if term.op == "add":
        parts = [as_quotient(arg) for arg in term.args]
        common: dict[Term, fmpq] = {}
        for _, below in parts:
            common |= {base: max(k, common.get(base, k)) for base, k in below.items()}
        tops = (
            mul(top, multiplied(common), power(multiplied(below), MINUS_ONE))
            for top, below in parts
        )
        return add(*tops), common
    above: list[Term] = []
    under: list[Term] = []
    for base, k in map(base_and_exponent, factors(term)):
        whole = base.op == "add" and k.q == 1
        top, below = as_quotient(base) if whole else (base, {})
        for piece, e in ((top, k), *((b, -k * e) for b, e in below.items())):
            (under if e < 0 and piece.free else above).append(power(piece, num(e)))
    product = factors(power(mul(*under), MINUS_ONE))
    constants = [power(factor, MINUS_ONE) for factor in product if not factor.free]
    return mul(*above, *constants), dict(base_and_exponent(f) for f in product if f.free)


def multiplied(powers: dict[Term, fmpq]) -> Term:
    return mul(*(power(base, num(k)) for base, k in powers.items()))


def multiplied_out(term: Term) -> Term:
    """Products and small powers of sums distributed, unless that makes the term much longer."""

    def pieces(part: Term) -> list[Term]:
        base, k = base_and_exponent(part)
        if part.op == "add":
            return [piece for arg in part.args for piece in pieces(arg)]
        if part.op == "mul" or (base.op == "add" and k in (2, 3, 4)):
            parts = list(map(pieces, part.args if part.op == "mul" else [base] * int(k)))
            if prod(map(len, parts)) <= 32:
                return [mul(*choice) for choice in product(*parts)]
        return [part]

    return add(*pieces(term))


def with_joined_exponentials(term: Term) -> Term:
    """exp(a)^k * exp(b) as exp(k*a + b), which undoes what the normal form takes apart."""

    def joined(part: Term) -> Term:
        pairs = [base_and_exponent(factor) for factor in factors(part)]
        exponents = [mul(num(k), base.args[0]) for base, k in pairs if base.op == "exp"]
        others = (power(base, num(k)) for base, k in pairs if base.op != "exp")
        return mul(exp(add(*exponents)), *others) if exponents else part

    return mapped(term, joined)
