"""Claims with other values for the parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, subterms
from proofcheck.provers.core.hints import Hint, Split, Use
from proofcheck.syntax.definitions import with_definitions

from .checks import nearest
from .claim import Claim, Expansion
from .paper import LoadedPaper
from .parameters import Parameter
from .reading import Reading


@dataclass(frozen=True)
class Settings:
    """New values, keyed by definition, because another paper may reuse a name."""

    values: Mapping[Term, Term] = field(default_factory=dict)

    def changes(self, parameter: Parameter) -> bool:
        return parameter.definition in self.values

    def term(self, term: Term) -> Term:
        parts = set(subterms(term)) if self.values else set()
        found = {old.name: new for old, new in self.values.items() if old in parts}
        return with_definitions(term, found) if found else term

    def statement(self, statement: Statement) -> Statement:
        claims, given = map(self.term, statement.claims), map(self.term, statement.given)
        return replace(statement, claims=tuple(claims), given=tuple(given))

    def claim(self, claim: Claim) -> Claim:
        if table := claim.table:
            rows = tuple(tuple(e._replace(value=self.term(e.value)) for e in r) for r in table.rows)
            relations = {name: tuple(map(self.term, r)) for name, r in table.relations.items()}
            template = self.statement(table.template)
            table = replace(table, template=template, rows=rows, relations=relations)
        return replace(
            claim,
            statement=claim.statement and self.statement(claim.statement),
            expression=claim.expression and self.term(claim.expression),
            expansions=tuple(map(self._expansion, claim.expansions)),
            hints=tuple(map(self._hint, claim.hints)),
            table=table,
        )

    def _expansion(self, expansion: Expansion) -> Expansion:
        expression, printed, remainder = map(self.term, expansion[:3])
        return Expansion(expression, printed, remainder, expansion.variable)

    def _hint(self, hint: Hint) -> Hint:
        if isinstance(hint, Split):
            return Split(*map(self.term, hint))
        if isinstance(hint, Use):
            values = tuple((name, self.term(value)) for name, value in hint.values)
            return Use(self.statement(hint.premise), values)
        return hint._replace(value=self.term(hint.value))


def terms_of(claim: Claim) -> Iterator[Term]:
    """All that a claim states."""
    if statement := claim.table.template if claim.table else claim.statement:
        yield from (*statement.claims, *statement.given)
    if claim.table:
        yield from (entry.value for row in claim.table.rows for entry in row)
    if claim.expression:
        yield claim.expression


def parameters_of(paper: LoadedPaper) -> list[Parameter]:
    """Its own, and those of other papers that its claims mention."""
    found = {parameter.name: parameter for parameter in paper.parameters}
    foreign = [parameter for other in paper.imports for parameter in parameters_of(other)]
    stated = (term for claim in paper.claims.values() for term in terms_of(claim))
    mentioned = set(subterms(*stated)) if foreign else set()
    borrowed = [p for p in foreign if p.definition in mentioned and p.name not in found]
    return [*found.values(), *dict.fromkeys(borrowed)]


def named_parameters(papers: Sequence[LoadedPaper], name: str) -> list[Parameter]:
    known = [parameter for paper in papers for parameter in parameters_of(paper)]
    names = list(dict.fromkeys(parameter.name for parameter in known))
    if name not in names:
        choices = f"the parameters are {', '.join(names)}" if names else "none is declared"
        raise InputError(f"there is no parameter {name}: {choices}{nearest(name, names)}")
    return [parameter for parameter in known if parameter.name == name]


def read_settings(papers: Sequence[LoadedPaper], values: Mapping[str, Any]) -> Settings:
    found = {}
    for name, value in values.items():
        for parameter in named_parameters(papers, name):
            try:
                found[parameter.definition] = Reading({}).number(value)
            except InputError as error:
                raise InputError(f"the value of {name}: {error}") from None
    return Settings(found)
