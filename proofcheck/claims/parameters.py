"""Parameters: named numbers that `--set` and `tune` may change."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.terms import Term

from .checks import listed
from .draft import current_draft
from .reading import Reading
from .scope import visible_definitions


@dataclass(frozen=True)
class Parameter:
    module: Path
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
    from .authoring import define

    reading, draft = Reading({}, visible_definitions()), current_draft()
    body = reading.number(value)
    ends = [] if search is None else [reading.number(end) for end in listed(search)]
    if search is not None and len(ends) != 2:
        raise InputError(f'search takes two ends, such as search=("0", "1"), not {search!r}')
    symbol = define(name, body)
    definition = reading.expression(symbol).args[0]
    declared = Parameter(draft.running_module(), definition, (ends[0], ends[1]) if ends else None)
    if draft.parameters.setdefault(declared.name, declared) is not declared:
        raise InputError(f"this paper already has a parameter called {name}")
    return symbol
