"""Rationals as exact text, and rounded in a chosen direction."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from flint import fmpq

from proofcheck.kernel.intervals import INF, MINUS_INF, Interval


def significant(value: fmpq, digits: int, rounding: str) -> Decimal:
    """`rounding` is one of the modes of the `decimal` module."""
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(Decimal(int(value.p)), Decimal(int(value.q)))


def rational(value: Decimal) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def outward(interval: Interval, digits: int) -> Interval:
    """A closed interval around it whose ends have so many significant digits."""

    def rounded(end: fmpq, rounding: str) -> fmpq:
        is_infinite = end is INF or end is MINUS_INF
        return end if is_infinite else rational(significant(end, digits, rounding))

    return Interval(rounded(interval.lo, ROUND_FLOOR), rounded(interval.hi, ROUND_CEILING))


def exact_text(value: fmpq) -> str:
    """`0.642`, `5.49e-7`, `3/7` or `inf`."""
    if value is INF or value is MINUS_INF:
        return str(value)
    decimal = significant(value, value.height_bits() + 1, ROUND_FLOOR)
    if rational(decimal) != value:
        return str(value)
    decimal = decimal.normalize(Context(prec=value.height_bits() + 1))
    return f"{decimal:f}" if -5 < decimal.adjusted() < 21 else f"{decimal:e}".replace("+", "")


def bounds_text(interval: Interval) -> dict[str, str]:
    return {"lower": exact_text(interval.lo), "upper": exact_text(interval.hi)}
