"""Terms: an immutable graph in which equal terms are the same object.

A term is an operator and its arguments. As written, it may use:

    num, var                    `value` is the rational, `name` the name
    add, mul                    any number of arguments
    neg, div, pow
    exp, log, pi, ...           the functions of `functions.FUNCTIONS`
    call(definition, *args)     where the definition is define(body, *parameters) or
                                operator(body, *parameters), with a `name`
    sum(body, x, values)        values is set(*terms) or range(first, last)
    subs(body, x, a, y, b, ...) all at once
    diff(body, x)
    cases(condition, value, condition, value, ..., otherwise?)
    root(equation, x, lo, hi)   the only solution with lo < x < hi
    integral(body, x, lo, hi)
    expect(body, z)             z is a standard Gaussian

Relations are terms too:

    <=, <, >=, >, =, !=, and    anywhere
    in(x, set), integer(x), large(x)                                   in hypotheses
    O(lhs, rhs), psd(matrix(*row(*entries))), increasing(body, x),
    decreasing, convex, concave                                        in claims
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq, fmpz

from .errors import TooLarge

MAX_DEPTH = 600
MAX_DIGITS = 100_000
MAX_VARIABLES = 2000
_MAX_NUMBER_BITS = int(MAX_DIGITS * 3.32)
BINDERS = frozenset({"root", "integral", "expect"})
COMPARISONS = frozenset({"<=", "<", ">=", ">", "=", "!="})

# Walking a term takes a few frames for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 12 * MAX_DEPTH))

_P = ParamSpec("_P")
_R = TypeVar("_R")


def memoized(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Remember results, so that a walk visits a shared subterm once."""
    return cast("Callable[_P, _R]", lru_cache(maxsize=1 << 17)(function))


class Term:
    """Built only by `node`, `num` and `var`. Compare with `is`."""

    __slots__ = ("__weakref__", "args", "depth", "free", "name", "op", "rank", "value")

    op: str
    args: tuple[Term, ...]
    name: str
    value: fmpq
    free: frozenset[str]  # exact only once the term is expanded
    depth: int
    rank: int  # an arbitrary order that is the same in every run

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "num":
            return num, (self.value,)
        return _intern, (self.op, self.args, self.name)

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return self.name or str(self.value)
        return f"{self.name or self.op}({', '.join(map(repr, self.args))})"


_TERMS: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_RANKS = 2**61 - 1
_CLOSED: frozenset[str] = frozenset()


def _intern(op: str, args: tuple[Term, ...], name: str) -> Term:
    key = (op, args, name)
    if (term := _TERMS.get(key)) is not None:
        return term
    free = frozenset([name]) if op == "var" else _CLOSED
    depth, rank = 0, crc32(f"{op} {name}".encode())
    for arg in args:
        if not arg.free <= free and len(free := free | arg.free) > MAX_VARIABLES:
            raise TooLarge(f"the expression has more than {MAX_VARIABLES} variables")
        depth = max(depth, arg.depth)
        rank = (rank + arg.rank) * 0x9E3779B97F4A7C15 % _RANKS
    if depth >= MAX_DEPTH:
        raise TooLarge(f"the expression is nested more than {MAX_DEPTH} levels deep")
    if op in BINDERS and len(args) > 1:
        free = (args[0].free - args[1].free).union(*(end.free for end in args[2:]))
    term = _TERMS[key] = Term()
    term.op, term.args, term.name = op, args, name
    term.free, term.depth, term.rank = free, depth + 1, rank
    return term


def node(op: str, *args: Term, name: str = "") -> Term:
    """The term exactly as given: nothing is simplified."""
    return _intern(op, args, name)


def var(name: str) -> Term:
    return _intern("var", (), name)


def num(value: int | fmpz | fmpq) -> Term:
    exact = fmpq(value)
    key = (int(exact.p), int(exact.q))
    if (term := _TERMS.get(key)) is None:
        if exact.height_bits() > _MAX_NUMBER_BITS:
            raise TooLarge(f"a number would have {MAX_DIGITS} digits or so, which is too many")
        term = _TERMS[key] = Term()
        term.op, term.args, term.name, term.value = "num", (), "", exact
        term.free, term.depth, term.rank = _CLOSED, 1, (key[0] * 1000003 + key[1]) % _RANKS
    return term


ZERO, ONE, TWO, MINUS_ONE, HALF = num(0), num(1), num(2), num(-1), num(fmpq(1, 2))
PI = node("pi")


def subterms(*terms: Term) -> Iterator[Term]:
    """Every distinct subterm once, arguments before the terms that hold them."""
    seen: set[Term] = set()
    stack = [(term, False) for term in reversed(terms)]
    while stack:
        term, opened = stack.pop()
        if opened:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args))


def fresh(name: str, taken: Container[str]) -> Term:
    while name in taken:
        name += "'"
    return var(name)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables of an expanded term, all at once and without capture."""
    done: dict[Term, Term] = {}

    def walk(term: Term) -> Term:
        if term.free.isdisjoint(values):
            return term
        if term.op == "var":
            return values[term.name]
        if term not in done:
            if term.op in BINDERS:
                body, bound, *ends = term.args
                inner = {name: values[name] for name in body.free - bound.free if name in values}
                taken = (body.free - bound.free).union(*(new.free for new in inner.values()))
                renamed = fresh(bound.name, taken)
                body = substitute(body, {**inner, bound.name: renamed})
                done[term] = node(term.op, body, renamed, *map(walk, ends))
            else:
                done[term] = node(term.op, *map(walk, term.args), name=term.name)
        return done[term]

    return walk(term)
