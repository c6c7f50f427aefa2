"""Looks for the best parameters in floating point. It proves nothing.

Each condition is sampled on a grid that follows the ends of its variables' ranges. Parameters
and constraints are rescaled at every step, since their sizes can differ by many orders.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from math import inf

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from proofcheck.errors import InputError

Vector = NDArray[np.float64]
Slacks = Callable[[Vector], Vector]  # all at least zero where the conditions hold

_ROUNDS, _RESTARTS = 60, 6
_TOLERANCE = 1e-9
_RUNAWAY = 1e9


@dataclass(frozen=True)
class Search:
    slacks: Slacks
    start: Vector
    lower: Vector
    upper: Vector
    target: int  # the parameter to improve
    sign: int  # 1 to maximize it, -1 to minimize

    def optimum(self) -> Vector:
        """The best of a few local searches: from the paper's values, and from seeded ones."""
        random = np.random.default_rng(0)
        boxed = np.isfinite(self.upper - self.lower)
        low, high = np.where(boxed, self.lower, self.start), np.where(boxed, self.upper, self.start)
        starts = [self.start, *(random.uniform(low, high) for _ in range(_RESTARTS * boxed.any()))]
        centred = (self._improve(np.clip(x, self.lower, self.upper), centre=True) for x in starts)
        found = [self._improve(x, centre=False) for x in centred if self._room(x) >= -_TOLERANCE]
        if not found:
            raise InputError("the search found no parameters that meet the conditions")
        return max(
            found, key=lambda x: round(self.sign * x[self.target] / self._unit[self.target], 6)
        )

    def candidates(self, best: Vector, digits: int) -> Iterator[list[Decimal]]:
        """Short decimals that meet the conditions with room to spare, the boldest first."""
        rounding = Context(prec=digits, rounding=ROUND_FLOOR if self.sign > 0 else ROUND_CEILING)
        size = abs(best[self.target]) or self._unit[self.target]
        retreats = (-10 * _TOLERANCE, 1e-6, *(10.0**-k for k in range(digits, 0, -1)))
        goals = (best[self.target] - self.sign * size * retreat for retreat in retreats)
        for goal in dict.fromkeys(rounding.create_decimal(str(goal)) for goal in goals):
            x = best.copy()
            x[self.target] = float(goal)
            if self.lower[self.target] <= x[self.target] <= self.upper[self.target]:
                x = self._improve(x, centre=True, hold_target=True)
                if self._room(x) >= -_TOLERANCE:
                    yield self._shortened(x)

    @property
    def _unit(self) -> Vector:
        width = np.where(np.isfinite(self.upper - self.lower), self.upper - self.lower, 0)
        return np.where(self.start != 0, abs(self.start), np.where(width > 0, width, 1))

    def _scale(self, x: Vector) -> Vector:
        return np.maximum(abs(x), self._unit / 20)

    def _weights(self, x: Vector) -> Vector:
        """How much each slack moves when the parameters move by their own size."""
        steps = np.diag(self._scale(x) * 1e-6)
        slopes = np.nan_to_num([(self.slacks(x + h) - self.slacks(x - h)) / 2e-6 for h in steps])
        return np.asarray(np.linalg.norm(slopes, axis=0))

    def _relative(self, x: Vector, weights: Vector) -> Vector:
        """Slacks that no parameter moves are left to the proof, unless they have no value."""
        slacks = self.slacks(x)
        relative = np.where(weights > 0, slacks / weights, 1.0)
        return np.clip(np.where(np.isnan(slacks), -inf, relative), -1e3, 1e3)

    def _room(self, x: Vector) -> float:
        return float(self._relative(x, self._weights(x)).min())

    def _improve(self, x: Vector, centre: bool, hold_target: bool = False) -> Vector:
        """Improve the target, or else the least slack, within a box that shrinks on failure."""
        radius = 0.5
        for _ in range(_ROUNDS):
            weights = self._weights(x)
            moved = self._step(x, weights, radius, centre, hold_target)
            before, after = (self._relative(point, weights).min() for point in (x, moved))
            gain = (moved - x)[self.target] * self.sign / self._scale(x)[self.target]
            gain = after - before if centre else gain if after >= -_TOLERANCE else -inf
            if abs(gain) < 1e-8 or radius < 1e-4:
                break
            x, radius = (moved, min(2 * radius, 0.9)) if gain > 0 else (x, radius / 4)
            if centre and after > (1e-2 if hold_target else 0) and gain > 0:
                break
        if not centre and abs(x[self.target]) > _RUNAWAY * self._unit[self.target]:
            raise InputError("the conditions put no limit on it: give the parameter a search range")
        return x

    def _step(self, x: Vector, weights: Vector, radius: float, centre: bool, hold: bool) -> Vector:
        """The unknowns are the scaled moves, and last the room that all slacks must have."""
        scale = self._scale(x)
        low = np.maximum((self.lower - x) / scale, -radius)
        high = np.minimum((self.upper - x) / scale, radius)
        if hold:
            low[self.target] = high[self.target] = 0
        direction = np.zeros(len(x) + 1)
        direction[-1 if centre else self.target] = -1 if centre else -self.sign
        solution = minimize(
            lambda u: direction @ u,
            np.append(np.zeros(len(x)), self._relative(x, weights).min() if centre else 0),
            jac=lambda u: direction,
            method="SLSQP",
            bounds=[*zip(low, high, strict=True), (None, 1) if centre else (0, 0)],
            constraints={
                "type": "ineq",
                "fun": lambda u: self._relative(x + scale * u[:-1], weights) - u[-1],
            },
            options={"maxiter": 40, "ftol": 1e-11},
        )
        return np.asarray(x + scale * np.clip(np.nan_to_num(solution.x[:-1]), low, high))

    def _shortened(self, x: Vector) -> list[Decimal]:
        """Round each parameter as far as leaves a fair part of the room."""
        weights = self._weights(x)
        room = self._relative(x, weights).min()
        needed = room / 4 if room > 0 else -_TOLERANCE
        for k in (k for k in range(len(x)) if k != self.target):
            for value in [float(f"{x[k]:.{places}e}") for places in range(17)]:
                x[k] = value
                inside = self.lower[k] <= value <= self.upper[k]
                if inside and self._relative(x, weights).min() >= needed:
                    break
        return [Decimal(str(value)) for value in x]
