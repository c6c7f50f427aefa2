"""Parameters: named numbers that `--set` and `tune` may change."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, subterms
from proofcheck.provers.hints import Hint, Split, Use
from proofcheck.syntax.reader import with_definitions

from .checks import listed
from .draft import current_draft
from .reading import Reading


@dataclass(frozen=True)
class Parameter:
    symbol: Any  # what the author holds
    definition: Term
    search: tuple[Term, Term] | None

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def value(self) -> Term:
        return self.definition.args[0]


def parameter(name: str, value: Any, *, search: tuple[Any, Any] | None = None) -> Any:
    """A named number to use in claims. `tune` looks for it between the two ends of `search`."""
    from proofcheck.syntax.authoring import define

    reading, draft = Reading({}), current_draft()
    reading.number(value)
    ends = [] if search is None else [reading.number(end) for end in listed(search)]
    if search is not None and len(ends) != 2:
        raise InputError(f'search takes two ends, such as search=("0", "1"), not {search!r}')
    symbol = define(name, value)
    definition = reading.expression(symbol).args[0]
    declared = Parameter(symbol, definition, (ends[0], ends[1]) if ends else None)
    if draft.parameters.setdefault(declared.name, declared) is not declared:
        raise InputError(f"this paper already has a parameter called {name}")
    return symbol


@dataclass(frozen=True)
class Settings:
    """New values for parameters, keyed by definition: another paper may reuse a name."""

    values: Mapping[Term, Term]

    def term(self, term: Term) -> Term:
        parts = set(subterms(term)) if self.values else set()
        found = {old.name: new for old, new in self.values.items() if old in parts}
        return with_definitions(term, found) if found else term

    def statement(self, statement: Statement) -> Statement:
        claims, given = map(self.term, statement.claims), map(self.term, statement.given)
        return replace(statement, claims=tuple(claims), given=tuple(given))

    def hint(self, hint: Hint) -> Hint:
        if isinstance(hint, Split):
            return Split(*map(self.term, hint))
        if isinstance(hint, Use):
            values = tuple((name, self.term(value)) for name, value in hint.values)
            return Use(self.statement(hint.premise), values)
        return hint._replace(value=self.term(hint.value))
