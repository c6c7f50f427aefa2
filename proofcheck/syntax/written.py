"""Small builders of written terms. None of them simplifies."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from flint import fmpq, fmpz

from proofcheck.errors import InputError
from proofcheck.kernel.terms import ONE, ZERO, Term, node, num

from .names import QUOTIENTS
from .tokens import decimal_value

DEFINITIONS = ("define", "operator")
MAX_ORDER = 100


def joined(op: str, parts: Sequence[Term]) -> Term:
    """A sum or product of any number of parts."""
    if len(parts) > 1:
        return node(op, *parts)
    return parts[0] if parts else ZERO if op == "add" else ONE


def conjuncts(relation: Term) -> list[Term]:
    if relation.op != "and":
        return [relation]
    return [part for arg in relation.args for part in conjuncts(arg)]


def conjunction(relations: Iterable[Term]) -> Term:
    parts = [part for relation in relations for part in conjuncts(relation)]
    return parts[0] if len(parts) == 1 else node("and", *parts)


def applied(function: str, *args: Term) -> Term:
    if function in QUOTIENTS:
        return node("div", *(node(name, *args) if name else ONE for name in QUOTIENTS[function]))
    return node(function, *args)


def differentiated(body: Term, x: Term, order: int) -> Term:
    if not 0 <= order <= MAX_ORDER:
        raise InputError(f"the order of a derivative must be between 0 and {MAX_ORDER}")
    for _ in range(order):
        body = node("diff", body, x)
    return body


def matrix(rows: Iterable[Iterable[Term]]) -> Term:
    return node("matrix", *(node("row", *row) for row in rows))


def python_number(value: object) -> Term | None:
    """The term of an exact Python number, or None for what is no number at all."""
    if isinstance(value, bool):
        raise boolean_error(value)
    if isinstance(value, float):
        raise float_error(repr(float(value)))
    if isinstance(value, int | fmpz | fmpq):
        return num(value)
    if isinstance(value, Fraction):
        return num(fmpq(value.numerator, value.denominator))
    return num(decimal_value(str(value))) if isinstance(value, Decimal) else None


def boolean_error(value: object) -> InputError:
    return InputError(
        f"a comparison was decided as {value} before it could be checked; "
        'give its sides separately, as in (lhs, "<=", rhs), or write it as text'
    )


def float_error(digits: str) -> InputError:
    return InputError(
        f'the float {digits} is not exact; write "{digits}" as text, exact("{digits}") '
        "in a sympy expression, or a fraction such as Rational(1, 3)"
    )
