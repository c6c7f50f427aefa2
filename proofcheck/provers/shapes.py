"""Ways of taking a tidy term apart, shared by several tactics."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from flint import fmpq

from proofcheck.kernel.arithmetic import add, addends, factors, mul, power, sqrt
from proofcheck.kernel.terms import BINDERS, ONE, ZERO, Term, memoized, num, subterms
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


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace subterms, outermost first."""
    done = dict(replacements)

    def walk(part: Term) -> Term:
        if part not in done:
            inside = part.args and part.op not in BINDERS
            done[part] = rebuild(part.op, *map(walk, part.args)) if inside else part
        return done[part]

    return walk(term)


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
