"""mpmath's own value for a constant. It shares no numerics with Arb.

mpmath's interval functions can miss the true value, so we evaluate with guard digits at the ends
of monotone pieces and pad outward. Its quadrature has no error bound at all, so a constant with
an integral in it gets an estimate, labelled as one.
"""

from collections.abc import Callable, Mapping
from functools import partial
from math import prod
from typing import Any

from flint import fmpq
from mpmath import iv, libmp, mp

from proofcheck.kernel.functions import MAX_POLYGAMMA
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.region import enclose
from proofcheck.kernel.terms import Term, subterms
from proofcheck.kernel.tidy import tidy

from .decimals import outward
from .results import SecondOpinion

DIGITS, GUARD_DIGITS = 50, 30
_ROUGH_DIGITS, _FINE_DIGITS = 18, 25
_VALLEY_OF_LOGGAMMA = (1.461632144968, 1.461632144969)
_MONOTONE: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(mp, name) for name in ("exp", "log", "log10", "sqrt", "floor", "ceil")},
    **{name: getattr(mp, name) for name in ("asin", "acos", "atan", "erf", "erfc", "erfinv")},
    **{name: getattr(mp, name) for name in ("sinh", "tanh", "asinh", "acosh", "atanh")},
    **{f"polygamma{k}": partial(mp.psi, k) for k in range(MAX_POLYGAMMA)},
    "log2": lambda x: mp.log(x, 2),
    "Phi": mp.ncdf,
}


class _NoOpinion(Exception):
    pass


def second_opinion(expanded: Term) -> SecondOpinion:
    operators = {part.op for part in subterms(expanded)}
    try:
        if operators.isdisjoint({"integral", "expect"}):
            root = ", with a change of sign around each root" if "root" in operators else ""
            return SecondOpinion(_enclosure(expanded), f"interval arithmetic{root}")
        return SecondOpinion(_estimate(expanded), "quadrature: an estimate, not an enclosure")
    except (_NoOpinion, ArithmeticError, ValueError, libmp.NoConvergence) as reason:
        return SecondOpinion(None, f"no opinion: {str(reason) or 'a division by zero'}")


def _enclosure(term: Term) -> Interval:
    previous, iv.dps = iv.dps, DIGITS + GUARD_DIGITS
    try:
        with mp.workdps(DIGITS + GUARD_DIGITS):
            numbers = _Intervals()
            lo, hi = map(_exact, numbers.ends(numbers.value(term, {})))
            return outward(Interval(lo, hi), DIGITS + 1)
    finally:
        iv.dps = previous


def _estimate(term: Term) -> Interval:
    values = []
    for digits in (_ROUGH_DIGITS, _FINE_DIGITS):
        with mp.workdps(digits):
            values.append(_exact(_Points().value(term, {})))
    rough, fine = values
    error = 100 * abs(rough - fine) + (1 + abs(fine)) / 10 ** (_ROUGH_DIGITS - 2)
    return outward(Interval(fine - error, fine + error), _ROUGH_DIGITS)


def _exact(value: Any) -> fmpq:
    return fmpq(*map(int, libmp.to_rational(_real(value)._mpf_)))


def _real(value: Any) -> Any:
    if not isinstance(value, mp.mpf) or not mp.isfinite(value):
        raise _NoOpinion("an argument is too close to the edge of a domain")
    return value


