"""The value of a paper's own formula, for experiments to compare with."""

from collections.abc import Mapping
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.conditions import definedness
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.region import enclose
from proofcheck.kernel.terms import Term, substitute
from proofcheck.kernel.tidy import tidy

from .reading import Reading
from .scope import visible_definitions


def evaluate(expression: Any, values: Mapping[Any, Any] | None = None) -> float:
    """The expression at exact values of its variables, as a float."""
    reading = Reading({}, visible_definitions())
    point = {reading.name(x): expand(reading.number(v)) for x, v in (values or {}).items()}
    closed = substitute(expand(reading.expression(expression)), point)
    if closed.free:
        raise InputError(f"evaluate needs a value for {', '.join(sorted(closed.free))}")
    try:
        for goal, _, _ in definedness(closed):
            if (
                not goal.free
                and _fails(goal.fact)
                and all(_fails(f.opposite()) for f in goal.given)
            ):
                raise Rejected("a function or a quotient is outside its domain")
        return approximate(tidy(closed))
    except Rejected as reason:
        raise InputError(f"{expression} has no value at {values}: {reason}") from None


def close_enclosure(closed: Term) -> Interval:
    """Of a tidy constant: good to 64 bits or more, unless its terms cancel altogether."""
    for bits in (128, 512, 2048):
        value = enclose(closed, bits)
        if value.bounded and value.hi - value.lo <= abs(value.hi) / 2**64:
            break
    return value


def approximate(closed: Term) -> float:
    value = close_enclosure(closed)
    if not value.bounded or value.hi - value.lo > (1 + abs(value.hi)) / 2**53:
        raise Rejected("it could not be enclosed closely")
    return 0.0 if value.has(0) else float(value.hi)


def _fails(fact: Fact) -> bool:
    if fact.kind in ("unique", "integrable"):
        return False
    value = enclose(fact.term)
    zero, below = value.lo == value.hi == 0, value.hi <= 0
    return {">=": value.negative, ">": below, "=": value.sign != 0, "!=": zero}[fact.kind]
