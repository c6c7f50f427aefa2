"""What a run found, as plain data. Renderers read these and compute nothing more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from proofcheck.claims.claim import Expansion, Kind, Role
from proofcheck.claims.experiment import Finding
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.intervals import REALS, Interval
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import Term, node
from proofcheck.syntax.text import text

from .exits import Exit, worst

FALSE_VERDICTS = frozenset({Verdict.REFUTED, Verdict.UNDEFINED, Verdict.FAILED})


@dataclass(frozen=True)
class Side:
    """One side of a relation at a counterexample."""

    term: Term  # on a path, it mentions certificate.TIME
    value: Interval | None  # None on a path
    name: str  # "left side", or what it stands for in a claim of shape, O(·) or PSD


@dataclass(frozen=True)
class Counterexample:
    """Why a claim is refuted or undefined. The point itself is the certificate's."""

    relation: str = ""  # that fails: <=, =, O, ...
    left: Side | None = None
    right: Side | None = None
    claim: Term | None = None  # the one that fails, as written, if there are several
    culprit: Term | None = None  # the sub-expression without a value
    better_bound: Term | None = None  # |r|, if the r of an O(r) is negative there


@dataclass(frozen=True)
class Margin:
    """By how much an inequality holds; where it has variables, the least over the domain."""

    relation: Term  # as written
    slack: Interval
    left: Interval | None = None  # the sides, if they are numbers
    right: Interval | None = None


@dataclass(frozen=True)
class Result:
    """The verdict on one statement."""

    verdict: Verdict
    statement: Statement | None = None  # None for prose and experiments; a table's template
    certificate: Certificate | None = None
    methods: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    margins: tuple[Margin, ...] = ()
    # If unknown: why, where the search stuck, and what to try.
    reason: str = ""
    near: Mapping[str, float] = field(default_factory=dict)
    advice: str = ""
    bad_input: bool = False  # `reason` is then the message of an InputError

    @property
    def witness(self) -> dict[str, str] | None:
        """The counterexample, as exact text."""
        if self.certificate is None or self.verdict not in (Verdict.REFUTED, Verdict.UNDEFINED):
            return None
        return {name: text(value) for name, value in sorted(self.certificate.point.items())}

    @property
    def constant(self) -> Term | None:
        """The proved constant of an O(·)."""
        proved = self.certificate if self.verdict == Verdict.PROVED else None
        return proved.constant if proved else None

    @property
    def threshold(self) -> Term | None:
        """From where on a claim about large variables is proved."""
        proved = self.certificate if self.verdict == Verdict.PROVED else None
        return proved.threshold if proved else None

    def status(self, expect_false: bool = False) -> Exit:
        if self.verdict == Verdict.UNKNOWN:
            return Exit.BAD_INPUT if self.bad_input else Exit.UNDECIDED
        is_false = self.verdict in FALSE_VERDICTS
        as_stated = self.verdict == Verdict.ASSUMED or is_false == expect_false
        return Exit.AS_STATED if as_stated else Exit.WRONG

    def __bool__(self) -> bool:
        raise TypeError("a result has no truth value: ask for result.verdict == 'proved'")


@dataclass(frozen=True)
class Range:
    """Enclosures of the infimum and the supremum of an expression."""

    expression: Term | None = None  # None if time ran out while it was read
    given: tuple[Term, ...] = ()
    is_constant: bool = False  # it has no variables, so both enclose its value
    inf: Interval = REALS
    sup: Interval = REALS
    complete: bool = False  # whether the digits asked for were reached
    certificates: tuple[Certificate, ...] = ()
    reason: str = ""  # why the search stopped early

    def __bool__(self) -> bool:
        raise TypeError("a range has no truth value: look at its inf and sup")


@dataclass(frozen=True)
class Coefficient:
    power: int
    derived: Term  # from the definitions
    printed: Term
    agrees: bool  # False means only "not shown to agree" unless the claim is refuted


@dataclass(frozen=True)
class Series:
    expansion: Expansion
    coefficients: tuple[Coefficient, ...] = ()  # empty if they could not be derived


@dataclass(frozen=True)
class SecondOpinion:
    """mpmath's view of a constant."""

    enclosure: Interval | None  # None if it has none
    method: str  # says how far it can be trusted, or why there is none


@dataclass(frozen=True)
class Constant:
    name: str
    expression: Term
    enclosure: Interval | None = None  # Arb's, between decimals; the certificate proves it
    second_opinion: SecondOpinion | None = None

    @property
    def disputed(self) -> bool:
        other = self.second_opinion.enclosure if self.second_opinion else None
        return bool(self.enclosure and other and not overlap(self.enclosure, other))


def overlap(first: Interval, second: Interval) -> bool:
    return first.lo <= second.hi and second.lo <= first.hi


@dataclass(frozen=True)
class Cell:
    row: int  # from 0
    column: str
    result: Result
    repair: str | None = None  # the nearest figure with as many places that is proved to work


