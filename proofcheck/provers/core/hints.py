"""What an author may tell the provers. The kernel checks the resulting steps like any other."""

from typing import NamedTuple

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term


class Split(NamedTuple):
    """Treat `left <= right` and `left > right` separately."""

    left: Term
    right: Term


class Substitute(NamedTuple):
    """Work in the new variable `name` = `value`."""

    name: str
    value: Term


class Use(NamedTuple):
    """Use an earlier statement, with `values` for some of its variables."""

    premise: Statement
    values: tuple[tuple[str, Term], ...] = ()


Hint = Split | Substitute | Use
