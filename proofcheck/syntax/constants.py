"""Refuses a statement that takes a named number for a variable, and so says less than it shows."""

from collections.abc import Iterator

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node, subterms

from .text import text
from .written import conjuncts


def refuse_constants_as_variables(statement: Statement) -> None:
    for relation, sides in _needing_a_variable(statement):
        constants = [part.args[0] for part in subterms(*sides) if _is_named_number(part)]
        if constants and not any(expand(side).free for side in sides):
            raise InputError(
                f"{text(relation)} treats {constants[-1].name} as a variable, but it is defined "
                f"as {text(constants[-1])}: give the variable another name"
            )


def _is_named_number(term: Term) -> bool:
    return term.op == "call" and len(term.args) == 1 and not expand(term).free


def _needing_a_variable(statement: Statement) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Relations, each with sides of which one at least must vary."""
    for hypothesis in conjuncts(node("and", *statement.given)):
        yield hypothesis, hypothesis.args[:1] if hypothesis.op == "in" else hypothesis.args
    for claim in conjuncts(node("and", *statement.claims)):
        if claim.op == "O":
            yield from ((claim, claim.args), (claim, claim.args[1:]))
