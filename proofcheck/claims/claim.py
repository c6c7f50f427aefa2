"""A claim as its author stated it. Nothing here is checked yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term
from proofcheck.provers.core.hints import Hint

from .experiment import Finding

if TYPE_CHECKING:
    from .lemma import Lemma
    from .tables import Table

Role = Literal["condition", "figure"]


class Kind(StrEnum):
    CLAIM = "claim"
    IDENTITY = "identity"
    INEQUALITY = "inequality"
    EXPANSION = "expansion"
    BIG_O = "big-o"
    PSD = "psd"
    CONSTANT = "constant"
    TABLE = "table"
    ASSUMED = "assumed"
    EXPERIMENT = "experiment"


class Expansion(NamedTuple):
    """`expression = printed + O(remainder)` near `variable = 0`."""

    expression: Term
    printed: Term
    remainder: Term
    variable: str


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    """Made by the methods of `Lemma`."""

    lemma: Lemma
    name: str
    kind: Kind
    statement: Statement | None = None  # None for prose, experiments, constants and tables
    prose: str = ""
    note: str = ""
    role: Role | None = None
    timeout: float | None = None
    hints: tuple[Hint, ...] = ()
    premises: tuple[Claim, ...] = ()  # the claims that `use` hints name
    uses: tuple[Claim | Lemma, ...] = ()
    expansions: tuple[Expansion, ...] = ()
    expression: Term | None = None
    table: Table | None = None
    function: Callable[[], Iterable[Finding]] | None = None

    @property
    def id(self) -> str:
        return f"{self.lemma.id}/{self.name}"

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}>"


@dataclass(frozen=True)
class Erratum:
    description: str
    printed: Claim
    repaired: Claim
    matters: bool
    extraction: bool
