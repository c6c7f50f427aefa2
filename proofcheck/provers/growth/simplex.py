"""Exact linear programming: the cheapest non-negative combination of columns that hits a target."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from flint import fmpq

_Key = TypeVar("_Key", bound=Hashable)
_Row = dict[int, fmpq]
_TARGET = -1
_ZERO = fmpq(0)


class Solution(NamedTuple, Generic[_Key]):
    """The positive weights by column. If there are none, `ray` is a direction y that says why:
    y·target > 0 while y·column <= 0 for every column."""

    weights: dict[int, fmpq] | None
    ray: dict[_Key, fmpq]


def cheapest(
    columns: Sequence[Mapping[_Key, fmpq]], costs: Sequence[fmpq], target: Mapping[_Key, fmpq]
) -> Solution[_Key]:
    """If the cost has no least value, the weights still hit the target."""
    count = len(columns)
    equations: dict[_Key, _Row] = {key: {_TARGET: value} for key, value in target.items() if value}
    for j, column in enumerate(columns):
        for key, value in column.items():
            if value:
                equations.setdefault(key, {})[j] = value
    signs = [-1 if row.get(_TARGET, _ZERO) < 0 else 1 for row in equations.values()]
    rows = [
        {j: sign * value for j, value in row.items()}
        for sign, row in zip(signs, equations.values(), strict=True)
    ]
    # Each equation starts with a slack of its own, and the first objective drives them all to 0.
    shortfall: _Row = {}
    for i, row in enumerate(rows):
        _subtract(shortfall, row, fmpq(1))
        row[count + i] = fmpq(1)
    basis, cost = list(range(count, count + len(rows))), dict(enumerate(costs))
    while _improve(rows, basis, [shortfall, cost], count, lambda j: shortfall.get(j, _ZERO) < 0):
        pass
    if shortfall.get(_TARGET):
        prices = (sign * (1 - shortfall.get(count + i, _ZERO)) for i, sign in enumerate(signs))
        return Solution(None, dict(zip(equations, prices, strict=True)))
    while _improve(
        rows, basis, [cost], count, lambda j: j not in shortfall and cost.get(j, _ZERO) < 0
    ):
        pass
    return Solution({j: r[_TARGET] for j, r in zip(basis, rows, strict=True) if _TARGET in r}, {})


def _improve(
    rows: list[_Row],
    basis: list[int],
    objectives: list[_Row],
    count: int,
    helps: Callable[[int], bool],
) -> bool:
    """One pivot by Bland's rule, which cannot cycle."""
    entering = next(filter(helps, range(count)), None)
    limits = [
        (row.get(_TARGET, _ZERO) / row[entering], basis[i], i)
        for i, row in enumerate(rows)
        if entering in row and row[entering] > 0
    ]
    if entering is None or not limits:
        return False
    i = min(limits)[2]
    scale = rows[i][entering]
    rows[i], basis[i] = {j: value / scale for j, value in rows[i].items()}, entering
    for row in (*rows, *objectives):
        if row is not rows[i] and entering in row:
            _subtract(row, rows[i], row[entering])
    return True


def _subtract(row: _Row, other: _Row, times: fmpq) -> None:
    for j, value in other.items():
        if rest := row.get(j, _ZERO) - times * value:
            row[j] = rest
        else:
            row.pop(j, None)
