"""Turns a condition on parameters, with its quantified variables, into sampled inequalities."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from proofcheck.kernel.arithmetic import div, neg
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ZERO, Term
from proofcheck.kernel.tidy import at
from proofcheck.provers.core.floats import Array, Floats

from .search import Slacks, Vector

_POINTS, _MOST_PER_AXIS = 150, 33
_TINY = 1e-9  # of the largest slack: only below it is rounding error worth estimating
_NUDGE = 1e-3


def sampled(statement: Statement, parameters: Sequence[str]) -> Iterator[Slacks]:
    """One function for each inequality. Claims of other kinds are left to the proof."""
    own = set(statement.variables) - set(parameters)
    for part in statement.parts:
        fact = part.fact
        ordinary = fact.term.free <= set(statement.variables) and not part.extra
        if ordinary and fact.kind in (">=", ">") and not statement.large:
            yield _Grid(statement, fact.term, parameters, own)


class _Grid:
    def __init__(
        self, statement: Statement, slack: Term, parameters: Sequence[str], own: set[str]
    ) -> None:
        self.names = list(parameters)
        self.axes: list[tuple[Any, Any]] = []
        facts = [fact for fact in statement.facts if fact.kind in (">=", ">", "=")]
        while unplaced := sorted(own - set(self.names)):
            # A variable goes after those that the ends of its range mention.
            ends = {x: _ends(x, facts, self.names) for x in unplaced}
            x = max(unplaced, key=lambda x: (x in statement.finite, sum(map(bool, ends[x][:2]))))
            lows, highs, used = ends[x]
            if x in statement.finite:
                self.axes.append((Floats(statement.finite[x], []), None))
            else:
                self.axes.append((Floats(lows, self.names), Floats(highs, self.names)))
            facts = [fact for fact in facts if fact not in used]
            self.names = [*self.names, x]
        self.steps = int(np.clip(_POINTS ** (1 / max(len(own), 1)), 2, _MOST_PER_AXIS))
        guards = [fact.term for fact in facts if fact.kind != "="]
        self.evaluate = Floats([slack, *guards], self.names)

    def __call__(self, parameters: Vector) -> Vector:
        """A point where the sides agree whatever the parameters, as at x = 0, asks for nothing."""
        points = self._points(parameters)
        slack, *guards = self.evaluate(*points)
        if (abs(slack) < _TINY * np.fmax.reduce(abs(slack), axis=None)).any():
            nudged = [p + _NUDGE * (abs(p) + _NUDGE) / k**0.5 for k, p in enumerate(parameters, 1)]
            is_idle = self._is_noise(points) & self._is_noise(self._points(nudged))
            slack = np.where(is_idle, np.inf, slack)
        for guard in guards:  # nor does a point outside the domain
            slack = np.where(guard >= 0, slack, np.fmax(slack, -guard))
        return np.ravel(slack)

    def _is_noise(self, points: list[Any]) -> Array:
        (slack, *_), (error, *_) = self.evaluate.with_errors(*points)
        return np.asarray(np.isfinite(slack) & (abs(slack) <= error))

    def _points(self, parameters: Iterable[Any]) -> list[Any]:
        values: list[Any] = list(parameters)
        for axis, (lows, highs) in enumerate(self.axes):
            shape = [-1 if k == axis else 1 for k in range(len(self.axes))]
            if highs is None:
                values.append(np.reshape(lows(), shape))
            else:
                along = np.linspace(0, 1, self.steps).reshape(shape)
                values.append(_between(lows(*values), highs(*values), along))
        return values


def _ends(
    x: str, facts: Sequence[Fact], known: Sequence[str]
) -> tuple[list[Term], list[Term], list[Fact]]:
    """The lower and upper ends that facts linear in x give it, and those facts."""
    lows, highs, used = [], [], []
    for fact in facts:
        if x in fact.term.free and fact.term.free <= {x, *known}:
            with suppress(Rejected):
                slope = derivative(fact.term, x)
                if slope.op == "num" and slope is not ZERO:
                    end = neg(div(at(fact.term, {x: ZERO}), slope))
                    lows += [end] * (fact.kind == "=" or slope.value > 0)
                    highs += [end] * (fact.kind == "=" or slope.value < 0)
                    used.append(fact)
    return lows, highs, used


def _between(lows: list[Any], highs: list[Any], along: Any) -> Any:
    """Points from end to end: just inside, since an end may be open, and far if there is none."""
    lo = np.max(np.broadcast_arrays(*lows), axis=0) if lows else None
    hi = np.min(np.broadcast_arrays(*highs), axis=0) if highs else None
    if lo is not None and hi is not None:
        return lo + (hi - lo) * np.clip(along, 1e-12, 1 - 1e-12)
    if lo is None and hi is None:
        return np.sinh(12 * along - 6)
    reach = np.sinh(6 * along) + 1e-12
    return hi - reach if lo is None else lo + reach
