"""Intervals with exact rational ends, each open or closed, possibly unbounded.

The one contract: the result of an operation contains every value that the operation has on
members of its arguments. Members at which it has no value are ignored.
"""

from __future__ import annotations

from typing import Any, NamedTuple, cast

from flint import arb, ctx, fmpq

from .errors import Empty

# Arb's numbers can be too large or small to write as fractions. Past this they are clamped.
MAX_EXPONENT = 20_000


class _Infinite:
    """An end beyond every rational. It mixes with fmpq; zero times it is zero."""

    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __lt__(self, other: Any) -> bool:
        return self.sign < 0 and other is not self

    def __gt__(self, other: Any) -> bool:
        return self.sign > 0 and other is not self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __neg__(self) -> fmpq:
        return MINUS_INF if self.sign > 0 else INF

    def __add__(self, other: Any) -> _Infinite:
        return self  # lower ends meet only lower ends, so opposite infinities never meet

    def __mul__(self, other: Any) -> Any:
        return self if other > 0 else -self if other < 0 else other

    __radd__, __rmul__ = __add__, __mul__

    def __float__(self) -> float:
        return self.sign * float("inf")

    def __repr__(self) -> str:
        return str(float(self))

    def __reduce__(self) -> str:
        return "INF" if self.sign > 0 else "MINUS_INF"


INF, MINUS_INF = cast("fmpq", _Infinite(1)), cast("fmpq", _Infinite(-1))
_ZERO = fmpq(0)


class Interval(NamedTuple):
    lo: fmpq
    hi: fmpq
    lo_open: bool = False
    hi_open: bool = False

    @property
    def bounded(self) -> bool:
        return self.lo is not MINUS_INF and self.hi is not INF

    @property
    def positive(self) -> bool:
        return self.lo > 0 or (self.lo_open and self.lo == 0)

    @property
    def negative(self) -> bool:
        return self.hi < 0 or (self.hi_open and self.hi == 0)

    @property
    def sign(self) -> int:
        """1 or -1 if every member has that sign, and otherwise 0."""
        return 1 if self.positive else -1 if self.negative else 0

    def has(self, value: fmpq | int) -> bool:
        above = self.lo < value or (self.lo == value and not self.lo_open)
        return above and (self.hi > value or (self.hi == value and not self.hi_open))

    def plus(self, other: Interval) -> Interval:
        lo_open, hi_open = self.lo_open or other.lo_open, self.hi_open or other.hi_open
        return Interval(self.lo + other.lo, self.hi + other.hi, lo_open, hi_open)

    def negated(self) -> Interval:
        return Interval(-self.hi, -self.lo, self.hi_open, self.lo_open)

    def times(self, other: Interval) -> Interval:
        # A corner is reached if both its ends are, or if one of them is a zero that is reached.
        corners = [
            (a * b, (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0))
            for a, a_open in ((self.lo, self.lo_open), (self.hi, self.hi_open))
            for b, b_open in ((other.lo, other.lo_open), (other.hi, other.hi_open))
        ]
        lo, lo_open = min(corners)
        hi, hi_closed = max((value, not is_open) for value, is_open in corners)
        return Interval(lo, hi, lo_open, not hi_closed)

    def reciprocal(self) -> Interval:
        if self.lo < 0 < self.hi:
            return REALS
        if self.lo < 0:
            return self.negated().reciprocal().negated()
        lo, hi, lo_open, hi_open = self.meet(POSITIVE)
        return Interval(_ZERO if hi is INF else 1 / hi, 1 / lo if lo else INF, hi_open, lo_open)

    def magnitude(self) -> Interval:
        if self.lo >= 0:
            return self
        if self.hi <= 0:
            return self.negated()
        return self.hull(self.negated()).meet(NON_NEGATIVE)

    def hull(self, other: Interval) -> Interval:
        lo, lo_open = min((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = max((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Interval(lo, hi, lo_open, not hi_closed)

    def meet(self, other: Interval) -> Interval:
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        if lo > hi or (lo == hi and (lo_open or not hi_closed)):
            raise Empty("no value is possible")
        return Interval(lo, hi, lo_open, not hi_closed)

    def integers(self) -> Interval:
        """The smallest interval with the same integers."""
        lo, hi, lo_open, hi_open = self
        if lo is not MINUS_INF:
            lo, lo_open = fmpq(lo.floor() + 1 if lo_open else lo.ceil()), False
        if hi is not INF:
            hi, hi_open = fmpq(hi.ceil() - 1 if hi_open else hi.floor()), False
        return Interval(lo, hi, lo_open, hi_open).meet(REALS)

    def shortened(self, bits: int) -> Interval:
        """Round outward any end that takes more than `bits` bits to write."""
        lo, hi, lo_open, hi_open = self
        if lo is not MINUS_INF and lo.height_bits() > bits:
            lo = around(arb(lo)).lo
        if hi is not INF and hi.height_bits() > bits:
            hi = around(arb(hi)).hi
        return Interval(lo, hi, lo_open or lo != self.lo, hi_open or hi != self.hi)

    def ball(self) -> arb:
        if not self.bounded:
            return arb(0, "inf")
        return arb(self.lo) if self.lo == self.hi else arb(self.lo).union(arb(self.hi))


REALS = Interval(MINUS_INF, INF, True, True)
POSITIVE = Interval(_ZERO, INF, True, True)
NON_NEGATIVE = Interval(_ZERO, INF, False, True)


def point(value: fmpq | int) -> Interval:
    return Interval(fmpq(value), fmpq(value))


def _below(end: arb) -> tuple[fmpq, bool]:
    """A lower end for an exact ball, and whether it is certainly smaller."""
    mantissa, exponent = end.man_exp()
    size = exponent + mantissa.bit_length()
    if size > MAX_EXPONENT:
        return (fmpq(2) ** (MAX_EXPONENT - 1) if mantissa > 0 else MINUS_INF), True
    if size < -MAX_EXPONENT - ctx.prec:
        return (_ZERO if mantissa > 0 else -(fmpq(2) ** -MAX_EXPONENT)), True
    return end.fmpq(), False


def around(ball: arb) -> Interval:
    if not ball.is_finite():
        return REALS
    lo, lo_open = _below(ball.lower())
    hi, hi_open = _below(ball.upper().neg(exact=True))
    return Interval(lo, -hi, lo_open, hi_open)
