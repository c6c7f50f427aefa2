"""Enclosures for the eye. What is shown is rounded; JSON and the lock file are exact."""

from decimal import ROUND_HALF_EVEN

from proofcheck.audit.decimals import exact_text, outward, rational, significant
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.terms import Term
from proofcheck.syntax.text import text


def short(value: Interval, digits: int) -> Interval:
    """Rounded outward, but an end that is a simple fraction stays as it is."""
    ends = zip(value[:2], outward(value, digits)[:2], strict=True)
    lo, hi = (end if len(str(end)) <= min(digits, 12) else rounded for end, rounded in ends)
    return Interval(lo, hi)


def bracket(value: Interval, digits: int = 12) -> str:
    lo, hi, *_ = short(value, digits)
    return exact_text(lo) if lo == hi else f"[{exact_text(lo)}, {exact_text(hi)}]"


def reading(value: Interval, digits: int = 12) -> str:
    """`= 1/4`, `≈ 0.693147180560` if the ends agree that far, or else `in [0.6, 0.7]`."""
    if value.lo == value.hi and len(exact_text(value.lo)) <= 2 * digits:
        return f"= {exact_text(value.lo)}"
    if value.bounded:
        lo, hi = (significant(end, digits, ROUND_HALF_EVEN) for end in (value.lo, value.hi))
        if lo == hi:
            return f"≈ {exact_text(rational(lo))}"
    return f"in {bracket(value, digits)}"


def digits_apart(left: Interval | None, right: Interval | None, least: int = 12) -> int:
    """Enough digits for two values to look different."""
    if left is None or right is None:
        return least
    differ = (n for n in (least, 12, 20, 36) if reading(left, n)[2:] != reading(right, n)[2:])
    return next(differ, least)


def term_text(term: Term) -> str:
    """A number as a decimal wherever that is exact, as in 0.4 for 2/5."""
    return exact_text(term.value) if term.op == "num" else text(term)
