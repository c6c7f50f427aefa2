"""From a statement to a certificate that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.errors import InputError
from proofcheck.kernel.arithmetic import sub
from proofcheck.kernel.certificate import Certificate, Step, Verdict
from proofcheck.kernel.conditions import goals_for
from proofcheck.kernel.expand import expand
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.judge import beyond, claim_goals, in_domain
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import MINUS_ONE, ONE, ZERO, Term
from proofcheck.kernel.tidy import tidy

from .algebra.premises import by_adding_up
from .analysis.inverses import substituting
from .core.hints import Hint, Split, Substitute
from .core.rounding import plainest_point
from .core.search import Search
from .refutations import Point, breaking_points, completed


def proof(
    search: Search,
    statement: Statement,
    hints: Sequence[Hint] = (),
    constant: Term | None = None,
    threshold: Term | None = None,
) -> Certificate | None:
    point = domain_point(search, statement, threshold)
    order = hypothesis_order(search, statement, threshold)
    if point is None or order is None:
        return None
    for goal in claim_goals(statement, constant or ONE, threshold or ZERO) if hints else ():
        if step := _hinted(search, goal, hints):
            search.remember(goal, step)
    premises = tuple(
        dict.fromkeys(h.premise for h in hints if not isinstance(h, Split | Substitute))
    )
    draft = Certificate(statement, Verdict.PROVED, point, (), order, constant, threshold, premises)
    if not (certificate := completed(search, draft)):
        return None
    cited = {s.args[0] for step in certificate.steps for s in step.walk() if s.rule == "premise"}
    return replace(certificate, premises=tuple(p for p in premises if p in cited))


def domain_point(
    search: Search, statement: Statement, threshold: Term | None = None
) -> Point | None:
    """A point at which the hypotheses hold. It is an error if they are seen to admit none."""
    nothing = Goal((*statement.facts, *beyond(statement, threshold)), Fact(MINUS_ONE, ">"))
    if (key := ("point", nothing)) not in search.memory:
        for point in _domain_candidates(search, nothing, frozenset(statement.variables)):
            if all(map(search.solve, in_domain(statement, point, threshold))):
                search.memory[key] = point
                break
        else:
            if search.solve(Goal(statement.facts, nothing.fact)):
                raise InputError(
                    "the hypotheses contradict each other: no point satisfies them all"
                )
    return search.memory.get(key)


def _domain_candidates(search: Search, nothing: Goal, names: frozenset[str]) -> Iterator[Point]:
    yield plainest_point(nothing.given, names)
    yield from breaking_points(search, nothing, names, thorough=False)
    for k, fact in enumerate(nothing.given):  # as a goal to break, a hypothesis guides the descent
        if len(fact.term.free) > 1 or fact.kind == "=":
            others = nothing.given[:k] + nothing.given[k + 1 :]
            yield from breaking_points(search, Goal(others, fact.opposite()), names, thorough=True)


def hypothesis_order(
    search: Search, statement: Statement, threshold: Term | None
) -> tuple[int, ...] | None:
    """An order in which each hypothesis has a value wherever the earlier ones hold."""
    hypotheses, names = statement.hypotheses, frozenset(statement.variables)
    waiting = sorted(range(len(hypotheses)), key=lambda k: bool(hypotheses[k].conditions))
    order, given = [], beyond(statement, threshold)
    while waiting:
        ready = (
            k
            for k in waiting
            if all(map(search.solve, goals_for(given, hypotheses[k].conditions, names)))
        )
        if (k := next(ready, None)) is None:
            return None
        waiting.remove(k)
        order.append(k)
        given = tuple(dict.fromkeys((*given, *hypotheses[k].facts)))
    return tuple(order)


def _hinted(search: Search, goal: Goal, hints: Sequence[Hint]) -> Step | None:
    if not hints:
        return search.enclosing(goal) or by_adding_up(search, goal) or search.solve(goal)
    hint = hints[0]

    def rest(subgoal: Goal) -> Step | None:
        return _hinted(search, subgoal, hints[1:])

    if isinstance(hint, Split):
        gap = sub(tidy(expand(hint.right)), tidy(expand(hint.left)))
        return search.by(goal, "split", Fact(gap, ">="), then=[rest, rest])
    if isinstance(hint, Substitute):
        return substituting(search, goal, hint.name, tidy(expand(hint.value)), rest)
    values = tuple((name, tidy(expand(value))) for name, value in hint.values)

    def using(subgoal: Goal, part: int) -> Step | None:
        if part == len(hint.premise.parts):
            return rest(subgoal)
        return search.by(
            subgoal, "premise", hint.premise, part, values, then=[lambda g: using(g, part + 1)]
        )

    return using(goal, 0)
