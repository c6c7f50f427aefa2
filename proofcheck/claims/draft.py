"""What the modules of a paper have declared so far, while it is being loaded."""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass, field
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .lemma import Lemma
    from .paper import LoadedPaper, Paper
    from .parameters import Parameter


@dataclass
class Draft:
    path: Path
    front: Paper | None = None
    lemmas: dict[str, Lemma] = field(default_factory=dict)
    parameters: dict[str, Parameter] = field(default_factory=dict)
    imports: list[LoadedPaper] = field(default_factory=list)

    def running_module(self) -> Path:
        """The file of this paper whose top level is being run."""
        for frame, _ in walk_stack(currentframe()):
            if frame.f_code.co_name == "<module>":
                file = Path(frame.f_code.co_filename)
                if self.path in (file, file.parent):
                    return file
        return self.path


NOWHERE = Path()
LOADING: ContextVar[Draft | None] = ContextVar("the paper being loaded", default=None)


def current_draft() -> Draft:
    """Declarations made outside the loader belong to no paper."""
    return LOADING.get() or Draft(NOWHERE)
