"""Turns claims into jobs, and their outcomes into results. Each claim is run once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofcheck.claims.claim import Claim, Kind
from proofcheck.claims.loader import load_paper
from proofcheck.claims.paper import paper_name
from proofcheck.claims.settings import Settings
from proofcheck.claims.tables import Table
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.terms import Term, subterms
from proofcheck.provers.core.hints import Use

from . import tasks
from .cells import check_cell, table_result
from .dependencies import Node, with_premises_settled
from .lock import Lock, read_lock
from .results import Cell, ClaimResult, Constant, Result, SecondOpinion, Series, TableResult
from .workers import Job, Outcome, Pool

CLAIM_SECONDS, EXPERIMENT_SECONDS = 30.0, 120.0
Progress = Callable[[int, int], None]  # jobs done, and jobs in all


@dataclass
class Runner:
    pool: Pool
    settings: Settings = field(default_factory=Settings)
    afresh: bool = False  # search for O(·) constants instead of proving the locked ones
    progress: Progress = lambda done, total: None
    timeout: float | None = None  # for every claim, in place of its own
    for_report: bool = False  # also find each cell's margin over its domain, which is slow
    results: dict[Claim, ClaimResult] = field(default_factory=dict)
    _locks: dict[Path, Lock] = field(default_factory=dict)
    _timeouts: dict[Path, float | None] = field(default_factory=dict)

    def lock(self, paper: Path) -> Lock:
        if paper not in self._locks:
            self._locks[paper] = Lock() if self.afresh or self.settings.values else read_lock(paper)
        return self._locks[paper]

    def wants(self, node: Node) -> bool:
        """Figures and experiments are about the paper's own parameters, as are lemmas of them."""
        if not self.settings.values:
            return True
        if isinstance(node, Claim):
            return node.role != "figure" and node.kind != Kind.EXPERIMENT
        parts = (*node.claims.values(), *node.uses)
        return not parts or any(map(self.wants, parts))

    def run(self, order: Iterable[Node]) -> None:
        """Run whichever claims are new. Each must come after its premises."""
        new = [node for node in order if isinstance(node, Claim) and node not in self.results]
        stated = {claim: self._with_settings(claim) for claim in new}
        locked = {claim: self.lock(claim.lemma.paper).constant_of(claim.id) for claim in new}
        outcomes = self._perform({c: self._jobs(stated[c], locked[c]) for c in new})
        # A locked constant that no longer works is searched anew, to show what it has become.
        outgrown = [c for c in new if locked[c] and any(map(_undecided, outcomes[c]))]
        outcomes |= self._perform({c: self._jobs(stated[c], None) for c in outgrown})
        for claim in new:
            self.results[claim] = self._result(claim, stated[claim], outcomes[claim])

    def _with_settings(self, claim: Claim) -> Claim:
        if not self.settings.values:
            return claim
        dropped = [premise.statement for premise in claim.premises if not self.wants(premise)]
        hints = [h for h in claim.hints if not (isinstance(h, Use) and h.premise in dropped)]
        return self.settings.claim(replace(claim, hints=tuple(hints)))

    def _default_limit(self, claim: Claim) -> float:
        if (paper := claim.lemma.paper) not in self._timeouts:
            self._timeouts[paper] = load_paper(paper).front.timeout
        limit = self._timeouts[paper] or CLAIM_SECONDS
        return max(limit, EXPERIMENT_SECONDS) if claim.function else limit

    def _jobs(self, claim: Claim, constant: Term | None) -> list[Job]:
        limit = self.timeout or claim.timeout or self._default_limit(claim)
        if claim.function:
            return [Job(tasks.run_experiment, (claim.lemma.paper, claim.id), limit)]
        if claim.expression:
            return [Job(tasks.enclose_constant, (claim.expression, limit), limit)]
        if table := claim.table:
            rows = [replace(table, rows=(row,)) for row in table.rows]
            cells = [(rows[row], column) for row, column in _cells(table)]
            details = (limit, claim.hints, self.for_report and claim.role == "condition")
            return [Job(check_cell, (*cell, *details), limit) for cell in cells]
        if claim.kind == Kind.ASSUMED:
            return []
        has_role = claim.role is not None
        args = (claim.statement, limit, claim.hints, constant, claim.expansions, has_role)
        return [Job(tasks.check_statement, args, limit)]

    def _perform(self, jobs: dict[Claim, list[Job]]) -> dict[Claim, list[Outcome]]:
        outcomes = {claim: [Outcome() for _ in own] for claim, own in jobs.items()}
        slowest_first = sorted(jobs, key=_likely_cost, reverse=True)
        queue = [(claim, k) for claim in slowest_first for k in range(len(jobs[claim]))]
        for done, (index, outcome) in enumerate(self.pool.run(jobs[c][k] for c, k in queue), 1):
            claim, k = queue[index]
            outcomes[claim][k] = outcome
            self.progress(done, len(queue))
        return outcomes

    def _result(self, claim: Claim, stated: Claim, outcomes: list[Outcome]) -> ClaimResult:
        as_printed = any(erratum.printed is claim for erratum in claim.lemma.errata)
        fields = outcomes[0].fields if outcomes else {}
        table = constant = None
        if stated.table:
            table = self._table(claim, stated.table, outcomes)
            result = table_result(stated.table.template, table.cells)
        elif outcomes:
            result = self._settled(claim, tasks.result_of(outcomes[0], stated.statement))
        else:
            formal = None if as_printed else stated.statement
            granted = Certificate(formal, Verdict.ASSUMED) if formal else None
            result = Result(Verdict.ASSUMED, stated.statement, granted)
        if stated.expression:
            silence = SecondOpinion(None, f"no opinion: {outcomes[0].fault or 'not asked'}")
            opinion = fields.get("second_opinion", silence)
            constant = Constant(claim.name, stated.expression, fields.get("enclosure"), opinion)
        return ClaimResult(
            paper_name(claim.lemma.paper),
            claim.id,
            claim.name,
            claim.kind,
            result,
            claim.prose,
            claim.note,
            claim.role,
            as_printed,
            series=fields.get("series", tuple(map(Series, stated.expansions))),
            constant=constant,
            table=table,
            findings=fields.get("findings", ()),
            seconds=sum(outcome.seconds for outcome in outcomes),
        )

    def _table(self, claim: Claim, table: Table, outcomes: list[Outcome]) -> TableResult:
        cells = []
        for (row, column), outcome in zip(_cells(table), outcomes, strict=True):
            result = self._settled(claim, tasks.result_of(outcome, table.cell(row, column)))
            repair = outcome.fields.get("repair") if not self._unsound(claim) else None
            cells.append(Cell(row, column, result, repair))
        rows = tuple(tuple(entry.text for entry in row) for row in table.rows)
        return TableResult(table.columns, rows, table.rounding, tuple(cells))

    def _settled(self, claim: Claim, result: Result) -> Result:
        unsound = {p.result.statement: p.id for p in self._unsound(claim) if p.result.statement}
        return with_premises_settled(result, unsound)

    def _unsound(self, claim: Claim) -> list[ClaimResult]:
        premises = (self.results[premise] for premise in claim.premises if self.wants(premise))
        sound = (Verdict.PROVED, Verdict.ASSUMED)
        return [p for p in premises if p.verdict not in sound or p.result.certificate is None]


def _cells(table: Table) -> list[tuple[int, str]]:
    return [(row, column) for row in range(len(table.rows)) for column in table.relations]


def _undecided(outcome: Outcome) -> bool:
    return bool(outcome.fields.get("verdict", Verdict.UNKNOWN) == Verdict.UNKNOWN)


def _likely_cost(claim: Claim) -> tuple[float, bool, bool, int]:
    """Starting long jobs first keeps every core busy to the end."""
    claims = claim.statement.claims if claim.statement else ()
    has_constant = any(relation.op == "O" for relation in claims)
    size = sum(1 for _ in subterms(*claims))
    return claim.timeout or 0, claim.kind == Kind.EXPERIMENT, has_constant, size
