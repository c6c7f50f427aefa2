"""Quadratic forms through their matrices of numbers: directions that refute, and rounding."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, combinations_with_replacement

from flint import ctx, fmpq, fmpq_mat

from proofcheck.kernel.arithmetic import add, mul, square, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.terms import HALF, ZERO, Term, num, var

from ..core import probes
from ..core.numbers import exact, simplest
from ..core.search import Search, Solver
from ..core.shapes import transcendental_parts

Entries = dict[tuple[int, int], Term]
_SAMPLES, _MAX_DIGITS = 12, 30
_NEARBY = fmpq(1, 2**20)
_GRAIN = fmpq(1, 2**100)  # of the largest entry; the kernel's enclosures are finer than this


def negative_directions(
    search: Search, goal: Goal, names: frozenset[str]
) -> Iterator[Mapping[str, Term]]:
    """Points at which a form is negative, for a few values of its other variables."""
    unbound = goal.fact.term.free.difference(*(fact.term.free for fact in goal.given))
    vector = sorted(x for x in unbound if _is_quadratic_in(goal.fact.term, x))
    if goal.fact.kind != ">=" or len(vector) < 3 or not (entries := _entries(goal, vector)):
        return
    others = probes.Probes(goal.given, (names | goal.free).difference(vector))
    for sample in (*others.edges[:_SAMPLES], *others.points[:_SAMPLES]):
        search.tick()
        middles = {x: exact(value.mid()) for x, value in sample.items()}
        point = {x: num(simplest(m - _NEARBY, m + _NEARBY)) for x, m in middles.items()}
        matrix = _numbers(entries, len(vector), point)
        if matrix is not None and (direction := _negative_direction(matrix)):
            yield point | dict(zip(vector, map(num, direction), strict=True))


def by_rounding(search: Search, goal: Goal, vector: Sequence[str], then: Solver) -> Step | None:
    """A matrix of constants is a rational one just below it, plus forms in two variables."""
    if goal.fact.term.free != set(vector) or not (entries := _entries(goal, vector)):
        return None
    if (matrix := _numbers(entries, len(vector), {})) is None:
        return None
    grain = _GRAIN * max(map(abs, matrix.entries()))
    rounded, errors = [], []
    for (i, j), entry in entries.items():
        u, v = var(vector[i]), var(vector[j])
        product = mul(num(1 if i == j else 2), u, v)
        near = (
            entry
            if entry.op == "num"
            else num(simplest(*(matrix[i, j] + e * grain for e in (-1, 1))))
        )
        rounded.append(mul(near, product))
        if near is not entry:
            room = mul(num(2 * grain), add(square(u), square(v)))
            rounded.append(sub(ZERO, room))
            errors.append(add(mul(sub(entry, near), product), room))
    return search.by(goal, "total", add(*rounded), *errors, then=[then] * (1 + len(errors)))


def _is_quadratic_in(term: Term, x: str) -> bool:
    inside_functions = any(x in part.free for part in transcendental_parts(term))
    return not inside_functions and x not in derivative(derivative(term, x), x).free


def _entries(goal: Goal, vector: Sequence[str]) -> Entries | None:
    """The upper triangle of half the Hessian, if that does not depend on the vector."""
    gradient = [derivative(goal.fact.term, x) for x in vector]
    pairs = combinations_with_replacement(range(len(vector)), 2)
    entries = {(i, j): mul(HALF, derivative(gradient[i], vector[j])) for i, j in pairs}
    return entries if all(entry.free.isdisjoint(vector) for entry in entries.values()) else None


def _numbers(entries: Entries, size: int, point: Mapping[str, Term]) -> fmpq_mat | None:
    matrix = fmpq_mat(size, size)
    with ctx.workprec(probes.BITS):
        values = {x: probes.value(value, {}) for x, value in point.items()}
        for (i, j), entry in entries.items():
            if not (number := probes.value(entry, values)).is_finite():
                return None
            matrix[i, j] = matrix[j, i] = entry.value if entry.op == "num" else exact(number.mid())
    return matrix


def _negative_direction(matrix: fmpq_mat) -> list[fmpq] | None:
    """Symmetric elimination, largest pivot first. The form on the rows of `basis` is `form`."""
    size = matrix.nrows()
    left, form = list(range(size)), matrix
    basis = fmpq_mat([[int(i == j) for j in left] for i in left])
    while left:
        rows, left = basis.tolist(), sorted(left, key=lambda i: form[i, i])
        if form[left[0], left[0]] < 0:
            return _shortened(matrix, rows[left[0]])
        for i, j in combinations(left, 2):
            if form[i, i] + form[j, j] < 2 * abs(form[i, j]):
                sign = 1 if form[i, j] < 0 else -1
                return _shortened(
                    matrix, [a + sign * b for a, b in zip(rows[i], rows[j], strict=True)]
                )
        if not form[(pivot := left.pop()), pivot]:
            return None
        shares = fmpq_mat([[form[i, pivot] / form[pivot, pivot]] for i in range(size)])
        basis = basis - shares * fmpq_mat([rows[pivot]])
        form = form - shares * fmpq_mat([form.tolist()[pivot]])
    return None


def _shortened(matrix: fmpq_mat, direction: list[fmpq]) -> list[fmpq] | None:
    """The same in small whole numbers. None if it is negative only by a rounding error."""
    largest = max(map(abs, direction))
    for digits in range(_MAX_DIGITS):
        row = fmpq_mat([[(x * 10**digits / largest).round() for x in direction]])
        if (row * matrix * row.transpose())[0, 0] < 0:
            return list(row.entries())
    return None
