"""Statements, and what they mean in terms of facts.

A statement says: for all values of the fixed names there are C > 0 and a threshold such that,
for all values of the other variables, the hypotheses imply the claims, and all of them have
values. C occurs only in `O`, the threshold only in `large`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from proofcheck.errors import InputError

from .arithmetic import add, addends, mul, neg, split_coefficient, sub
from .conditions import INSIDE, Condition, definedness
from .errors import TooLarge
from .expand import comparison, conjuncts, expand, members, variable_names
from .functions import FUNCTIONS, PIECEWISE, apply
from .goals import Fact, as_fact, integrality
from .terms import ZERO, Term, fresh, node, num, subterms, var
from .tidy import at, tidy

SHAPES = frozenset({"increasing", "decreasing", "convex", "concave"})
MAX_ROWS = 200
CONSTANT = var("the constant")
_NAME = re.compile(r"[^\W\d]\w*'*")


class Hypothesis(NamedTuple):
    facts: tuple[Fact, ...]
    conditions: tuple[Condition, ...]


class Part(NamedTuple):
    """One expanded comparison that a statement claims, or O(lhs, rhs)."""

    relation: Term
    extra: tuple[Fact, ...] = ()  # about variables that only this part has
    copies: tuple[tuple[str, Term], ...] = ()  # (x, y): y is a further value of x in the domain

    @property
    def fact(self) -> Fact:
        if self.relation.op != "O":
            return as_fact(self.relation)
        lhs, rhs = map(tidy, self.relation.args)
        return Fact(sub(mul(CONSTANT, rhs), apply("abs", lhs)), ">=")


@dataclass(frozen=True)
class Statement:
    claims: tuple[Term, ...]
    given: tuple[Term, ...] = ()
    fixed: tuple[str, ...] = ()

    @cached_property
    def definitions(self) -> tuple[Term, ...]:
        """Every definition in use, each after those that it uses."""
        parts = list(subterms(*self.given, *self.claims))
        found = [part for part in parts if part.op in ("define", "operator")]
        variables = {part.name for part in parts if part.op == "var"}
        names = [definition.name for definition in found]
        for name in (*sorted(variables), *names, *self.fixed):
            if not _NAME.fullmatch(name) or name == "pi":
                raise InputError(f"{name!r} cannot be used as a name")
        for name in names:
            if names.count(name) > 1 or name in variables or name in FUNCTIONS or name in PIECEWISE:
                raise InputError(f"the name {name} has two meanings")
        return tuple(found)

    @cached_property
    def _written(self) -> tuple[Term, ...]:
        self.definitions  # noqa: B018  (refuses names that would mislead a reader)
        return conjuncts(node("and", *self.given))

    @cached_property
    def large(self) -> tuple[str, ...]:
        """The variables that need only be large enough."""
        found = (variable_names(h.args) for h in self._written if h.op == "large")
        return tuple(name for names in found for name in names)

    @cached_property
    def finite(self) -> dict[str, list[Term]]:
        """The variables that range over finite sets, with their tidy values."""
        sets = (h.args for h in self._written if h.op == "in" and len(h.args) == 2)
        found = {variable_names((x,))[0]: members(values) for x, values in sets}
        if any(value.free for values in found.values() for value in values):
            raise InputError("the members of a set must be constants")
        return {name: list(dict.fromkeys(map(tidy, values))) for name, values in found.items()}

    def membership(self, name: str) -> Fact:
        return _membership(var(name), self.finite[name])

    @cached_property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        return tuple(_hypothesis(h) for h in self._written if h.op != "large")

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(dict.fromkeys(fact for h in self.hypotheses for fact in h.facts))

    @cached_property
    def _claimed(self) -> list[Term]:
        claimed = list(map(_expanded, conjuncts(node("and", *self.claims))))
        if not claimed or any(claim.op in ("in", "integer", "large") for claim in claimed):
            raise InputError("a claim must compare two sides; ranges belong in the hypotheses")
        return claimed

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """What the claims need in order to have values."""
        return definedness(node("and", *self._claimed))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        written = [_expanded(h) for h in self._written]
        names = node("and", *written, *self._claimed).free
        return tuple(sorted(name for name in names if INSIDE not in name))

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for claim in self._claimed for part in self._parts(claim))

    @property
    def has_constant(self) -> bool:
        return any(claim.op == "O" for claim in self._claimed)

    def _parts(self, claim: Term) -> Iterator[Part]:
        if claim.op == "psd":
            yield from self._semidefinite([row.args for row in claim.args[0].args])
        elif claim.op in SHAPES:
            yield self._shape(claim.op, tidy(claim.args[0]), claim.args[1])
        else:
            yield Part(claim)

    def _semidefinite(self, rows: list[tuple[Term, ...]]) -> Iterator[Part]:
        size = range(len(rows))
        for i in size:
            for j in range(i):
                if tidy(rows[i][j]) is not tidy(rows[j][i]):
                    yield Part(node("=", rows[i][j], rows[j][i]))
        v = [fresh(f"v{i + 1}", self.variables) for i in size]
        form = add(*(mul(v[i], v[j], tidy(rows[i][j])) for i in size for j in size))
        yield Part(node(">=", form, ZERO))

    def _shape(self, shape: str, body: Term, x: Term) -> Part:
        """By the definition, on two or three points of the domain. No derivative is needed."""
        if x.name in self.large or x.name in self.fixed:
            raise InputError(f"{x.name} cannot be large or fixed in a claim of {shape}")
        points = [x]
        for _ in range(1 if shape.endswith("creasing") else 2):
            points.append(fresh(points[-1].name + "'", self.variables))
        extra = [fact.at({x.name: y}) for y in points[1:] for fact in self.facts]
        extra += [Fact(sub(right, left), ">") for left, right in pairwise(points)]
        f = [at(body, {x.name: y}) for y in points]
        if len(points) == 2:
            lower, upper = f
        else:
            a, b, c = points
            lower, upper = mul(sub(c, a), f[1]), add(mul(sub(c, b), f[0]), mul(sub(b, a), f[2]))
        relation = "<=" if shape in ("increasing", "convex") else ">="
        copies = tuple((x.name, y) for y in points[1:])
        return Part(node(relation, lower, upper), tuple(extra), copies)


def _expanded(relation: Term) -> Term:
    op, args = relation.op, relation.args
    if op in SHAPES and len(args) == 2:
        return node(op, expand(args[0]), var(*variable_names(args[1:])))
    if op == "psd" and len(args) == 1:
        rows = args[0].args
        if len(rows) > MAX_ROWS:
            raise TooLarge(f"a matrix may have at most {MAX_ROWS} rows")
        square = all(row.op == "row" and len(row.args) == len(rows) for row in rows)
        if args[0].op != "matrix" or not rows or not square:
            raise InputError("psd needs a square matrix")
        return node(op, node("matrix", *(node("row", *map(expand, row.args)) for row in rows)))
    if op == "in" and len(args) == 2:
        return node(op, expand(args[0]), *members(args[1]))
    if (op, len(args)) in (("O", 2), ("integer", 1), ("large", 1)):
        return node(op, *map(expand, args))
    return comparison(relation)


def _hypothesis(written: Term) -> Hypothesis:
    relation = _expanded(written)
    args = [tidy(arg) for arg in relation.args if written.op in ("in", "integer")]
    if written.op == "in":
        facts = [_membership(args[0], args[1:])]
    elif written.op == "integer":
        facts = [integrality(args[0])]
    else:
        facts = _without_abs(as_fact(comparison(written)))
    return Hypothesis(tuple(facts), definedness(relation))


def _membership(x: Term, values: list[Term]) -> Fact:
    return Fact(mul(*(sub(x, value) for value in dict.fromkeys(values))), "=")


def _without_abs(fact: Fact) -> list[Fact]:
    """|u| <= c says u <= c and -u <= c, which are bounds that rules can use."""
    for addend in addends(fact.term) if fact.kind in (">=", ">") else ():
        coefficient, rest = split_coefficient(addend)
        if rest.op == "abs" and coefficient < 0:
            others, u = sub(fact.term, addend), mul(num(coefficient), rest.args[0])
            return [Fact(add(others, u), fact.kind), Fact(add(others, neg(u)), fact.kind)]
    return [fact]
