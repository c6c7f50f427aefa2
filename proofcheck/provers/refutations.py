"""From suspicious points to certificates that a statement is false or undefined."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from proofcheck.kernel.arithmetic import sub
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.conditions import Condition, goals_for
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.judge import obligations
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term
from proofcheck.kernel.tidy import tidy

from .core.search import Search
from .counterexamples.matrices import negative_directions

Point = Mapping[str, Term]
_ATTEMPTS = 12


def completed(search: Search, draft: Certificate) -> Certificate | None:
    """The draft with a proof of each of its obligations."""
    try:
        goals = obligations(draft)
    except Rejected:
        return None
    steps = []
    for goal in goals:
        if not (step := search.solve(goal)):
            return None
        steps.append(step)
    return replace(draft, steps=tuple(steps))


def breaking_points(
    search: Search, goal: Goal, names: frozenset[str], thorough: bool
) -> Iterator[Point]:
    if region(goal.given).proves(goal.fact):
        return
    if not names | goal.free:
        yield {}
        return
    from .counterexamples.witnesses import (
        Hunt,  # loads numpy, which claims about numbers do not need
    )

    try:
        yield from islice(Hunt(search, goal, names).candidates(thorough), _ATTEMPTS)
        yield from negative_directions(search, goal, names) if thorough else ()
    except (Rejected, TooLarge):
        return


def counterexample(search: Search, statement: Statement, thorough: bool) -> Certificate | None:
    if statement.large:
        return None
    names = frozenset(statement.variables)
    for goal in _conditions(statement):
        if not search.is_proved(goal):
            for point in breaking_points(search, goal, names, thorough):
                if certificate := _undefined_at(search, statement, point):
                    return certificate
    for k, part in enumerate(statement.parts):
        goal = Goal(statement.facts, part.fact).assuming(*part.extra)
        if part.relation.op == "O":
            lhs, rhs = map(tidy, part.relation.args)
            goal = Goal(statement.facts, Fact(rhs, ">")).assuming(
                Fact(sub(apply("abs", lhs), rhs), ">")
            )
        if not search.is_proved(goal):
            for point in breaking_points(search, goal, names, thorough):
                draft = Certificate(statement, Verdict.REFUTED, point, choices=(k,))
                if certificate := completed(search, draft) or _undefined_at(
                    search, statement, point
                ):
                    return certificate
    return None


def _conditions(statement: Statement) -> Iterator[Goal]:
    names = frozenset(statement.variables)
    for hypothesis in statement.hypotheses:
        others = [h for h in statement.hypotheses if h.conditions != hypothesis.conditions]
        given = tuple(fact for other in others for fact in other.facts)
        yield from goals_for(given, (c for c in hypothesis.conditions if c.necessary), names)
    yield from goals_for(statement.facts, (c for c in statement.conditions if c.necessary), names)


def _undefined_at(search: Search, statement: Statement, point: Point) -> Certificate | None:
    def first_failure(conditions: tuple[Condition, ...]) -> int:
        for k, condition in enumerate(conditions):
            goals = goals_for((), [condition], frozenset(statement.variables), point)
            if not all(map(search.solve, goals)):
                return k
        return -1

    groups = [*(hypothesis.conditions for hypothesis in statement.hypotheses), statement.conditions]
    choices = tuple(map(first_failure, groups))
    if max(choices[:-1], default=-1) >= 0:
        choices = (*choices[:-1], -1)
    return completed(search, Certificate(statement, Verdict.UNDEFINED, point, choices=choices))