@dataclass(frozen=True)
class TableResult:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]  # as printed
    rounding: str | None
    cells: tuple[Cell, ...]

    @property
    def failing(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.result.verdict != Verdict.PROVED]

    @property
    def least_margin(self) -> Margin | None:
        """If every cell is an inequality whose margin is known."""
        margins = [cell.result.margins for cell in self.cells]
        if self.rounding or not all(margins):
            return None
        return min((margin for own in margins for margin in own), key=lambda m: m.slack.lo)


@dataclass(frozen=True)
class Support:
    """What something rests on, however indirectly. Another paper's ids read `sk:lemma-2.4/mean`."""

    assumes: tuple[str, ...] = ()
    refuted: tuple[str, ...] = ()  # false statements, the printed sides of errata among them
    undecided: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClaimResult:
    paper: str
    id: str
    name: str
    kind: Kind
    result: Result
    prose: str = ""
    note: str = ""
    role: Role | None = None
    as_printed: bool = False  # the printed side of an erratum, expected to be false
    uses: tuple[str, ...] = ()  # ids of claims and lemmas, premises included
    support: Support = Support()
    series: tuple[Series, ...] = ()
    constant: Constant | None = None
    table: TableResult | None = None
    findings: tuple[Finding, ...] = ()
    seconds: float = 0.0

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    @property
    def definitions(self) -> tuple[Term, ...]:
        shown = Statement((self.constant.expression,)) if self.constant else self.result.statement
        return shown.definitions if shown else ()

    @property
    def status(self) -> Exit:
        disputed = self.constant is not None and self.constant.disputed
        return Exit.WRONG if disputed else self.result.status(expect_false=self.as_printed)

    @property
    def ok(self) -> bool:
        return self.status == Exit.AS_STATED


@dataclass(frozen=True)
class ErratumResult:
    lemma: str  # its label
    description: str
    printed: ClaimResult
    repaired: ClaimResult
    matters: bool
    extraction: bool


class Standing(StrEnum):
    """A lemma's own claims and all that they rest on, errata repaired. The first that fits."""

    REFUTED = "refuted"
    RESTS_ON_REFUTED = "rests on a refuted statement"
    UNDECIDED = "undecided"
    ASSUMED = "assumed"  # it has only assumed claims, and uses nothing
    CONDITIONAL = "checked, given assumptions"
    TESTED = "tested"  # experiments agree, and nothing is proved
    CHECKED = "checked"


@dataclass(frozen=True)
class LemmaResult:
    paper: str
    id: str
    label: str
    title: str
    note: str
    claims: tuple[ClaimResult, ...]
    errata: tuple[ErratumResult, ...]
    uses: tuple[str, ...]  # as declared on the lemma; each claim has its own besides
    support: Support
    standing: Standing | None  # None if only some of its claims were asked for

    @property
    def standing_text(self) -> str:
        words = str(self.standing or "")
        return words.replace("checked", "checked as repaired") if self.errata else words


@dataclass(frozen=True)
class ParameterValue:
    name: str
    value: Term
    changed: bool

    @property
    def definition(self) -> Term:
        return node("define", self.value, name=self.name)


@dataclass(frozen=True)
class LockChange:
    what: str  # "constant", "O-constant" or "verdict"
    name: str
    old: str | None  # None if it is missing from the lock
    new: str | None  # None if the lock's entry is stale


@dataclass(frozen=True)
class Audit:
    paper: str
    path: Path
    title: str
    note: str
    conclusion: str
    notation: Mapping[str, str]  # with that of the other papers which it uses
    parameters: tuple[ParameterValue, ...]
    lemmas: tuple[LemmaResult, ...]
    # What those rest on, from other papers or outside `--only`. Only the claims that were run.
    supporting: tuple[LemmaResult, ...] = ()
    left_out: tuple[str, ...] = ()  # figures and experiments, when parameters are set
    lock_changes: tuple[LockChange, ...] = ()
    lock_updated: bool = False  # the changes were written, so they are no failure

    @property
    def claims(self) -> list[ClaimResult]:
        return [claim for lemma in self.lemmas for claim in lemma.claims]

    @property
    def supporting_claims(self) -> list[ClaimResult]:
        return [claim for lemma in self.supporting for claim in lemma.claims]

    @property
    def errata(self) -> list[ErratumResult]:
        return [erratum for lemma in self.lemmas for erratum in lemma.errata]

    @property
    def constants(self) -> list[Constant]:
        return [claim.constant for claim in self.claims if claim.constant]

    def parameters_in(self, claims: Iterable[ClaimResult]) -> list[ParameterValue]:
        used = {definition for claim in claims for definition in claim.definitions}
        return [parameter for parameter in self.parameters if parameter.definition in used]

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(claim.verdict for claim in self.claims)

    @property
    def status(self) -> Exit:
        moved = [Exit.WRONG] if self.lock_changes and not self.lock_updated else []
        return worst([*moved, *(c.status for c in (*self.claims, *self.supporting_claims))])
