"""Arranges sums and products as a mathematician would write them.

Tidy terms and sympy's expressions have no signs, no fractions and no meaningful order.
"""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpz

from proofcheck.kernel.arithmetic import factors
from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.functions import FUNCTIONS, PIECEWISE
from proofcheck.kernel.terms import BINDERS, HALF, ONE, ZERO, Term, memoized, node, num
from proofcheck.kernel.tidy import rebuild

from .names import RELATIONS
from .written import DEFINITIONS, joined

_TIDY = frozenset({"add", "mul", "pow", "if", *FUNCTIONS, *PIECEWISE, *BINDERS})
_SPELLING = 48
_PLAIN_NUMERATOR = 30  # 8/5 and 3/16 stay, but 183/5 is 36.6


def as_decimal(value: fmpq) -> tuple[str, int] | None:
    """(digits, k) with |value| = digits / 10^k, if that reads better than the fraction."""
    q = value.q
    is_plain = (q < 10 or q % 5) and abs(value.p) < _PLAIN_NUMERATOR
    if q == 1 or is_plain or fmpz(10) ** q.bit_length() % q:
        return None
    digits = str(abs(value.p) * fmpz(10) ** q.bit_length() // q)
    short = digits.rstrip("0")
    places = q.bit_length() - len(digits) + len(short)
    return (short, places) if len(short) < len(str(abs(value.p))) + len(str(q)) else None


def arranged_power(base: Term, exponent: Term) -> Term:
    if exponent.op == "num" and exponent.value < 0:
        return node("div", ONE, arranged_power(base, num(-exponent.value)))
    if exponent is HALF:
        return node("sqrt", base)
    return base if exponent is ONE else node("pow", base, exponent)


def arranged_product(parts: Iterable[Term]) -> Term:
    """Of arranged factors, with at most one number among them."""
    above: list[Term] = []
    below: list[Term] = []
    is_negative = False
    for part in parts:
        if part.op == "num":
            is_negative ^= part.value < 0
            size = abs(part.value)
            top, bottom = (size, 1) if as_decimal(size) else (size.p, size.q)
            above += [num(top)] * (top != 1)
            below += [num(bottom)] * (bottom != 1)
        elif part.op == "div" and part.args[0] is ONE:
            below += factors(part.args[1])
        else:
            above.append(part)
    term = joined("mul", sorted(above, key=_factor_order))
    if below:
        term = node("div", term, joined("mul", sorted(below, key=_factor_order)))
    return node("neg", term) if is_negative else term


def arranged_sum(parts: Iterable[Term]) -> Term:
    """In ascending powers, but x - 1 and y - x rather than -1 + x and -x + y."""
    ordered = sorted(parts, key=lambda t: (_degree(t), is_negative(t), _spelling(t), t.rank))
    if ordered[1:] and not _degree(ordered[0]) and is_negative(ordered[0]):
        turn = not is_negative(ordered[1])
        ordered = ordered[turn:] + ordered[:turn]
    return joined("add", ordered)


def over_one_denominator(parts: Sequence[Term]) -> Term:
    """(1 + x)/2, which sympy holds as 1/2 + x/2."""
    above, below = zip(*map(_fraction, parts), strict=True)
    if len(set(below)) > 1 or below[0] is ONE or all(map(is_negative, above)):
        return arranged_sum(parts)
    return node("div", arranged_sum(above), below[0])


def _fraction(term: Term) -> tuple[Term, Term]:
    """Its numerator and denominator, if that is a number."""
    if term.op == "num":
        return num(term.value.p), num(term.value.q)
    if term.op == "neg":
        above, below = _fraction(term.args[0])
        return node("neg", above), below
    return (
        (term.args[0], term.args[1])
        if term.op == "div" and term.args[1].op == "num"
        else (term, ONE)
    )


def is_negative(term: Term) -> bool:
    return term.op == "neg" or (term.op == "num" and term.value < 0)


def _factor_order(term: Term) -> tuple[int, str, int]:
    base = term.args[0] if term.op == "pow" else term
    if term.op == "num":
        kind = 0
    elif not _spelling(term):
        kind = 1
    elif base.op == "var" or (base.op == "call" and len(base.args) == 1):
        kind = 2
    else:
        kind = 3 if base.op == "add" else 4
    return kind, _spelling(term), term.rank


@memoized
def _degree(term: Term) -> fmpq:
    args = term.args
    if not _spelling(term):
        return fmpq(0)
    match term.op:
        case "add" | "neg":
            return min(map(_degree, args))
        case "mul":
            return sum(map(_degree, args), fmpq(0))
        case "div":
            # A quotient comes after the constant term, as in 1 + 1/x + 1/x^2.
            return _degree(args[0]) or max(_degree(args[1]), fmpq(1))
        case "pow" if args[1].op == "num":
            return _degree(args[0]) * args[1].value
    return fmpq(1)


@memoized
def _spelling(term: Term) -> str:
    """The first few names in a term, for alphabetical order. x^2 is spelled like x*x."""
    if term.name:
        return f"{term.name.lower()} "
    spelled = "".join(map(_spelling, term.args))
    if term.op == "pow" and term.args[1].op == "num" and 1 < term.args[1].value < _SPELLING:
        spelled *= int(term.args[1].value.floor())
    return spelled[:_SPELLING]


def readable(term: Term) -> Term:
    """An equal term in written form. A term that is not tidy keeps the order it was given."""
    try:
        return _arranged(term) if _is_tidy(term) else as_written(term)
    except TooLarge:  # signs and fractions add levels to a term that was nearly too deep
        return term


@memoized
def as_written(term: Term) -> Term:
    """Arranges only those tidy parts that nobody could have typed."""
    if term.op == "provided":
        return readable(term.args[0])
    if not term.args or term.op in DEFINITIONS:
        return term
    if term.op not in RELATIONS and _is_tidy(term) and _is_computed(term):
        return _arranged(term)
    return _rebuilt(term, [as_written(arg) for arg in term.args])


@memoized
def _is_tidy(term: Term) -> bool:
    if not term.args:
        return True
    if not all(map(_is_tidy, term.args)):
        return False
    return term.op in RELATIONS or (term.op in _TIDY and rebuild(term.op, *term.args) is term)


@memoized
def _is_computed(term: Term) -> bool:
    if term.op == "num":
        return term.value < 0
    return (term.op == "pow" and term.args[1] is HALF) or any(map(_is_computed, term.args))


@memoized
def _arranged(term: Term) -> Term:
    args = [_arranged(arg) for arg in term.args]
    match term.op:
        case "add":
            return arranged_sum(args)
        case "mul":
            return arranged_product(args)
        case "pow":
            return arranged_power(*args)
    return _rebuilt(term, args) if args else term


def _rebuilt(term: Term, args: list[Term]) -> Term:
    if term.op == "if":
        guard, chosen, other = args
        if chosen.op == "uncovered" and other.op != "uncovered":
            return node("cases", node("<", guard, ZERO), other)
        rest = other.args if other.op in ("cases", "uncovered") else (other,)
        return node("cases", node(">=", guard, ZERO), chosen, *rest)
    if term.op == "root" and args[0].op != "=":
        args[0] = node("=", args[0], ZERO)
    return node(term.op, *args, name=term.name)
