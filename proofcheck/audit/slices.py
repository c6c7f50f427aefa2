"""Finds where a remainder comes closest to its bound, and samples both through that point."""

from collections.abc import Sequence

import numpy as np

from proofcheck.claims.claim import Expansion
from proofcheck.kernel.arithmetic import mul, sub
from proofcheck.kernel.expand import expand
from proofcheck.kernel.intervals import INF, MINUS_INF
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, var
from proofcheck.kernel.tidy import tidy
from proofcheck.provers.core.floats import Array, Floats

from .sketches import Slice

_SAMPLES, _STEPS = 4000, 41
_NEAR_END = 0.001
_REACH = 4.0  # how far an unbounded variable is followed


def tightest_slice(
    name: str, statement: Statement, expansions: Sequence[Expansion], constant: Term
) -> Slice | None:
    if statement.large:
        return None
    names = statement.variables
    axes = {x: _axis(statement, x) for x in names}
    random = np.random.default_rng(0)
    samples = {x: random.choice(axis, _SAMPLES) for x, axis in axes.items()}
    found = []
    for expansion in expansions:
        sizes = _Sizes(statement, expansion, constant)
        ratios = sizes.ratios(samples)
        point = {x: samples[x][np.argmax(ratios)] for x in names}
        for x in names * 2:
            point[x] = axes[x][np.argmax(sizes.ratios({**point, x: axes[x]}))]
        found.append((float(sizes.ratios(point)), point, expansion.variable, sizes))
    ratio, point, x, sizes = max(found, key=lambda item: item[0])
    error, bound = sizes({**point, x: axes[x]})
    shown = np.isfinite(error + bound)
    if ratio <= 0 or shown.sum() < 3:
        return None
    others = {name: float(point[name]) for name in names if name != x and name in sizes.names}
    return Slice(name, x, others, *(values[shown].tolist() for values in (axes[x], error, bound)))


def _axis(statement: Statement, x: str) -> Array:
    if x in statement.finite:
        return np.array(Floats(statement.finite[x], [])())
    lo, hi, *_ = region(statement.facts).enclose(var(x))
    start = float(lo) if lo is not MINUS_INF else min(float(hi), 0) - _REACH
    end = float(hi) if hi is not INF else max(start, 0) + _REACH
    inset = (end - start) * _NEAR_END  # an open end has no value, and is often the tightest place
    return np.unique([*np.linspace(start, end, _STEPS), start + inset, end - inset])


class _Sizes:
    """The error and its bound. Outside the domain they are NaN."""

    def __init__(self, statement: Statement, expansion: Expansion, constant: Term) -> None:
        exact, printed, remainder, factor = (tidy(expand(t)) for t in (*expansion[:3], constant))
        sides = [sub(exact, printed), mul(factor, remainder)]
        self.names = sides[0].free | sides[1].free
        self._statement = statement
        self._floats = Floats([*sides, *(f.term for f in statement.facts)], statement.variables)

    def __call__(self, point: dict[str, Array]) -> tuple[Array, Array]:
        values, noise = self._floats.with_errors(*(point[x] for x in self._statement.variables))
        error = np.where(abs(values[0]) > 100 * noise[0], abs(values[0]), 0 * values[0])
        for fact, value, slack in zip(self._statement.facts, values[2:], noise[2:], strict=True):
            tests = {">=": value >= -slack, ">": value > slack, "=": abs(value) <= slack}
            error = np.where(tests.get(fact.kind, abs(value) > slack), error, np.nan)
        return error, abs(values[1])

    def ratios(self, point: dict[str, Array]) -> Array:
        """Rounded, so that symmetric points tie on every machine."""
        error, bound = self(point)
        with np.errstate(all="ignore"):
            return np.asarray(np.nan_to_num(error / bound, nan=-1, posinf=-1).round(6))
