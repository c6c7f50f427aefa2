"""Lemmas, and the kinds of claim that an author can put in them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Unpack

from proofcheck.errors import InputError
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import COMPARISONS

from .checks import listed, plain_text, seconds
from .claim import Claim, Erratum, Kind
from .draft import NOWHERE, current_draft
from .expansions import read_expansions
from .experiment import Finding
from .reading import Options, Reading, side_by_side
from .scope import visible_definitions
from .tables import Rounding, read_table


class Lemma:
    """A lemma, theorem or display of the paper. Each method adds a claim and returns it."""

    def __init__(
        self,
        label: str,
        title: str = "",
        *,
        uses: Sequence[Claim | Lemma] = (),
        note: str = "",
        id: str | None = None,
    ) -> None:
        plain_text(label=label, title=title, note=note)
        self.label, self.title, self.note = label, title, note
        self.id = _valid_name(slug(label) if id is None else id)
        self.uses = _dependencies(uses)
        self.claims: dict[str, Claim] = {}
        self.errata: list[Erratum] = []
        draft = current_draft()
        self.paper, self.module = draft.path, draft.running_module()
        if "/" in self.id or draft.lemmas.setdefault(self.id.lower(), self) is not self:
            raise InputError(f"the id {self.id} is taken or has a slash: give another with id=")

    def __repr__(self) -> str:
        return f"<lemma {self.id}>"

    @property
    def standing(self) -> list[Claim]:
        """All claims but the printed sides of errata: what others rest on when they use this."""
        withdrawn = {erratum.printed for erratum in self.errata}
        return [claim for claim in self.claims.values() if claim not in withdrawn]

    def claim(self, name: str, claim: Any, **options: Unpack[Options]) -> Claim:
        """Claim text, a relation such as `(lhs, "<=", rhs)`, or a list of them."""
        return self._state(name, Kind.CLAIM, claim, options)

    def identity(self, name: str, lhs: Any, rhs: Any, **options: Unpack[Options]) -> Claim:
        relations = [(left, "=", right) for left, right in side_by_side(lhs, rhs)]
        return self._state(name, Kind.IDENTITY, relations, options)

    def inequality(self, name: str, *chain: Any, **options: Unpack[Options]) -> Claim:
        """`inequality(name, a, "<=", b, "<", c)`, or the whole inequality as text."""
        if len(chain) == 1:
            return self._state(name, Kind.INEQUALITY, chain[0], options)
        signs = chain[1::2]
        if len(chain) % 2 == 0 or not all(isinstance(sign, str) for sign in signs):
            known = " ".join(sorted(COMPARISONS))
            raise InputError(f'write inequality(name, a, "<=", b), with any of {known}')
        return self._state(name, Kind.INEQUALITY, chain, options)

    def big_o(self, name: str, lhs: Any, rhs: Any, **options: Unpack[Options]) -> Claim:
        """|lhs| <= C*rhs, with one C that depends only on the `fixed` names."""
        relations = [(left, "O", right) for left, right in side_by_side(lhs, rhs)]
        return self._state(name, Kind.BIG_O, relations, options)

    def expansion(
        self,
        name: str,
        expression: Any,
        printed: Any,
        *,
        remainder: Any,
        variable: Any = None,
        **options: Unpack[Options],
    ) -> Claim:
        """|expression - printed| <= C*|remainder|, with one C on the whole domain."""
        reading = Reading(options, visible_definitions())
        rows = side_by_side(expression, printed, remainder)
        statement, expansions = read_expansions(reading, rows, variable)
        return self._add(name, Kind.EXPANSION, reading, statement, expansions=expansions)

    def psd(self, name: str, matrix: Any, **options: Unpack[Options]) -> Claim:
        """A sympy matrix or a list of rows is symmetric and positive semidefinite."""
        return self._state(name, Kind.PSD, ("psd", matrix), options)

    def constant(self, name: str, expression: Any, **options: Unpack[Options]) -> Claim:
        """A number to enclose, confirm and lock. Its name is unique in the paper."""
        reading = Reading(options, visible_definitions())
        for lemma in current_draft().lemmas.values():
            if name in lemma.claims and lemma.claims[name].kind == Kind.CONSTANT:
                raise InputError(f"{lemma.label} already has a constant called {name}")
        return self._add(name, Kind.CONSTANT, reading, expression=reading.number(expression))

    def table(
        self,
        name: str,
        claim: Any,
        rows: Sequence[Any],
        *,
        columns: Sequence[Any] = (),
        printed: Any = (),
        rounding: Rounding | None = None,
        **options: Unpack[Options],
    ) -> Claim:
        """One claim about the columns, or a list of them, for every row.

        A row is a dict, or a tuple in the order of `columns`. `printed` names the columns whose
        figures are on trial: by default, the last. With `rounding`, an equation says that the
        figure is the other side rounded to as many places as it shows.
        """
        reading = Reading(options, visible_definitions())
        table = read_table(reading, claim, rows, columns, printed, rounding)
        return self._add(name, Kind.TABLE, reading, table=table)

    def assumed(
        self, name: str, prose: str, claim: Any = None, **options: Unpack[Options]
    ) -> Claim:
        """A cited theorem or a step argued in prose. With `claim`, hints can `use` it."""
        reading = Reading(options, visible_definitions())
        statement = None if claim is None else reading.statement(claim)
        return self._add(name, Kind.ASSUMED, reading, statement, prose)

    def experiment(
        self,
        name: str,
        prose: str,
        function: Callable[[], Iterable[Finding]],
        **options: Unpack[Options],
    ) -> Claim:
        """`function()` yields comparisons and plots. The verdict is `tested` or `failed`."""
        if not callable(function):
            raise InputError("an experiment takes the function itself, without calling it")
        return self._add(name, Kind.EXPERIMENT, Reading(options), None, prose, function=function)

    def erratum(
        self,
        description: str,
        *,
        printed: Claim,
        repaired: Claim,
        matters: bool = True,
        extraction: bool = False,
    ) -> Claim:
        """Expect `printed` to be false. Returns the repair, on which later lemmas rest."""
        plain_text(description=description)
        self._require_open()
        if not isinstance(printed, Claim) or not isinstance(repaired, Claim) or printed is repaired:
            raise InputError("an erratum takes two claims, such as printed=lemma.identity(...)")
        if printed.lemma is not self:
            raise InputError(f"{printed.id} is not a claim of {self.label}")
        self.errata.append(Erratum(description, printed, repaired, matters, extraction))
        return repaired

    def _require_open(self) -> None:
        """What is added to another paper, or after loading, would go unchecked."""
        if self.paper != current_draft().path:
            raise InputError(f"{self.label} is already loaded: state this in a Lemma of your own")

    def _state(self, name: str, kind: Kind, claim: Any, options: Options) -> Claim:
        reading = Reading(options, visible_definitions())
        return self._add(name, kind, reading, reading.statement(claim))

    def _add(
        self,
        name: str,
        kind: Kind,
        reading: Reading,
        statement: Statement | None = None,
        prose: str = "",
        **content: Any,
    ) -> Claim:
        options = reading.options
        note, role, timeout = options.get("note", ""), options.get("role"), options.get("timeout")
        plain_text(note=note, prose=prose)
        self._require_open()
        if _valid_name(name) in self.claims:
            raise InputError(f"{self.label} already has a claim called {name}")
        if role not in (None, "condition", "figure"):
            raise InputError(f'role is "condition" or "figure", not {role!r}')
        self.claims[name] = Claim(
            self,
            name,
            kind,
            statement,
            prose=prose,
            note=note,
            role=role,
            timeout=None if timeout is None else seconds(timeout),
            hints=reading.hints(),
            premises=_dependencies(reading.premises()),
            uses=_dependencies(options.get("uses", ())),
            **content,
        )
        return self.claims[name]


def slug(label: str) -> str:
    """The id of a lemma: `Lemma 2.4` is `lemma-2.4`."""
    return re.sub(r"[^\w.]+", "-", label.lower()).strip("-.")


def _valid_name(name: str) -> str:
    """Names become paths of certificates, so no part of one may be empty or only dots."""
    plain_text(name=name)
    if not name.isprintable() or not all(part.strip(". ") for part in name.split("/")):
        raise InputError(f"{name!r} cannot be the name of a lemma or a claim")
    return name


def _dependencies(uses: Any) -> tuple[Any, ...]:
    for used in listed(uses):
        if not isinstance(used, Claim | Lemma):
            raise InputError(f"uses takes claims and lemmas, such as module.lemma, not {used!r}")
        paper = (used if isinstance(used, Lemma) else used.lemma).paper
        if paper == NOWHERE != current_draft().path:
            raise InputError(f"{used.id} belongs to no paper: get it through load_paper(...)")
    return tuple(listed(uses))
