"""Changing what a name stands for."""

from collections.abc import Mapping

from proofcheck.kernel.terms import Term, node, subterms

from .written import DEFINITIONS


def with_definitions(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with new bodies for the definitions of these names, wherever they are used."""
    done: dict[Term, Term] = {}
    for part in subterms(term):
        args = [done[arg] for arg in part.args]
        if part.op in DEFINITIONS and part.name in values:
            args[0] = values[part.name]
        done[part] = node(part.op, *args, name=part.name) if args else part
    return done[term]
