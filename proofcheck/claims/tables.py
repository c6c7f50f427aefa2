"""A table is one claim over many rows. Each printed cell gets a statement of its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from numbers import Rational
from typing import Any, Literal, NamedTuple, get_args

from flint import fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node, num, subterms, var
from proofcheck.syntax.written import DEFINITIONS, conjuncts

from .checks import listed
from .reading import Reading

Rounding = Literal["nearest", "down", "up"]
_BIND_THEIR_SECOND = ("sum", "diff", "root", "integral", "expect")


class Entry(NamedTuple):
    text: str  # as printed, trailing zeros and all
    value: Term
    unit: fmpq | None  # of its last digit, if it is a decimal


@dataclass(frozen=True)
class Table:
    template: Statement  # in which the columns are variables
    columns: tuple[str, ...]
    rows: tuple[tuple[Entry, ...], ...]
    relations: Mapping[str, tuple[Term, ...]]  # of the template, for each printed column
    rounding: Rounding | None

    def cell(self, row: int, column: str, instead: Term | None = None) -> Statement:
        """What the table says of one figure, or would say of another in its place."""
        entries = dict(zip(self.columns, self.rows[row], strict=True))
        values = {name: entry.value for name, entry in entries.items()}
        values[column] = instead or values[column]
        claims = [c for r in self.relations[column] for c in self._meaning(r, column, entries)]
        return replace(
            self.template,
            claims=tuple(_fill(claim, values) for claim in claims),
            given=tuple(_fill(hypothesis, values) for hypothesis in self.template.given),
        )

    def _meaning(self, relation: Term, column: str, entries: Mapping[str, Entry]) -> list[Term]:
        figure, unit = var(column), entries[column].unit
        if self.rounding is None or relation.op != "=":
            return [relation]
        if figure not in relation.args or unit is None:
            wanted = 'a decimal such as "0.50", alone on its side of ='
            raise InputError(f"to be rounded, {column} must be {wanted}")
        value = relation.args[relation.args[0] is figure]
        step = num(unit / 2 if self.rounding == "nearest" else unit)
        below, above = node("add", figure, node("neg", step)), node("add", figure, step)
        if self.rounding == "down":
            return [node("<=", figure, value), node("<", value, above)]
        if self.rounding == "up":
            return [node("<", below, value), node("<=", value, figure)]
        return [node("<=", below, value), node("<=", value, above)]


def read_table(
    reading: Reading,
    claim: Any,
    rows: Sequence[Any],
    columns: Sequence[Any],
    printed: Any,
    rounding: Rounding | None,
) -> Table:
    rows = list(rows)
    if not rows or not (columns or isinstance(rows[0], Mapping)):
        raise InputError("a table needs rows: dicts, or tuples together with columns=[...]")
    if rounding not in (None, *get_args(Rounding)):
        raise InputError(f'rounding is "nearest", "down" or "up", not {rounding!r}')
    headings = listed(columns) or list(rows[0])
    names = tuple(map(reading.name, headings))
    if len(set(names)) < len(names):
        raise InputError(f"two of the columns {', '.join(names)} have one name")
    on_trial = [reading.name(column) for column in listed(printed)] or [names[-1]]
    template = reading.statement(claim)
    entries = tuple(_row(reading, headings, row, number) for number, row in enumerate(rows, 1))
    table = Table(template, names, entries, _by_column(template, names, on_trial), rounding)
    for row in range(len(rows) if rounding else 0):
        for column in on_trial:
            table.cell(row, column)  # refuses a figure that cannot have been rounded
    return table


def _by_column(
    template: Statement, names: Sequence[str], on_trial: Sequence[str]
) -> dict[str, tuple[Term, ...]]:
    """A relation tries the last printed column that it mentions."""
    found: dict[str, tuple[Term, ...]] = dict.fromkeys(on_trial, ())
    for relation in conjuncts(node("and", *template.claims)):
        parts = set(subterms(relation))
        mentioned = [column for column in on_trial if var(column) in parts]
        found[(mentioned or on_trial)[-1]] += (relation,)
    for column, relations in found.items():
        if column not in names or var(column) not in subterms(*relations):
            raise InputError(
                f"printed={column} must be a column that a claim of the table is about"
            )
    return found


def _row(reading: Reading, headings: list[Any], row: Any, number: int) -> tuple[Entry, ...]:
    if isinstance(row, Mapping):
        row = [row[heading] for heading in headings] if row.keys() == set(headings) else []
    if len(listed(row)) != len(headings):
        raise InputError(f"row {number} needs one entry for each of {headings}")
    try:
        return tuple(Entry(str(e).strip(), reading.number(e), _unit(e)) for e in listed(row))
    except InputError as error:
        raise InputError(f"row {number}: {error}") from None


def _unit(entry: Any) -> fmpq | None:
    if not isinstance(entry, str | Decimal | Rational):  # exact("0.690") has lost its last zero
        return None
    try:
        exponent = Decimal(str(entry).replace("−", "-")).as_tuple().exponent
    except InvalidOperation:
        return None
    return fmpq(10) ** exponent if isinstance(exponent, int) else None


def _fill(term: Term, values: Mapping[str, Term]) -> Term:
    """Write constants into a term, and into its definitions, as a reader would."""
    done: dict[Term, Term] = {}

    def walk(term: Term) -> Term:
        if term.free.isdisjoint(values):
            return term
        if term.op == "var":
            return values[term.name]
        if term not in done:
            own = {variable.name for variable in _own_variables(term)} & values.keys()
            done[term] = _fill_around(term, own, values) if own else _rebuilt(term)
        return done[term]

    def _rebuilt(term: Term) -> Term:
        return node(term.op, *map(walk, term.args), name=term.name)

    return walk(term)


def _own_variables(term: Term) -> tuple[Term, ...]:
    if term.op in DEFINITIONS:
        return term.args[1:]
    if term.op == "call" and term.args[0].op == "operator":  # its sums reach into its arguments
        binders = (part for part in subterms(term.args[0]) if part.op != "call")
        return tuple(variable for part in binders for variable in _own_variables(part))
    if term.op == "subs":
        return term.args[1::2]
    return term.args[1:2] if term.op in _BIND_THEIR_SECOND else ()


def _fill_around(term: Term, own: set[str], values: Mapping[str, Term]) -> Term:
    """Where a column is also the variable of a derivative or a sum, the kernel substitutes."""
    inner = _fill(term, {name: value for name, value in values.items() if name not in own})
    if term.op in DEFINITIONS:
        return inner
    return node("subs", inner, *(t for name in sorted(own) for t in (var(name), values[name])))
