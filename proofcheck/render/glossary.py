"""Keeps track of which definitions a reader has seen."""

from collections.abc import Callable, Iterable

from proofcheck.audit.results import ParameterValue
from proofcheck.kernel.terms import Term, memoized
from proofcheck.syntax.written import DEFINITIONS


class Glossary:
    def __init__(
        self, parameters: Iterable[ParameterValue] = (), symbol: Callable[[str], str] = str
    ) -> None:
        """`symbol` says how a name is shown. A notation may show several alike."""
        self.printed: list[Term] = []
        self._symbol = symbol
        self._meanings = {symbol(p.name): p.definition for p in parameters}

    def unprinted(self, definitions: Iterable[Term]) -> list[Term]:
        """A definition is printed once, and again only after its symbol has meant another thing."""
        new = [d for d in definitions if self._meanings.get(self._symbol(d.name)) is not d]
        new.sort(key=lambda d: (_rank(d), d.name))  # each after those it uses, and twins together
        self._meanings |= {self._symbol(definition.name): definition for definition in new}
        self.printed += new
        return new


@memoized
def _rank(term: Term) -> int:
    """How many definitions lie one inside another."""
    return (term.op in DEFINITIONS) + max(map(_rank, term.args), default=0)
