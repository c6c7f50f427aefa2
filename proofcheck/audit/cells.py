"""Checks the cells of a table, and finds the figure that a wrong one should have been."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from flint import fmpq

from proofcheck.claims.tables import Table
from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Verdict
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node, num
from proofcheck.kernel.tidy import tidy
from proofcheck.provers.core.hints import Hint

from .evidence import relations
from .results import Cell, Result
from .tasks import Fields, check_statement, decided

_MAX_DOUBLINGS = 64


def check_cell(
    table: Table, column: str, timeout: float, hints: tuple[Hint, ...], margins_over_domain: bool
) -> Fields:
    """`table` holds only the row in question."""
    verdict = None
    cell = table.cell(0, column)
    for fields in check_statement(cell, timeout, hints, margins_over_domain=margins_over_domain):
        verdict = fields.get("verdict", verdict)
        yield fields
    if verdict == Verdict.REFUTED:
        yield {"repair": _repair(table, column, timeout / 20, hints)}


def _repair(table: Table, column: str, timeout: float, hints: tuple[Hint, ...]) -> str | None:
    """Step the last digit until each failing inequality holds, and then prove the whole cell."""
    _, value, unit = table.rows[0][table.columns.index(column)]
    if unit is None:
        return None
    printed, step = tidy(expand(value)).value, unit

    def cell(steps: int) -> Statement:
        return table.cell(0, column, num(printed + steps * step))

    def proved(statement: Statement) -> bool:
        try:
            return bool(decided(statement, timeout, hints)["verdict"] == Verdict.PROVED)
        except InputError:  # the figure has left the table's domain
            return False

    def holds(index: int, steps: int) -> bool:
        statement = cell(steps)
        return proved(replace(statement, claims=(_inequalities(statement)[index],)))

    failing = [i for i in range(len(_inequalities(cell(0)))) if not holds(i, 0)]
    steps = _nearest(lambda steps: all(holds(i, steps) for i in failing))
    if steps is None or not proved(cell(steps)):
        return None
    return _in_units(printed + steps * step, step)


def _inequalities(statement: Statement) -> list[Term]:
    """An equation is two of them, so that a search sees when it has gone past."""
    signs = {"=": ("<=", ">=")}
    return [node(op, *r.args) for r in relations(statement) for op in signs.get(r.op, (r.op,))]


def _nearest(holds: Callable[[int], bool]) -> int | None:
    """The step of least size at which something holds that goes on holding beyond it."""
    reaches = (sign << k for k in range(_MAX_DOUBLINGS) for sign in (1, -1))
    good = next(filter(holds, reaches), None)
    if good is None:
        return None
    bad = good // 2 if abs(good) > 1 else 0
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    return good


def _in_units(value: fmpq, unit: fmpq) -> str:
    exponent = len(str(unit.p)) - len(str(unit.q))
    figure = Decimal(f"{value / unit}e{exponent}")
    return f"{figure:f}" if exponent <= 0 and figure.adjusted() > -7 else f"{figure:e}"


def table_result(template: Statement, cells: Sequence[Cell]) -> Result:
    """The verdict on a table: one wrong cell refutes it."""
    results = [cell.result for cell in cells]
    methods = tuple(dict.fromkeys(method for result in results for method in result.methods))
    if refused := [cell for cell in cells if cell.result.bad_input]:
        reason = f"row {refused[0].row + 1}: {refused[0].result.reason}"
        return Result(Verdict.UNKNOWN, template, reason=reason, bad_input=True)
    verdicts = {result.verdict for result in results}
    order = (Verdict.REFUTED, Verdict.UNDEFINED, Verdict.UNKNOWN, Verdict.PROVED)
    verdict = next(verdict for verdict in order if verdict in verdicts)
    reason = "some cells are undecided" if verdict == Verdict.UNKNOWN else ""
    return Result(verdict, template, methods=methods, reason=reason)