class _Points:
    """Evaluates an expanded term in floating point."""

    context = mp

    def ends(self, x: Any) -> tuple[Any, Any]:
        return x, x

    def monotone(self, function: Callable[[Any], Any], x: Any) -> Any:
        return _real(function(x))

    def padded(self, x: Any) -> Any:
        return x

    def around_root(self, body: Callable[[Any], Any], root: Any) -> Any:
        return root

    def value(self, term: Term, point: Mapping[str, Any]) -> Any:
        known: dict[Term, Any] = {}

        def walk(term: Term) -> Any:
            if term not in known:
                known[term] = self._node(term, walk, point)
            return known[term]

        return walk(term)

    def _node(self, term: Term, walk: Callable[[Term], Any], point: Mapping[str, Any]) -> Any:
        op, args = term.op, term.args
        if op == "num":
            return self.context.mpf(int(term.value.p)) / int(term.value.q)
        if op == "var":
            return point[term.name]
        if op == "provided":
            return walk(args[0])
        if op == "if":
            return walk(args[1] if self._at_least_zero(walk(tidy(args[0]))) else args[2])
        if op == "pow" and (exponent := tidy(args[1])).op == "num" and exponent.value.q == 1:
            return walk(args[0]) ** int(exponent.value)
        if op == "root":
            # Arb only says where to start: a wrong start would lead elsewhere, or nowhere.
            start = enclose(tidy(term))
            return self._root(term, mp.mpf(int(start.lo.p)) / int(start.lo.q))
        if op in ("integral", "expect"):
            return self._quadrature(term, [walk(end) for end in args[2:]], point)
        return self._apply(op, *map(walk, args))

    def _apply(self, op: str, *args: Any) -> Any:
        f, (x, y) = self._apply, [*args, 0, 0][:2]
        formulas: dict[str, Callable[[], Any]] = {
            "pi": lambda: self.padded(+self.context.pi),
            "add": lambda: sum(args, self.context.mpf(0)),
            "mul": lambda: prod(args, start=self.context.mpf(1)),
            "neg": lambda: -x,
            "div": lambda: x / y,
            "pow": lambda: x if x == 0 and y > 0 else f("exp", y * f("log", x)),
            "abs": lambda: abs(x),
            "max": lambda: f("max", f("max", x, y), *args[2:]) if args[2:] else self._larger(x, y),
            "min": lambda: -f("max", *(-arg for arg in args)),
            "sin": lambda: self.padded(self.context.sin(x)),
            "cos": lambda: self.padded(self.context.cos(x)),
            "tan": lambda: f("sin", x) / f("cos", x),
            "cosh": lambda: (f("exp", x) + f("exp", -x)) / 2,
            "Phi_inv": lambda: f("sqrt", self.context.mpf(2)) * f("erfinv", 2 * x - 1),
            "xlogx": lambda: x if x == 0 else x * f("log", x),
            "entropy": lambda: -f("xlogx", x) - f("xlogx", 1 - x),
            "KL": lambda: -f("entropy", x) - x * f("log", y) - (1 - x) * f("log", 1 - y),
            "loggamma": lambda: self._loggamma(x),
            "factorial": lambda: f("exp", self._loggamma(x + 1)),
            "binomial": lambda: f("factorial", x) / f("factorial", y) / f("factorial", x - y),
        }
        if op not in _MONOTONE and op not in formulas:
            raise _NoOpinion(f"{op} is not available")
        return self.monotone(_MONOTONE[op], x) if op in _MONOTONE else formulas[op]()

    def _larger(self, x: Any, y: Any) -> Any:
        lo, hi = self.ends(x - y)
        return x if lo >= 0 else y if hi <= 0 else (x + y + abs(x - y)) / 2

    def _at_least_zero(self, x: Any) -> bool:
        lo, hi = self.ends(x)
        if lo < 0 <= hi:
            raise _NoOpinion("the constant lies on the border between two cases")
        return bool(lo >= 0)

    def _loggamma(self, x: Any) -> Any:
        lo, hi = self.ends(x)
        if lo != hi and lo < _VALLEY_OF_LOGGAMMA[1] and hi > _VALLEY_OF_LOGGAMMA[0]:
            raise _NoOpinion("loggamma is not monotone there")
        return self.monotone(mp.loggamma, x)

    def _root(self, term: Term, start: Any) -> Any:
        body, name = term.args[0], term.args[1].name
        starts = (start, start + (abs(start) or 1) * mp.sqrt(mp.eps))
        root = mp.findroot(lambda x: _Points().value(body, {name: x}), starts)
        return self.around_root(lambda x: self.value(body, {name: x}), _real(root))

    def _quadrature(self, term: Term, ends: list[Any], point: Mapping[str, Any]) -> Any:
        body, name = term.args[0], term.args[1].name

        def integrand(x: Any) -> Any:
            return self.value(body, {**point, name: x}) * (1 if ends else mp.npdf(x))

        # Beyond 40 the Gaussian density is below 1e-347.
        nodes = mp.linspace(*ends, 5) if ends else [-40, -8, -2, 0, 2, 8, 40]
        value, error = mp.quad(integrand, nodes, error=True)
        if error > 1e4 * mp.eps * (1 + abs(value)):
            raise _NoOpinion("the quadrature does not settle")
        return value


class _Intervals(_Points):
    """Evaluates it on intervals."""

    context = iv

    def ends(self, x: Any) -> tuple[Any, Any]:
        return mp.mpf(x.a), mp.mpf(x.b)

    def monotone(self, function: Callable[[Any], Any], x: Any) -> Any:
        return self.padded(iv.mpf(sorted(_real(function(end)) for end in self.ends(x))))

    def padded(self, x: Any) -> Any:
        return x * (1 + iv.mpf([-1, 1]) / 10 ** (DIGITS + GUARD_DIGITS - 10))

    def around_root(self, body: Callable[[Any], Any], root: Any) -> Any:
        radius = (abs(root) or 1) / mp.mpf(10) ** (DIGITS + 8)
        lo, hi = root - radius, root + radius
        if self.ends(body(iv.mpf(lo)) * body(iv.mpf(hi)))[1] >= 0:
            raise _NoOpinion("no change of sign is visible around the root")
        return iv.mpf([lo, hi])
