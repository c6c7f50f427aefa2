"""What makes a verdict readable: both sides of a counterexample, margins, derived series."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from proofcheck.claims.claim import Expansion
from proofcheck.claims.evaluate import close_enclosure
from proofcheck.errors import InputError
from proofcheck.kernel.arithmetic import sub
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.functions import FUNCTIONS, Primitive
from proofcheck.kernel.goals import as_fact
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.judge import failure
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import COMPARISONS, ZERO, Term, node, var
from proofcheck.kernel.tidy import at, tidy
from proofcheck.provers.core.numbers import simplest
from proofcheck.syntax.written import conjuncts

from .results import Coefficient, Counterexample, Margin, Series, Side

_ORDERINGS = ("<=", "<", ">=", ">")
_MARGIN_SECONDS = 8  # far more than most need, so that a busy machine finds the same
_MAX_COEFFICIENTS = 32
_PLAIN_DENOMINATOR = 1000


def counterexample(certificate: Certificate) -> Counterexample:
    found = failure(certificate)
    if certificate.verdict == Verdict.UNDEFINED or found.relation is None:
        return Counterexample(culprit=found.culprit)
    left, right = (_side(at(side, certificate.point), name) for side, name in _sides(certificate))
    written = relations(certificate.statement)
    failing = next((r for r in written if _expanded(r) is found.relation), None)
    is_negative = found.relation.op == "O" and right.value is not None and right.value.hi < 0
    better = node("abs", failing.args[1]) if failing and is_negative else None
    claim = failing if len(written) > 1 else None
    return Counterexample(found.relation.op, left, right, claim, better_bound=better)


def _sides(certificate: Certificate) -> Iterator[tuple[Term, str]]:
    """A shape or a matrix is refuted by its definition, whose sides the author never wrote."""
    statement = certificate.statement
    part = statement.parts[certificate.choices[0]]
    sides, names = part.relation.args, ("left side", "right side")
    if len(part.copies) == 1:
        names = ("first value", "second value")
    elif part.copies:
        first, last = part.copies[-1]
        sides = tuple(node("div", side, sub(last, var(first))) for side in sides)
        names = ("middle value", "chord there")
    elif part.relation.op == "O":
        names = ("error", "bound")
    elif part.relation.free - set(statement.variables):
        names = ("quadratic form", "bound")
    return zip(sides, names, strict=True)


def _side(term: Term, name: str) -> Side:
    if term.free:
        return Side(term, None, name)
    value = close_enclosure(term)
    if (
        value.bounded
        and value.lo < value.hi
        and simplest(value.lo, value.hi).q < _PLAIN_DENOMINATOR
    ):
        with suppress(Rejected):  # its radicals may cancel
            value = close_enclosure(canonical(term, region(())))
    return Side(term, value, name)


def relations(statement: Statement) -> list[Term]:
    """The claims as written, with chains taken apart."""
    return conjuncts(node("and", *statement.claims))


def _expanded(relation: Term) -> Term:
    if relation.op not in (*COMPARISONS, "O"):
        return relation
    return node(relation.op, *map(expand, relation.args))


def margins(statement: Statement, over_domain: bool) -> Iterator[Margin]:
    """Of the inequalities between numbers and, if asked, of those with variables too."""
    for relation in relations(statement):
        if relation.op not in _ORDERINGS:
            continue
        expanded = _expanded(relation)
        with suppress(Rejected, InputError):
            if not expanded.free:
                left, right = (close_enclosure(tidy(side)) for side in expanded.args)
                yield Margin(relation, close_enclosure(as_fact(expanded).term), left, right)
            elif over_domain and not statement.large:
                yield Margin(relation, _least_slack(relation, statement))


def _least_slack(relation: Term, statement: Statement) -> Interval:
    from proofcheck.provers.bound import Infimum

    lower, upper = relation.args if "<" in relation.op else reversed(relation.args)
    slack = node("add", upper, node("neg", lower))
    least = Infimum(slack, statement.given, digits=3)
    least.narrow(_MARGIN_SECONDS)
    return Interval(max(least.range.lo, fmpq(0)), least.range.hi)  # the claim is proved


def series(expansion: Expansion, statement: Statement) -> Series:
    """The coefficients below the order of the remainder: derived, and as printed."""
    from proofcheck.provers.series import same, taylor_coefficients

    expression, printed, remainder, x = expansion
    count = int(_order(tidy(expand(remainder)), x).ceil())
    if not 0 < count <= _MAX_COEFFICIENTS:
        return Series(expansion)
    try:
        derived = taylor_coefficients(expression, x, count, statement)
        claimed = taylor_coefficients(printed, x, count, statement)
        pairs = enumerate(zip(derived, claimed, strict=True))
        found = tuple(Coefficient(k, a, b, same(a, b, statement)) for k, (a, b) in pairs)
    except (Rejected, InputError):
        return Series(expansion)
    return Series(expansion, found)


def _order(term: Term, x: str) -> fmpq:
    """How fast a tidy remainder visibly vanishes at x = 0. It decides only what is shown."""
    orders = [_order(arg, x) for arg in term.args] if x in term.free else []
    if not orders:
        return fmpq(x in term.free)
    if term.op == "pow" and term.args[1].op == "num":
        return orders[0] * term.args[1].value
    if term.op in ("add", "max"):
        return min(orders)
    if term.op == "mul":
        return sum(orders, fmpq(0))
    function = FUNCTIONS.get(term.op)
    vanishes = term.op == "abs" or (
        isinstance(function, Primitive) and (ZERO, ZERO) in function.exact
    )
    return orders[0] if vanishes else fmpq(0)
