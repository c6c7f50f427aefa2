"""Paths along which an O(...) fails, or a claim about large variables does."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, div, mul, power, sub
from proofcheck.kernel.certificate import TIME, Certificate, Verdict
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.functions import apply, exp, log
from proofcheck.kernel.paths import limit
from proofcheck.kernel.statement import Part, Statement
from proofcheck.kernel.terms import MINUS_ONE, ONE, TWO, ZERO, Term, num
from proofcheck.kernel.tidy import at, tidy

from . import probes
from .chart import Coordinate, chart
from .refutations import completed
from .search import Search

Path = dict[str, Term]
_TIMES = (10**3 + 3, 10**6 + 3, 10**12 + 39)
_BITS = 1024
_SPEEDS = (TIME, power(TIME, TWO), exp(TIME), power(TIME, num(4)), log(TIME))


def escapes(search: Search, statement: Statement) -> Iterator[Certificate | None]:
    tried = search.memory.setdefault(("paths", statement), _paths(statement))
    for path in islice(tried, search.budget(150)):
        search.tick()
        yield from refutations_along(search, statement, path)


def refutations_along(
    search: Search, statement: Statement, path: Path
) -> Iterator[Certificate | None]:
    try:
        with ctx.workprec(_BITS):
            times = [{TIME.name: arb(time)} for time in _TIMES]
            points = [{x: probes.value(v, time, _BITS) for x, v in path.items()} for time in times]
            if not probes.satisfies(statement.facts, points[-1]):
                return
            failing = [k for k, part in enumerate(statement.parts) if _looks_false(part, points)]
        for k in failing:
            yield completed(search, Certificate(statement, Verdict.REFUTED, path, choices=(k,)))
    except (Rejected, TooLarge):
        return


def _looks_false(part: Part, points: list[probes.Point]) -> bool:
    if part.extra:
        return False
    if part.relation.op != "O":
        return probes.violates(probes.value(part.fact.term, points[-1], _BITS), part.fact.kind)
    lhs, rhs = map(tidy, part.relation.args)
    ratios = [abs(probes.value(rhs, p, _BITS) / probes.value(lhs, p, _BITS)) for p in points]
    return all(later < earlier * 0.99 for earlier, later in pairwise(ratios))


def _paths(statement: Statement) -> Iterator[Path]:
    """Paths in order of cost, where the k-th option for a variable costs k."""
    coordinates = chart(statement.facts, frozenset(statement.variables))

    def extended(path: Path, cost: int) -> Iterator[Path]:
        if len(path) == len(coordinates):
            yield from [path] if not cost else []
            return
        coordinate = coordinates[len(path)]
        for k, value in enumerate(_options(statement, coordinate, path)[: cost + 1]):
            yield from extended({**path, coordinate.name: value}, cost - k)

    for cost in range(16 * len(coordinates)):
        yield from extended({}, cost)


def _options(statement: Statement, coordinate: Coordinate, path: Path) -> list[Term]:
    if coordinate.values:
        return [at(value, path) for value in coordinate.values]
    lo, hi = (
        _tightest([at(bound.term, path) for bound in bounds], side)
        for side, bounds in ((1, coordinate.lows), (-1, coordinate.highs))
    )
    if lo and hi:
        width = sub(hi, lo)
        inside = [add(lo, mul(width, num(fmpq(k, 7)))) for k in (5, 2)]
    else:
        width = ONE
        inside = (
            [add(lo, ONE), add(lo, num(10))]
            if lo
            else [sub(hi, ONE)]
            if hi
            else [ONE, MINUS_ONE, ZERO]
        )
    options = inside[:1]
    for speed in _SPEEDS:
        step = div(width, speed)
        options += [add(lo or ZERO, step)]
        options += [sub(hi, step) if hi else add(lo if lo and lo.free else ZERO, speed)]
        if speed is TIME:
            options += [] if lo else [sub(hi or ZERO, speed)]
            options += [div(ONE, speed)] if lo and hi else []
            options += [end for end in (lo, hi) if end] + inside[1:]
    if coordinate.is_integer:
        options = [apply("floor", value) for value in options]
    if coordinate.name in statement.fixed:
        options = [value for value in options if not value.free]
    if coordinate.name in statement.large:
        options = [value for value in options if limit(value) == 1]
    return list(dict.fromkeys(options))


def _tightest(bounds: list[Term], side: int) -> Term | None:
    late = {TIME.name: arb(_TIMES[-1])}
    return max(bounds, key=lambda bound: (side * probes.value(bound, late)).mid(), default=None)
