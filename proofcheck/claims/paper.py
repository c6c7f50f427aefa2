"""A paper: its front matter, and all that its modules declare."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from proofcheck.errors import InputError
from proofcheck.syntax.tokens import Source

from .checks import nearest, plain_text, seconds
from .draft import current_draft

if TYPE_CHECKING:
    from .claim import Claim
    from .lemma import Lemma
    from .parameters import Parameter


@dataclass(frozen=True)
class Paper:
    """Optional front matter. Only `notation` is LaTeX; the rest is plain text."""

    title: str
    note: str = ""
    notation: Mapping[str, str] = field(default_factory=dict)
    conclusion: str = ""
    timeout: float | None = None
    regions: Sequence[tuple[str, str]] = ()  # pairs of parameters whose plane the report draws

    def __post_init__(self) -> None:
        plain_text(title=self.title, note=self.note, conclusion=self.conclusion)
        plain_text(**{f"the notation for {name}": tex for name, tex in self.notation.items()})
        for tex in self.notation.values():
            Source(tex)  # refuses LaTeX that lacks its r prefix
        if self.timeout is not None:
            seconds(self.timeout)
        if any(isinstance(pair, str) or len(set(pair)) != 2 for pair in self.regions):
            raise InputError('regions lists pairs of parameters, as in [("delta", "rho")]')
        draft = current_draft()
        if draft.front is not None:
            raise InputError(f"this paper already has the title {draft.front.title!r}")
        draft.front = self


@dataclass(frozen=True, eq=False, repr=False)
class LoadedPaper:
    """Gives lemmas and claims by id, as `paper["lemma-2.4"]`, and modules as attributes."""

    path: Path
    package: ModuleType
    front: Paper
    lemmas: tuple[Lemma, ...]
    parameters: tuple[Parameter, ...]
    imports: tuple[LoadedPaper, ...]  # the papers that it loads

    @property
    def name(self) -> str:
        return paper_name(self.path)

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.id: claim for lemma in self.lemmas for claim in lemma.claims.values()}

    def __getitem__(self, id: str) -> Any:
        if id in self.claims:
            return self.claims[id]
        lemmas = {lemma.id: lemma for lemma in self.lemmas}
        if id not in lemmas:
            raise InputError(f"{self.name} has no {id}{nearest(id, [*lemmas, *self.claims])}")
        return lemmas[id]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self.package, name):
            raise AttributeError(f"the paper {self.name} has no module or value called {name}")
        return getattr(self.package, name)

    def __repr__(self) -> str:
        return f"<paper {self.name}>"


def paper_name(path: Path) -> str:
    return path.name.removesuffix(".py")
