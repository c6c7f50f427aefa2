"""The names of one statement, and the ambiguities that show only in the statement as a whole."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field

from proofcheck.errors import InputError
from proofcheck.kernel.terms import Term, subterms

from .names import FUNCTION_NAMES, GREEK_NAMES
from .tokens import Phrase, Source

Place = tuple[Source, Phrase]


@dataclass
class Vocabulary:
    lookup: Callable[[str], Term | None]  # the definition or value of a name, if it has one
    variables: dict[str, Place] = field(default_factory=dict)  # bound ones too
    free: dict[str, Place] = field(default_factory=dict)
    alone: set[str] = field(default_factory=set)  # seen where a function could not stand
    doubts: dict[str, Callable[[], InputError]] = field(default_factory=dict)  # unless seen alone
    summed: set[str] = field(default_factory=set)  # by a \sum, whose reach is not marked
    styles: dict[str, str] = field(default_factory=dict)
    exponential: Place | None = None

    def check(self, ready_made: Iterable[Term]) -> None:
        """`ready_made` are the parts of the statement that were not typed."""
        if not self.variables and not self.exponential:
            return
        untyped = {part.name for part in subterms(*ready_made) if part.op == "var"}
        for name, error in self.doubts.items():
            if name not in self.alone and name not in untyped:
                raise error()
        if self.exponential and ("e" in self.variables or "e" in untyped or self.lookup("e")):
            source, phrase = self.exponential
            raise source.ambiguity(
                "e",
                "Euler's number, as in e^x (write exp(1) for a bare e)",
                "a name of the statement (write (e)^x, or rename it)",
                phrase,
            )
        for name in sorted(self.summed & self.free.keys()):
            source, phrase = self.free[name]
            raise source.ambiguity(name, "inside the sum (add brackets)", "a new variable", phrase)
        known = {*self.variables, *untyped, "pi"}
        for name, (source, phrase) in self.variables.items():
            is_word = not source.is_latex and name not in GREEK_NAMES and name not in untyped
            if is_word and (product := self._as_product(name, known)):
                raise source.ambiguity(name, product, "one variable (rename it)", phrase)

    def _as_product(self, name: str, known: Container[str]) -> str | None:
        """xy as x*y, sinx as sin(x) or ln2 as ln(2), if the parts are known."""
        if (digit := re.search("[0-9]", name)) and name[: digit.start()] in FUNCTION_NAMES:
            return None if "_" in name else f"{name[: digit.start()]}({name[digit.start() :]})"
        tails: dict[int, str] = {}
        for i in reversed(range(len(name))):
            for j in range(i + 1, len(name) + (i > 0)):
                part = name[i:j]
                if j in tails and part in FUNCTION_NAMES:
                    tails[i] = f"{part}({tails[j]})"
                elif (j in tails or j == len(name)) and (part in known or self.lookup(part)):
                    tails[i] = f"{part}*{tails[j]}" if j in tails else part
        return tails.get(0)
