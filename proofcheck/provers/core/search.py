"""The state of one search, and the way tactics call the kernel's rules and each other."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from flint import arb

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import region
from proofcheck.kernel.rules import subgoals
from proofcheck.kernel.terms import Term

from .probes import Probes
from .shapes import size

Tactic = Callable[["Search", Goal], Step | None]
Solver = Callable[[Goal], Step | None]
_Found = TypeVar("_Found")
MAX_NESTING = 48
ENCLOSURE = Step("enclosure")
# A unit of work is very roughly ten microseconds.
_FIRST_ALLOWANCE = 16_000
_LEAST_ALLOWANCE = 3_000


class OutOfTime(Exception):
    pass


class LooksFalse(Exception):
    """A tactic has seen its goal fail, so no other need be tried."""


class _OutOfWork(Exception):
    pass


class Stall(NamedTuple):
    """Where a tactic could get no further."""

    goal: Goal
    point: dict[str, arb]


class Search:
    """Budgets count work, not time, so the same input gives the same certificate.

    A tactic may spend most of what its caller has left, but not all, so a hopeless line of attack
    cannot starve the next. Each rise in `effort` allows more, and keeps what has been proved.
    """

    def __init__(self, tactics: Callable[[Search, Goal], Sequence[Tactic]], timeout: float) -> None:
        self.tactics = tactics
        self.deadline = time.monotonic() + timeout
        self.effort = 0
        self.stalls: list[Stall] = []
        self.memory: dict[Any, Any] = {}  # for tactics that resume their work at a higher effort
        self._proofs: dict[Goal, Step] = {}
        self._failures: dict[Goal, int] = {}
        self._probes: dict[tuple[tuple[Fact, ...], frozenset[str]], Probes] = {}
        self._nesting = 0
        self.work = 0
        self._limits: list[int] = []

    def tick(self, work: int = 0) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime
        self.work += work
        if work and self._limits and self.work > self._limits[-1]:
            self.work = max(self.work - work, self._limits[-1] + 1)  # refused, so not all spent
            raise _OutOfWork

    def trying(self, attempt: Callable[[], _Found | None]) -> _Found | None:
        """Make one attempt, within its share of the work."""
        left = self._limits[-1] - self.work if self._limits else _FIRST_ALLOWANCE * 4**self.effort
        share = max(left * 9 // 10, min(left, _LEAST_ALLOWANCE))
        self._limits.append(self.work + share)
        try:
            return attempt()
        except (Rejected, TooLarge, _OutOfWork, ArithmeticError):
            return None
        finally:
            self._limits.pop()

    def briefly(self, attempt: Callable[[], _Found | None]) -> _Found | None:
        """A first look, whose failures mean nothing."""
        self._limits.append(self.work + _LEAST_ALLOWANCE)
        try:
            return self.trying(attempt)
        finally:
            self._limits.pop()
            self._failures.clear()

    def unmetered(self, attempt: Callable[[], _Found]) -> _Found:
        """For a fixed line of steps that bounds its own cost. The caller is not charged."""
        saved, self._limits = (self.work, self._limits), []
        try:
            return attempt()
        finally:
            self.work, self._limits = saved

    def budget(self, base: int) -> int:
        return int(base * 5**self.effort)

    def probes(self, goal: Goal) -> Probes:
        key = goal.given, goal.free
        if key not in self._probes:
            self._probes[key] = Probes(*key)
        return self._probes[key]

    def sign(self, goal: Goal, term: Term) -> int:
        """The sign that a term appears to have under the goal's hypotheses, or 0."""
        values = region(goal.given).enclose(term)
        if values.lo >= 0 or values.hi <= 0:
            return 1 if values.lo >= 0 else -1
        return self.probes(goal.showing(term, ">=")).sign(term)

    def solve(self, goal: Goal) -> Step | None:
        if goal in self._proofs:
            return self._proofs[goal]
        self.tick(10 + 3 * size(goal.fact.term))
        if region(goal.given).proves(goal.fact):
            return self._proofs.setdefault(goal, ENCLOSURE)
        if self._failures.get(goal, -1) >= self.effort or self._nesting >= MAX_NESTING:
            return None
        self._failures[goal] = self.effort  # also stops a goal from resting on itself
        if self.looks_false(goal):
            return None
        self._nesting += 1
        try:
            return self.first(goal, *self.tactics(self, goal))
        except LooksFalse:
            self._failures[goal] = sys.maxsize
            return None
        except _OutOfWork:  # it may yet be proved, for a caller with more to spend
            del self._failures[goal]
            raise
        finally:
            self._nesting -= 1

    def is_proved(self, goal: Goal) -> bool:
        return goal in self._proofs

    def has_failed(self, goal: Goal) -> bool:
        return goal in self._failures and goal not in self._proofs

    def remember(self, goal: Goal, proof: Step) -> None:
        self._proofs[goal] = proof

    def looks_false(self, goal: Goal) -> bool:
        if (point := self.probes(goal).against(goal.fact)) is not None:
            self.stalls.append(Stall(goal, point))
        return point is not None

    def first(self, goal: Goal, *tactics: Tactic) -> Step | None:
        for tactic in tactics:
            self.tick(2 + size(goal.fact.term) // 2)
            if proof := self.trying(partial(tactic, self, goal)):
                return self._proofs.setdefault(goal, proof)
        return None

    def by(self, goal: Goal, rule: str, *args: Any, then: Sequence[Solver] = ()) -> Step | None:
        """Apply a rule and prove what it leaves; the last goals with the solvers in `then`."""
        try:
            goals = subgoals(goal, rule, args)
        except (Rejected, TooLarge):
            return None
        self.tick(10 + sum(2 * size(subgoal.fact.term) for subgoal in goals))
        solvers = [self.solve] * (len(goals) - len(then)) + list(then)
        children = []
        for subgoal, solver in zip(goals, solvers, strict=True):
            if not (child := solver(subgoal)):
                return None
            children.append(child)
        return Step(rule, args, tuple(children))

    def enclosing(self, goal: Goal) -> Step | None:
        return ENCLOSURE if region(goal.given).proves(goal.fact) else None

    def having(
        self, goal: Goal, facts: Sequence[Fact], then: Solver, using: Solver | None = None
    ) -> Step | None:
        """Prove the facts, `using` that solver if there is one, and then the goal with them."""
        if not facts:
            return then(goal)
        rest = partial(self.having, facts=facts[1:], then=then, using=using)
        if facts[0] in goal.given:
            return rest(goal)
        return self.by(goal, "have", facts[0], then=[using or self.solve, rest])

    def having_each(self, goal: Goal, facts: Sequence[Fact], then: Solver) -> Step | None:
        """The same for facts that would only be in the way of each other's proofs."""

        def alone(part: Goal) -> Step | None:
            bare = Goal(goal.given, part.fact)
            return self.solve(part) if part == bare else self.generalizing(part, bare, {})

        needed = [fact for fact in facts if not region(goal.given).proves(fact)]
        return self.having(goal, needed, then, using=alone)

    def rewriting(self, goal: Goal, term: Term, then: Solver | None = None) -> Step | None:
        """Prove the goal about an equal term."""
        solver = then or self.solve
        return (
            solver(goal)
            if term is goal.fact.term
            else self.by(goal, "product", term, then=[solver])
        )

    def generalizing(
        self, goal: Goal, general: Goal, values: dict[str, Term], then: Solver | None = None
    ) -> Step | None:
        """Prove a general goal, of which this one is the case at `values`."""
        if not (proof := (then or self.solve)(general)):
            return None
        args = general.given, general.fact, tuple(values.items())
        _, *sides, last = subgoals(goal, "lemma", args)
        children = [
            proof,
            *map(self.solve, sides),
            self.rewriting(last, general.fact.at(values).term),
        ]
        return Step("lemma", args, tuple(filter(None, children))) if all(children) else None
