"""Tidy terms on numpy arrays, with a running estimate of the rounding error."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb

from proofcheck.kernel.functions import PRIMITIVES
from proofcheck.kernel.terms import BINDERS, Term

from . import probes

Array = np.ndarray[Any, np.dtype[Any]]
_ROUNDING = 4e-16
_RENAMED = {"min": "minimum", "max": "maximum", "pow": "power", "mul": "multiply"}
_SPECIAL = {"erf": "erf", "erfc": "erfc", "erfinv": "erfinv", "loggamma": "gammaln"}
_HERMITE_NODES, _LEGENDRE_NODES = 120, 80


def _function(op: str) -> Callable[..., Any]:
    if op == "if":
        return lambda guard, a, b: np.where(guard >= 0, a, np.where(guard < 0, b, np.nan))
    if op == "xlogx":
        return lambda x: np.where(x == 0, 0.0, x * np.log(x))
    if op in _SPECIAL:
        return partial(_special, op)
    if op in ("add", "mul"):
        return lambda *args: reduce(getattr(np, _RENAMED.get(op, op)), args)
    return getattr(np, _RENAMED.get(op, op), None) or np.vectorize(
        lambda x: float(PRIMITIVES[op].evaluate(arb(x))), otypes=[float]
    )


def _special(op: str, x: Array) -> Any:
    if op in ("erf", "erfc") and np.size(x) < 10_000:  # quicker than importing scipy
        return np.vectorize(getattr(math, op), otypes=[float])(x)
    import scipy.special

    return getattr(scipy.special, _SPECIAL[op])(x)


def _quadrature(term: Term, names: Sequence[str]) -> Callable[..., Array]:
    body, bound, *ends = term.args
    inner, limits = Floats([body], [*names, bound.name]), Floats(ends, names)
    if ends:
        nodes, weights = np.polynomial.legendre.leggauss(_LEGENDRE_NODES)
    else:
        nodes, weights = np.polynomial.hermite_e.hermegauss(_HERMITE_NODES)

    def integrate(*arrays: Array) -> Array:
        a, b = limits(*arrays) if ends else (np.array(-1.0), np.array(1.0))
        t = ((a + b) / 2)[..., None] + ((b - a) / 2)[..., None] * nodes
        (values,) = inner(*(np.asarray(array)[..., None] for array in arrays), t)
        return np.asarray(values @ weights * ((b - a) / 2 if ends else (2 * np.pi) ** -0.5))

    return integrate


class Floats:
    def __init__(self, terms: Sequence[Term], names: Sequence[str]) -> None:
        self._slots: dict[Term, int] = {}
        self._inputs = {name: i for i, name in enumerate(names)}
        self._count = len(names)
        self._code: list[tuple[str, Callable[..., Any], list[int]]] = []
        self._outputs = [self._slot(term) for term in terms]

    def _slot(self, term: Term) -> int:
        if term.op == "var":
            return self._inputs[term.name]
        if term not in self._slots:
            step: tuple[str, Callable[..., Any], list[int]]
            if not term.free:
                step = "constant", partial(np.float64, float(probes.value(term, {}))), []
            elif term.op in BINDERS:
                names = sorted(term.free)
                step = term.op, _quadrature(term, names), [self._inputs[x] for x in names]
            else:
                step = term.op, _function(term.op), [self._slot(arg) for arg in term.args]
            self._slots[term] = self._count + len(self._code)
            self._code.append(step)
        return self._slots[term]

    def _run(self, arrays: Sequence[Any]) -> list[Any]:
        values = [np.asarray(array, dtype=float) for array in arrays]
        for _, function, slots in self._code:
            values.append(function(*(values[slot] for slot in slots)))
        return values

    def _shaped(self, values: list[Any], arrays: Sequence[Any]) -> list[Array]:
        zeros = np.zeros(np.broadcast_shapes(*map(np.shape, arrays)))
        return [values[slot] + zeros for slot in self._outputs]

    def __call__(self, *arrays: Any) -> list[Array]:
        with np.errstate(all="ignore"):
            return self._shaped(self._run(arrays), arrays)

    def with_errors(self, *arrays: Any) -> tuple[list[Array], list[Array]]:
        with np.errstate(all="ignore"):
            values = self._run(arrays)
            errors: list[Any] = [0.0] * self._count
            for (op, function, slots), result in zip(
                self._code, values[self._count :], strict=True
            ):
                error = _ROUNDING * abs(result)
                if op == "add":
                    error = sum((errors[i] + _ROUNDING * abs(values[i]) for i in slots), error)
                elif op == "mul":
                    widest = reduce(np.multiply, (abs(values[i]) + errors[i] for i in slots))
                    error = error + abs(widest - abs(result))
                elif slots:
                    shifted = function(
                        values[slots[0]] + errors[slots[0]], *(values[i] for i in slots[1:])
                    )
                    error = error + np.nan_to_num(abs(shifted - result), nan=0.0)
                errors.append(error)
            return self._shaped(values, arrays), self._shaped(errors, arrays)
