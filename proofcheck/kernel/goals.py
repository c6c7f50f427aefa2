"""Facts and goals, which rules work on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .arithmetic import neg, sub
from .errors import Rejected
from .functions import apply
from .terms import Term
from .tidy import at, tidy

SIGNS = (">=", ">", "=", "!=")


class Fact(NamedTuple):
    """A tidy term compared with zero.

    Two more kinds say that a binder has a value: "unique" for a root and "integrable".
    """

    term: Term
    kind: str

    def at(self, values: Mapping[str, Term]) -> Fact:
        return Fact(at(self.term, values), self.kind)

    def opposite(self) -> Fact:
        if self.kind in (">=", ">"):
            return Fact(neg(self.term), ">" if self.kind == ">=" else ">=")
        if self.kind in ("=", "!="):
            return Fact(self.term, "!=" if self.kind == "=" else "=")
        raise Rejected(f"'{self.kind}' cannot be denied")


class Goal(NamedTuple):
    """Holds if `fact` is true at every point where `given` is true and `fact` has a value."""

    given: tuple[Fact, ...]
    fact: Fact

    def assuming(self, *facts: Fact) -> Goal:
        return Goal(tuple(dict.fromkeys((*self.given, *facts))), self.fact)

    def showing(self, term: Term, kind: str) -> Goal:
        return Goal(self.given, Fact(term, kind))

    def at(self, values: Mapping[str, Term]) -> Goal:
        return Goal((), self.fact.at(values)).assuming(*(fact.at(values) for fact in self.given))

    @property
    def free(self) -> frozenset[str]:
        return self.fact.term.free.union(*(fact.term.free for fact in self.given))


def as_fact(relation: Term) -> Fact:
    """The fact that an expanded comparison states."""
    left, right = map(tidy, relation.args)
    if relation.op in ("<=", "<"):
        return Fact(sub(right, left), relation.op.replace("<", ">"))
    return Fact(sub(left, right), relation.op)


def integrality(term: Term) -> Fact:
    return Fact(sub(term, apply("floor", term)), "=")
