"""Guesses at how large is large enough."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.arithmetic import add, div, mul, power
from proofcheck.kernel.conditions import goals_for
from proofcheck.kernel.functions import apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.judge import beyond
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ONE, Term, num, var
from proofcheck.kernel.tidy import tidy

from ..core.chart import variable_range
from ..core.search import Search

_EXPONENTS = (*range(1, 10), 12, 16, 20, 30, 50, 100, 300)


def thresholds(search: Search, statement: Statement) -> Iterator[Term | None]:
    """The least power of ten from which all looks well, and then formulas in the fixed names."""
    if not statement.large:
        yield None
        return
    if (key := ("threshold", statement)) not in search.memory:
        search.memory[key] = 0
        for k in reversed(range(len(_EXPONENTS))):
            if not _looks_large(search, statement, num(10 ** _EXPONENTS[k])):
                search.memory[key] = k + 1
                break
    first = search.memory[key]
    numbers = [num(10**k) for k in _EXPONENTS[first : first + 1 + search.effort * 2 : 2]]
    formulas = []
    if sizes := _sizes(statement):
        exponents = (1, 2, 4)[: 2 + search.effort]
        formulas = [mul(num(100), power(add(ONE, *sizes), num(k))) for k in exponents]
    yield from (*numbers, *formulas) if first == 0 else (*formulas, *numbers) or [num(10)]


def _sizes(statement: Statement) -> list[Term]:
    """What is large when a fixed name is extreme."""
    sizes = []
    for name in sorted(set(statement.fixed) & set(statement.variables) - set(statement.large)):
        values, x = variable_range(statement.facts, name), var(name)
        if not values.bounded:
            sizes.append(x if values.lo >= 0 else apply("abs", x))
        if values.positive and values.lo == 0:
            sizes.append(div(ONE, x))
    return sizes


def _looks_large(search: Search, statement: Statement, threshold: Term) -> bool:
    given = (*beyond(statement, threshold), *statement.facts)
    goals = goals_for(given, statement.conditions, frozenset(statement.variables))
    for part in statement.parts:
        is_order = part.relation.op == "O"
        fact = Fact(tidy(part.relation.args[1]), ">=") if is_order else part.fact
        goals.append(Goal(given, fact).assuming(*part.extra))
    return not any(search.probes(goal).against(goal.fact) for goal in goals)
