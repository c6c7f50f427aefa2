"""Certificates: a statement, a verdict and the choices that prove it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from .statement import Statement
from .terms import Term, var

# The variable of a path. It runs through the positive integers to infinity.
TIME = var("τ")


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    UNKNOWN = "unknown"
    TESTED = "tested"
    FAILED = "failed"
    ASSUMED = "assumed"

    def __bool__(self) -> bool:
        raise TypeError("a verdict has no truth value: compare it, as in verdict == 'proved'")


class Step(NamedTuple):
    """A rule, its arguments, and a proof of each goal that it leaves."""

    rule: str
    args: tuple[Any, ...] = ()
    children: tuple[Step, ...] = ()

    def walk(self) -> Iterator[Step]:
        stack = [self]
        while stack:
            yield (step := stack.pop())
            stack.extend(step.children)


@dataclass(frozen=True)
class Certificate:
    """`judge.judge` says whether it is right; holding one proves nothing."""

    statement: Statement
    verdict: Verdict  # proved, refuted or undefined; or assumed, which needs nothing below
    # A point of the domain if proved, else the counterexample: a path if it mentions TIME.
    point: Mapping[str, Term] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()  # one for each of `judge.obligations`
    # If proved, the order in which hypotheses get their values. If refuted, the part that fails.
    # If undefined, for each hypothesis and then the claims, a condition that fails or -1.
    choices: tuple[int, ...] = ()
    constant: Term | None = None
    threshold: Term | None = None
    premises: tuple[Statement, ...] = ()
    label: str = ""  # where the statement stands in its paper; not part of what is proved

    @property
    def is_path(self) -> bool:
        return any(TIME.name in value.free for value in self.point.values())
